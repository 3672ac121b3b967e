"""E-mail addresses, handles and profile links."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.accounts import has_given_name, holder_of, is_stock_name, words_of
from lakesift.detect.identifiers.mailboxes import mailbox_of, split_domain
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import cue, entries, load, spelling, word_set

_AT = r"(?:@\n?| @ | ?[(\[{](?i:at)[)\]}] ?|%(?:25)?40)"
_DOT = r"(?:\.|%2[Ee]| ?[(\[](?i:dot|punkt)[)\]] ?)"
_DOMAINS = Scanner(
    rf"{_AT}(?:[A-Za-z0-9](?:[A-Za-z0-9]|-\n?){{0,40}}{_DOT}){{1,5}}[A-Za-z]{{2,14}}\b"
)
_DOMAIN = re.compile(rf"{_AT}(.{{1,300}})", re.DOTALL)
_DOTS = re.compile(_DOT)
_LOCAL_REVERSED = re.compile(rb"(?:[BbEe]2%|[\w+'.-]){0,63}\w")
_ESCAPE = re.compile(rb"%(?:25)?[0-7][0-9A-Fa-f]")
_IN_URL = re.compile(rb"://\S*$")
_NO_MAILBOX_AFTER = Scanner(r"""://[^\s,;"'/?]{0,40}$|(?:message-id|in-reply-to|references): ?<$""")
_HANDLES = Scanner(r"(?:^|[\s(:])@[A-Za-z][\w.]{2,29}")
_SCORES = {"person": 0.97, "doubtful": 0.7, "unclear": 0.6}


class _Domain(NamedTuple):
    sort: Literal["example", "known", "odd", "none"]
    hosts: tuple[str, ...]
    owner: str


def _words(name: str) -> frozenset[str]:
    return word_set("online", name)


@lru_cache(maxsize=4096)
def _domain(written: bytes) -> _Domain:
    found = _DOMAIN.match(written.decode().lower().replace("\n", ""))
    *names, top = _DOTS.split(found[1]) if found else ["", ""]
    hosts, owner = split_domain(names)
    if spelling(top) in _words("file_types") or re.fullmatch(r"[\d.]{1,20}x?", ".".join(names)):
        return _Domain("none", hosts, owner)
    if spelling(owner) in _words("example_domains"):
        return _Domain("example", hosts, owner)
    is_known = len(top) == 2 or spelling(top) in _words("top_level")
    return _Domain("known" if is_known else "odd", hosts, owner)


def find_emails(page: FoldedText) -> Iterator[Match]:
    plain = page.plain
    for at, end in page.in_plain(_DOMAINS):
        domain = _domain(plain[at:end])
        if domain.sort == "none" and plain.count(b".", at, end) > 1:
            # A file or a resource that is named after an address: ida.roth@gmail.com.json
            domain = _domain(plain[at : (end := plain.rfind(b".", at, end))])
            if domain.sort == "odd":
                continue
        local = _LOCAL_REVERSED.match(plain[max(0, at - 65) : at][::-1])
        if domain.sort == "none" or not local:
            continue
        start = at - local.end()
        if escape := _ESCAPE.match(plain, max(0, start - 1), at - 1):
            start = escape.end()
        account = unquote(plain[start:at].decode()).lower().partition("+")[0]
        mailbox = mailbox_of(account, domain.hosts, domain.owner)
        if mailbox == "nobody":
            continue
        if mailbox == "unclear" and domain.sort != "known" and not is_stock_name(account):
            continue
        floor = page.line_before(start, 40)
        lead = page.low[floor:start]
        # Credentials in a URL, and the identifiers of messages, only look like addresses.
        if (b"//" in lead or lead.endswith(b"<")) and _NO_MAILBOX_AFTER.occurs(lead):
            continue
        if domain.sort == "odd" and _IN_URL.search(lead):
            continue  # a package and its version
        if mailbox == "unclear" and domain.sort == "known" and _is_correspondent(lead):
            mailbox = "doubtful"
        score, identifies = _SCORES[mailbox], mailbox != "unclear"
        yield Match(start, end, "online-id", "email", "email", score, identifies)


def _is_correspondent(lead: bytes) -> bool:
    return cue("sender").occurs(lead[-12:]) and lead.rstrip(b" <").endswith(b":")


@cache
def _profiles() -> tuple[Scanner, tuple[str, ...]]:
    personal = entries(load("online")["personal_profiles"])
    sites = "|".join(map(re.escape, personal + entries(load("online")["profiles"])))
    return Scanner(rf"(?i)\b(?:{sites})[\w%.-]{{1,60}}\w"), tuple(personal)


def scanners() -> list[Scanner]:
    return [_DOMAINS, _profiles()[0], _HANDLES]


def find_profiles(page: FoldedText) -> Iterator[Match]:
    scanner, personal_sites = _profiles()
    for start, end in page.in_plain(scanner):
        link = page.plain[start:end].decode().lower()
        account = link.rpartition("/")[2].lstrip("@")
        words = words_of(account)
        if words and all(
            word in _words("placeholders") or word in _words("site_pages") for word in words
        ):
            continue
        if link.startswith(personal_sites):
            yield Match(start, end, "online-id", "profile-url", "profile-url", 0.95)
        elif not re.match(rb"/\w", page.plain[end : end + 2]) and (
            match := _account(page, start, end, account, "profile-url")
        ):
            yield match

    for start, end in page.in_plain(_HANDLES):
        start = page.plain.index(b"@", start)
        end -= page.plain[end - 1] == ord(".")
        if page.plain[end : end + 1] in (b"(", b"/", b"@", b"-", b"="):
            continue  # a decorator, or a package's scope
        account = page.plain[start + 1 : end].decode().lower()
        if (
            page.low[end : end + 1] in (b"\n", b"")
            and not page.low[page.line_before(start, 20) : start].strip()
        ):
            continue  # a decorator on a line of its own
        announced = cue("social").occurs(page.low, page.line_before(start, 30), start)
        if (announced or has_given_name(account)) and (
            match := _account(page, start, end, account, "handle")
        ):
            # A bare "@anna" is a name, which is the tagger's to judge.
            bare = account in _words("given_names") and not announced
            yield match._replace(identifies=False, score=0.6) if bare else match


def _account(page: FoldedText, start: int, end: int, account: str, kind: str) -> Match | None:
    lead = page.low[page.line_before(start, 50) : start]
    if holder_of(account) == "nobody" or cue("us").occurs(lead):
        return None
    identifies = has_given_name(account) or cue("own").occurs(lead)
    return Match(start, end, "online-id", kind, kind, 0.9 if identifies else 0.55, identifies)

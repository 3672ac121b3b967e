"""Account names in the paths of home folders, and in the log lines of a sign-in."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.accounts import has_given_name, holder_of, is_system_account
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import spelling, word_set

_SLASH = r"(?:\\{0,2}/|\\{1,4}|%2[Ff]|%5[Cc])"  # also as JSON and URLs escape it
_ANNOUNCED = (
    rf"(?:{_SLASH}(?:home|Users|Documents and Settings)|(?:[:$]|%3A){_SLASH}(?:users|USERS))"
    rf"{_SLASH}|Accepted [a-z/-]{{3,24}} for |opened for user "
)
LOGINS = Scanner(rf"(?:{_ANNOUNCED})[A-Za-z]")
_ACCOUNT = re.compile(rb"[A-Z][a-z-]{1,20}(?: [A-Z][a-z-]{1,20}){1,2}(?=[\\/])|[\w.-]{1,40}\w")
_PATH_BEFORE = re.compile(rb"[\w.:/\\%-]*$")
# A home folder is at the root, on a drive or a share, or a step or two below a mount point.
_ROOT = re.compile(
    rb"(?i)(?:.*(?::|%3a|file:(?:\\?/){2}|file%3a%2f%2f)|\\{2,8}[\w.-]+|-[a-z]|\\[nt])?"
    rb"(?:\\?/(?:export|usr|var|mnt|media|nfs|net|afs|data|gpfs|lustre|cygdrive|volumes|[a-z])"
    rb"(?:\\?/[\w.-]+)?)?"
)
_REQUEST = re.compile(rb"(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) |(?:href|src|action|to)=.)$")
_SERVICE = re.compile(r"^(?:svc|srv)|(?:user|svc|srv|adm|agent|runner|builder)\d*$")
_WORDS = re.compile(r"[a-z]+")


def find_logins(page: FoldedText) -> Iterator[Match]:
    plain = page.plain
    for announced, after in page.in_plain(LOGINS):
        found = _ACCOUNT.match(plain, after - 1)
        if found is None:
            continue
        account, signed_in = found[0].decode().lower(), plain[after - 2] == ord(" ")
        identifies = _identifies(account.replace(" ", "."), signed_in)
        if identifies is not None and (signed_in or _is_home_folder(plain, announced)):
            score = 0.85 if identifies else 0.6
            yield Match(*found.span(), "online-id", "user-name", "login", score, identifies)


def _is_home_folder(plain: bytes, at: int) -> bool:
    """Web sites and source trees have folders called "home" and "Users" too."""
    if plain[at] in b":$" or plain.startswith(b"%3A", at):
        return True
    lead = plain[max(0, at - 60) : at]
    path = _PATH_BEFORE.search(lead)
    return bool(path and _ROOT.fullmatch(path[0])) and not _REQUEST.search(lead[-8:])


def is_service_account(account: str) -> bool:
    """Or a placeholder, or a file's name."""
    words, homes = _WORDS.findall(spelling(account)), word_set("online", "nobodys_homes")
    if is_system_account(account) or "".join(words) in homes:
        return True
    if "." in account and words[-1] in word_set("online", "file_types"):
        return True
    return not has_given_name(account) and bool(
        _SERVICE.search(account) or homes.intersection(words[1:])
    )


@lru_cache(maxsize=4096)
def _identifies(account: str, signed_in: bool) -> bool | None:
    """None for the account of a system or a service, a placeholder, or a file."""
    if signed_in:
        return (not is_system_account(account) and holder_of(account) == "person") or None
    if is_service_account(account):
        return None
    words, named = _WORDS.findall(spelling(account)), has_given_name(account)
    # A given name alone is too many people's, and "_" joins the words of services' names too.
    vague = account in word_set("online", "given_names") or (
        "_" in account and not named and 1 < min(map(len, words)) < 5
    )
    return holder_of(account) == "person" and not vague

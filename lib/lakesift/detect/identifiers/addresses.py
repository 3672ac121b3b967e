"""Street addresses. One is a person's only after words of residence, or near a name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import any_of, cue, entries, load, whole_words

_HOUSE = r"[1-9]\d{0,3}(?: ?[a-hA-H]\b)?(?:[/-]\d{1,3}){0,2}\b"
_WORD = r"[A-Z][A-Za-z'.?-]{1,24}"
_PARTICLE = (
    r"(?:de|del|della|dei|degli|delle|di|du|des|la|las|le|les|los|el|san|d'|l'|dell'"
    r"|d[ao]s?|cel|i[lrstx]-|ta[lrstx]-|an|na)"
)
_NAME = rf"(?:{_PARTICLE} ?){{0,2}}{_WORD}(?: (?:{_PARTICLE} ?){{0,2}}{_WORD}){{0,3}}"
_BREAK = r"(?:, ?\n?| ?\n| [|?-] | in | a | te | )"
_TOWN = r"[A-Z][A-Za-z-]{2,24}"
_STREET_BEFORE = re.compile(
    rb"(?:(?:Am|(?:An|Auf|Bei|Hinter|In|Unter|Vor) de[mnr]|Im|Zu[mr]|Alter?"
    rb"|[A-Z][a-z]{2,20}er) )?"
    rb"[A-Za-z][A-Za-z.?-]{0,40} ?$"
)
_NAME_BEFORE = re.compile(rb"(?:[A-Z][A-Za-z.?-]{1,24} )?[A-Z][A-Za-z.?-]{1,24}$")
_NO_STREET = re.compile(rb"(?i)postfach|postbus|box|januar|februar|mai|juni|juli|august|ember|ober")
# A street with no word that says so: "Hinter den Erlen 14", "14 The Maltings".
_ANY_NAME = rf"{_WORD}(?: (?:[a-z']{{1,4}} ){{0,2}}{_WORD}){{0,3}}"
_ANY_STREET = re.compile(rf"{_ANY_NAME} {_HOUSE}|{_HOUSE},? {_ANY_NAME}".encode())
_LINKING_WORD = re.compile(rb":?\s{1,3}(?:([a-z]{1,12})\b)?")
_ENGLISH_LINK = re.compile(rb"(?:live[sd]?|ing|resides?|moved)(?: \w{3,9})?\s+(?:in|on|to)\s+$")
# Only without their accents do Polish verbs and Czech or Latvian nouns end as Finnish streets do.
_FOLDED_ALIKE = re.compile(r"(?i)(?:kują|k[āá]tu|p[óô][lł]ku) ?\d")
_TOWN_AFTER = re.compile(rf"(?:, | in ){_TOWN}".encode())
_END_OF_STREET = re.compile(rf"(?:, | in ){_TOWN}|\.(?:\s|$)|\n|$".encode())


class _Form(NamedTuple):
    scanner: Scanner
    sure: bool
    before: re.Pattern[bytes] | None = None  # where the scanner finds only the end of the name


def _postcodes(place: str) -> str:
    return f"(?:{'|'.join(load('countries')['postcodes'][place].values())})"


@cache
def _postcode_after() -> re.Pattern[bytes]:
    flat = r"(?:,? [\w.]{1,8}(?: [\w.]{1,4})?)??"
    places = rf"(?:{_BREAK}[A-Za-z#][\w .'-]{{1,24}}?){{0,3}}?"
    return re.compile(
        rf"\.?{flat}{_BREAK}{_postcodes('before_town')},? {{1,2}}{_TOWN}"
        rf"|\.?{places}{_BREAK}{_postcodes('after_town')}\b".encode()
    )


@cache
def _forms() -> list[_Form]:
    streets = load("countries")["streets"]

    def words(listing: dict[str, str]) -> str:
        return f"(?i:{any_of(entries(listing))})"

    ending, trailing, leading = streets["ending"], streets["trailing"], words(streets["leading"])
    numbered = (
        rf"\b[1-9]\d{{0,4}}[A-Za-z]?,? (?:(?:{_WORD}|[NSEW]|\d{{1,3}}(?:st|nd|rd|th)) ){{1,3}}"
    )
    sure = (
        rf"{numbered}{words(trailing['sure'])}\b"
        rf"|\b[1-9]\d{{0,3}}(?: ?bis| ?ter)?,? {words(streets['numbered'])}\.? "
        rf"(?:d[eu] [a-z]{{3,12}} )?{_NAME}"
    )
    weak = (
        rf"{numbered}{words(trailing['weak'])}\b"
        rf'|(?:\b{leading}\.? |\b[Cc]/\.? ?)["?]?{_NAME}["?]?,? (?:(?:n[or.]{{0,3}}|\?) ?)?{_HOUSE}'
        rf"|\b[1-9]\d{{0,2}} The {_WORD}"
    )
    continental = rf"{_postcodes('before_town')},? {{1,2}}{_TOWN}"
    return [
        _Form(Scanner(rf"{words(ending['sure'])}\.? ?{_HOUSE}"), True, _STREET_BEFORE),
        _Form(Scanner(sure), True),
        _Form(Scanner(weak), False),
        *(
            _Form(Scanner(rf"[a-z] {words(listing)}\.? {_HOUSE}"), sort == "sure", _NAME_BEFORE)
            for sort, listing in streets["following"].items()
        ),
        _Form(Scanner(rf"{words(ending['weak'])} {_HOUSE}"), False, _STREET_BEFORE),
        # Any name is a street's between a house number and a postcode.
        _Form(Scanner(rf"[a-z]{{3}} {_HOUSE}(?:, ?| ?\n){continental}"), True, _STREET_BEFORE),
    ]


@cache
def residence_scanner() -> Scanner:
    """Words of residence, where a number follows within a few words."""
    return Scanner(rf"{cue('residence').pattern}:?\s+(?:[a-z?][a-z?'.-]*,? ){{0,7}}[1-9]")


def scanners() -> list[Scanner]:
    return [form.scanner for form in _forms()]


def find_addresses(page: FoldedText) -> list[Match]:
    """The surest first. Of equals, words of residence tell best where the street begins."""
    homes = (
        _after_residence(page, start, start + after)
        for start, end in page.in_low(residence_scanner())
        for _, after in cue("residence").spans(page.low[start:end])
    )
    return sorted([*filter(None, homes), *_by_form(page)], key=lambda match: -match.score)


def _by_form(page: FoldedText) -> Iterator[Match]:
    seen: set[int] = set()
    for form in _forms():
        for start, end in page.in_plain(form.scanner):
            if form.before:
                street = form.before.search(page.plain, page.line_before(start, 50), start + 1)
                if street is None and form.before is _NAME_BEFORE:
                    continue
                start = street.start() if street else start
            if start not in seen and (match := _judge(page, form, start, end)):
                seen.add(start)
                yield match


def _after_residence(page: FoldedText, words: int, at: int) -> Match | None:
    """Whatever is named and numbered straight after "lives at" is a street."""
    plain, link = page.plain, b""
    for _ in range(5):
        step = _LINKING_WORD.match(plain, at)
        if step is None or (step[1] and not cue("to_the_street").fits(step[1])):
            return None
        at, link = step.end(), step[1] or link
        if not step[1]:
            break
    street = _ANY_STREET.match(plain, at)
    if street is None or is_example(page, at) or _is_a_firms_seat(page, words):
        return None
    name = page.low[at : street.end()]
    if cue("no_street").occurs(name) or re.match(
        rb"[.,:]\d|%", plain[street.end() : street.end() + 2]
    ):
        return None
    if postcode := _postcode_after().match(plain, street.end()):
        return Match(at, postcode.end(), "location", "address", "street-address", 0.92)
    # "lived in Paris 1990", "lives in 3 European States", "Resident Evil 4"
    is_count = re.search(rb"\d{4}", name) or (name[:1].isdigit() and link != b"at")
    is_title = plain[words:at].istitle() and b":" not in plain[words:at]
    if is_count or is_title or not _END_OF_STREET.match(plain, street.end()):
        return None
    if _is_look_alike(page, at, street.end()):
        return None
    # A name and a number, with no town, may be any product: "lives in Kestrel 3".
    is_bare = not name[:1].isdigit() and not _TOWN_AFTER.match(plain, street.end())
    is_bare = is_bare and not _english_streets().occurs(name)
    if is_bare and cue("things_reside").occurs(page.low, words, at):
        if _ENGLISH_LINK.search(page.low, words, at):
            return None  # the house number would come first, or the street after "at"
        return Match(at, street.end(), "location", "address", "street-address", 0.55, False)
    return Match(at, street.end(), "location", "address", "street-address", 0.7)


@cache
def _english_streets() -> Scanner:
    return Scanner(rf" {any_of(entries(load('countries')['streets']['trailing']['sure']))}\.? \d")


@cache
def _look_alikes() -> Scanner:
    words = entries(load("countries")["streets"]["look_alikes"])
    return Scanner(rf"(?:{whole_words(words)}|{cue('numbered_thing').pattern})\.? ?\d")


def _is_look_alike(page: FoldedText, start: int, end: int) -> bool:
    """A numbered thing, or a word that only ends like a street: "Office 365", "Brigade 5"."""
    return bool(
        _look_alikes().occurs(page.low, start, end) or _FOLDED_ALIKE.search(page.text[start:end])
    )


def _is_a_firms_seat(page: FoldedText, start: int) -> bool:
    """In several languages a company resides, too."""
    sentence = page.low[page.line_before(start, 60) : start]
    return cue("organisation").occurs(sentence) or cue("legal_form").occurs(sentence)


def _judge(page: FoldedText, form: _Form, start: int, end: int) -> Match | None:
    if re.match(rb"[.,:]\d|%", page.plain[end : end + 2]):
        return None
    postcode = _postcode_after().match(page.plain, end)
    written = page.plain[start:end]
    capitalised = not written.islower()
    lead = page.low[page.before(start, 60) : start]
    resides = cue("residence").occurs(lead[-45:])
    if not postcode and _is_look_alike(page, start, end):
        return None
    if form.before is _NAME_BEFORE:
        is_plain = bool(_plain_following().search(page.text[start:end]))
    else:
        is_plain = _is_plain_street(written)
    if not (capitalised or form.sure or postcode or is_plain):
        return None  # "lives saved during 60 rescues"
    if form is _forms()[-1] and (
        written[:1].islower() or _NO_STREET.search(written.split(b",")[0])
    ):
        return None
    if not (postcode or resides or (capitalised and (form.sure or is_plain))):
        return None
    if re.match(rb"(?i)muster|beispiel|example|sample", written) or is_example(page, start):
        return None
    if _is_an_organisations(lead, resides):
        return None
    resides = resides and not _is_a_firms_seat(page, start)
    score = 0.92 if resides else 0.7 if postcode else 0.55
    end = postcode.end() if postcode else end
    return Match(start, end, "location", "address", "street-address", score, resides)


@cache
def _plain_streets() -> Scanner:
    leading = any_of(entries(load("countries")["streets"]["plain"]))
    return Scanner(rf"^(?:[a-z -]{{4,40}}(?:weg|damm|ufer|vej|vagen) \d|{leading}[ .a-z])")


@cache
def _plain_following() -> re.Pattern[str]:
    return re.compile("|".join(load("countries")["streets"]["plain_following"].values()))


def _is_plain_street(written: bytes) -> bool:
    """Weak words that are streets all the same: "Lindenweg 4", "Calle Mayor 12"."""
    # In English "via" is no street, and Italian gives it a capital.
    is_preposition = written.startswith(b"via ")
    return not is_preposition and _plain_streets().occurs(written.lower())


def _is_an_organisations(lead: bytes, resides: bool) -> bool:
    if re.search(rb"domicilio (?:social|fiscal)|sede legale", lead):
        return True
    if resides:
        return False
    # Only what stands straight before counts: a name may follow the company on an envelope.
    last = lead.rstrip(b" \n,.:|?-").rpartition(b"\n")[2]
    return cue("legal_form").occurs(last[-14:]) or cue("organisation").occurs(last[-40:])

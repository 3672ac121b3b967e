"""Numbers and dates that are a person's because of the label before them."""

import re
from collections.abc import Iterator
from functools import cache

from lakesift.detect.identifiers import checks, phones
from lakesift.detect.identifiers.fields import date_pattern, fields, meanings
from lakesift.detect.identifiers.numbers import compact, is_example, rule_for
from lakesift.detect.identifiers.scanning import Page, Scanner
from lakesift.detect.identifiers.vocabulary import cue, spelling, word_set
from lakesift.detect.match import Match

# A company has these as well, so they count only near a name.
SHARED_WITH_COMPANIES = ("customer-number", "insurance-number", "bank-account", "licence-plate")
# The fewest characters that a number of the kind has; any other has three.
_SHORTEST = {
    "card": 13,
    "national-id": 7,
    "tax-id": 9,
    "social-security": 8,
    "health-insurance": 7,
    "passport": 6,
    "driving-licence": 6,
    "bank-account": 6,
    "insurance-number": 5,
}
_NUMBER = re.compile(
    rb"(?:[A-Z]{1,4} |[A-Za-z]{1,6}-){0,2}[A-Za-z]{0,8}\d[A-Za-z0-9]{0,31}"
    rb"(?:[./-][A-Z0-9][A-Za-z0-9]{0,15}|-[a-f0-9]{4,12}| (?:[A-Z]?\d[A-Z0-9]{0,9}|[A-Z])\b){0,7}"
)
_GAP = re.compile(rb"[ \t:=#.,*\"'()|>-]{0,40}(?:\n[ \t]{0,8})?")
_WORD = re.compile(rb"[a-z]{1,12}\b")
# "... of Ms Weber is", "born in Bad Ems on"
_DETOUR = re.compile(
    rb"(?:of|for|von|fur|de[rs]?|di|van|in|a|en|te|at) [a-z?][a-z? .,'()-]{1,40}?"
    rb"(?: (?:is|was|ist|lautet|est|es|e|on|am|le|el|il|op)\b|:|,(?= \d))"
)
_MEASURE = re.compile(rb"[,:]\d| ?(?:%|(?:eur|euro|usd|gbp|chf|digits|stellen|days|tage)\b)")
_YEAR = re.compile(rb"(?:19|20)\d\d\b(?![./-]\d)")
_RANGE = re.compile(rb" ?(?:-|to|and|or|bis|und|oder) (?:\d|later|earlier|spater)")
_PLACE = re.compile(r",? (?:in|à|a|en|te) ([A-ZÄÖÜ][\w-]{2,30})")
_OTHER_WORDS = Scanner(r"\bgeboren\b|[(,] ?\* ?\d|\bb\. \d")


def reads(kind: str) -> bool:
    return kind in ("birth-date", "phone") or (
        fields()[kind].tag == "id-number" and kind not in ("iban", "licence-plate")
    )


@cache
def _date() -> re.Pattern[bytes]:
    return re.compile(rf"(?:{date_pattern()})(?![0-9]|[./-]\d)".encode())


@cache
def _date_before_born() -> re.Pattern[bytes]:
    return re.compile(
        rf"\b(?:am|op) ({date_pattern()}) (?:(?:in|te) [a-z? .-]{{2,30}} )?$".encode()
    )


def after_mention(page: Page, start: int, end: int) -> Iterator[Match]:
    """The value that follows a label in a sentence, a form or a table drawn in text."""
    if not re.search(rb"\d", page.low[end : end + 70]):
        return
    kinds = [m.field.kind for m in meanings(page.low[start:end].decode()) if m.sure]
    kind = next(filter(reads, kinds), None)
    if kind is None:
        return
    at = end
    for _ in range(6):
        gap = _GAP.match(page.low, at)
        at = gap.end() if gap else at
        # On the next line only after a colon, or where the label is alone on its line.
        if gap and b"\n" in gap[0] and not _may_wrap(page, start, gap[0]):
            return
        if kind == "phone" and page.low[at - 1 : at] == b"(":
            at -= 1
        if match := value_at(page, kind, at, start):
            yield match
            if kind == "birth-date" and (place := _PLACE.match(page.text, match.end)):
                yield Match(*place.span(1), "social", "birthplace", "label", 0.85, False)
            return
        word = _WORD.match(page.low, at)
        step = _DETOUR.match(page.low, at) if kind != "phone" else None
        if step is None and word and spelling(word[0].decode()) in word_set("cues", "link"):
            step = word
        if step is None:
            return
        at = step.end()


def _may_wrap(page: Page, label_start: int, gap: bytes) -> bool:
    starts_line = not page.low[page.line_before(label_start, 8) : label_start].strip()
    return b":" in gap or starts_line or gap.strip(b" ") == b"\n"


def value_at(page: Page, kind: str, start: int, label: int) -> Match | None:
    """The value of this kind that begins at `start`, if one does. The label is near `label`."""
    if kind == "birth-date":
        return _birth_date(page, start)
    if kind == "phone":
        found = phones.NUMBER.match(page.text, start)
        if found is None or not page.stands_alone(start, found.end()):
            return None
        return phones.judge_phone(page, start, found.end(), labelled=True)
    number = _NUMBER.match(page.plain, start)
    if number is None or _MEASURE.match(page.low, number.end()):
        return None
    return _number(page, kind, start, number.end(), label)


def _birth_date(page: Page, start: int) -> Match | None:
    date = _date().match(page.low, start)
    found = date or _YEAR.match(page.low, start)
    if found is None or _RANGE.match(page.low, found.end()) or is_example(page, start):
        return None
    if date and not _is_possible(date[0]):
        return None
    score = 0.95 if date else 0.6
    return Match(start, found.end(), "dob", "birth-date", "label", score, date is not None)


def _is_possible(date: bytes) -> bool:
    parts = [int(part) for part in re.findall(rb"\d{1,8}", date)]
    if len(parts) != 3:
        return True
    first, second = parts[1:] if parts[0] > 31 else parts[:2]
    return 1 <= min(first, second) <= 12 and max(first, second) <= 31


def _number(page: Page, kind: str, start: int, end: int, label: int) -> Match | None:
    written = page.plain[start:end].decode()
    number = compact(written)
    # What follows the number may be another; the issuer's rule tells where it ends.
    pieces = written.split(" ")
    for count in range(len(pieces), 0, -1):
        head = " ".join(pieces[:count])
        if rule := rule_for(kind, compact(head)):
            if is_example(page, start):
                return None
            # A weak check on a bare number proves little where companies use the label too.
            identifies = rule.name not in ("at-tax", "uk-utr")
            score = 0.98 if identifies else 0.7
            return Match(start, start + len(head), "id-number", kind, rule.name, score, identifies)

    digits = re.sub(r"\D", "", number)
    if len(number) < _SHORTEST.get(kind, 3) or len(digits) < min(4, _SHORTEST.get(kind, 2)):
        return None
    if len(set(digits)) == 1 and (len(digits) > 4 or digits[0] == "0") or "XXX" in number:
        return None
    if is_example(page, start) or _YEAR.fullmatch(page.plain, start, end) and kind in _SHORTEST:
        return None
    if re.fullmatch(r"\d\d?[./]\d\d?[./]\d{2,4}|\d{4}-\d\d-\d\d", written):
        return None
    if kind == "card" and not (number.isdigit() and len(number) <= 19):
        return None
    identifies = _identifies(page, kind, number, start, label)
    return Match(start, end, "id-number", kind, "label", 0.85 if identifies else 0.6, identifies)


def _identifies(page: Page, kind: str, number: str, start: int, label: int) -> bool:
    if kind in (*SHARED_WITH_COMPANIES, "tax-id", "person-key"):
        return cue("own").occurs(page.low, page.line_before(label, 25), start)
    if kind == "card":
        return checks.luhn(number)
    return len(number) < 5 or number not in "01234567890"  # a manual's example counts up


def birth_dates_in_other_words(page: Page) -> Iterator[Match]:
    """ "am 3. Mai 1980 in Kiel geboren", "(* 3.5.1980)" and "b. 3 May 1980"."""
    for start, end in _OTHER_WORDS.spans(page.low):
        if page.low[end - 1 : end].isdigit():
            date = _date().match(page.low, end - 1)
            if date and page.line_before(start, 4) < start - 2:  # no item of a list
                yield Match(*date.span(), "dob", "birth-date", "birth-sign", 0.85)
        elif found := _date_before_born().search(page.low, page.before(start, 70), start):
            yield Match(*found.span(1), "dob", "birth-date", "label", 0.9)

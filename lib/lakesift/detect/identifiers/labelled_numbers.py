"""Numbers and dates that are a person's because of the label before them."""

import re
from collections.abc import Iterator
from functools import cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers import checks, phones
from lakesift.detect.identifiers.fields import Meaning, date_pattern, fields, meanings
from lakesift.detect.identifiers.number_rules import (
    NumberRule,
    compact,
    is_company_number,
    is_named_by_initials_alone,
    rule_for,
)
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import any_of, cue, entries, load, spelling, word_set

# A company or a lawsuit has these as well, so they count only near a name.
NOT_ONLY_PEOPLES = (
    *("customer-number", "insurance-number", "bank-account", "tax-id", "person-key"),
    *("licence-plate", "case-number", "professional-number", "device-id"),
)
# The fewest characters that a number of the kind has; any other has three.
_SHORTEST = {
    "card": 12,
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
_DIGIT = re.compile(rb"\d")
_UP_TO_THE_LABEL = re.compile(rb"(?s).*\d")
_NOT_DIGITS = re.compile(r"\D+")
_DATE_OR_SEASON = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4}|\d{4}-\d\d-\d\d|20\d\d[/-](?:20)?\d\d")
_PLATE = re.compile(
    rb"(?:[A-Z]{1,3}[ -]{1,2}[A-Z]{0,2}[ -]?\d{1,6}(?:[ -]?[A-Z]{1,3})?"
    rb"|[A-Z]{2}\d{2,3} ?[A-Z]{2,3}|\d{1,4}[ -]?[A-Z]{2,3}[ -]?\d{0,4})\b"
)
# The second form leads from a question to the next speaker's answer.
_GAP = re.compile(rb"\? {0,2}\n[^\n:]{1,30}: |[ \t:=#.,*\"'()|>-]{0,40}(?:\n[ \t]{0,8})?")
_WORD = re.compile(rb"(?![a-z]-\d)[a-z]{1,12}\b")  # the letter of "A-5881" is no word
# "... of Ms Weber is", "born in Bad Ems on"
_DETOUR = re.compile(
    rb"(?:of|for|von|fur|de[rs]?|di|van|in|a|en|te|at) [a-z?][a-z? .,'()-]{1,40}?"
    rb"(?: (?:is|was|ist|lautet|est|es|e|on|am|le|el|il|op)\b|:|,(?= \d))"
)
_MEASURE = re.compile(rb"[,:]\d| ?(?:%|(?:eur|euro|usd|gbp|chf|digits|stellen|days|tage)\b)")
_YEAR = re.compile(rb"(?:19|20)\d\d\b(?![./-]\d)")
_RANGE = re.compile(rb" ?(?:-|to|and|or|bis|und|oder) (?:\d|later|earlier|spater)")
_PLACE = re.compile(r",? (?:in|à|a|en|te) ([A-ZÄÖÜ][\w-]{2,30})")
_PERSONAL_TAX_ID = re.compile(rb"steuer(?:liche)?[ -]?id")


@cache
def birth_signs() -> Scanner:
    born = any_of(entries(load("cues")["born"]))
    return Scanner(rf"\bgeboren\b|\* ?\d\d?\.|[(,] ?(?:\*|b\.) ?\d|\b{born}\. ?\d")


def reads(kind: str) -> bool:
    return kind in ("birth-date", "phone") or (fields()[kind].tag == "id-number" and kind != "iban")


@cache
def _date() -> re.Pattern[bytes]:
    return re.compile(rf"(?:{date_pattern()})(?![0-9]|[./-]\d)".encode())


@cache
def _date_before_born() -> re.Pattern[bytes]:
    return re.compile(
        rf"\b(?:am|op) ({date_pattern()}) (?:(?:in|te) [a-z? .-]{{2,30}} )?$".encode()
    )


def after_mention(page: FoldedText, start: int, end: int) -> Iterator[Match]:
    """The value that follows a label in a sentence, a form or a table drawn in text."""
    if page.low[end - 1 : end].isdigit():
        end = page.low.rfind(b" ", start, end)  # a general label was matched with its number
    if not _DIGIT.search(page.low, end, end + 70):
        return
    label = page.low[start:end]
    meaning = next((m for m in meanings(label.decode()) if reads(m.field.kind)), None)
    if meaning is None:
        return
    kind = meaning.field.kind
    # "nie", "tin" and "nass" are also words, and a birthday is also a party.
    is_word = kind != "birth-date" and len(label) <= 4 and not page.text[start:end].isupper()
    if (is_word and kind != "phone") or label.endswith((b"day", b"tag")):
        meaning = meaning._replace(sure=False)
    at = end
    if kind == "birth-date" and label.endswith(b" a"):
        at -= 2  # "nato a Roma il ...": the place comes first
    for _ in range(6):
        if gap := _GAP.match(page.low, at):
            if b"\n" in gap[0] and not _may_wrap(page, start, gap[0]):
                return
            at = gap.end()
        if kind == "phone" and page.low[at - 1 : at] == b"(":
            at -= 1
        if match := value_at(page, meaning, at, start):
            yield match
            if kind == "birth-date" and (place := _PLACE.match(page.text, match.end)):
                yield Match(*place.span(1), "social", "birthplace", "label", 0.85, False)
            return
        word = _WORD.match(page.low, at)
        step = _DETOUR.match(page.low, at) if kind != "phone" else None
        if step is None and word and spelling(word[0].decode()) in word_set("cues", "link"):
            step = word if word[0] != b"at" or kind == "phone" else None
        if step is None:
            return
        at = step.end()


def _may_wrap(page: FoldedText, label_start: int, gap: bytes) -> bool:
    """A value is on the next line only after a colon, a lone label or a wrapped sentence."""
    starts_line = not page.low[page.line_before(label_start, 8) : label_start].strip()
    return b":" in gap or starts_line or gap.strip(b" ") == b"\n"


def value_at(page: FoldedText, meaning: Meaning, start: int, label: int) -> Match | None:
    """The value that begins at `start`, if it is one of this meaning. The label is at `label`."""
    kind = meaning.field.kind
    if kind == "phone":
        found = phones.NUMBER.match(page.text, start)
        if found is None or not page.stands_alone(start, found.end()):
            return None
        return phones.judge_phone(page, start, found.end(), labelled=True)
    if kind == "birth-date":
        match = _birth_date(page, start)
    elif kind == "licence-plate":
        plate = _PLATE.match(page.plain, start)
        match = plate and Match(*plate.span(), "id-number", kind, "label", 0.7, False)
    elif (number := _NUMBER.match(page.plain, start)) and not _MEASURE.match(
        page.low, number.end()
    ):
        if not meaning.sure and len(_DIGIT.findall(number[0])) < 6:
            return None
        match = _number(page, meaning, start, number.end(), label)
    else:
        return None
    if match and not meaning.sure and match.detector == "label":
        return match._replace(score=0.6, identifies=False)
    return match


def _birth_date(page: FoldedText, start: int) -> Match | None:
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


def _issued(page: FoldedText, rule: NumberRule, start: int, end: int) -> Match:
    # Of the numbers that companies have too, a tax number is mostly a company's.
    identifies = not rule.companies_too or (
        rule.kind != "tax-id"
        and not cue("legal_form").occurs(page.low, page.before(start, 120), page.after(end, 40))
    )
    score = 0.98 if identifies else 0.7
    return Match(start, end, "id-number", rule.kind, rule.name, score, identifies)


def _number(page: FoldedText, meaning: Meaning, start: int, end: int, label: int) -> Match | None:
    kind = meaning.field.kind
    if kind == "tax-id" and cue("not_people").occurs(page.low[page.line_before(start, 30) : start]):
        return None  # a VAT number
    written = page.plain[start:end].decode()
    number = compact(written)
    lead = _UP_TO_THE_LABEL.sub(b"", page.low[page.before(label, 45) : start])
    # What follows the number may be another; the issuer's rule tells where it ends.
    pieces = written.split(" ")
    for count in range(len(pieces), 0, -1):
        head = " ".join(pieces[:count])
        if rule := rule_for(kind, compact(head), lead):
            if is_example(page, start):
                return None
            return _issued(page, rule, start, start + len(head))
        if is_company_number(compact(head), lead):
            return None
    if not meaning.sure and is_named_by_initials_alone(lead):
        return None

    digits = _NOT_DIGITS.sub("", number)
    if len(number) < _SHORTEST.get(kind, 3) or len(digits) < min(4, _SHORTEST.get(kind, 2)):
        return None
    if (len(set(digits)) == 1 and (len(digits) > 4 or digits[0] == "0")) or "XXX" in number:
        return None
    if is_example(page, start) or (_YEAR.fullmatch(page.plain, start, end) and kind in _SHORTEST):
        return None
    if _DATE_OR_SEASON.fullmatch(written):
        return None
    if kind == "card" and not (number.isdigit() and len(number) <= 19):
        return None
    identifies = _identifies(page, kind, number, start, label)
    return Match(start, end, "id-number", kind, "label", 0.85 if identifies else 0.6, identifies)


def _identifies(page: FoldedText, kind: str, number: str, start: int, label: int) -> bool:
    lead = page.low[page.line_before(start, 45) : start]
    if kind == "tax-id" and len(number) == 11 and _PERSONAL_TAX_ID.search(lead):
        return True
    if kind in NOT_ONLY_PEOPLES:
        return cue("own").occurs(page.low, page.line_before(label, 25), start)
    if kind == "card":
        return checks.passes("luhn", number)
    if number.isdigit() and (len(number) < 4 or _YEAR.fullmatch(number.encode())):
        return lead.rstrip(b' "').endswith((b":", b"="))  # in a sentence it may be a count
    return len(number) < 5 or number not in "01234567890"  # a manual's example counts up


def birth_dates_in_other_words(page: FoldedText) -> Iterator[Match]:
    """ "am 3. Mai 1980 in Kiel geboren", "(* 3.5.1980)", "b. 3 May 1980" and "ur. 3.05.1980"."""
    for start, end in page.in_low(birth_signs()):
        if digit := _DIGIT.search(page.low, start, end):
            date = _date().match(page.low, digit.start())
            sure = page.low[start] != ord("*")  # a star alone may be a bullet
            if date and _is_possible(date[0]) and (sure or date[0][-4:-2] == b"19"):
                yield Match(*date.span(), "dob", "birth-date", "birth-sign", 0.6 + sure / 4, sure)
        elif found := _date_before_born().search(page.low, page.before(start, 70), start):
            yield Match(*found.span(1), "dob", "birth-date", "label", 0.9)

"""Phone numbers: a country prefix, a phone's grouping or a label, and a numbering plan."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import cue, load

Line = Literal["mobile", "landline", "service", "unknown"]

_GAP = r"(?:[ ./-]| [/-] |\) ?| ?\()"
_CANDIDATES = Scanner(
    rf"\(?\+ ?[1-9](?:{_GAP}?\d){{7,16}}"
    rf"|\b00[1-9]\d{{0,2}} \(?\d(?:{_GAP}?\d){{6,13}}"
    r"|(?:\(|\b)0[1-9]\d{0,4}(?:[ /]| [/-] |/ |\) ?)\d{2}(?:[ -]?\d){3,8}"
    r"|\b0[1-9]\d{0,3}-\d{3}(?: ?\d){3,5}|\b0[1-9](?:[.-]\d\d){4}|\b0(?:1[5-7]|[67]\d)\d{7,9}"
    r"|(?:\b1[ -])?(?:\(\d{3}\) ?\d{3}[ .-]|\b\d{3}-\d{3}-|\b\d{3}\.\d{3}\.)\d{4}"
    r"|\b[6-9]\d\d \d\d \d\d \d\d|\b[5-9]\d\d \d{3} \d{3}|\b3[2-9]\d[ /-]\d{3} ?\d{4}"
    r"|\b69\d \d{3} \d{4}"
    r"|\b[5-8]\d\d-\d{3}-\d{3}|\b06-[2357]0-\d{3}-?\d{4}|\b07\d\d-\d\d \d\d \d\d"
)
NUMBER = re.compile(rf"\(?\+? ?\d(?:{_GAP}?\d){{5,16}}", re.ASCII)
_NOT_DIGITS = re.compile(r"\(0\)|[^0-9]")
_DATE = re.compile(
    r"\d\d?([ ./-])\d\d?\1(?:19|20)\d\d\b|(?:19|20)\d\d-\d\d-\d\d|\d\d/(?:19|20)\d\d\b"
)
_DAY_AND_TIME = re.compile(rb"\d\d[01]\d[0-3]\d [0-2]\d[0-5]\d[0-5]\d\b")  # as some loggers write
_NORTH_AMERICAN = re.compile(r"(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}")
_DIGITS_BEFORE = re.compile(rb"\d[ ,:]$")
_AMOUNT_AFTER = re.compile(rb"[,:]\d| ?(?:%|eur|usd|chf|kwh|kg|km|bytes)")
_BEFORE_ANOTHER_NUMBER = re.compile(r".{3,12}\d{6}(?= \d)")
_FAX = re.compile(rb"fax\b[^0-9]{0,8}$")
_FAX_AFTER = re.compile(rb" {1,3}(?:\(fax\)|fax *(?:\r?\n(?![ (+]*\d)|$))")


class _Habit(NamedTuple):
    region: str
    languages: list[str]
    guessed: bool
    trunk: str
    mobile: re.Pattern[str] | None


@cache
def _plan(region: str) -> tuple[tuple[Line, re.Pattern[str]], ...]:
    """The package's own parser takes twenty times as long as matching its patterns."""
    from phonenumbers import PhoneMetadata

    plan = PhoneMetadata.metadata_for_region(region)
    if plan is None:
        return ()
    types: list[tuple[Line, object]] = [
        *(("service", t) for t in (plan.toll_free, plan.premium_rate, plan.shared_cost, plan.uan)),
        ("landline", plan.fixed_line),  # first: some plans give a range to both
        ("mobile", plan.mobile),
        ("landline", plan.voip),
    ]
    patterns = [(line, getattr(t, "national_number_pattern", None)) for line, t in types]
    return tuple((line, re.compile(pattern)) for line, pattern in patterns if pattern)


def _line_in(region: str, national: str) -> Line:
    return next((line for line, plan in _plan(region) if plan.fullmatch(national)), "unknown")


@cache
def _habits() -> list[_Habit]:
    return [
        _Habit(
            region,
            habit["languages"].split(),
            "guessed" in habit,
            habit.get("trunk", "0"),
            re.compile(habit["mobile"]) if "mobile" in habit else None,
        )
        for region, habit in load("countries")["phones"].items()
    ]


@cache
def _habits_in(language: str | None) -> list[_Habit]:
    spoken = [habit for habit in _habits() if language in habit.languages]
    return spoken or [habit for habit in _habits() if habit.guessed]


def _is_written_as_mobile(value: str, habits: Iterable[_Habit]) -> bool:
    return any(habit.mobile and habit.mobile.fullmatch(value) for habit in habits)


def _international(digits: str) -> Line | None:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    for size in (1, 2, 3):
        if regions := COUNTRY_CODE_TO_REGION_CODE.get(int(digits[:size])):
            line = _line_in(regions[0], digits[size:])
            for habit in _habits() if line in ("unknown", "landline") else ():
                at_home = habit.trunk + digits[size:]
                if habit.region == regions[0] and _is_written_as_mobile(at_home, [habit]):
                    return "mobile"
            return line
    return None


def _is_north_american(value: str) -> bool:
    return bool(_NORTH_AMERICAN.fullmatch(value)) and _NOT_DIGITS.sub("", value)[:1] != "0"


def line_type(value: str, language: str | None = None) -> Line | None:
    """What sort of line this is, or None if it is no phone number."""
    digits = _NOT_DIGITS.sub("", value)
    if not 6 <= len(digits) <= 17 or len(set(digits[-7:])) == 1 or _DATE.match(value):
        return None
    if "+" in value[:2] or digits.startswith("00"):
        digits = digits.lstrip("0")
        return _international(digits) if 8 <= len(digits) <= 15 else None
    if _is_north_american(value):
        return _line_in("US", digits[-10:])
    habits = _habits_in(language)
    if _is_written_as_mobile(value, habits):
        return "mobile"
    lines = [
        _line_in(habit.region, digits.removeprefix(habit.trunk))
        for habit in [habit for habit in habits if habit.guessed] or habits
        if digits.startswith(habit.trunk)
    ]
    known = [line for line in lines if line != "unknown"]
    # A mobile number in an unusual grouping is one only if it can be nothing else.
    return (
        "unknown"
        if not known
        else "landline"
        if known[0] == "mobile" and len(set(known)) > 1
        else known[0]
    )


def find_phones(page: FoldedText) -> Iterator[Match]:
    for start, end in page.in_plain(_CANDIDATES):
        if (
            not _DAY_AND_TIME.match(page.plain, start)
            and page.stands_alone(start, end)
            and not (page.plain[start] != ord("+") and _continues_number(page, start, end))
            and (match := judge_phone(page, start, end, labelled=False))
            and not (page.in_hash(start, end) or page.among_hashes(start, end))
        ):
            yield match


def _continues_number(page: FoldedText, start: int, end: int) -> bool:
    left = page.plain[max(0, start - 2) : start]
    if left in (b"", b"\n") or not _DIGITS_BEFORE.search(left):
        return left[-1:] == b"." and not left[:1].isalpha()
    return left[1:] != b"," or page.plain[start:end].isdigit()


def judge_phone(page: FoldedText, start: int, end: int, labelled: bool) -> Match | None:
    value = page.text[start:end]
    international = "+" in value[:2]
    if international and value.count(".") == 1 and " " not in value and value.index(".") > 4:
        return None  # a signed decimal
    # Telling the language is dear, and these forms name their numbering plan themselves.
    plan_known = international or _is_north_american(value)
    line = line_type(value, None if plan_known else page.language)
    if line != "mobile" and (first := _BEFORE_ANOTHER_NUMBER.match(value)):
        shorter = judge_phone(page, start, start + first.end(), labelled)
        if shorter and shorter.detector == "mobile-number":
            return shorter
    if line is None:
        return None
    floor = page.line_before(start, 40)
    if floor == start:
        floor = page.before(start, 25)  # a label on the line above
    lead = page.low[floor:start]
    remark = page.low[end : end + 12] if page.low[end : end + 2] == b" (" else b""
    called_mobile = cue("mobile").occurs(lead[-20:] + remark)
    if called_mobile and line != "mobile" and _is_written_as_mobile(value, _habits()):
        line = "mobile"  # a few words may not tell their language
    if line == "service":
        return None
    labelled = labelled or called_mobile or cue("phone").occurs(lead)
    if not labelled and not _plausible_alone(page, value, line, end):
        return None
    if cue("thing_number").occurs(lead[-18:]) and not cue("phone").occurs(lead[-12:]):
        return None
    own = cue("own").occurs(lead[-30:])
    if is_example(page, start) or _FAX.search(lead) or _FAX_AFTER.match(page.low, end):
        return None
    if not own and not called_mobile and cue("service_line").occurs(lead):
        return None
    dialled = line != "unknown" or value[0] in "0+(" or bool(_NORTH_AMERICAN.fullmatch(value))
    complete = line == "mobile" or (dialled and sum(map(str.isdigit, value)) >= 9)
    identifies = complete and (called_mobile or (labelled and own) or line == "mobile")
    if identifies and not international and not called_mobile and not own:
        identifies = _is_surely_mobile(page, value, labelled)
    score = 0.95 if identifies and (labelled or international) else 0.85 if identifies else 0.6
    if identifies and not own and _is_in_a_footer(page, start):
        score = 0.7
    detector = "mobile-number" if line == "mobile" else "phone-number"
    return Match(start, end, "phone", "phone", detector, score, identifies)


def _is_in_a_footer(page: FoldedText, start: int) -> bool:
    """After a firm on the same line, a mobile number may be its owner's, or nobody's."""
    line = page.low[page.line_before(start, 100) : start]
    return cue("legal_form").occurs(line) or cue("us").occurs(line[-30:])


def _plausible_alone(page: FoldedText, value: str, line: Line | None, end: int) -> bool:
    if "+" in value[:2]:
        if value.count(".") == 1 and " " not in value:
            return False  # a coordinate
        return line != "unknown" or (len(value) >= 13 and not value[1:].isdigit())
    if _NORTH_AMERICAN.fullmatch(value) and value[0] != "0":
        return line != "unknown" or value[0] == "(" or "555" in value
    if _AMOUNT_AFTER.match(page.low, end):
        return False
    if value.lstrip("(")[0] != "0":
        return line == "mobile" and page.language in ("es", "it", "el")
    return line != "unknown" and sum(map(str.isdigit, value)) >= 9


def _is_surely_mobile(page: FoldedText, value: str, labelled: bool) -> bool:
    if value.isdigit() and not labelled:
        return False
    # Without a language, a British mobile number may be a landline in Swabia.
    if page.language is None and re.fullmatch(r"07\d{3}[ -]?\d{6}", value):
        return not re.search(
            rb"gmbh|telefon\b|stras|\d{5} [a-z]", page.low[:2000].replace(value.encode(), b"")
        )
    return True

"""Cards and national numbers that show what they are without a label, in text or as a column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.number_rules import NumberRule, compact, fits, rules
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import cue

_MORE_DIGITS_BEFORE = re.compile(rb"(?<![\w.:/-])\d{3,4} $")
_MORE_DIGITS_AFTER = re.compile(rb" \d{4}(?![\w./-])")
_SHORT_LAST_GROUP = re.compile(rb"(?<=\d{4}[ -]\d{4}) \d{1,3}$")
_MAY_BE_A_NUMBER = re.compile(r"(?=(?:\D*\d){5})[\w ./+,'-]{6,26}", re.ASCII)
# One number in ten passes a check by chance, and five of five do so once in 100,000 columns.
_FEWEST_IN_A_COLUMN = 5
_MOST_FAILING = 0.15
_SAMPLE = 64


def column_rule(values: Sequence[str]) -> NumberRule | None:
    """The rule that a sample of a column's distinct values passes beyond chance, if any."""
    cells = list(dict.fromkeys(filter(None, map(str.strip, values))))
    may_fail = min(int(_MOST_FAILING * len(cells)), len(cells) - _FEWEST_IN_A_COLUMN)
    numeric = [cell for cell in cells if _MAY_BE_A_NUMBER.fullmatch(cell)]
    may_fail -= len(cells) - len(numeric)
    best = None
    for rule in rules():
        if may_fail < 0:
            break
        numbers = None if rule.only_by_name else _passing(rule, numeric, may_fail)
        if numbers and _are_peoples(rule, numbers):
            best, may_fail = rule, len(numeric) - len(numbers) - 1  # a later rule must do better
    return best


def _passing(rule: NumberRule, cells: list[str], may_fail: int) -> list[str] | None:
    spelling_decides = rule.no_check_digit and not rule.day_first
    numbers = []
    for cell in cells:
        number = rule.number_in(cell)
        if number and (not spelling_decides or fits(rule.written, cell)):
            numbers.append(number)
        elif (may_fail := may_fail - 1) < 0:
            return None
    return numbers


def _are_peoples(rule: NumberRule, numbers: list[str]) -> bool:
    half = len(numbers) / 2
    if sum(not fits(rule.lookalike, number) for number in numbers) < max(half, 4):
        return False
    if len({number[:-3] for number in numbers}) < half:
        return False  # a counter, which may have a check digit too
    if rule.day_first:
        # The dates in timestamps and serial numbers lie close together, and are recent.
        days, years = {n[:2] for n in numbers}, {n[4:6] for n in numbers if n[4] >= "4"}
        return min(len(days), len(years)) >= max(half / 2, 4)
    return True


@cache
def _written() -> list[NumberRule]:
    return [rule for rule in rules() if rule.written]


@cache
def _number_scanner() -> Scanner:
    return Scanner(rf"\b(?:{'|'.join(rule.written for rule in _written())})\b")


def _read(page: FoldedText, start: int, longest: int) -> tuple[NumberRule | None, int] | None:
    """The rule that the number passes, if any, and its end. None for a piece of something else."""
    # What follows a card's number may be its expiry date or its security code.
    tail = _SHORT_LAST_GROUP.search(page.plain, start, longest)
    ends = (longest, tail.start()) if tail else (longest,)
    whole = [end for end in ends if page.stands_alone(start, end)]
    for end in whole:
        value = page.text[start:end]
        number = compact(value)
        for rule in _written():
            if fits(rule.written, value) and rule.accepts(number):
                return rule, end
    return (None, whole[-1]) if whole else None


def _spans_worth_reading(page: FoldedText) -> Iterator[tuple[int, int]]:
    """Checks are slow, and a sample tells thousands of serial numbers for what they are."""
    by_length = defaultdict(list)
    for start, end in page.in_plain(_number_scanner()):
        by_length[end - start].append((start, end))
    for spans in by_length.values():
        if len(spans) > 2 * _SAMPLE:
            sample = [_read(page, *span) for span in Random(0).sample(spans, _SAMPLE)]
            if sum(read is not None and read[0] is None for read in sample) > 0.8 * _SAMPLE:
                continue
        yield from spans


def find_numbers(page: FoldedText) -> Iterator[Match]:
    passed: list[tuple[NumberRule, int, int]] = []
    failed: Counter[int] = Counter()
    for start, longest in _spans_worth_reading(page):
        if read := _read(page, start, longest):
            rule, end = read
            if rule:
                passed.append((rule, start, end))
            else:
                failed[end - start] += 1

    # Among many serial numbers, some pass a check by chance.
    lengths = Counter(end - start for _, start, end in passed)
    for rule, start, end in passed:
        by_chance = failed[end - start] > max(2, 2 * lengths[end - start])
        if not by_chance and (match := _in_context(page, rule, start, end)):
            yield match


def _in_context(page: FoldedText, rule: NumberRule, start: int, end: int) -> Match | None:
    value = page.plain[start:end]
    if value.count(b"\n") > 1 or cue("thing_number").occurs(
        page.low, page.line_before(start, 22), start
    ):
        return None
    if b" " in value and (
        _MORE_DIGITS_BEFORE.search(page.plain, max(0, start - 5), start)
        or _MORE_DIGITS_AFTER.match(page.plain, end)
    ):
        return None
    if is_example(page, start) or page.in_hash(start, end) or page.among_hashes(start, end):
        return None
    doubtful = rule.doubtful or (rule.no_check_digit and value.isalnum())
    score = 0.6 if doubtful else 0.85 if rule.no_check_digit or value.isdigit() else 0.97
    return Match(start, end, "id-number", rule.kind, rule.name, score, not doubtful)


def is_example(page: FoldedText, start: int) -> bool:
    floor = page.line_before(start, 40)
    # "example.com" is a domain, and says nothing of what follows it.
    return cue("example").occurs(page.low[floor:start].replace(b"example.", b""))

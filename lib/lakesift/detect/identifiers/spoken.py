"""Phone numbers that a transcript spells out: "oh seven seven double zero ..."."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.phones import line_type
from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.identifiers.vocabulary import any_of, cue, load

_WORD = re.compile(rb"[a-z]+")
_LONGEST_RUN = 400  # characters
_MOST_WORDS = 5  # in one number: "quatre vingt dix sept", "a hocht chéad"
_COUNTING = "012345678910111213141516171819 201918171615141312111098765432 109876543210"


def _forms(listing: str) -> list[list[str]]:
    return [entry.strip().split("/") for entry in listing.split(",")]


def _key(words: str) -> bytes:
    return fold(words).replace(b" ", b"")


@cache
def spoken_scanner() -> Scanner:
    """Runs of number words of any language. Python reads only these."""
    words, small = set(), set()
    for spec in load("spoken").values():
        listed = [spec.get(name, "") for name in ("units", "teens", "tens", "hundreds", "repeats")]
        for form in re.split(r"[,/]", ",".join([*listed, *spec["others"].values()])):
            words.add(fold(form.strip()).decode())
        small.update(fold(re.sub("[TU/]", " ", spec.get("joined", ""))).decode().split())
    word = any_of(sorted(words - {""}))
    gap = rf"(?:[ ,.\n-]{{1,3}}|(?:[ -]?{any_of(sorted(small))}[ -]?)?)"
    return Scanner(rf"\b{word}(?:{gap}{word}){{4,}}\b")


@cache
def _digits_for(language: str) -> dict[bytes, str]:
    """What can be said in one breath, without its spaces."""
    spec = load("spoken")[language]
    units, tens = _forms(spec["units"]), _forms(spec["tens"])
    said = {form: n for n, forms in enumerate(units + _forms(spec["teens"])) for form in forms}
    for ten, forms in enumerate(tens, 2):
        said |= dict.fromkeys(forms, 10 * ten)
        for unit, pattern in product(range(1, 10), spec.get("joined", "TU").split("/")):
            for first, second in product(forms, units[unit]):
                said[pattern.replace("T", first).replace("U", second)] = 10 * ten + unit
    hundreds = _forms(spec["hundreds"])
    if len(hundreds) == 1:
        hundreds = [[unit + word for unit in forms for word in hundreds[0]] for forms in units[1:]]
        hundreds[0] += spec["hundreds"].split("/")
    digits = {_key(form): str(number) for form, number in said.items()}
    digits |= {_key(form): number for number, form in spec["others"].items()}
    digits |= {_key(form): f"{n}00" for n, forms in enumerate(hundreds, 1) for form in forms}
    for times, forms in enumerate(_forms(spec["repeats"]) if "repeats" in spec else [], 2):
        for digit, words in enumerate(units):
            digits |= {_key(a + b): str(digit) * times for a, b in product(forms, words)}
    return digits


def _number_at(words: list[bytes], at: int, digits: dict[bytes, str]) -> tuple[list[str], int]:
    """The longest number that begins with this word, and the count of its words."""
    for count in range(min(_MOST_WORDS, len(words) - at), 0, -1):
        if number := digits.get(b"".join(words[at : at + count])):
            return [number], count
    word = words[at]
    for cut in range(3, len(word) - 1):  # "sechshundertzwölf"
        if digits.get(word[:cut], "").endswith("00") and word[cut:] in digits:
            return [digits[word[:cut]], digits[word[cut:]]], 1
    return [], 0


def _longest_reading(words: list[bytes], language: str) -> tuple[range, list[str]]:
    """The longest stretch of these words that is numbers in one language."""
    best: tuple[range, list[str]] = range(0), []
    first = at = 0
    numbers: list[str] = []
    while at < len(words):
        more, count = _number_at(words, at, _digits_for(language))
        if count and not (more == ["+"] and numbers):
            numbers, at = numbers + more, at + count
            if at - first > len(best[0]):
                best = range(first, at), numbers
        else:
            first = at = at + 1
            numbers = []
    return best


def _values(numbers: list[str]) -> list[str]:
    """After a hundred, "four" may end that number (904) or be the next digit (900 4)."""
    text = re.sub(r"\b([1-9])00 ([1-9]\d)\b", r"\1\2", " ".join(numbers))
    joined = re.sub(r"\b([1-9])00 ([1-9])\b", r"\g<1>0\2", text)
    return [value.replace(" ", "") for value in (text, joined)]


def find_spoken_phones(page: FoldedText) -> Iterator[Match]:
    for start, end in page.in_low(spoken_scanner()):
        if end - start > _LONGEST_RUN:
            continue
        found = list(_WORD.finditer(page.low, start, end))
        words = [word[0] for word in found]
        readings = {language: _longest_reading(words, language) for language in load("spoken")}
        language = max(readings, key=lambda language: len(readings[language][0]))
        span, numbers = readings[language]
        if span and (
            match := _judge(page, found[span[0]].start(), found[span[-1]].end(), numbers, language)
        ):
            yield match


def _judge(
    page: FoldedText, start: int, end: int, numbers: list[str], language: str
) -> Match | None:
    lines = {value: line_type(value, language) for value in _values(numbers)}
    value = max(lines, key=lambda value: lines[value] not in (None, "unknown"))
    line = lines[value]
    if line in (None, "service") or not 8 <= len(value) <= 15 or value in _COUNTING:
        return None
    # The label is often in the other speaker's question.
    lead = page.low[max(0, start - 120) : start]
    near = page.low[page.line_before(start, 40) : start]
    called_mobile = cue("mobile").occurs(lead)
    labelled = called_mobile or cue("phone").occurs(lead)
    if not labelled and (line != "mobile" or value[0] not in "0+"):
        return None
    if is_example(page, start):
        return None
    is_a_things = cue("thing_number").occurs(near) or cue("service_line").occurs(near)
    if is_a_things and not cue("mobile").occurs(near):
        return None
    identifies = line == "mobile" or called_mobile or cue("own").occurs(near)
    score = 0.6 if not identifies else 0.9 if labelled else 0.7
    return Match(start, end, "phone", "phone", "spoken-number", score, identifies)

"""What a label, header or key means, and whether a value fits it. Shared by text and tables."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from lakesift.detect.identifiers.number_rules import rules_of
from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.identifiers.vocabulary import (
    NUMBER_WORDS,
    any_of,
    cue,
    entries,
    load,
    spelling,
    whole_words,
    word_set,
)
from lakesift.settings.kinds import TAG_OF_KIND

Owner = Literal["person", "thing"] | None

_CAMEL = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_TOKEN = re.compile(r"[a-z]{1,60}|\d{1,9}|#")
_PATH_STEP = re.compile(r"(?<=\w\w)\.(?=\w)")
_NUMBER = re.compile(rb"\d[\d.,/-]{0,9}(?: ?[a-z%/]{1,8}){0,2}")
_ANY_KEY = r"(?:[a-z]{1,10}[ ./#-]?){0,2}\d[a-z0-9 ./-]{0,40}"
_AMOUNT = re.compile(rb"<=? ?\$?\d[^>]*$|\$ ?\d[\d,.k]")  # "$1" is a parameter
_LONGEST_LABEL = 6  # words


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    kind: str
    tag: str
    sure: tuple[str, ...]
    weak: tuple[str, ...]
    shape: Scanner | None
    values: Scanner | None  # words that tell the kind by themselves
    words: Scanner | None  # those, and words that fit only under a label
    open: bool
    answers: bool

    def has_shape(self, value: bytes) -> bool:
        return self.shape is not None and self.shape.fits(value)

    def has_word(self, value: bytes) -> bool:
        return self.words is not None and self.words.occurs(value)

    def is_answer(self, value: bytes) -> bool:
        return self.answers and bool(cue("answers").fits(value) or _NUMBER.fullmatch(value))


class Meaning(NamedTuple):
    field: Field
    sure: bool  # the label means this and little else
    exact: bool  # no unknown word stands beside it
    owner: Owner


@cache
def date_pattern() -> str:
    """A whole date in folded text, for both RE2 and `re`."""
    month = any_of(entries(load("cues")["months"])) + r"\.?"
    day, year = r"[0-3]?\d", r"(?:1[89]|20)\d\d"
    return (
        rf"{day}(?:\. ?|[/ -]){day}(?:\. ?|[/ -])(?:{year}|\d\d)"
        rf"|{year}[./-][01]?\d[./-]{day}|{year}[01]\d[0-3]\d|[0-3]\d[01]\d{year}"
        rf"|{day}(?:\.|st|nd|rd|th|er|o)?[ -]?(?:of |de |ta' )?{month}"
        rf",?[ \n-]?(?:del? )?(?:{year}|\d\d)"
        rf"|{month} {day}(?:st|nd|rd|th)?,?[ \n]{year}"
        # Hungarian, Lithuanian and Latvian begin with the year.
        rf"|{year}(?:\. [01]?\d\. {day}|(?:\.| m\.) {month} {day}|\. gada {day}\. ?{month})"
    )


def _shape(kind: str, spec: dict[str, str]) -> str | None:
    if kind == "birth-date":
        number = r"(?:(?:19|20)\d\d|[1-4]\d{4})(?:\.0)?"  # a year, or Excel's count of days
        return rf"(?:{date_pattern()})(?:[ t][\d:.+z -]{{4,24}})?|{number}"
    return spec.get("shape") or (_ANY_KEY if TAG_OF_KIND[kind] == "id-number" else None)


@cache
def fields() -> dict[str, Field]:
    result = {}
    for kind, spec in load("fields").items():
        shape, values = _shape(kind, spec), entries(spec.get("values"))
        words = values + entries(spec.get("also"))
        issued = rules_of(kind)
        result[kind] = Field(
            kind,
            TAG_OF_KIND[kind],
            (*entries(spec.get("sure")), *(name for rule in issued for name in rule.names)),
            (*entries(spec.get("weak")), *(name for rule in issued for name in rule.initials)),
            Scanner(shape) if shape else None,
            Scanner(whole_words(values)) if values else None,
            Scanner(whole_words(words)) if words else None,
            "open" in spec,
            "answers" in spec,
        )
    return result


@cache
def _labels() -> dict[str, list[tuple[Field, bool]]]:
    """By spelling without spaces, so that "birth date", birthDate and BIRTHDATE are one."""
    labels = defaultdict(list)
    for field in fields().values():
        for sure, listed in ((True, field.sure), (False, field.weak)):
            for label in listed:
                key = "".join(spelling(word) for word in label.split())
                for number in (*NUMBER_WORDS, "#") if "#" in key else ("",):
                    labels[key.replace("#", number)].append((field, sure))
    return dict(labels)


def label_words(label: str) -> list[str]:
    return _TOKEN.findall(spelling(label if label.islower() else _CAMEL.sub(" ", label)))


def _is(name: str, word: str) -> bool:
    known = word_set("cues", name)
    return word in known or word.removesuffix("s") in known


def _split_compound(word: str) -> list[str]:
    """ "Kundenname" and "firmenadresse" are an owner and a label."""
    if word not in _labels():
        for cut in range(3, len(word) - 2):
            head, tail = word[:cut], word[cut:]
            if tail in _labels() and (_is("person", head) or _is("thing", head)):
                return [head, tail]
    return [word]


def _owner(words: list[str]) -> Owner:
    for word in words:
        if _is("person", word):
            return "person"
        if _is("thing", word):
            return "thing"
    return None


@lru_cache(maxsize=1 << 15)
def owner_of(label: str) -> Owner:
    """Whom or what a header is about, by its last word that says so."""
    return _owner([part for word in label_words(label) for part in _split_compound(word)][::-1])


def _lookup(words: list[str]) -> list[tuple[Field, bool]]:
    labels, joined = _labels(), "".join(words)
    if joined in labels or "s" not in joined:
        return labels.get(joined, [])
    singular = "".join(word[:-1] if len(word) > 3 and word[-1] == "s" else word for word in words)
    return labels.get(singular, [])


@lru_cache(maxsize=1 << 15)  # holds the headers of a wide table
def meanings(label: str) -> tuple[Meaning, ...]:
    """What a label may mean, the likeliest first. Values decide between them."""
    steps = [
        [part for word in label_words(step) for part in _split_compound(word)]
        for step in _PATH_STEP.split(label[-120:])
    ]
    words = [word for step in steps for word in step]
    # The last step of a dotted key names the value, unless it says as little as "value" or "code".
    while len(steps) > 1 and all(_is("filler", word) for word in steps[-1]):
        steps.pop()
    own_start = sum(map(len, steps[:-1]))

    found = []
    covered_from = len(words)
    for end in range(len(words), own_start, -1):
        for start in range(max(0, end - _LONGEST_LABEL), min(end, covered_from)):
            if hits := _lookup(words[start:end]):
                covered_from = start
                found += _read(hits, words[:start], words[end:], min(own_start, start))
                break
    return tuple(sorted(found, key=lambda meaning: not meaning.sure))


def _read(
    hits: list[tuple[Field, bool]], before: list[str], after: list[str], own_start: int
) -> list[Meaning]:
    beside = before[own_start:] + after
    owner = _owner(before[::-1][:1] + after + before[::-1][1:3])
    if any(word in word_set("cues", "about_the_label") for word in beside):
        return []
    exact = all(word.isdigit() or _is("filler", word) or _is("person", word) for word in beside)
    return [
        Meaning(field, sure, exact, owner)
        for field, sure in hits
        # A thing has no birthplace or passport, so a far-off step such as "company" is no veto.
        if owner != "thing" or (sure and exact and field.kind not in _OF_THINGS_TOO)
    ]


_OF_THINGS_TOO = ("phone", "email", "ip-address", "user-name", "handle", "iban", "bank-account")


def is_label(text: str) -> bool:
    return bool(_lookup(label_words(text)))


def is_blank(value: str) -> bool:
    """An empty form field, a placeholder, or a way of saying "not given"."""
    low = fold(value).strip(b" .-?*/()")
    return (
        not any(map(str.isalnum, value))
        or (low[:1] in (b"<", b"[", b"{", b"$", b"%") and not _AMOUNT.match(low))
        or cue("blank").fits(low)
        or low.startswith((b"please ", b"bitte ", b"enter ", b"see ", b"siehe ", b"prefer not"))
    )

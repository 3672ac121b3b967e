"""Decides what a column holds, from its header and a sample of its values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lakesift.detect.identifiers import checks
from lakesift.detect.identifiers.fields import Field, Meaning, fields, is_blank, meanings, owner_of
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.numbers import compact, rule_for, rules
from lakesift.detect.identifiers.online import holder_of, is_public_ip, is_system_account
from lakesift.detect.identifiers.phones import line_type
from lakesift.detect.identifiers.scanning import fold
from lakesift.detect.identifiers.vocabulary import cue
from lakesift.detect.tables.cells import Cells
from lakesift.words import IDENTIFYING_TAGS, SENSITIVE_TAGS

NameScores = Callable[[Sequence[str]], np.ndarray]

ICD_CODE = re.compile(rb"[a-tv-z]\d\d(?:\.?\d{1,2})?[a-z]?")
_NAME_SHAPE = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .,'()-]){1,60}")
_KEY = re.compile(rb"[a-z]{1,4}[ -]?\d{2,12}")
_CLINICAL_HEADER = re.compile(rb"diagnos|\bdx\b")
_SAYS_NOTHING_ALONE = ("postcode", "town", "coordinates", "licence-plate", "device-id", "case-number")
_COMPANIES_HAVE_THEM = ("customer-number", "insurance-number", "bank-account", "tax-id", "iban")


class Placement(NamedTuple):
    field: Field
    detector: str
    score: float
    identifies: bool
    any_value: bool = False  # every filled cell counts, and not only those that fit
    unless_companies: bool = False  # it does not identify in a list of companies


class Sample:
    """What one column's values look like."""

    def __init__(self, cells: Cells, finder: IdentifierFinder, name_scores: NameScores) -> None:
        drawn = cells.sample(cells.filled)
        self.values = [v for v in drawn if not is_blank(v) and not finder.allowed(v)]
        self.low = [fold(value) for value in self.values]
        self._finder = finder
        self._name_scores = name_scores

    def share(self, test: Callable[[bytes], object]) -> float:
        return sum(bool(test(value)) for value in self.low) / len(self.low)

    def share_of_text(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / len(self.values)

    @cached_property
    def companies(self) -> float:
        return self.share(lambda value: cue("legal_form").occurs(value[-16:]))

    def names(self, fewest_words: int = 1) -> float:
        """The share of values that the tagger takes for people's names."""
        shaped = [v for v in self.values if _NAME_SHAPE.fullmatch(v) and v.count(" ") < 6]
        if sum(value.count(" ") + 1 >= fewest_words for value in shaped) < 0.4 * len(self.values):
            return 0.0
        return float(np.sum(np.asarray(self._name_scores(shaped)) >= 0.5)) / len(self.values)

    @cached_property
    def found(self) -> tuple[str, float, bool]:
        """The kind that most whole values are found to be, its share, and whether it identifies."""
        text = "\n\n".join(self.values)
        whole = [m for m in self._finder.find(text) if _fills_its_line(text, m.start, m.end)]
        for kind, count in Counter(match.kind for match in whole).most_common(1):
            identifying = sum(match.identifies for match in whole if match.kind == kind)
            return kind, count / len(self.values), identifying >= 0.25 * count
        return "", 0.0, False


def _fills_its_line(text: str, start: int, end: int) -> bool:
    return text[max(0, start - 1) : start] in ("", "\n") and text[end : end + 1] in ("", "\n")


def place(header: str, sample: Sample, among_people: bool) -> Placement | None:
    """`among_people`: other headers of the table are ones that only people have."""
    if not sample.values:
        return None
    for meaning in meanings(header):
        if meaning.field.kind == "person":
            placement = _names(meaning, sample, among_people)
        elif meaning.field.tag in IDENTIFYING_TAGS:
            placement = _identifiers(header, meaning, sample)
        else:
            placement = _facts(header, meaning, sample)
        if placement:
            return placement
    return _by_values(header, sample)


def _may_be_name(value: str) -> bool:
    """Schemas and translation files have "firstName" too, with a caption or a sentence under it."""
    words = value.split()
    sentence = len(words) > 2 and sum(word.islower() for word in words) > len(words) / 2
    return bool(_NAME_SHAPE.fullmatch(value)) and not sentence and not meanings(value)


def _names(meaning: Meaning, sample: Sample, among_people: bool) -> Placement | None:
    field = meaning.field
    if meaning.exact and (meaning.sure or (among_people and sample.companies < 0.3)):
        if sample.share_of_text(_may_be_name) < 0.6:
            return None
        if meaning.sure:
            return Placement(field, "header", 0.97, True)
        if sample.share(lambda value: b" " in value) >= 0.5 or sample.names() >= 0.2:
            return Placement(field, "header", 0.92, True)
    needed = 0.3 if meaning.owner == "person" or meaning.sure else 0.5 if meaning.exact else 0.7
    share = sample.names()
    return Placement(field, "header-and-names", 0.7 + share / 4, True) if share >= needed else None


def _identifiers(header: str, meaning: Meaning, sample: Sample) -> Placement | None:
    field, kind, owned = meaning.field, meaning.field.kind, meaning.owner == "person"
    if sample.share(lambda value: field.has_shape(value) or field.has_word(value)) < 0.5:
        return None

    def placed(identifies: bool, unless_companies: bool = False) -> Placement:
        score = 0.95 if identifies else 0.8
        return Placement(field, "header", score, identifies, False, unless_companies)

    if kind == "email":
        return _mailboxes(sample, owned)
    if kind == "ip-address":
        public = sample.share(lambda value: _is_public(field, value))
        if public < 0.3 or cue("server").occurs(fold(header)):
            return None
        return placed(True, not cue("client").occurs(fold(header).replace(b"ip", b"")))
    if kind == "phone":
        lines = Counter(line_type(value) for value in sample.values)
        if lines[None] + lines["service"] > len(sample.values) / 2:
            return None
        private = cue("mobile").occurs(fold(header)) or cue("own").occurs(fold(header))
        return placed(private or owned or lines["mobile"] >= len(sample.values) / 4, not private)
    if kind in ("user-name", "handle"):
        return _accounts(meaning, sample)
    if kind == "card":
        valid = sample.share(lambda v: field.has_shape(v) and checks.luhn(compact(v.decode())))
        issued = sample.share_of_text(lambda value: rule_for(kind, compact(value)))
        return placed(issued >= 0.5 or (meaning.sure and valid >= 0.5) or b"redit" in fold(header))
    if kind == "address":
        return placed(meaning.sure or owned, not meaning.sure)
    if kind == "birth-date":
        return placed(sample.share(lambda value: len(value) > 6) >= 0.5)  # else only a year
    if kind in _SAYS_NOTHING_ALONE:
        return placed(False)
    if not meaning.sure:
        return placed(False) if sample.share(lambda value: len(value) >= 6) >= 0.5 else None
    if sample.share_of_text(lambda value: rule_for(kind, compact(value))) >= 0.6:
        return placed(True, kind == "tax-id" and len(compact(sample.values[0])) < 11)
    if not meaning.exact or set(sample.low) <= {b"0", b"1"}:
        return None  # "has passport", "customer no show"
    if kind in ("passport", "driving-licence", "national-id", "social-security", "tax-id"):
        if sample.share(lambda v: len(v) >= 6 and not fields()["birth-date"].has_shape(v)) < 0.3:
            return None
    # In a ledger, account numbers are nobody's.
    return placed(kind not in ("bank-account", "tax-id") or owned, kind in _COMPANIES_HAVE_THEM)


def _is_public(field: Field, value: bytes) -> bool:
    return field.has_shape(value) and is_public_ip(value.split(b":")[0] if b"." in value else value)


def _mailboxes(sample: Sample, owned: bool) -> Placement | None:
    holders = Counter(holder_of(value.lower().partition("@")[0]) for value in sample.values)
    varied = len({value.partition("@")[0] for value in sample.values}) >= 5
    if holders["nobody"] > len(sample.values) / 2 and not (owned and varied):
        return None  # the few that may be people's are found cell by cell
    if holders["person"] >= len(sample.values) / 4 or sample.found[2]:
        return Placement(fields()["email"], "email", 0.97, True)
    return Placement(fields()["email"], "email", 0.8, owned or varied, unless_companies=True)


def _accounts(meaning: Meaning, sample: Sample) -> Placement | None:
    if sample.share_of_text(lambda value: " " in value or is_system_account(value)) >= 0.7:
        return None
    personal = sample.share_of_text(lambda value: holder_of(value.lower()) == "person")
    many = len(sample.values) >= 3 and meaning.sure and meaning.exact
    if not meaning.sure and personal < 0.25:
        return None
    return Placement(meaning.field, "header", 0.9, personal >= 0.25 or many, False, personal < 0.25)


def _facts(header: str, meaning: Meaning, sample: Sample) -> Placement | None:
    field = meaning.field
    sure = meaning.sure and meaning.exact
    if sure and field.open:
        return Placement(field, "header", 0.95, False, any_value=True)
    if field.kind == "diagnosis" and _CLINICAL_HEADER.search(fold(header)):
        if sample.share(lambda value: field.has_word(value) or ICD_CODE.fullmatch(value)) >= 0.25:
            return Placement(field, "header-and-values", 0.95, False, any_value=True)
    if not meaning.exact and field.tag not in SENSITIVE_TAGS:
        fitting = sample.share(field.has_shape) if meaning.sure and not field.open else 0.0
    else:
        fitting = sample.share(lambda value: fits(field, value, meaning.sure))
    if field.kind == "party" and meaning.exact and {b"d", b"r"} <= set(sample.low):
        return Placement(field, "header-and-values", 0.85, False, any_value=True)
    if field.kind == "union-membership" and meaning.exact:
        if sample.share(cue("answers").fits) >= 0.8:
            return Placement(field, "header-and-values", 0.85, False, any_value=True)
    # "Reason" may be illness in one row and a holiday in the next.
    some = meaning.exact and field.tag in SENSITIVE_TAGS and field.values is not None
    if fitting < 0.5 and not (some and field.values and sample.share(field.values.occurs) >= 0.15):
        return None
    return Placement(field, "header-and-values", 0.9, False, any_value=meaning.sure)


def fits(field: Field, value: bytes, sure: bool) -> bool:
    return field.has_shape(value) or field.has_word(value) or (sure and field.is_answer(value))


def _by_values(header: str, sample: Sample) -> Placement | None:
    owner = owner_of(header)
    if (
        sample.share(lambda value: len(value) >= 7 and not value.replace(b" ", b"").isalpha())
        >= 0.5
    ):
        if placement := _identifiers_by_values(header, sample, owner == "person"):
            return placement
    if sample.share(lambda value: value[:1].isalpha() or value[:1] == b"?") < 0.5:
        return None
    if owner == "thing":
        return None
    if cue("keyed_people").fits(fold(header)) and sample.share(_KEY.fullmatch) >= 0.8:
        return Placement(fields()["person-key"], "header-and-values", 0.85, True)
    if placement := _facts_by_values(header, sample):
        return placement
    # A single word under an unknown header may be anything: a town, a brand, a colour.
    share = sample.names(fewest_words=1 if owner == "person" or not header else 2)
    if share >= (0.4 if owner == "person" else 0.7):
        return Placement(fields()["person"], "names", 0.6 + share / 3, True)
    return None


def _identifiers_by_values(header: str, sample: Sample, owned: bool) -> Placement | None:
    kind, share, identifies = sample.found
    if share >= 0.5 and kind in fields():
        if kind == "email":
            return _mailboxes(sample, owned)
        if kind == "ip-address":
            client = owned or cue("client").occurs(fold(header))
            return Placement(fields()[kind], "values", 0.8, client)
        if kind in ("phone", "address", "iban") or (identifies and fields()[kind].shape):
            doubted = kind != "card" and cue("thing_number").occurs(fold(header))
            placement = Placement(fields()[kind], "values", 0.9, identifies, False, kind == "iban")
            return None if doubted else placement
    # One bare number in ten passes a check by chance, but a column of them does not.
    numbers = [compact(value) for value in sample.values]
    if len(numbers) >= 5 and not cue("thing_number").occurs(fold(header)):
        for rule in rules():
            if rule.check and not rule.no_check_digit and rule.name != "at-tax":
                if rule.accepts(numbers[0]) + rule.accepts(numbers[-1]) and (
                    sum(map(rule.accepts, numbers)) >= 0.9 * len(numbers)
                ):
                    return Placement(fields()[rule.kind], rule.name, 0.9, True)
    return None


def _facts_by_values(header: str, sample: Sample) -> Placement | None:
    if sample.share(lambda value: value.count(b" ") < 5) < 0.8:
        return None
    text = b"\n".join(sample.low)
    for field in fields().values():
        if field.values is None or not field.values.occurs(text):
            continue
        plain = sample.share(field.values.occurs)
        # Under a header that says something else, one such word may be chance: "Cancer", "Gay".
        enough = plain * len(sample.low) > 1.5 or (plain == 1 and field.tag not in SENSITIVE_TAGS)
        if enough and plain >= 0.3 and sample.share(field.has_word) >= 0.6:
            return Placement(field, "values", 0.85, False)
    diagnosis = fields()["diagnosis"]
    chapters = {value[:1] for value in sample.low}
    if len(chapters) >= 3 and sample.share(ICD_CODE.fullmatch) >= 0.9:
        if sample.share(diagnosis.has_shape) >= 0.5 and not cue("thing_number").occurs(
            fold(header)
        ):
            return Placement(diagnosis, "values", 0.8, False, any_value=True)
    return None

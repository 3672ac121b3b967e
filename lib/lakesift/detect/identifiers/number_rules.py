"""The issuers' rules in `data/numbers.yaml`, and which of them a labelled number satisfies."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from lakesift.detect.identifiers import checks
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import entries, load, whole_words

_SEPARATORS = str.maketrans("", "", " \t\n./-")
_LAYOUT = re.compile(r"#.*|\s(?![^\[]*\])")
_SPREADSHEET_MARKS = re.compile(r"^'|(?<=\d{6})[.,]0$")
_MOST_LOST_ZEROS = 3


@dataclass(frozen=True, slots=True, eq=False)
class NumberRule:
    """The head of `numbers.yaml` explains the fields. `name` is the detector's."""

    name: str
    kind: str
    shape: str
    check: str
    written: str
    names: tuple[str, ...]
    initials: tuple[str, ...]
    company: str
    lookalike: str
    doubtful: bool
    no_check_digit: bool
    only_by_name: bool
    companies_too: bool
    day_first: bool

    def accepts(self, number: str) -> bool:
        """Whether a compact number satisfies the rule."""
        return fits(self.shape, number) and (not self.check or checks.passes(self.check, number))

    def number_in(self, cell: str) -> str | None:
        """The cell's value as such a number, with the zeros that a spreadsheet dropped."""
        return next(filter(self.accepts, _numbers_for(cell)), None)


@lru_cache(maxsize=64)  # a column's sample is tried with rule after rule
def _numbers_for(cell: str) -> tuple[str, ...]:
    bare = _SPREADSHEET_MARKS.sub("", cell.strip())
    lost = range(1, _MOST_LOST_ZEROS + 1) if bare.isdigit() else ()
    return compact(bare), *("0" * zeros + bare for zeros in lost)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def fits(pattern: str, value: str) -> bool:
    return bool(pattern and _compiled(pattern).fullmatch(value))


def compact(number: str) -> str:
    return number.translate(_SEPARATORS).upper()


@cache
def rules() -> tuple[NumberRule, ...]:
    return tuple(
        NumberRule(
            name=name,
            kind=rule["kind"],
            shape=_LAYOUT.sub("", rule["shape"]),
            check=rule.get("check", ""),
            written=_LAYOUT.sub("", rule.get("written", "")),
            names=tuple(entries(rule.get("names"))),
            initials=tuple(entries(rule.get("initials"))),
            company=rule.get("company", ""),
            lookalike=rule.get("lookalike", ""),
            doubtful="doubtful" in rule,
            no_check_digit="no_check_digit" in rule,
            only_by_name="only_by_name" in rule,
            companies_too="companies_too" in rule,
            day_first="day_first" in rule,
        )
        for name, rule in load("numbers").items()
    )


@cache
def rules_of(kind: str) -> tuple[NumberRule, ...]:
    return tuple(rule for rule in rules() if rule.kind == kind)


@cache
def _words(labels: tuple[str, ...]) -> Scanner:
    return Scanner(whole_words(labels))


@cache
def _any_name() -> Scanner:
    return _words(tuple(label for rule in rules() for label in rule.names + rule.initials))


@lru_cache(maxsize=4096)
def _named_by(label: bytes) -> tuple[NumberRule, ...]:
    if not _any_name().occurs(label):
        return ()
    return tuple(
        rule
        for rule in rules()
        if (rule.names or rule.initials) and _words(rule.names + rule.initials).occurs(label)
    )


def rule_for(kind: str, number: str, label: bytes) -> NumberRule | None:
    """The rule that a compact number satisfies: one that the folded label names, or of its kind."""
    general = (rule for rule in rules_of(kind) if not rule.only_by_name)
    return next((rule for rule in (*_named_by(label), *general) if rule.accepts(number)), None)


def is_company_number(number: str, label: bytes) -> bool:
    return any(fits(rule.company, number) for rule in _named_by(label))


def is_named_by_initials_alone(label: bytes) -> bool:
    named = [rule for rule in _named_by(label) if rule.kind != "card"]
    return bool(named) and not any(r.names and _words(r.names).occurs(label) for r in named)

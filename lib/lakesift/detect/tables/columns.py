"""Settles what each column of a table holds: by the model, and by the rules that need none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lakesift.detect.evidence.hit_counts import LIKELY, TABLE_MODEL, USER_COLUMN
from lakesift.detect.identifiers.fields import Field, fields, is_blank
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.scanning import fold
from lakesift.detect.identifiers.vocabulary import cue
from lakesift.detect.tables import selecting
from lakesift.detect.tables.cells import Cells, cells_of, spread
from lakesift.detect.tables.model import IDENTIFYING_KINDS, TableModel, with_whole_names
from lakesift.detect.tables.network import KINDS, Opinion, TableFeatures
from lakesift.detect.tables.profile import SAMPLE_ROWS, ColumnFeatures, ColumnSample
from lakesift.detect.tables.records import TableChances
from lakesift.extract.tables.cells import as_text, is_typed
from lakesift.settings.kinds import TAG_OF_KIND
from lakesift.settings.rules import PERSON_KEY
from lakesift.vocabulary import IDENTIFYING_TAGS

_BETWEEN_CODES = re.compile(r"(?<=\d), (?=[A-Z]\d)")  # where a cell holds a list
_DOUBTFUL = 0.4  # the decision takes the higher tier from about here, and a column must show why
_CHECKED = 0.9  # the score of a column whose values all pass one check
_FIRMS_HAVE_THEM = ("phone", "address", "ip-address", "iban")
_LONGEST_YEAR = 6  # characters, as in "1980.0"


@dataclass
class Column:
    position: int
    header: str
    name: str | None  # as much of the header as may be stored
    key: str | int  # the same in all blocks of its table
    array: pa.Array
    label: str | None = None  # from the user's rules
    _fitting: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def cells(self) -> Cells:
        return cells_of(self.array)

    def sample(self) -> list[str]:
        if is_typed(self.array):  # then only what is drawn has to be spelt out
            given = self.array.drop_null()
            drawn = as_text(given.take(spread(len(given), SAMPLE_ROWS))).to_pylist()
            if len(set(drawn)) == len(drawn):
                return drawn
        return self.cells.sample(SAMPLE_ROWS)

    def fitting(self, kind: str) -> np.ndarray:
        if self.label:
            return selecting.given(self.cells)
        if kind not in self._fitting:
            self._fitting[kind] = selecting.fitting(self.cells, fields()[kind])
        return self._fitting[kind]


class ColumnKind(NamedTuple):
    field: Field
    detector: str
    score: float  # 0 for the phones or addresses of firms, which are known and do not count
    identifies: bool


class ShownTable(NamedTuple):
    """What the network was last shown."""

    profile: TableFeatures
    positions: list[int]  # of its columns


class TableKinds:
    """One for each table. It is judged again whenever a block fills a further column."""

    def __init__(self, model: TableModel, finder: IdentifierFinder, title: str) -> None:
        self._model, self._finder, self._title = model, finder, title
        self._samples: dict[str | int, ColumnSample] = {}  # of the last block's columns
        self.kinds: dict[str | int, ColumnKind] = {}
        self.chances = TableChances()
        self.of_individuals = False  # each row is about a person, identified or not
        self.shown: ShownTable | None = None

    @property
    def lists_people(self) -> bool:
        return any(kind.identifies for kind in self.kinds.values())

    def see(self, columns: Sequence[Column]) -> None:
        for column in columns:
            if column.label and column.key not in self.kinds and column.fitting(column.label).any():
                self.kinds[column.key] = _declared(column.label)
                self.of_individuals |= column.label == PERSON_KEY
        new = {c.key: v for c in columns if c.key not in self._samples and (v := self._drawn(c))}
        if not new:
            return
        samples = self._samples | dict(
            zip(new, self._model.profiler.samples([*new.values()]), strict=True)
        )
        columns = [column for column in columns if column.key in samples]
        self._samples = {column.key: samples[column.key] for column in columns}
        headers = [self._header(column.header, column.label) for column in columns]
        describe = self._model.profiler.header
        values = [sample.features for sample in self._samples.values()]
        described = [*map(ColumnFeatures, map(describe, headers), values)]
        profile = TableFeatures(describe(self._header(self._title)), described)
        self.shown = ShownTable(profile, [column.position for column in columns])
        named = [sample.whole_names for sample in self._samples.values()]
        opinion = with_whole_names(self._model.opinion(profile, headers), named)
        self.of_individuals |= opinion.of_individuals >= LIKELY
        for column, kind in zip(columns, self._kinds(columns, opinion), strict=True):
            earlier = self.kinds.get(column.key)
            if kind and (column.label or not (earlier and earlier.score)):
                self.kinds[column.key] = kind

    def _header(self, text: str, label: str | None = None) -> str:
        """A declared key gets a plain name, so that the other columns are read as a person's."""
        return "person_id" if label == PERSON_KEY else self._finder.without_allowed(text)

    def _drawn(self, column: Column) -> list[str]:
        """Nothing where all that is drawn says "not given", since a later block may say more."""
        cells = column.sample()
        sample = [item for cell in cells for item in _BETWEEN_CODES.split(cell, 3)][:SAMPLE_ROWS]
        values = [value for value in map(self._finder.without_allowed, sample) if value]
        return values if any(not is_blank(value) or value[:1] in "[{<$" for value in values) else []

    def _kinds(self, columns: Sequence[Column], opinion: Opinion) -> list[ColumnKind | None]:
        kinds, scores = self._model.columns(opinion)
        counting = np.array(
            [s < 0.05 or c.fitting(k).any() for c, k, s in zip(columns, kinds, scores, strict=True)]
        )
        scores *= counting
        # A year of birth is a date of birth, and singles nobody out.
        years = np.array(
            [k == "birth-date" and _is_years(c) for c, k in zip(columns, kinds, strict=True)]
        )
        counting &= [not column.label for column in columns]
        asked = counting & ~years, counting
        chances = self._model.chances(opinion, *asked)
        self.chances = TableChances(*map(max, self.chances, chances))
        # The columns must agree with the table's verdict, which is calibrated by itself.
        for chance, among, wanted in zip(chances, asked, self._model.asked, strict=True):
            own = among & wanted[[KINDS.index(kind) for kind in kinds]]
            if chance < _DOUBTFUL:
                scores[own] = 0
            elif not (scores[own] >= LIKELY).any():
                likelihoods = opinion.kinds * wanted * among[:, None]
                best = likelihoods.sum(axis=1).argmax()
                kinds[best], scores[best] = KINDS[likelihoods[best].argmax()], max(chance, LIKELY)
        return list(map(self._kind, columns, kinds, scores.round(3).tolist(), years))

    def _kind(self, column: Column, kind: str, score: float, years: bool) -> ColumnKind | None:
        if column.label:  # the model may only say more exactly what the rule says
            agrees = score >= LIKELY and TAG_OF_KIND[kind] == column.label
            return _declared(column.label, kind) if agrees else None
        sample = self._samples[column.key]
        rule = sample.number_rule
        # The numbers of things often have a card's check digit.
        if rule and not (rule.kind == "card" and cue("thing_number").occurs(fold(column.header))):
            return ColumnKind(fields()[rule.kind], rule.name, max(score, _CHECKED), True)
        if score >= LIKELY:
            identifies = kind in IDENTIFYING_KINDS and not years
            return ColumnKind(fields()[kind], TABLE_MODEL, score, identifies)
        if sample.found in _FIRMS_HAVE_THEM and not self.of_individuals:
            return ColumnKind(fields()[sample.found], TABLE_MODEL, 0, False)
        return None


def _declared(label: str, kind: str | None = None) -> ColumnKind:
    tag = TAG_OF_KIND.get(label, label)
    identifies = label in IDENTIFYING_TAGS or label in IDENTIFYING_KINDS
    of_tag = [own for own in fields().values() if own.tag == tag]
    kind = kind or (of_tag[0].kind if len(of_tag) == 1 and label == tag else label)
    return ColumnKind(replace(of_tag[0], kind=kind), USER_COLUMN, 1.0, identifies)


def _is_years(column: Column) -> bool:
    return np.median(column.cells.lengths[column.cells.filled]) <= _LONGEST_YEAR

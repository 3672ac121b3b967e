"""Counts a document's hits, in memory that does not grow with the document."""

from array import array
from bisect import insort
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from pyroaring import BitMap64

from lakesift.detect.decide.verdict import Finding

LIKELY = 0.5  # a weaker hit is evidence for the tier, but is not counted
SURE = 0.85  # no model overrules a rule that is this sure
TABLE_MODEL = "table-model"  # a detector whose hits have been pooled and calibrated by table
USER_COLUMN = "user-column"  # the detector of a column that a rule declares
NOBODYS_COLUMN = "user-column-of-nobody"  # ...in a table without people. It moves no tier.
DECLARED = (USER_COLUMN, NOBODYS_COLUMN)
NO_REPEATS = np.zeros(0, np.int64)
_EXACT_LINES = 100_000


class Place(NamedTuple):
    page: int | None = None
    section: str | None = None
    position: int | None = None  # of the column, from 1
    header: str | None = None  # None if it has none, or one that is no label
    about_people: bool = False  # each row of the table is an identified person's
    about_nobody: bool = False  # the row identifies nobody, so what it says is nobody's fact
    authored: bool = False  # among the properties of a file that names its author


class HitKind(NamedTuple):
    """What a hit is, and what found it."""

    tag: str
    kind: str
    detector: str
    identifies: bool
    by_rule: bool


AUTHOR = HitKind("name", "document-author", "properties", identifies=True, by_rule=True)


def rank_of(finding: Finding) -> tuple[float, int]:
    """Sorts the strongest first, and of equals the earliest."""
    return -finding.score, finding.line_start


@dataclass
class Hits:
    count: int = 0
    strongest: list[Finding] = field(default_factory=list)
    columns: dict[tuple[str | None, int], str | None] = field(default_factory=dict)


@dataclass
class HitCounts:
    limit: int  # findings kept for each source
    hits: dict[HitKind, Hits] = field(default_factory=dict)
    _lines: BitMap64 = field(default_factory=BitMap64)
    _earlier_lines: int = 0

    def add(
        self,
        source: HitKind,
        place: Place,
        score: float,
        first: int,
        last: int,
        repeats: np.ndarray = NO_REPEATS,
    ) -> None:
        """One hit, with its first and last line, and the further lines that have its like."""
        hits = self.hits.get(source) or self.hits.setdefault(source, Hits())
        if score >= LIKELY:
            hits.count += 1
            self._lines.add_range(first, last + 1)
            if place.position is not None:
                hits.columns[place.section, place.position] = place.header
        score, strongest = round(score, 3), hits.strongest
        if len(strongest) < self.limit or (-score, first) < rank_of(strongest[-1]):
            column = None if place.position is None else place.header or str(place.position)
            finding = Finding(*source[:3], score, first, last, place.page, place.section, column)
            insort(strongest, finding, key=rank_of)
            del strongest[self.limit :]
        if len(repeats):
            self.add_cells(source, place, score, repeats)

    def add_cells(self, source: HitKind, place: Place, score: float, lines: np.ndarray) -> None:
        """A column's hits, all with one score. Only the first few can be among the strongest."""
        first = lines[: self.limit].tolist()
        strongest = self.hits[source].strongest if source in self.hits else []
        is_full = len(strongest) == self.limit
        if first and is_full and (-round(score, 3), min(first)) >= rank_of(strongest[-1]):
            del first[1:]
        for line in first:
            self.add(source, place, score, line, line)
        if score >= LIKELY and len(rest := lines[len(first) :]):
            self.hits[source].count += len(rest)
            if (np.diff(rest) == 1).all():
                self._lines.add_range(int(rest[0]), int(rest[-1]) + 1)
            else:
                self._lines.update(array("Q", rest.astype(np.uint64).tobytes()))

    def end_block(self) -> None:
        """Later blocks have other lines, so in a long document a count of these will do."""
        if len(self._lines) > _EXACT_LINES:
            self._earlier_lines += len(self._lines)
            self._lines = BitMap64()

    def add_part(self, part: "HitCounts", shift: int = 0) -> None:
        """The hits of other lines, whose numbers are `shift` too low."""
        self._earlier_lines += part.flagged_lines
        for source, more in part.hits.items():
            hits = self.hits.setdefault(source, Hits())
            hits.count += more.count
            hits.columns |= more.columns
            shifted = (
                replace(f, line_start=f.line_start + shift, line_end=f.line_end + shift)
                for f in more.strongest
            )
            hits.strongest = sorted([*hits.strongest, *shifted], key=rank_of)[: self.limit]

    @property
    def flagged_lines(self) -> int:
        return self._earlier_lines + len(self._lines)

    def copy(self) -> "HitCounts":
        hits = {s: Hits(h.count, list(h.strongest), dict(h.columns)) for s, h in self.hits.items()}
        return HitCounts(self.limit, hits, self._lines.copy(), self._earlier_lines)

"""Counts a document's hits, in memory that does not grow with the document."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lakesift.detect.verdict import Finding

LIKELY = 0.5  # a weaker hit is evidence for the tier, but is not counted
SURE = 0.85  # no model overrules a rule that is this sure
_EXACT_LINES = 100_000


class Place(NamedTuple):
    page: int | None = None
    section: str | None = None
    position: int | None = None  # of the column, from 1
    header: str | None = None  # None if it has none, or one that is personal data
    about_people: bool = False  # each row of the table is an identified person's


class Source(NamedTuple):
    """What a hit is, and what found it."""

    tag: str
    kind: str
    detector: str
    identifies: bool
    by_rule: bool


@dataclass
class Hits:
    count: int = 0
    strongest: list[Finding] = field(default_factory=list)
    columns: dict[tuple[str | None, int], str | None] = field(default_factory=dict)


@dataclass
class Tally:
    limit: int  # findings kept for each source
    hits: dict[Source, Hits] = field(default_factory=dict)
    _lines: set[int] = field(default_factory=set)
    _earlier_lines: int = 0

    def add(
        self,
        source: Source,
        place: Place,
        scores: Sequence[float] | np.ndarray,
        firsts: Sequence[int] | np.ndarray,
        lasts: Sequence[int] | np.ndarray,
    ) -> None:
        """Hits with their scores and their first and last lines."""
        scores, firsts, lasts = np.asarray(scores), np.asarray(firsts), np.asarray(lasts)
        hits, likely = self.hits.setdefault(source, Hits()), scores >= LIKELY
        hits.count += int(likely.sum())
        self._lines.update(firsts[likely].tolist())
        for index in np.flatnonzero(likely & (lasts > firsts)):
            self._lines.update(range(firsts[index], lasts[index] + 1))
        column = None
        if place.position is not None:
            column = place.header or str(place.position)
            if likely.any():
                hits.columns[place.section, place.position] = place.header
        best = np.argsort(-scores, kind="stable")[: self.limit]
        if len(hits.strongest) == self.limit:
            best = best[scores[best].round(3) > hits.strongest[-1].score]
        what, where = source[:3], (place.page, place.section, column)
        hits.strongest += (
            Finding(*what, round(float(scores[i]), 3), int(firsts[i]), int(lasts[i]), *where)
            for i in best
        )
        hits.strongest.sort(key=lambda finding: (-finding.score, finding.line_start))
        del hits.strongest[self.limit :]

    def end_block(self) -> None:
        """Later blocks have other lines, so in a long document a count of these will do."""
        if len(self._lines) > _EXACT_LINES:
            self._earlier_lines += len(self._lines)
            self._lines = set()

    @property
    def flagged_lines(self) -> int:
        return self._earlier_lines + len(self._lines)

    def copy(self) -> "Tally":
        hits = {s: Hits(h.count, list(h.strongest), dict(h.columns)) for s, h in self.hits.items()}
        return replace(self, hits=hits, _lines=set(self._lines))

"""Sums and rankings that are fed chunk by chunk, and keep the work inside Arrow."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.records import DocumentSummary, Group
from lakesift.results.batches import coded, merged
from lakesift.vocabulary import TIERS

COUNTS = (*TIERS, "unread")  # in the order of the tiers' codes
IGNORED = len(COUNTS)  # the code of a row that is not counted; cheaper than filtering it out
MEASURES = (*COUNTS, "size_bytes")
_SCHEMA = pa.schema([("name", pa.string()), *((name, pa.int64()) for name in MEASURES)])
_NO_NAME = pa.array([""])
BY_RISK = [(name, "descending") for name in ("sensitive", "personal", "unread", "non_personal")]


class Breakdown:
    """Files by some name and by tier."""

    def __init__(self) -> None:
        self._names, self._sums = [pa.array([], pa.string())], [np.zeros((len(MEASURES), 0), int)]

    def add(self, names: pa.Array, codes: np.ndarray, sizes: np.ndarray) -> None:
        distinct, index = coded(names)
        index, count = index.astype(int), len(distinct) + 1
        cells = np.bincount(codes * count + index, minlength=len(MEASURES) * count)
        sums = cells.reshape(len(MEASURES), count)
        sums[IGNORED] = np.bincount(index, sizes, count)  # that row is free to hold `size_bytes`
        used = np.flatnonzero(sums[:IGNORED].any(axis=0))
        self._names.append(pa.concat_arrays([distinct, _NO_NAME]).take(used))
        self._sums.append(sums[:, used])

    def table(self) -> pa.Table:
        columns = [pa.concat_arrays(self._names), *np.concatenate(self._sums, axis=1)]
        return summed(pa.table(columns, schema=_SCHEMA), "name", MEASURES)

    def by_name(self) -> dict[str, Group]:
        return {group.name: group for group in groups(self.table())}

    def riskiest(self, limit: int, rest: str) -> list[Group]:
        """The first few, and all others as one that is called `rest`."""
        table = self.table().sort_by([*BY_RISK, ("name", "ascending")])
        if len(table) <= limit + 1:
            return groups(table)
        return [*groups(table[:limit]), total(table[limit:], f"({len(table) - limit:,} {rest})")]


def summed(table: pa.Table, key: str, measures: Sequence[str]) -> pa.Table:
    """By a key that is never null. Arrow's own grouping takes milliseconds to get going."""
    distinct, index = coded(table[key].combine_chunks())
    sums = np.zeros((len(measures), len(distinct)), np.int64)
    for own, name in zip(sums, measures, strict=True):
        np.add.at(own, index, table[name].to_numpy().astype(np.int64, copy=False))
    return pa.table([distinct, *sums], [key, *measures])


def groups(table: pa.Table) -> list[Group]:
    return [Group(**row) for row in table.select(_SCHEMA.names).to_pylist()]


def total(table: pa.Table, name: str) -> Group:
    return Group(name, *(pc.sum(table[measure]).as_py() or 0 for measure in MEASURES))


class Ranking:
    """The documents with the most flagged lines."""

    COLUMNS = ("path", "member", "tier", "tags", "flagged_lines", "certainty")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._most_lines = np.zeros(0, np.int64)  # of the best so far, in ascending order
        self._offered: list[pa.RecordBatch] = []
        self._added: list[DocumentSummary] = []

    def offer(self, rows: pa.RecordBatch, eligible: np.ndarray) -> None:
        indices = np.flatnonzero(eligible)
        lines = rows["flagged_lines"].to_numpy()[indices]
        self._most_lines = np.sort(np.concatenate([self._most_lines, lines]))[-self._limit :]
        if len(indices) and len(indices := indices[lines >= self._most_lines[0]]):
            self._offered.append(self._best(rows.select(self.COLUMNS).take(indices)))

    def add(self, documents: Sequence[DocumentSummary]) -> None:
        self._added += documents

    @property
    def documents(self) -> list[DocumentSummary]:
        batches = merged(self._offered)
        offered = (
            DocumentSummary(**row) for rows in batches for row in self._best(rows).to_pylist()
        )
        ranked = sorted(
            (*offered, *self._added), key=lambda d: (-d.flagged_lines, d.path, d.member)
        )
        return ranked[: self._limit]

    def _best(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        if len(rows) <= self._limit:
            return rows
        # Ties go by path, so that the same table always gives the same report.
        order = [("flagged_lines", "descending"), ("path", "ascending"), ("member", "ascending")]
        keys = rows.select([name for name, _ in order])
        return rows.take(pc.select_k_unstable(keys, self._limit, order))

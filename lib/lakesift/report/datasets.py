"""The files of each dataset, added up."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.records import DocumentSummary
from lakesift.report.sums import Breakdown, groups, summed
from lakesift.results.batches import is_among
from lakesift.results.current import as_mask, dataset_keys
from lakesift.vocabulary import FULLY_READ, TAGS

_LINES = ("lines", "flagged_lines")
_COUNTED = (*_LINES, "reviews", "part_rows")


class DatasetTotals:
    def __init__(self) -> None:
        self._parts = Breakdown()
        self._counts: list[pa.Table] = []
        self._tags: list[pa.Table] = []

    def add(self, rows: pa.RecordBatch, codes: np.ndarray, is_file: np.ndarray) -> None:
        """Members count too: a compressed part keeps its lines and columns in one."""
        # A table that could not be read has no rows. The inventory knows which of these are tables.
        may_be = as_mask(rows["table_rows"].is_valid()) | ~is_among(rows["status"], FULLY_READ)
        inside = as_mask(rows["dataset"].is_valid()) | may_be
        if not inside.any():
            return
        sizes = rows["size_bytes"].to_numpy()[inside & is_file]
        own = ["dataset", "path", "file_state", "tags", "touched", *_LINES]
        rows = rows.select(own).filter(inside)
        names = dataset_keys(rows)
        self._parts.add(pc.filter(names, is_file[inside]), codes[inside & is_file], sizes)
        counts = {"name": names} | {name: rows[name] for name in _LINES}
        counts |= {"reviews": rows["touched"], "part_rows": rows["dataset"].is_valid()}
        self._counts.append(summed(pa.table(counts), "name", _COUNTED))
        owners = rows["dataset"].take(pc.list_parent_indices(rows["tags"]))
        tags = pa.table({"dataset": owners, "tag": rows["tags"].flatten().cast(pa.string())})
        self._tags.append(_distinct(tags.drop_null()))

    def table(self) -> pa.Table:
        """One row a dataset. `part_rows` is 0 for one file, and `reviews` takes in undone ones."""
        parts = self._parts.table()
        if not len(parts):
            return parts
        counts = summed(pa.concat_tables(self._counts), "name", _COUNTED)
        return parts.join(counts, "name", use_threads=False)

    def documents(
        self, table: pa.Table, any_of: Sequence[str], limit: int
    ) -> list[DocumentSummary]:
        """Those of several files with one of these tags that have the most flagged lines."""
        if not len(table):
            return []
        tagged = pa.concat_tables(self._tags)
        tagged = tagged.filter(pc.is_in(tagged["tag"], pa.array(any_of)))
        table = table.filter(pc.is_in(table["name"], tagged["dataset"].combine_chunks()))
        table = table.sort_by([("flagged_lines", "descending"), ("name", "ascending")])[:limit]
        tags: dict[str, list[str]] = defaultdict(list)
        for row in _about(self._tags, table).to_pylist():
            tags[row["dataset"]].append(row["tag"])
        return [
            DocumentSummary(
                g.name, "", g.tier, sorted(tags[g.name], key=tag_rank), lines, parts=g.files
            )
            for g, lines in zip(groups(table), table["flagged_lines"].to_pylist(), strict=True)
        ]


def tag_rank(tag: str) -> int:
    return TAGS.index(tag) if tag in TAGS else len(TAGS)


def _distinct(table: pa.Table) -> pa.Table:
    return table.group_by(table.column_names, use_threads=False).aggregate([])


def _about(parts: list[pa.Table], datasets: pa.Table) -> pa.Table:
    table = pa.concat_tables(parts)
    return _distinct(table.filter(pc.is_in(table["dataset"], datasets["name"].combine_chunks())))

"""The rows behind the page's counts: as many as a page can hold, the riskiest first."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.folders import folders_of
from lakesift.report.records import LeftOut
from lakesift.report.sums import summed
from lakesift.results.batches import coded, is_among
from lakesift.results.current import UNREAD, as_mask
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.vocabulary import FULLY_READ, TIERS

MOST_ROWS = 100_000
COLUMNS = (
    *("path", "member", "row_type", "tier", "scanned_tier", "previous_tier", "certainty", "tags"),
    *("status", "status_detail", "partial_for_members", "author_only", "format", "owner", "team"),
    *("dataset", "file_state", "size_bytes", "flagged_lines", "modified_at"),
)
# Who gets a place first. A member counts through its file, so no member may crowd out a file.
_SENSITIVE, _NOT_READ, _PERSONAL, _MEMBER, _CLEAN, _CLEAN_MEMBER = 0, 1, 2, 3, 6, 9
_BY_PLACE = [("path", "ascending"), ("member", "ascending")]
_MOST_FOLDERS = 200


class ListedRows:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept: list[pa.Table] = []
        self._last: tuple[int, str] | None = None  # rank and path of the last row, once it is full
        self._ranks = np.zeros(_CLEAN_MEMBER + 1, np.int64)
        self._wanted: list[pa.Table] = []  # for each folder, its rows that are not clean

    def add(self, rows: pa.RecordBatch, codes: np.ndarray, changed: np.ndarray) -> None:
        if not self._limit:
            return
        is_read = is_among(rows["status"], FULLY_READ) & (codes != UNREAD)
        ranks = np.select(
            [codes == TIERS.index("sensitive"), ~is_read, codes == TIERS.index("personal")],
            [_SENSITIVE, _NOT_READ, _PERSONAL],
            _CLEAN,
        )
        ranks += _MEMBER * is_among(rows["row_type"], ["member"])
        self._ranks += np.bincount(ranks, minlength=len(self._ranks))
        self._wanted.append(_by_folder(rows["path"].filter(pa.array(ranks < _CLEAN))))
        has_chance = ranks < _CLEAN_MEMBER
        if self._last:
            rank, path = self._last
            is_before = as_mask(pc.less_equal(rows["path"], path))
            has_chance = (ranks < rank) | ((ranks == rank) & is_before)
        own = pa.table({name: rows[name] for name in COLUMNS} | {"rank": ranks, "changed": changed})
        self._kept.append(_decoded(own.filter(has_chance)))
        if sum(map(len, self._kept)) > 2 * self._limit:
            self._kept = [self._best()]
            self._last = self._kept[0]["rank"][-1].as_py(), self._kept[0]["path"][-1].as_py()

    def finish(self) -> tuple[pa.Table, LeftOut]:
        """The rows in the order of their paths, and what had no room."""
        if not self._kept:
            return pa.table({}), LeftOut()
        rows = self._best()
        ranks = rows["rank"].to_numpy()
        missing = (self._ranks - np.bincount(ranks, minlength=len(self._ranks))).tolist()
        under: list[tuple[str, int]] = []
        if sum(missing[:_CLEAN]):
            kept = _by_folder(rows["path"].filter(pa.array(ranks < _CLEAN)).combine_chunks())
            under = _folders_to_ask_for(_counts(self._wanted), _counts([kept]), self._limit)
        left_out = LeftOut(
            sensitive=missing[_SENSITIVE],
            unread=missing[_NOT_READ],
            personal=missing[_PERSONAL],
            members=sum(missing[_MEMBER:_CLEAN]),
            non_personal=missing[_CLEAN],
            under=under,
        )
        return rows.sort_by(_BY_PLACE).combine_chunks(), left_out

    def _best(self) -> pa.Table:
        rows = pa.concat_tables(self._kept)
        return rows.take(pc.sort_indices(rows, [("rank", "ascending"), *_BY_PLACE])[: self._limit])


def _decoded(rows: pa.Table) -> pa.Table:
    kinds = {field.name: field.type for field in DOCUMENTS} | {"scanned_tier": pa.string()}
    return rows.cast(pa.schema((f.name, kinds.get(f.name, f.type)) for f in rows.schema))


def _by_folder(paths: pa.Array) -> pa.Table:
    names, indices = coded(folders_of(paths))
    return pa.table({"values": names, "counts": np.bincount(indices)})


def _counts(parts: list[pa.Table]) -> Counter[str]:
    sums = summed(pa.concat_tables(parts), "values", ["counts"]).to_pydict()
    return Counter(dict(zip(sums["values"], sums["counts"], strict=True)))


def _folders_to_ask_for(
    wanted: Counter[str], kept: Counter[str], limit: int
) -> list[tuple[str, int]]:
    """The highest folders whose own reports have room for all, with how many rows they add."""
    below: Counter[str] = Counter()
    for folder, count in wanted.items():
        for above in _down_to(folder):
            below[above] += count
    added: Counter[str] = Counter()
    for folder, count in (wanted - kept).items():
        if fitting := next((above for above in _down_to(folder) if below[above] <= limit), None):
            added[fitting] += count
    return sorted(added.items(), key=lambda item: (-item[1], item[0]))[:_MOST_FOLDERS]


def _down_to(folder: str) -> Iterator[str]:
    """Each folder on the way that `--under` takes, so neither "s3:" nor the empty one."""
    parts = folder.split("/")
    first = 3 if "://" in folder and not folder.startswith("/") else 2
    return ("/".join(parts[:end]) for end in range(first, len(parts) + 1))

"""Commits to a small `documents` without Spark, by writing it anew.

Each function is one Delta commit, and gives the table that its namesake in `commit` would. Where
it cannot, it changes nothing and returns False.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
from deltalake import DeltaTable

from lakesift.results.batches import with_column
from lakesift.results.folder import Results, is_as_created
from lakesift.results.lease import Lease
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.spark.work import Work
from lakesift.spark.writing.commit import INHERITED
from lakesift.storage import paths
from lakesift.vocabulary import FULLY_READ

_MOST_NEW_BYTES = 64 << 20  # in memory, like the next
_BYTES_PER_FILE = 32 << 20
_OF_OLD_ROWS = list(
    {"path", "member", "version", "kept_version", "tier", *INHERITED}
    | {rule.while_same for rule in INHERITED.values()}
)

_OldRows = dict[tuple[str, str], dict[str, Any]]  # by path and member


def merge_rows(work: Work, parts: Sequence[str], lease: Lease) -> bool:
    """Whether a failed read leaves an earlier verdict standing is left to Spark."""
    results, table = work.results, work.results.table("documents")
    tables = [DOCUMENTS.empty_table()]
    for part in parts:
        tables.append(work.get(part).cast(DOCUMENTS))
        if sum(rows.nbytes for rows in tables) > _MOST_NEW_BYTES:
            return False
    new = pa.concat_tables(tables)
    files = pc.unique(new["path"])
    old: _OldRows = {
        (row["path"], row["member"]): row
        for rows in results.batches("documents", _OF_OLD_ROWS)
        for row in rows.filter(pc.is_in(rows["path"], files)).to_pylist()
    }
    if not is_as_created(table, "documents") or _may_keep_anything(old, new):
        return False
    if not old:
        _commit(results, table, new.to_batches(), "append", lease)
        return True
    others = (
        rows.filter(pc.invert(pc.is_in(rows["path"], files)))
        for rows in results.batches("documents")
    )
    replacing = (_inheriting(rows, old) for rows in new.to_batches())
    _commit(results, table, chain(others, replacing), "overwrite", lease)
    return True


def restate_files(work: Work, parts: Sequence[str], lease: Lease) -> bool:
    results, table = work.results, work.results.table("documents")
    if not is_as_created(table, "documents"):
        return False
    changes = pa.concat_tables(map(work.get, parts)).combine_chunks().to_batches()[0]

    def restated(rows: pa.RecordBatch) -> pa.RecordBatch:
        own = changes.take(pc.index_in(rows["path"], changes["path"]))
        for name in ("dataset", "file_state"):
            values = pc.if_else(own["path"].is_valid(), own[name], rows[name])
            rows = with_column(rows, name, values)
        return rows.filter(pc.invert(own["is_gone"].fill_null(False)))

    _commit(results, table, map(restated, results.batches("documents")), "overwrite", lease)
    return True


def _may_keep_anything(old: _OldRows, new: pa.Table) -> bool:
    """Only a failed read can, that may pass or is of a version that has a verdict or members."""
    judged = [row for row in old.values() if row["tier"] or row["member"]]
    files = {row["path"] for row in judged}
    versions = {(row["path"], row[name]) for row in judged for name in ("version", "kept_version")}
    return any(
        row["status"] not in FULLY_READ
        and row["path"] in files
        and (row["retryable"] or (row["path"], row["version"]) in versions)
        for row in new.select(["path", "status", "retryable", "version"]).to_pylist()
    )


def _inheriting(new: pa.RecordBatch, old: _OldRows) -> pa.RecordBatch:
    rows = new.select([*_OF_OLD_ROWS, "run_id"]).to_pylist()
    pairs = [(old.get((row["path"], row["member"])), row) for row in rows]
    for name, rule in INHERITED.items():
        values = [
            rule.value(name, earlier, row) if earlier else row[name] for earlier, row in pairs
        ]
        new = with_column(new, name, pa.array(values, DOCUMENTS.field(name).type))
    return new


def _commit(
    results: Results,
    read_from: DeltaTable,
    batches: Iterable[pa.RecordBatch],
    mode: Literal["append", "overwrite"],
    lease: Lease,
) -> None:
    files = [results.store_file("documents", rows) for rows in _in_files(batches)]
    lease.check()
    results.commit("documents", files, mode, right_after=read_from)
    if paths.is_local(results.root):  # deltalake may write a checkpoint, and not Hadoop's checksum
        results.store.delete([results.path("documents", "_delta_log", "._last_checkpoint.crc")])


def _in_files(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for rows in filter(len, batches):
        waiting.append(rows)
        size += rows.nbytes
        if size >= _BYTES_PER_FILE:
            yield pa.Table.from_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)

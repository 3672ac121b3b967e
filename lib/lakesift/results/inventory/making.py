"""Makes the files of `datasets` and `columns` from rows of `documents`, here or on a worker."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa

from lakesift.results.current import REVIEWED_COLUMNS
from lakesift.results.folder import DataFile, Results, TableName
from lakesift.results.inventory.datasets import DatasetSummary
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.tables.schema import SCHEMAS
from lakesift.storage.paths import without_version
from lakesift.vocabulary import FULLY_READ

INVENTORY: tuple[TableName, ...] = ("columns", "datasets")
NEEDED = (
    *("path", *REVIEWED_COLUMNS),
    *("dataset", "file_state", "size_bytes", "modified_at", "status", "partial_for_members"),
    *("tier", "tags", "confidence", "needs_review", "team"),
    *("table_rows", "table_profile", "run_id", "scanned_at"),
)
EARLIER = ("section", "name", "position", "tags", "tagged_since_run_id")
_TABLE_FORMATS = (
    *("parquet", "orc", "arrow", "avro", "csv", "tsv", "jsonl"),
    *("xlsx", "xlsb", "xls", "ods"),
)
TABLE_EXTENSIONS = (*_TABLE_FORMATS, "sqlite")
_NAMED_LIKE_A_TABLE = " OR ".join(
    f"lower(path) LIKE '%.{name}' OR (row_type = 'version' AND lower(path) LIKE '%.{name}?%')"
    for name in TABLE_EXTENSIONS
)
# What macOS and Office keep beside a file has its name, and is no table.
_NO_SHADOW = "instr(path, '/._') = 0 AND instr(path, '/~$') = 0"
# SQL that Spark and deltalake share. A table that could not be read is still a table.
CONCERNED = f"""row_type IN ('file', 'version') AND (
    (dataset IS NOT NULL AND file_state IS NOT NULL)
    OR table_rows IS NOT NULL OR (dataset IS NULL AND {_NO_SHADOW}
    AND status NOT IN {FULLY_READ} AND (format IN {_TABLE_FORMATS} OR {_NAMED_LIKE_A_TABLE})))"""
_ROWS_PER_FILE = 200_000

Files = list[tuple[TableName, DataFile]]


def make_files(results: Results, rows: Iterable[dict[str, Any]]) -> Files:
    """`rows` come by `key`, their dataset, and then with the most `table_rows` first.

    One that has `earlier` is a row of `columns`, as JSON.
    """
    known = KnownTables.load(results)
    waiting: dict[TableName, list[Any]] = defaultdict(list)
    files: Files = []

    def store(name: TableName) -> None:
        table = pa.Table.from_pylist(waiting.pop(name), SCHEMAS[name])
        files.append((name, results.store_file(name, table)))

    for key, group in groupby(rows, lambda row: row["key"]):
        summary, earlier = DatasetSummary(key, known.of(key)), []
        for row in group:
            if row.get("earlier"):
                earlier.append(dict.fromkeys(EARLIER) | json.loads(row["earlier"]))
            else:
                summary.add(row)
        dataset, columns = summary.finish(earlier)
        if dataset:
            waiting["datasets"].append(dataset)
            waiting["columns"] += columns
            for name in INVENTORY:
                if len(waiting[name]) >= _ROWS_PER_FILE:
                    store(name)
    for name in INVENTORY:
        if waiting[name]:
            store(name)
    return files


def rows_in_memory(results: Results) -> Iterator[dict[str, Any]]:
    """For `make_files`, from results that are small enough."""
    rows = results.read("documents", NEEDED, CONCERNED).to_pylist()
    for row in results.read("columns", ("dataset", *EARLIER)).to_pylist():
        rows.append({"dataset": row["dataset"], "earlier": json.dumps(row)})
    for row in rows:
        is_old = row.get("file_state") and not row["dataset"]
        row["key"] = without_version(row["path"]) if is_old else row["dataset"] or row["path"]
    yield from sorted(
        rows, key=lambda r: (r["key"], -(r.get("table_rows") or 0), r.get("path", ""))
    )

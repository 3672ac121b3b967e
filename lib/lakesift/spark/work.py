"""A run's work folder inside RESULTS, where workers leave the listing, the plan and the rows.

Every file has a name of its own, and only the names that finished tasks hand back are ever read.
So a task that died or ran twice does no harm, and nothing needs a rename or the driver's disk.
"""

import os
import pickle
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from lakesift.errors import LakesiftError
from lakesift.lakehouse.records import view_in, with_view
from lakesift.results.folder import Results
from lakesift.spark.runtime.hadoop import uri
from lakesift.spark.sealing import sealed, unsealed
from lakesift.storage import paths
from lakesift.storage.records import Entry, Folder, KeyRange

ENTRIES = pa.schema(
    (f.name, pa.int64() if f.name in ("size_bytes", "modified_us") else pa.string())
    for f in fields(Entry)
)
# Rows that change without a read: those of files that are gone, and of those with another state.
RESTATED = pa.schema(
    {"path": pa.string(), "is_gone": pa.bool_(), "dataset": pa.string(), "file_state": pa.string()}
)
# Old versions that get the rows of `original`, with what is their own.
COPIES = pa.schema(
    dict.fromkeys(("path", "original", "owner", "dataset", "file_state"), pa.string())
    | {"modified_us": pa.int64()}
)
_FOLDERS = pa.schema(
    dict.fromkeys(("path", "after", "until"), pa.string()) | {"old_versions": pa.bool_()}
)
_LEFT = "left"  # the subfolder of packets whose files only become pending
_PREVIEW_LIFE_SECONDS = 86_400


@dataclass(frozen=True)
class Work:
    results: Results
    folder: str
    # Only ever in memory, so that what a killed run leaves behind cannot be opened.
    key: bytes = field(default_factory=lambda: os.urandom(32), repr=False)

    def put(self, subfolder: str, table: pa.Table, label: str = "part") -> str:
        """Stores a table, and returns its name."""
        return self._write(f"{subfolder}/{label}-{uuid.uuid4().hex[:16]}.parquet", table)

    def put_beside(self, packet: str, table: pa.Table) -> None:
        self._write(f"beside-{packet}", table)

    def beside(self, packet: str) -> pa.Table | None:
        return self._read(f"beside-{packet}")

    def _write(self, name: str, table: pa.Table) -> str:
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink)
        self.results.store.write(paths.join(self.folder, name), sink.getvalue().to_pybytes())
        return name

    def _read(self, name: str) -> pa.Table | None:
        data = self.results.store.read(paths.join(self.folder, name))
        if data is None:
            return None
        return pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)

    def get(self, name: str) -> pa.Table:
        if (table := self._read(name)) is None:
            raise LakesiftError(
                f"A worker cannot see {self.results.root}, or another scan has taken it over. On a "
                "cluster, the results must lie on S3 or on a mount that all machines share."
            )
        return table

    def put_packet(self, entries: Sequence[Entry], is_left: bool = False) -> str:
        """The files' views are encrypted, since they hold partition values and secrets."""
        table, views = entries_table(entries), [view_in(entry) for entry in entries]
        if any(views):
            column = [sealed(self.key, pickle.dumps(views)), *[None] * (len(views) - 1)]
            table = table.append_column("views", pa.array(column, pa.large_binary()))
        return self.put(_LEFT if is_left else "packets", table)

    def is_left(self, packet: str) -> bool:
        return packet.startswith(f"{_LEFT}/")

    def packet(self, name: str) -> Iterator[Entry]:
        table = self.get(name)
        if "views" not in table.column_names:
            return iter(entries_of(table))
        plain = unsealed(self.key, table["views"][0].as_py())
        if plain is None:
            raise LakesiftError(f"A file in {self.folder} was changed during the run. Scan again.")
        return map(with_view, entries_of(table), pickle.loads(plain))

    def names(self, subfolder: str) -> list[str]:
        files = self.results.store.files(paths.join(self.folder, subfolder))
        names = (paths.name_of(file.path) for file in files)
        return [f"{subfolder}/{name}" for name in names if name.endswith(".parquet")]

    def labels(self, subfolder: str) -> list[str]:
        return [paths.name_of(name).rpartition("-")[0] for name in self.names(subfolder)]

    def frame(self, spark: SparkSession, names: Sequence[str], schema: pa.Schema) -> DataFrame:
        files = [uri(paths.join(self.folder, name)) for name in names]
        return spark.read.schema(from_arrow_schema(schema)).parquet(*files)

    def discard(self, subfolder: str) -> None:
        self.results.store.remove_folder(paths.join(self.folder, subfolder))


def entries_table(entries: Sequence[Entry]) -> pa.Table:
    return pa.table([[getattr(e, name) for e in entries] for name in ENTRIES.names], ENTRIES)


def entries_of(table: pa.Table | pa.RecordBatch) -> Iterable[Entry]:
    return map(Entry, *(table[name].to_pylist() for name in ENTRIES.names))


def folders_table(folders: Sequence[Folder]) -> pa.Table:
    rows = [{"path": f.path, "old_versions": f.old_versions} | asdict(f.keys) for f in folders]
    return pa.Table.from_pylist(rows, _FOLDERS)


def folders_of(table: pa.Table) -> list[Folder]:
    return [
        Folder(row["path"], KeyRange(row["after"], row["until"]), row["old_versions"])
        for row in table.to_pylist()
    ]


@contextmanager
def work_folder(results: Results, preview: bool = False) -> Iterator[Work]:
    """A scan, which holds the lease, also clears away what dead runs left. A preview holds none."""
    if not preview:
        results.store.remove_folder(results.path("_lakesift", "work"))
        stale = (time.time() - _PREVIEW_LIFE_SECONDS) * 1e6
        previews = list(results.store.files(results.path("_lakesift", "preview")))
        results.store.delete(file.path for file in previews if (file.modified_us or 0) < stale)
    folder = results.path("_lakesift", "preview" if preview else "work", uuid.uuid4().hex[:16])
    try:
        yield Work(results, folder)
    finally:
        with suppress(LakesiftError):  # the next scan will
            results.store.remove_folder(folder)

"""A results folder, and its Delta tables through deltalake."""

import json
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction

from lakesift.errors import LakesiftError, UsageError
from lakesift.results.tables.schema import BACKFILLS, FORMAT, PROPERTIES, SCHEMAS
from lakesift.settings.running import S3
from lakesift.storage import paths
from lakesift.storage.records import ResultsStore
from lakesift.storage.scope import Location
from lakesift.storage.space import disk_full, tells_of_full_disk
from lakesift.storage.stores import Stores

TableName = Literal["documents", "runs", "reviews", "datasets", "columns"]
TABLES: tuple[TableName, ...] = get_args(TableName)

# Hadoop takes some of these for globs, and deltalake cannot open a path with the others.
_UNFIT = re.compile(r"[\[\]{}*?^|\\`\0-\x1f]|%[0-9A-Fa-f]{2}|//")


def table_location(location: Location) -> str:
    """A normalised path that can hold a Delta table."""
    path = paths.normalise(location)
    if unfit := _UNFIT.search(path.replace("://", ":", 1)):
        raise UsageError(
            f"A Delta table cannot lie at {path!r}, because of the {unfit[0]!r} in it. "
            "Choose a path without it."
        )
    return path


class DataFile(NamedTuple):
    name: str
    size_bytes: int
    rows: int


@dataclass(frozen=True)
class Results:
    root: str
    stores: Stores

    @classmethod
    def at(cls, location: Location, settings: S3) -> "Results":
        return cls(table_location(location), Stores(settings))

    @property
    def store(self) -> ResultsStore:
        return self.stores.for_results(self.root)

    def path(self, *names: str) -> str:
        return paths.join(self.root, *names)

    def exists(self, name: TableName) -> bool:
        log = self.store.files(self.path(name, "_delta_log"))
        return any(paths.name_of(file.path)[:1].isdigit() for file in log)

    def table(self, name: TableName) -> DeltaTable:
        """The table as it is now."""
        if not self.exists(name):
            raise UsageError(
                f"{self.root} holds no `{name}` table. Give the folder that `lakesift scan` got "
                "as --out."
            )
        with self.using(name, "read"):
            table = DeltaTable(self.path(name), storage_options=self.options())
        found = table.metadata().configuration.get("lakesift.format")
        if found != FORMAT:
            cure = "Upgrade lakesift." if found else "Choose another results folder."
            whose = f"has format {found}" if found else "was not made by lakesift"
            raise UsageError(f"The table {self.path(name)} {whose}. {cure}")
        return table

    def batches(
        self, name: TableName, columns: Sequence[str] | None = None, where: str | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Streams a table in today's schema, in no order.

        `where` is SQL. It must hold no user's text, and no column that older tables lack.
        """
        schema = projected(name, columns)
        table = self.table(name)
        wanted = sources_of(schema)
        stored = pa.schema(f for f in pa.schema(table.schema().to_arrow()) if f.name in wanted)
        with self.using(name, "read"):
            # Unless told the schema, deltalake gives texts as views, which pyarrow 15 cannot take.
            for batch in pa.RecordBatchReader.from_stream(table.scan(stored.names, where), stored):
                yield conformed(batch, schema)

    def read(
        self, name: TableName, columns: Sequence[str] | None = None, where: str | None = None
    ) -> pa.Table:
        return pa.Table.from_batches(self.batches(name, columns, where), projected(name, columns))

    def write(
        self,
        name: TableName,
        rows: pa.Table,
        mode: Literal["append", "overwrite"],
        right_after: DeltaTable | None = None,
    ) -> None:
        """For the small tables.

        With `right_after`, it fails unless it is the very next commit after that version.
        """
        self.commit(name, [self.store_file(name, rows)], mode, right_after)

    def store_file(self, name: TableName, rows: pa.Table) -> DataFile:
        """To be committed. deltalake's own writer panics if a data file cannot be stored."""
        with self.using(name, "write"):
            sink, file = pa.BufferOutputStream(), f"part-{uuid.uuid4()}.snappy.parquet"
            schema = SCHEMAS[name]
            pq.write_table(rows.select(schema.names).cast(schema), sink)
            data = sink.getvalue().to_pybytes()
            self.store.write(self.path(name, file), data)
        return DataFile(file, len(data), len(rows))

    def commit(
        self,
        name: TableName,
        files: Sequence[DataFile],
        mode: Literal["append", "overwrite"],
        right_after: DeltaTable | None = None,
    ) -> None:
        table, now = right_after or self.table(name), int(time.time() * 1000)
        retries = CommitProperties(max_commit_retries=0) if right_after else None
        added: list[AddAction | RemoveAction] = [
            AddAction(f.name, f.size_bytes, {}, now, True, json.dumps({"numRecords": f.rows}))
            for f in files
        ]
        with self.using(name, "write"):
            _add_new_columns(table, name, retries)
            table.create_write_transaction(added, mode, table.schema(), commit_properties=retries)

    def check_usable(self) -> None:
        """Refuses a folder whose own files would be mixed with a table's, and cleaned away."""
        for name in TABLES:
            if self.exists(name):
                self.table(name)
            elif any("/_delta_log/" not in f.path for f in self.store.files(self.path(name))):
                raise UsageError(
                    f"{self.path(name)} holds files and is no Delta table. Give --out a new or "
                    "empty folder."
                )

    def create_tables(self, properties: dict[str, str]) -> None:
        """Creates those that are missing."""
        for name in TABLES:
            with self.using(name, "create"):
                try:
                    self._create(name, properties)
                except DeltaError:  # after S3's 409, deltalake repeats every commit but the first
                    self._create(name, properties)

    def upgrade(self, name: TableName) -> None:
        """Brings a table of an earlier release to today's schema. No row is rewritten."""
        with self.using(name, "change"):
            _add_new_columns(self.table(name), name)

    @contextmanager
    def using(self, name: TableName, verb: str) -> Iterator[None]:
        try:
            yield
        except (DeltaError, OSError, pa.ArrowException) as error:
            if tells_of_full_disk(str(error)):
                raise disk_full(f"the table {self.path(name)}") from None
            cause = str(error).strip().partition("\n")[0][:300]
            raise LakesiftError(
                f"Cannot {verb} the table {self.path(name)}: {cause}. Check the storage and its "
                "permissions, and try again."
            ) from None

    def _create(self, name: TableName, properties: dict[str, str]) -> None:
        if not self.exists(name):
            DeltaTable.create(
                self.path(name),
                SCHEMAS[name],
                configuration=PROPERTIES | properties,
                storage_options=self.options(),
                raise_if_key_not_exists=False,
            )

    def options(self) -> dict[str, str] | None:
        """The `storage_options` for deltalake."""
        return self.store.table_options(self.root)


def file_sizes(table: DeltaTable) -> list[int]:
    return list(table.get_add_actions().column("size_bytes").to_pylist())


def is_as_created(table: DeltaTable, name: TableName) -> bool:
    """Whether nobody has given it a column, partition or feature that `store_file` would ignore."""
    stored, own = (pa.struct(pa.schema(s)) for s in (table.schema().to_arrow(), SCHEMAS[name]))
    is_plain = table.protocol().min_writer_version <= 2 and not table.metadata().partition_columns
    return is_plain and _field_count(stored) == _field_count(own)


def _add_new_columns(
    table: DeltaTable, name: TableName, properties: CommitProperties | None = None
) -> None:
    """And the new fields of a struct, which deltalake merges into the stored one."""
    stored = {
        field.name: _field_count(field.type) for field in pa.schema(table.schema().to_arrow())
    }
    new = [field for field in SCHEMAS[name] if _field_count(field.type) > stored.get(field.name, 0)]
    if new:
        fields = Schema.from_arrow(pa.schema(new)).fields
        table.alter.add_columns(fields, commit_properties=properties)


def _field_count(kind: pa.DataType) -> int:
    return 1 + sum(_field_count(kind.field(n).type) for n in range(kind.num_fields))


def sources_of(schema: pa.Schema) -> set[str]:
    """The stored columns that `conformed` makes these from."""
    return {*schema.names, *(BACKFILLS[name][0] for name in schema.names if name in BACKFILLS)}


def conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    return pa.record_batch([_column(batch, field) for field in schema], schema)


def _column(batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
    if batch.schema.get_field_index(field.name) < 0:
        values = pa.nulls(len(batch), field.type)
    elif batch[field.name].type == field.type:
        values = batch[field.name]
    elif _field_count(batch[field.name].type) < _field_count(field.type):
        values = pa.array(batch[field.name].to_pylist(), field.type)  # pyarrow 15 adds no fields
    else:
        values = batch[field.name].cast(field.type)
    if field.name in BACKFILLS and values.null_count:
        source, derive = BACKFILLS[field.name]
        return pc.coalesce(values, derive(batch[source]))
    return values


def projected(name: TableName, columns: Sequence[str] | None) -> pa.Schema:
    schema = SCHEMAS[name]
    return schema if columns is None else pa.schema([schema.field(column) for column in columns])

"""One version of `documents`, cut into parts that any process can read without the table's log."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil, inf
from typing import NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable
from deltalake.fs import DeltaStorageHandler

from lakesift.results.batches import merged
from lakesift.results.folder import Results, conformed, projected, sources_of

PART_BYTES = 128 << 20
_BATCH_ROWS = 1 << 17
_FEW_ROWS = 1 << 13

_Reader = Callable[[Sequence[str], int], Iterator[pa.RecordBatch]]


class RowGroups(NamedTuple):
    """Of a data file's row groups, every `step`th from `first` on."""

    name: str
    size_bytes: int
    first: int = 0
    step: int = 1


@dataclass(frozen=True)
class DocumentsPart:
    """A file's rows may lie in several parts."""

    results: Results
    pieces: Sequence[RowGroups] | None  # None for a whole table that only deltalake can read

    def batches(
        self, columns: Sequence[str], coded: Collection[str] = ()
    ) -> Iterator[pa.RecordBatch]:
        """As `Results.batches` gives them, but larger.

        The texts in the columns `coded` may come as dictionary arrays, as they are stored.
        """
        if self.pieces is None:
            return merged(self.results.batches("documents", columns))
        groups = self._row_groups(coded)
        return merged(rows for read in groups for rows in read(columns, _BATCH_ROWS))

    def rows_of(self, paths: pa.Array, columns: Sequence[str]) -> pa.Table:
        """Those with one of these paths. Other rows' columns are decoded only on the way there."""
        found = []
        if len(paths) and self.pieces is None:
            found = [rows.filter(pc.is_in(rows["path"], paths)) for rows in self.batches(columns)]
        elif len(paths):
            found = [rows for read in self._row_groups() for rows in _picked(read, paths, columns)]
        return pa.Table.from_batches(found, projected("documents", columns))

    def _row_groups(self, coded: Collection[str] = ()) -> Iterator[_Reader]:
        results, pieces = self.results, self.pieces or ()
        with results.using("documents", "read"):
            sizes = {piece.name: piece.size_bytes for piece in pieces}
            folder = DeltaStorageHandler(results.path("documents"), results.options(), sizes)
            for piece in pieces:
                with folder.open_input_file(piece.name) as stream:
                    file = _opened(stream, coded)
                    for group in range(piece.first, file.num_row_groups, piece.step):
                        yield partial(self._read, file, group, coded)

    def _read(
        self,
        file: pq.ParquetFile,
        group: int,
        coded: Collection[str],
        columns: Sequence[str],
        size: int,
    ) -> Iterator[pa.RecordBatch]:
        schema = pa.schema(
            _as_coded(f) if f.name in coded else f for f in projected("documents", columns)
        )
        stored = [*sources_of(schema).intersection(file.schema_arrow.names)]
        with self.results.using("documents", "read"):
            for batch in file.iter_batches(size, [group], stored, use_threads=False):
                yield conformed(batch, schema)


def parts_of(
    results: Results, documents: DeltaTable, size_bytes: float = PART_BYTES
) -> list[DocumentsPart]:
    """At least one, each of about that size."""
    # Its owners may have given it deletion vectors, column mapping or partitions.
    if documents.protocol().min_reader_version > 1 or documents.metadata().partition_columns:
        return [DocumentsPart(results, None)]
    files = documents.get_add_actions()
    groups: list[list[RowGroups]] = [[]]
    held = 0.0
    for name, size in zip(*(files[n].to_pylist() for n in ("path", "size_bytes")), strict=True):
        step = max(1, ceil(size / size_bytes))
        for first in range(step):
            if held and held + size / step > size_bytes:
                groups.append([])
                held = 0
            groups[-1].append(RowGroups(unquote(name), size, first, step))
            held += size / step
    return [DocumentsPart(results, pieces) for pieces in groups]


def whole_table(results: Results, documents: DeltaTable | None = None) -> DocumentsPart:
    (whole,) = parts_of(results, documents or results.table("documents"), inf)
    return whole


def _opened(stream: pa.NativeFile, coded: Collection[str]) -> pq.ParquetFile:
    footer = pq.read_metadata(stream)
    leaves = [leaf.path for leaf in footer.schema if leaf.path.partition(".")[0] in coded]
    return pq.ParquetFile(
        stream, metadata=footer, read_dictionary=leaves, coerce_int96_timestamp_unit="us"
    )


def _as_coded(field: pa.Field) -> pa.Field:
    if pa.types.is_list(field.type):
        return field.with_type(pa.list_(_as_coded(field.type.value_field)))
    return field.with_type(pa.dictionary(pa.int32(), field.type))


def _picked(read: _Reader, paths: pa.Array, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
    own = pa.chunked_array([rows["path"] for rows in read(["path"], _BATCH_ROWS)], pa.string())
    left = pc.indices_nonzero(pc.is_in(own, paths).combine_chunks()).to_numpy().astype(int)
    batches = read(columns, _FEW_ROWS)
    while len(left):
        rows = next(batches)
        yield rows.take(left[left < len(rows)])
        left = left[left >= len(rows)] - len(rows)

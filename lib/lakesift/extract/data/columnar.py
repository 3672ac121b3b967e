"""Parquet, ORC and Arrow files: typed, nested columns become flat columns of strings."""

from collections.abc import Iterable, Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.errors import ReadError
from lakesift.extract.data.nested import dotted
from lakesift.extract.data.schema_types import arrow_leaves
from lakesift.extract.document import Document
from lakesift.extract.embedded import blob_text
from lakesift.extract.limits import MB
from lakesift.extract.properties import read_properties
from lakesift.extract.tables.cells import cell_text, string_column
from lakesift.extract.tables.labels import is_data_key

_MOST_MAP_KEYS = 64  # a map with more is data, not a set of fields

Column = tuple[str, pa.Array]


def read_parquet(document: Document) -> None:
    if document.head.startswith(b"PARE"):
        raise ReadError("encrypted", "The Parquet file is encrypted.")
    report_parquet(document, document.seekable())


def report_parquet(document: Document, content: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    # With a buffer, Arrow reads page by page and not a whole row group at once.
    file = pq.ParquetFile(content, buffer_size=1 << 18, pre_buffer=False)
    document.declared = dict(arrow_leaves(file.schema_arrow))
    own = document.part.of(file.num_row_groups)
    document.line += sum(file.metadata.row_group(index).num_rows for index in range(own.start))
    for index in own:
        group = file.metadata.row_group(index)
        rows = min(16_384, 4 * MB * group.num_rows // max(1, group.total_byte_size))
        _report(document, file.iter_batches(max(1, rows), [index], use_threads=False))
    if document.part.is_last:
        read_properties(document, file.metadata.metadata)


def read_orc(document: Document) -> None:
    import pyarrow.orc

    file = pyarrow.orc.ORCFile(document.seekable())
    document.declared = dict(arrow_leaves(file.schema))
    _report(document, map(file.read_stripe, document.part.of(file.nstripes)))
    if document.part.is_last:
        read_properties(document, file.metadata)


def read_arrow(document: Document) -> None:
    options = pa.ipc.IpcReadOptions(use_threads=False)
    file = pa.ipc.open_file(document.seekable(), options=options)
    document.declared = dict(arrow_leaves(file.schema))
    _report(document, map(file.get_batch, range(file.num_record_batches)))
    read_properties(document, file.schema.metadata)


def _report(document: Document, batches: Iterable[pa.RecordBatch]) -> None:
    for batch in batches:
        batch.validate()
        step = max(1, min(65_536, 2 * MB * batch.num_rows // max(1, batch.nbytes)))
        for start in range(0, batch.num_rows, step):
            part = batch.slice(start, step)
            flat = [
                column
                for name, values in zip(part.schema.names, part.columns, strict=True)
                for column in _flatten(document, name, values)
            ]
            document.table([name for name, _ in flat], [values for _, values in flat])


def _flatten(document: Document, name: str, values: pa.Array) -> Iterator[Column]:
    kind = values.type
    if isinstance(kind, pa.BaseExtensionType):
        yield from _flatten(document, name, values.storage)
    elif pa.types.is_dictionary(kind):
        yield from _flatten(document, name, values.dictionary_decode())
    elif pa.types.is_struct(kind):
        for field, child in zip(kind, values.flatten(), strict=True):
            yield from _flatten(document, dotted(name, field.name), child)
    elif pa.types.is_map(kind):
        yield from _flatten_map(document, name, values)
    elif pa.types.is_union(kind):
        yield name, string_column([cell_text(value) for value in values.to_pylist()])
    elif pa.types.is_nested(kind):
        yield from _flatten_list(document, name, values)
    else:
        texts = _as_strings(document, values)
        yield name, pc.if_else(pc.equal(texts, ""), pa.scalar(None, pa.string()), texts)


def _flatten_list(document: Document, name: str, values: pa.Array) -> Iterator[Column]:
    """The items of a list share one cell, a line each."""
    lengths = pc.list_value_length(values).fill_null(0).cast(pa.int32())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(lengths)])
    for leaf, items in _flatten(document, name, pc.list_flatten(values)):
        joined = pc.binary_join(pa.ListArray.from_arrays(offsets, items.fill_null("")), "\n")
        yield from _flatten(document, leaf, pc.utf8_trim(joined, "\n"))


def _flatten_map(document: Document, name: str, values: pa.Array) -> Iterator[Column]:
    kind = values.type
    entries = values.cast(pa.list_(pa.struct([("key", kind.key_type), ("value", kind.item_type)])))
    keys = pc.list_flatten(entries).field(0)
    fields = pc.unique(keys).to_pylist() if pa.types.is_string(keys.type) else None
    if fields is None or len(fields) > _MOST_MAP_KEYS or any(map(is_data_key, fields)):
        yield from _flatten_list(document, name, entries)
        return
    for key in fields:
        yield from _flatten(document, dotted(name, key), pc.map_lookup(values, key, "all"))


def _as_strings(document: Document, values: pa.Array) -> pa.Array:
    kind = values.type
    if pa.types.is_floating(kind):
        return _floats(values)
    if pa.types.is_timestamp(kind):
        texts = values.view(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.replace_substring_regex(texts, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    if "binary" in str(kind):
        return _blobs(document, values.cast(pa.large_binary()))
    try:
        texts = values.cast(pa.string())
    except pa.ArrowNotImplementedError:
        return string_column([cell_text(value) for value in values.to_pylist()])
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:  # written as text, but not in UTF-8
        return _blobs(document, texts.view(pa.binary()))
    return texts


def _floats(values: pa.Array) -> pa.Array:
    """A card or phone number in a column of doubles must not turn into 4.1e+15."""
    wide = values.cast(pa.float64())
    whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less(pc.abs(wide), 9e18))
    digits = pc.if_else(whole, wide, None).cast(pa.int64()).cast(pa.string())
    values = wide if pa.types.is_float16(values.type) else values
    return pc.coalesce(digits, pc.if_else(pc.is_nan(wide), None, values).cast(pa.string()))


def _blobs(document: Document, values: pa.Array) -> pa.Array:
    # Older writers store all text as binary, so that case has to be quick.
    if not pc.any(pc.match_substring_regex(values, r"[\x00-\x08\x0e-\x1a]|^%PDF-|^{\\rtf")).as_py():
        try:
            return values.cast(pa.string())
        except pa.ArrowInvalid:
            pass
    return string_column(
        [(blob and blob_text(document, blob)) or None for blob in values.to_pylist()]
    )

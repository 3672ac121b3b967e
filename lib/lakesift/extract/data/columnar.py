"""Parquet, ORC and Arrow files: typed, nested columns become flat ones."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.errors import ReadError
from lakesift.extract.data.nested import dotted
from lakesift.extract.data.schema_types import arrow_leaves
from lakesift.extract.document import Document
from lakesift.extract.embedded import blob_text
from lakesift.extract.properties import read_properties
from lakesift.extract.tables.cells import (
    as_text,
    block_bytes,
    cell_text,
    is_typed,
    offsets_of,
    signs_of,
    string_column,
)
from lakesift.extract.tables.labels import is_data_key

_MOST_MAP_KEYS = 64  # a map with more is data, not a set of fields
_FEWEST_CODED = 1000  # rows
_DICTIONARY_BYTES = 1 << 16  # Arrow copies the dictionary for each batch

Column = tuple[str, pa.Array]


def read_parquet(document: Document) -> None:
    if document.head.startswith(b"PARE"):
        raise ReadError("encrypted", "The Parquet file is encrypted.")
    report_parquet(document, document.seekable())


def report_parquet(document: Document, content: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    # With a buffer, Arrow reads page by page and not a whole row group at once.
    opened = partial(pq.ParquetFile, content, buffer_size=1 << 18, pre_buffer=False)
    file = opened()
    document.declared = dict(arrow_leaves(file.schema_arrow))
    if coded := _with_small_dictionaries(file.metadata):
        file = opened(metadata=file.metadata, read_dictionary=coded)
    own = document.part.of(file.num_row_groups)
    document.line += sum(file.metadata.row_group(index).num_rows for index in range(own.start))
    for index in own:
        group = file.metadata.row_group(index)
        most = block_bytes(group.num_columns)
        rows = min(32_768, most * group.num_rows // max(1, group.total_byte_size))
        _report(document, file.iter_batches(max(1, rows), [index], use_threads=False))
    if document.part.is_last:
        read_properties(document, file.metadata.metadata)


def _with_small_dictionaries(metadata: Any) -> list[int]:
    """The columns of text whose first row group shows a few values over and over."""
    if not metadata.num_row_groups or (group := metadata.row_group(0)).num_rows < _FEWEST_CODED:
        return []
    return [
        index
        for index, column in enumerate(map(metadata.schema.column, range(metadata.num_columns)))
        if column.logical_type.type == "STRING"
        and not column.max_repetition_level
        and (chunk := group.column(index)).has_dictionary_page
        and chunk.data_page_offset - chunk.dictionary_page_offset < _DICTIONARY_BYTES
        and chunk.total_uncompressed_size < 3 * group.num_rows
    ]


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
        most = block_bytes(max(batch.num_columns, len(document.declared)))
        step = max(1, min(65_536, most * batch.num_rows // max(1, batch.nbytes)))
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
        if kind.value_type == pa.string() and _is_compact(values):
            yield name, values
        else:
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
    elif pa.types.is_float16(kind):
        yield from _flatten(document, name, values.cast(pa.float64()))
    elif is_typed(values):
        values = _without(values, pc.is_nan(values)) if pa.types.is_floating(kind) else values
        # What leaves the parser's process in its type must be sound.
        yield name, values if _is_sound(values) else as_text(values)
    else:
        texts = _as_strings(document, values)
        has_empty = np.count_nonzero(np.diff(offsets_of(texts))) + texts.null_count != len(texts)
        yield name, _without(texts, pc.equal(texts, "")) if has_empty else texts


def _without(values: pa.Array, mask: pa.Array) -> pa.Array:
    return pc.if_else(mask, None, values) if pc.any(mask).as_py() else values


def _is_compact(values: pa.DictionaryArray) -> bool:
    """Whether it is worth keeping as a dictionary, sound, and has a null for each empty cell."""
    words = values.dictionary
    if not (0 < 2 * len(words) <= len(values) and _is_sound(values)):
        return False
    return not words.null_count and bool(np.diff(offsets_of(words)).all())


def _is_sound(values: pa.Array) -> bool:
    try:
        values.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _flatten_list(document: Document, name: str, values: pa.Array) -> Iterator[Column]:
    """The items of a list share one cell, a line each."""
    lengths = pc.list_value_length(values).fill_null(0).cast(pa.int32())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(lengths)])
    for leaf, items in _flatten(document, name, pc.list_flatten(values)):
        joined = pc.binary_join(
            pa.ListArray.from_arrays(offsets, as_text(items).fill_null("")), "\n"
        )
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
    if "binary" in str(kind):
        return _blobs(document, values.cast(pa.large_binary()))
    try:
        texts = values.cast(pa.string())
    except pa.ArrowNotImplementedError:
        return string_column([cell_text(value) for value in values.to_pylist()])
    data = texts.view(pa.binary())  # what is written as text need not be in UTF-8
    is_ascii = signs_of(texts).max(initial=0) < 128
    return texts if _is_sound(data if is_ascii else texts) else _blobs(document, data)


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

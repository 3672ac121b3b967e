"""Single cells and string columns."""

import datetime
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from lakesift.extract.lines import BLOCK_CHARS, clean

# UTF-8 lead bytes of what `clean` would change: line ends, zeros and combining accents.
_SUSPECT = (b"\r", b"\0", b"\x0b", b"\x0c", b"\xcc", b"\xcd")
_TYPED = frozenset(
    (
        *(pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint16(), pa.uint32()),
        *(pa.uint64(), pa.float32(), pa.float64(), pa.date32(), pa.bool_()),
    )
)
_NO_STRINGS = pa.nulls(0, pa.string())
_BYTES_PER_COLUMN, _MOST_BLOCK_BYTES = 1 << 12, 1 << 26


def block_bytes(width: int) -> int:
    """Each column of a block has a fixed cost, so a wide table gets as many rows as a narrower."""
    return min(max(6 * BLOCK_CHARS, width * _BYTES_PER_COLUMN), _MOST_BLOCK_BYTES)


def cell_text(value: object) -> str | None:
    """A value as a person would type it: long numbers keep their digits, dates have no midnight."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def string_column(values: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # lone surrogates
        return pa.array([value and clean(value) for value in values], pa.string())


def is_typed(column: pa.Array) -> bool:
    """Whether it holds numbers, dates or booleans, which `as_text` spells out."""
    kind = column.type
    return kind in _TYPED or pa.types.is_timestamp(kind) or pa.types.is_decimal128(kind)


def as_text(column: pa.Array) -> pa.Array:
    """Any column of a block as strings."""
    kind = column.type
    if kind == pa.string() or not len(column):
        return column if len(column) else _NO_STRINGS
    import pyarrow.compute as pc

    if pa.types.is_floating(kind):
        # A card or phone number in a column of doubles must not turn into 4.1e+15.
        if (pc.max(pc.abs(column)).as_py() or 0) < 1e7:
            return pc.add(column, pa.scalar(0, kind)).cast(pa.string())  # adding makes 0 of -0
        wide = column.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less(pc.abs(wide), 9e18))
        digits = pc.if_else(whole, wide, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(digits, pc.if_else(whole, None, column).cast(pa.string()))
    if pa.types.is_timestamp(kind):
        texts = column.view(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.replace_substring_regex(texts, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    return column.cast(pa.string())


def offsets_of(strings: pa.Array) -> np.ndarray:
    """Where each string starts in the column's buffer, and where the last ends."""
    return np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1, 4 * strings.offset)


def signs_of(strings: pa.Array) -> np.ndarray:
    """The bytes of all strings run together, without a copy."""
    offsets = offsets_of(strings)
    return np.frombuffer(strings.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def strings_of(signs: np.ndarray, offsets: np.ndarray) -> pa.Array:
    """The bytes between each two offsets, without a copy."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(signs)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def bytes_of(strings: pa.Array) -> bytes:
    return signs_of(strings).tobytes()


def joined(strings: pa.Array, separator: str) -> bytes:
    """A null counts as an empty string."""
    import pyarrow.compute as pc

    filled = strings.fill_null("") if strings.null_count else strings
    whole = pa.ListArray.from_arrays(pa.array([0, len(strings)], pa.int32()), filled)
    return bytes_of(pc.binary_join(whole, pa.scalar(separator, pa.string())))


def without_giants(column: pa.Array, giants: list[tuple[int, str]]) -> pa.Array:
    """Move cells that would burst a block to `giants`, with their row. Their start stays."""
    if column.nbytes <= 4 * BLOCK_CHARS or np.diff(offsets_of(column)).max() <= BLOCK_CHARS:
        return column
    cells = column.to_pylist()
    found = [(row, cell) for row, cell in enumerate(cells) if cell and len(cell) > BLOCK_CHARS]
    for row, cell in found:
        cells[row] = cell[:200]
    giants += found
    return pa.array(cells, pa.string()) if found else column


def compact(column: pa.Array) -> pa.Array:
    """A slice would be pickled with all that it is cut from."""
    if column.offset or column.get_total_buffer_size() > 2 * column.nbytes + 1024:
        return pa.concat_arrays([column])
    return column


def needs_cleaning(data: bytes) -> bool:
    return any(byte in data for byte in _SUSPECT)


def clean_column(column: pa.Array) -> pa.Array:
    """The same cleaning as for text, paid for only by the columns that need it."""
    if not needs_cleaning(bytes_of(column)):
        return column
    return pa.array([(value and clean(value)) or None for value in column.to_pylist()], pa.string())

"""Finds the values in a block of JSON lines, all at once.

A line's skeleton is the line with a mark in place of each string, number, boolean and null.
A line is JSON if its skeleton is, and each of its values.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.nested import DECODER, WRAPPED

MARK = "\0"  # clean text has none

_BARE = r"(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity)"
_STARTS_WRAPPED = "^(?:{})".format("|".join(map(re.escape, WRAPPED)))
_MAY_START_WRAPPED = np.isin(np.arange(256), [ord(start[0]) for start in (*WRAPPED, "\\")])


class LineValues:
    """Values are numbered through the block. Raises ValueError if a string in it is broken."""

    def __init__(self, text: str) -> None:
        self._raw = raw = text.encode()
        self._data = data = np.frombuffer(raw, np.uint8)
        self._line_ends = np.flatnonzero(data == ord("\n")) + 1
        self._starts, self._ends, self._is_string = _spans(raw, self._line_ends)
        self.firsts = np.append(0, self._starts.searchsorted(self._line_ends))  # of each line
        self._heads = data[self._starts + self._is_string]
        is_null = ~self._is_string & (self._heads == ord("n"))
        starts = self._starts + self._is_string
        ends = np.where(is_null, starts, self._ends - self._is_string)
        self.is_filled = ends > starts
        self.is_falsy = ~self.is_filled | (~self._is_string & (self._heads == ord("f")))
        self.texts = _cut(data, starts, ends)
        self.places = np.arange(1, len(self.texts), 2)  # of each value in `texts`
        if b"\\" in raw:
            self._unescape()

    def _unescape(self) -> None:
        slashes = np.flatnonzero(self._data == ord("\\"))
        escaped = np.flatnonzero(
            slashes.searchsorted(self._starts) < slashes.searchsorted(self._ends)
        )
        escaped = escaped[self._is_string[escaped]]
        texts = DECODER.decode(f"[{_joined(self._written(escaped)).as_py()}]")
        self.places[escaped] = len(self.texts) + np.arange(len(texts))
        self.texts = pa.concat_arrays([self.texts, pa.array(texts, pa.string())])

    def _written(self, values: np.ndarray) -> pa.Array:
        return _cut(self._data, self._starts[values], self._ends[values]).take(
            np.arange(1, 2 * len(values), 2)
        )

    def written(self, value: int) -> str:
        """With its quotes and escapes."""
        return self._raw[self._starts[value] : self._ends[value]].decode()

    def skeletons(self) -> pa.DictionaryArray:
        """Of each line."""
        marked = self._data.copy()
        marked[self._starts] = ord(MARK)
        pieces = _cut(marked, self._starts + 1, self._ends)
        kept = pieces.take(np.arange(0, len(pieces), 2)).buffers()[2]
        dropped = np.append(0, (self._ends - self._starts - 1).cumsum())[self.firsts]
        return _split(kept, np.append(0, self._line_ends) - dropped).dictionary_encode()

    def alike(self, groups: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Splits groups of lines with one skeleton, until they agree in these values too."""
        values = np.flatnonzero(among)
        firsts = values.searchsorted(self.firsts)
        slots = values - self.firsts[:-1].repeat(np.diff(firsts))
        codes = self._written(values).dictionary_encode().indices.to_numpy()
        pairs = _split(np.column_stack([slots, codes]), 16 * firsts).view(pa.binary())
        return _numbered(groups.astype(np.int64) << 32 | _numbered(pairs))

    def may_wrap_json(self) -> np.ndarray:
        found = self._is_string & _MAY_START_WRAPPED[self._heads]
        starts = pc.match_substring_regex(self.texts.take(self.places[found]), _STARTS_WRAPPED)
        found[found] = starts.to_numpy(zero_copy_only=False)
        return found

    def check_bare(self, lines: np.ndarray) -> None:
        """Raises ValueError unless all that stands without quotes in these lines is a value."""
        values = np.flatnonzero(~self._is_string & lines.repeat(np.diff(self.firsts)))
        pattern = f"^(?:{_BARE},)*{_BARE}?$"
        if not pc.match_substring_regex(_joined(self._written(values)), pattern).as_py():
            raise ValueError


def _spans(raw: bytes, line_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start and end of each value, and whether it is a string."""
    if b"\\" in raw:
        raw = raw.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    data = np.frombuffer(raw + b"\n\n", np.uint8)
    is_quote = data == ord('"')
    quoted = _odd_so_far(is_quote)  # from an opening quote up to the closing one
    if quoted[line_ends - 1].any():
        raise ValueError
    is_sign = is_quote | (data <= ord(" "))
    for sign in b"{}[],:":
        is_sign |= data == sign
    edges = np.flatnonzero(np.diff(quoted | ~is_sign, prepend=False))
    starts, ends = edges[::2], edges[1::2]
    after = data[ends + 1]
    if len(spaced := np.flatnonzero(after == ord(" "))):
        after[spaced] = data[ends[spaced] + 2]
    values = np.flatnonzero(after != ord(":"))
    starts = starts[values]
    is_string = is_quote[starts]
    return starts, ends[values] + is_string, is_string


def _odd_so_far(flags: np.ndarray) -> np.ndarray:
    """`np.logical_xor.accumulate`, 64 flags at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view("<u8")
    for shift in np.uint64(1) << np.arange(6, dtype=np.uint64):
        words ^= words << shift
    words[1:] ^= -np.bitwise_xor.accumulate(words[:-1] >> np.uint64(63))
    return np.unpackbits(words.view(np.uint8), count=len(flags), bitorder="little").view(bool)


def _split(data: np.ndarray | pa.Buffer, offsets: np.ndarray) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _cut(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Without a copy: the spans at odd places, and what lies around them at even ones."""
    offsets = np.empty(2 * len(starts) + 2, np.int32)
    offsets[0], offsets[1:-1:2], offsets[2::2], offsets[-1] = 0, starts, ends, len(data)
    return _split(data, offsets)


def _joined(texts: pa.Array) -> pa.Scalar:
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), ",")[0]


def _numbered(keys: np.ndarray | pa.Array) -> np.ndarray:
    return pc.dictionary_encode(keys).indices.to_numpy()

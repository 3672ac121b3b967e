"""Finds the values in a block of JSON lines, all at once.

A line's skeleton is the line with a mark in place of each string, number, boolean and null.
A line is JSON if its skeleton is, and each of its values.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.nested import DECODER, WRAPPED
from lakesift.extract.tables.cells import offsets_of

Given = tuple[tuple[int, str], ...]  # values as written, each after its place in the line

MARK = "\0"  # clean text has none

_PIECE_BYTES = 1 << 18  # the masks of so many stay in the processor's cache
_BARE = r"(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity)"
_STARTS_WRAPPED = "^(?:{})".format("|".join(map(re.escape, WRAPPED)))
_MAY_START_WRAPPED = np.isin(np.arange(256), [ord(start[0]) for start in (*WRAPPED, "\\")])


class Lines:
    """Whole lines, which become strings only on demand."""

    def __init__(self, text: str) -> None:
        self.raw = text.encode()
        self.data = np.frombuffer(self.raw, np.uint8)
        self.edges = np.append(0, np.flatnonzero(self.data == ord("\n")) + 1)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def between(self, start: int, stop: int) -> list[str]:
        return self.raw[self.edges[start] : self.edges[stop]].decode().split("\n")[:-1]


class LineValues:
    """Values are numbered through the block. Raises ValueError if a string in it is broken."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._data = data = lines.data
        self._starts, ends = map(np.concatenate, zip(*_spans(lines), strict=True))
        self._is_string = data[self._starts] == ord('"')
        self._ends = ends + self._is_string
        self.firsts = self._starts.searchsorted(lines.edges)  # of each line, and the end
        starts = self._starts + self._is_string
        self._heads = data[starts]
        nulls = np.flatnonzero(~self._is_string & (self._heads == ord("n")))
        ends[nulls] = starts[nulls]
        self.is_filled = ends > starts
        self.is_falsy = ~self.is_filled | (~self._is_string & (self._heads == ord("f")))
        self.texts = _cut(data, starts, ends)
        self.places = np.arange(1, len(self.texts), 2)  # of each value in `texts`
        if b"\\" in lines.raw:
            self._unescape()

    def _unescape(self) -> None:
        slashes = np.flatnonzero(self._data == ord("\\"))
        places = np.unique(offsets_of(self.texts).searchsorted(slashes, side="right") - 1)
        escaped = places[places % 2 == 1] // 2
        escaped = escaped[self._is_string[escaped]]
        texts = DECODER.decode(f"[{_joined(self._written(escaped)).as_py()}]")
        self.places[escaped] = len(self.texts) + np.arange(len(texts))
        self.texts = pa.concat_arrays([self.texts, pa.array(texts, pa.string())])

    def _written(self, values: np.ndarray) -> pa.Array:
        return _cut(self._data, self._starts[values], self._ends[values]).take(
            np.arange(1, 2 * len(values), 2)
        )

    def given_in(self, lines: np.ndarray, among: np.ndarray) -> list[Given]:
        """For each of these lines, those of its values that are among these."""
        chosen = np.zeros(len(self._lines), bool)
        chosen[lines] = True
        values = np.flatnonzero(among & chosen.repeat(np.diff(self.firsts)))
        firsts = np.append(values.searchsorted(self.firsts[lines]), len(values))
        slots = values - self.firsts[lines].repeat(np.diff(firsts))
        pairs = tuple(zip(slots.tolist(), self._written(values).to_pylist(), strict=True))
        return [pairs[start:stop] for start, stop in pairwise(firsts.tolist())]

    def skeletons(self) -> pa.DictionaryArray:
        """Of each line."""
        marked = self._data.copy()
        marked[self._starts] = ord(MARK)
        pieces = _cut(marked, self._starts + 1, self._ends)
        kept = pieces.take(np.arange(0, len(pieces), 2)).buffers()[2]
        dropped = np.append(0, (self._ends - self._starts - 1).cumsum())[self.firsts]
        return _split(kept, self._lines.edges - dropped).dictionary_encode()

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


def _spans(lines: Lines) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The starts and ends of the values, for some lines at a time."""
    cuts = lines.edges.searchsorted(np.arange(0, len(lines.raw), _PIECE_BYTES))
    for first, last in pairwise([*np.unique(cuts).tolist(), len(lines)]):
        edges = lines.edges[first : last + 1]
        raw = b"".join((b"\n", memoryview(lines.raw)[edges[0] : edges[-1]], b"\n\n"))
        data = np.frombuffer(raw, np.uint8)
        is_quote = data == ord('"')
        if b"\\" in raw:
            is_quote[_escaped(data)] = False
        quoted = _odd_so_far(is_quote)  # from an opening quote up to the closing one
        if quoted[edges - edges[0]].any():
            raise ValueError
        is_gap, folded = is_quote | (data <= ord(" ")), data | 32  # [ and ] become { and }
        for signs, sign in zip((data, data, folded, folded), b",:{}", strict=True):
            is_gap |= signs == sign
        is_word = quoted >= is_gap
        starts, ends = np.flatnonzero(is_word[1:] != is_word[:-1]).reshape(-1, 2).T
        after = data[2:].take(ends)  # what follows a closing quote
        spaced = np.flatnonzero(after == ord(" "))
        after[spaced] = data[3:][ends[spaced]]
        values = np.flatnonzero(after != ord(":"))
        yield starts[values] + edges[0], ends[values] + edges[0]


def _escaped(data: np.ndarray) -> np.ndarray:
    """The places that follow the first, third, ... of a row of backslashes."""
    slashes = np.flatnonzero(data == ord("\\"))
    firsts = np.maximum.accumulate(slashes * (data[slashes - 1] != ord("\\")))
    return slashes[(slashes - firsts) % 2 == 0] + 1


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

"""Finds the strings, numbers, booleans and nulls in a block of JSON lines, all at once."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.nested import DECODER, WRAPPED
from lakesift.extract.tables.cells import bytes_of, joined, offsets_of, strings_of

WRAPPER_KEY = "\udfff"  # half a character, which no real key is

_PIECE_BYTES = 1 << 18  # the masks of so many stay in the processor's cache
_BARE = r"(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity)"
_STARTS_WRAPPED = "^(?:{})".format("|".join(map(re.escape, WRAPPED)))
_MAY_START_WRAPPED = np.isin(np.arange(256), [ord(start[0]) for start in (*WRAPPED, "\\")])
_OBJECT_ON_ONE_LINE = r'^\{"[^\x00\r\n]*\}$'
_LINES_PER_WRAPPED = 10  # where they are rarer, reading their lines one by one costs less


class Lines:
    """Whole lines, which become strings only on demand."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.data = np.frombuffer(raw, np.uint8)
        self.edges = np.append(0, np.flatnonzero(self.data == ord("\n")) + 1)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def between(self, start: int, stop: int) -> list[str]:
        return self.raw[self.edges[start] : self.edges[stop]].decode().split("\n")[:-1]


class LineValues:
    """Values are numbered through the block. Raises ValueError if a string in it is broken."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.starts, ends = map(np.concatenate, zip(*_spans(lines), strict=True))
        self._is_string = lines.data[self.starts] == ord('"')
        self.ends = ends + self._is_string
        starts = self.starts + self._is_string
        self._heads = lines.data[starts]
        nulls = np.flatnonzero(~self._is_string & (self._heads == ord("n")))
        ends[nulls] = starts[nulls]
        self.is_filled = ends > starts
        self.is_falsy = ~self.is_filled | (~self._is_string & (self._heads == ord("f")))
        self.texts = cut(lines.data, starts, ends)
        self.places = np.arange(1, len(self.texts), 2)  # of each value in `texts`
        if b"\\" in lines.raw:
            self._unescape()

    def _unescape(self) -> None:
        slashes = np.flatnonzero(self.lines.data == ord("\\"))
        has_slash = np.diff(slashes.searchsorted(offsets_of(self.texts)))[1::2] > 0
        escaped = np.flatnonzero(has_slash & self._is_string)
        texts = DECODER.decode(f"[{joined(self.written(escaped), ',').decode()}]")
        self.places[escaped] = len(self.texts) + np.arange(len(texts))
        self.texts = pa.concat_arrays([self.texts, pa.array(texts, pa.string())])

    def written(self, values: np.ndarray) -> pa.Array:
        """With their quotes and escapes."""
        pieces = cut(self.lines.data, self.starts[values], self.ends[values])
        return pieces.take(np.arange(1, len(pieces), 2))

    def unwrapped(self) -> "LineValues":
        """Those of the same lines with each object in a string put in the string's place.

        It stands as `{WRAPPER_KEY: object, WRAPPER_KEY: []}`. The second key tells a whole object
        from a scrap of JSON whose braces match those around it.
        """
        values = np.flatnonzero(self._is_string & (self._heads == ord("{")))
        texts = pc.ascii_rtrim(self.texts.take(self.places[values]), " \r\n")
        fits = np.flatnonzero(pc.match_substring_regex(texts, _OBJECT_ON_ONE_LINE))
        if len(fits) * _LINES_PER_WRAPPED < len(self.lines):
            return self
        around = cut(self.lines.data, self.starts[values[fits]], self.ends[values[fits]])
        before = around.take(np.arange(0, len(around) - 1, 2))
        key = json.dumps(WRAPPER_KEY)
        opening, closing = f"{{{key}:", f",{key}:[]}}"
        spliced = pc.binary_join_element_wise(before, opening, texts.take(fits), closing, "")
        return LineValues(Lines(bytes_of(spliced) + bytes_of(around[-1:])))

    def may_wrap_json(self) -> np.ndarray:
        found = self._is_string & _MAY_START_WRAPPED[self._heads]
        starts = pc.match_substring_regex(self.texts.take(self.places[found]), _STARTS_WRAPPED)
        found[found] = starts.to_numpy(zero_copy_only=False)
        return found

    def check_bare(self, among: np.ndarray) -> None:
        """Raises ValueError unless those of these values that have no quotes are well-formed."""
        text = joined(self.written(np.flatnonzero(among & ~self._is_string)), ",")
        if not pc.match_substring_regex(text, f"^(?:{_BARE},)*{_BARE}?$").as_py():
            raise ValueError


def _spans(lines: Lines) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The starts and ends of the values, for some lines at a time."""
    cuts = lines.edges.searchsorted(np.arange(0, len(lines.raw), _PIECE_BYTES))
    for first, last in pairwise([*np.unique(cuts).tolist(), len(lines)]):
        edges = lines.edges[first : last + 1]
        raw = b"".join((b"\n", memoryview(lines.raw)[edges[0] : edges[-1]], b"\n\n"))
        data, is_quote, quoted = quotes_in(raw)
        if quoted[edges - edges[0]].any():
            raise ValueError
        is_gap, folded = is_quote | (data <= ord(" ")), data | 32  # [ and ] become { and }
        for signs, sign in zip((data, data, folded, folded), b",:{}", strict=True):
            is_gap |= signs == sign
        is_word = quoted | ~is_gap
        starts, ends = np.flatnonzero(is_word[1:] != is_word[:-1]).reshape(-1, 2).T
        after = data[2:].take(ends)  # what follows a closing quote
        spaced = np.flatnonzero(after == ord(" "))
        after[spaced] = data[3:][ends[spaced]]
        values = np.flatnonzero(after != ord(":"))  # the others are keys
        yield starts[values] + edges[0], ends[values] + edges[0]


def quotes_in(raw: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bytes, which are quotes, and which lie from an opening quote up to the closing one."""
    data = np.frombuffer(raw, np.uint8)
    is_quote = data == ord('"')
    if b"\\" in raw:  # the first, third, ... of a row of backslashes escapes what follows
        slashes = np.flatnonzero(data == ord("\\"))
        firsts = np.maximum.accumulate(slashes * (data[slashes - 1] != ord("\\")))
        is_quote[slashes[(slashes - firsts) % 2 == 0] + 1] = False
    return data, is_quote, _odd_so_far(is_quote)


def _odd_so_far(flags: np.ndarray) -> np.ndarray:
    """`np.logical_xor.accumulate`, 64 flags at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view("<u8")
    for shift in np.uint64(1) << np.arange(6, dtype=np.uint64):
        words ^= words << shift
    words[1:] ^= -np.bitwise_xor.accumulate(words[:-1] >> np.uint64(63))
    return np.unpackbits(words.view(np.uint8), count=len(flags), bitorder="little").view(bool)


def cut(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The spans at odd places, and what lies around them at even ones."""
    offsets = np.empty(2 * len(starts) + 2, np.int32)
    offsets[0], offsets[1:-1:2], offsets[2::2], offsets[-1] = 0, starts, ends, len(data)
    return strings_of(data, offsets)

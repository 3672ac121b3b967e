"""The shapes of a text's lines. A log has few: its lines differ only in numbers and hashes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lakesift.detect.text.arrays import Groups, code_points, numbered, picked, slices_of, with_zeros

_SHORTEST_TEXT = 1 << 14  # characters; in less, looking for repeats costs more than it saves
_FEWEST_DIGITS = 0.02  # as a share of the text; prose has fewer
_MOST_NEW = 0.7  # the share of the text that may be the first of its shape
_SHORTEST_HASH = 6
_SEAM = 24  # bytes on either side of a line break that tell whether a pattern may run over it
_ZERO, _HASH = ord("0"), 1  # normalised text has no control characters
_BARRIER = b"\0\n"
_SAMPLE = 1 << 13


@dataclass(frozen=True, slots=True)
class LineShapes:
    """Lines of one shape are equally long, and are alike but for their digits and hashes."""

    bounds: np.ndarray  # where each line starts, and the text's end
    firsts: np.ndarray  # the first line of each shape, in order
    examples: np.ndarray  # those, and the lines around each sort of line break
    shape_of: np.ndarray  # for each line
    lines: Groups  # of each shape
    outlines: np.ndarray  # for each shape, a number that stays the same if only numbers grow

    def line_of(self, offsets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, offsets, "right") - 1


class SomeLines:
    """Some lines of a folded text. No pattern runs on over a place where lines were left out."""

    def __init__(self, data: bytes, bounds: np.ndarray, lines: np.ndarray) -> None:
        bounds = np.append(bounds, len(data) + len(_BARRIER))
        rows = np.insert(lines, np.flatnonzero(np.diff(lines, prepend=-1) > 1), len(bounds) - 2)
        self.data = picked(slices_of(np.frombuffer(data + _BARRIER, np.uint8), bounds), rows)
        self._ends = np.cumsum(np.diff(bounds)[rows])
        self._shifts = bounds[rows + 1] - self._ends

    def in_whole(self, spans: Iterable[tuple[int, int]]) -> np.ndarray:
        """A row for each span of `data`, with its start and end in the whole text."""
        own = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2)
        return own + self._shifts[np.searchsorted(self._ends, own[:, 1:])]


def has_many_digits(text: str) -> bool:
    """Judged by samples, so it only tells whether to look for shapes."""
    if len(text) < _SHORTEST_TEXT:
        return False
    sample = code_points(text[:: len(text) // _SAMPLE | 1])
    return int(np.count_nonzero(sample - _ZERO < 10)) >= _FEWEST_DIGITS * len(sample)


@lru_cache(maxsize=1)  # the rules and the models ask in turn
def shapes_of(text: str) -> LineShapes | None:
    """None where too little repeats. `text` is normalised."""
    if not has_many_digits(text):
        return None
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    folded, bounds = _folded(data), _line_bounds(data)
    lines = slices_of(folded, bounds)
    firsts, shape_of = numbered(lines)
    lengths = np.diff(bounds)[firsts]
    distinct, outlines = _outlines(np.frombuffer(picked(lines, firsts), np.uint8))
    if lengths[distinct].sum() > _MOST_NEW * len(data):
        return None
    examples = np.union1d(firsts, _around_seams(folded, bounds))
    bounds = bounds if text.isascii() else _line_bounds(code_points(text))
    return LineShapes(bounds, firsts, examples, shape_of, Groups(shape_of), outlines)


def _around_seams(folded: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Two lines that are harmless where each first stands may be one wrapped value together."""
    breaks, count = bounds[1:-1], len(bounds)
    seams = sliding_window_view(np.pad(folded, _SEAM), 2 * _SEAM)[breaks].ravel()
    firsts, _ = numbered(slices_of(seams, np.arange(len(breaks) + 1) * 2 * _SEAM))
    starts = np.searchsorted(breaks, breaks[firsts] - _SEAM, "right")
    ends = np.searchsorted(breaks, breaks[firsts] + _SEAM) + 1
    depth = np.bincount(starts, minlength=count) - np.bincount(ends, minlength=count)
    return np.flatnonzero(depth.cumsum())


def _outlines(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shapes, `numbered` as if each number and hash were one digit long."""
    shapes = np.where(shapes == _HASH, np.uint8(_ZERO), shapes)
    is_figure = shapes == _ZERO
    short = shapes.compress(np.append(~(is_figure[1:] & is_figure[:-1]), True))
    return numbered(slices_of(short, _line_bounds(short)))


def _line_bounds(signs: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.flatnonzero(signs[:-1] == ord("\n")) + 1, [len(signs)]])


def _folded(data: np.ndarray) -> np.ndarray:
    """A hash has a letter between digits or further letters, unlike any number that is issued."""
    folded = with_zeros(data)
    is_digit, is_letter = folded == _ZERO, data - np.uint8(ord("a")) < 6
    window = is_hex = is_digit | is_letter | (data == ord("-"))
    is_mixed = is_digit[:-2] & is_letter[1:-1] & is_hex[2:]
    if not is_mixed.any():
        return folded
    for step in (1, 2, _SHORTEST_HASH - 4):  # whether all of the next so many are
        window = window[:-step] & window[step:]
    edges = np.flatnonzero(np.diff(window, prepend=False, append=False))
    edges[1::2] += _SHORTEST_HASH - 1
    runs = edges.reshape(-1, 2)
    mixed_before = np.searchsorted(np.flatnonzero(is_mixed), runs - (0, 2))
    hashes = runs[mixed_before[:, 1] > mixed_before[:, 0]]
    sizes = np.diff(hashes.ravel(), prepend=0, append=len(data))
    np.putmask(folded, np.repeat(np.arange(len(sizes)) % 2 == 1, sizes), _HASH)
    return folded

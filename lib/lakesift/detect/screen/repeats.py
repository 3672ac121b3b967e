"""Leaves the lines that repeat out of what the models read. The rules have seen them all."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.text.arrays import Groups, numbered
from lakesift.detect.text.shapes import LineShapes

_STAMP_REACH, _STAMP_DIGITS = 32, 4  # an entry has a time, a date or a number near its start


@dataclass(frozen=True)
class Repeats:
    """The lines that are read, and those for which each stands."""

    read: np.ndarray  # lines of the whole text, in order
    stand_in: np.ndarray  # for each line, which of those it is or repeats
    ends: np.ndarray  # of those, in the text that is read

    @cached_property
    def _alike(self) -> Groups:
        return Groups(self.stand_in)

    @property
    def counts(self) -> np.ndarray:
        return self._alike.sizes

    def of(self, line: int) -> np.ndarray:
        """The later lines that are like the one that is read in this place."""
        return self._alike[line][1:]

    @property
    def cuts(self) -> set[int]:
        """Where no sentence runs on in the text that is read: at gaps, and around repeats."""
        apart = (np.diff(self.read) > 1) | (self.counts[1:] > 1) | (self.counts[:-1] > 1)
        return set(self.ends[:-1][apart].tolist())

    def best_before(self, scores: np.ndarray, reach: int) -> np.ndarray:
        """For each line that is read, the best score within `reach` above it or any repeat."""
        own = scores[self.stand_in]
        near, best = own.copy(), np.zeros_like(scores)
        for step in range(1, reach + 1):
            np.maximum(near[step:], own[:-step], out=near[step:])
        np.maximum.at(best, self.stand_in, near)
        return best


def without_repeats(
    text: str, shapes: LineShapes, matches: list[Match], finder: IdentifierFinder, entries: bool
) -> tuple[str, list[Match], Repeats]:
    """The lines to read, and their matches. With `entries`, each line stands by itself.

    A line repeats another if it has the same outline, and the rules found the same in it.
    """
    bounds, count = shapes.bounds, len(shapes.shape_of)
    alone = np.zeros(count, bool) if entries else ~_is_stamped(text, shapes)[shapes.shape_of]
    spans = [match[:2] for match in matches]
    firsts, lasts = shapes.line_of(np.array(spans, np.int64).reshape(-1, 2) - (0, 1)).T
    for first, last in zip(firsts[firsts < lasts], lasts[firsts < lasts], strict=True):
        alone[first : last + 1] = True
    allowed = [start for start, _ in finder.allowed_spans(text)]  # with other digits, it is not
    alone[shapes.line_of(np.array(allowed, np.int64))] = True
    keys = shapes.outlines[shapes.shape_of] + count * _found_in(matches, firsts, count)
    read, stand_in = numbered(np.where(alone, -1 - np.arange(count), keys))

    starts, ends = bounds[read], bounds[read + 1]
    repeats = Repeats(read, stand_in, np.cumsum(ends - starts))
    shifts = (repeats.ends - ends)[stand_in[firsts]]
    kept = np.flatnonzero(read[stand_in[firsts]] == firsts)
    moved = [
        Match(spans[row][0] + shift, spans[row][1] + shift, *matches[row][2:])
        for row, shift in zip(kept.tolist(), shifts[kept].tolist(), strict=True)
    ]
    lines = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return "".join(lines), moved, repeats


def _is_stamped(text: str, shapes: LineShapes) -> np.ndarray:
    """By shape. Any other line may be a label or half a sentence, which the next line needs."""
    starts = shapes.bounds[shapes.firsts]
    ends = np.minimum(shapes.bounds[shapes.firsts + 1], starts + _STAMP_REACH)
    heads = (text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
    return np.array([sum(map(str.isdigit, head)) >= _STAMP_DIGITS for head in heads])


def _found_in(matches: list[Match], lines: np.ndarray, count: int) -> np.ndarray:
    """For each line, a number that tells what sorts of match it has."""
    sorts: dict[int, tuple[object, ...]] = defaultdict(tuple)
    for line, match in zip(lines.tolist(), matches, strict=True):
        sorts[line] += match[2:]
    numbers: dict[tuple[object, ...], int] = {}
    found = np.zeros(count, np.int64)
    found[list(sorts)] = [numbers.setdefault(own, len(numbers) + 1) for own in sorts.values()]
    return found

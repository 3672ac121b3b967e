"""From offsets in a reading's text to the lines of the pieces' documents."""

from collections.abc import Iterator, Sequence

import numpy as np

from lakesift.detect.evidence.hit_counts import NO_REPEATS
from lakesift.detect.screen.features import Reading
from lakesift.detect.screen.pieces import ModelInput, TextChunk
from lakesift.detect.screen.repeats import Repeats
from lakesift.detect.text.arrays import code_points


class SourceLines:
    def __init__(
        self, reading: Reading, pieces: Sequence[TextChunk], inputs: Sequence[ModelInput]
    ) -> None:
        self._reading, self._pieces = reading, pieces
        self._breaks = np.flatnonzero(code_points(reading.text) == ord("\n"))
        self._repeats = {row: own.repeats for row, own in enumerate(inputs) if own.repeats}
        numbers = [
            piece.lines[own.repeats.read] if own.repeats else piece.lines
            for piece, own in zip(pieces, inputs, strict=True)
        ]
        self._numbers = np.concatenate(numbers)
        own_first = np.cumsum([0, *map(len, numbers[:-1])])
        self._shifts = own_first - np.searchsorted(self._breaks, reading.text_starts)

    def of(self, starts: np.ndarray, ends: np.ndarray) -> list[list[int]]:
        """The spans' first lines, and their last."""
        breaks = np.searchsorted(self._breaks, [starts, ends - 1])
        return self._numbers[breaks + self._shifts[self._reading.text_of(starts)]].tolist()

    def counts(self, offsets: np.ndarray) -> np.ndarray:
        """For how many lines each one's line stands."""
        counts = np.ones(len(offsets), np.int64)
        for rows, lines, repeats in self.where_repeated(offsets):
            counts[rows] = repeats.counts[lines]
        return counts

    def repeats(self, offsets: np.ndarray) -> list[np.ndarray]:
        """For each, the further lines of its document for which its line stands."""
        found = [NO_REPEATS] * len(offsets)
        for rows, lines, repeats in self.where_repeated(offsets):
            numbers = self._pieces[int(self._reading.text_of(offsets[rows[0]]))].lines
            has_any = repeats.counts[lines] > 1
            for row, line in zip(rows[has_any].tolist(), lines[has_any].tolist(), strict=True):
                found[row] = numbers[repeats.of(line)]
        return found

    def where_repeated(
        self, offsets: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Repeats]]:
        """For each piece with repeats: which of the sorted offsets it has, and in which lines."""
        for piece, repeats in self._repeats.items():
            start = self._reading.text_starts[piece]
            rows = np.arange(*np.searchsorted(offsets, [start, start + repeats.ends[-1]]))
            if len(rows):
                yield rows, np.searchsorted(repeats.ends, offsets[rows] - start, "right"), repeats

"""The rows of a table that wait to be reported. They come one by one, or as runs of lines."""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from lakesift.extract.tables.cells import string_column


@dataclass(frozen=True, slots=True, eq=False)
class LineCells:
    """The filled cells of a block of lines, line after line."""

    numbers: dict[tuple[str | None, str], int]  # of the columns, by section and name
    runs: list[tuple[int, int, str | None]]  # start, stop and section of the lines that are here
    firsts: np.ndarray  # for each line and the end, the cells before it
    sizes: np.ndarray  # and their characters
    lines: np.ndarray  # for each cell
    columns: np.ndarray
    texts: pa.Array


@dataclass(slots=True)
class _HeldLines:
    widening: list[int]  # the lines that may be the first to fill a column, and the end
    runs: list[tuple[int, int, int]] = field(default_factory=list)  # start, stop and first row


@dataclass(slots=True)
class HeldRows:
    section: str | None
    columns: dict[str, list[str | None]] = field(default_factory=dict)  # may end early
    count: int = 0
    _lines: dict[LineCells, _HeldLines] = field(default_factory=dict)

    def add_lines(self, cells: LineCells, start: int, stop: int) -> int:
        """Takes lines until one has a new column. Gives the first that it did not take."""
        if cells not in self._lines:
            self._lines[cells] = _HeldLines(self._widening(cells, start))
        held = self._lines[cells]
        stop = min(stop, held.widening[bisect_left(held.widening, start)])
        if stop > start:
            held.runs.append((start, stop, self.count))
            self.count += stop - start
        return stop

    def padded(self) -> list[list[str | None]]:
        """The cells that came one by one."""
        return [held + [None] * (self.count - len(held)) for held in self.columns.values()]

    def arrays(self) -> list[pa.Array]:
        if not self._lines:
            return list(map(string_column, self.padded()))
        pools, size = [pa.nulls(1, pa.string())], 1
        picks = np.zeros((len(self.columns), self.count), np.int32)
        for at, own in enumerate(self.columns.values()):
            picks[at, : len(own)] = np.arange(size, size + len(own))
            pools.append(string_column(own))
            size += len(own)
        for cells, held in self._lines.items():
            if held.runs:
                starts, stops, rows = np.array(held.runs).T
                firsts, counts = cells.firsts[starts], cells.firsts[stops] - cells.firsts[starts]
                own = np.arange(counts.sum()) + (firsts + counts - counts.cumsum()).repeat(counts)
                rows = cells.lines[own] + (rows - starts).repeat(counts)
                picks[self._positions(cells)[cells.columns[own]], rows] = own + (size - firsts[0])
                pools.append(cells.texts[firsts[0] : cells.firsts[stops[-1]]])
                size += len(pools[-1])
        return list(map(pa.concat_arrays(pools).take, picks))

    def _widening(self, cells: LineCells, start: int) -> list[int]:
        end, rest = len(cells.firsts) - 1, slice(cells.firsts[start], None)
        firsts = np.full(len(cells.numbers), end)
        np.minimum.at(firsts, cells.columns[rest], cells.lines[rest])
        return sorted({end, *firsts[self._positions(cells) < 0].tolist()})

    def _positions(self, cells: LineCells) -> np.ndarray:
        """Of the block's columns in this table, or -1."""
        positions = np.full(len(cells.numbers), -1)
        for at, name in enumerate(self.columns):
            if (number := cells.numbers.get((self.section, name))) is not None:
                positions[number] = at
        return positions

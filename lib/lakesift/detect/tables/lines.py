"""A column's values as the lines of one buffer, where a pattern needs one pass for all of them.

No pattern for cells may match a line break, other than by a `\\n` in a class, which is left out.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.text.arrays import slices_of
from lakesift.extract.tables.cells import joined

Where = Literal["whole", "start", "anywhere"]

_AROUND = {"whole": (r"\n", r"\n"), "start": (r"\n", ""), "anywhere": ("", "")}
# Past this share of exceptions, a call of RE2 for each costs more than Arrow's for every value.
_EXCEPTIONS, _EARLY_EXCEPTIONS = 0.02, 3


class FoldedLines:
    """`data` has a line break before each value, and one after the last."""

    def __init__(self, data: bytes, lengths: np.ndarray) -> None:
        self._data, self._lengths = data, lengths

    def matching(self, scanner: Scanner, where: Where) -> np.ndarray:
        """Mostly nearly all values match or nearly none, so only the exceptions are visited."""
        if where == "whole" and (misfits := self._few(self._misfits(scanner))) is not None:
            return ~misfits
        if (hits := self._few(self._hits(scanner, where))) is not None:
            return hits
        lines = slices_of(np.frombuffer(self._data, np.uint8), self._breaks + 1)
        before, after = _AROUND[where]
        pattern = f"{'^' if before else ''}(?:{_on_one_line(scanner)}){after and after + '$'}"
        return pc.match_substring_regex(lines, pattern).to_numpy(zero_copy_only=False)

    @cached_property
    def _breaks(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self._lengths + 1, dtype=np.int64)])

    def _misfits(self, scanner: Scanner) -> Iterator[int]:
        run, data, at = _run_of(scanner), self._data, 1
        while (at := run.reach(data, at)) < len(data):
            yield at
            at = data.index(b"\n", at) + 1

    def _hits(self, scanner: Scanner, where: Where) -> Iterator[int]:
        search, data, at = _search_for(scanner, where), self._data, 0
        while (at := search.next_start(data, at)) < len(data) - 1:
            at += where != "anywhere"
            yield at
            at = data.index(b"\n", at)

    def _few(self, places: Iterator[int]) -> np.ndarray | None:
        """A mask of the lines that these places lie in, or None if they come too thick."""
        share = _EXCEPTIONS * len(self._lengths) / len(self._data)
        found: list[int] = []
        for at in places:
            if len(found) > _EARLY_EXCEPTIONS + share * at:
                return None
            found.append(at)
        mask = np.zeros(len(self._lengths), bool)
        if found:
            mask[self._breaks.searchsorted(found) - 1] = True
        return mask


def lines_of(strings: pa.Array) -> bytes:
    return b"".join((b"\n", joined(strings, "\n"), b"\n"))


def all_fit(scanner: Scanner, data: bytes) -> bool:
    """Whether each line of such a buffer is empty or fits the pattern."""
    return _run_of(scanner).reach(data, 1) == len(data)


def _on_one_line(scanner: Scanner) -> str:
    return scanner.pattern.replace(r"\n", "")


@cache
def _run_of(scanner: Scanner) -> Scanner:
    return Scanner(rf"(?:(?:{_on_one_line(scanner)})?\n)*")


@cache
def _search_for(scanner: Scanner, where: Where) -> Scanner:
    before, after = _AROUND[where]
    return Scanner(f"{before}(?:{_on_one_line(scanner)}){after}")

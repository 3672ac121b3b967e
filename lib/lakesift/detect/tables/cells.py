"""A column as its distinct values, so that work is done once a value and mostly inside Arrow."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.normalise import normalise

SAMPLE_SIZE = 32
_FEW = 150  # up to here, testing each value is quicker than having Arrow compile a pattern
_GOLDEN = 0.6180339887498949


def join(values: pa.Array, separator: str) -> str:
    whole = pa.LargeListArray.from_arrays(pa.array([0, len(values)], pa.int64()), values)
    return pc.binary_join(whole, pa.scalar(separator, values.type))[0].as_py()


def spread(count: int, size: int) -> np.ndarray:
    """Up to `size` of `count` indices: always the same, and in step with no period in the data."""
    if count <= size:
        return np.arange(count)
    return np.unique((np.arange(size) * _GOLDEN % 1 * count).astype(np.int64))


class Cells:
    """Masks here have one entry for each distinct value."""

    def __init__(self, column: pa.Array) -> None:
        if pa.types.is_dictionary(column.type) or pa.types.is_null(column.type):
            column = column.cast(pa.string())
        encoded = pc.dictionary_encode(column.fill_null(""))
        self._codes = encoded.indices.to_numpy()
        self.values = _tidy(encoded.dictionary)
        self.lengths = pc.utf8_length(self.values).to_numpy()
        self.filled = self.lengths > 0

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def _folded_text(self) -> bytes:
        return fold(join(self.values, "\n"))

    @cached_property
    def _folded(self) -> pa.Array:
        return pc.split_pattern(pa.array([self._folded_text], pa.large_binary()), "\n").values

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self._codes, minlength=len(self))

    @cached_property
    def words(self) -> np.ndarray:
        return pc.count_substring(self.values, " ").to_numpy() + self.filled

    def sample(self, among: np.ndarray, size: int = SAMPLE_SIZE) -> list[str]:
        indices = np.flatnonzero(among)
        return self.values.take(indices[spread(len(indices), size)]).to_pylist()

    def matching(self, scanner: Scanner, whole: bool = True) -> np.ndarray:
        """The values whose folded form the pattern fits, or occurs in."""
        if len(self) <= _FEW:
            test = scanner.fits if whole else scanner.occurs
            return np.fromiter(map(test, self._folded_text.split(b"\n")), bool) & self.filled
        pattern = f"^(?:{scanner.pattern})$" if whole else scanner.pattern
        flags = pc.match_substring_regex(self._folded, pattern)
        return flags.to_numpy(zero_copy_only=False) & self.filled

    def rows(self, mask: np.ndarray) -> np.ndarray:
        """A mask of rows from a mask of values."""
        return mask[self._codes]

    def first_rows(self, mask: np.ndarray) -> np.ndarray:
        # Codes are given out in order of first appearance.
        highest = np.maximum.accumulate(self._codes)
        return np.searchsorted(highest, np.flatnonzero(mask))

    def text(self, mask: np.ndarray, separator: str) -> str:
        return join(self.values.filter(mask), separator)


def _tidy(values: pa.Array) -> pa.Array:
    """Each value normalised, trimmed and on one line."""
    text = join(values, "\n")
    if text.count("\n") >= len(values):
        values = pc.replace_substring_regex(values, r"\r?\n", ", ")
        text = join(values, "\n")
    normal = normalise(text)
    if normal != text:
        values = pc.split_pattern(pa.array([normal], pa.large_string()), "\n").values
    return pc.utf8_trim_whitespace(values)

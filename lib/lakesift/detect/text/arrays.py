"""Text as arrays, for work that would take too long character by character."""

import numpy as np
import pyarrow as pa

ZEROED = bytes.maketrans(b"123456789", b"000000000")


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def with_zeros(signs: np.ndarray) -> np.ndarray:
    """Bytes with 0 for each digit. For long ones, that is quicker than translating by ZEROED."""
    values = signs - np.uint8(ord("0"))
    return signs - values * (values < 10).view(np.uint8)


def slices_of(values: np.ndarray, bounds: np.ndarray) -> pa.Array:
    """The values from each bound to the next, as Arrow's byte strings and without a copy."""
    offsets = bounds.astype(np.int64) * values.itemsize
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers)


def picked(slices: pa.Array, rows: np.ndarray) -> bytes:
    """Some of `slices_of`, one after the other."""
    return slices.take(rows).buffers()[2].to_pybytes()


class Groups:
    """The places of each number in an array of small numbers."""

    def __init__(self, numbers: np.ndarray) -> None:
        self.sizes = np.bincount(numbers)
        narrow = numbers.astype(np.min_scalar_type(len(self.sizes)))  # which sorts by radix
        self._places, self._ends = np.argsort(narrow, kind="stable"), np.cumsum(self.sizes)

    def __getitem__(self, number: int) -> np.ndarray:
        end = self._ends[number]
        return self._places[end - self.sizes[number] : end]


def numbered(values: pa.Array | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct value first stands, in order, and which of those each value is."""
    values = values if isinstance(values, pa.Array) else pa.array(values)
    encoded = values.dictionary_encode(null_encoding="encode")
    index = encoded.indices.to_numpy().astype(np.intp)
    return np.searchsorted(np.maximum.accumulate(index), np.arange(len(encoded.dictionary))), index

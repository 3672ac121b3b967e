"""Strings with 0 for each digit. Codes, keys and phone numbers all differ, but have few shapes."""

import re
from functools import cache

import numpy as np
import pyarrow as pa

from lakesift.detect.identifiers.scanning import Scanner
from lakesift.extract.tables.cells import bytes_of, offsets_of, signs_of

_NO_SINGLE_DIGIT = re.compile(r"0-9|\{\d+,?\d*\}")


def zeroed(texts: pa.Array) -> pa.Array:
    """A null becomes an empty string."""
    texts = texts.fill_null("") if texts.null_count else texts
    signs, offsets = signs_of(texts), offsets_of(texts)
    values = signs - np.uint8(ord("0"))
    shapes = signs - values * (values < 10).view(np.uint8)
    buffers = [None, pa.py_buffer(offsets - offsets[0]), pa.py_buffer(shapes)]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def only_value(texts: pa.Array) -> bytes | None:
    """What all strings are, apart from empty ones."""
    data, lengths = bytes_of(texts), np.diff(offsets_of(texts))
    first = data[: lengths.max()]
    is_even = np.count_nonzero(lengths) * len(first) == len(data)
    return first if is_even and data.startswith(memoryview(data)[len(first) :]) else None


@cache
def takes_any_digit(scanner: Scanner) -> bool:
    """Whether a value's shape is enough to tell if the pattern matches."""
    return not any(map(str.isdigit, _NO_SINGLE_DIGIT.sub("", scanner.pattern)))

"""Strings with 0 for each digit. Codes, keys and phone numbers all differ, but have few shapes."""

import re
from functools import cache

import numpy as np
import pyarrow as pa

from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.text.arrays import with_zeros
from lakesift.extract.tables.cells import bytes_of, offsets_of, signs_of, strings_of

_NO_SINGLE_DIGIT = re.compile(r"0-9|\{\d+,?\d*\}")


def zeroed(texts: pa.Array) -> pa.Array:
    """A null becomes an empty string."""
    texts = texts.fill_null("") if texts.null_count else texts
    offsets = offsets_of(texts)
    return strings_of(with_zeros(signs_of(texts)), offsets - offsets[0])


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

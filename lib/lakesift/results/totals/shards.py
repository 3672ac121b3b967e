"""Brings rows with the same hash together through files, so that none passes through the driver."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

# Calls a function for each argument, here or on workers. Both, and the results, must be small.
Each = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]
Scattered = list[tuple[int, str]]  # a shard's number, and the name of some of its rows


class Scratch(Protocol):
    def put(self, subfolder: str, table: pa.Table) -> str: ...

    def get(self, name: str) -> pa.Table: ...


def in_this_process(function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
    return [function(argument) for argument in arguments]


@dataclass(frozen=True)
class Shards:
    """Equal ranges of the 64-bit hashes."""

    scratch: Scratch
    count: int

    def scatter(self, rows: pa.Table, hashes: np.ndarray) -> Scattered:
        numbers = (hashes >> np.uint64(32)) * np.uint64(self.count) >> np.uint64(32)
        return [
            (number, self.scratch.put("shards", rows.take(np.flatnonzero(numbers == number))))
            for number in np.unique(numbers).tolist()
        ]

    def filled(self, scattered: Iterable[tuple[int, str]]) -> list[tuple[int, list[str]]]:
        """Each shard that has rows, with their names."""
        names: dict[int, list[str]] = {}
        for number, name in scattered:
            names.setdefault(number, []).append(name)
        return sorted(names.items())

    def gather(self, names: Iterable[str]) -> pa.Table:
        return pa.concat_tables(map(self.scratch.get, names))

    def overlapping(self, number: int, other_count: int) -> range:
        """The shards of another division that share hashes with this one."""
        first, end = number * other_count, (number + 1) * other_count
        return range(first // self.count, -(-end // self.count))


def hashed(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pd.util.hash_array(texts.to_numpy(zero_copy_only=False), categorize=False)

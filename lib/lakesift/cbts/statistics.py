"""What a plan needs to know of a table's numeric columns, and the same for a table in memory.

The mathematics works on scores: a value less its column's mean, over its standard deviation.
An ingredient's empty cell scores 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np


@dataclass(frozen=True, slots=True)
class Moments:
    """Of the cells that hold a finite number."""

    count: int
    mean: float
    spread: float  # the sample standard deviation; 0 for a constant or empty column
    low: float


class Statistics(Protocol):
    """Over all rows. The methods take only columns whose spread is not 0."""

    rows: int
    moments: dict[int, Moments]

    def correlations(self, targets: Sequence[int], columns: Sequence[int]) -> np.ndarray:
        """Pearson's r of each target with each column, over the rows where the target is filled."""

    def covariances(self, columns: Sequence[int]) -> np.ndarray:
        """Of the columns' scores."""


def settled(value: float) -> float:
    """Without the last digits, which depend on the order in which a cluster adds up."""
    return float(f"{value:.13g}")


def pearson(
    count: np.ndarray, products: np.ndarray, sums: np.ndarray, squares: np.ndarray
) -> np.ndarray:
    """From sums over each target's `count` filled rows, a target to a row of the arrays."""
    count = count[:, None]
    variation = squares - sums**2 / count
    varies = variation > 1e-9 * squares  # a column may be constant where the target is filled
    r = products / np.sqrt(np.where(varies, variation, np.inf) * (count - 1))
    return np.clip(r, -1, 1).round(10)


def scores(values: np.ndarray, moments: Moments) -> np.ndarray:
    return np.nan_to_num((values - moments.mean) / (moments.spread or 1), posinf=0, neginf=0)


def scores_of(
    table: Mapping[int, np.ndarray], keys: Sequence[int], moments: Mapping[int, Moments]
) -> np.ndarray:
    return np.column_stack([scores(table[key], moments[key]) for key in keys])


class ArrayStatistics:
    """Of columns in memory, in which NaN is an empty cell."""

    def __init__(self, columns: dict[int, np.ndarray]) -> None:
        self._columns = columns
        self.rows = len(next(iter(columns.values())))
        self.moments = {key: _moments(v[np.isfinite(v)]) for key, v in columns.items()}

    def correlations(self, targets: Sequence[int], columns: Sequence[int]) -> np.ndarray:
        filled = np.array([np.isfinite(self._columns[key]) for key in targets], float)
        z = self._scores(columns)
        return pearson(filled.sum(1), self._scores(targets).T @ z, filled @ z, filled @ z**2)

    def covariances(self, columns: Sequence[int]) -> np.ndarray:
        z = self._scores(columns)
        return (z.T @ z / (self.rows - 1)).round(10)

    def _scores(self, columns: Sequence[int]) -> np.ndarray:
        return scores_of(self._columns, columns, self.moments)


def _moments(values: np.ndarray) -> Moments:
    if not len(values):
        return Moments(0, 0, 0, 0)
    spread = values.std(ddof=1) if values.min() < values.max() else 0
    return Moments(len(values), settled(values.mean()), settled(spread), float(values.min()))

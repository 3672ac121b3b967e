"""What a transformation reports. The field names are public, and no record holds a cell's value."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Change:
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Predictability:
    """R² of a private column, on rows that the model was not fitted to."""

    from_release: float
    from_others: float  # from the columns that pass through alone


@dataclass(frozen=True, slots=True)
class Substitute:
    column: str
    method: str  # "direct", "pca", "svd" or "nmf"
    threshold: float
    ingredients: tuple[str, ...]
    cells_filled: int  # were empty, and have a substitute like the others
    correlation: float  # with the true values
    typical_error: float  # mean absolute, in the column's unit
    entropy: Change  # bits
    linear_r2: Predictability | None  # None where the sample has too few values
    forest_r2: Predictability | None


@dataclass(frozen=True, slots=True)
class Dropped:
    column: str
    reason: str


@dataclass(frozen=True, slots=True)
class Utility:
    entropy: Change  # bits, summed over the numeric columns
    kmeans_misclassification: dict[int, float]  # k -> the share of rows that change cluster
    accuracy: dict[str, Change]  # by classifier; empty without a label


@dataclass(frozen=True, slots=True)
class TransformReport:
    rows: int
    sample_rows: int  # what entropy, clusters, accuracy and R² were measured on
    substitutes: tuple[Substitute, ...]
    dropped: tuple[Dropped, ...]
    utility: Utility
    warnings: tuple[str, ...]

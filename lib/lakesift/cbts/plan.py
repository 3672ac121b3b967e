"""The four stages: correlate, choose a subset, decompose it, take the most similar component."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lakesift.cbts import components
from lakesift.cbts.options import Options
from lakesift.cbts.statistics import Moments, Statistics, scores, scores_of, settled

DIRECT = 0.95  # a column that correlates this well stands in by itself
STEP = 0.1
_MOST_INGREDIENTS = 50


@dataclass(frozen=True, slots=True)
class Recipe:
    """A substitute is its column's mean, plus a weighted sum of the ingredients' scores."""

    column: int
    method: str  # "direct", or the decomposition
    threshold: float  # the one at which the subset was no longer empty
    weights: Mapping[int, float]

    def apply(self, table: Mapping[int, np.ndarray], moments: Mapping[int, Moments]) -> np.ndarray:
        terms = [weight * scores(table[key], moments[key]) for key, weight in self.weights.items()]
        return moments[self.column].mean + np.sum(terms, axis=0)


@dataclass(frozen=True, slots=True)
class _Subset:
    column: int
    method: str
    threshold: float
    correlations: dict[int, float]


def make_plan(
    statistics: Statistics,
    private: Sequence[int],
    public: Sequence[int],
    sample: Mapping[int, np.ndarray],
    options: Options,
) -> list[Recipe]:
    """No column may be constant, and each private one needs another that it may be built from."""
    candidates = sorted([*public, *private] if options.include_private else public)
    subsets = [
        _choose(column, dict(zip(candidates, row, strict=True)), public, options)
        for column, row in zip(private, statistics.correlations(private, candidates), strict=True)
    ]
    used = sorted({key for subset in subsets for key in subset.correlations})
    covariances = statistics.covariances(used)
    recipes = []
    for subset in subsets:
        places = [used.index(key) for key in subset.correlations]
        among = covariances[np.ix_(places, places)]
        recipes.append(_recipe(subset, among, statistics.moments, sample, options.seed))
    return recipes


def _choose(
    column: int, correlations: dict[int, float], public: Sequence[int], options: Options
) -> _Subset:
    strength = {key: abs(r) for key, r in correlations.items() if key != column}
    ranked = sorted(strength, key=lambda key: -strength[key])
    # Never another private column: standing in by itself, it would be published as it is.
    stand_in = next((key for key in ranked if key in public), None)
    if stand_in is not None and strength[stand_in] >= DIRECT:
        return _Subset(column, "direct", DIRECT, {stand_in: correlations[stand_in]})
    threshold = float(options.threshold)
    while strength[ranked[0]] < threshold:
        threshold = max(0.0, round(threshold - STEP, 10))
    chosen = [key for key in ranked[:_MOST_INGREDIENTS] if strength[key] >= threshold]
    chosen += [column] if options.include_private else []
    return _Subset(column, options.method, threshold, {k: correlations[k] for k in sorted(chosen)})


def _recipe(
    subset: _Subset,
    covariances: np.ndarray,
    moments: Mapping[int, Moments],
    sample: Mapping[int, np.ndarray],
    seed: int,
) -> Recipe:
    keys = list(subset.correlations)
    axes = _components(subset.method, keys, covariances, moments, sample, seed)
    variances = np.einsum("ij,jk,ik->i", axes, covariances, axes)
    # Collinear columns leave components that hold nothing but rounding errors.
    real = variances > 1e-8 * (axes**2).sum(axis=1)
    if not real.any():  # NMF on a sample that holds only zeros
        return _recipe(replace(subset, method="pca"), covariances, moments, sample, seed)
    axes = axes[real] / np.sqrt(variances[real])[:, None]
    with_column = np.array(list(subset.correlations.values())) * np.sqrt(covariances.diagonal())
    similarity = (axes @ with_column).round(9)
    best = int(np.abs(similarity).argmax())
    scale = np.copysign(moments[subset.column].spread, similarity[best] or axes[best].sum())
    weights = {key: settled(w * scale) for key, w in zip(keys, axes[best], strict=True)}
    return Recipe(subset.column, subset.method, subset.threshold, weights)


def _components(
    method: str,
    keys: list[int],
    covariances: np.ndarray,
    moments: Mapping[int, Moments],
    sample: Mapping[int, np.ndarray],
    seed: int,
) -> np.ndarray:
    if len(keys) == 1:
        return np.ones((1, 1))
    if method == "pca":
        return components.pca(covariances)
    if method == "svd":
        means = np.array([moments[key].mean / moments[key].spread for key in keys])
        return components.svd(covariances, means)
    lows = scores_of({key: np.array([moments[key].low]) for key in keys}, keys, moments)
    return components.nmf((scores_of(sample, keys, moments) - lows).clip(0), seed)

"""How well someone who knows a private column for some rows can predict it for the others."""

import warnings

import numpy as np
from sklearn.ensemble import RandomForestRegressor

_FOLDS = 5
_FEWEST_ROWS = 20


def can_predict(target: np.ndarray) -> bool:
    known = target[np.isfinite(target)]
    return len(known) >= _FEWEST_ROWS and known.min() < known.max()


def linear_r2(features: np.ndarray, target: np.ndarray, seed: int) -> float:
    """Of least squares, cross-validated."""
    features, target = _known(features, target)
    design = np.column_stack([features, np.ones(len(target))])
    folds = np.random.default_rng(seed).permutation(len(target)) % _FOLDS
    predicted = np.empty(len(target))
    for fold in range(_FOLDS):
        held = folds == fold
        # A substitute is collinear with its ingredients, so the fit must ignore rounding errors.
        weights = np.linalg.lstsq(design[~held], target[~held], rcond=1e-7)[0]
        predicted[held] = design[held] @ weights
    return _r2(predicted, target)


def forest_r2(features: np.ndarray, target: np.ndarray, seed: int) -> float:
    """Of a random forest, out of bag. It finds the curved relations that least squares misses."""
    features, target = _known(features, target)
    if not features.shape[1]:
        return 0.0
    forest = RandomForestRegressor(
        30, min_samples_leaf=5, max_features=0.5, max_samples=0.5, oob_score=True, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of few rows
        return _r2(forest.fit(features, target).oob_prediction_, target)


def _known(features: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    filled = np.isfinite(target)
    target = target[filled]
    return features[filled], (target - target.mean()) / target.std()


def _r2(predicted: np.ndarray, target: np.ndarray) -> float:
    """Never below 0, as anyone can guess the mean."""
    return max(0.0, float(1 - np.mean((predicted - target) ** 2)))

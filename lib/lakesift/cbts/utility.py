"""Whether a release still serves: the paper's three measures, on a sample of rows."""

import warnings
from math import ceil

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5
MOST_CLASSES = 100
_BINS = 10
_CLUSTER_COUNTS = range(2, 6)
_BATCH_ROWS = 200


def entropy(values: np.ndarray) -> float:
    """In bits, over bins of equal width: counting distinct values would only measure rounding."""
    values = values[np.isfinite(values)]
    if not len(values) or values.min() == values.max():
        return 0.0
    places = (values - values.min()) / np.ptp(values) * _BINS
    # The nudge keeps a value on a bin's edge in one bin, however the column is scaled.
    counts = np.bincount((places + 1e-9).astype(int).clip(max=_BINS - 1))
    shares = counts[counts > 0] / len(values)
    return float(-(shares * np.log2(shares)).sum())


def clusterings(features: np.ndarray, seed: int) -> dict[int, np.ndarray]:
    """Each row's cluster, for each k that the sample has enough rows for."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of fewer distinct rows than clusters
        return {
            k: KMeans(k, n_init=5, random_state=seed).fit_predict(features)
            for k in _CLUSTER_COUNTS
            if k <= len(features)
        }


def misclassification(before: np.ndarray, after: np.ndarray) -> float:
    """The share of rows that change cluster, once the clusters are paired as well as can be."""
    size = max(before.max(), after.max()) + 1
    shared = np.zeros((size, size))
    np.add.at(shared, (before, after), 1)
    return float(1 - shared[linear_sum_assignment(shared, maximize=True)].sum() / len(before))


def can_classify(classes: np.ndarray) -> bool:
    """`classes` numbers the labels from 0, and is -1 for a row without one."""
    known = classes[classes >= 0]
    return len(known) >= 2 * FOLDS and 2 <= len(set(known)) <= min(MOST_CLASSES, len(known) / 2)


def accuracies(features: np.ndarray, classes: np.ndarray, seed: int) -> dict[str, float]:
    """Cross-validated. One seed gives the same folds, so that two tables can be compared."""
    features, classes = features[classes >= 0], classes[classes >= 0]
    # A small table needs more passes for the same number of steps.
    epochs = max(20, ceil(200 / ceil(len(classes) / _BATCH_ROWS)))
    models = {
        "decision_tree": DecisionTreeClassifier(random_state=seed),
        "multilayer_perceptron": MLPClassifier(
            (32,), learning_rate_init=0.02, max_iter=epochs, random_state=seed
        ),
        "naive_bayes": GaussianNB(),
    }
    splitter = StratifiedKFold if np.bincount(classes).max() >= FOLDS else KFold
    folds = splitter(FOLDS, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of rare classes, and of the bounded training
        return {
            name: float(np.mean(cross_val_predict(model, features, classes, cv=folds) == classes))
            for name, model in models.items()
        }

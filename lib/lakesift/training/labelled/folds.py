"""Splits labelled documents for cross-validation."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from lakesift.errors import UsageError
from lakesift.training.labelled.records import Labelled

log = logging.getLogger(__name__)


def folds_of(
    documents: Sequence[Labelled], folds: int, seed: int = 0, by_source: bool = True
) -> np.ndarray:
    """Each document's fold. A source, and copies of one text, are never split."""
    groups = groups_of(documents, folds, by_source)
    if len(set(groups)) < folds:
        raise UsageError(
            f"{len(set(groups))} different documents cannot fill {folds} folds. Label more."
        )
    classes = [d.tier or ",".join(sorted(d.topics or ())) for d in documents]
    return balanced_folds(groups, classes, folds, seed)


def groups_of(documents: Sequence[Labelled], folds: int, by_source: bool = True) -> list[int]:
    texts = [hash(document.rendered()) for document in documents]
    if by_source:
        groups = _joined([d.source or t for d, t in zip(documents, texts, strict=True)], texts)
        if len(set(groups)) >= folds:
            return groups
        log.warning(
            "There are fewer sources than folds, so the folds split by document. The scores "
            "then say little about documents from another source."
        )
    return _joined(texts, texts)


def balanced_folds(
    groups: Sequence[int], classes: Sequence[str], folds: int, seed: int
) -> np.ndarray:
    """Largest group first, each goes to the fold that has the least of its classes."""
    numbers, kinds = (np.unique(x, return_inverse=True)[1] for x in (groups, classes))
    shares = np.zeros((numbers.max() + 1, kinds.max() + 1))
    np.add.at(shares, (numbers, kinds), 1)
    order = np.random.default_rng(seed).permutation(len(shares))
    order = order[np.argsort(-shares[order].sum(axis=1), kind="stable")]
    shares /= shares.sum(axis=0)
    filled, homes = np.zeros((folds, shares.shape[1])), np.zeros(len(shares), int)
    for group in order:
        homes[group] = np.lexsort((filled.sum(axis=1), filled @ shares[group]))[0]
        filled[homes[group]] += shares[group]
    return homes[numbers]


def _joined(keys: Sequence[Hashable], texts: Sequence[int]) -> list[int]:
    """A number for each key. Every copy of a text goes where its first copy is."""
    numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers))
    homes: dict[int, int] = {}
    return [homes.setdefault(t, numbers[key]) for key, t in zip(keys, texts, strict=True)]

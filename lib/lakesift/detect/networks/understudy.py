"""A small convolutional network that has learned to answer as one particular BERT does.

It reads a passage over ten times as fast, and so can tell which ones are worth asking BERT about.
"""

import hashlib
from collections.abc import Sequence
from itertools import chain

import numpy as np

from lakesift.detect.networks.bert import GRAPH, PieceEncoder
from lakesift.models.bundle import Bundle
from lakesift.models.labels import LABELS

WEIGHTS, CONFIG = "understudy/weights.npz", "understudy/config.json"
STRIDES = (1, 2)  # each layer sees a piece and the two that lie this far from it


class Understudy:
    def __init__(self, bundle: Bundle) -> None:
        self._weights, self._encode = bundle.arrays(WEIGHTS), PieceEncoder(bundle)

    def logits(self, passages: Sequence[str]) -> np.ndarray:
        """One row a passage, and one column for each of LABELS; NaN for those it lacks.

        The last digits depend on the other passages, so give it those of one document.
        """
        ids, starts, lengths, inner = packed(self._encode(passages))
        w = self._weights
        x = w["pieces"].take(ids, axis=0) * (w["piece_scales"][ids] * inner)[:, None]
        rows = list(map(slice, starts.tolist(), (starts + lengths).tolist()))
        blank = inner == 0
        first = self._dense("first", _taps(x, STRIDES[0]))
        first[blank] = 0
        np.maximum(first, 0, out=first)
        # Passage by passage: `reduceat` goes column by column, and takes several times as long.
        gist = np.array([first[own].max(axis=0) for own in rows])
        second = self._dense("second", _taps(first, STRIDES[1]))
        second += np.repeat(self._dense("context", gist), lengths, axis=0)
        second[blank] = 0
        np.maximum(second, 0, out=second)
        peaks = np.array([second[own].max(axis=0) for own in rows])
        sums = np.array([inner[own] @ second[own] for own in rows])
        pooled = np.hstack([gist, peaks, sums / lengths[:, None].astype(np.float32)])
        own = self._dense("head", np.maximum(self._dense("hidden", pooled), 0))
        logits = np.full((len(passages), len(LABELS)), np.nan, np.float32)
        logits[:, : own.shape[1]] = own.round(3)
        return logits

    def _dense(self, layer: str, x: np.ndarray) -> np.ndarray:
        y = x @ self._weights[f"{layer}.weight"]
        y += self._weights[f"{layer}.bias"]
        return y


def has_understudy(bundle: Bundle) -> bool:
    """Not if training has since changed the BERT that it imitates."""
    return CONFIG in bundle and GRAPH in bundle and bundle.json(CONFIG)["bert"] == digest_of(bundle)


def load_understudy(bundle: Bundle) -> Understudy | None:
    return Understudy(bundle) if has_understudy(bundle) else None


def digest_of(bundle: Bundle) -> str:
    return hashlib.sha256(bundle.files[GRAPH]).hexdigest()


def packed(encoded: Sequence[list[int]]) -> tuple[np.ndarray, ...]:
    """All ids in a row, each passage's start and length, and 0 for the ids that open and close one.

    Those two are blanked, and keep the layers from seeing into the next passage.
    """
    lengths = np.array([len(ids) for ids in encoded])
    ends = np.cumsum(lengths)
    starts, inner = ends - lengths, np.ones(ends[-1], np.float32)
    inner[starts] = inner[ends - 1] = 0
    return np.fromiter(chain.from_iterable(encoded), np.int64), starts, lengths, inner


def _taps(x: np.ndarray, stride: int) -> np.ndarray:
    """The first and last rows are blank, and stand in for those beyond them."""
    rows = np.arange(len(x))[:, None] + (-stride, 0, stride)
    return x.take(rows, axis=0, mode="clip").reshape(len(x), -1)

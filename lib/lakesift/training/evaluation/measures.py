"""The measures, on plain arrays. One that is undefined is None."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Scores = dict[str, Any]  # as they are printed by --json
Flags = Sequence[bool] | np.ndarray


def detection(wanted: Flags, found: Flags) -> Scores:
    truth, guess = np.asarray(wanted, bool), np.asarray(found, bool)
    hits, support, claims = int((truth & guess).sum()), int(truth.sum()), int(guess.sum())
    return {
        "support": support,
        "precision": _ratio(hits, claims),
        "recall": _ratio(hits, support),
        "f1": _ratio(2 * hits, support + claims),
        "f2": _ratio(5 * hits, 4 * support + claims),
    }


def by_class(wanted: Sequence[str], found: Sequence[str], classes: Sequence[str]) -> Scores:
    truth, guess = np.array(wanted), np.array(found)
    each = {name: detection(truth == name, guess == name) for name in classes}
    present = [scores for scores in each.values() if scores["support"]]
    return {
        "count": len(truth),
        "accuracy": _ratio((truth == guess).sum(), len(truth)),
        "mean_f2": _ratio(sum(scores["f2"] for scores in present), len(present)),
        "weighted_f1": _ratio(sum(s["f1"] * s["support"] for s in present), len(truth)),
        "classes": each,
        # The label, then the verdict.
        "confusion": {a: {b: int(((truth == a) & (guess == b)).sum()) for b in each} for a in each},
    }


def calibration(confidences: Sequence[float], right: Flags) -> Scores:
    """The expected calibration error over ten bins of equal width, and the bins."""
    sure, correct = np.asarray(confidences), np.asarray(right, bool)
    places = np.minimum((sure * 10).astype(int), 9)
    bins: list[Scores] = [
        {
            "from": place / 10,
            "count": int((places == place).sum()),
            "confidence": round(float(sure[places == place].mean()), 4),
            "accuracy": round(float(correct[places == place].mean()), 4),
        }
        for place in np.unique(places).tolist()
    ]
    gaps = sum(b["count"] * abs(b["confidence"] - b["accuracy"]) for b in bins)
    return {"error": _ratio(gaps, len(sure)), "bins": bins}


def accuracy_by_confidence(confidences: Sequence[float], right: Flags) -> list[Scores]:
    """How right the most confident tenth is, then the most confident fifth, and so on."""
    sure, correct = np.asarray(confidences), np.asarray(right, float)
    # Documents of one confidence count alike, so that their order in the data does not matter.
    ties = np.unique(sure, return_inverse=True)[1]
    correct = (np.bincount(ties, correct) / np.bincount(ties))[ties]
    order = np.argsort(-sure, kind="stable")
    steps = []
    for tenths in range(1, 11):
        kept = order[: -(-len(order) * tenths // 10)]
        accuracy = _ratio(correct[kept].sum(), len(kept))
        steps.append({"share": tenths / 10, "from": float(sure[kept[-1]]), "accuracy": accuracy})
    return steps


def rolling_any(flags: np.ndarray, size: int) -> np.ndarray:
    """For each window of so many lines, whether any is flagged. A short text is one window."""
    if not len(flags):
        return flags
    windows = np.lib.stride_tricks.sliding_window_view(flags, min(size, len(flags)))
    return np.asarray(windows.any(axis=1))


def _ratio(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None

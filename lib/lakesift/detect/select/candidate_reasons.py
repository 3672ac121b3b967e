"""Why a passage may matter to its document's verdict, and how many count for each reason."""

from math import log2

import numpy as np

from lakesift.models.labels import (
    COLUMN,
    DESCRIBING_COLUMNS,
    DESCRIBING_LABELS,
    FACT,
    SENSITIVE_COLUMNS,
    TOPIC_COLUMNS,
    TOPIC_LABELS,
)
from lakesift.vocabulary import SENSITIVE_TAGS

ANY_FACT, TOPIC_BESIDE_NAME, ANY_DESCRIPTION = "any fact", "topic beside name", "any description"
DOUBTFUL_NAME, BEST_NAME = "doubtful name", "best name"
# Each reason, and the score that a passage needs for it. All but the names' are logits of the
# window model, and below them BERT almost never says yes.
_FLOORS = {
    **dict.fromkeys(TOPIC_LABELS, -3.0),
    **dict.fromkeys(SENSITIVE_TAGS, -3.5),
    **dict.fromkeys(DESCRIBING_LABELS, -4.0),
    ANY_FACT: -4.2,
    TOPIC_BESIDE_NAME: -2.5,  # the window model sees no grammar, so any such topic gets a look
    ANY_DESCRIPTION: -3.0,
    DOUBTFUL_NAME: 0.0,
    BEST_NAME: 0.0,
}
_REASONS = tuple(_FLOORS)
CLEAR_DESCRIPTION = 1.5  # from this logit, the window model is believed without BERT
_COUNTS_ANYWAY = np.array(
    [np.inf] * (len(TOPIC_LABELS) + len(SENSITIVE_TAGS))
    + [CLEAR_DESCRIPTION] * len(DESCRIBING_LABELS)
    + [-np.inf] * (len(_REASONS) - _REASONS.index(ANY_FACT))
)
_CLEAR_NAME = 0.97
_MOST_BEST_NAMES = 3
MAX_BUDGET = 400

ScoredReason = tuple[str, float]  # a reason, and the passage's score for it


def candidate_reasons(
    logits: np.ndarray, names: np.ndarray, texts: np.ndarray
) -> dict[int, list[ScoredReason]]:
    """The reasons of each row that has any. `names` has each row's best name score.

    `texts` says which text each row is of. Of a text's rows, only the best counts for a label.
    """
    topics, tags = logits[:, TOPIC_COLUMNS], logits[:, SENSITIVE_COLUMNS]
    descriptions = logits[:, DESCRIBING_COLUMNS]
    scores = np.column_stack(
        [
            *(topics, tags, descriptions),
            np.maximum(logits[:, COLUMN[FACT]], tags.max(axis=1)),
            np.where(names >= 0.5, topics.max(axis=1), -np.inf),
            descriptions.max(axis=1),
            np.where(names < _CLEAR_NAME, names, 0),
            names,
        ]
    )
    rows, columns = np.nonzero(scores > np.array([*_FLOORS.values()], scores.dtype))
    own, rivals = scores[rows, columns], texts[rows] * len(_REASONS) + columns
    best = np.full((texts[-1] + 1) * len(_REASONS), -np.inf, own.dtype)
    np.maximum.at(best, rivals, own)
    counts = (own == best[rivals]) | (own >= _COUNTS_ANYWAY[columns])
    reasons: dict[int, list[ScoredReason]] = {}
    found = zip(*(part[counts].tolist() for part in (rows, columns, own)), strict=True)
    for row, column, score in found:
        reasons.setdefault(row, []).append((_REASONS[column], score))
    return reasons


def budget_for(passages: int, base: int) -> int:
    """A longer document has more near misses for the one sensitive sentence to hide among."""
    return min(base + passages // 25, max(base, MAX_BUDGET))


def bert_budget_for(passages: int, base: int) -> int:
    """Behind an understudy, BERT reads this many passages at most.

    It grows slowly, since few of a long document's near misses are close.
    """
    return max(2, base // 2) + int(log2(budget_for(passages, base) / base))


def quotas_for(budget: int, *, anyone: bool, surely: bool) -> dict[str, int]:
    """How many of a document's passages count for each reason."""
    if not anyone:
        return dict.fromkeys(TOPIC_LABELS, 1)
    return dict.fromkeys(_REASONS, 1) | {
        ANY_FACT: budget,
        TOPIC_BESIDE_NAME: budget // 2,
        ANY_DESCRIPTION: budget // 4,
        DOUBTFUL_NAME: max(1, budget // 2),
        BEST_NAME: 0 if surely else _MOST_BEST_NAMES,
    }

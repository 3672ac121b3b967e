"""Chooses the few passages of a document that are worth BERT's time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lakesift.detect.passages import tidy
from lakesift.detect.reader import NAME_MARK, Reading
from lakesift.detect.tally import LIKELY, SURE, Place, Source, Tally
from lakesift.models.labels import (
    COLUMN,
    DESCRIBING_COLUMNS,
    DESCRIBING_LABELS,
    FACT,
    SENSITIVE_COLUMNS,
    TOPIC_COLUMNS,
    tag_of,
)
from lakesift.settings import Settings

# Logits of the window model. Below these, BERT almost never says yes.
_FACT_FLOOR, _TAG_FLOOR, _TOPIC_FLOOR, _DESCRIBING_FLOOR = -4.2, -3.5, -3.0, -4.0
_CLEAR_NAME = 0.97
_BEST_NAMES = 3
_CLEAR_DESCRIPTION = 1.5  # from this logit, the window model is believed without BERT
MAX_BUDGET = 400
MAX_THOROUGH = 200_000  # passages; about 20 MB of text, and ten minutes of BERT

NAME_TAGGER = Source("name", "person", "name-tagger", identifies=True, by_rule=False)


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    line_start: int
    line_end: int
    place: Place
    logits: np.ndarray  # the window model's, one for each of LABELS
    names: tuple[tuple[float, int, int], ...]  # the tagger's score, first line and last line


class Shortlist:
    """Holds a document's best passages so far. The others are settled on the screen's word."""

    def __init__(self, tally: Tally, settings: Settings) -> None:
        self._tally, self._budget = tally, settings.detection.passage_budget
        self._thorough = settings.depth == "thorough"
        self._held: list[Candidate] = []
        self.passages = 0

    def offer(
        self,
        text: str,
        reading: Reading,
        logits: np.ndarray,
        line_at: Callable[[np.ndarray], np.ndarray],
        place: Place,
    ) -> None:
        self.passages += int(reading.worded.sum())
        if self._thorough and len(self._held) < MAX_THOROUGH:
            kept = reading.worded
        else:
            budget = budget_for(self.passages, self._budget)
            kept = choose(logits, reading.marks[:, NAME_MARK], budget, anyone=True, surely=False)
        firsts, lasts = line_at(reading.starts), line_at(reading.ends - 1)
        names, owners = reading.names, reading.passage_of(reading.names.starts)
        found = np.column_stack([names.scores, line_at(names.starts), line_at(names.ends - 1)])
        rows = np.flatnonzero(kept)
        bounds = np.searchsorted(owners, [rows, rows + 1]).T.tolist()
        for row, (low, high) in zip(rows.tolist(), bounds, strict=True):
            passage = tidy(text[reading.starts[row] : reading.ends[row]])
            own = tuple((score, int(a), int(b)) for score, a, b in found[low:high].tolist())
            lines = int(firsts[row]), int(lasts[row])
            self._held.append(Candidate(passage, *lines, place, logits[row].copy(), own))
        self._settle(place, found[~kept[owners]], logits[~kept], firsts[~kept], lasts[~kept])
        if not self._thorough and len(self._held) > 8 * max(self._budget, MAX_BUDGET):
            self._thin(anyone=True, surely=False)

    def finish(self) -> tuple[Candidate, ...]:
        if not self._thorough:
            found = [(s, h.strongest[0].score) for s, h in self._tally.hits.items() if s.identifies]
            self._thin(
                anyone=bool(found) or any(candidate.names for candidate in self._held),
                surely=any(source.by_rule and score >= SURE for source, score in found),
            )
        return tuple(self._held)

    def _thin(self, anyone: bool, surely: bool) -> None:
        logits = np.array([candidate.logits for candidate in self._held])
        names = np.array([max(candidate.names, default=(0,))[0] for candidate in self._held])
        budget = budget_for(self.passages, self._budget)
        kept = choose(logits, names, budget, anyone=anyone, surely=surely)
        dropped: dict[Place, list[Candidate]] = {}
        for row in np.flatnonzero(~kept):
            dropped.setdefault(self._held[row].place, []).append(self._held[row])
        for place, some in dropped.items():
            self._settle(
                place,
                np.array([name for candidate in some for name in candidate.names]).reshape(-1, 3),
                np.array([candidate.logits for candidate in some]),
                np.array([candidate.line_start for candidate in some]),
                np.array([candidate.line_end for candidate in some]),
            )
        self._held = [self._held[row] for row in np.flatnonzero(kept)]

    def _settle(
        self,
        place: Place,
        names: np.ndarray,
        logits: np.ndarray,
        firsts: np.ndarray,
        lasts: np.ndarray,
    ) -> None:
        names = names[names[:, 0] >= LIKELY]
        if len(names):
            self._tally.add(NAME_TAGGER, place, names[:, 0], *names[:, 1:].astype(np.int64).T)
        described = logits[:, DESCRIBING_COLUMNS]
        clear = described >= _CLEAR_DESCRIPTION
        for column in np.flatnonzero(clear.any(axis=0)):
            rows, source = clear[:, column], label_source(DESCRIBING_LABELS[column], "windows")
            self._tally.add(
                source, place, expit(described[rows, column]), firsts[rows], lasts[rows]
            )


def label_source(label: str, detector: str) -> Source:
    return Source(tag_of(label), label, detector, identifies=False, by_rule=False)


def budget_for(passages: int, base: int) -> int:
    """A longer document has more near misses for the one sensitive sentence to hide among."""
    return min(base + passages // 25, max(base, MAX_BUDGET))


def choose(
    logits: np.ndarray, names: np.ndarray, budget: int, *, anyone: bool, surely: bool
) -> np.ndarray:
    """Which rows to confirm. `names` has each row's best name score.

    `anyone` says that somebody may be identified; without that, no fact can matter.
    `surely` says that an identifier has settled it, so that clear names need no second look.
    """
    chosen = np.zeros(len(names), bool)
    if not len(names):
        return chosen

    def best(scores: np.ndarray, floor: float, count: int) -> None:
        rows = np.flatnonzero(scores > floor)
        chosen[rows[np.argsort(-scores[rows], kind="stable")[:count]]] = True

    def best_of_each(columns: slice, floor: float) -> None:
        scores = logits[:, columns]
        chosen[scores.argmax(axis=0)[scores.max(axis=0) > floor]] = True

    best_of_each(TOPIC_COLUMNS, _TOPIC_FLOOR)
    if anyone:
        facts = np.maximum(logits[:, COLUMN[FACT]], logits[:, SENSITIVE_COLUMNS].max(axis=1))
        best(facts, _FACT_FLOOR, budget)
        # The window model sees no grammar, so any topic beside a name gets a look too.
        best(np.where(names >= 0.5, logits[:, TOPIC_COLUMNS].max(axis=1), -9), -2.5, budget // 2)
        best_of_each(SENSITIVE_COLUMNS, _TAG_FLOOR)
        best_of_each(DESCRIBING_COLUMNS, _DESCRIBING_FLOOR)
        best(logits[:, DESCRIBING_COLUMNS].max(axis=1), _DESCRIBING_FLOOR + 1, budget // 4)
        best(np.where(names < _CLEAR_NAME, names, 0), 0, max(1, budget // 2))
        if not surely:
            best(names, 0, _BEST_NAMES)
    return chosen

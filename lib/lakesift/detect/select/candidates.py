"""Keeps the few passages of a document that its verdict may rest on."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from lakesift.detect.evidence.hit_counts import (
    AUTHOR,
    LIKELY,
    NO_REPEATS,
    SURE,
    HitCounts,
    HitKind,
    Place,
)
from lakesift.detect.select.candidate_reasons import (
    CLEAR_DESCRIPTION,
    MAX_BUDGET,
    ScoredReason,
    bert_budget_for,
    budget_for,
    quotas_for,
)
from lakesift.models.labels import DESCRIBING_LABELS, tag_of
from lakesift.settings import Settings

MAX_THOROUGH = 200_000  # passages; about 20 MB of text, and ten minutes of BERT

NAME_TAGGER = HitKind("name", "person", "name-tagger", identifies=True, by_rule=False)


class Candidate(NamedTuple):
    text: str
    line_start: int
    line_end: int
    place: Place
    logits: Sequence[float]  # the window model's, one for each of LABELS
    names: Sequence[tuple[float, int, int]]  # the tagger's score, first line and last line
    reasons: Sequence[ScoredReason]
    person_near: float = 0.0  # the best score of a name or identifier here or just before
    foreign: bool = False  # in a language that the models have not learned
    repeats: np.ndarray = NO_REPEATS  # the later lines that differ only in their numbers

    @property
    def best_name(self) -> float:
        return max(self.names)[0] if self.names else 0.0


class Presence(NamedTuple):
    anyone: bool  # may be identified; without that, no fact can matter
    surely: bool  # an identifier has settled it, so that clear names need no second look


class Shortlist:
    """Holds a document's best passages so far. The others are settled on the screen's word."""

    def __init__(self, tally: HitCounts, settings: Settings) -> None:
        self._tally, self._budget = tally, settings.detection.passage_budget
        self._thorough = settings.depth == "thorough"
        self._certain: list[Candidate] = []  # at depth `thorough`, those that need not compete
        self._held: list[Candidate] = []
        self.passages = 0

    def __len__(self) -> int:
        return len(self._certain) + len(self._held)

    def offer(self, candidates: list[Candidate], passages: int) -> None:
        self.passages += passages
        if self._thorough and len(self._certain) < MAX_THOROUGH:
            self._certain += candidates
            return
        self._held += candidates
        if len(self._held) > 8 * max(self._budget, MAX_BUDGET):
            self._thin(Presence(anyone=True, surely=False))

    @property
    def bert_budget(self) -> int:
        return bert_budget_for(self.passages, self._budget)

    def finish(self, is_part: bool) -> tuple[list[Candidate], Presence]:
        """The person whom a part's facts are about may be named in another."""
        found = [(s, h.strongest[0].score) for s, h in self._tally.hits.items() if s.identifies]
        who = Presence(
            anyone=is_part or bool(found) or any(c.names for c in (*self._held, *self._certain)),
            surely=any(s.by_rule and s != AUTHOR and score >= SURE for s, score in found),
        )
        self._thin(who)
        return self._certain + self._held, who

    def _thin(self, who: Presence) -> None:
        quotas = quotas_for(budget_for(self.passages, self._budget), **who._asdict())
        rivals = defaultdict(list)
        for row, candidate in enumerate(self._held):
            for reason, score in candidate.reasons:
                rivals[reason].append((-score, row))
        kept = {r for why, some in rivals.items() for _, r in sorted(some)[: quotas.get(why, 0)]}
        for row, candidate in enumerate(self._held):
            if row not in kept:
                self._settle(candidate)
        self._held = [self._held[row] for row in sorted(kept)]

    def _settle(self, candidate: Candidate) -> None:
        for name in candidate.names:
            if name[0] >= LIKELY:
                self._tally.add(NAME_TAGGER, candidate.place, *name, candidate.repeats)
        for reason, logit in candidate.reasons:
            if logit >= CLEAR_DESCRIPTION and reason in DESCRIBING_LABELS:
                hit = (
                    1 / (1 + exp(-logit)),
                    candidate.line_start,
                    candidate.line_end,
                    candidate.repeats,
                )
                self._tally.add(label_source(reason, "windows"), candidate.place, *hit)


def label_source(label: str, detector: str) -> HitKind:
    return HitKind(tag_of(label), label, detector, identifies=False, by_rule=False)

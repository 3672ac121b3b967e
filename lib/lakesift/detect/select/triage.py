"""Picks the candidates that BERT must read. On the others, its understudy's word stands.

A passage is worth reading by the chance that BERT would overturn a guess, times what that would
change in the document's row. It is read if that outweighs its length.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from lakesift.detect.decide.decision import DecisionWeights
from lakesift.detect.decide.questions import tier_of, tipping_point
from lakesift.detect.evidence.scores import Views, evidence_logits, name_logits
from lakesift.detect.networks.understudy import Understudy
from lakesift.detect.select.candidates import NAME_TAGGER, Candidate, Presence, label_source
from lakesift.models.labels import COLUMN, DESCRIBING_LABELS, SENSITIVE_COLUMNS, TOPIC_COLUMNS
from lakesift.vocabulary import SENSITIVE_TAGS, Policy, Tier

# BERT's evidence lies around the understudy's in a logistic distribution of this scale.
_SPREAD = 0.6
_FURTHER_TAG_SPREAD = 1.2  # of a passage's tags but the likeliest, which no blend has shrunk
_DISPUTED = -1.0  # the least logit of the window model's best passage for a label that it sees
# What a change is worth, in characters for BERT to read.
_SENSITIVE, _IDENTIFIED = 30_000, 6000
_SENSITIVE_TAG, _SENSITIVE_LINE = 8000, 400
_DESCRIBING_TAG, _DESCRIBING_LINE, _NAME_LINE = 700, 200, 1000
_TOPIC, _ONLY_TOPIC = 400, 5000  # the second is shared among the document's passages
_FEW_PASSAGES = 100  # in a longer document, a line's worth shrinks in proportion
_CONFIRMATION = 1000  # of the fact that makes a document sensitive, however clear
_OVERHEAD = 30  # of reading a passage, in characters
_TAGGING = (*SENSITIVE_TAGS, *DESCRIBING_LABELS)
_TAGGING_COLUMNS = [COLUMN[label] for label in _TAGGING]
_SOURCES = [label_source(label, "") for label in _TAGGING]


@dataclass(frozen=True)
class Triage:
    understudy: Understudy
    policy: Policy
    decision: DecisionWeights
    moved: Mapping[str, Tier] = field(default_factory=dict)  # the setting `detection.tiers`

    def sort(
        self,
        candidates: Sequence[Candidate],
        texts: Sequence[str],
        who: Presence,
        passages: int,
        most: int,
    ) -> tuple[list[int], np.ndarray]:
        """Which of one document's candidates BERT should read, and the guesses for them all."""
        guesses = self.understudy.logits(texts)
        views = Views.of(candidates, guesses)
        logits = evidence_logits(views, self.decision.blends, self.policy)
        seen = (views.window > 0) & (views.window == views.window.max(axis=0))
        logits[seen] = np.maximum(logits[seen], _DISPUTED)
        worth = _worth(logits[:, TOPIC_COLUMNS], _TOPIC + _ONLY_TOPIC / max(passages, 1))
        if who.anyone:
            names, decision = self._names(candidates, guesses), self.decision
            share = _FEW_PASSAGES / max(passages, _FEW_PASSAGES)
            tags = logits[:, _TAGGING_COLUMNS]
            are_facts = np.array([tier_of(own, self.moved) == "sensitive" for own in _SOURCES])
            facts = tags[:, are_facts]
            if tier_of(NAME_TAGGER, self.moved) == "sensitive":
                facts = np.hstack([facts, names])
            if facts.size:
                worth += self._facts_worth(facts, passages, share)
            worth += _worth(tags[:, ~are_facts], _DESCRIBING_TAG, share * _DESCRIBING_LINE)
            worth += _worth(names, 0, share * _NAME_LINE)
            if not who.surely:
                tipping = tipping_point(decision.identified, decision.identified_from, passages)
                worth += _worth(names - tipping, _IDENTIFIED)
        rows = np.flatnonzero(worth > [len(text) + _OVERHEAD for text in texts])
        worth[logits[:, SENSITIVE_COLUMNS].max(axis=1).argmax()] = np.inf  # never crowded out
        return sorted(rows[np.argsort(-worth[rows], kind="stable")[:most]].tolist()), guesses

    def _facts_worth(self, facts: np.ndarray, passages: int, share: float) -> np.ndarray:
        decision, best = self.decision, facts.max(axis=1, keepdims=True)
        tier = best - tipping_point(decision.sensitive, decision.sensitive_from, passages)
        facts = np.where(facts == best, facts, facts * (_SPREAD / _FURTHER_TAG_SPREAD))
        if_sensitive = _worth(facts, _SENSITIVE_TAG, share * _SENSITIVE_LINE)
        if_sensitive[best.argmax()] += _CONFIRMATION
        return _worth(tier, _SENSITIVE) + expit(tier.max() / _SPREAD) * if_sensitive

    def _names(self, candidates: Sequence[Candidate], guesses: np.ndarray) -> np.ndarray:
        """A column with the logit of each candidate's likeliest name."""
        best = np.full(len(candidates), -np.inf)
        rows = np.repeat(np.arange(len(candidates)), [len(c.names) for c in candidates])
        np.maximum.at(best, rows, name_logits(candidates, guesses, self.decision.blends))
        return best[:, None]


def _worth(logits: np.ndarray, of_document: float, of_line: float = 0) -> np.ndarray:
    """Of asking about each row, where each column is a question that 0 divides into yes and no.

    An answer changes the document's only if no other passage says yes.
    """
    chances = expit(logits / _SPREAD)
    ranked = np.sort(chances, axis=0)
    rivals = np.where(chances == ranked[-1], ranked[-2] if len(ranked) > 1 else 0, ranked[-1])
    return (np.minimum(chances, 1 - chances) * (of_document * (1 - rivals) + of_line)).sum(axis=1)

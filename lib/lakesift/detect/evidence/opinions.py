"""Adds the second opinions, BERT's or its understudy's, to what the screen found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lakesift.detect.evidence.hit_counts import LIKELY, HitCounts
from lakesift.detect.evidence.scores import Blends, Views, evidence_logits, name_logits
from lakesift.detect.screen.document import Screened
from lakesift.detect.select.candidates import NAME_TAGGER, label_source
from lakesift.models.labels import COLUMN, DESCRIBING_LABELS, LABELS, NAMED, TOPIC_COLUMNS
from lakesift.vocabulary import SENSITIVE_TAGS, TOPICS, Policy

JUDGES = ("windows", "understudy", "bert")  # the detectors that judge whole passages
# The least score of a hit. The other labels are no tags, and give none.
_LEAST = dict.fromkeys(SENSITIVE_TAGS, 0.01) | dict.fromkeys(DESCRIBING_LABELS, 0.1)
_FAINTEST = np.array([_LEAST.get(label, np.inf) for label in LABELS])
_SOURCES = [[label_source(label, judge) for judge in JUDGES] for label in LABELS]
_NAME_SOURCES = [
    NAME_TAGGER,
    *(NAME_TAGGER._replace(detector=f"name-tagger+{j}") for j in JUDGES[1:]),
]


@dataclass(frozen=True)
class Evidence:
    tally: HitCounts
    topics: dict[str, float]  # the likely ones, each with the sum of its passages' scores


def gather(
    documents: Sequence[Screened], answers: np.ndarray, policy: Policy, blends: Blends
) -> list[Evidence]:
    """`answers` has BERT's logits for all the documents' passages, or for none."""
    tallies = [screened.tally.copy() for screened in documents]
    candidates = [candidate for screened in documents for candidate in screened.candidates]
    owners = np.repeat(np.arange(len(documents)), [len(s.candidates) for s in documents])
    opinions, judges = second_opinions(documents, answers)
    scores = expit(evidence_logits(Views.of(candidates, opinions), blends, policy))
    tally_of = [tallies[owner] for owner in owners.tolist()]

    owned = np.array([policy == "cautious" or not c.place.about_nobody for c in candidates], bool)
    hits = np.nonzero((scores >= _FAINTEST) & owned[:, None])
    for row, column, score, judge in zip(
        *(part.tolist() for part in (*hits, scores[hits], judges[hits])), strict=True
    ):
        candidate, source = candidates[row], _SOURCES[column][judge]
        lines = candidate.line_start, candidate.line_end, candidate.repeats
        tally_of[row].add(source, candidate.place, score, *lines)
    name_scores = iter(expit(name_logits(candidates, opinions, blends)).tolist())
    named_by = judges[:, COLUMN[NAMED]].tolist()
    for tally, candidate, judge in zip(tally_of, candidates, named_by, strict=True):
        for _, first, last in candidate.names:
            lines = first, last, candidate.repeats
            tally.add(_NAME_SOURCES[judge], candidate.place, next(name_scores), *lines)

    topics, strengths = scores[:, TOPIC_COLUMNS], np.zeros((len(documents), len(TOPICS)))
    for own, screened in zip(strengths, documents, strict=True):
        for topic, strength in screened.topics:
            own[TOPICS.index(topic)] += strength
    np.add.at(strengths, owners, np.where(topics >= LIKELY, topics, 0))
    return [
        Evidence(tally, {topic: s for topic, s in zip(TOPICS, own, strict=True) if s})
        for tally, own in zip(tallies, strengths.tolist(), strict=True)
    ]


def second_opinions(
    documents: Sequence[Screened], answers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The best second opinion on each candidate and label, and which of JUDGES spoke last."""
    shape = sum(len(screened.candidates) for screened in documents), len(LABELS)
    guessed, answered = np.full((2, *shape), np.nan, np.float32)
    start = first_answer = 0
    for screened in documents:
        if screened.guesses is not None:
            guessed[start : start + len(screened.guesses)] = screened.guesses
        if len(answers) and (count := len(screened.passages)):
            answered[start : start + count] = answers[first_answer : first_answer + count]
            first_answer += count
        start += len(screened.candidates)
    unanswered = np.isnan(answered)
    return np.where(unanswered, guessed, answered), np.where(unanswered, ~np.isnan(guessed), 2)

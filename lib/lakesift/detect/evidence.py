"""Adds BERT's answers to what the screen found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, isnan, log

import numpy as np
from scipy.special import expit

from lakesift.detect.candidates import NAME_TAGGER, Candidate, label_source
from lakesift.detect.passages import tidy
from lakesift.detect.reader import ABSENT
from lakesift.detect.screen import Screened
from lakesift.detect.tally import LIKELY, Tally
from lakesift.models.labels import (
    COLUMN,
    DESCRIBING_COLUMNS,
    DESCRIBING_LABELS,
    FACT,
    LABELS,
    NAMED,
    SENSITIVE_COLUMNS,
    TOPIC_COLUMNS,
)
from lakesift.words import SENSITIVE_TAGS, TOPIC_OF_TAG, TOPICS, Policy

# The least score of a hit. The other labels are no tags, and give none.
_LEAST = dict.fromkeys(SENSITIVE_TAGS, 0.01) | dict.fromkeys(DESCRIBING_LABELS, 0.1)
_FAINTEST = np.array([_LEAST.get(label, np.inf) for label in LABELS])
_SOURCES = [(label_source(label, "windows"), label_source(label, "bert")) for label in LABELS]
_DESCRIBING_LEAN = 1.0  # in log-odds; these labels are rare in training, and come out too shy
_WINDOW_SHARES = np.array([0.0 if label == NAMED else 0.3 for label in LABELS])
_TOPIC_SHARE, _TOPIC_LEAD = 0.25, 3.0
_TOPIC_OF_COLUMN = [COLUMN[f"topic:{TOPIC_OF_TAG[tag]}"] for tag in SENSITIVE_TAGS]
_NUMERIC_FIELD = re.compile(r"[^:]{1,40}:[\W\d]*")
_PLACE_COLUMNS = [COLUMN["birthplace"], COLUMN["nationality"]]
_NO_PLACE = -4.0  # a lower logit gives no hit as it is
_CONFIRMED_NAME = NAME_TAGGER._replace(detector="name-tagger+bert")


@dataclass(frozen=True)
class Evidence:
    tally: Tally
    topics: dict[str, float]  # the likely ones, each with the sum of its passages' scores


def gather(
    documents: Sequence[Screened], answers: np.ndarray, policy: Policy, name_blend: list[float]
) -> list[Evidence]:
    """`answers` has BERT's logits for the documents' passages; the window model fills its gaps."""
    tallies = [screened.tally.copy() for screened in documents]
    candidates = [candidate for screened in documents for candidate in screened.candidates]
    owners = np.repeat(np.arange(len(documents)), [len(s.candidates) for s in documents])
    logits, answered = _blend(documents, candidates, answers)
    # A cell in a person's own row need not say who it is about, so its topic counts for half.
    topic_weights = [1 if policy == "cautious" else c.place.about_people / 2 for c in candidates]
    scores = expit(_as_evidence(logits, np.array(topic_weights)))
    tally_of = [tallies[owner] for owner in owners.tolist()]

    hits = np.nonzero(scores >= _FAINTEST)
    for row, column, score, by_bert in zip(
        *(part.tolist() for part in (*hits, scores[hits], answered[hits])), strict=True
    ):
        candidate, source = candidates[row], _SOURCES[column][by_bert]
        tally_of[row].add(source, candidate.place, score, candidate.line_start, candidate.line_end)
    opinions = np.where(answered, logits, np.nan)[:, COLUMN[NAMED]].tolist()
    for tally, candidate, opinion in zip(tally_of, candidates, opinions, strict=True):
        _add_names(tally, candidate, opinion, name_blend)

    topics, strengths = scores[:, TOPIC_COLUMNS], np.zeros((len(documents), len(TOPICS)))
    np.add.at(strengths, owners, np.where(topics >= LIKELY, topics, 0))
    return [
        Evidence(tally, {topic: s for topic, s in zip(TOPICS, own, strict=True) if s})
        for tally, own in zip(tallies, strengths.tolist(), strict=True)
    ]


def _blend(
    documents: Sequence[Screened], candidates: list[Candidate], answers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' logits, and where BERT had a say in them."""
    logits = np.array([c.logits for c in candidates], np.float32).reshape(-1, len(LABELS))
    theirs = np.full(logits.shape, np.nan, np.float32)
    if len(answers):
        theirs[[n < len(s.passages) for s in documents for n in range(len(s.candidates))]] = answers
    answered = ~np.isnan(theirs)
    # The two models err on different passages, so the window model keeps a vote.
    share = np.where(logits == ABSENT, 0, _WINDOW_SHARES)
    logits = np.where(answered, theirs + share * (logits - theirs), logits)
    # A date of birth reads much like a place of birth, but a place is never a number.
    for row in np.flatnonzero(logits[:, _PLACE_COLUMNS].max(axis=1) > _NO_PLACE):
        if _NUMERIC_FIELD.fullmatch(tidy(candidates[row].text)):
            logits[row, _PLACE_COLUMNS] = ABSENT
    return logits, answered


def _add_names(tally: Tally, candidate: Candidate, opinion: float, blend: list[float]) -> None:
    """`opinion` is BERT's logit that the passage names somebody, or NaN."""
    own_weight, bert_weight, bias = blend
    for score, first, last in candidate.names:
        source = NAME_TAGGER
        if not isnan(opinion):
            # BERT speaks of the passage, so its yes is for the likeliest name there.
            theirs = opinion if score == max(candidate.names)[0] else min(opinion, 0)
            ours = -log(1 / min(score, 0.999) - 1)
            source = _CONFIRMED_NAME
            score = 1 / (1 + exp(-(own_weight * ours + bert_weight * theirs + bias)))
        tally.add(source, candidate.place, score, first, last)


def _as_evidence(logits: np.ndarray, topic_weights: np.ndarray) -> np.ndarray:
    """Turn the sensitive columns into evidence for their tags. At weight 1 a topic is enough."""
    logits = logits.copy()
    tags, fact = logits[:, SENSITIVE_COLUMNS], logits[:, COLUMN[FACT], None]
    # "Is it a fact about a person" saw seven times the examples, and speaks for the likeliest tag.
    likeliest = tags == tags.max(axis=1, keepdims=True)
    tags[:] = np.where(likeliest, (tags + fact) / 2, np.minimum(tags, fact))
    # A fact is doubtful in a passage that is not on its topic. The topic alone proves little.
    topics = logits[:, _TOPIC_OF_COLUMN]
    tags += _TOPIC_SHARE * np.minimum(topics - tags, _TOPIC_LEAD) * (topics != ABSENT)
    logits[:, DESCRIBING_COLUMNS] += _DESCRIBING_LEAN
    if topic_weights.any():
        for topic in TOPICS:
            columns = [COLUMN[tag] for tag in SENSITIVE_TAGS if TOPIC_OF_TAG[tag] == topic]
            # Three tags share the topic `politics`. It goes to the one that the text leans to.
            rows, leaning = np.arange(len(logits)), np.take(columns, logits[:, columns].argmax(1))
            lead = logits[:, COLUMN[f"topic:{topic}"]] - logits[rows, leaning]
            logits[rows, leaning] += topic_weights * np.maximum(lead, 0)
    return logits

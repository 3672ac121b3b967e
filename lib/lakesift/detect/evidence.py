"""Adds BERT's answers to what the screen found."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from lakesift.detect.candidates import NAME_TAGGER, label_source
from lakesift.detect.reader import ABSENT
from lakesift.detect.screen import Screened
from lakesift.detect.tally import LIKELY, Place, Source, Tally
from lakesift.models.labels import (
    COLUMN,
    DESCRIBING_COLUMNS,
    FACT,
    LABELS,
    NAMED,
    SENSITIVE_COLUMNS,
    TOPIC_COLUMNS,
)
from lakesift.words import SENSITIVE_TAGS, TOPIC_OF_TAG, TOPICS, Policy

_FAINTEST = 0.01
_DESCRIBING_LEAN = 1.0  # in log-odds; these labels are rare in training, and come out too shy
_WINDOW_SHARES = np.array([0.0 if label == NAMED else 0.3 for label in LABELS])
_TOPIC_SHARE, _TOPIC_LEAD = 0.25, 3.0
_TOPIC_OF_COLUMN = [COLUMN[f"topic:{TOPIC_OF_TAG[tag]}"] for tag in SENSITIVE_TAGS]
_NUMERIC_FIELD = re.compile(r"[^:]{1,40}:[\W\d]*")
_PLACE_COLUMNS = [COLUMN["birthplace"], COLUMN["nationality"]]
_CONFIRMED_NAME = NAME_TAGGER._replace(detector="name-tagger+bert")
_TAG_COLUMNS = [COLUMN[x] for x in LABELS[SENSITIVE_COLUMNS.start :] if x not in (FACT, NAMED)]


@dataclass(frozen=True)
class Evidence:
    tally: Tally
    topics: dict[str, float]  # the likely ones, each with the sum of its passages' scores


def gather(
    screened: Screened, answers: np.ndarray, policy: Policy, name_blend: list[float]
) -> Evidence:
    """`answers` has BERT's logits for `screened.passages`; the window model fills its gaps."""
    tally, candidates = screened.tally.copy(), screened.candidates
    if not candidates:
        return Evidence(tally, {})
    logits = np.array([candidate.logits for candidate in candidates])
    answered = ~np.isnan(answers) if len(answers) else np.zeros(logits.shape, bool)
    if len(answers):
        # The two models err on different passages, so the window model keeps a vote.
        share = np.where(logits == ABSENT, 0, _WINDOW_SHARES)
        logits = np.where(answered, answers + share * (logits - answers), logits)
    # A date of birth reads much like a place of birth, but a place is never a number.
    for row, candidate in enumerate(candidates):
        if _NUMERIC_FIELD.fullmatch(candidate.text):
            logits[row, _PLACE_COLUMNS] = ABSENT
    # A cell in a person's own row need not say who it is about, so its topic counts for half.
    topic_weights = [1 if policy == "cautious" else c.place.about_people / 2 for c in candidates]
    scores = expit(_as_evidence(logits, np.array(topic_weights)))
    found: dict[tuple[Source, Place], list[tuple[float, int, int]]] = defaultdict(list)
    for row, index in zip(*np.nonzero(scores[:, _TAG_COLUMNS] >= _FAINTEST), strict=True):
        candidate, column = candidates[row], _TAG_COLUMNS[index]
        if scores[row, column] >= 0.1 or LABELS[column] in SENSITIVE_TAGS:
            source = label_source(LABELS[column], "bert" if answered[row, column] else "windows")
            hit = scores[row, column], candidate.line_start, candidate.line_end
            found[source, candidate.place].append(hit)
    own_weight, bert_weight, bias = name_blend
    for row, candidate in enumerate(candidates):
        for score, first, last in candidate.names:
            source = NAME_TAGGER
            if answered[row, COLUMN[NAMED]]:
                blend = own_weight * logit(min(score, 0.999)) + bias
                # BERT speaks of the passage, so its yes is for the likeliest name there.
                opinion = logits[row, COLUMN[NAMED]]
                opinion = opinion if score == max(candidate.names)[0] else min(opinion, 0)
                source, score = _CONFIRMED_NAME, expit(blend + bert_weight * opinion)
            found[source, candidate.place].append((score, first, last))
    for (source, place), hits in found.items():
        tally.add(source, place, *zip(*hits, strict=True))
    topics = scores[:, TOPIC_COLUMNS]
    strengths = np.where(topics >= LIKELY, topics, 0).sum(axis=0).tolist()
    return Evidence(tally, {t: s for t, s in zip(TOPICS, strengths, strict=True) if s})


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

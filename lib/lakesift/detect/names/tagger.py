"""Finds people's names: a learned tagger, backed by salutation, signature and header rules."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from lakesift.detect.names import word_kinds as kind
from lakesift.detect.names.word_model import Words
from lakesift.detect.networks.exact import exact_product

REACH = 4  # tokens on each side that the tagger sees
GAP = "\n" * (REACH + 1)  # neither the tagger nor a rule sees across this
FAINTEST = 0.025  # a weaker score is not worth BERT's second opinion
# In log-odds: a rule tips a doubtful word, and cannot make a name of any word.
_ANNOUNCED, _NAMESAKE, _SEEN_AS_NAME = 2.0, -4.0, 2.0
_CLEAR = 3.0
_HOPELESS = logit(FAINTEST) - _SEEN_AS_NAME - 0.1
_AT_ONCE = 256  # words; their windows fit the processor's cache
_OFFSETS = np.arange(2 * REACH + 1)
_LINE_BREAKS = np.zeros(REACH, np.int64)

Product = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, slots=True)
class Names:
    """Runs of words that may be a name, in order."""

    starts: np.ndarray
    ends: np.ndarray
    scores: np.ndarray

    def take(self, index: np.ndarray) -> "Names":
        return Names(self.starts[index], self.ends[index], self.scores[index])


def find_names(words: Words, weights: dict[str, np.ndarray], text_starts: np.ndarray) -> Names:
    """The words may be those of several texts, which start at these offsets, with GAP between."""
    kinds = words.kinds[words.index]
    places = np.flatnonzero(kinds & kind.MAY_BE_NAME)
    rules = np.where(_announced(kinds), _ANNOUNCED, _NAMESAKE * _namesakes(kinds))[places]
    # Few words come near being a name, and only their scores have to be exact.
    near = _tag(words, places, weights, np.matmul) + rules > _HOPELESS
    places = places[near]
    logits = _tag(words, places, weights, exact_product) + rules[near]
    # A rare word that is clearly a name once is likely one wherever it stands in the same text.
    texts = np.searchsorted(text_starts, words.starts[places], "right")
    rows = words.index[places] + texts * len(words.kinds)
    known = rows[(logits > _CLEAR) & (kinds[places] & kind.ORDINARY == 0)]
    if len(known):
        logits[np.isin(rows, known) & (logits < _CLEAR - _SEEN_AS_NAME)] += _SEEN_AS_NAME
    scores = expit(logits).round(3)
    hits, scores = places[scores >= FAINTEST], scores[scores >= FAINTEST]
    if not len(hits):
        return Names(hits, hits, scores)
    clear = scores >= 0.3  # a faint neighbour does not become part of a clear name
    apart = (hits[1:] - hits[:-1] > 1) | (clear[1:] != clear[:-1])
    opens = np.flatnonzero(np.concatenate([[True], apart]))
    return Names(
        words.starts[hits[opens]],
        np.maximum.reduceat(words.ends[hits], opens),
        np.maximum.reduceat(scores, opens),
    )


def _tag(
    words: Words, places: np.ndarray, weights: dict[str, np.ndarray], product: Product
) -> np.ndarray:
    logits = np.empty(len(places), np.float32)
    padded = np.concatenate([_LINE_BREAKS, words.index, _LINE_BREAKS])
    for first in range(0, len(places), _AT_ONCE):
        around = padded[places[first : first + _AT_ONCE, None] + _OFFSETS]
        windows = words.name_vectors.take(around, axis=0).reshape(len(around), -1)
        hidden = np.maximum(product(windows, weights["name1.weight"].T) + weights["name1.bias"], 0)
        logits[first : first + _AT_ONCE] = product(hidden, weights["name2.weight"][0])
    return logits + weights["name2.bias"]


def _namesakes(kinds: np.ndarray) -> np.ndarray:
    """Which tokens are in a run of capitalised words that a word such as "GmbH" opens or closes."""
    result = np.zeros(len(kinds), bool)
    for marker, step in ((kind.BEFORE_NAMESAKE, 1), (kind.AFTER_NAMESAKE, -1)):
        places = np.flatnonzero(kinds & marker) + step
        for _ in range(3 if len(places) else 0):
            places = places[(places >= 0) & (places < len(kinds))]
            places = places[kinds[places] & kind.CAPITALISED > 0]
            result[places] = True
            places += step
    return result


def _announced(kinds: np.ndarray) -> np.ndarray:
    """Which tokens stand where a letter or a form puts a name, and look like one."""
    announced = np.zeros(len(kinds), bool)
    words = np.flatnonzero(kinds & kind.WORD)
    cues = np.flatnonzero(kinds[words[:-1]] & (kind.TITLE | kind.CLOSING | kind.HEADER))
    if len(cues):
        cue, word = words[cues], words[cues + 1]
        before, between, gap = kinds[cue], kinds[word - 1], word - cue - 1
        salutation = (before & kind.TITLE > 0) & (gap == (between & kind.DOT > 0))
        signature = (before & kind.CLOSING > 0) & (between & kind.LINE_BREAK > 0) & (gap <= 4)
        header = (before & kind.HEADER > 0) & (between & kind.COLON > 0) & (gap == 1)
        word = word[salutation | signature | header]
        for _ in range(3):  # the given names, which may be ordinary words, and the surname
            word = word[word < len(kinds)]
            word = word[kinds[word] & kind.CAPITALISED > 0]
            announced[word] |= kinds[word] & kind.ORDINARY == 0
            word = word + 1
    return announced

"""Runs the cheap detectors over a piece of text: identifiers, names and the window model."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from lakesift.detect.evidence.hit_counts import LIKELY
from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.allowed import blanked
from lakesift.detect.identifiers.custom import Span
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.names import word_kinds
from lakesift.detect.names.tagger import GAP, REACH, Names, find_names
from lakesift.detect.names.word_model import CUE_WIDTH, WordModel, Words
from lakesift.detect.networks.tfidf import TfidfNet, columns_of
from lakesift.detect.tables.column_rules import ColumnRules
from lakesift.detect.tables.model import TableModel
from lakesift.detect.text.tokens import FAMILY
from lakesift.models.bundle import Bundle
from lakesift.models.labels import LABELS
from lakesift.settings.detection import Detection
from lakesift.vocabulary import IDENTIFYING_TAGS

ABSENT = -9.0  # the logit of a label that a model does not have
_MARK_OF_TAG = {tag: CUE_WIDTH + index for index, tag in enumerate(IDENTIFYING_TAGS)}
NAME_MARK = _MARK_OF_TAG["name"]
IDENTITY_MARKS = slice(CUE_WIDTH, None)
_WIDTH_STEP = 8  # tokens; passages of about one length are taken together


@dataclass(frozen=True, slots=True)
class Reading:
    """What was found in some texts, and a row of `marks` for each of their passages.

    Offsets count in `text`, which holds them all, with allowed words blanked. Each gap between two
    is a passage without words.
    """

    text: str
    text_starts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    worded: np.ndarray  # which passages have a word in them
    matches: list[Match]
    names: Names
    terms: np.ndarray
    term_passages: np.ndarray
    marks: np.ndarray  # the word model's cues, then the best score for each identifying tag

    def passage_of(self, offsets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, offsets, "right") - 1

    def text_of(self, offsets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.text_starts, offsets, "right") - 1


class PassageFeatures:
    def __init__(self, bundle: Bundle, detection: Detection) -> None:
        self.finder = IdentifierFinder(detection)
        self.tables = TableModel(bundle, self.name_scores, detection.tiers)
        self._words = WordModel(bundle)
        self.lexicon = self._words.lexicon

    def under(self, detection: Detection, columns: ColumnRules) -> "PassageFeatures":
        """With other settings, and the same models."""
        reader = copy(self)
        reader.finder = IdentifierFinder(detection)
        reader.tables = self.tables.under(detection.tiers, columns)
        return reader

    def read(self, text: str, passage_starts: Sequence[int]) -> Reading:
        """`text` must be normalised."""
        return self.read_all([text], [passage_starts])

    def read_all(
        self,
        texts: Sequence[str],
        passage_starts: Sequence[Sequence[int]],
        found: Sequence[list[Match]] | None = None,
    ) -> Reading:
        """Finds in each text what `read` would. For short ones, that takes far less time.

        `found` has each text's identifiers, if they were sought before parts of it were blanked.
        """
        text, offset = GAP.join(texts), 0
        offsets: list[int] = []
        cuts: list[int] = []
        matches: list[Match] = []
        found = found or [self.finder.find(own) for own in texts]
        for own, own_starts, own_matches in zip(texts, passage_starts, found, strict=True):
            offsets.append(offset)
            cuts += [offset + start for start in (*own_starts, len(own))]
            matches += [Match(offset + m[0], offset + m[1], *m[2:]) for m in own_matches]
            offset += len(own) + len(GAP)
        text_starts, starts, ends = np.array(offsets), np.array(cuts[:-1]), np.array(cuts[1:])
        words = self._words.read(text)
        names = self._names(text, words, matches, text_starts)
        if self.finder.has_allow_list and (spans := self._allowed(text, matches, names)):
            text = blanked(text, spans)
            words = self._words.read(text)
        is_word = words.kinds[words.index] & word_kinds.WORD > 0
        sizes = np.diff(np.searchsorted(words.starts, starts), append=len(words.starts))
        passages = np.repeat(np.arange(len(starts)), sizes)
        marks = np.zeros((len(starts), CUE_WIDTH + len(IDENTIFYING_TAGS)), np.float32)
        marks[sizes > 0, :CUE_WIDTH] = _strongest_cues(words, sizes[sizes > 0])
        rows, passages = words.index[is_word], passages[is_word]
        worded = np.bincount(passages, minlength=len(starts)) > 0
        terms = words.terms[rows]
        reading = Reading(
            text, text_starts, starts, ends, worded, matches, names, terms, passages, marks
        )
        np.maximum.at(marks[:, NAME_MARK], reading.passage_of(names.starts), names.scores)
        if marked := [match for match in matches if match.tag in _MARK_OF_TAG]:
            places = reading.passage_of(np.array([match.start for match in marked]))
            columns = np.array([_MARK_OF_TAG[match.tag] for match in marked])
            np.maximum.at(marks, (places, columns), [match.score for match in marked])
        return reading

    def name_scores(self, values: Sequence[str]) -> np.ndarray:
        """How likely each short text, such as a table's cell, is a person's name."""
        gap = "\n" * REACH  # so that no cell is another's context
        text = gap.join(values)
        starts = np.cumsum([0, *(len(value) + len(gap) for value in values)])
        names = self._names(text, self._words.read(text), [], starts[:1])
        scores = np.zeros(len(values), np.float32)
        np.maximum.at(scores, np.searchsorted(starts, names.starts, "right") - 1, names.scores)
        return scores

    def is_surname(self, word: str) -> bool:
        return bool(self._words.lexicon(word) & FAMILY)

    def _names(
        self, text: str, words: Words, matches: list[Match], text_starts: np.ndarray
    ) -> Names:
        names = find_names(words, self._words.weights, text_starts)
        # A street, or a mailbox, may be called after somebody.
        spans = [(m.start, m.end) for m in matches if m.tag in ("location", "online-id")]
        if spans and len(names.starts):
            starts, ends = np.array(spans).T
            before = np.searchsorted(starts, names.starts, "right") - 1
            names = names.take((before < 0) | (names.ends > ends[before]))
        if self.finder.has_allow_list and len(names.starts):
            rest, allowed = blanked(text, self.finder.allowed_spans(text)), self.finder.allowed
            kept = [
                any(map(str.isalpha, rest[start:end])) and not allowed(text[start:end])
                for start, end in zip(names.starts, names.ends, strict=True)
            ]
            names = names.take(np.array(kept, bool))
        return names

    def _allowed(self, text: str, matches: list[Match], names: Names) -> list[Span]:
        """What no model may read. To allow Mercedes takes nothing from Mercedes Ortega."""
        clear = names.take(names.scores >= LIKELY)
        named = zip(clear.starts.tolist(), clear.ends.tolist(), strict=True)
        found = (match[:2] for match in matches if match.tag in _MARK_OF_TAG)
        return self.finder.allowed_spans(text, chain(named, found))


def _strongest_cues(words: Words, sizes: np.ndarray) -> np.ndarray:
    """For each run of so many tokens. It is `np.maximum.reduceat`, which is slow across rows."""
    firsts, strongest = np.cumsum(sizes) - sizes, np.empty((len(sizes), CUE_WIDTH), np.float32)
    widths = -(-sizes // _WIDTH_STEP) * _WIDTH_STEP
    for width in np.unique(widths).tolist():
        runs = np.flatnonzero(widths == width)
        places = firsts[runs] + np.minimum(np.arange(width)[:, None], sizes[runs] - 1)
        strongest[runs] = words.cues.take(words.index[places], axis=0).max(axis=0)
    return strongest


def window_logits(net: TfidfNet, reading: Reading) -> np.ndarray:
    """The window model's view of each passage, with one column for each of LABELS."""
    counts = net.vocabulary.count(reading.terms, reading.term_passages, len(reading.starts))
    if net.window_lines == (1,):
        logits = net.logits(counts, reading.marks)
    else:  # no window may hold a gap, or passages of two texts
        logits = np.zeros((len(reading.starts), len(net.labels)), np.float32)
        firsts = [*reading.passage_of(reading.text_starts), len(logits) + 1]
        for rows in (slice(first, following - 1) for first, following in pairwise(firsts)):
            logits[rows] = net.rolling_logits(counts[rows], reading.marks[rows])
    logits = logits.round(3)
    if net.labels != LABELS:
        own, ours = columns_of(net.labels, LABELS)
        logits, theirs = np.full((len(logits), len(LABELS)), ABSENT, np.float32), logits
        logits[:, ours] = theirs[:, own]
    logits[~reading.worded] = ABSENT
    return logits

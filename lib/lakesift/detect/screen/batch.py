"""Runs the cheap detectors over many pieces of text at once, and deals out what they found.

An array operation on one short text takes as long as on a hundred. So all array work is done here,
and what follows for each document handles only its few hits.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lakesift.detect.evidence.match import Match
from lakesift.detect.names.numbered import without_digits
from lakesift.detect.networks.tfidf import TfidfNet, Vocabulary
from lakesift.detect.screen.features import (
    IDENTITY_MARKS,
    NAME_MARK,
    PassageFeatures,
    Reading,
    window_logits,
)
from lakesift.detect.screen.machine import discount_machine_text
from lakesift.detect.screen.pieces import TextChunk, model_input
from lakesift.detect.screen.source_lines import SourceLines
from lakesift.detect.select.candidate_reasons import candidate_reasons
from lakesift.detect.select.candidates import Candidate
from lakesift.detect.text.language import CLOSE_RELATIVES, Stretch, language_stretches
from lakesift.models.labels import MARK_COLUMNS

_NEAR = 3  # passages from a person to a fact that is likely theirs


Located = tuple[Match, int, int, np.ndarray]  # its first and last line, and those that repeat it


class Survey(NamedTuple):
    """What was found in one piece. It does not depend on the pieces that were read with it."""

    passages: int
    candidates: list[Candidate]
    matches: list[Located]
    terms: np.ndarray  # of every word
    known_terms: np.ndarray  # the distinct ones that the document model knows, with...
    known_counts: np.ndarray  # ...how often each occurs
    marks: np.ndarray  # the best of each window label and identifying tag
    stretches: list[Stretch]


@dataclass(frozen=True)
class BatchScreener:
    reader: PassageFeatures
    windows: TfidfNet
    vocabulary: Vocabulary  # the document model's
    languages: frozenset[str]  # that the models have learned
    foreign_facts: bool  # may a passage in another language state any
    every_passage: bool  # is a candidate, with or without a claim

    def survey(self, pieces: Sequence[TextChunk]) -> list[Survey]:
        inputs = [model_input(piece, self.reader.finder) for piece in pieces]
        texts, wordings, starts, matches, _ = zip(*inputs, strict=True)
        reading = self.reader.read_all([wording.text for wording in wordings], starts, matches)
        logits, lines = window_logits(self.windows, reading), SourceLines(reading, pieces, inputs)
        reading, logits = discount_machine_text(self.reader, reading, logits, texts, wordings)
        firsts, owners = reading.passage_of(reading.text_starts), reading.text_of(reading.starts)
        marks = np.hstack(
            [
                expit(np.maximum.reduceat(logits[:, MARK_COLUMNS], firsts)),
                np.maximum.reduceat(reading.marks[:, IDENTITY_MARKS], firsts),
            ]
        )
        counts = self.vocabulary.count(reading.terms, owners[reading.term_passages], len(pieces))
        term_ends = np.searchsorted(reading.term_passages, firsts[1:])
        stretches = [language_stretches(wording.text) for wording in wordings]
        return list(
            map(
                Survey,
                np.add.reduceat(reading.worded * lines.counts(reading.starts), firsts).tolist(),
                self._candidates(reading, logits, lines, pieces, stretches),
                _matches(reading, lines),
                _parts(reading.terms, [0, *term_ends.tolist(), len(reading.terms)]),
                _parts(self.vocabulary.terms[counts.indices], counts.indptr.tolist()),
                _parts(counts.data.astype(np.int64), counts.indptr.tolist()),
                marks,
                stretches,
            )
        )

    def _candidates(
        self,
        reading: Reading,
        logits: np.ndarray,
        lines: SourceLines,
        pieces: Sequence[TextChunk],
        stretches: Sequence[list[Stretch]],
    ) -> list[list[Candidate]]:
        owners, names = reading.text_of(reading.starts), reading.names
        reasons = candidate_reasons(logits, reading.marks[:, NAME_MARK], owners)
        names_in: dict[int, list[tuple[float, int, int]]] = {}
        found = zip(names.scores.tolist(), *lines.of(names.starts, names.ends), strict=True)
        for row, name in zip(reading.passage_of(names.starts).tolist(), found, strict=True):
            names_in.setdefault(row, []).append(name)
        numbered = _numbered_names(reading)
        rows = np.flatnonzero(reading.worded).tolist() if self.every_passage else list(reasons)
        starts, ends = reading.starts[rows], reading.ends[rows]
        candidates: list[list[Candidate]] = [[] for _ in pieces]
        for row, owner, start, end, first, last, own, near, foreign, repeats in zip(
            rows,
            owners[rows].tolist(),
            starts.tolist(),
            ends.tolist(),
            *lines.of(starts, ends),
            logits[rows].tolist(),
            _person_near(reading, lines)[rows].tolist(),
            self._foreign(reading, stretches)[rows].tolist(),
            lines.repeats(starts),
            strict=True,
        ):
            text, place = reading.text[start:end], pieces[owner].place
            text = without_digits(text, numbered[row]) if row in numbered else text
            what = own, names_in.get(row, ()), reasons.get(row, ())
            setting = max(near, place.about_people), foreign, repeats
            candidates[owner].append(Candidate(text, first, last, place, *what, *setting))
        return candidates

    def _foreign(self, reading: Reading, stretches: Sequence[list[Stretch]]) -> np.ndarray:
        """Which passages have their middle in a language that the models have not learned."""
        foreign = np.zeros(len(reading.starts), bool)
        known = self.languages.union(CLOSE_RELATIVES)
        middles = (reading.starts + reading.ends) // 2
        for offset, own in zip(reading.text_starts.tolist(), stretches, strict=True):
            for start, end, language in own:
                if not (self.foreign_facts or language in known):
                    foreign[slice(*np.searchsorted(middles, [offset + start, offset + end]))] = True
        return foreign


def _numbered_names(reading: Reading) -> dict[int, list[str]]:
    """By passage. BERT would not take them for names."""
    names, found = reading.names, defaultdict(list)
    for start, end in zip(names.starts.tolist(), names.ends.tolist(), strict=True):
        if reading.text[end - 1].isdigit():
            found[int(reading.passage_of(np.array(start)))].append(reading.text[start:end])
    return found


def _person_near(reading: Reading, lines: SourceLines) -> np.ndarray:
    """For each passage, the best name or identifier in it or in the few before it."""
    rows = np.flatnonzero(reading.worded)
    own, texts = (
        reading.marks[rows, IDENTITY_MARKS].max(axis=1),
        reading.text_of(reading.starts[rows]),
    )
    near = np.zeros(len(reading.starts), np.float32)
    near[rows] = own
    for step in range(1, _NEAR + 1):
        earlier = own[:-step] * (texts[:-step] == texts[step:])
        near[rows[step:]] = np.maximum(near[rows[step:]], earlier)
    for passages, own_lines, repeats in lines.where_repeated(reading.starts):
        best = np.zeros(len(repeats.read), np.float32)
        np.maximum.at(best, own_lines, reading.marks[passages, IDENTITY_MARKS].max(axis=1))
        near[passages] = repeats.best_before(best, _NEAR)[own_lines]
    return near


def _matches(reading: Reading, lines: SourceLines) -> list[list[Located]]:
    starts, ends = np.array([match[:2] for match in reading.matches], np.int64).reshape(-1, 2).T
    located = list(
        zip(reading.matches, *lines.of(starts, ends), lines.repeats(starts), strict=True)
    )
    bounds = [*np.searchsorted(starts, reading.text_starts).tolist(), len(located)]
    return [located[start:end] for start, end in pairwise(bounds)]


def _parts(values: np.ndarray, bounds: list[int]) -> list[np.ndarray]:
    return [values[start:end] for start, end in pairwise(bounds)]

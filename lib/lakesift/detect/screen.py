"""The cascade's first step: reads all of a document, block by block, and keeps a summary."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lakesift.detect.candidates import Candidate, Shortlist
from lakesift.detect.language import detect_language
from lakesift.detect.normalise import normalise
from lakesift.detect.passages import passage_starts
from lakesift.detect.precedents import Sketch, Sketcher
from lakesift.detect.reader import IDENTITY_MARKS, Reader, Reading, window_logits
from lakesift.detect.tables.screen import TableScreen
from lakesift.detect.tally import LIKELY, SURE, Place, Source, Tally
from lakesift.detect.tfidf import TfidfNet
from lakesift.extract.records import Block, TableBlock, TextBlock
from lakesift.models.labels import LABELS
from lakesift.settings import Settings
from lakesift.words import DESCRIBING_TAGS, IDENTIFYING_TAGS, SENSITIVE_TAGS

DOCUMENT_MARKS = len(LABELS) + len(IDENTIFYING_TAGS)
_NEAR = 4  # lines between a name and an address or number that is taken to be that person's
_LANGUAGE_SAMPLE = 2000
_PIECE = 1 << 17  # characters read at once; the arrays for more would fall out of the cache


@dataclass(frozen=True)
class Screened:
    """All that the later steps need. `candidates` hold text, so this is never stored."""

    tally: Tally
    candidates: tuple[Candidate, ...]
    passages: tuple[str, ...]  # for BERT: the candidates' texts, or none at depth `fast`
    passage_count: int
    lines: int
    language: str | None
    terms: np.ndarray  # the distinct ones, with...
    term_counts: np.ndarray  # ...how often each occurs, as far as the document model knows them
    marks: np.ndarray  # the best of each window label and identifying tag
    sketch: Sketch | None = None  # only for a bundle that has precedents


class Screen:
    def __init__(
        self,
        reader: Reader,
        windows: TfidfNet,
        documents: TfidfNet,
        settings: Settings,
        sketch: bool = False,
    ) -> None:
        self._reader, self._windows, self._vocabulary = reader, windows, documents.vocabulary
        self._confirms = settings.depth != "fast"
        self._tally = Tally(settings.detection.findings_per_tag)
        self._shortlist = Shortlist(self._tally, settings)
        self._tables = TableScreen(reader.finder, reader.name_scores)
        self._sections: dict[str | None, str | None] = {None: None}
        self._counts = np.zeros(len(self._vocabulary.terms) + 1, np.int64)
        self._marks = np.zeros(DOCUMENT_MARKS, np.float32)
        self._lines, self._sample = 0, ""
        self._sketcher = Sketcher() if sketch else None

    def feed(self, block: Block) -> None:
        if isinstance(block, TextBlock):
            text = normalise(block.text)
            count = text.count("\n") + (not text.endswith("\n")) if text else 0
            lines = np.arange(block.line_start, block.line_start + count)
            self._prose(text, lines, Place(block.page, self._section(block.section)), wrapped=True)
        else:
            count = len(block.columns[0]) if block.columns else 0
            self._table(block)
            if self._sketcher:
                self._sketcher.add_headers(block.names)
        self._lines = max(self._lines, block.line_start + count - 1)
        self._tally.end_block()

    def finish(self) -> Screened:
        candidates = self._shortlist.finish()
        seen = np.flatnonzero(self._counts[1:])
        return Screened(
            self._tally,
            candidates,
            tuple(candidate.text for candidate in candidates) if self._confirms else (),
            self._shortlist.passages,
            self._lines,
            detect_language(self._sample),
            self._vocabulary.terms[seen],
            self._counts[1:][seen],
            self._marks,
            self._sketcher.finish() if self._sketcher else None,
        )

    def _section(self, name: str | None) -> str | None:
        if name not in self._sections:
            safe = self._tables.safe_label(name or "")
            self._sections[name] = name if safe else str(len(self._sections))
        return self._sections[name]

    def _table(self, block: TableBlock) -> None:
        result, section = self._tables.feed(block), self._section(block.section)
        for hit in result.hits:
            source = Source(hit.tag, hit.kind, hit.detector, hit.identifies, by_rule=True)
            place = Place(block.page, section, hit.position, hit.name)
            self._tally.add(source, place, np.full(len(hit.lines), hit.score), hit.lines, hit.lines)
        for column in result.prose:
            place = Place(block.page, section, column.position, column.name, column.about_people)
            self._prose(column.text, np.asarray(column.lines), place, wrapped=False)

    def _prose(self, text: str, lines: np.ndarray, place: Place, wrapped: bool) -> None:
        """`lines` has the document's line number for each line of the text."""
        while text:
            cut = _cut(text)
            piece, text = text[:cut], text[cut:]
            if not piece.isspace():
                self._piece(piece, lines, place, wrapped)
            lines = lines[piece.count("\n") :]

    def _piece(self, text: str, lines: np.ndarray, place: Place, wrapped: bool) -> None:
        if len(self._sample) < _LANGUAGE_SAMPLE:
            self._sample += text[:_LANGUAGE_SAMPLE] + "\n"
        reading = self._reader.read(text, passage_starts(text, wrapped))
        logits = window_logits(self._windows, reading)
        breaks = np.flatnonzero(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32) == 10)

        def line_at(offsets: np.ndarray) -> np.ndarray:
            return lines[np.searchsorted(breaks, offsets)]

        if reading.matches:
            spans = np.array([(match.start, match.end - 1) for match in reading.matches])
            named = line_at(reading.names.starts[reading.names.scores >= LIKELY])
            self._identifiers(reading, line_at(spans), named, place)
        self._shortlist.offer(text, reading, logits, line_at, place)
        columns = self._vocabulary.look_up(reading.terms) + 1
        self._counts += np.bincount(columns, minlength=len(self._counts))
        if self._sketcher:
            self._sketcher.add_terms(reading.terms)
        best = np.concatenate([expit(logits.max(axis=0)), reading.marks[:, IDENTITY_MARKS].max(0)])
        np.maximum(self._marks, best, out=self._marks)

    def _identifiers(
        self, reading: Reading, lines: np.ndarray, named: np.ndarray, place: Place
    ) -> None:
        identifying = [match.identifies for match in reading.matches]
        people = np.sort(np.concatenate([named, lines[identifying, 0]]))
        near = np.searchsorted(people, lines[:, 0] - _NEAR) < np.searchsorted(
            people, lines[:, 1] + _NEAR, "right"
        )
        rows = defaultdict(list)
        for row, match in enumerate(reading.matches):
            # Far from anybody, an address or a landline is more likely an organisation's.
            # A form may state a fact far below the name, but then its label must be a sure one.
            stated = match.tag in DESCRIBING_TAGS or (
                match.tag in SENSITIVE_TAGS and match.score >= SURE
            )
            if near[row] or stated or place.about_people:
                rows[Source(match.tag, match.kind, match.detector, match.identifies, True)].append(
                    row
                )
        for source, found in rows.items():
            scores = [reading.matches[row].score for row in found]
            self._tally.add(source, place, scores, lines[found, 0], lines[found, 1])


def _cut(text: str) -> int:
    """Where to end a piece: at a paragraph if there is one, and never inside a line."""
    if len(text) <= 2 * _PIECE:
        return len(text)
    for ending in ("\n\n", ".\n", "\n"):
        if (found := text.find(ending, _PIECE, 2 * _PIECE)) >= 0:
            return found + len(ending)
    return len(text)

"""The cascade's first step: reads all of a document, block by block, and keeps a summary."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from lakesift.detect.evidence.hit_counts import AUTHOR, LIKELY, SURE, HitCounts, HitKind, Place
from lakesift.detect.names.authors import author_field, author_score
from lakesift.detect.networks.precedents import Sketch, Sketcher
from lakesift.detect.screen.batch import BatchScreener, Survey
from lakesift.detect.screen.pieces import TextChunk
from lakesift.detect.select.candidates import Candidate, Shortlist
from lakesift.detect.select.triage import Triage
from lakesift.detect.tables.records import ColumnHit, TableChances
from lakesift.detect.tables.screen import TableScreen
from lakesift.detect.text.normalise import normalise
from lakesift.detect.text.passages import MAX_PASSAGE, tidy
from lakesift.detect.text.shapes import has_many_digits
from lakesift.extract.records import PROPERTIES, Block, TableBlock, TextBlock, line_numbers
from lakesift.models.labels import MARK_COLUMNS
from lakesift.settings import Settings
from lakesift.vocabulary import DESCRIBING_TAGS, IDENTIFYING_TAGS, SENSITIVE_TAGS

DOCUMENT_MARKS = MARK_COLUMNS.stop + len(IDENTIFYING_TAGS)
_NEAR = 4  # lines between a name and an address or number that is taken to be that person's
_PIECE = 1 << 17  # characters read at once; the arrays for more would fall out of the cache
_MOST_WAITING = 1 << 14  # characters; less is not worth reading on its own
_ROWS_PER_CHARACTER = 32  # a table's rows count too, as their flagged lines are held until then


@dataclass(frozen=True)
class Screened:
    """All that the later steps need. `candidates` hold text, so this is never stored."""

    tally: HitCounts
    candidates: tuple[Candidate, ...]
    passages: tuple[str, ...]  # for BERT: the texts of as many candidates, from the first on
    passage_count: int
    lines: int
    language: str | None  # of most of it
    foreign: bool  # some of it is in a language that the models have not learned
    terms: np.ndarray  # the distinct ones, with...
    term_counts: np.ndarray  # ...how often each occurs, as far as the document model knows them
    marks: np.ndarray  # the best of each window label and identifying tag
    tables: TableChances
    sketch: Sketch | None = None  # only for a bundle that has precedents
    guesses: np.ndarray | None = None  # the understudy's logits for the candidates
    topics: tuple[tuple[str, float], ...] = ()  # of candidates that were judged in their parts


class Screen:
    """A little text waits for more, or for `survey_together`. That never changes the result."""

    def __init__(
        self, surveyor: BatchScreener, settings: Settings, triage: Triage | None, sketch: bool
    ) -> None:
        self._surveyor, self._depth, self._triage = surveyor, settings.depth, triage
        self._tally = HitCounts(settings.detection.findings_per_tag)
        self._shortlist = Shortlist(self._tally, settings)
        self._tables = TableScreen(surveyor.reader.finder, surveyor.reader.tables)
        self._chances = TableChances()
        self._tables_with_people: set[str | None] = set()  # in their sentences; by section
        self._text_has_people = False
        self._sections: dict[str | None, str | None] = {None: None}
        self._terms, self._counts = surveyor.vocabulary.terms[:0], np.zeros(0, np.int64)
        self._marks = np.zeros(DOCUMENT_MARKS, np.float32)
        self._lines = 0
        self.languages: Counter[str] = Counter()  # characters of each
        self.file_name = ""  # only ever a hint: the text decides what it is
        self._sketcher = Sketcher() if sketch else None
        self._waiting: list[TextChunk] = []
        self._waiting_size = 0
        self._surveys: list[Survey] | None = None  # of the waiting pieces

    @property
    def passages_held(self) -> int:
        """Roughly, as a measure of its memory."""
        return len(self._shortlist) + self._waiting_size // MAX_PASSAGE

    @property
    def names_anybody(self) -> bool:
        return self._text_has_people or bool(self._tables_with_people)

    def feed(self, block: Block) -> list[ColumnHit]:
        """Returns what a table's columns were found to hold."""
        hits = []
        if isinstance(block, TextBlock):
            text = normalise(block.text)
            count = text.count("\n") + (not text.endswith("\n")) if text else 0
            lines = line_numbers(block, np.arange(block.line_start, block.line_start + count))
            place = Place(block.page, self.section_name(block.section))
            if block.section == PROPERTIES:
                self._properties(text, lines, place)
            else:
                self._prose(text, lines, place, wrapped=True)
        else:
            count = len(block.columns[0]) if block.columns else 0
            hits = self._table(block)
            self._waiting_size += count // _ROWS_PER_CHARACTER
            if self._sketcher:
                self._sketcher.add_headers(block.names)
        last = block.line_start + count - 1 if block.file_lines is None else block.file_lines.max()
        self._lines = max(self._lines, int(last))
        if self._waiting_size > _MOST_WAITING:
            self.catch_up()
        return hits

    def prime(self, block: TableBlock, next_line: int) -> list[ColumnHit]:
        """Learns what a table's columns hold from its first rows, which another part counts."""
        hits = self._tables.feed(block).hits
        self._tables.go_on_at(next_line)
        return hits

    def catch_up(self) -> None:
        """Takes in the text that waits. If that fails, the rest of the document still counts."""
        pieces, surveys = self._waiting, self._surveys
        self._waiting, self._waiting_size, self._surveys = [], 0, None
        for piece, survey in zip(pieces, surveys or _surveys(self._surveyor, pieces), strict=True):
            self._take(piece, survey)
        self._tally.end_block()

    def finish(self, is_part: bool = False) -> Screened:
        self.catch_up()
        candidates, who = self._shortlist.finish(is_part)
        candidates = list(map(self._with_owner, candidates))
        texts, guesses = [tidy(c.text) for c in candidates if self._depth != "fast"], None
        if self._triage and texts:
            passages, most = self._shortlist.passages, self._shortlist.bert_budget
            asked, guesses = self._triage.sort(candidates, texts, who, passages, most)
            order = asked + sorted({*range(len(candidates))}.difference(asked))
            candidates, guesses = [candidates[row] for row in order], guesses[order]
            texts = [texts[row] for row in asked]
        return Screened(
            self._tally,
            tuple(candidates),
            tuple(texts),
            self._shortlist.passages,
            self._lines,
            max(self.languages, key=self.languages.__getitem__, default=None),
            not self._surveyor.languages.issuperset(self.languages),
            self._terms,
            self._counts,
            self._marks,
            self._chances,
            self._sketcher.finish() if self._sketcher else None,
            guesses,
        )

    @staticmethod
    def survey_together(screens: Sequence["Screen"]) -> None:
        """Reads what waits in one go, as far as rules agree. The screens take no more blocks."""
        for _, group in groupby(screens, lambda screen: screen._surveyor.reader):
            alike = list(group)
            pieces = [piece for screen in alike for piece in screen._waiting]
            surveys = _surveys(alike[0]._surveyor, pieces)
            for screen in alike:
                screen._surveys = [next(surveys) for _ in screen._waiting]

    def section_name(self, name: str | None) -> str | None:
        """As it may be stored."""
        if name not in self._sections:
            safe = name == PROPERTIES or self._tables.safe_label(name or "")
            self._sections[name] = name if safe else str(len(self._sections))
        return self._sections[name]

    def _table(self, block: TableBlock) -> list[ColumnHit]:
        result, section = self._tables.feed(block), self.section_name(block.section)
        self._chances = self._chances.beside(result.chances)
        for hit in result.hits:
            source = HitKind(hit.tag, hit.kind, hit.detector, hit.identifies, by_rule=True)
            place = Place(block.page, section, hit.position, hit.name)
            self._tally.add_cells(
                source, place, hit.score, line_numbers(block, hit.lines, hit.position)
            )
        for column in result.prose:
            about = column.about_people, column.about_nobody
            place = Place(block.page, section, column.position, column.name, *about)
            lines = line_numbers(block, column.lines, column.position)
            self._prose(column.text, lines, place, wrapped=False)
        return result.hits

    def _properties(self, text: str, lines: np.ndarray, place: Place) -> None:
        """Authors are kept from the models, so that their names have a kind of their own."""
        reader, rest = self._surveyor.reader, []
        for number, line in zip(lines.tolist(), text.split("\n"), strict=False):
            value = author_field(line)
            rest.append(line if value is None else "")
            if value is None:
                continue
            if score := author_score(reader, value):
                self._tally.add(AUTHOR, place, score, number, number)
            for match in reader.finder.find(value):
                if match.identifies:
                    source = HitKind(match.tag, match.kind, match.detector, True, True)
                    self._tally.add(source, place, match.score, number, number)
        place = place._replace(authored=AUTHOR in self._tally.hits)
        self._prose("\n".join(rest) + "\n", lines, place, wrapped=False)

    def _prose(self, text: str, lines: np.ndarray, place: Place, wrapped: bool) -> None:
        """`lines` has the document's line number for each line of the text."""
        while text:
            cut = _cut(text)
            piece, text = text[:cut], text[cut:]
            if not piece.isspace():
                self._waiting.append(TextChunk(piece, lines, place, wrapped, self.file_name))
                self._waiting_size += len(piece)
            lines = lines[piece.count("\n") :] if text else lines

    def _take(self, piece: TextChunk, survey: Survey) -> None:
        for start, end, language in survey.stretches:
            self.languages[language] += end - start
        people = _lines_with_people(survey)
        if len(people) and piece.place.position is None:
            self._text_has_people = True
        elif len(people):
            self._tables_with_people.add(piece.place.section)
        self._identifiers(survey, piece.place, people)
        self._shortlist.offer(survey.candidates, survey.passages)
        self._count(survey.known_terms, survey.known_counts)
        if self._sketcher:
            self._sketcher.add_terms(survey.terms)
        np.maximum(self._marks, survey.marks, out=self._marks)

    def _count(self, terms: np.ndarray, counts: np.ndarray) -> None:
        if len(self._terms):
            terms, index = np.unique(np.concatenate([self._terms, terms]), return_inverse=True)
            counts = np.bincount(index, np.concatenate([self._counts, counts])).astype(np.int64)
        self._terms, self._counts = terms, counts

    def _is_nobodys(self, place: Place) -> bool:
        """A table may be about whom the text around it names, but not about another's people."""
        named = self._text_has_people or place.section in self._tables_with_people
        return place.about_nobody and not named

    def _with_owner(self, candidate: Candidate) -> Candidate:
        if candidate.place.about_nobody and (
            candidate.names or not self._is_nobodys(candidate.place)
        ):
            return candidate._replace(place=candidate.place._replace(about_nobody=False))
        return candidate

    def _identifiers(self, survey: Survey, place: Place, people: np.ndarray) -> None:
        """`people` has the lines that identify somebody, in order."""
        for match, first, last, repeats in survey.matches:
            # Far from anybody, an address or a landline is more likely an organisation's.
            near = bisect_left(people, first - _NEAR) < bisect_right(people, last + _NEAR)
            # A form may state a fact far below the name, but then its label must be a sure one.
            stated = match.tag in DESCRIBING_TAGS or (
                match.tag in SENSITIVE_TAGS and match.score >= SURE
            )
            anywhere = (
                place.about_people or place.authored or (stated and not self._is_nobodys(place))
            )
            source = HitKind(match.tag, match.kind, match.detector, match.identifies, True)
            if near or anywhere:
                self._tally.add(source, place, match.score, first, last)
            if len(repeats) and not (anywhere or match.identifies):
                before = people.searchsorted(repeats - _NEAR)
                repeats = repeats[before < people.searchsorted(repeats + _NEAR, "right")]
            if len(repeats):
                self._tally.add_cells(source, place, match.score, repeats)


def _lines_with_people(survey: Survey) -> np.ndarray:
    found = [(first, repeats) for match, first, _, repeats in survey.matches if match.identifies]
    for candidate in survey.candidates:
        found += [
            (line, candidate.repeats) for score, line, _ in candidate.names if score >= LIKELY
        ]
    lines = np.array([line for line, _ in found], np.int64)
    return np.sort(np.concatenate([lines, *(repeats for _, repeats in found if len(repeats))]))


def _surveys(surveyor: BatchScreener, pieces: Iterable[TextChunk]) -> Iterator[Survey]:
    group: list[TextChunk] = []
    size = 0
    for piece in pieces:
        group.append(piece)
        size += len(piece.text)
        if size >= _PIECE:
            yield from surveyor.survey(group)
            group, size = [], 0
    if group:
        yield from surveyor.survey(group)


def _cut(text: str) -> int:
    """Where to end a piece: at a paragraph if there is one, and never inside a line."""
    if len(text) <= 2 * _PIECE or has_many_digits(text):  # lines repeat more in a long piece
        return len(text)
    for ending in ("\n\n", ".\n", "\n"):
        if (found := text.find(ending, _PIECE, 2 * _PIECE)) >= 0:
            return found + len(ending)
    return len(text)

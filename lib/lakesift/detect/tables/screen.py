"""Screens the tables of one document, block by block."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lakesift.detect.detectors.rules import may_match
from lakesift.detect.evidence.hit_counts import NOBODYS_COLUMN, SURE, TABLE_MODEL, USER_COLUMN
from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.fields import owner_of
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.scanning import fold
from lakesift.detect.identifiers.vocabulary import cue
from lakesift.detect.tables import selecting
from lakesift.detect.tables.columns import Column, ShownTable, TableKinds
from lakesift.detect.tables.headers import Headers, form_as_prose
from lakesift.detect.tables.model import REVIEW_DOUBT, TableModel
from lakesift.detect.tables.records import ColumnHit, ProseColumn, TableChances, TableResult
from lakesift.detect.text.normalise import normalise
from lakesift.extract.records import TableBlock
from lakesift.settings.rules import NO_TAG
from lakesift.vocabulary import SENSITIVE_TAGS

Found = tuple[Column, Match, np.ndarray]  # with a mask of the rows


@dataclass(slots=True)
class _Table:
    """What earlier blocks have shown."""

    columns: TableKinds
    names: tuple[str, ...] = ()
    stored_names: dict[str, str | None] = field(default_factory=dict)  # by header
    labels: dict[str | int, str | None] = field(
        default_factory=dict
    )  # of all columns seen, by rule
    next_line: int = 0
    people_in_header: int = 0  # as in a rota

    def goes_on_in(self, block: TableBlock) -> bool:
        """The tables of a web page or a letter all have the same section.

        The columns of records stand as they first occur, so their order can change after a break.
        """
        if block.line_start == self.next_line:
            return True
        is_by_name = all(self.names) and len(set(self.names)) == len(self.names)
        order = sorted if is_by_name else list
        return order(block.names) == order(self.names) and any(self.names)

    @property
    def lists_people(self) -> bool:
        return self.people_in_header > 1 or self.columns.lists_people


class TableScreen:
    """One for each document."""

    def __init__(self, finder: IdentifierFinder, model: TableModel) -> None:
        self._finder, self._model = finder, model
        self._headers = Headers(finder, model.name_scores)
        self._tables: dict[str | None, _Table] = {}

    def safe_label(self, text: str) -> bool:
        """Whether a sheet's or table's name may be stored."""
        return self._headers.is_safe(text)

    def shown_to_model(self, section: str | None) -> ShownTable | None:
        """For training, which must see a table as a scan does."""
        return self._tables[section].columns.shown

    def go_on_at(self, line: int) -> None:
        """The rows up to this line are another part's."""
        for table in self._tables.values():
            table.next_line = line

    def feed(self, block: TableBlock) -> TableResult:
        table = self._tables.get(block.section)
        if table is None or not table.goes_on_in(block):
            kinds = TableKinds(self._model, self._finder, block.section or "")
            table = self._tables[block.section] = _Table(kinds)
        table.names = block.names
        table.next_line = block.line_start + (len(block.columns[0]) if block.columns else 0)
        repeated = {name for name, count in Counter(block.names).items() if count > 1}
        if not table.stored_names.keys() >= set(block.names):
            for header, name in self._headers.stored_names(block).items():
                table.stored_names.setdefault(header, name)  # one name, in all its blocks
        hits: list[ColumnHit] = []
        columns, labels = [], self._model.rules.labels_in(block)
        for position, (header, array) in enumerate(zip(block.names, block.columns, strict=True), 1):
            key = position if not header or header in repeated else header
            if key not in table.labels and not table.labels.setdefault(key, labels.get(position)):
                own = list(self._headers.hits(header, position, block.line_start))
                table.people_in_header += any(hit.tag == "name" for hit in own)
                hits += own
            if array.null_count < len(array) and (label := table.labels[key]) != NO_TAG:
                name = table.stored_names[header]
                columns.append(Column(position, normalise(header), name, key, array, label))

        if not labels and (form := form_as_prose(block)):
            return TableResult(hits, form, TableChances())
        table.columns.see(columns)
        found, sentences, words = self._sort_cells(table, columns)

        # Where no column identifies, a lone identifier makes only its own row a person's.
        people = np.full(table.next_line - block.line_start, table.lists_people)
        for _, hit, rows in found:
            if hit.identifies:
                people |= rows
        chances = table.columns.chances
        by_rule = [own for own in found if own[1].identifies and own[1].detector != TABLE_MODEL]
        for column, hit, rows in found:
            lines = (rows & people).nonzero()[0] + block.line_start
            if len(lines):
                hits.append(ColumnHit(*hit[2:], column.position, column.name, lines))
                if hit.tag in SENSITIVE_TAGS:  # of somebody whom only a rule may have found
                    identified = max(chances.identified, _identified(table, by_rule, rows))
                    chances = chances._replace(identified=identified)
            elif hit.detector == USER_COLUMN and rows.any():
                hit, lines = hit._replace(detector=NOBODYS_COLUMN), rows.nonzero()[0]
                hits.append(
                    ColumnHit(*hit[2:], column.position, column.name, lines + block.line_start)
                )
                if hit.tag in SENSITIVE_TAGS:  # its person's key may have been missed
                    chances = TableChances(max(chances.identified, REVIEW_DOUBT), 1.0)
        about_people = table.lists_people and table.columns.of_individuals
        prose = [
            part
            for column, mask in sentences
            for part in _sentences(column, mask, about_people, people, block.line_start)
        ]
        prose += [_labelled(column, mask, block.line_start) for column, mask in words]
        return TableResult(hits, prose, chances)

    def _sort_cells(
        self, table: _Table, columns: list[Column]
    ) -> tuple[list[Found], list[tuple[Column, np.ndarray]], list[tuple[Column, np.ndarray]]]:
        """What is found, and masks of the sentences and the categories that go on as prose."""
        found: list[Found] = []
        sentences, words = [], []
        lists_people, of_individuals = table.lists_people, table.columns.of_individuals
        for column in columns:
            kind = table.columns.kinds.get(column.key)
            if not (kind or self._finder.has_user_rules) and selecting.is_figures(column.array):
                continue
            cells = column.cells
            rest = cells.filled
            if self._finder.has_allow_list:
                rest = rest & ~selecting.allowed(cells, self._finder)
            if kind:
                fitting = column.fitting(kind.field.kind) & rest
                if kind.score:
                    hit = Match(0, 0, kind.field.tag, kind.field.kind, *kind[1:])
                    found.append((column, hit, cells.rows(fitting)))
                settled = fitting & selecting.settled(cells, kind.field, kind.score > 0)
                if self._finder.has_user_rules:
                    found += self._search(column, settled, user_rules_only=True)
                rest = rest & ~settled
            if not rest.any():
                continue
            of_a_thing = owner_of(column.header) == "thing"
            prose = selecting.free_text(cells, rest, with_names=not of_a_thing)
            if prose.any() and not of_individuals:
                prose = prose & ~selecting.names_of_things(cells, rest)
            if prose.any():
                sentences.append((column, prose))
            rest = rest & ~prose
            found += self._search(column, rest, user_rules_only=False)
            if lists_people and of_individuals and not (kind or of_a_thing):
                categories = selecting.categories(cells, rest)
                if categories.any():
                    words.append((column, categories))
        return found, sentences, words

    def _search(self, column: Column, among: np.ndarray, user_rules_only: bool) -> list[Found]:
        """Runs the rules for text over cells, and gives one entry for each sort of match."""
        cells = column.cells
        if not self._finder.has_user_rules and among.any():
            if cells.template and not may_match(cells.template):
                return []
            among = among & selecting.may_hold_identifier(cells)
        if not among.any():
            return []
        find = self._finder.find_by_user_rules if user_rules_only else self._finder.find
        # A blank line keeps one cell from being the context of the next.
        matches = find(cells.text(among, "\n\n"), column.header)
        if not matches:
            return []
        indices = among.nonzero()[0]
        ends = (cells.lengths[indices] + 2).cumsum()
        starts: dict[Match, list[int]] = defaultdict(list)
        counts_things = cue("thing_number").occurs(fold(column.header))
        for match in matches:
            if not (counts_things and _may_be_chance(match)):
                starts[Match(0, 0, *match[2:])].append(match.start)
        found = []
        for sort, offsets in starts.items():
            mask = np.zeros(len(cells), bool)
            mask[indices[ends.searchsorted(offsets, side="right")]] = True
            found.append((column, sort, cells.rows(mask)))
        return found


def _may_be_chance(match: Match) -> bool:
    own_rule = match.detector.startswith("user-")
    return match.tag in ("phone", "id-number") and match.score < 0.9 and not own_rule


def _identified(table: _Table, by_rule: list[Found], rows: np.ndarray) -> float:
    """How surely a rule identifies somebody in one of these rows."""
    scores = [hit.score for _, hit, own in by_rule if (own & rows).any()]
    return max([SURE * (table.people_in_header > 1), *scores])


def _sentences(
    column: Column, mask: np.ndarray, about_people: bool, people: np.ndarray, line_start: int
) -> Iterator[ProseColumn]:
    owned, mask = column.cells.values_in(people), mask & (column.cells.counts > 0)
    for part, about in ((mask & owned, (about_people, False)), (mask & ~owned, (False, True))):
        if part.any():
            text, lines = column.cells.text(part, "\n"), column.cells.first_rows(part) + line_start
            yield ProseColumn(column.position, column.name, text, lines, *about)


def _labelled(column: Column, mask: np.ndarray, line_start: int) -> ProseColumn:
    label = " ".join(column.header.replace("_", " ").split())
    prefix = f"{label}: " if label else ""
    text, lines = prefix + column.cells.text(mask, f"\n{prefix}"), column.cells.first_rows(mask)
    return ProseColumn(column.position, column.name, text, lines + line_start, about_people=True)

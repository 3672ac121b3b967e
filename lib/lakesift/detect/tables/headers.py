"""Headers as data: one may be a person's name, and a table may be a form turned on its side."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.fields import is_label, label_words, meanings, owner_of
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.vocabulary import word_set
from lakesift.detect.naming.spelling import stands_alone
from lakesift.detect.naming.stored import stored_names
from lakesift.detect.tables.profile import NameScores
from lakesift.detect.tables.records import ColumnHit, ProseColumn
from lakesift.detect.text.normalise import normalise
from lakesift.extract.records import TableBlock
from lakesift.extract.tables.cells import as_text

_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|['-]){1,30}")
_LONGEST = 200
_FORM_ROWS = 200
_MOST_KEPT = 256  # rows of headers
_LONGEST_KEPT = 4000  # characters in one of them
_FULL_DATE = re.compile(r"\d\d?[./]\d\d?[./]19\d\d|19\d\d-\d\d-\d\d|\d{7}")


class Headers:
    """Remembers, for each label of a document, the personal data in it."""

    def __init__(self, finder: IdentifierFinder, name_scores: NameScores) -> None:
        self._finder = finder
        self._name_scores = name_scores
        self._matches: dict[str, list[Match]] = {}
        self._unsafe: set[str] = set()

    def is_safe(self, label: str) -> bool:
        """Whether the name of a sheet or an inner table may be stored."""
        if not stands_alone(normalise(label)):
            return False
        self.judge([label])
        return label not in self._unsafe

    def stored_names(self, block: TableBlock) -> dict[str, str | None]:
        """By header. One in which a detector found something is no label, whatever its words."""
        self.judge(block.names)
        names = stored_names(block.names, block.columns)
        return {
            header: None if self._holds_data(header, name) else name
            for header, name in zip(block.names, names, strict=True)
        }

    def _holds_data(self, header: str, stored: str | None) -> bool:
        if not stored or not self._matches[header]:
            return False
        self.judge([stored])  # what was found may be in a step that is hidden
        return bool(self._matches[stored])

    def hits(self, label: str, position: int, line_start: int) -> Iterator[ColumnHit]:
        for match in self._matches.get(label, ()):
            if match.identifies:
                yield ColumnHit(*match[2:], position, None, np.array([max(1, line_start - 1)]))

    def judge(self, labels: Iterable[str]) -> None:
        """Looks at all new labels together, as each call of the tagger has a price."""
        new = tuple(label for label in dict.fromkeys(labels) if label not in self._matches)
        if not new:
            return
        harmless = _harmless(self._finder, self._name_scores)
        if new in harmless:
            self._matches.update((label, []) for label in new)
            return
        self._judge(new)
        if self._unsafe.isdisjoint(new) and sum(map(len, new)) <= _LONGEST_KEPT:
            if len(harmless) >= _MOST_KEPT:
                harmless.clear()
            harmless.add(new)

    def _judge(self, labels: Iterable[str]) -> None:
        candidates: list[tuple[str, str]] = []
        for label in labels:
            text = normalise(label)
            plain = text.replace("_", "").isalpha()
            matches = [] if plain and not self._finder.has_user_rules else self._finder.find(text)
            self._matches[label] = matches
            # A first row taken for the header may hold a birth date or a number without a label.
            if matches or len(text) > _LONGEST or _FULL_DATE.search(text):
                self._unsafe.add(label)
            candidates += [(label, part) for part in _possible_names(text[:_LONGEST])]

        candidates = [(label, part) for label, part in candidates if not self._finder.allowed(part)]
        scores = self._name_scores([part for _, part in candidates]) if candidates else ()
        for (label, part), score in zip(candidates, scores, strict=True):
            words = set(label_words(part)) - word_set("online", "also_words")
            given = not word_set("online", "given_names").isdisjoint(words)
            if score >= 0.5 or given:
                self._unsafe.add(label)
            # Hiding a header costs little; calling the document personal needs more.
            named = score >= 0.5 if given else score >= 0.9 and part == label.strip()
            if 1 <= part.count(" ") <= 3 and named and not self._matches[label]:
                name = Match(0, 0, "name", "person", "header-name", float(score))
                self._matches[label] = [name]


@lru_cache(maxsize=1)
def _harmless(finder: IdentifierFinder, name_scores: NameScores) -> set[tuple[str, ...]]:
    """Rows of headers in which these two found nothing. Many files of a lake share theirs."""
    return set()


def _possible_names(label: str) -> Iterator[str]:
    """Runs of words that are no part of the vocabulary of headers."""
    if is_label(label):
        return
    run: list[str] = []
    for word in [*_WORDS.findall(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", label)), ""]:
        known = not word or meanings(word) or owner_of(word) or _is_filler(word)
        if not known:
            run.append(word)
        elif run:
            yield " ".join(run)
            run = []


def _is_filler(word: str) -> bool:
    return all(part in word_set("cues", "filler") for part in label_words(word))


def form_as_prose(block: TableBlock) -> list[ProseColumn]:
    """A short table with labels down its first column, as "label: value" lines."""
    if not 2 <= len(block.columns) <= 4 or not 1 <= len(block.columns[0]) <= _FORM_ROWS:
        return []
    first = [normalise(cell or "").strip(" :") for cell in as_text(block.columns[0]).to_pylist()]
    labels = {cell for cell in (*first, block.names[0]) if 1 < len(cell) < 40 and is_label(cell)}
    kinds = {meaning.field.kind for label in labels for meaning in meanings(label)[:1]}
    if len(kinds) < 2 or len(labels) < 0.3 * len(set(first)) or all(map(is_label, block.names[:2])):
        return []

    rows = [[cell or "" for cell in as_text(column).to_pylist()] for column in block.columns]
    lines = np.arange(len(first)) + block.line_start
    if any(block.names):
        rows = [[name, *cells] for name, cells in zip(block.names, rows, strict=True)]
        lines = np.concatenate([[max(1, block.line_start - 1)], lines])
    prose = []
    for index in range(1, len(rows)):
        # Four columns are often two forms side by side.
        keys = rows[2] if index == 3 and any(map(is_label, rows[2])) else rows[0]
        text = "\n".join(
            " ".join(normalise(f"{key.rstrip(': ')}: {cell}").split())
            for key, cell in zip(keys, rows[index], strict=True)
        )
        prose.append(ProseColumn(index + 1, None, text, lines))
    return prose

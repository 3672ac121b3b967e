"""A document's flagged lines for a terminal, with or without their values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import NamedTuple

from lakesift.detect.verdict import Finding
from lakesift.results.explain.marks import Marked, pieces
from lakesift.words import IDENTIFYING_TAGS, SENSITIVE_TAGS

MOST_LINES = 12
_AROUND = 60  # characters kept on each side of a mark in a long line
_LONGEST = 600


class Piece(NamedTuple):
    text: str
    tag: str | None = None


@dataclass(frozen=True, slots=True)
class Quote:
    line: int
    page: int | None
    section: str | None
    tags: list[str]
    pieces: list[Piece]


def telling_lines(findings: Sequence[Finding]) -> list[int]:
    """Each tag's strongest lines in turn, so that a hundred names do not hide one diagnosis."""
    by_tag: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda f: (f.tag not in SENSITIVE_TAGS, -f.score)):
        by_tag.setdefault(finding.tag, []).append(finding)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_tag.values())))
    numbers = dict.fromkeys(n for f in in_turn for n in range(f.line_start, f.line_end + 1))
    return sorted(list(numbers)[:MOST_LINES])


def quote(
    marked: Marked, findings: Sequence[Finding], counts: Mapping[str, int], show_values: bool
) -> Quote:
    """`findings` and `counts` are the whole document's."""
    number = marked.line.number
    own = [finding for finding in findings if finding.line_start <= number <= finding.line_end]
    tags = list(dict.fromkeys(finding.tag for finding in own))
    if marked.cells:
        parts = _row(marked, show_values)
    elif show_values:
        parts = _shortened(_text(marked))
    else:
        # Only the strongest findings of a tag are kept, so another may stand on this very line.
        kept = Counter(finding.tag for finding in findings)
        unplaced = any(
            0 < kept[tag] < n and tag not in IDENTIFYING_TAGS for tag, n in counts.items()
        )
        whole = unplaced or any(mark.sort in ("passage", "lost") for mark in marked.marks)
        if whole or not marked.line.text:
            parts = [Piece(f"[{', '.join(tags)}]", _gravest(tags))]
        else:
            parts = _shortened(_masked(marked))
    return Quote(number, own[0].page, own[0].section, tags, parts)


def _row(marked: Marked, show_values: bool) -> list[Piece]:
    """Only the flagged cells, and under the findings' names for them: a header may be a value."""
    parts: list[Piece] = []
    for cell in marked.line.cells:
        if found := marked.cells.get(cell.position):
            tags = list(dict.fromkeys(finding.tag for finding in found))
            column = found[0].column or ""
            label = f"column {column}" if column == str(cell.position) else column
            value = _cut(" ".join(cell.text.split())) if show_values else f"[{', '.join(tags)}]"
            parts += [Piece(f"{' | ' if parts else ''}{label}: "), Piece(value, _gravest(tags))]
    return parts


def _text(marked: Marked) -> list[Piece]:
    marks = [mark for mark in marked.marks if mark.sort != "faint"]
    return [
        Piece(text, _gravest([mark.tag for mark in covering]) if covering else None)
        for text, covering in pieces(marked.line.text, marks)
    ]


def _masked(marked: Marked) -> list[Piece]:
    """Faint marks are masked too: better a word too many."""
    parts: list[Piece] = []
    for text, covering in pieces(marked.line.text, marked.marks):
        tag = _gravest([mark.tag for mark in covering]) if covering else None
        if tag and len(parts) > 1 and parts[-1].text == " " and parts[-2].tag == tag:
            parts.pop()
        elif not (tag and parts and parts[-1].tag == tag):
            parts.append(Piece(f"[{tag}]" if tag else text, tag))
    return parts


def _gravest(tags: Sequence[str]) -> str:
    return max(tags, key=lambda tag: tag in SENSITIVE_TAGS)


def _shortened(parts: list[Piece]) -> list[Piece]:
    kept, length = [], 0
    for index, (text, tag) in enumerate(parts):
        text = text.replace("\t", " ").lstrip() if index == 0 else text.replace("\t", " ")
        if tag is None and len(text) > 2 * _AROUND + 3:
            text = f"{text[:_AROUND]} … {text[-_AROUND:]}"
        kept.append(Piece(_cut(text), tag))
        length += len(text)
        if length > _LONGEST and index + 1 < len(parts):
            return [*kept, Piece(" …")]
    return kept


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + " …"

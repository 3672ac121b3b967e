"""The text that the rules read, with its folded forms and what they ask of a hit's surroundings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from lakesift.detect.identifiers.scanning import Scanner, Sieve, lowered, unaccented
from lakesift.detect.text.arrays import ZEROED
from lakesift.detect.text.language import detect_language
from lakesift.detect.text.shapes import LineShapes, SomeLines, shapes_of

_HASH = re.compile(rb"(?i)[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}|[\da-f]{32,}")
_HEXADECIMAL = re.compile(rb"(?i)[\da-f]+")

Spans = Iterable[tuple[int, int]]
# Whether a span may lead to a match. The answer must not depend on which digits its line has.
Promising = Callable[[int, int], bool]


class _Searched:
    """A folded form of a text. Where lines repeat, a scanner skips the shapes that cannot fit."""

    def __init__(self, data: bytes, shapes: LineShapes | None, sieves: Sequence[Sieve]) -> None:
        self._data, self._shapes = data, shapes
        if shapes:
            self._examples = SomeLines(data, shapes.bounds, shapes.examples)
        self._zeroed = (self._examples.data if shapes else data).translate(ZEROED)
        self._absent = {scanner for sieve in sieves for scanner in sieve.absent(self._zeroed)}

    def spans(self, scanner: Scanner, promising: Promising | None) -> Spans:
        if scanner in self._absent:
            return ()
        if not (shapes := self._shapes) or (found := self._in_examples(scanner, shapes)) is None:
            return scanner.spans(self._data)
        fitting = {shape for shape, *span in found if not promising or promising(*span)}
        if not fitting:
            return ()
        lines = np.flatnonzero(np.isin(shapes.shape_of, [*fitting], kind="table"))
        some = SomeLines(self._data, shapes.bounds, lines)
        return zip(*some.in_whole(scanner.spans(some.data)).T.tolist(), strict=True)

    def alike(self, scanner: Scanner) -> Iterator[tuple[list[int], int]]:
        if scanner in self._absent:
            return
        if not (shapes := self._shapes) or (found := self._in_examples(scanner, shapes)) is None:
            yield from (([start], end - start) for start, end in scanner.spans(self._data))
            return
        for shape, start, end in found:
            lines = shapes.bounds[shapes.lines[shape]]
            yield (lines + (start - lines[0])).tolist(), end - start

    def may_find(self, scanner: Scanner) -> bool:
        return scanner not in self._absent and any(scanner.for_zeros.spans(self._zeroed))

    def _in_examples(self, scanner: Scanner, shapes: LineShapes) -> list[list[int]] | None:
        """Shape, start and end of what may fit in each shape's first line. None if lines wrap."""
        spans = self._examples.in_whole(scanner.for_zeros.spans(self._zeroed))
        first, last = shapes.line_of(spans - (0, 1)).T
        if (first != last).any():
            return None
        own = shapes.shape_of[first]
        return np.column_stack([own, spans])[shapes.firsts[own] == first].tolist()


class FoldedText:
    """A text with its folded forms. The sieves for each form only save time."""

    def __init__(self, text: str, for_plain: Sequence[Sieve], for_low: Sequence[Sieve]) -> None:
        self.text = text
        self.plain = unaccented(text)
        self.low = lowered(self.plain)
        shapes = shapes_of(text)
        self._plain, self._low = (
            _Searched(self.plain, shapes, for_plain),
            _Searched(self.low, shapes, for_low),
        )
        self._has_hashes: dict[tuple[bytes, int], bool] = {}

    def in_plain(self, scanner: Scanner, promising: Promising | None = None) -> Spans:
        return self._plain.spans(scanner, promising)

    def in_low(self, scanner: Scanner, promising: Promising | None = None) -> Spans:
        return self._low.spans(scanner, promising)

    def alike_in_low(self, scanner: Scanner) -> Iterator[tuple[list[int], int]]:
        """The starts of spans that differ only in their digits, and their length.

        The scanner must take any digit where it takes one.
        """
        return self._low.alike(scanner)

    @cached_property
    def language(self) -> str | None:
        return detect_language(self.text)

    def line_before(self, at: int, reach: int) -> int:
        """Where to start in order to read up to `reach` characters of this line."""
        floor = at - reach if at > reach else 0
        return self.low.rfind(b"\n", floor, at) + 1 or floor

    def line_after(self, at: int, reach: int) -> int:
        end = self.low.find(b"\n", at, at + reach)
        return end if end >= 0 else min(at + reach, len(self.low))

    def before(self, at: int, reach: int) -> int:
        """Like `line_before`, but only a blank line stops it."""
        floor = at - reach if at > reach else 0
        return self.low.rfind(b"\n\n", floor, at) + 1 or floor

    def after(self, at: int, reach: int) -> int:
        end = self.low.find(b"\n\n", at, at + reach)
        return end if end >= 0 else min(at + reach, len(self.low))

    def in_hash(self, start: int, end: int) -> bool:
        """Whether this begins or ends inside a UUID or a long hash."""
        hashes = _HASH.finditer(self.plain, max(0, start - 36), end + 36)
        return any(h.start() < start < h.end() or h.start() < end < h.end() for h in hashes)

    def among_hashes(self, start: int, end: int) -> bool:
        """Whether hashes as long stand after the same sign: by chance, some have no letter."""
        if not _HEXADECIMAL.fullmatch(self.plain, start, end):
            return False
        place = (self.plain[start - 1 : start] or b"\n", end - start)
        if place not in self._has_hashes:
            hashes = rb"(?i)%b(?=[\da-f]{%d}\b)[a-f]*\d+[a-f]+\d" % (re.escape(place[0]), place[1])
            self._has_hashes[place] = re.search(hashes, self.plain) is not None
        return self._has_hashes[place]

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether this is a whole token, and no piece of a number, code, path or UUID."""
        left, right = self.plain[max(0, start - 2) : start], self.plain[end : end + 2]
        if left[-1:].isalnum() or right[:1].isalnum() or left[-1:] == b"_" or right[:1] == b"_":
            return False
        if len(left) == 2 and left[:1].isalnum():
            joins = b"-/." if left[:1].isdigit() else b"-/"
            if left[1] in joins:
                return False
        return not (len(right) == 2 and right[0] in b"-/." and right[1:].isdigit()) and not (
            right[:1] == b"-" and right[1:].isalpha()
        )


class Template(FoldedText):
    """A text that stands for all with other digits. It only notes if a scanner might find any."""

    is_suspect = False

    def in_plain(self, scanner: Scanner, promising: Promising | None = None) -> Spans:
        self.is_suspect |= self._plain.may_find(scanner)
        return ()

    def in_low(self, scanner: Scanner, promising: Promising | None = None) -> Spans:
        self.is_suspect |= self._low.may_find(scanner)
        return ()

    def alike_in_low(self, scanner: Scanner) -> Iterator[tuple[list[int], int]]:
        self.in_low(scanner)
        return iter(())

"""Linear-time search over text that is folded to one byte a character.

RE2 does the scanning, and Python looks only at its hits. As each code point becomes one byte,
offsets in the folded forms are offsets in the text.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import re2

from lakesift.detect.text.arrays import ZEROED, code_points
from lakesift.detect.text.language import detect_language
from lakesift.detect.text.shapes import Excerpt, LineShapes, shapes_of

_LATIN_FOR = dict(
    zip(
        "ßøæ°\xa0łđħıœ" + "αβγδεζηθικλμνξοπρσςτυφχψω" + "абвгдежзиклмнопрстуфхцчшщъыьэюя",
        "soao ldhio" + "avgdezitiklmnxoprsstyfcpo" + "abvgdezziklmnoprstufhccssayyeua",
        strict=True,
    )
)
_HASH = re.compile(rb"(?i)[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}|[\da-f]{32,}")
# An escape, a class of characters, a count, or a digit.
_PART_OF_PATTERN = re.compile(r"\\x..|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{\d+,?\d*\}|[1-9]")
_HEXADECIMAL = re.compile(rb"(?i)[\da-f]+")


def _base_letter(code: int) -> int:
    base = unicodedata.normalize("NFD", chr(code))[0]
    if latin := _LATIN_FOR.get(base.lower()):
        base = latin.upper() if base.isupper() else latin
    return ord(base) if base.isascii() else ord("?")


# Up to the end of the Cyrillic letters. The last entry stands for all that follows.
_BASE_LETTERS = np.array([*map(_base_letter, range(0x460)), ord("?")], np.uint8)
_PLAIN = _BASE_LETTERS[:256].tobytes()
_LOW = _PLAIN.lower().replace(b"_", b" ")


def _base_letters(text: str) -> bytes:
    return _BASE_LETTERS.take(code_points(text), mode="clip").tobytes()


def _plain(text: str) -> bytes:
    """Without accents, but with case and "_"."""
    try:
        return text.encode("latin-1").translate(_PLAIN)
    except UnicodeEncodeError:
        return _base_letters(text)


def fold(text: str) -> bytes:
    """Small Latin letters without accents, and spaces for underscores."""
    try:
        return text.encode("latin-1").translate(_LOW)
    except UnicodeEncodeError:
        return _base_letters(text).translate(_LOW)


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.longest_match = True
    options.never_capture = True
    options.log_errors = False
    options.max_mem = 48 << 20  # a ceiling: the automaton grows only as text needs it
    return options


def _compile_set(patterns: Sequence[str], whole: bool = False) -> Any:
    """A set tells which patterns match and not where, which makes a call much cheaper."""
    compiled = (re2.Set.FullMatchSet if whole else re2.Set.SearchSet)(_options())
    for pattern in patterns:
        compiled.Add(pattern.encode("latin-1"))
    compiled.Compile()
    return compiled


def _taking_zero(part: re.Match[str]) -> str:
    if part[0].isdigit():
        return "0"
    if part[0][0] == "[" and re.search(part[0], "123456789") and not re.match(part[0], "0"):
        return f"(?:{part[0]}|0)"
    return part[0]


class Scanner:
    """An RE2 pattern for folded text. It is compiled on first use, and the longest match wins."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def _regex(self) -> Any:
        return re2.compile(self.pattern.encode("latin-1"), _options())

    @cached_property
    def _anywhere(self) -> Any:
        return _compile_set([self.pattern])

    @cached_property
    def _whole(self) -> Any:
        return _compile_set([self.pattern], whole=True)

    @cached_property
    def for_zeros(self) -> "Scanner":
        """For text whose digits are all 0. It finds at least what this one would have."""
        pattern = _PART_OF_PATTERN.sub(_taking_zero, self.pattern)
        return self if pattern == self.pattern else Scanner(pattern)

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        for match in self._regex.finditer(data):
            yield match.span()

    def reach(self, data: bytes, start: int) -> int:
        """The end of the match that begins at `start`, or `start` if there is none."""
        return match.end() if (match := self._regex.match(data, start)) else start

    def next_start(self, data: bytes, start: int) -> int:
        """Where the next match begins, or the data's length if there is none."""
        return match.start() if (match := self._regex.search(data, start)) else len(data)

    def occurs(self, data: bytes, start: int = 0, end: int | None = None) -> bool:
        return self._anywhere.Match(data[start:end]) is not None

    def fits(self, data: bytes) -> bool:
        return self._whole.Match(data) is not None


class Sieve:
    """Tells in one pass which of several scanners would find nothing, whatever the digits."""

    def __init__(self, *scanners: Scanner) -> None:
        self._scanners = scanners
        self._all = frozenset(scanners)
        self._set = _compile_set([scanner.for_zeros.pattern for scanner in scanners])

    def absent(self, zeroed: bytes) -> frozenset[Scanner]:
        found = self._set.Match(zeroed)
        return self._all.difference([self._scanners[i] for i in found]) if found else self._all


Spans = Iterable[tuple[int, int]]
# Whether a span may lead to a match. The answer must not depend on which digits its line has.
Promising = Callable[[int, int], bool]


class _Form:
    """A folded form of a text. Where lines repeat, a scanner skips the shapes that cannot fit."""

    def __init__(self, data: bytes, shapes: LineShapes | None, sieves: Sequence[Sieve]) -> None:
        self._data, self._shapes = data, shapes
        if shapes:
            self._examples = Excerpt(data, shapes.bounds, shapes.firsts)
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
        some = Excerpt(self._data, shapes.bounds, lines)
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
        return np.column_stack([shapes.shape_of[first], spans]).tolist()


class FoldedText:
    """A text with its folded forms. The sieves for each form only save time."""

    def __init__(self, text: str, for_plain: Sequence[Sieve], for_low: Sequence[Sieve]) -> None:
        self.text = text
        self.plain = _plain(text)
        self.low = self.plain.translate(_LOW)
        shapes = shapes_of(text)
        self._plain, self._low = (
            _Form(self.plain, shapes, for_plain),
            _Form(self.low, shapes, for_low),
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

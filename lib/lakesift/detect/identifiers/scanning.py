"""Linear-time search over text that is folded to one byte a character.

RE2 does the scanning, and Python looks only at its hits. As each code point becomes one byte,
offsets in the folded forms are offsets in the text.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import re2

from lakesift.detect.text.arrays import code_points

_LATIN_FOR = dict(
    zip(
        "ßøæ°\xa0łđħıœ" + "αβγδεζηθικλμνξοπρσςτυφχψω" + "абвгдежзиклмнопрстуфхцчшщъыьэюя",
        "soao ldhio" + "avgdezitiklmnxoprsstyfcpo" + "abvgdezziklmnoprstufhccssayyeua",
        strict=True,
    )
)
# An escape, a class of characters, a count, or a digit.
_PART_OF_PATTERN = re.compile(r"\\x..|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{\d+,?\d*\}|[1-9]")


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


def unaccented(text: str) -> bytes:
    """Without accents, but with case and "_"."""
    try:
        return text.encode("latin-1").translate(_PLAIN)
    except UnicodeEncodeError:
        return _base_letters(text)


def lowered(plain: bytes) -> bytes:
    """What `fold` gives, from what `unaccented` gave."""
    return plain.translate(_LOW)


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

"""Linear-time search over text that is folded to one byte a character.

RE2 does the scanning, and Python looks only at its hits. As each code point becomes one byte,
offsets in the folded forms are offsets in the text.
"""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import re2

from lakesift.detect.language import detect_language


def _base_letter(code: int) -> int:
    character = chr(code)
    special = {"ß": "s", "ø": "o", "Ø": "O", "æ": "a", "Æ": "A", "°": "o", "\xa0": " "}
    base = special.get(character) or unicodedata.normalize("NFD", character)[0]
    return ord(base) if base.isascii() else ord("?")


_PLAIN = bytes(_base_letter(code) for code in range(256))
_LOW = _PLAIN.lower().replace(b"_", b" ")


def fold(text: str) -> bytes:
    """Small letters without accents, and spaces for underscores."""
    return text.encode("latin-1", "replace").translate(_LOW)


class Page:
    """A text with its folded forms."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = text.encode("latin-1", "replace").translate(_PLAIN)  # keeps case and "_"
        self.low = self.plain.translate(_LOW)

    @cached_property
    def language(self) -> str | None:
        return detect_language(self.text)

    def line_before(self, at: int, reach: int) -> int:
        """Where to start in order to read up to `reach` characters of this line."""
        floor = max(0, at - reach)
        return max(floor, self.low.rfind(b"\n", floor, at) + 1)

    def line_after(self, at: int, reach: int) -> int:
        end = self.low.find(b"\n", at, at + reach)
        return end if end >= 0 else min(at + reach, len(self.low))

    def before(self, at: int, reach: int) -> int:
        """Like `line_before`, but only a blank line stops it."""
        floor = max(0, at - reach)
        return max(floor, self.low.rfind(b"\n\n", floor, at) + 1)

    def after(self, at: int, reach: int) -> int:
        end = self.low.find(b"\n\n", at, at + reach)
        return end if end >= 0 else min(at + reach, len(self.low))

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


class Scanner:
    """An RE2 pattern for folded text. It is compiled on first use, and the longest match wins."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def _regex(self) -> Any:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.longest_match = True
        options.never_capture = True
        options.log_errors = False
        options.max_mem = 48 << 20  # a ceiling: the automaton grows only as text needs it
        return re2.compile(self.pattern.encode("latin-1"), options)

    def spans(
        self, data: bytes, start: int | None = None, end: int | None = None
    ) -> Iterator[tuple[int, int]]:
        for match in self._regex.finditer(data, start, end):
            yield match.span()

    def occurs(self, data: bytes, start: int = 0, end: int | None = None) -> bool:
        return self._regex.search(data[start:end]) is not None

    def fits(self, data: bytes) -> bool:
        return self._regex.fullmatch(data) is not None

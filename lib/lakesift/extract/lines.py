"""Cleans text and cuts it into blocks of whole lines."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

BLOCK_CHARS = 1 << 20
OVERLAP_CHARS = 400  # longer than any identifier, and than most sentences

_LINE_ENDS = ("\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029")
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """Valid, composed Unicode whose lines end in "\\n" and in nothing else."""
    for end in _LINE_ENDS:
        if end[0] in text:
            text = text.replace(end, "\n")
    if "\0" in text:
        text = text.replace("\0", "")
    if is_latin_1(text):
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def is_latin_1(text: str) -> bool:
    """Then it has no surrogate and nothing to compose, and finding that out costs only a copy."""
    try:
        return text.isascii() or bool(text.encode("latin-1"))
    except UnicodeEncodeError:
        return False


def blocks_of_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Regroup text into blocks of at most BLOCK_CHARS that end with a line.

    A block that does not end in "\\n" is a piece of a longer line. It is cut at white space where
    there is any, and the next piece repeats its end, so that nothing falls between the two.
    """
    held: list[str] = []
    size = 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size <= BLOCK_CHARS:
            continue
        text, start = "".join(held), 0
        while len(text) - start > BLOCK_CHARS:
            stop = resume = text.rfind("\n", start, start + BLOCK_CHARS) + 1
            if not stop:
                stop = _gap_before(text, start + BLOCK_CHARS)
                resume = _gap_before(text, stop - OVERLAP_CHARS)
            yield text[start:stop]
            start = resume
        held, size = [text[start:]], len(text) - start
    if text := "".join(held):
        yield text if text.endswith("\n") else text + "\n"


def split_stream(chunks: Iterable[str], end: str, check: Callable[[int], None]) -> Iterator[str]:
    """Whole pieces, however long. `check` is given a piece's length while it grows."""
    held: list[str] = []
    size = 0
    for chunk in chunks:
        *pieces, rest = chunk.split(end)
        if pieces:
            pieces[0] = "".join([*held, pieces[0]])
            yield from pieces
            held, size = [], 0
        held.append(rest)
        check(size := size + len(rest))
    yield "".join(held)


def _gap_before(text: str, position: int) -> int:
    for gap in " \t,;":
        if (found := text.rfind(gap, position - OVERLAP_CHARS, position)) >= 0:
            return found + 1
    return position

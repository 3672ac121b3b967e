"""Finds runs of base64, base32, hex and uuencode, and gives their bytes.

A log has a hash or an ID in every line, so NumPy picks the few runs that Python has to see.
"""

import base64
import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from string import ascii_lowercase, ascii_uppercase, digits, hexdigits

import numpy as np

from lakesift.extract.decoding.search import holds
from lakesift.extract.encoding import is_utf8

SHORTEST_RUN = 14  # ten bytes
_SHORTEST_UNPADDED = 20  # unless it shows the pattern of ASCII
_LONGEST_HASH = 88  # in base64
_LONGEST_HEX_HASH = 128
SHORTEST_BASE32 = 64
_HEX_DUMP_WIDTH = 60  # of `xxd -p`, and of no hash
_HASH_WIDTHS = (32, 40, 56, 64, 96, 128)
_USUAL_WIDTHS = range(60, 81)

_ALPHABET = (ascii_uppercase + ascii_lowercase + digits + "+/").encode()
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_IN_RUN, _HEX, _NOT_UPPER, _NOT_LOWER, _TEXT_DIGIT, _FIRST, _SECOND, _THIRD = (
    1 << bit for bit in range(8)
)


def _kind(byte: int) -> int:
    """_FIRST to _THIRD: whether it can stand there among four characters that encode ASCII."""
    value, character = _ALPHABET.find(_FROM_URL_SAFE[byte]), chr(byte)
    return (value >= 0) * (
        _IN_RUN
        | _HEX * (character in hexdigits)
        | _NOT_UPPER * (not character.isupper())
        | _NOT_LOWER * (not character.islower())
        | _TEXT_DIGIT * (character in "234567")
        | _FIRST * (8 <= value < 32 or value in (2, 3))
        | _SECOND * (value % 16 < 8)
        | _THIRD * (value % 4 < 2)
    )


_KINDS = bytes(map(_kind, range(256)))
_IS_GAP = np.isin(np.arange(256), [*b" \t\r\n\\>"])
_IS_CONTROL = np.isin(np.arange(256), [*range(1, 9), 11, 12, *range(14, 27), *range(28, 32), 127])
_PACKED = (0x1F8B, 0x789C, 0x78DA)  # gzip and zlib
_VALUES = np.array([_ALPHABET.find(sign) for sign in _FROM_URL_SAFE])
_BREAK = rb"(?:[\r\n]{1,2}|(?:\\{1,4}[rn]){1,2})"
_NEXT_LINE = re.compile(rb"(?:[ \t]{0,4}%s[ \t>]{0,60}+| )([\w+/-]++)" % _BREAK)
_LINE_IS_OVER = re.compile(rb"={1,2}(?![\w=])|[ \t]*+(?:[\r\n\0\\\"'<\]},;&)|]|\Z)")
_PADDING = re.compile(rb"={0,2}")
_HEX_RUN = re.compile(rb"(?:0?x)?((?:[0-9A-Fa-f]{2})++)")
_BASE32 = re.compile(rb"[A-Z2-7]{%d,}" % SHORTEST_BASE32)
_SEPARATOR = re.compile(rb"[/_-]")
_MOST_PARTS = 12
_LONGEST_PATH = 100  # around a part
_UU_BREAK = rb"[\r\n]{1,2}[ \t]{0,40}+"
_UUENCODED = re.compile(
    rb"begin [0-7]{3,4} [^\r\n\0]{1,300}+%s(?P<lines>(?:M[ -`]{1,61}+%s)*+(?:[!-L][ -`]{1,61}+%s)?)"
    rb"(?:`?%s)?end\b" % ((_UU_BREAK,) * 4)
)
_UUENCODED_STRING = re.compile(rb"begin [0-7]{3,4} [^\\\n\0]{1,300}+(?:\\[^e]|[ -\[\]-`])++end\b")
_STRING_ESCAPE = re.compile(rb"(?:\\r)?\\(.)")
_STRAY_UUENCODED = (
    (
        [b"gin "],
        re.compile(rb"begin [0-7]{3,4} [^\s\\]{1,300}+(?:\s|\\+[rn]){1,40}+[!-M][ -`]{8}"),
    ),
    (
        [b"\nM", b"\rM", b"\\nM"],
        re.compile(rb"M[ -`]{60}(?:%sM[ -`]{60}){2}(?<![A-Z ]{12})" % _BREAK),
    ),
)
# The last whole line of a text, if an encoded block may go on after it.
_OPEN_LINE = re.compile(
    r"(?:^[ \t>]*+(?=\S*[a-z])(?=\S*[A-Z])[\w+/-]{32,}|^[!-M][ -`]{60}|^begin \d+ .*| \S*=)\n\Z",
    re.M | re.A,
)
_OPEN_RUN = re.compile(r"(?=.*[a-z])(?=.*[A-Z])[\w+/\\%-]+|[0-9A-Fa-f]+", re.A)


@dataclass(frozen=True, slots=True)
class Run:
    start: int
    end: int
    content: bytes
    is_surely_encoded: bool  # and not merely a long name, or a part of one


def readings(data: bytes, with_hashes: bool = False) -> Iterator[Iterator[Run]]:
    """For each place that may be encoded, the ways to decode it, the likeliest first.

    Short runs of random bytes are passed over, unless `with_hashes` asks for them.
    """
    wrapped_until = 0
    for start, end, shows_text in _suspects(data, with_hashes):
        if start and data[start - 1] == ord("\\") and data[start] in b"nrt":
            start += 1
        # The lines of a block that gave nothing as a whole may still do so one by one.
        lines = [(start, end)] if start < wrapped_until else _lines(data, start, end)
        wrapped_until = max(wrapped_until, lines[-1][1])
        yield _readings(data, lines, shows_text)


def uuencoded(data: bytes) -> Iterator[Run]:
    if not holds(data, b"gin "):
        return
    for found in _UUENCODED.finditer(data):
        if (content := _uudecoded(found["lines"])) is not None:
            yield Run(found.start("lines"), found.end(), content, True)


def uuencoded_in_strings(data: bytes) -> Iterator[Run]:
    """The same in a line of a log, with its line breaks, quotes and backslashes escaped."""
    for found in _UUENCODED_STRING.finditer(data) if b"\\" in data and holds(data, b"gin ") else ():
        plain = _STRING_ESCAPE.sub(lambda sign: sign[1].replace(b"n", b"\n"), found[0])
        for run in uuencoded(plain):
            yield Run(found.start(), found.end(), run.content, True)


def has_stray_uuencode(data: bytes) -> bool:
    """Lines that have lost their first line, their last, or their breaks."""
    return any(holds(data, *marks) and pattern.search(data) for marks, pattern in _STRAY_UUENCODED)


def is_open(text: str) -> bool:
    """Whether cutting the text after its last line, or in a very long one, may cut a run."""
    tail = text[-400:]
    if end := tail.rfind("\n") + 1:
        return _OPEN_LINE.search(tail, 0, end) is not None
    return _OPEN_RUN.fullmatch(tail) is not None


def _suspects(data: bytes, with_hashes: bool) -> Iterator[tuple[int, int, bool]]:
    """Each run's start and end, and whether a part of it is ASCII in base64."""
    if len(data) < SHORTEST_RUN:
        return
    padded = b" %s " % data
    kinds = window = np.frombuffer(padded.translate(_KINDS), np.uint8)
    for step in (1, 2, 4, SHORTEST_RUN - 8):  # what all of the next SHORTEST_RUN bytes are
        window = window[:-step] & window[step:]
    inside = (window & _IN_RUN).view(bool)
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    if not len(edges):
        return
    starts, ends = edges[::2], edges[1::2] + (SHORTEST_RUN - 1)
    lengths, shared = ends - starts, np.bitwise_and.reduceat(window, edges)[::2]
    cases = shared & (_NOT_UPPER | _NOT_LOWER)
    is_mixed, shows_text = cases == 0, np.zeros(len(starts), bool)
    if is_mixed.any():
        shows_text[np.searchsorted(starts, _ascii_in_base64(kinds, inside), "right") - 1] = True
    signs = np.frombuffer(padded, np.uint8)
    chosen = is_mixed & ((signs[ends] == ord("=")) | (lengths >= _SHORTEST_UNPADDED))
    if not with_hashes:
        # The first line of a block has another close behind it, after white space.
        follows = (starts[1:] - ends[:-1] <= 64) & _IS_GAP[signs[starts[1:] - 1]]
        is_wrapped = (
            np.append(follows, False) & (lengths >= _USUAL_WIDTHS.start) & _IS_GAP[signs[ends]]
        )
        short = np.flatnonzero(chosen & (lengths <= _LONGEST_HASH) & ~is_wrapped)
        chosen[short] = _may_start_text(signs[starts[short, None] + np.arange(12)])
    chosen |= is_mixed & shows_text
    chosen |= (cases == _NOT_LOWER) & (shared & _HEX == 0) & (lengths >= SHORTEST_BASE32)

    ends_in_hex = (window[ends - SHORTEST_RUN] & _HEX) > 0
    hexes = np.flatnonzero(ends_in_hex & (cases != _NOT_UPPER | _NOT_LOWER) & (lengths >= 24))
    high_digits = kinds[ends[hexes, None] - np.arange(2, 26, 2)] & _TEXT_DIGIT
    chosen[hexes] |= (
        (np.count_nonzero(high_digits, axis=1) >= 9)
        | (lengths[hexes] > _LONGEST_HEX_HASH)
        | (lengths[hexes] == _HEX_DUMP_WIDTH)
    )
    yield from zip(*(a[chosen].tolist() for a in (starts - 1, ends - 1, shows_text)), strict=True)


def _ascii_in_base64(kinds: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The places at which nine bytes of ASCII start."""
    three = (kinds[:-2] & _FIRST > 0) & (kinds[1:-1] & _SECOND > 0) & (kinds[2:] >= _THIRD)
    count = len(inside)
    return np.flatnonzero(inside & three[:count] & three[4 : count + 4] & three[8 : count + 8])


def _may_start_text(starts: np.ndarray) -> np.ndarray:
    """For rows of twelve characters: whether they start UTF-8, Latin words or a packed text."""
    quads = (_VALUES[starts].reshape(-1, 3, 4) << (18, 12, 6, 0)).sum(axis=2)
    data = (quads[:, :, None] >> (16, 8, 0) & 255).reshape(-1, 9)[:, :8]
    is_high, goes_on = data >= 0x80, data >> 6 == 2
    is_broken = (data[:, :-1] >= 0xC0) & ~goes_on[:, 1:] | ~is_high[:, :-1] & goes_on[:, 1:]
    is_latin = (is_high.sum(axis=1) <= 2) & ~goes_on.any(axis=1)
    is_text = ~_IS_CONTROL[data].any(axis=1) & (is_latin | ~is_broken.any(axis=1))
    return is_text | np.isin(quads[:, 0] >> 8, _PACKED)


def _lines(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """The run, and the lines that continue it: full ones of one width, and a last one."""
    lines, width = [(start, end)], end - start
    while 32 <= width <= 128 and (found := _NEXT_LINE.match(data, end)):
        start, end = found.span(1)
        if len(lines) == 1 and width < end - start in _USUAL_WIDTHS:
            width = end - start  # a label took up some of the first line
        if end - start == width:
            lines.append((start, end))
            continue
        if end - start < width and _LINE_IS_OVER.match(data, end):
            lines.append((start, end))
        break
    return lines


def _readings(data: bytes, lines: list[tuple[int, int]], shows_text: bool) -> Iterator[Run]:
    start, end = lines[0]
    widths = [end - start for start, end in lines]
    if len(lines) > 1:
        has_tail = widths[-1] < widths[-2]
        is_padded = data[lines[-1][1] : lines[-1][1] + 1] == b"="
        is_block = widths[-2] in _USUAL_WIDTHS or has_tail or is_padded
        if is_padded or sum(widths) % 2 == 0 or not has_tail:
            yield _decoded(data, lines, is_block)
        if has_tail:  # it may be the next word
            yield _decoded(data, lines[:-1], is_block and len(lines) > 2)
        return
    whole = _decoded(data, lines, False)
    is_path = data[start] == ord("/") or data[start - 1 : start] == b"."
    if not shows_text:
        yield whole
    elif is_path and not whole.content.isascii():
        yield from (*_parts(data, start, end), whole)
    else:
        yield whole
        yield from _parts(data, start, end)


def _parts(data: bytes, start: int, end: int) -> Iterator[Run]:
    """A step of a path, or a value after a prefix."""
    marks = [*islice(_SEPARATOR.finditer(data, start, end), _MOST_PARTS)]
    starts = [start, *(mark.end() for mark in marks)]
    ends = [*(mark.start() for mark in marks), end]
    spans = {*zip(starts, ends, strict=True), *product(starts, ends[-3:])} - {(start, end)}
    for first, last in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if last - first >= max(SHORTEST_RUN, end - start - _LONGEST_PATH):
            run = _decoded(data, [(first, last)], False)
            if is_utf8(run.content + b" "):
                yield run


def _decoded(data: bytes, lines: list[tuple[int, int]], is_block: bool) -> Run:
    start, end = lines[0][0], lines[-1][1]
    text = b"".join([data[start:end] for start, end in lines])
    if found := _HEX_RUN.fullmatch(text):
        is_list = lines[0][1] - start in _HASH_WIDTHS
        if text.startswith(b"x"):  # PostgreSQL's \\x
            start -= data.count(b"\\", max(0, start - 2), start)
        return Run(start, end, binascii.unhexlify(found[1]), not is_list)
    if _BASE32.fullmatch(text):
        end += data.count(b"=", end, end + -len(text) % 8)
        content = base64.b32decode(text + b"A" * (-len(text) % 8))[: len(text) * 5 // 8]
        return Run(start, end, content, 12 * sum(map(text.count, b"234567")) > len(text))
    padding = len(found[0]) if (found := _PADDING.match(data, end)) else 0
    is_whole = (len(text) + padding) % 4 == 0
    text = text[: len(text) - (len(text) % 4 == 1)].translate(_FROM_URL_SAFE)
    is_sure = is_block or (is_whole and padding > 0) or (len(lines) == 1 and _is_jumbled(text))
    return Run(start, end + padding * is_whole, binascii.a2b_base64(text + b"=="), is_sure)


def _is_jumbled(text: bytes) -> bool:
    """Names and paths have few capitals. Base64 has about as many as small letters, or more."""
    sample = text[:4096]
    capitals = len(sample) - len(sample.translate(None, _ALPHABET[:26]))
    return 0.3 * len(sample) < capitals and not sample.isupper()


def _uudecoded(text: bytes) -> bytes | None:
    """None if a line is longer than it says, as it is under another layer of encoding."""
    parts = []
    for line in filter(None, map(bytes.lstrip, text.splitlines())):
        size = (line[0] - 32) % 64
        if len(line) > 2 + (size + 2) // 3 * 4:
            return None
        # Python refuses a check character at the end, and filler other than zeros.
        parts.append(binascii.a2b_uu(line[: 1 + (size * 4 + 2) // 3]))
    return b"".join(parts) or None

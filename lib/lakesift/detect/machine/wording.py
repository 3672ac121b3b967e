"""Blanks what is no language in code and logs. Every other character stays where it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakesift.detect.machine.kinds import LOG_HEAD, MachineKind, machine_kind
from lakesift.extract.texts.code import is_code, is_sentence, quoted_spans

_FENCED = re.compile(r"^ {0,8}```[\w+#-]{0,20} *\n(.*?)(?:^ {0,8}```|\Z)", re.S | re.M)
_ESCAPE_OR_MARGIN = re.compile(r"\\[nrt]|(?<=\n)[ \t]{0,40}\*(?= )")
_NOT_A_BREAK = bytes(code if code == ord("\n") else ord(" ") for code in range(256))
# A line of words alone, such as a signature under pasted code. No program has one at its margin.
_BARE_WORDS = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ ,.'-]{1,2}[^\W\d_]+){0,3}[,.!]?$")
_WORDS_ONLY = re.compile(r" *+[^\s=(){}_;][^=(){}_;]*+")
_TITLED_PAIR = re.compile(r"(?<![\w.])[A-ZÀ-Þ][a-zß-ÿ]{1,20} [A-ZÀ-Þ][a-zß-ÿ]{1,20}(?![\w(])")


class Region(NamedTuple):
    start: int
    end: int
    kind: MachineKind


class Wording(NamedTuple):
    text: str  # for the models: as long as the original, and with the same lines
    regions: list[Region]  # all else is prose
    wrapped: bool = True  # a sentence may run on over the end of its line


def wording_of(text: str, name: str = "") -> Wording:
    if "```" in text and not is_code(_FENCED.sub("", text), name):
        return _with_fences(text)
    return wording_as(text, machine_kind(text, name))


def wording_as(text: str, kind: MachineKind | None) -> Wording:
    if kind == "code":
        return _of_code(text)
    regions = [Region(0, len(text), kind)] if kind else []
    if kind == "log":
        text, entries = LOG_HEAD.subn(_spaces, text)
        return Wording(text, regions, wrapped=entries < text.count("\n"))
    return Wording(text, regions)


def _with_fences(text: str) -> Wording:
    """Markdown is prose, but for its blocks of code."""
    parts, regions, done = [], [], 0
    for block in _FENCED.finditer(text):
        start, own = block.start(1), wording_as(block[1], machine_kind(block[1]))
        parts += [text[done:start], own.text]
        regions += [Region(start + r.start, start + r.end, r.kind) for r in own.regions]
        done = block.end(1)
    if not parts:
        return wording_as(text, machine_kind(text))
    return Wording("".join([*parts, text[done:]]), regions)


def _of_code(code: str) -> Wording:
    quoted = list(quoted_spans(code))
    blank = code.encode("latin-1", "replace").translate(_NOT_A_BREAK).decode()
    bare = _overlaid(code, blank, quoted)
    prose = list(_prose_lines(bare))
    # Two capitalised words in a row are seldom syntax, but may be text in a template.
    pairs = [pair.span() for pair in _TITLED_PAIR.finditer(bare)]
    text = _overlaid(blank, _ESCAPE_OR_MARGIN.sub(_spaces, code), sorted(quoted + prose + pairs))
    edges = [0, *(edge for line in prose for edge in line), len(code)]
    return Wording(
        text, [Region(*span, "code") for span in zip(edges[::2], edges[1::2], strict=True)]
    )


def _prose_lines(bare: str) -> Iterator[tuple[int, int]]:
    """Sentences outside comments and strings: the letter around pasted code, say."""
    start, is_prose = 0, False
    for line in bare.split("\n"):
        runs_on = is_prose and _WORDS_ONLY.fullmatch(line)
        if is_prose := bool(runs_on or _BARE_WORDS.match(line) or is_sentence(line.strip())):
            yield start, start + len(line)
        start += len(line) + 1


def _overlaid(below: str, above: str, spans: list[tuple[int, int]]) -> str:
    """`above` within the spans, which are sorted and may overlap, and else `below`."""
    parts, done = [], 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            parts += [below[done:start], above[start:end]]
            done = end
    return "".join([*parts, below[done:]])


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])

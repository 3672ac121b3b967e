"""Reads all the writing in a picture, and tells how much of it could not be read.

Tesseract reads a level page well, and says nothing of what it overlooks. So the lines are found by
other means, and those that it missed are cut out, set level on a clean sheet and read again.
Finding lines is costly, so on a page that reads well only the patches between its words get it.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from PIL import Image

from lakesift.extract.document import Document
from lakesift.extract.pictures.languages import of_script
from lakesift.extract.pictures.page import read_page
from lakesift.extract.pictures.patches import Box, area, set_aside, turned_box
from lakesift.extract.pictures.recognised import Recognised, weighed
from lakesift.extract.pictures.tesseract import BLOCK, PAGE, read_words, script_of
from lakesift.extract.pictures.text_lines import (
    TextLine,
    cut_out,
    find_lines,
    lines_in_patches,
    main_angle,
    rows_of,
    turned_by,
)

_LEVEL, _SIDEWAYS = math.radians(1.5), math.radians(80)
_FULL_PAGE = 300  # letters; from here on, columns and tables are likely
_SHORTEST = 4  # letters; less may be a logo, a tick label or an ornament
_FEWEST_UNREAD = 20  # letters, as in a name and a date
_MOST_PATCHED = 0.3  # of a plain page: letterhead, signature, stamp
_POINTS = 16
_GAP = 24  # between strips
_SHEET_LETTERS, _SHEET_ROWS = 300, 100


class Writing(NamedTuple):
    text: str
    is_whole: bool
    read_letters: float  # about how many were made out
    patches: list[Box] | None = None  # all that a page shows besides its words, if that is known


def read_writing(document: Document, grey: Image.Image) -> Writing:
    languages = _languages(document, grey)
    grey, turn, page = read_page(document, grey, languages)
    if page.is_good and page.slant < _LEVEL:  # at a slant, it breaks lines apart
        rest, patches = set_aside(grey, page.ordinary_words)
        if area(patches) < _MOST_PATCHED * grey.width * grey.height:
            missed = _missed(page, lines_in_patches(rest, patches))
            letters = sum(map(len, page.lines)) + _letters(missed)
            writing = _completed(document, grey, page.lines, missed, letters)
            if turn % 90:  # its patches are no boxes in the picture as it came
                return writing
            patches = [turned_box(patch, grey.size, -int(turn)) for patch in patches]
            return writing._replace(patches=patches)
    return _read_by_lines(document, grey, page, languages)


def has_writing_outside(grey: Image.Image, words: Sequence[Box]) -> bool:
    return bool(_letters(lines_in_patches(*set_aside(grey, words))))


def _languages(document: Document, grey: Image.Image) -> Sequence[str]:
    return of_script(document, script_of(document, grey))


def _read_by_lines(
    document: Document, grey: Image.Image, page: Recognised, languages: Sequence[str]
) -> Writing:
    """For a picture that is no plain page: tilted, a photo."""
    lines = find_lines(grey)
    document.progress()
    if not lines:
        return Writing(_as_text(page.lines if page.is_good else []), True, 0)
    if _letters(lines) > _FULL_PAGE:
        if not _are_level(lines):
            # Tesseract reads lines that run downwards by itself, so sideways ones run upwards.
            angle = main_angle(lines)
            grey, lines = turned_by(angle - math.pi * (angle > _SIDEWAYS), grey, lines)
            languages = _languages(document, grey)
            page = weighed(read_words(document, grey, PAGE, languages))
        if not page.is_good:
            turned = turned_by(math.pi, grey, lines)
            other = weighed(read_words(document, turned[0], PAGE, languages))
            if other.sure > page.sure:
                page, (grey, lines) = other, turned
    elif not _are_level(lines):
        return _completed(document, grey, [], lines, _letters(lines), fewest=0)
    texts, missed = page.lines, _missed(page, lines)
    if 2 * _letters(missed) > _letters(lines):  # then what it saw may be nonsense
        texts, missed = texts if page.is_good else [], lines
    return _completed(document, grey, texts, missed, _letters(lines))


def _missed(page: Recognised, lines: Sequence[TextLine]) -> list[TextLine]:
    return [line for line in lines if page.covers(line.points(_POINTS)) < 0.75]


def _completed(
    document: Document,
    grey: Image.Image,
    texts: list[str],
    missed: list[TextLine],
    letters: float,
    fewest: float = _SHORTEST,
) -> Writing:
    """Adds the missed lines to the texts, if they have the `fewest` letters that are worth it."""
    # Twice, since one sheet is all in one script and one way up.
    for _ in range(2):
        if _letters(missed) < fewest:
            break
        more, unread = _read_apart(document, grey, missed)
        known = "".join("".join(texts).split())
        texts = texts + [text for text in more if "".join(text.split()) not in known]
        is_stuck, missed, fewest = len(unread) == len(missed), unread, _FEWEST_UNREAD / 2
        if is_stuck:
            break
    is_whole = _letters(missed) < max(_FEWEST_UNREAD, 0.02 * letters)
    return Writing(_as_text(texts), is_whole, letters - _letters(missed))


def _as_text(lines: Sequence[str]) -> str:
    return "".join(line + "\n" for line in lines)


def _are_level(lines: Sequence[TextLine]) -> bool:
    doubt = min(line.height / line.length for line in lines) / 4  # short words seem to slant
    return abs(main_angle(lines)) < _LEVEL + doubt


def _letters(lines: Sequence[TextLine]) -> float:
    return sum(line.letters for line in lines if line.letters >= _SHORTEST)


def _read_apart(
    document: Document, grey: Image.Image, lines: Sequence[TextLine]
) -> tuple[list[str], list[TextLine]]:
    """The text of these lines, and those of them that could not be read."""
    texts: list[str] = []
    unread: list[TextLine] = []
    rows = list(_wrapped(rows_of(lines)))
    for first in range(0, len(rows), _SHEET_ROWS):
        some = rows[first : first + _SHEET_ROWS]
        sheet, places = _sheet([[cut_out(grey, line) for line in row] for row in some])
        found, is_upside_down = _read_either_way_up(document, sheet)
        texts += found.lines
        for line, points in zip((line for row in some for line in row), places, strict=True):
            if found.covers(sheet.size - points if is_upside_down else points) < 0.5:
                unread.append(line)
    return texts, unread


def _wrapped(rows: list[list[TextLine]]) -> Iterator[list[TextLine]]:
    """Tesseract refuses a sheet that is too wide."""
    for row in rows:
        ends = np.cumsum([line.letters + 3 for line in row])
        for _, part in groupby(zip(ends // _SHEET_LETTERS, row, strict=True), itemgetter(0)):
            yield [line for _, line in part]


def _sheet(rows: list[list[Image.Image]]) -> tuple[Image.Image, list[np.ndarray]]:
    """The strips on white paper, and points along the middle of each."""
    pitch = rows[0][0].height + _GAP
    width = max(sum(strip.width + _GAP for strip in row) for row in rows)
    sheet, places = Image.new("L", (width + _GAP, pitch * len(rows) + _GAP), 255), []
    for number, row in enumerate(rows):
        left, top = _GAP, _GAP + number * pitch
        for strip in row:
            sheet.paste(strip, (left, top))
            middle = left + strip.width / 2, top + strip.height / 2
            places.append(TextLine(*middle, *strip.size, 0).points(_POINTS))
            left += strip.width + _GAP
    return sheet, places


def _read_either_way_up(document: Document, sheet: Image.Image) -> tuple[Recognised, bool]:
    languages = _languages(document, sheet)
    upright = weighed(read_words(document, sheet, BLOCK, languages))
    if upright.is_good:
        return upright, False
    turned = weighed(read_words(document, sheet.rotate(180), BLOCK, languages))
    return (turned, True) if turned.sure > upright.sure else (upright, False)

"""Reads a page of print the right way up, and with no more pixels than it needs.

A few words tell which way is up, for a small part of what the page costs. Tesseract's time goes
with the pixels, and with the length of the lines against their height. So clear print is read
shrunk, and narrowed where its words stand well apart.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image

from lakesift.extract.document import Document
from lakesift.extract.pictures.letters import Print, measure_print
from lakesift.extract.pictures.patches import turned_box
from lakesift.extract.pictures.recognised import Recognised, Word, confidence_in, weighed
from lakesift.extract.pictures.tesseract import PAGE, SHRUNK_PAGE, read_words

_HEIGHT, _LEAST_HEIGHT = 20, 16  # pixels that tall letters keep: in most print, and the smallest
# Spaces between words against the height of tall letters, and the share of its length that a
# line keeps.
_SPACES, _LENGTHS = (0.4, 0.45), (1.1, 0.88)
_LEGIBLE, _CLEAR = 65, 80  # of Tesseract's confidence
_FEWEST_SURE = 8  # characters of a sample
_MOST_SLANT = 1.3  # degrees; Tesseract breaks steeper lines apart


class Page(NamedTuple):
    upright: Image.Image
    turn: float  # the degrees by which it was turned for that, anticlockwise
    words: Recognised


def read_page(document: Document, grey: Image.Image, languages: Sequence[str]) -> Page:
    found = measure_print(grey)
    way_up, sample = _way_up(document, found, languages) if found else (0, [])
    if not found or not sample:
        return Page(grey, 0, weighed(read_words(document, grey, PAGE, languages)))
    turn = way_up + found.slant * (abs(found.slant) > _MOST_SLANT)
    upright = grey.rotate(turn, Image.Resampling.BILINEAR, True, fillcolor=grey.getpixel((0, 0)))
    box = turned_box(found.box, grey.size, way_up) if turn == way_up else (0, 0, *upright.size)
    stretch = _stretch(sample, found.height)
    words = _read_shrunk(document, upright.crop(box), found, languages, stretch)
    if confidence_in(words) >= _CLEAR:
        words = [word._replace(left=word.left + box[0], top=word.top + box[1]) for word in words]
    else:
        words = read_words(document, upright, PAGE, languages)
    return Page(upright, turn, weighed(words))


def _way_up(document: Document, found: Print, languages: Sequence[str]) -> tuple[int, list[Word]]:
    """The turn with which the sample reads best, and its words. No turn if it is not legible."""
    legible = []
    for turn in (90, 270) if found.is_sideways else (0, 180):
        words = _read_shrunk(document, found.sample.rotate(turn, expand=True), found, languages)
        if weighed(words).sure >= _FEWEST_SURE and confidence_in(words) >= _LEGIBLE:
            legible.append((turn, words))
            if confidence_in(words) >= _CLEAR:
                break
    return max(legible, key=lambda reading: confidence_in(reading[1]), default=(0, []))


def _stretch(sample: list[Word], height: float) -> float:
    """Tesseract runs close words together, and is sure of the result."""
    spaces = [b.left - a.left - a.width for a, b in pairwise(sample) if a.line == b.line]
    if len(spaces) < 4:
        return 1
    return float(np.interp(np.percentile(spaces, 25) / height, _SPACES, _LENGTHS))


def _read_shrunk(
    document: Document,
    grey: Image.Image,
    found: Print,
    languages: Sequence[str],
    stretch: float = 1,
) -> list[Word]:
    """The words' places are those in `grey`."""
    scale = max(_HEIGHT / found.height, _LEAST_HEIGHT / found.least_height)
    x, y = min(1, scale * stretch), min(1, scale)
    shrunk = grey.resize((ceil(grey.width * x), ceil(grey.height * y)), Image.Resampling.BICUBIC)
    return [
        Word(text, confidence, line, left / x, top / y, width / x, height / y)
        for text, confidence, line, left, top, width, height in read_words(
            document, shrunk, SHRUNK_PAGE, languages
        )
    ]

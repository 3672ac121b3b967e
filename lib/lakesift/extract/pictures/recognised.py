"""Weighs the words that Tesseract saw in a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

_SURE, _PLAUSIBLE = 70, 65  # of its confidence: in a word, and in a line's words


class Word(NamedTuple):
    text: str
    confidence: float  # from 0 to 100
    line: bytes  # the same for the words of one line
    left: float
    top: float
    width: float
    height: float

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.width, self.height


@dataclass(frozen=True, slots=True)
class Recognised:
    lines: list[str]
    characters: int
    sure: int  # characters in words that Tesseract is sure of
    boxes: np.ndarray  # left, top, width and height of the words that were made out
    slant: float  # of its lines against the nearer edge, in radians

    @property
    def is_good(self) -> bool:
        return self.sure >= max(4, 0.6 * self.characters)

    @property
    def ordinary_words(self) -> np.ndarray:
        """Their corners. A large one may be a barcode that passed for a word."""
        sizes = self.boxes[:, 2:].min(axis=1)
        boxes = self.boxes[sizes <= 2 * np.median(sizes)] if len(sizes) else self.boxes
        return np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])

    def covers(self, points: np.ndarray) -> float:
        """The share of these points that lie on a word that was made out, or just beside one."""
        sizes = self.boxes[:, 2:]
        reach = sizes / 2 + sizes.min(axis=1, keepdims=True) * [0.5, 0.25]
        distances = np.abs(points[:, None] - self.boxes[:, :2] - self.boxes[:, 2:] / 2)
        return float((distances <= reach).all(axis=2).any(axis=1).mean())


def weighed(words: Sequence[Word]) -> Recognised:
    long = [word for word in words if len(word.text) >= 4]
    sure = [word for word in long if word.confidence >= _SURE]
    # Names and numbers are in no dictionary and never sure, so confidence drops no line of
    # writing. It only tells writing from the scraps that Tesseract sees in a photograph.
    scrap = 1 if 3 * len(sure) > len(words) else 5
    lines = [list(line) for _, line in groupby(words, attrgetter("line"))]
    kept = [line for line in lines if any(_is_word(word, scrap) for word in line)]
    made_out = [word.box for line in kept if confidence_in(line) >= _PLAUSIBLE for word in line]
    return Recognised(
        lines=[" ".join(word.text for word in line) for line in kept],
        characters=sum(len(word.text) for word in long),
        sure=sum(len(word.text) for word in sure),
        boxes=np.array(made_out, float).reshape(-1, 4),
        slant=_slant(kept),
    )


def confidence_in(words: Sequence[Word]) -> float:
    characters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / max(1, characters)


def _slant(lines: list[list[Word]]) -> float:
    ends = np.array([[line[0].box, line[-1].box] for line in lines], float).reshape(-1, 2, 4)
    middles = ends[..., :2] + ends[..., 2:] / 2
    return math.atan2(*sorted(np.abs((middles[:, 1] - middles[:, 0]).sum(axis=0))))


def _is_word(word: Word, longest_scrap: int) -> bool:
    letters = sum(map(str.isalnum, word.text))
    return letters > longest_scrap or (letters >= 3 and word.confidence >= 85)

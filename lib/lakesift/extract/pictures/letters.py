"""Measures a page's print without reading it: where it is, how large, and which way it runs."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from lakesift.extract.pictures.patches import Box

_SHRINK = 2  # evens out a scan's grain
_SMALLEST, _LARGEST = 4, 60  # shrunk pixels across a letter; others are dots, rules and drawings
_FEWEST_LETTERS, _FEWEST_SMALL = 40, 20
_CELL = 12  # letters a side
_SLANTS = sorted((tenths / 10 for tenths in range(-60, 61, 2)), key=abs)
_MARGIN = 20  # of paper around the sample


class Print(NamedTuple):
    box: Box  # around all the ink
    sample: Image.Image  # a few words where they stand closest
    is_sideways: bool
    slant: float  # of its lines, in degrees clockwise
    height: float  # of the tall letters in most of it
    least_height: float  # the same, where the print is smallest


def measure_print(grey: Image.Image) -> Print | None:
    """None if there are too few marks of the size of letters."""
    small = grey.reduce(_SHRINK)
    counts = small.histogram()
    paper = counts.index(max(counts))
    ink = _ink(small, counts, paper)
    labels, _ = ndimage.label(ink)
    marks = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    corners = np.array(marks).reshape(-1, 2, 2)
    sizes = corners[:, 1] - corners[:, 0]
    is_letter = (sizes.max(axis=1) >= _SMALLEST) & (sizes.max(axis=1) <= _LARGEST)
    if is_letter.sum() < _FEWEST_LETTERS:
        return None
    middles, sizes = corners[is_letter].mean(axis=1), sizes[is_letter]
    letter = np.median(sizes.max(axis=1))
    cells = np.unique(middles // (_CELL * letter) @ [1, len(ink.T)], return_inverse=True)[1]
    middle = np.median(middles[cells == np.bincount(cells).argmax()], axis=0)
    reach = _CELL * letter / 2
    is_sideways = _runs_downwards(ink[_window(middle, [reach, reach])], round(letter / 2) + 1)
    heights = sizes[:, 0 if is_sideways else 1] * _SHRINK
    extent = np.array([2 * reach, reach * 0.75])[:: -1 if is_sideways else 1]
    sample = _whole_marks(grey, labels, _window(middle, extent), paper)
    margin = round(letter)
    left, top = ((corners[:, 0].min(axis=0) - margin).clip(0) * _SHRINK).tolist()
    right, bottom = np.minimum((corners[:, 1].max(axis=0) + margin) * _SHRINK, grey.size).tolist()
    x, y = middles.T / letter
    along, across = (y, x.max() - x) if is_sideways else (x, y)
    height = float(np.percentile(heights, 85))
    least = min(height, _least_height(along, across, heights))
    slant = _slant(along, across)
    return Print((left, top, right, bottom), sample, is_sideways, slant, height, least)


def _ink(grey: Image.Image, counts: list[int], paper: int) -> np.ndarray:
    """What is more than half as far from the paper's shade as the strongest ink."""
    contrasts = np.abs(np.arange(256) - paper)
    marked = np.bincount(contrasts, np.array(counts) * (contrasts > 24)).cumsum()
    strongest = np.searchsorted(marked, 0.8 * marked[-1])
    return np.asarray(grey.point((contrasts > max(24, strongest / 2)).astype(int).tolist()))


def _window(middle: np.ndarray, reach: np.ndarray | list[float]) -> tuple[slice, slice]:
    (left, top), (right, bottom) = np.array([middle - reach, middle + reach], int).clip(0)
    return slice(top, bottom), slice(left, right)


def _runs_downwards(ink: np.ndarray, gap: int) -> bool:
    """Smeared along its lines, writing runs together into far fewer pieces than across them."""
    down, across = (ndimage.label(ndimage.maximum_filter1d(ink, gap, axis))[1] for axis in (0, 1))
    return bool(down < across)


def _least_height(along: np.ndarray, across: np.ndarray, heights: np.ndarray) -> float:
    """Each letter counts as high as the tallest near it in its line."""
    places = across.astype(int), along.astype(int)
    grid = np.zeros([axis.max() + 1 for axis in places], int)
    np.maximum.at(grid, places, heights)
    return float(np.sort(ndimage.maximum_filter(grid, (3, _CELL))[places])[_FEWEST_SMALL])


def _slant(along: np.ndarray, across: np.ndarray) -> float:
    """The one at which the letters crowd into the fewest rows, each half a letter high."""

    def crowding(degrees: float) -> int:
        rows = 2 * (across - along * math.tan(math.radians(degrees)))
        return int(np.square(np.bincount((rows - rows.min()).astype(int))).sum())

    return max(_SLANTS, key=crowding)


def _whole_marks(
    grey: Image.Image, labels: np.ndarray, window: tuple[slice, slice], paper: int
) -> Image.Image:
    """The window, without the marks that its edges cut through."""
    inside = labels[window]
    edges = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]])
    is_cut = ndimage.maximum_filter(np.isin(inside, edges[edges > 0]), 3)
    left, top = window[1].start * _SHRINK, window[0].start * _SHRINK
    mask = Image.fromarray(is_cut.repeat(_SHRINK, 0).repeat(_SHRINK, 1))
    part = grey.crop((left, top, left + mask.width, top + mask.height))
    part.paste(paper, mask=mask)
    return ImageOps.expand(part, _MARGIN, paper)

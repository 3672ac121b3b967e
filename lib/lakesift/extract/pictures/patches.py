"""Finds what a picture shows besides the words that are known, so that only that is searched."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

Box = tuple[int, int, int, int]  # left, top, right, bottom

_SHRINK = 4  # evens out a scan's grain
_CELL = 8  # shrunk pixels a side: about a letter
_FAINTEST_EDGE = 12  # shades
# Of a cell's 64 pixels. A letter has edges both ways, a barcode many one way, and a rule few.
_LETTER_EDGES, _BARCODE_EDGES = 5, 32
_FEWEST_CELLS = 3  # fewer are a speck, or rules that cross
_REACH = 2  # cells around a patch


def set_aside(grey: Image.Image, words: Iterable[Sequence[float]]) -> tuple[Image.Image, list[Box]]:
    """The picture without the words in these boxes, and patches that may be writing or codes."""
    shades = grey.reduce(_SHRINK)
    counts = shades.histogram()
    paper = counts.index(max(counts))
    rest, is_new = grey.copy(), np.ones(shades.size[::-1], bool)
    pen = ImageDraw.Draw(rest)
    for left, top, right, bottom in words:
        margin = min(right - left, bottom - top) // 4 + 2
        box = np.array([left - margin, top - margin, right + margin, bottom + margin]).clip(0)
        pen.rectangle(box.tolist(), paper)
        left, top, right, bottom = box.astype(int) // _SHRINK
        is_new[top : bottom + 2, left : right + 2] = False
    down, across = (_edges(np.asarray(shades, np.int16), axis, is_new) for axis in (0, 1))
    busy = (np.minimum(down, across) >= _LETTER_EDGES) | (np.maximum(down, across) > _BARCODE_EDGES)
    labels, _ = ndimage.label(ndimage.maximum_filter(busy, 2 * _REACH + 1))
    side, patches = _SHRINK * _CELL, []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        if busy[rows, columns][labels[rows, columns] == label].sum() >= _FEWEST_CELLS:
            right, bottom = min(columns.stop * side, grey.width), min(rows.stop * side, grey.height)
            patches.append((columns.start * side, rows.start * side, right, bottom))
    return rest, patches


def area(boxes: Iterable[Box]) -> int:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in boxes)


def turned_box(box: Box, size: tuple[int, int], degrees: int) -> Box:
    """Where it lies once a picture of this size is turned anticlockwise by right angles."""
    (left, top, right, bottom), (width, height) = box, size
    for _ in range(degrees // 90 % 4):
        left, top, right, bottom = top, width - right, bottom, width - left
        width, height = height, width
    return left, top, right, bottom


def _edges(shades: np.ndarray, axis: int, counted: np.ndarray) -> np.ndarray:
    """How many each cell has."""
    steps = np.diff(shades, axis=axis, prepend=shades.take([0], axis))
    edges = (np.abs(steps) > _FAINTEST_EDGE) & counted
    edges = np.pad(edges, [(0, -side % _CELL) for side in edges.shape])
    return edges.reshape(len(edges) // _CELL, _CELL, -1, _CELL).sum(axis=(1, 3))

"""Sorts the lines of a block by their skeleton: what is left with a mark in place of each value.

A line is JSON if its skeleton is, and each of its values.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.line_values import LineValues, cut, quotes_in
from lakesift.extract.tables.cells import bytes_of, offsets_of, strings_of

Given = tuple[tuple[int, str], ...]  # values as written, each after its place in the unit
Shape = tuple[str, Given]  # a skeleton, and the values that are filled in

MARK, NEXT_FIELD = "\0", "\r"  # for a value, and for a comma at a cut; clean text has neither
FEWEST_ALIKE = 8  # tracing a shape costs nearly as much as flattening this many lines

_ONE_PIECE = r'^[^{]|"resourceType"'  # the cells of a row or a resource depend on all of it


class Units:
    """A unit is a whole line or, where few lines have its skeleton, one of its fields.

    Optional fields make countless shapes of line, but few of field.
    """

    def __init__(self, values: LineValues) -> None:
        self.values, lines = values, values.lines
        marked = lines.data.copy()
        marked[values.starts] = ord(MARK)
        pieces = cut(marked, values.starts + 1, values.ends)
        pieces = pieces.take(np.arange(0, len(pieces), 2))
        text, marks = np.frombuffer(pieces.buffers()[2], np.uint8), offsets_of(pieces)[1:-1] - 1
        firsts = values.starts.searchsorted(lines.edges)
        edges = lines.edges - np.append(0, values.ends - marks - 1)[firsts]
        self.first_values = firsts  # of each unit, and the end
        self.first_units = np.arange(len(edges))  # of each line, and the end
        self._skeletons = strings_of(text, edges).dictionary_encode()
        if len(commas := _between_fields(self._skeletons, edges)):
            text, cuts = text.copy(), np.sort(np.append(edges, commas))
            text[commas] = ord(NEXT_FIELD)
            self.first_values, self.first_units = marks.searchsorted(cuts), cuts.searchsorted(edges)
            self._skeletons = strings_of(text, cuts).dictionary_encode()

    def __len__(self) -> int:
        return len(self._skeletons)

    def values_in(self, units: np.ndarray) -> np.ndarray:
        """A mask of values from a mask of units."""
        return units.repeat(np.diff(self.first_values))

    def groups(self, given: np.ndarray) -> np.ndarray:
        """A number for each unit, which those share that agree in skeleton and in these values."""
        groups, values = self._skeletons.indices.to_numpy(), np.flatnonzero(given)
        if not len(values):
            return groups
        firsts = values.searchsorted(self.first_values)
        slots = values - self.first_values[:-1].repeat(np.diff(firsts))
        pairs = np.column_stack([slots, _numbered(self.values.written(values))])
        own = _numbered(strings_of(pairs, pairs.strides[0] * firsts).view(pa.binary()))
        return _numbered(groups.astype(np.int64) << 32 | own)

    def shapes(self, units: np.ndarray, given: np.ndarray) -> list[Shape]:
        """For each of these units: its skeleton, and those of these values that are its own."""
        chosen = np.zeros(len(self), bool)
        chosen[units] = True
        values = np.flatnonzero(given & self.values_in(chosen))
        firsts = np.append(values.searchsorted(self.first_values[units]), len(values))
        slots = values - self.first_values[units].repeat(np.diff(firsts))
        pairs = tuple(zip(slots.tolist(), self.values.written(values).to_pylist(), strict=True))
        own = (pairs[start:stop] for start, stop in pairwise(firsts.tolist()))
        skeletons = self._skeletons.take(units).dictionary_decode().to_pylist()
        return list(zip(skeletons, own, strict=True))


def _between_fields(skeletons: pa.DictionaryArray, edges: np.ndarray) -> np.ndarray:
    """The commas at which to cut objects of a rare shape into their fields."""
    shapes = skeletons.indices.to_numpy()
    lines = np.flatnonzero(np.bincount(shapes)[shapes] < FEWEST_ALIKE)
    texts = skeletons.dictionary.take(shapes[lines])
    objects = np.flatnonzero(pc.invert(pc.match_substring_regex(texts, _ONE_PIECE)))
    lines, texts = lines[objects], texts.take(objects)

    data, _, quoted = quotes_in(bytes_of(texts))
    folded = data | 32  # [ and ] become { and }
    steps = (folded == ord("{")).view(np.int8) - (folded == ord("}"))
    signs = np.flatnonzero((steps.astype(bool) | (data == ord(","))) & ~quoted)
    firsts = signs.searchsorted(offsets_of(texts))
    owners = np.arange(len(lines)).repeat(np.diff(firsts))
    depths = np.append(0, steps[signs].cumsum())
    is_cut = (steps[signs] == 0) & (depths[1:] - depths[firsts][owners] == 1)
    signs, owners = signs[is_cut], owners[is_cut]
    commas = signs + (edges[lines] - offsets_of(texts)[:-1])[owners]
    return commas[np.bincount(owners)[owners] > 1]  # two fields may be a name and its value


def _numbered(keys: np.ndarray | pa.Array) -> np.ndarray:
    """In order of first appearance."""
    return pc.dictionary_encode(keys).indices.to_numpy()

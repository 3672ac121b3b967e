"""Learns where the values of a JSON line go, by flattening its skeleton with stand-ins for them.

The result holds for every line with that skeleton, unless the flattening has looked at a value,
as at the name in {"name": "Diagnosis", "value": "asthma"}. Such values steer, and the skeleton
has to be traced again with them filled in.
"""

import contextlib
import copy
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from lakesift.extract.data.declared import DeclaredColumns, columns_for_rows, declared_columns
from lakesift.extract.data.line_values import WRAPPER_KEY
from lakesift.extract.data.nested import DECODER, MOST_COLUMNS, Records, leaves
from lakesift.extract.data.pairs import Pair, names_and_values
from lakesift.extract.data.shapes import is_sentence
from lakesift.extract.data.skeletons import FEWEST_ALIKE, MARK, NEXT_FIELD, Given, Shape
from lakesift.extract.document import Document
from lakesift.extract.lines import BLOCK_CHARS
from lakesift.extract.standards.fhir import READ_KEYS, is_attachment

_ENTRY_BYTES = 500


@dataclass(frozen=True, slots=True)
class Trace:
    """A slot is the place of a value in its unit, counted from 0."""

    section: str | None
    columns: np.ndarray  # for each text of the row; those of one cell are neighbours
    sources: np.ndarray  # its slot, or `~n` for the nth constant
    steering: np.ndarray  # slots
    steering_if_falsy: np.ndarray  # those that steer by being null, false or empty


class _StandIn(str):
    __slots__ = ("slot",)
    slot: int


class _Wrapper(str):
    """Stands in for a string with an object in it."""

    __slots__ = ("inner",)
    inner: Any


class Tracer:
    """For lines under one declaration of columns, or under none."""

    def __init__(self, document: Document, declared: DeclaredColumns | None) -> None:
        self.declared = copy.copy(declared)
        self.columns: dict[tuple[str | None, str], int] = {}  # numbers, by section and name
        self.constants: list[str] = []
        self._document = document
        self._traces: dict[Shape, Trace | None] = {}
        self._met: Counter[Shape] = Counter()
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size > 4 * BLOCK_CHARS

    def trace(self, shape: Shape, units: int) -> Trace | None:
        """None if few such units have come, or if one does more than fill cells of one row."""
        if shape not in self._traces:
            if shape not in self._met:
                self._size += _ENTRY_BYTES + len(shape[0]) + sum(len(text) for _, text in shape[1])
            self._met[shape] += units
            if self._met[shape] >= FEWEST_ALIKE:
                self._traces[shape] = None
                with contextlib.suppress(ValueError, RecursionError):
                    self._traces[shape] = self._trace(*shape)
        return self._traces.get(shape)

    def _trace(self, skeleton: str, given: Given) -> Trace:
        if self.declared and self.declared.owner:
            raise ValueError  # its cells are in each row, so a block's could be of any size
        text = skeleton.replace(NEXT_FIELD, "{") + ("" if skeleton.endswith("\n") else "}")
        value, objects = _parsed(text, dict(given))
        if not isinstance(value, tuple | list) or any(map(is_attachment, map(dict, objects))):
            raise ValueError
        watched = _WatchedRecords(self._document, copy.copy(self.declared))
        watched.add(value)
        ((section, cells),) = watched.rows
        if watched.declared != self.declared or len(cells) > MOST_COLUMNS:
            raise ValueError
        if text != skeleton and (len(value) != 1 or section or declared_columns(dict(value))):
            raise ValueError  # no field, or one that would bear on the others
        read = READ_KEYS if section else ("resourceType",)
        for pairs in objects:
            watched.steering += (item for key, item in pairs if key.removeprefix("_") in read)
        columns: list[int] = []
        sources: list[int] = []
        for name, texts in cells.items():
            columns += [self.columns.setdefault((section, name), len(self.columns))] * len(texts)
            sources += map(self._source, texts)
        if_falsy = [
            value.slot for value in watched.steering_if_falsy if isinstance(value, _StandIn)
        ]
        found = columns, sources, _slots(leaves(watched.steering)), if_falsy
        return Trace(section, *(np.array(numbers, int) for numbers in found))

    def _source(self, text: str) -> int:
        if slots := _slots([text]):
            return slots[0]
        self.constants.append(text)
        return -len(self.constants)


class _WatchedRecords(Records):
    """Reports nothing, and notes the values that it looks at."""

    def __init__(self, document: Document, declared: DeclaredColumns | None) -> None:
        super().__init__(document)
        self.declared = declared
        self.rows: list[tuple[str | None, dict[str, list[str]]]] = []
        self.steering: list[Any] = []
        self.steering_if_falsy: list[Any] = []

    def add_cells(self, cells: dict[str, list[str]], section: str | None = None) -> None:
        self.rows.append((section, cells))

    def _read_key(self, key: str) -> None:
        if is_sentence(key):
            raise ValueError

    def _flatten(self, value: Any, name: str, cells: dict[str, list[str]], depth: int = 0) -> None:
        if isinstance(value, _Wrapper):
            value, depth = value.inner, depth + 1
        if isinstance(value, tuple) and columns_for_rows(dict(value)):
            raise ValueError
        names, values = names_and_values(value)
        self.steering += (label for label in names if isinstance(label, str))
        self.steering_if_falsy += values
        super()._flatten(value, name, cells, depth)


def _parsed(skeleton: str, given: dict[int, str]) -> tuple[Any, list[tuple[Pair, ...]]]:
    """The line's value, and all objects in it."""
    objects: list[tuple[Pair, ...]] = []
    slots: Iterator[int] = count()

    def as_object(pairs: list[Pair]) -> Any:
        if WRAPPER_KEY in (keys := [key for key, _ in pairs]):
            if keys != [WRAPPER_KEY] * 2:
                raise ValueError
            wrapper = _Wrapper("{")
            wrapper.inner = pairs[0][1]
            return wrapper
        objects.append(tuple(pairs))
        return objects[-1]

    def as_value(_: str) -> Any:
        if (slot := next(slots)) in given:
            return DECODER.decode(given[slot])
        value = _StandIn("?")
        value.slot = slot
        return value

    text = skeleton.rstrip("\n ,").replace(MARK, " 0 ")
    return json.loads(text, object_pairs_hook=as_object, parse_int=as_value, strict=False), objects


def _slots(texts: Iterable[str]) -> list[int]:
    slots = []
    for text in texts:
        if isinstance(text, _Wrapper):
            raise ValueError  # its own text is needed, which has no slot
        if isinstance(text, _StandIn):
            slots.append(text.slot)
    return slots

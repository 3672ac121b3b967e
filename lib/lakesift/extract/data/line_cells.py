"""The cells of a block of JSON lines, with no step for each value: lines of one shape go alike."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.held_rows import LineCells
from lakesift.extract.data.skeletons import LineValues
from lakesift.extract.data.tracing import Trace, Tracer

_FEWEST_ALIKE = 4  # tracing a shape costs about as much as flattening this many lines
_MOST_ROUNDS = 4  # a value that steers can bring another to light
_NOWHERE = np.zeros(0, int)
_UNTRACED = Trace(None, _NOWHERE, _NOWHERE, _NOWHERE, _NOWHERE)


def line_cells(text: str, tracer: Tracer) -> LineCells:
    """Lines of a rare shape, and those that are more than a row, are left out.

    Raises ValueError if a value is broken.
    """
    values = LineValues(text)
    traces, trace_of = _traces(values, tracer)
    values.check_bare(trace_of > 0)

    lines, items = _for_each_line([trace.sources for trace in traces], trace_of)
    columns = np.concatenate([trace.columns for trace in traces])[items]
    sources = np.concatenate([trace.sources for trace in traces])[items]
    sources = np.where(sources < 0, len(values.places) + ~sources, values.firsts[lines] + sources)
    filled = np.append(values.is_filled, np.ones(len(tracer.constants), bool))[sources]
    if not filled.all():
        lines, columns, sources = lines[filled], columns[filled], sources[filled]
    places = np.append(values.places, len(values.texts) + np.arange(len(tracer.constants)))
    pool = pa.concat_arrays([values.texts, pa.array(tracer.constants, pa.string())])
    texts = pool.take(places[sources])

    is_first = np.ones(len(lines) + 1, bool)
    is_first[1:-1] = (columns[1:] != columns[:-1]) | (lines[1:] != lines[:-1])
    if not is_first.all():  # the items of a list share one cell, a line each
        firsts = np.flatnonzero(is_first)
        texts = pc.binary_join(pa.ListArray.from_arrays(firsts, texts), "\n")
        lines, columns = lines[firsts[:-1]], columns[firsts[:-1]]

    firsts = lines.searchsorted(np.arange(len(trace_of) + 1))
    sizes = np.append(0, pc.utf8_length(texts).to_numpy().cumsum())[firsts]
    runs = _runs([trace.section for trace in traces], trace_of)
    return LineCells(tracer.columns, runs, firsts, sizes, lines, columns, texts)


def _traces(values: LineValues, tracer: Tracer) -> tuple[list[Trace], np.ndarray]:
    """With the number of each line's trace, which is 0 if it has none."""
    skeletons = values.skeletons()
    shapes = skeletons.indices.to_numpy()
    given = values.may_wrap_json()
    for _ in range(_MOST_ROUNDS):
        groups = values.alike(shapes, given) if given.any() else shapes
        common = np.flatnonzero(np.bincount(groups) >= _FEWEST_ALIKE)
        examples = np.maximum.accumulate(groups).searchsorted(common)
        traces, numbers = [_UNTRACED], np.zeros(len(groups), int)
        texts = skeletons.dictionary.take(shapes[examples]).to_pylist()
        for group, line, skeleton in zip(common.tolist(), examples.tolist(), texts, strict=True):
            first, end = values.firsts[line : line + 2].tolist()
            slots = given[first:end].nonzero()[0].tolist()
            own = tuple((slot, values.written(first + slot)) for slot in slots)
            if trace := tracer.trace(skeleton, own):
                numbers[group] = len(traces)
                traces.append(trace)
        trace_of = numbers[groups]
        always = _values_at([trace.steering for trace in traces], trace_of, values)
        maybe = _values_at([trace.steering_if_falsy for trace in traces], trace_of, values)
        steering = np.append(always, maybe[values.is_falsy[maybe]])
        if not len(steering):
            break
        given[steering] = True
    trace_of[values.firsts.searchsorted(steering, side="right") - 1] = 0
    return traces, trace_of


def _values_at(slots: Sequence[np.ndarray], trace_of: np.ndarray, values: LineValues) -> np.ndarray:
    lines, items = _for_each_line(slots, trace_of)
    return values.firsts[lines] + np.concatenate(slots)[items]


def _for_each_line(
    parts: Sequence[np.ndarray], part_of: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each item of each line's part: the line, and the item's place in the joined parts."""
    lengths = np.array([len(part) for part in parts])
    counts = lengths[part_of]
    lines = np.arange(len(part_of)).repeat(counts)
    shifts = lengths.cumsum()[part_of] - counts.cumsum()
    return lines, np.arange(len(lines)) + shifts[lines]


def _runs(sections: list[str | None], trace_of: np.ndarray) -> list[tuple[int, int, str | None]]:
    numbers = {section: number for number, section in enumerate(sections, 1)}
    kinds = np.array([0, *map(numbers.get, sections[1:])])[trace_of]
    edges = np.flatnonzero(np.diff(kinds, prepend=0, append=0)).tolist()
    found = zip(edges[:-1], edges[1:], kinds[edges[:-1]].tolist(), strict=True)
    return [(start, stop, sections[kind - 1]) for start, stop, kind in found if kind]

"""The cells of a block of JSON lines, with no step for each value: lines of one shape go alike."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.held_rows import LineCells
from lakesift.extract.data.skeletons import Lines, LineValues
from lakesift.extract.data.tracing import Trace, Tracer
from lakesift.extract.tables.cells import bytes_of, offsets_of

_MOST_ROUNDS = 4  # a value that steers can bring another to light
_NOWHERE = np.zeros(0, int)
_UNTRACED = Trace(None, _NOWHERE, _NOWHERE, _NOWHERE, _NOWHERE)


def line_cells(block: Lines, tracer: Tracer) -> LineCells:
    """Lines of a rare shape, and those that are more than a row, are left out.

    Raises ValueError if a value is broken, or if most lines are the only one of their shape.
    """
    values = LineValues(block)
    traces, trace_of = _traces(values, tracer)
    values.check_bare(trace_of > 0)

    lines, items = _for_each_line([trace.sources for trace in traces], trace_of)
    columns = np.concatenate([trace.columns for trace in traces])[items]
    sources = np.concatenate([trace.sources for trace in traces])[items]
    constants = np.flatnonzero(sources < 0)
    own = len(values.places) + ~sources[constants]
    sources += values.firsts[lines]
    sources[constants] = own
    pool, places, filled = values.texts, values.places, values.is_filled
    if len(constants):
        places = np.append(places, len(pool) + np.arange(len(tracer.constants)))
        filled = np.append(filled, np.ones(len(tracer.constants), bool))
        pool = pa.concat_arrays([pool, pa.array(tracer.constants, pa.string())])
    if not filled.all():
        kept = np.flatnonzero(filled[sources])
        lines, columns, sources = lines[kept], columns[kept], sources[kept]
    texts = pool.take(places[sources])

    is_first = np.ones(len(lines) + 1, bool)
    is_first[1:-1] = (columns[1:] != columns[:-1]) | (lines[1:] != lines[:-1])
    if not is_first.all():  # the items of a list share one cell, a line each
        firsts = np.flatnonzero(is_first)
        texts = pc.binary_join(pa.ListArray.from_arrays(firsts, texts), "\n")
        lines, columns = lines[firsts[:-1]], columns[firsts[:-1]]

    firsts = lines.searchsorted(np.arange(len(trace_of) + 1))
    sizes = offsets_of(texts)[firsts]
    if not bytes_of(texts).isascii():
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
        counts = np.bincount(groups)
        common = np.flatnonzero(counts > 1)
        if 2 * counts[common].sum() < len(groups):
            raise ValueError
        examples = np.maximum.accumulate(groups).searchsorted(common)
        traces, numbers = [_UNTRACED], np.zeros(len(groups), int)
        texts = skeletons.dictionary.take(shapes[examples]).to_pylist()
        found = map(tracer.trace, texts, values.given_in(examples, given), counts[common].tolist())
        for group, trace in zip(common.tolist(), found, strict=True):
            if trace:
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

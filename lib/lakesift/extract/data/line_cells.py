"""The cells of a block of JSON lines, with no step for each value: lines of one shape go alike."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.extract.data.held_rows import LineCells
from lakesift.extract.data.line_values import Lines, LineValues
from lakesift.extract.data.skeletons import Units
from lakesift.extract.data.tracing import Trace, Tracer
from lakesift.extract.tables.cells import bytes_of, offsets_of

_MOST_ROUNDS = 4  # a value that steers can bring another to light
_NOWHERE = np.zeros(0, int)
_UNTRACED = Trace(None, _NOWHERE, _NOWHERE, _NOWHERE, _NOWHERE)


def line_cells(block: Lines, tracer: Tracer) -> LineCells:
    """Lines with something rare in their shape, and those that are more than a row, are left out.

    Raises ValueError if a value is broken, or if most shapes occur only once.
    """
    units = Units(LineValues(block).unwrapped())
    traces, trace_of = _traces(units, tracer)
    units.values.check_bare(units.values_in(trace_of > 0))
    lines, columns, texts = _with_lists_joined(*_texts(units, traces, trace_of, tracer.constants))

    trace_of = trace_of[units.first_units[:-1]]
    if len(units) > len(block):  # two fields may have filled one cell
        cells = np.sort(lines << 32 | columns)
        trace_of[cells[1:][cells[1:] == cells[:-1]] >> 32] = 0
    runs = _runs([trace.section for trace in traces], trace_of)

    firsts = lines.searchsorted(np.arange(len(block) + 1))
    sizes = offsets_of(texts)[firsts]
    if not bytes_of(texts).isascii():
        sizes = np.append(0, pc.utf8_length(texts).to_numpy().cumsum())[firsts]
    return LineCells(tracer.columns, runs, firsts, sizes, lines, columns, texts)


def _traces(units: Units, tracer: Tracer) -> tuple[list[Trace], np.ndarray]:
    """With the number of each unit's trace, which is 0 in all of a line if one has none."""
    given = units.values.may_wrap_json()
    for _ in range(_MOST_ROUNDS):
        groups = units.groups(given)
        counts = np.bincount(groups)
        common = np.flatnonzero(counts > 1)
        if 2 * counts[common].sum() < len(groups):
            raise ValueError
        shapes = units.shapes(np.maximum.accumulate(groups).searchsorted(common), given)
        traces, numbers = [_UNTRACED], np.zeros(len(counts), int)
        for group, shape in zip(common.tolist(), shapes, strict=True):
            if trace := tracer.trace(shape, int(counts[group])):
                numbers[group] = len(traces)
                traces.append(trace)
        trace_of = numbers[groups]
        always = _values_at([trace.steering for trace in traces], trace_of, units)
        maybe = _values_at([trace.steering_if_falsy for trace in traces], trace_of, units)
        steering = np.append(always, maybe[units.values.is_falsy[maybe]])
        if not len(steering):
            break
        given[steering] = True
    trace_of[units.first_values.searchsorted(steering, side="right") - 1] = 0
    is_traced = np.minimum.reduceat(trace_of, units.first_units[:-1]) > 0
    return traces, trace_of * is_traced.repeat(np.diff(units.first_units))


def _texts(
    units: Units, traces: list[Trace], trace_of: np.ndarray, constants: list[str]
) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """Each text that is not empty, after its line and its column."""
    owners, items = _for_each_unit([trace.sources for trace in traces], trace_of)
    counts = np.diff(owners.searchsorted(units.first_units))
    lines = np.arange(len(counts)).repeat(counts)
    columns = np.concatenate([trace.columns for trace in traces])[items]
    sources = np.concatenate([trace.sources for trace in traces])[items]
    values = units.first_values[owners] + sources
    pool, places, filled = units.values.texts, units.values.places, units.values.is_filled
    if len(fixed := np.flatnonzero(sources < 0)):  # constants count as further values
        values[fixed] = len(places) + ~sources[fixed]
        places = np.append(places, len(pool) + np.arange(len(constants)))
        filled = np.append(filled, np.ones(len(constants), bool))
        pool = pa.concat_arrays([pool, pa.array(constants, pa.string())])
    if not filled.all():
        kept = np.flatnonzero(filled[values])
        lines, columns, values = lines[kept], columns[kept], values[kept]
    return lines, columns, pool.take(places[values])


def _with_lists_joined(
    lines: np.ndarray, columns: np.ndarray, texts: pa.Array
) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """The items of a list share one cell, a line each."""
    is_first = np.ones(len(lines) + 1, bool)
    is_first[1:-1] = (columns[1:] != columns[:-1]) | (lines[1:] != lines[:-1])
    if is_first.all():
        return lines, columns, texts
    firsts = np.flatnonzero(is_first)
    cells = pc.binary_join(pa.ListArray.from_arrays(firsts, texts), "\n")
    return lines[firsts[:-1]], columns[firsts[:-1]], cells


def _values_at(slots: Sequence[np.ndarray], trace_of: np.ndarray, units: Units) -> np.ndarray:
    owners, items = _for_each_unit(slots, trace_of)
    return units.first_values[owners] + np.concatenate(slots)[items]


def _for_each_unit(
    lists: Sequence[np.ndarray], list_of: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each item of each unit's list: the unit, and the item's place in the joined lists."""
    lengths = np.array([len(own) for own in lists])
    counts = lengths[list_of]
    owners = np.arange(len(list_of)).repeat(counts)
    shifts = lengths.cumsum()[list_of] - counts.cumsum()
    return owners, np.arange(len(owners)) + shifts[owners]


def _runs(sections: list[str | None], trace_of: np.ndarray) -> list[tuple[int, int, str | None]]:
    """The stretches of traced lines that belong to one table."""
    numbers = {section: number for number, section in enumerate(sections, 1)}
    kinds = np.array([0, *map(numbers.get, sections[1:])])[trace_of]
    edges = np.flatnonzero(np.diff(kinds, prepend=0, append=0)).tolist()
    found = zip(edges[:-1], edges[1:], kinds[edges[:-1]].tolist(), strict=True)
    return [(start, stop, sections[kind - 1]) for start, stop, kind in found if kind]

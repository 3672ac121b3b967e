"""What pyarrow 15, which managed clusters bring, lacks or is slow at for batches and arrays."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ENOUGH_ROWS = 1 << 15


def true_count(flags: pa.Array) -> int:
    """The property of this name can crash the process."""
    return pc.sum(flags, min_count=0).as_py()


def coded(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts, and each row's index among them. A null has the index after the last."""
    encoded = texts.dictionary_encode()
    indices = (
        encoded.indices.fill_null(len(encoded.dictionary)) if texts.null_count else encoded.indices
    )
    return encoded.dictionary, indices.to_numpy()


def places_in(texts: pa.Array, choices: Sequence[str]) -> np.ndarray:
    """Each text's index in `choices`, or else their number. Arrow would decode a dictionary."""
    distinct, indices = coded(texts)
    places = pc.index_in(distinct, pa.array(choices, pa.string())).fill_null(len(choices))
    return np.append(places.to_numpy(), len(choices)).take(indices)


def is_among(texts: pa.Array, choices: Sequence[str]) -> np.ndarray:
    distinct, indices = coded(texts)
    chosen = pc.is_in(distinct, pa.array(choices, pa.string())).to_numpy(zero_copy_only=False)
    return np.append(chosen, False).take(indices)


def replaced(values: pa.Array, indices: Sequence[int] | np.ndarray, others: pa.Array) -> pa.Array:
    if not len(others):
        return values
    order = np.arange(len(values))
    order[indices] = len(values) + np.arange(len(others))
    return pa.concat_arrays([values, others]).take(order)


def merged(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A table of many small files comes in batches too small to be worth a call of Arrow's."""
    held: list[pa.RecordBatch] = []
    count = 0
    for batch in batches:
        held.append(batch)
        count += len(batch)
        if count >= _ENOUGH_ROWS:
            yield from pa.Table.from_batches(held).combine_chunks().to_batches()
            held, count = [], 0
    if count:
        yield from pa.Table.from_batches(held).combine_chunks().to_batches()


def with_column(rows: pa.RecordBatch, name: str, values: pa.Array) -> pa.RecordBatch:
    """In place of the column of that name, or else at the end."""
    columns = dict(zip(rows.schema.names, rows.columns, strict=True)) | {name: values}
    is_new = name not in rows.schema.names
    schema = rows.schema.append(pa.field(name, values.type)) if is_new else rows.schema
    return pa.RecordBatch.from_arrays(list(columns.values()), schema=schema)

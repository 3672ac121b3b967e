"""The `documents` table as it stands once the reviews are applied."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.results.folder import Results
from lakesift.results.reviews import KEY_COLUMNS, Review, Reviews
from lakesift.words import SENSITIVE_TAGS, TIERS

UNREAD = len(TIERS)  # the code of a row that has no tier
_CHUNK_ROWS = 1 << 16


def current_rows(results: Results, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
    """Streams these columns and the keys, with two more: `scanned_tier` and `reviewed`.

    `tier` is the one in force, and `tags` and `columns` lack what a reviewer has ruled out.
    """
    names = list(dict.fromkeys([*KEY_COLUMNS, "tier", *columns]))
    reviews = Reviews(results)
    floors = _container_floors(results, reviews)
    for rows in _chunks(results.batches("documents", names)):
        reviewed = reviews.tiers(rows)
        rows = rows.append_column("scanned_tier", rows["tier"])
        rows = rows.append_column("reviewed", reviewed.is_valid())
        if reviewed.null_count < len(rows):
            rows = _without_ruled_out(rows, reviews)
            rows = _with(rows, "tier", pc.coalesce(reviewed, rows["tier"]))
        yield _raised(rows, floors) if floors else rows


def tier_codes(tiers: pa.Array) -> np.ndarray:
    """Each tier's index in TIERS, or UNREAD."""
    return pc.index_in(tiers, pa.array(TIERS)).fill_null(UNREAD).to_numpy()


def standing_tags(tags: Iterable[str], scanned_tier: str | None, review: Review) -> list[str]:
    """A review rules out the tags that it rejects, and those that it leaves no room for."""
    if review.tier == "non_personal" and scanned_tier != "non_personal":
        return []
    lowered = review.tier == "personal" and scanned_tier == "sensitive"
    gone = {*(review.rejected_tags or ()), *(SENSITIVE_TAGS if lowered else ())}
    return [tag for tag in tags if tag not in gone]


def _chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A table of many small files comes in batches too small to be worth a call of Arrow's."""
    held: list[pa.RecordBatch] = []
    count = 0
    for batch in batches:
        held.append(batch)
        count += len(batch)
        if count >= _CHUNK_ROWS:
            yield from pa.Table.from_batches(held).combine_chunks().to_batches()
            held, count = [], 0
    if count:
        yield from pa.Table.from_batches(held).combine_chunks().to_batches()


def _without_ruled_out(rows: pa.RecordBatch, reviews: Reviews) -> pa.RecordBatch:
    names = [name for name in ("tags", "columns") if name in rows.schema.names]
    indices = np.flatnonzero(rows["reviewed"].to_numpy(zero_copy_only=False))
    changes: dict[str, dict[int, Any]] = {name: {} for name in names}
    concerned = rows.select([*KEY_COLUMNS, "tier", *names]).take(indices).to_pylist()
    for index, row in zip(indices.tolist(), concerned, strict=True):
        review = reviews.of(*(row[name] for name in KEY_COLUMNS))
        assert review is not None
        if row.get("tags"):
            changes["tags"][index] = standing_tags(row["tags"], row["tier"], review)
        if row.get("columns"):
            left = (
                column | {"tags": standing_tags(column["tags"], row["tier"], review)}
                for column in row["columns"]
            )
            changes["columns"][index] = [column for column in left if column["tags"]]
    for name, values in changes.items():
        rows = _with_values(rows, name, values)
    return rows


def _container_floors(results: Results, reviews: Reviews) -> dict[str, int]:
    """For each file with reviewed members, the highest tier that a reviewer gave one of them."""
    floors: dict[str, int] = {}
    if any(review.tier in TIERS[1:] for review in reviews.all):
        for members in _chunks(results.batches("documents", KEY_COLUMNS, "member != ''")):
            codes = tier_codes(reviews.tiers(members))
            for index in np.flatnonzero((codes > 0) & (codes < UNREAD)).tolist():
                path = members["path"][index].as_py()
                floors[path] = max(floors.get(path, 0), int(codes[index]))
    return floors


def _raised(rows: pa.RecordBatch, floors: dict[str, int]) -> pa.RecordBatch:
    """Totals count files, so what a reviewer finds in a member must show in its file."""
    concerned = pc.and_(pc.is_in(rows["path"], pa.array(floors)), pc.equal(rows["member"], ""))
    raised = {}
    for index in np.flatnonzero(concerned.to_numpy(zero_copy_only=False)).tolist():
        tier, floor = rows["tier"][index].as_py(), floors[rows["path"][index].as_py()]
        if tier is None or TIERS.index(tier) < floor:
            raised[index] = TIERS[floor]
    return _with_values(_with_values(rows, "tier", raised), "reviewed", dict.fromkeys(raised, True))


def _with_values(rows: pa.RecordBatch, name: str, values: dict[int, Any]) -> pa.RecordBatch:
    if not values:
        return rows
    order = np.arange(len(rows))
    order[list(values)] = len(rows) + np.arange(len(values))
    both = pa.concat_arrays([rows[name], pa.array(list(values.values()), rows[name].type)])
    return _with(rows, name, both.take(order))


def _with(rows: pa.RecordBatch, name: str, values: pa.Array) -> pa.RecordBatch:
    arrays = [values if own == name else rows[own] for own in rows.schema.names]
    return pa.RecordBatch.from_arrays(arrays, schema=rows.schema)

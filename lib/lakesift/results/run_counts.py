"""The rules by which a run counts the current rows under its sources."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.results.batches import true_count
from lakesift.results.current import REVIEWED_COLUMNS
from lakesift.storage.paths import VERSION_MARK, as_prefix
from lakesift.vocabulary import FULLY_READ

COUNTED = ("row_type", "format", "status", "partial_for_members", "tier", "tags", *REVIEWED_COLUMNS)


@dataclass
class RunCounts:
    tiers: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    fail_on: Counter[str] = field(
        default_factory=lambda: Counter(sensitive=0, personal=0, unread=0)
    )

    @classmethod
    def of(cls, rows: pa.RecordBatch, exempt_formats: Sequence[str]) -> "RunCounts":
        """`rows` have the columns COUNTED, with the reviews' effects up to date."""
        is_file = pc.is_in(rows["row_type"], pa.array(["file", "version"]))
        tiers, statuses, tags = rows.select(["tier", "status", "tags"]).filter(is_file).columns
        fail_on = _tripping(rows, exempt_formats)
        return cls(_counted(tiers), _counted(statuses), _counted(tags.flatten()), fail_on)

    def add(self, other: "RunCounts") -> None:
        for name, counts in vars(self).items():
            counts.update(getattr(other, name))


def under(paths: pa.Array, roots: Iterable[str]) -> pa.Array:
    def tests(root: str) -> list[pa.Array]:
        starts = (as_prefix(root), root + VERSION_MARK)
        return [pc.equal(paths, root), *(pc.starts_with(paths, start) for start in starts)]

    return reduce(pc.or_, (test for root in roots for test in tests(root)))


def _counted(values: pa.Array) -> Counter[str]:
    counts = values.drop_null().value_counts().to_pylist()
    return Counter({row["values"]: row["counts"] for row in counts})


def _tripping(rows: pa.RecordBatch, exempt_formats: Sequence[str]) -> Counter[str]:
    # A container that is partial only for its members' sake leaves the answer to their rows.
    excused = (
        pc.is_in(rows["status"], pa.array(FULLY_READ)),
        pc.is_in(rows["format"], pa.array(exempt_formats, pa.string())),
        rows["partial_for_members"],
    )
    tiers = pc.coalesce(rows["reviewed_tier"], rows["tier"])
    return Counter(
        sensitive=true_count(pc.equal(tiers, "sensitive")),
        personal=true_count(pc.is_in(tiers, pa.array(["personal", "sensitive"]))),
        unread=true_count(pc.invert(reduce(pc.or_, excused))),
    )

"""Lists the sources into the work folder, in rounds that spread over the workers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import pyarrow as pa
from pyspark.sql import SparkSession

from lakesift.spark.schedule import cost_of
from lakesift.spark.work import PATHS, Work, entries_table
from lakesift.spark.workers import on_workers, slots
from lakesift.storage.records import Entry, Folder
from lakesift.storage.scope import Scope, Walk

# A walk opens no further folder after this many entries. The first is the driver's, so a small
# lake takes no Spark job; later ones get more, so a large one takes few rounds.
FIRST_BUDGET = 2_000
_BUDGET_GROWTH = 8
_ENTRIES_PER_PART = 20_000


@dataclass(slots=True)
class Listing:
    """What the driver learns of a listing. The entries stay in the work folder."""

    parts: list[str] = field(default_factory=list)
    files: int = 0
    excluded: int = 0
    cost: float = 0.0
    occupied: set[str] = field(default_factory=set)  # sources that hold anything at all
    unlisted: set[str] = field(default_factory=set)  # what may hide files that were not seen

    def add(self, other: "Listing") -> None:
        self.parts += other.parts
        self.files += other.files
        self.excluded += other.excluded
        self.cost += other.cost
        self.occupied |= other.occupied
        self.unlisted |= other.unlisted


def list_sources(
    spark: SparkSession, work: Work, scope: Scope, points: Sequence[Entry | Folder]
) -> Listing:
    budget = FIRST_BUDGET
    listing, shares = _walk(work, scope, budget, 4 * slots(spark), points)
    while shares:
        budget = max(budget, 1) * _BUDGET_GROWTH
        split = max(2, 4 * slots(spark) // len(shares))
        done = on_workers(spark, partial(_walk_share, work, scope, budget, split), shares)
        for part, _ in done:
            listing.add(part)
        shares = [share for _, left in done for share in left]
    return listing


def _walk_share(
    work: Work, scope: Scope, budget: int, split: int, share: str
) -> tuple[Listing, list[str]]:
    folders = map(Folder, work.get(share)["path"].to_pylist())
    return _walk(work, scope, budget, split, folders)


def _walk(
    work: Work, scope: Scope, budget: int, split: int, points: Iterable[Entry | Folder]
) -> tuple[Listing, list[str]]:
    """What one walk found, and the folders that it left, in up to `split` shares."""
    walk = Walk(scope, work.results.stores, points, budget)
    listing, entries = Listing(), iter(walk)
    while some := list(islice(entries, _ENTRIES_PER_PART)):
        listing.parts.append(work.put("listing", entries_table(some)))
        listing.files += sum(entry.kind != "folder" for entry in some)
        listing.cost += sum(map(cost_of, some))
        listing.unlisted |= {entry.path for entry in some if entry.kind in ("folder", "unknown")}
    listing.excluded, listing.occupied = walk.excluded, walk.occupied
    left = [folder.path for folder in walk.left]
    shares = (left[start::split] for start in range(min(split, len(left))))
    return listing, [work.put("folders", pa.table([share], PATHS)) for share in shares]

"""Leaves beside each packet the stored rows of files that have the size of one of its own."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.audit.originals import may_be_shared
from lakesift.results.originals import StoredOriginals, originals_by_size, rows_at
from lakesift.spark.planning.schedule import cost_of
from lakesift.spark.work import Work
from lakesift.storage.records import Entry

_MOST_FILES = 50_000  # in one search
# A search reads the whole table. Past the first figure, it must be small beside the work.
_ROWS_FOR_FREE, _ROWS_PER_COST = 50_000, 10_000


class Offers:
    def __init__(self, work: Work, model_version: str) -> None:
        self._work, self._model_version = work, model_version
        self._sizes: dict[str, set[int]] = defaultdict(set)  # by packet
        self._files, self._cost = 0, 0.0

    def note(self, packet: str, entries: Iterable[Entry]) -> None:
        for entry in filter(may_be_shared, entries):
            self._sizes[packet].add(entry.size_bytes or 0)
            self._files, self._cost = self._files + 1, self._cost + cost_of(entry)
        if self._files >= _MOST_FILES:
            self.store()

    def store(self) -> None:
        packets, affordable = self._sizes, _ROWS_FOR_FREE + _ROWS_PER_COST * self._cost
        self._sizes, self._files, self._cost = defaultdict(set), 0, 0.0
        results = self._work.results
        if not (packets and 0 < results.table("documents").count() <= affordable):
            return
        paths = originals_by_size(results, set().union(*packets.values()), self._model_version)
        if not paths:
            return
        rows = rows_at(results, [path for own in paths.values() for path in own])
        for packet, sizes in packets.items():
            if own := [path for size in sizes for path in paths.get(size, ())]:
                chosen = pc.is_in(rows["path"], pa.array(own))
                self._work.put_beside(packet, rows.filter(chosen))


def offered(work: Work, packet: str) -> StoredOriginals | None:
    rows = work.beside(packet)
    return StoredOriginals(rows) if rows else None

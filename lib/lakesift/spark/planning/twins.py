"""Brings likely copies into one task, which judges the first and only hashes the others.

This is guesswork, on which only the speed depends: the task proves each copy by itself.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from lakesift.audit.originals import may_be_shared, naming, table_view
from lakesift.errors import ReadError
from lakesift.lakehouse.folders import partition_in
from lakesift.spark.planning.schedule import cost_of
from lakesift.storage.paths import is_local
from lakesift.storage.records import Entry
from lakesift.storage.stores import Stores

Queue = TypeVar("Queue", bound=Hashable)

_LEAST_COST = 0.1  # a cheaper file may as well be judged once by each worker
_MOST_HELD = 100_000
_HASHING = (0.001, 0.002)  # core-seconds for a file, and for each of its megabytes
# A look at a local file that finds no twin is lost time, for which all workers wait.
_VAIN_LOOKS = 32  # for one size, and for a start
_COST_PER_VAIN_LOOK = 50
_SAMPLES, _SAMPLE_BYTES = 16, 64 * 1024


class Twins(Generic[Queue]):
    """Holds files back, and gives them to `take` in groups, each with its cost."""

    def __init__(
        self,
        stores: Stores,
        take: Callable[[list[Entry], Queue, float], None],
        most_cost: float,
        most_files: int,
    ) -> None:
        self._stores, self._take = stores, take
        self._most_cost, self._most_files = most_cost, most_files
        self._by_size: dict[tuple[int, Queue], list[Entry]] = defaultdict(list)
        self._held = 0
        self._vain_looks_left = float(_VAIN_LOOKS)

    def holds(self, entry: Entry, queue: Queue) -> bool:
        if (cost := cost_of(entry)) < _LEAST_COST or not may_be_shared(entry):
            return False
        self._by_size[entry.size_bytes or 0, queue].append(entry)
        self._held += 1
        self._vain_looks_left += cost / _COST_PER_VAIN_LOOK
        if self._held >= _MOST_HELD:
            self.release()
        return True

    def release(self) -> None:
        for (size, queue), entries in sorted(self._by_size.items(), reverse=True):
            hashing = _HASHING[0] + _HASHING[1] * size / 1e6
            for twins in self._alike(entries):
                judging = max(map(cost_of, twins))
                most = min(int(max(judging, self._most_cost) / hashing) + 1, self._most_files)
                for start in range(0, len(twins), most):
                    some = twins[start : start + most]
                    self._take(some, queue, judging + hashing * (len(some) - 1))
        self._by_size.clear()
        self._held = 0

    def _alike(self, entries: list[Entry]) -> Iterable[list[Entry]]:
        """They have one size."""
        if len(entries) == 1:
            return [entries]
        groups: dict[Hashable, list[Entry]] = defaultdict(list)
        for count, entry in enumerate(entries):
            look: Hashable = entry.path
            if not is_local(entry.path):
                look = entry.version or look  # the ETag takes no request
            elif self._vain_looks_left >= 1 and 2 * len(groups) - count < _VAIN_LOOKS:
                look = self._sample(entry)
            key = (
                look,
                naming(entry.path),
                table_view(entry, True),
                *partition_in(entry.path).items(),
            )
            if isinstance(look, bytes):
                self._vain_looks_left += 1 if key in groups else -1
            groups[key].append(entry)
        return groups.values()

    def _sample(self, entry: Entry) -> bytes:
        """A digest of up to a megabyte from all over the file."""
        size, digest = entry.size_bytes or 0, hashlib.sha256()
        starts = range(0, size - _SAMPLE_BYTES, max(size // _SAMPLES, _SAMPLE_BYTES))
        try:
            with self._stores.of(entry.path).opener(entry)() as file:
                for start in (*starts, max(size - _SAMPLE_BYTES, 0)):
                    file.seek(start)
                    digest.update(file.read(_SAMPLE_BYTES))
        except (ReadError, OSError):
            return entry.path.encode()
        return digest.digest()

"""Chooses the store for a path, and reads small objects ahead."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NoReturn, cast

from lakesift.errors import ReadError, UsageError
from lakesift.settings.running import S3
from lakesift.storage.paths import is_s3, s3_buckets, scheme_of
from lakesift.storage.records import Entry, Exposure, Opener, ResultsStore, Store

if TYPE_CHECKING:
    from lakesift.storage.s3.store import S3Store


class Stores:
    """`stores.of(path)` is the store that holds `path`. Picklable."""

    def __init__(self, settings: S3) -> None:
        self.settings = settings
        self._made: dict[str, Store] = {}

    def __reduce__(self) -> tuple[type, tuple[S3]]:
        return Stores, (self.settings,)

    def of(self, path: str) -> Store:
        scheme = scheme_of(path)
        if scheme.name not in self._made:
            self._made[scheme.name] = scheme.make_store(self.settings)
        return self._made[scheme.name]

    def for_results(self, path: str) -> ResultsStore:
        store = self.of(path)
        if not isinstance(store, ResultsStore):
            raise UsageError(f"The store of {path} is only for reading. Write somewhere else.")
        return store

    @property
    def pages_listed(self) -> int:
        """From S3, which charges for each."""
        return cast("S3Store", self._made["s3"]).pages_listed if "s3" in self._made else 0

    def exposures(self, locations: Iterable[str]) -> dict[str, Exposure]:
        """Of each S3 bucket among them."""
        return {
            bucket: cast("S3Store", self.of(f"s3://{bucket}")).exposure(bucket)
            for bucket in sorted(s3_buckets(locations))
        }

    def openers(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Opener]]:
        """Each entry with its opener, in order, while threads fetch the next small objects."""
        window: deque[tuple[Entry, Future[Opener]]] = deque()
        with ThreadPoolExecutor(self.settings.prefetch_objects) as pool:
            for entry in entries:
                small = (entry.size_bytes or 0) <= self.settings.prefetch_bytes
                if small and entry.kind == "file" and is_s3(entry.path):
                    store = cast("S3Store", self.of(entry.path))
                    window.append((entry, pool.submit(_fetched, store, entry)))
                elif not window:
                    yield entry, self.of(entry.path).opener(entry)
                else:
                    window.append((entry, Future()))
                    window[-1][1].set_result(self.of(entry.path).opener(entry))
                while window and (
                    window[0][1].done() or len(window) > self.settings.prefetch_objects
                ):
                    first, opener = window.popleft()
                    yield first, opener.result()
            for entry, opener in window:
                yield entry, opener.result()


def _fetched(store: "S3Store", entry: Entry) -> Opener:
    try:
        return partial(io.BytesIO, store.content(entry))
    except ReadError as error:
        return partial(fail_with, error)


def fail_with(error: ReadError) -> NoReturn:
    raise error

"""Keeps copies of a file from being judged. Only a hash of all its bytes makes a file a copy."""

import hashlib
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from lakesift.audit.originals import SMALL_BYTES, Original, Originals, may_be_shared, naming
from lakesift.audit.reading import has_log
from lakesift.audit.rows import Row
from lakesift.errors import ReadError
from lakesift.extract.limits import MB
from lakesift.extract.sniff import sniff_magic
from lakesift.storage.paths import is_local
from lakesift.storage.records import Entry, Opener
from lakesift.storage.stores import Stores, fail_with

Opened = tuple[Entry, Opener]

_HELD_BYTES = 16 * MB
_MOST_CONTENTS = 3  # of a larger size. With more, some program cuts its files to that size.
_MOST_WAITING = 1024


@dataclass(slots=True)
class _Waiting:
    entry: Entry
    opener: Opener
    content_hash: str | None = None  # empty if it can be no copy
    original: Original | None = None
    rows: list[Row] | None = None
    is_judged: bool = False  # or will be


class JudgedOnce:
    """Stands before `judge`, which takes files ahead and gives their rows in order.

    A file is hashed only if another has its size. Each round ends with `judge` having finished.
    """

    def __init__(
        self,
        entries: Iterable[Entry],
        judge: Callable[[Iterable[Opened]], Iterator[list[Row]]],
        originals: Originals,
        stores: Stores,
    ) -> None:
        self._judge, self._originals, self._stores = judge, originals, stores
        self._files = stores.openers(entries)
        self._put_back: Opened | None = None
        self._waiting: deque[_Waiting] = deque()
        self._under_way: deque[_Waiting] = deque()
        self._under_way_by_size: dict[int | None, deque[_Waiting]] = {}

    def rows(self) -> Iterator[list[Row]]:
        while first := self._next():
            self._put_back = first
            yield from self._round(self._sifted())
            if self._waiting:  # copies of a file whose rows turned out to be of no use to them
                left = (file for file in list(self._waiting) if not self._is_settled(file))
                yield from self._round(map(self._begin, left))

    def _round(self, files: Iterable[Opened]) -> Iterator[list[Row]]:
        for rows in self._judge(files):
            file = self._under_way.popleft()
            same_size = self._under_way_by_size[file.entry.size_bytes]
            same_size.popleft()
            if not same_size:
                del self._under_way_by_size[file.entry.size_bytes]
            file.rows = rows
            self._originals.add(rows)
            yield from self._settled()
        yield from self._settled()

    def _settled(self) -> Iterator[list[Row]]:
        while self._waiting and self._is_settled(self._waiting[0]):
            file = self._waiting.popleft()
            if file.original:
                yield self._originals.rows_for(file.entry, file.original)
            elif file.rows:
                yield file.rows

    def _is_settled(self, file: _Waiting) -> bool:
        if file.content_hash and not (file.is_judged or file.original):
            file.original = self._originals.find(file.entry, file.content_hash)
        return bool(file.rows or file.original)

    def _next(self) -> Opened | None:
        opened, self._put_back = self._put_back, None
        return opened or next(self._files, None)

    def _sifted(self) -> Iterator[Opened]:
        """The files to judge in one round."""
        while self._has_room() and (opened := self._next()):
            file, size = _Waiting(*opened), opened[0].size_bytes or 0
            contents = self._originals.contents(size) + (size in self._under_way_by_size)
            if _is_worth_hashing(file.entry, contents):
                if size > SMALL_BYTES and self._waiting:  # only small files gain from long rounds
                    self._put_back = opened
                    return
                _hash(file, self._stores)
            self._waiting.append(file)
            if not (self._is_settled(file) or self._follows_another(file)):
                yield self._begin(file)

    def _has_room(self) -> bool:
        """Not while all others wait for a copy that has to be judged after all."""
        waiting = self._waiting
        is_moving = not waiting or waiting[0].is_judged or self._is_settled(waiting[0])
        return is_moving and len(waiting) < _MOST_WAITING

    def _follows_another(self, file: _Waiting) -> bool:
        if not file.content_hash:
            return False
        others = self._under_way_by_size.get(file.entry.size_bytes, ())
        if others and others[0].content_hash is None:  # the first of its size
            _hash(others[0], self._stores)
        version = self._originals.model_version
        return any(
            other.content_hash == file.content_hash
            and naming(other.entry.path) == naming(file.entry.path)
            and version(other.entry) == version(file.entry)
            for other in others
        )

    def _begin(self, file: _Waiting) -> Opened:
        file.is_judged = True
        self._under_way.append(file)
        self._under_way_by_size.setdefault(file.entry.size_bytes, deque()).append(file)
        return file.entry, file.opener


def is_copy(entry: Entry, originals: Originals, stores: Stores) -> bool:
    """What JudgedOnce will find, for those who would start on the file before it."""
    file = _Waiting(entry, stores.of(entry.path).opener(entry))
    if _is_worth_hashing(entry, originals.contents(entry.size_bytes or 0)):
        _hash(file, stores)
    return bool(file.content_hash and originals.find(entry, file.content_hash))


def _is_worth_hashing(entry: Entry, contents: int) -> bool:
    """`contents` is how many others have its size."""
    is_cheap = (entry.size_bytes or 0) <= _HELD_BYTES
    return contents > 0 and (is_cheap or contents <= _MOST_CONTENTS) and may_be_shared(entry)


def _hash(file: _Waiting, stores: Stores) -> None:
    entry, size, count = file.entry, file.entry.size_bytes or 0, 0
    store, file.content_hash = stores.of(entry.path), ""
    try:
        with file.opener() as stream:
            count = len(stream.read(1))  # after that, a failure leaves something to save
            stream.seek(0)
            start = stream.read(size if size <= _held_bytes(entry) else SMALL_BYTES)
            digest, count = hashlib.sha256(start), len(start)
            while count <= size and (more := stream.read(SMALL_BYTES)):
                digest.update(more)
                count += len(more)
        store.verify(entry)
    except Exception as error:  # the parser knows what it means, and saves what it can
        if isinstance(error, ReadError) and not count:
            file.opener = partial(fail_with, error)
        return
    if len(start) == count:
        file.opener = partial(io.BytesIO, start)
    found = sniff_magic(start)
    if count == size and not (found and found.name == "sqlite" and has_log(entry, store)):
        file.content_hash = f"sha256:{digest.hexdigest()}"


def _held_bytes(entry: Entry) -> int:
    """Up to here, the parser gets the bytes that were hashed. Local ones stay in the page cache."""
    return SMALL_BYTES if is_local(entry.path) else _HELD_BYTES

"""Groups small files, so that the parser reads many in a row instead of waking up for each."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple, TypeVar

from lakesift.extract.parts.records import Share

Key = TypeVar("Key")
Opener = Callable[[], IO[bytes]]

# A file that is in a batch gets read, so these also bound how far a run overshoots its deadline.
BATCH_FILES = 32
BATCH_BYTES = 64 * 1024


class Request(NamedTuple):
    opener: bytes  # pickled by itself, so that one that does not load fails only its own file
    name: str
    size: int | None
    share: Share | None = None  # in place of the whole file


def batches(
    files: Iterable[tuple[Key, Opener | None, str, int | None]],
) -> Iterator[list[tuple[Key, Request | None]]]:
    """A large file, or one of unknown size, is the last of its batch."""
    batch: list[tuple[Key, Request | None]] = []
    weight = 0
    for key, opener, name, size in files:
        batch.append((key, Request(pickle.dumps(opener), name, size) if opener else None))
        weight += BATCH_BYTES if size is None else size
        if len(batch) >= BATCH_FILES or weight >= BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch

"""A readable stream over a generator of chunks."""

import io
from collections.abc import Iterator
from typing import IO, Any


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._held = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        held = self._held or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(held))
        buffer[:count] = held[:count]
        self._held = held[count:]
        return count


def stream_of(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks))

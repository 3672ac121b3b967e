"""Stretches of a file, end to end, as a file of their own."""

import io
from collections.abc import Sequence
from typing import Any


class Spans(io.RawIOBase):
    def __init__(self, file: io.RawIOBase, spans: Sequence[range]) -> None:
        self.size = sum(map(len, spans))
        self._file, self._spans = file, spans
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        offset = self._position
        for span in self._spans:
            if offset < len(span):
                self._file.seek(span.start + offset)
                count = self._file.readinto(memoryview(buffer)[: len(span) - offset]) or 0
                self._position += count
                return count
            offset -= len(span)
        return 0

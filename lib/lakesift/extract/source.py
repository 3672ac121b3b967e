"""The bytes of one document: hashed, counted and watched for failure as they are read."""

import hashlib
import io
from collections.abc import Callable
from typing import IO, Any

from lakesift.errors import ReadError
from lakesift.extract.limits import MB

HEAD_BYTES = 64 * 1024


class ByteSource(io.RawIOBase):
    """A failing read looks like the end of the data, and is remembered in `error`.

    That way a parser hands over all it got before the failure, and no library can swallow the
    error or dress it up as another one.
    """

    def __init__(
        self,
        file: IO[bytes],
        size: int | None,
        *,
        random_access: bool,
        on_read: Callable[[int], None],
        explain: Callable[[BaseException], ReadError],
        observe: Callable[[memoryview], None] | None = None,
    ) -> None:
        """`observe` takes the digest's place: it is shown each byte once, and in order."""
        self.size = size
        self.error: ReadError | None = None
        self._file = file
        # read1 returns what a decompressor has, where read would drop it on a later error.
        self._read = file.read if random_access else getattr(file, "read1", file.read)
        self._random_access = random_access
        self._on_read = on_read
        self._explain = explain
        self._digest = hashlib.sha256()
        self._observe = observe or self._digest.update
        self._hashed = 0
        self._ended = False  # every byte has gone through the digest
        self._position = 0
        self._file_position = 0
        head = b""
        while len(head) < HEAD_BYTES and (more := self._fetch(len(head), HEAD_BYTES - len(head))):
            head += more
        self.head = head

    @property
    def is_whole(self) -> bool:
        """Whether `head` is all there is."""
        return len(self.head) < HEAD_BYTES

    @property
    def content_hash(self) -> str | None:
        return f"sha256:{self._digest.hexdigest()}" if self._ended and not self.error else None

    def drain(self) -> None:
        """Read what the parser skipped: it completes the hash, and checksums come last."""
        while not self._ended and self._fetch(self._hashed, MB):
            pass

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._random_access

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self.size or 0)[whence]
        if position < 0 or not self._random_access:
            raise OSError("cannot seek there")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position < len(self.head):
            data = self.head[self._position : self._position + len(buffer)]
        else:
            data = self._fetch(self._position, min(len(buffer), 8 * MB))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        """Parsers close what they are given, but the rest may still have to be hashed."""

    def _fetch(self, position: int, count: int) -> bytes:
        if self.error or not count or (self._ended and position >= self._hashed):
            return b""
        try:
            if position != self._file_position:
                self._file.seek(position)
            data = self._read(count)
            self._on_read(len(data))
        except Exception as error:
            self.error = self._explain(error)
            return b""
        self._file_position = position + len(data)
        if position <= self._hashed < self._file_position:
            self._observe(memoryview(data)[self._hashed - position :])
            self._hashed = self._file_position
        elif not data and position == self._hashed:
            self._ended, self.size = True, self._hashed
        return data

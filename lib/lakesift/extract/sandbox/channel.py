"""Messages between the Extractor and its parser process.

The parser is sent a list of files, and answers them in order. Besides events, it sends None for
"still working", a string for the open document's format, and RETIRE to be replaced after the
current file. It may hold back its answers to every file of a list but the last. A
LakesiftError means that the run cannot go on, and that nothing after it counts.
"""

import pickle
import socket
import struct
from collections import deque
from typing import Any

RETIRE = 0

_LENGTH = struct.Struct("<Q")
_LARGE_BYTES = 1 << 14  # such a buffer of a column follows the pickle, which spares three copies


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._incoming = connection.makefile("rb", buffering=1 << 16)
        self._received: deque[Any] = deque()

    def send(self, *messages: object) -> None:
        """The other side gets all of them or none."""
        large: list[memoryview] = []

        def is_small(buffer: pickle.PickleBuffer) -> bool:
            if (content := buffer.raw()).nbytes >= _LARGE_BYTES:
                large.append(content)
            return content.nbytes < _LARGE_BYTES

        data = pickle.dumps(messages, pickle.HIGHEST_PROTOCOL, buffer_callback=is_small)
        lengths = (len(large), *map(len, large), len(data))
        self._connection.sendall(b"".join([*map(_LENGTH.pack, lengths), data]))
        for content in large:
            self._connection.sendall(content)

    def receive(self) -> Any:
        """Raises EOFError if the other side is gone, and TimeoutError if it stays silent."""
        while not self._received:
            *lengths, length = [self._length() for _ in range(self._length() + 1)]
            data, *large = map(self._exactly, (length, *lengths))
            self._received.extend(pickle.loads(data, buffers=large))
        return self._received.popleft()

    def set_timeout(self, seconds: float) -> None:
        self._connection.settimeout(seconds)

    def close(self) -> None:
        self._incoming.close()
        self._connection.close()

    def _length(self) -> int:
        return _LENGTH.unpack(self._exactly(_LENGTH.size))[0]

    def _exactly(self, count: int) -> bytes:
        data = self._incoming.read(count)
        if len(data) < count:
            raise EOFError
        return data

"""Messages between the Extractor and its parser process.

Besides events, the parser sends None for "still working", a string for the open document's format,
and RETIRE to be replaced after the current file.
"""

import pickle
import socket
import struct
from typing import Any

RETIRE = 0

_LENGTH = struct.Struct("<Q")


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._incoming = connection.makefile("rb", buffering=1 << 16)

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        self._connection.sendall(_LENGTH.pack(len(data)) + data)

    def receive(self) -> Any:
        """Raises EOFError if the other side is gone, and TimeoutError if it stays silent."""
        (length,) = _LENGTH.unpack(self._exactly(_LENGTH.size))
        return pickle.loads(self._exactly(length))

    def set_timeout(self, seconds: float) -> None:
        self._connection.settimeout(seconds)

    def close(self) -> None:
        self._incoming.close()
        self._connection.close()

    def _exactly(self, count: int) -> bytes:
        data = self._incoming.read(count)
        if len(data) < count:
            raise EOFError
        return data

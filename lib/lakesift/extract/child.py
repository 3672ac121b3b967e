"""The parser process: reads one file after another, and streams their events back."""

import contextlib
import os
import pickle
import resource
import socket
import sys
import time
from functools import partial
from typing import IO

from lakesift.extract.channel import RETIRE, Channel
from lakesift.extract.document import Job
from lakesift.extract.guard import private_bytes
from lakesift.extract.limits import Budget
from lakesift.extract.walk import read_file, read_member
from lakesift.settings import Settings


class _WithoutPandas:
    """pyarrow imports pandas if it can, which costs more than reading a thousand small files."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def serve(connection: int, memory_bytes: int) -> None:
    os.set_inheritable(connection, False)
    os.umask(0o077)
    _limit(resource.RLIMIT_CORE, 0)  # a core dump would be a copy of the document
    _limit(resource.RLIMIT_DATA, memory_bytes)
    sys.meta_path.insert(0, _WithoutPandas())
    channel = Channel(socket.socket(fileno=connection))
    settings: Settings = channel.receive()
    interval = min(1.0, settings.limits.stall_seconds / 4)
    last_sent = 0.0

    def send(message: object) -> None:
        nonlocal last_sent
        try:
            channel.send(message)
        except OSError:
            sys.exit()
        last_sent = time.monotonic()

    def progress() -> None:
        if time.monotonic() - last_sent > interval:
            send(None)

    fresh = private_bytes(os.getpid())
    send(None)
    while True:
        opener, name, size, skip = channel.receive()
        last_sent = time.monotonic()
        budget = Budget(settings.limits, size or 0)
        job = Job(settings, budget, send, progress, send, read_member, skip)
        end = read_file(job, partial(_open, opener), name, size)
        # What one file's parser leaked must not count against the next file.
        if private_bytes(os.getpid()) > fresh + (memory_bytes - fresh) // 4:
            send(RETIRE)
        send(end)


def _open(opener: bytes) -> IO[bytes]:
    return pickle.loads(opener)()


def _limit(kind: int, value: int) -> None:
    with contextlib.suppress(ValueError, OSError):  # a lower limit is already in force
        resource.setrlimit(kind, (value, value))

"""The parser process: reads one file after another, and streams their events back."""

import contextlib
import os
import pickle
import resource
import socket
import sys
from functools import partial
from typing import IO

from lakesift import plugins
from lakesift.extract.document import ReadContext
from lakesift.extract.limits import Budget
from lakesift.extract.parts.reader import read_share
from lakesift.extract.registry import formats
from lakesift.extract.sandbox.channel import RETIRE, Channel
from lakesift.extract.sandbox.memory import memory_gauge
from lakesift.extract.sandbox.reply_buffer import ReplyBuffer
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
    if not plugins.installed("formats"):  # whose readers may need it
        sys.meta_path.insert(0, _WithoutPandas())
    formats()  # here, so that a plug-in that fails is not taken for a damaged file
    channel = Channel(socket.socket(fileno=connection))
    settings: Settings = channel.receive()
    outbox = ReplyBuffer(channel, interval=min(1.0, settings.limits.stall_seconds / 4))
    private_bytes = memory_gauge(os.getpid())
    fresh = private_bytes()
    outbox.send(None)
    while True:
        files, skip = channel.receive()
        outbox.reset_clock()
        for number, (opener, name, size, share) in enumerate(files, 1):
            if number < len(files):
                outbox.hold()
            else:
                outbox.release()
            budget = Budget(settings.limits, size or 0)
            job = ReadContext(
                *(settings, budget, outbox.send, outbox.progress, outbox.send, read_member, skip),
                halt=outbox.send,
            )
            read = partial(read_share, share) if share else None
            end = read_file(job, partial(_open, opener), name, size, read)
            # What one file's parser leaked must not count against the next file.
            if private_bytes() > fresh + (memory_bytes - fresh) // 4:
                outbox.release()
                channel.send(RETIRE, end)
                return
            outbox.send(end)


def _open(opener: bytes) -> IO[bytes]:
    return pickle.loads(opener)()


def _limit(kind: int, value: int) -> None:
    with contextlib.suppress(ValueError, OSError):  # a lower limit is already in force
        resource.setrlimit(kind, (value, value))

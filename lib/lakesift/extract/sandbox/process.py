"""Starts and stops the parser process."""

import contextlib
import os
import socket
import subprocess
import sys

from lakesift.errors import LakesiftError
from lakesift.extract.limits import MB
from lakesift.extract.registry import formats
from lakesift.extract.sandbox.channel import Channel
from lakesift.settings import Settings
from lakesift.storage.space import require_scratch

# The owner's import path replaces Python's own, which starts with the current folder: that may be
# the lake, and Spark adds the zip files that it ships only to the owner's.
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from lakesift.extract.sandbox.guard import main; "
    "main(int(sys.argv[1]), int(sys.argv[2]))"
)
_ENVIRONMENT = {
    "OMP_THREAD_LIMIT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "ARROW_IO_THREADS": "1",
    # Arrow's own allocator reserves address space by the gigabyte, which the memory cap counts.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "2",
    # Arrow reserves a whole block of CSV for each column in turn. With its cache of small pieces,
    # glibc never reuses that space, and a wide table would reach the memory cap.
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
}
_START_SECONDS = 300


class ParserProcess:
    """Started with subprocess, since Spark's Python workers may neither fork nor print."""

    def __init__(self, settings: Settings) -> None:
        require_scratch()
        formats()  # names a broken plug-in, which the parser process could not
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MB)
            arguments = [str(theirs.fileno()), str(settings.limits.memory_mb * MB)]
            self._guard = subprocess.Popen(
                [sys.executable, "-c", _START, *arguments, *map(os.path.abspath, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # parsers' warnings quote documents
                pass_fds=[theirs.fileno()],
                env=os.environ | _ENVIRONMENT,  # with AWS_*: it opens large S3 objects itself
                start_new_session=True,
            )
        self.channel = Channel(ours)
        try:
            self.channel.set_timeout(_START_SECONDS)
            self.channel.send(settings)
            self.channel.receive()
        except (EOFError, OSError):
            self.stop()
            raise LakesiftError(
                "The parser process did not start. Check that the temporary folder (TMPDIR) is "
                f"writable, and that `{sys.executable} -c 'import lakesift.extract.sandbox.child'` "
                "works."
            ) from None
        self.channel.set_timeout(settings.limits.stall_seconds)

    def stop(self) -> int:
        """Kill the parser, wait until its scratch folder is gone, and return the guard's code."""
        self.channel.close()
        with contextlib.suppress(subprocess.TimeoutExpired):  # a parser stuck in a dead mount
            self._guard.communicate(b"x", timeout=30)
        return self._guard.returncode or 0

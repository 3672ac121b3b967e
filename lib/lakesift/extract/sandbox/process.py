"""Starts and stops the parser process."""

import contextlib
import subprocess
import sys

from lakesift.errors import LakesiftError
from lakesift.extract.limits import MB
from lakesift.extract.registry import formats
from lakesift.extract.sandbox import guard
from lakesift.extract.sandbox.spawning import spawn
from lakesift.settings import Settings
from lakesift.storage.space import require_scratch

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
    def __init__(self, settings: Settings) -> None:
        require_scratch()
        formats()  # names a broken plug-in, which the parser process could not
        memory_bytes = settings.limits.memory_mb * MB
        self._guard, self.channel = spawn(guard.__name__, _ENVIRONMENT, memory_bytes)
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

"""How a scan tells of its progress."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from lakesift.errors import LakesiftError
from lakesift.spark.work import Work

_log = logging.getLogger("lakesift")


class Progress:
    """Logs to the logger "lakesift". The command line draws a bar instead."""

    live = False  # whether `advance` is wanted within a batch too

    def note(self, message: str) -> None:
        _log.warning(message)

    def stage(self, name: str) -> None:
        _log.info(name)

    def advance(self, files: int, total_files: int, size: int, total_size: int) -> None:
        _log.info("Read %d of %d files, %d of %d bytes", files, total_files, size, total_size)


@contextmanager
def watching(work: Work, subfolder: str, show: Callable[[int, int], None]) -> Iterator[None]:
    """Shows the files and bytes whose rows or parts the workers have stored so far."""
    done = threading.Event()

    def watch() -> None:
        pause = 0.5
        while not done.wait(pause):
            started = time.monotonic()
            with suppress(LakesiftError):
                counts = [label.split("-") for label in work.labels(subfolder)]
                # The bytes of a big file come twice: with its parts, and then with its row.
                in_parts = sum(int(size) for files, size in counts if files == "0")
                in_rows = sum(int(size) for _, size in counts) - in_parts
                show(sum(int(files) for files, _ in counts), max(in_parts, in_rows))
            pause = max(0.5, 20 * (time.monotonic() - started))

    watcher = threading.Thread(target=watch, name="lakesift-progress", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()

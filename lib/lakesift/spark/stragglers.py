"""Commits the finished tasks of a batch while its slowest ones still run."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from lakesift.spark.judging import Receipt, ScanTask, left_receipts
from lakesift.spark.planning.schedule import Packet
from lakesift.spark.workers import Workers, context_of, slots

_PATIENCE_SECONDS = 10.0  # with the last tasks: a commit takes a few itself
_OVERDUE = 1.5  # times `batch_seconds`


@contextmanager
def committing_meanwhile(
    job: ScanTask,
    workers: Workers,
    subfolder: str,
    batch: Sequence[Packet],
    commit: Callable[[list[Receipt]], bool],
) -> Iterator[set[str]]:
    """Gives the packets that were committed. `commit` may say False: not until the batch ends."""
    committed: set[str] = set()
    ended, at_once = threading.Event(), slots(workers)

    def watch() -> None:
        finished: dict[str, Receipt] = {}  # of a task that ran twice, either will do
        seen: set[str] = set()
        pause, patience = _PATIENCE_SECONDS / 5, _PATIENCE_SECONDS
        committed_at = queued_at = time.monotonic()
        while not ended.wait(pause):
            now = time.monotonic()
            finished |= {r.packet: r for r in left_receipts(job.work, subfolder, seen)}
            pause = max(_PATIENCE_SECONDS / 5, 5 * (time.monotonic() - now))
            if len(batch) - len(finished) > at_once:
                queued_at = now
            waiting = [receipt for name, receipt in finished.items() if name not in committed]
            is_overdue = now - committed_at > _OVERDUE * job.settings.run.batch_seconds
            is_due = is_overdue or now - max(queued_at, committed_at) > patience
            if is_due and waiting and len(finished) < len(batch):
                if (context := context_of(workers)) is not None:  # gets past the queued tasks
                    context.setLocalProperty("spark.scheduler.pool", "lakesift-commits")
                if not commit(waiting):
                    return
                committed.update(receipt.packet for receipt in waiting)
                committed_at, patience = time.monotonic(), 2 * patience

    with ThreadPoolExecutor(1, "lakesift-commits") as thread:
        watcher = thread.submit(watch)
        try:
            yield committed
        finally:
            ended.set()
        watcher.result()

"""The processes that do a small run's work."""

import os
import signal

import psutil
import pytest

from lakesift import LakesiftError
from lakesift.errors import DiskFullError
from lakesift.spark.local_workers import LocalWorkers
from lakesift.spark.workers import on_workers


def test_a_process_is_kept_quotes_nothing_and_is_replaced_if_it_dies(tmp_path):
    def task(order):
        if order == "die once" and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if order == "fill":
            raise DiskFullError("full")
        if order == "quote":
            raise ValueError("a value from a document")
        return os.getpid()

    with LocalWorkers(1) as workers:
        first, second, third = on_workers(workers, task, ["", "", "die once"])
        assert os.getpid() != first == second != third
        with pytest.raises(DiskFullError):
            on_workers(workers, task, ["fill"])
        with pytest.raises(LakesiftError, match=r"failed with ValueError in \S+ line \d+\. Please"):
            on_workers(workers, task, ["quote"])
    assert not psutil.pid_exists(third)


def test_a_task_that_kills_every_process_fails_the_run():
    with LocalWorkers(1) as workers, pytest.raises(LakesiftError, match="kept dying"):
        workers.run([lambda: os._exit(1)])

"""The processes that do a small run's work."""

import os
import signal
import socket
import time
from functools import partial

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


def test_other_slots_join_in_only_if_the_work_goes_on(tmp_path, monkeypatch):
    def meet(own, other):
        (tmp_path / own).touch()
        for _ in range(3000):
            if (tmp_path / other).exists():
                return True
            time.sleep(0.02)
        return False

    monkeypatch.setattr("lakesift.spark.local_workers._PATIENCE_SECONDS", 600)
    with LocalWorkers(3, at_first=1) as workers:
        assert len(set(workers.run([os.getpid] * 3))) == 1
    monkeypatch.setattr("lakesift.spark.local_workers._PATIENCE_SECONDS", 0.1)
    with LocalWorkers(2, at_first=1) as workers:
        assert workers.run([partial(meet, "a", "b"), partial(meet, "b", "a")]) == [True, True]


def test_a_scripts_timeout_for_sockets_does_not_bound_a_task():
    socket.setdefaulttimeout(0.01)
    try:
        with LocalWorkers(1) as workers:
            first = workers.run([os.getpid])
            assert workers.run([partial(time.sleep, 0.1), os.getpid])[1:] == first
    finally:
        socket.setdefaulttimeout(None)


def test_a_task_that_kills_every_process_fails_the_run():
    with LocalWorkers(1) as workers, pytest.raises(LakesiftError, match="kept dying"):
        workers.run([lambda: os._exit(1)])

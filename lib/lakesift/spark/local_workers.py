"""Python processes that stand in for Spark's workers, where a JVM would take longer to start."""

import os
import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from pyspark import cloudpickle

from lakesift.errors import LakesiftError
from lakesift.extract.sandbox.channel import Channel
from lakesift.extract.sandbox.spawning import spawn
from lakesift.spark.failures import WORKER_DIED

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_ATTEMPTS = 3
_PATIENCE_SECONDS = 10.0


class LocalWorkers:
    """A process starts with its first task, and is kept for the next ones.

    Only `at_first` slots work from the start. The others join in if the work goes on, since a
    file's size does not tell how many pages it has for OCR.
    """

    def __init__(self, slots: int, at_first: int = 1) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots, "lakesift-worker")
        self._processes: dict[int, _WorkerProcess] = {}  # by the thread that feeds it
        self._lock, self._closed = threading.Lock(), threading.Event()
        for _ in range(slots - at_first):
            self._threads.submit(self._closed.wait, _PATIENCE_SECONDS)

    def __enter__(self) -> "LocalWorkers":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed.set()
        for process in list(self._processes.values()):
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.close()

    def run(self, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
        """Starts them in order. A task may raise only LakesiftError. Threads can share this."""
        return list(self._threads.map(self._run, tasks))

    def _run(self, task: Callable[[], Any]) -> Any:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed.is_set():
                    break
                if thread not in self._processes:
                    self._processes[thread] = _WorkerProcess()
            try:
                return self._processes[thread].call(task)
            except (EOFError, ConnectionError):
                self._processes.pop(thread).close()
        raise LakesiftError(WORKER_DIED)


class _WorkerProcess:
    def __init__(self) -> None:
        self._process, self._channel = spawn(__name__, _ONE_THREAD)

    def call(self, task: Callable[[], Any]) -> Any:
        self._channel.send(cloudpickle.dumps(task))
        answer = self._channel.receive()
        if isinstance(answer, LakesiftError):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._channel.close()
        self._process.kill()
        self._process.communicate()


def main(connection: int) -> None:
    threading.Thread(target=_end_with_the_driver, daemon=True).start()
    channel = Channel(socket.socket(fileno=connection))
    with suppress(EOFError):
        while True:
            task = cloudpickle.loads(channel.receive())
            try:
                channel.send(task())
            except LakesiftError as error:
                channel.send(error)


def _end_with_the_driver() -> None:
    os.read(0, 1)
    os._exit(0)

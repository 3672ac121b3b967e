"""Python processes that stand in for Spark's workers, where a JVM would take longer to start."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from pyspark import cloudpickle

from lakesift.errors import LakesiftError
from lakesift.extract.sandbox.channel import Channel
from lakesift.spark.failures import WORKER_DIED

# Not multiprocessing: a fork breaks deltalake, and a spawn runs the caller's script again.
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from lakesift.spark.local_workers import serve; "
    "serve(int(sys.argv[1]))"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_ATTEMPTS = 3


class LocalWorkers:
    """A process starts with its first task, and is kept for the next ones."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots, "lakesift-worker")
        self._processes: dict[int, _WorkerProcess] = {}  # by the thread that feeds it
        self._lock, self._closed = threading.Lock(), False

    def __enter__(self) -> "LocalWorkers":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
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
                if self._closed:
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
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = [str(theirs.fileno()), *map(os.path.abspath, sys.path)]
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # a library's warning may quote a document
                pass_fds=[theirs.fileno()],
                env=os.environ | _ONE_THREAD,
                start_new_session=True,  # Ctrl-C is for the driver
            )
        self._channel = Channel(ours)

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


def serve(connection: int) -> None:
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
    """Standard input is a pipe from the driver, which ends when that does."""
    os.read(0, 1)
    os._exit(0)

"""Starting servers and commands, and waiting for them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

DEADLINE = 600  # seconds; generous, as the machine may be busy
LAKESIFT = [sys.executable, "-m", "lakesift"]


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for one in sockets:
            one.bind(("127.0.0.1", 0))
        return [one.getsockname()[1] for one in sockets]


def wait_for(condition, what, process=None):
    """Returns the condition's first true value. An exception counts as not yet."""
    deadline, error = time.monotonic() + DEADLINE, None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except Exception as caught:
            error = caught
        if process is not None and process.poll() is not None:
            output = process.stderr.read() if process.stderr else ""
            raise AssertionError(f"The process ended while waiting for {what}. {output}")
        time.sleep(0.2)
    raise AssertionError(f"Gave up waiting for {what}: {error!r}")


@contextmanager
def running(command, log=None, **options):
    """A process in a group of its own, which is killed at the end."""
    with ExitStack() as stack:
        output = stack.enter_context(open(log, "wb")) if log else subprocess.PIPE
        process = subprocess.Popen(
            [str(word) for word in command],
            stdout=output,
            stderr=output,
            text=True,
            start_new_session=True,
            # A shell's background jobs ignore Ctrl-C, and their children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        )
        stack.enter_context(process)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def lakesift(*arguments, env=None, cwd=None):
    """Runs the command to its end. `env` is laid over the environment; None removes a variable."""
    merged = {k: str(v) for k, v in (os.environ | (env or {})).items() if v is not None}
    return subprocess.run(
        [*LAKESIFT, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=DEADLINE,
        env=merged,
        cwd=cwd,
    )

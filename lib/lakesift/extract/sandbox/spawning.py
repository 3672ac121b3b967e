"""Starts a Python process to talk to.

Not with multiprocessing: a fork breaks deltalake, a spawn runs the caller's script again, and a
daemonic process may do neither.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Mapping

from lakesift.extract.limits import MB
from lakesift.extract.sandbox.channel import Channel


def spawn(
    module: str, environment: Mapping[str, str], *numbers: int
) -> tuple[subprocess.Popen[bytes], Channel]:
    """Calls the module's `main` with the channel's other end, and the numbers.

    Its standard input is a pipe that ends when this process does.
    """
    ours, theirs = socket.socketpair()
    for end in ours, theirs:
        end.setblocking(True)  # whatever the caller's script gave `socket.setdefaulttimeout`
    with theirs:
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MB)
        # Our import path replaces Python's own, which starts with the current folder: that may be
        # the lake, and Spark adds the zip files that it ships only to ours.
        call = f"main(*{[theirs.fileno(), *numbers]})"
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; {call}"
        process = subprocess.Popen(
            [sys.executable, "-c", start, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # libraries' warnings quote documents
            pass_fds=[theirs.fileno()],
            env={**os.environ, **environment},  # with AWS_*: it opens S3 objects itself
            start_new_session=True,  # Ctrl-C is for us
        )
    return process, Channel(ours)

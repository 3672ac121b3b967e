"""A tiny process between the Extractor and the parser.

A parser that hangs in native code cannot notice that its owner has died, and an owner that was
killed cannot tidy up. The guard runs no parser, so it always can: it kills the parser and whatever
that has started, and removes the scratch folder. It imports next to nothing, to stay small.
"""

import contextlib
import ctypes
import fcntl
import glob
import os
import select
import shutil
import signal
import sys
import tempfile
import time

from lakesift.extract.sandbox.memory import memory_gauge

OUT_OF_MEMORY = 3  # exit code
_PREFIX = "lakesift-parser-"
_PR_SET_CHILD_SUBREAPER = 36


def main(connection: int, memory_bytes: int) -> None:
    owner = os.getppid()
    _remove_abandoned_folders()
    scratch = tempfile.mkdtemp(prefix=_PREFIX)
    with contextlib.suppress(OSError):
        fcntl.flock(os.open(scratch, os.O_RDONLY), fcntl.LOCK_EX)  # held for life
    if sys.platform == "linux":  # in a container, nobody else may reap the parser's Tesseracts
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    parser = os.fork()
    if parser == 0:
        try:
            os.setpgid(0, 0)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.environ["TMPDIR"] = tempfile.tempdir = scratch
            from lakesift.extract.sandbox.child import serve

            serve(connection, memory_bytes)
        finally:
            os._exit(0)
    os.close(connection)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        private_bytes = memory_gauge(parser)
        # Standard input is a pipe from the owner: any byte, or its end, means stop.
        while not select.select([0], [], [], 0.2)[0] and os.getppid() == owner:
            # Some sandboxes accept the parser's own resource limit, and do not enforce it.
            if private_bytes() > memory_bytes:
                sys.exit(OUT_OF_MEMORY)
    finally:
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(OSError):
                kill(parser, signal.SIGKILL)
        os.waitpid(parser, 0)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-parser, 0)
        shutil.rmtree(scratch, ignore_errors=True)


def _remove_abandoned_folders() -> None:
    """Those of guards that died with their machine or container. A live guard locks its folder."""
    for folder in glob.glob(os.path.join(glob.escape(tempfile.gettempdir()), _PREFIX + "*")):
        with contextlib.suppress(OSError):
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                found = os.fstat(handle)
                if found.st_uid == os.getuid() and found.st_mtime < time.time() - 60:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder, ignore_errors=True)
            finally:
                os.close(handle)

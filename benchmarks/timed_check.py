"""`lakesift check --json`, less its start-up: python -m benchmarks.timed_check PATH DEPTH.

The rows go to standard output, and the CPU-seconds, with the parser's, to standard error. It also
runs under the Python of ac2017b's environment.
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil

from lakesift.audit.auditor import Auditor, collect_garbage_rarely
from lakesift.cli.printing import print_json
from lakesift.models.bundle import shipped_bundle
from lakesift.settings import Settings
from lakesift.storage.scope import Walk, scope_of, starting_points
from lakesift.storage.stores import Stores


def parser_seconds() -> float:
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def entries_under(path: Path | str) -> Walk:
    scope, stores = scope_of(path, Settings()), Stores(Settings().s3)
    return Walk(scope, stores, starting_points(scope, stores))


def warm_up(auditor: Auditor) -> None:
    """A line, a small table and some records load the models and start the parser."""
    collect_garbage_rarely()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.txt").write_text("Ida Roth, +49 171 5550123, is on sick leave.\n")
        Path(folder, "one.csv").write_text("name,phone,total\nIda Roth,+49 171 5550123,4\n")
        Path(folder, "one.jsonl").write_text('{"level": "info", "total": 4}\n' * 200)
        list(auditor.audit(entries_under(folder)))


def main(path: str, depth: str) -> None:
    with Auditor(shipped_bundle(), Settings(depth=depth)) as auditor:
        warm_up(auditor)
        before = time.process_time() + parser_seconds()
        for rows in auditor.audit(entries_under(path)):
            for row in rows:
                print_json(row.as_dict())
        print(time.process_time() + parser_seconds() - before, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])

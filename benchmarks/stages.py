"""Where an audit's CPU time goes: OMP_NUM_THREADS=1 python -m benchmarks.stages DATA."""

import argparse
import tempfile
import time
from collections import Counter
from functools import wraps
from pathlib import Path

from benchmarks.accuracy.common import print_table
from benchmarks.timed_check import entries_under, parser_seconds
from benchmarks.workloads import size_of, workloads, write

from lakesift.audit.auditor import Auditor, collect_garbage_rarely
from lakesift.detect.cascade import Cascade
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.networks.bert import Bert
from lakesift.detect.screen.batch import BatchScreener
from lakesift.detect.screen.document import Screen
from lakesift.detect.screen.features import PassageFeatures
from lakesift.detect.select.triage import Triage
from lakesift.detect.tables.screen import TableScreen
from lakesift.models.bundle import shipped_bundle
from lakesift.settings import Settings

PARSER, REST = "Parser process", "Files and rows"
STAGES = {
    "Identifier rules": [(IdentifierFinder, "find")],
    "Columns": [(TableScreen, "feed")],
    "Words and names": [(PassageFeatures, "read_all"), (PassageFeatures, "name_scores")],
    "Windows and candidates": [(BatchScreener, "survey"), (Screen, "feed"), (Screen, "finish")],
    "Understudy": [(Triage, "sort")],
    "BERT": [(Bert, "logits")],
    "Decide": [(Cascade, "decide")],
}


class Clock:
    """Books this process's time to the innermost stage that is running."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._running, self._since = [REST], time.process_time()

    def book(self) -> None:
        now = time.process_time()
        self.seconds[self._running[-1]] += now - self._since
        self._since = now

    def watch(self, stage: str, owner: type, method: str) -> None:
        inner = getattr(owner, method)

        @wraps(inner)
        def timed(*arguments, **options):
            self.book()
            self._running.append(stage)
            try:
                return inner(*arguments, **options)
            finally:
                self.book()
                self._running.pop()

        setattr(owner, method, timed)


def audit(auditor: Auditor, folder: Path, clock: Clock) -> Counter[str]:
    clock.book()
    earlier = clock.seconds + Counter({PARSER: parser_seconds()})
    for rows in auditor.audit(entries_under(folder)):
        for row in rows:
            row.as_dict("")
    clock.book()
    return clock.seconds + Counter({PARSER: parser_seconds()}) - earlier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    work, clock, columns = workloads(parser.parse_args().data), Clock(), []
    work = {name: one for name, one in work.items() if one.documents}
    collect_garbage_rarely()
    for stage, methods in STAGES.items():
        for owner, method in methods:
            clock.watch(stage, owner, method)
    with tempfile.TemporaryDirectory() as scratch, Auditor(shipped_bundle(), Settings()) as auditor:
        audit(auditor, Path(__file__).parents[1] / "examples/lake", clock)  # loads everything
        for number, one in enumerate(work.values()):
            seconds = audit(auditor, write(Path(scratch, str(number)), one), clock)
            shares = [
                f"{seconds[stage] / seconds.total():.0%}" for stage in (PARSER, *STAGES, REST)
            ]
            columns.append([*shares, f"{seconds.total() / size_of(one.documents) * 1e6:.2f}"])
    rows = zip((PARSER, *STAGES, REST, "CPU-seconds a MB"), *columns, strict=True)
    print_table("Share of the CPU time", ["Stage", *work], rows)


if __name__ == "__main__":
    main()

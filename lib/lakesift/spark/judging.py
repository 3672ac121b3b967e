"""A worker's part of the scan: read and judge a packet of files, and store their rows."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa

from lakesift.audit.auditor import Auditor, assemble, collect_garbage_rarely
from lakesift.audit.originals import Originals
from lakesift.audit.reading import unopened
from lakesift.audit.rows import Judged, Row
from lakesift.detect.rule_book import RuleBook
from lakesift.errors import LakesiftError
from lakesift.extract.records import End
from lakesift.models.bundle import Bundle, load_bundle
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.settings import Settings
from lakesift.spark.kept_parts import KeptParts
from lakesift.spark.planning.offers import offered
from lakesift.spark.work import Work
from lakesift.spark.workers import Workers, context_of
from lakesift.storage.records import Entry
from lakesift.storage.space import using_scratch
from lakesift.vocabulary import FULLY_READ

PENDING = End(
    "", "pending", detail="--max-time or --sample left it for a later run.", retryable=True
)
_RECORDS_PER_PART = 50_000  # rows and findings; bounds a worker's memory


@dataclass(frozen=True)
class ScanTask:
    """What all tasks of a run share."""

    work: Work
    settings: Settings
    run_id: str
    bundle: Callable[[], Bundle]
    context: str  # the extraction fingerprint
    model_version: str
    deadline: float | None  # after which no further file is opened
    part_seconds: float  # a task stores its rows this often, which is how progress shows

    def assemble(self, documents: Iterable[tuple[Entry, Judged]]) -> Iterator[list[Row]]:
        return assemble(documents, self.model_version, RuleBook(self.settings.rules))

    @property
    def kept_parts(self) -> KeptParts:
        return KeptParts(self.work.results, self.model_version, self.settings.rules)

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and time.time() >= self.deadline

    def in_time(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Takes entries until the deadline, and leaves the rest in the iterator."""
        while not self.is_overdue and (entry := next(entries, None)):
            yield entry

    def opens(self, packet: str) -> bool:
        """Whether another of its files may be read."""
        return not (self.is_overdue or self.work.is_left(packet))


@dataclass(slots=True)
class Receipt:
    parts: list[str] = field(default_factory=list)
    files: int = 0  # not counting those left pending
    size_bytes: int = 0
    pending: int = 0
    unread_members: int = 0
    refused: int = 0  # files that the storage may have kept back
    seconds: float = 0.0
    packet: str = ""


@contextmanager
def shared_bundle(
    spark: Workers, bundle: Bundle, location: str | None
) -> Iterator[Callable[[], Bundle]]:
    """How a worker gets the bundle. Only classic Spark has a broadcast; else it loads its own."""
    context = context_of(spark)
    if context is None:
        yield partial(load_bundle, location)
        return
    # It goes through a temporary file, and PySpark prints a traceback if that fails.
    with using_scratch(), redirect_stderr(io.StringIO()):
        broadcast = context.broadcast(bundle)
    yield lambda: broadcast.value
    broadcast.destroy()


def judge_packet(job: ScanTask, subfolder: str, packet: str) -> Receipt:
    receipt = store_rows(job, subfolder, _rows(job, packet))
    receipt.packet = packet
    job.work.put(f"receipts/{subfolder}", pa.Table.from_pylist([asdict(receipt)]))
    return receipt


def left_receipts(work: Work, subfolder: str, seen: set[str]) -> list[Receipt]:
    """Of tasks that have finished while their job runs. Adds to `seen`."""
    names = set(work.names(f"receipts/{subfolder}")) - seen
    seen |= names
    return [Receipt(**work.get(name).to_pylist()[0]) for name in names]


def _rows(job: ScanTask, packet: str) -> Iterator[list[Row]]:
    entries = job.work.packet(packet)
    if job.opens(packet):
        yield from kept_auditor(job).audit(job.in_time(entries), kept_originals(job, packet))
    left = ((e, Judged(PENDING if e.kind == "file" else unopened(e))) for e in entries)
    yield from job.assemble(left)


_judged: tuple[str, Originals] | None = None


def kept_originals(job: ScanTask, packet: str) -> Originals:
    """What this process has judged in this run, and what earlier runs offer to the packet."""
    global _judged
    if _judged is None or _judged[0] != job.work.folder:
        _judged = job.work.folder, Originals(job.model_version, RuleBook(job.settings.rules))
    _judged[1].earlier = offered(job.work, packet)
    return _judged[1]


# Spark reuses a Python worker for many tasks, so the models and the parsers' process are kept.
_kept: tuple[object, Auditor] | None = None


def kept_auditor(job: ScanTask) -> Auditor:
    global _kept
    key = (job.model_version, job.settings.model_dump(exclude={"run", "include", "exclude"}))
    if _kept is None or _kept[0] != key:
        if _kept is not None:
            _kept[1].close()
        collect_garbage_rarely()
        _kept = key, Auditor(job.bundle(), job.settings, job.context)
    if _kept[1].detector.model_version != job.model_version:
        raise LakesiftError(
            "A worker has other models, code or plug-ins than the driver. Install the same "
            "lakesift and plug-ins on all machines."
        )
    _kept[1].kept = job.kept_parts.of
    return _kept[1]


def store_rows(job: ScanTask, subfolder: str, files: Iterable[list[Row]]) -> Receipt:
    """Writes rows to the work folder. A part's label says how many files and bytes it settles."""
    receipt, started = Receipt(), time.monotonic()
    rows: list[dict[str, Any]] = []
    records = count = size = 0
    stored_at = started

    def store() -> None:
        nonlocal rows, records, count, size, stored_at
        receipt.parts.append(job.work.put(subfolder, _table(rows), f"{count}-{size}"))
        rows, records, count, size, stored_at = [], 0, 0, 0, time.monotonic()

    for family in files:
        own = family[0]
        if own.status == "pending":
            receipt.pending += 1
        elif own.row_type != "folder":
            receipt.files += 1
            receipt.size_bytes += own.entry.size_bytes or 0
            count, size = count + 1, size + (own.entry.size_bytes or 0)
        receipt.refused += own.may_be_refused
        receipt.unread_members += sum(row.status not in FULLY_READ for row in family[1:])
        for row in family:
            rows.append(row.as_dict(job.run_id))
            records += 1 + len(rows[-1]["findings"]) + len(rows[-1]["columns"])
            if records >= _RECORDS_PER_PART or time.monotonic() - stored_at > job.part_seconds:
                store()
    if rows:
        store()
    receipt.seconds = time.monotonic() - started
    return receipt


def _table(rows: list[dict[str, Any]]) -> pa.Table:
    try:
        return pa.Table.from_pylist(rows, DOCUMENTS)
    except UnicodeError:  # a lone surrogate in some name must not fail the run
        return pa.Table.from_pylist(_encodable(rows), DOCUMENTS)


def _encodable(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode()
    if isinstance(value, dict):
        return {name: _encodable(item) for name, item in value.items()}
    return [_encodable(item) for item in value] if isinstance(value, list | tuple) else value

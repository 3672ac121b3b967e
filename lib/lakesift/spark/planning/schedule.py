"""What files are expected to cost, and the order in which they are read."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import pyarrow as pa

from lakesift.detect.rule_book import RuleBook
from lakesift.results.batches import with_column
from lakesift.settings.running import RunSettings
from lakesift.storage.paths import extension_of
from lakesift.storage.records import Entry

WANTED = "wanted_version"
# Extensions -> core-seconds for a file, and for each of its megabytes. Only the packing goes by
# the name, so a wrong guess costs balance and nothing else.
_RATES = {
    ".png .jpg .jpeg .tif .tiff .webp .bmp .gif": (1.0, 1.0),
    ".pdf": (0.1, 3.0),
    ".zip .7z .gz .tgz .bz2 .xz .zst .snappy .docx .xlsx .pptx .odt .ods .odp .epub": (0.05, 2.0),
    ".parquet .orc .avro": (0.02, 1.0),
    ".mp4 .mov .mkv .avi .webm .mp3 .wav .flac .m4a .exe .dll .so .pst": (0.002, 0.0),
}
_RATE_OF = {extension: rate for names, rate in _RATES.items() for extension in names.split()}
_TEXT_RATE = (0.02, 0.4)
_FIRST_BATCH_SHARE = 0.25  # until the guesses have been held against a measurement


class Need(IntEnum):
    """Why a file is read. The lowest go first."""

    NEW = 0  # it has no row
    CHANGED = 1  # or left pending
    OUTDATED = 2
    RETRY = 3  # last, so that what fails every night cannot use up --max-time


VANISHED = -1  # in place of a Need


class Turn(IntEnum):
    """When a file is read. It counts for more than the need."""

    FIRST_OF_TABLE = 0  # of one that has no verdict yet
    ONE_FILE_TABLE = 1  # likewise
    LATER = 2
    NEXT_RUN = 3  # it is not in the sample, and only becomes pending


class PlannedFile(NamedTuple):
    """A listed file, with what its row says."""

    entry: Entry
    need: int | None  # None if its verdict is up to date
    dataset: str | None = None
    file_state: str | None = None
    table_view: str | None = None
    has_verdict: bool | None = None
    original: str | None = None  # another version of its object, with the same content
    original_is_due: bool | None = None

    @property
    def is_to_be_read(self) -> bool:
        return self.need not in (None, VANISHED) and not self.original


def with_wanted_version(rows: pa.RecordBatch, model_version: str, book: RuleBook) -> pa.RecordBatch:
    """Adds the `model_version` that each file would get now, under its rules."""
    wanted = [model_version + book.of(path).stamp for path in rows["path"].to_pylist()]
    return with_column(rows, WANTED, pa.array(wanted, pa.string()))


def rereading_reasons(column: Callable[[str], Any], model_version: Any) -> dict[Need, Any]:
    """When a row makes its unchanged file due, in Spark's or Arrow's terms. Null counts as true."""
    return {
        Need.CHANGED: column("status") == "pending",
        Need.RETRY: column("retryable"),
        Need.OUTDATED: column("model_version") != model_version,
    }


@dataclass(frozen=True, slots=True)
class Packet:
    """One task's files. The list itself lies in the work folder."""

    name: str
    need: Need
    files: int
    size_bytes: int
    cost: float
    turn: Turn = Turn.LATER
    is_spread: bool = False  # other tasks read the parts of its big file first


def cost_of(entry: Entry) -> float:
    fixed, per_megabyte = _RATE_OF.get(extension_of(entry.path), _TEXT_RATE)
    return fixed + per_megabyte * (entry.size_bytes or 0) / 1e6


class BatchScheduler:
    """Hands out batches of about `batch_seconds`, learning how long the work really takes."""

    def __init__(self, packets: Iterable[Packet], settings: RunSettings) -> None:
        self._settings = settings
        self._waiting = deque(sorted(packets, key=self._rank))
        self._seconds_per_cost = 1 / _FIRST_BATCH_SHARE

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def _rank(self, packet: Packet) -> tuple[float, ...]:
        """Spread files use all slots at any time, so the others need not wait for them."""
        is_last = packet.is_spread and not self._settings.max_time
        return is_last, packet.turn, packet.need, packet.cost * (1 if packet.is_spread else -1)

    def next_batch(self, slots: int, everything: bool = False) -> list[Packet]:
        batch = [self._waiting.popleft()]
        # The other slots get enough to stay busy for as long as the dearest task runs.
        longest = 0 if batch[0].is_spread else batch[0].cost
        per_slot = max(self._settings.batch_seconds / self._seconds_per_cost, longest)
        cost, files = batch[0].cost, batch[0].files
        while self._waiting:
            following = self._waiting[0]
            full = cost >= per_slot * slots or files + following.files > self._settings.batch_files
            full |= following.is_spread != batch[0].is_spread
            full |= following.is_spread and cost + following.cost > per_slot * slots
            # Else a free slot would spend the time on second files while first ones wait.
            ends_first_look = batch[-1].turn < Turn.LATER <= following.turn
            if (full or (ends_first_look and self._settings.max_time)) and not everything:
                break
            batch.append(self._waiting.popleft())
            cost, files = cost + following.cost, files + following.files
        return batch

    def learn(self, batch: Iterable[Packet], task_seconds: float) -> None:
        measured = task_seconds / sum(packet.cost for packet in batch)
        # A batch that was over at once says little about the next, so trust grows by steps.
        self._seconds_per_cost = max(measured, self._seconds_per_cost / 8)

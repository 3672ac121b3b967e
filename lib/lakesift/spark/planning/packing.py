"""A scan's plan, and how each task cuts its share of the files into packets."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from lakesift.lakehouse.records import placement
from lakesift.settings import Settings
from lakesift.spark.planning.offers import Offers
from lakesift.spark.planning.s3_reads import S3Reads
from lakesift.spark.planning.schedule import VANISHED, Need, Packet, PlannedFile, Turn, cost_of
from lakesift.spark.planning.tables import TableChanges
from lakesift.spark.planning.twins import Twins
from lakesift.spark.work import COPIES, RESTATED, Work
from lakesift.storage import paths
from lakesift.storage.records import Entry
from lakesift.storage.scope import Scope

_Queue = tuple[Turn, Need]
_COST_OF_LEAVING = 0.0001
_LEAST_PACKET_COST = 0.5  # starting a task takes a good tenth of that
_PATHS_PER_PART = 100_000
_LONGEST_EXTENSION = 10


@dataclass(slots=True)
class ScanPlan:
    packets: list[Packet] = field(default_factory=list)
    restated_parts: list[str] = field(default_factory=list)
    # Old versions that need no read, as their content has a row already, or gets one in this run.
    copies_of_stored: list[str] = field(default_factory=list)
    copies_of_due: list[str] = field(default_factory=list)
    files_left: int = 0  # due, but not in the sample
    vanished_files: Counter[str] = field(default_factory=Counter)  # by source
    files: Counter[str] = field(default_factory=Counter)  # to be read, by extension
    size_bytes: Counter[str] = field(default_factory=Counter)
    s3: S3Reads = field(default_factory=S3Reads)
    tables: TableChanges = field(default_factory=TableChanges)

    def add(self, other: "ScanPlan") -> None:
        self.packets += other.packets
        self.restated_parts += other.restated_parts
        self.copies_of_stored += other.copies_of_stored
        self.copies_of_due += other.copies_of_due
        self.files_left += other.files_left
        self.vanished_files += other.vanished_files
        self.files += other.files
        self.size_bytes += other.size_bytes
        self.s3.add(other.s3)
        self.tables.facts |= other.tables.facts
        self.tables.unsettled |= other.tables.unsettled


class Packer:
    """Cuts one partition's files into packets, and lists the rows that change without a read."""

    def __init__(
        self,
        work: Work,
        scope: Scope,
        settings: Settings,
        dearest: float,
        most_files: int,
        seeks_twins: bool = False,
        offers: Offers | None = None,
    ) -> None:
        self._scope, self._work, self._settings = scope, work, settings
        self._dearest, self._most_files = dearest, most_files
        self._plan = plan = ScanPlan()
        self._open: dict[_Queue, list[Entry]] = defaultdict(list)
        self._open_cost: dict[_Queue, float] = defaultdict(float)
        self._total_cost = 0.0
        self._restated = _Parts(work, RESTATED, plan.restated_parts)
        self._copies = _Parts(work, COPIES, plan.copies_of_stored)
        self._later_copies = _Parts(work, COPIES, plan.copies_of_due)
        self._seeks_twins, self._offers = seeks_twins, offers
        self._twins = Twins(work.results.stores, self._pack, dearest, most_files)

    def take(self, file: PlannedFile, turn: Turn) -> None:
        """Without a need, the file's row only gets the state that its view has."""
        entry = file.entry
        if file.need == VANISHED:
            self._take_vanished(entry)
        elif file.need is None:
            self._restated.add(_placed(entry) | {"is_gone": False})
        elif file.original:
            own = {
                "original": file.original,
                "owner": entry.owner,
                "modified_us": entry.modified_us,
            }
            (self._later_copies if file.original_is_due else self._copies).add(_placed(entry) | own)
        else:
            self._take_due(entry, (turn, Need(file.need)))

    def finish(self) -> ScanPlan:
        self._twins.release()
        for queue in list(self._open):
            self._close(queue)
        if self._offers:
            self._offers.store()
        for parts in (self._restated, self._copies, self._later_copies):
            parts.store()
        return self._plan

    def _take_due(self, entry: Entry, queue: _Queue) -> None:
        is_left = queue[0] == Turn.NEXT_RUN
        if is_left:
            self._plan.files_left += 1
        elif entry.kind != "folder":
            extension = paths.extension_of(entry.path)
            extension = extension if len(extension) <= _LONGEST_EXTENSION else ""
            self._plan.files[extension] += 1
            self._plan.size_bytes[extension] += entry.size_bytes or 0
            self._plan.s3.take(entry, extension, self._settings)
        may_wait = self._seeks_twins and not is_left and queue[1] != Need.RETRY
        if not (may_wait and self._twins.holds(entry, queue)):
            self._pack([entry], queue, _COST_OF_LEAVING if is_left else cost_of(entry))

    def _pack(self, entries: list[Entry], queue: _Queue, cost: float) -> None:
        """They stay together."""
        self._total_cost += cost
        # Packets grow with the work seen so far, so that a few changed files still spread out.
        limit = max(min(self._total_cost / 4, self._dearest), _LEAST_PACKET_COST)
        if cost >= limit or len(self._open.get(queue, ())) + len(entries) > self._most_files:
            self._store(entries, queue, cost)
            return
        self._open[queue] += entries
        self._open_cost[queue] += cost
        if self._open_cost[queue] >= limit or len(self._open[queue]) >= self._most_files:
            self._close(queue)

    def _close(self, queue: _Queue) -> None:
        self._store(self._open.pop(queue), queue, self._open_cost.pop(queue))

    def _store(self, entries: list[Entry], queue: _Queue, cost: float) -> None:
        turn, need = queue
        name = self._work.put_packet(sorted(entries, key=lambda e: e.path), turn == Turn.NEXT_RUN)
        size = sum(entry.size_bytes or 0 for entry in entries)
        self._plan.packets.append(Packet(name, need, len(entries), size, cost, turn))
        if self._offers and need <= Need.CHANGED and turn != Turn.NEXT_RUN:
            self._offers.note(name, entries)

    def _take_vanished(self, entry: Entry) -> None:
        """Its `kind` is its row's type."""
        source = self._scope.source_of(entry.path)
        if source and source.accounts_for(entry.path, entry.kind):
            self._plan.vanished_files[source.path] += entry.kind != "folder"
            self._restated.add({"path": entry.path, "is_gone": True})


def _placed(entry: Entry) -> dict[str, Any]:
    dataset, file_state = placement(entry)
    return {"path": entry.path, "dataset": dataset, "file_state": file_state}


@dataclass(slots=True)
class _Parts:
    """Rows on their way into the work folder."""

    work: Work
    schema: pa.Schema
    names: list[str]
    rows: list[dict[str, Any]] = field(default_factory=list)

    def add(self, row: dict[str, Any]) -> None:
        self.rows.append(row)
        if len(self.rows) >= _PATHS_PER_PART:
            self.store()

    def store(self) -> None:
        if self.rows:
            self.names.append(
                self.work.put("changes", pa.Table.from_pylist(self.rows, self.schema))
            )
            self.rows = []

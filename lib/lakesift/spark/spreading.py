"""Gives each part of a big file a task. The file's own packet then only has to add them up."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pyarrow as pa

from lakesift.audit.copies import is_copy
from lakesift.extract.limits import MB
from lakesift.extract.parts.choosing import format_with_parts, part_count
from lakesift.extract.parts.records import Share
from lakesift.spark.judging import Receipt, ScanTask, kept_auditor, kept_originals
from lakesift.spark.kept_parts import head_of
from lakesift.spark.planning.offers import offered
from lakesift.spark.planning.schedule import Packet
from lakesift.spark.workers import Workers, on_workers, slots
from lakesift.storage.paths import name_of
from lakesift.storage.records import Entry

_PACKETS_PER_SLOT = 4  # with so many, whole files keep the slots evenly busy, and are read once
_LOOKS_AT_ONCE = 16


class Spreader:
    """A file's row is the same whether or not it is spread."""

    def __init__(self, job: ScanTask, workers: Workers, packets: Sequence[Packet]) -> None:
        self._job, self._workers = job, workers
        even = sum(packet.cost for packet in packets) / (_PACKETS_PER_SLOT * slots(workers))
        dear = min(even, job.settings.run.batch_seconds)
        least = job.settings.limits.split_mb * MB
        names = [p.name for p in packets if p.cost > dear and p.size_bytes >= least]
        with ThreadPoolExecutor(_LOOKS_AT_ONCE) as pool:
            self._files = dict(zip(names, pool.map(self._big_files, names), strict=True))
        self.packets = [replace(p, is_spread=bool(self._files.get(p.name))) for p in packets]

    def read_parts(self, batch: Sequence[Packet], subfolder: str) -> float:
        """Returns the tasks' seconds."""
        if self._job.is_overdue:
            return 0.0
        files = [(p.name, entry) for p in batch for entry in self._files.get(p.name, ())]
        copies = self._copies_of_stored(files)
        tasks = [
            (entry, share)
            for _, entry in files
            if entry.path not in copies
            for share in _shares(part_count(entry.size_bytes, self._job.settings))
        ]
        return sum(on_workers(self._workers, partial(_read_share, self._job, subfolder), tasks))

    def discard_parts(self, committed: Sequence[Receipt]) -> None:
        for receipt in committed:
            for entry in () if receipt.pending else self._files.get(receipt.packet, ()):
                self._job.kept_parts.discard(entry)

    def _copies_of_stored(self, files: Sequence[tuple[str, Entry]]) -> set[str]:
        """Only a file that has the size of an earlier one has to wait for its hash."""
        suspects = [
            (packet, entry)
            for packet, entry in files
            if (stored := offered(self._job.work, packet))
            and stored.contents(entry.size_bytes or 0)
        ]
        answers = on_workers(self._workers, partial(_is_copy, self._job), suspects)
        return {entry.path for (_, entry), yes in zip(suspects, answers, strict=True) if yes}

    def _big_files(self, packet: str) -> list[Entry]:
        """Of files that are likely to be copies, only the first."""
        job, found = self._job, dict[object, Entry]()
        for entry in job.work.packet(packet) if job.opens(packet) else ():
            if entry.kind == "file" and part_count(entry.size_bytes, job.settings) > 1:
                head = head_of(entry, job.work.results.stores)
                if _has_parts(head, entry):
                    found.setdefault((entry.size_bytes, hash(head)), entry)
        return list(found.values())


def _has_parts(head: bytes, entry: Entry) -> bool:
    try:
        return bool(head and format_with_parts(head, name_of(entry.path)))
    except Exception:  # this is the driver. The parser will fail too, and the file's row say why.
        return False


def _is_copy(job: ScanTask, file: tuple[str, Entry]) -> bool:
    packet, entry = file
    return is_copy(entry, kept_originals(job, packet), job.work.results.stores)


def _shares(among: int) -> list[Share]:
    """The hash cannot be split, so it starts first."""
    return [Share((), among, True), *(Share((number,), among, False) for number in range(among))]


def _read_share(job: ScanTask, subfolder: str, task: tuple[Entry, Share]) -> float:
    if job.is_overdue:
        return 0.0
    (entry, share), kept, started = task, job.kept_parts, time.monotonic()
    if (key := kept.key_for(entry)) and kept.lacking(entry, key, share):
        pieces = kept_auditor(job).screen_share(entry, share, job.work.results.stores)
        kept.keep(entry, key, share, pieces)
    size = (entry.size_bytes or 0) * len(share.numbers) // share.among
    job.work.put(subfolder, pa.table({}), f"0-{size}")  # for the progress
    return time.monotonic() - started

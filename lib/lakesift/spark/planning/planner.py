"""Makes a plan of files whose needs are known, in a Spark task or on the driver."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa

from lakesift.lakehouse.lake import Lake
from lakesift.results.batches import with_column
from lakesift.results.inventory.facts import KnownTables
from lakesift.settings import Settings
from lakesift.spark.failures import quoting_nothing
from lakesift.spark.planning.listing import Listing
from lakesift.spark.planning.offers import Offers
from lakesift.spark.planning.packing import Packer, ScanPlan
from lakesift.spark.planning.schedule import VANISHED, PlannedFile
from lakesift.spark.planning.tables import TablePlanner, metadata_versions, tables_under
from lakesift.spark.planning.turns import Turns
from lakesift.spark.work import Work, entries_of
from lakesift.storage.scope import Scope

_MOST_PACKET_FILES = 10_000


class Planner:
    def __init__(
        self,
        work: Work,
        scope: Scope,
        listing: Listing,
        settings: Settings,
        model_version: str,
        slots: int,
        opens_files: bool,
    ) -> None:
        run, self._settings, self._model_version = settings.run, settings, model_version
        self._seeks_copies = opens_files and settings.engine != "spark-nlp"  # which judges each
        self._work, self._scope, self._run, self._opens_files = work, scope, run, opens_files
        self._dearest = min(listing.cost / (8 * slots), run.batch_seconds / 10)
        self._roots, known = listing.tables, KnownTables.load(work.results)
        earlier_tables = tables_under(known, scope)
        if not listing.complete:  # the folder with a table's metadata may be the one that failed
            for root in earlier_tables.keys() - self._roots.layouts.keys():
                self._roots.add(root, known.of(root).layout, 0)
        self.versions = metadata_versions(self._roots, scope)
        self.needs_roots = bool(
            self.versions or earlier_tables or listing.has_part_files or run.sample
        )

    def with_roots(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Adds `root`. A file that has one is planned even if it is not due, for its table."""
        lake = self._lake()
        for batch in batches:
            columns = (_values(batch, name) for name in ("path", "kind", "need", "dataset"))
            roots = [
                # A file that has left its table is a group by itself.
                lake.root_of(path) or (dataset and path)
                if kind != "folder" and need != VANISHED
                else None
                for path, kind, need, dataset in zip(*columns, strict=True)
            ]
            yield with_column(batch, "root", pa.array(roots, pa.string()))

    def pack(self, batches: Iterable[pa.RecordBatch]) -> ScanPlan:
        """The files of each root must come together."""
        most_files = min(_MOST_PACKET_FILES, self._run.batch_files)
        seeks = self._seeks_copies
        offers = Offers(self._work, self._model_version) if seeks and not self._run.full else None
        packer = Packer(
            self._work, self._scope, self._settings, self._dearest, most_files, seeks, offers
        )
        turns = Turns(self._run.sample)
        tables = TablePlanner(self._work.results, self._lake(), self.versions, self._opens_files)
        with quoting_nothing():
            for root, pairs in groupby(_files(batches), lambda pair: pair[0]):
                files = (file for _, file in pairs)
                if root:
                    own = list(files)
                    judged = {f.dataset for f in own if f.has_verdict and f.file_state == "live"}
                    planned = turns.in_table(list(tables.plan(root, own)), judged)
                else:
                    planned = turns.outside_tables(files)
                for file, turn in planned:
                    packer.take(file, turn)
        plan = packer.finish()
        plan.tables = tables.changes
        return plan

    def _lake(self) -> Lake:
        return Lake(self._work.results.stores, self._scope.follow_symlinks, self._roots)


def _files(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[str | None, PlannedFile]]:
    for batch in batches:
        about = (_values(batch, name) for name in PlannedFile._fields[1:])
        files = map(PlannedFile, entries_of(batch), *about)
        yield from zip(_values(batch, "root"), files, strict=True)


def _values(batch: pa.RecordBatch, name: str) -> list[Any]:
    """Null for a column that this plan has no need of."""
    return batch[name].to_pylist() if name in batch.schema.names else [None] * len(batch)

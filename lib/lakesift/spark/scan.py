"""The scan: list, plan, read and judge in batches, commit."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from pyspark.sql import SparkSession

from lakesift.errors import CredentialsError, DiskFullError, LakesiftError
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.lease import Lease
from lakesift.results.tables.runs import (
    RunSummary,
    read_runs,
    record_run,
    settings_json,
    unreported_run_ids,
)
from lakesift.results.totals.counting import CountTerms
from lakesift.settings import Settings
from lakesift.spark.failures import spark_errors
from lakesift.spark.judging import Receipt, ScanTask, shared_bundle
from lakesift.spark.kept_parts import discard_parts_within
from lakesift.spark.nlp import packet_judge
from lakesift.spark.on_demand import SparkOnDemand
from lakesift.spark.planning.driver_plan import plan_on_driver
from lakesift.spark.planning.listing import list_sources
from lakesift.spark.planning.packing import ScanPlan
from lakesift.spark.planning.plan import make_plan
from lakesift.spark.planning.schedule import BatchScheduler, Need, Packet
from lakesift.spark.planning.tables import metadata_versions, tables_under
from lakesift.spark.planning.unchanged import all_unchanged
from lakesift.spark.preparation import Prepared, prepare
from lakesift.spark.progress import Progress, watching
from lakesift.spark.spreading import Spreader
from lakesift.spark.stragglers import committing_meanwhile
from lakesift.spark.work import Work, work_folder
from lakesift.spark.workers import Workers, slots
from lakesift.spark.writing import commit, driver_commit
from lakesift.spark.writing.inventory import refresh_inventory
from lakesift.spark.writing.maintenance import prepare_tables, tidy_tables
from lakesift.spark.writing.totals import RunTotals
from lakesift.storage.scope import Location, confirm_access


def scan(
    sources: Location | Iterable[Location],
    out: Location,
    *,
    settings: Settings | None = None,
    spark: SparkSession | None = None,
) -> RunSummary:
    """Scan folders or S3 prefixes, and bring the Delta tables under `out` up to date.

    `spark`, or else the active session, is used as it is and left running; it needs Delta Lake.
    Without either, Spark is started and stopped again, unless the run is too small to need it.
    Raises UsageError for wrong arguments or settings, and LakesiftError if the run fails.
    Unreadable files are results, not failures.
    """
    return run_scan(sources, out, settings, spark, Progress())


def run_scan(
    sources: Location | Iterable[Location],
    out: Location,
    settings: Settings | None,
    spark: SparkSession | None,
    progress: Progress,
) -> RunSummary:
    started_at = datetime.now(UTC)
    run = prepare(sources, out, settings, spark, progress)
    with (
        Lease(run.results, run.run_id, run.settings.run.lease_seconds, progress.note) as lease,
        run.spark_on_demand(progress) as session,
        work_folder(run.results) as work,
    ):
        return _Scan(run, session, work, lease, progress, started_at).run()


class _Scan:
    def __init__(
        self,
        run: Prepared,
        spark: SparkOnDemand,
        work: Work,
        lease: Lease,
        progress: Progress,
        started_at: datetime,
    ) -> None:
        self._run, self._spark, self._work = run, spark, work
        self._lease, self._progress = lease, progress
        self._options, self._started_at = run.settings.run, started_at
        limit = self._options.max_time
        self._deadline = None if limit is None else started_at.timestamp() + limit
        if not run.starts_locally:  # a session that cannot run the engine should leave no tables
            packet_judge(spark(), run.settings, run.bundle)
        self._context, self._version = run.versions(spark)
        self._summary = RunSummary(
            run.run_id,
            run.sources,
            started_at,
            model_version=self._version,
            settings=settings_json(run.settings),
            old_versions=run.scope.old_versions,
            bucket_exposure=run.results.stores.exposures([*run.sources, run.results.root]),
        )

    def run(self) -> RunSummary:
        prepare_tables(self._spark, self._run.results, self._options, self._lease)
        self._record()
        try:
            known = KnownTables.load(self._run.results)
            plan, versions = self._plan(known)
            self._copy(plan.copies_of_stored)  # before the object's next version replaces its row
            pending = 0
            if plan.packets:
                with self._spark.workers_for(sum(p.cost for p in plan.packets)) as workers:
                    pending = self._read(plan, workers)
            if not pending:
                discard_parts_within(self._run.results, self._run.scope)
            self._progress.stage("Updating the tables")
            self._copy(plan.copies_of_due)
            self._restate(plan)
            totals = RunTotals(self._spark, self._work, self._lease)
            self._count(totals)
            self._tidy()
            totals.remember()
            self._take_inventory(known, versions)
        except BaseException:
            with suppress(LakesiftError):  # then the next run marks this one
                self._record(state="failed", finished_at=datetime.now(UTC))
            raise
        state = "incomplete" if pending else "succeeded"
        self._record(state=state, finished_at=datetime.now(UTC))
        return self._summary

    def _plan(self, known: KnownTables) -> tuple[ScanPlan, dict[str, str | None]]:
        """And for each table, the version of its metadata that the plan brings its rows up to."""
        run, work, version = self._run, self._work, self._version
        self._progress.stage("Listing")
        listing = list_sources(
            cache(partial(self._spark_for, "Listing")), work, run.scope, run.points
        )
        if not listing.complete:
            confirm_access(run.scope, run.results.stores)
        earlier = tables_under(known, run.scope)
        same_tables = earlier == metadata_versions(listing.tables, run.scope)
        may_be_done = listing.by_driver and same_tables and not self._options.full
        asked = (work, run.scope, listing, run.settings, version)
        plan = plan_on_driver(*asked) if self._spark.is_spared else None
        if plan is None:
            if may_be_done and all_unchanged(work, run.scope, listing, version, run.settings.rules):
                plan = ScanPlan()
            else:
                plan = make_plan(self._spark_for(f"Planning for {listing.files:,} files"), *asked)
        self._update(
            listing_complete=listing.complete,
            files_listed=listing.files,
            files_excluded=listing.excluded,
            files_unchanged=listing.files - plan.files.total() - plan.files_left,
        )
        run.refuse_emptied_sources(listing, plan)
        versions = metadata_versions(listing.tables, run.scope)
        gone = earlier.keys() - versions.keys()
        if gone or plan.tables.facts:
            known.forget(gone.__contains__)
            known.learn(plan.tables.facts, with_metadata=versions)
            self._lease.check()
            known.save(run.results)
        return plan, {r: None if r in plan.tables.unsettled else v for r, v in versions.items()}

    def _spark_for(self, stage: str) -> SparkSession:
        spark = self._spark()
        self._progress.stage(stage)
        return spark

    def _read(self, plan: ScanPlan, spark: Workers) -> int:
        """Reads, judges and commits batch by batch. Returns how many files were left pending."""
        run, work = self._run, self._work
        judge = packet_judge(spark, run.settings, run.bundle)
        pending = number = 0
        show = partial(self._show, plan)
        watch = partial(watching, work, show=show) if self._progress.live else nullcontext
        with shared_bundle(spark, run.bundle, run.settings.model) as bundle:
            job = ScanTask(
                *(work, run.settings, run.run_id, bundle, self._context, self._version),
                deadline=self._deadline,
                part_seconds=2 if self._progress.live else float("inf"),
            )
            show(0, 0)
            spreader = Spreader(job, spark, plan.packets)
            schedule = BatchScheduler(spreader.packets, self._options)
            while schedule:
                number += 1
                subfolder = f"rows-{number}"
                batch = schedule.next_batch(slots(spark), everything=job.is_overdue)
                commit_early = partial(self._commit, batch, may_start_spark=False)
                with watch(subfolder):
                    seconds = spreader.read_parts(batch, subfolder)
                    with committing_meanwhile(job, spark, subfolder, batch, commit_early) as done:
                        receipts = judge(job, subfolder, [packet.name for packet in batch])
                schedule.learn(batch, seconds + sum(receipt.seconds for receipt in receipts))
                files, size = sum(r.files for r in receipts), sum(r.size_bytes for r in receipts)
                show(files, size)

                self._commit(batch, [r for r in receipts if r.packet not in done])
                work.discard(subfolder)
                spreader.discard_parts(receipts)
                pending += sum(receipt.pending for receipt in receipts)
                self._update(
                    files_scanned=self._summary.files_scanned + files,
                    bytes_scanned=self._summary.bytes_scanned + size,
                )
                if schedule:
                    self._record()
        return pending

    def _commit(
        self, batch: list[Packet], receipts: list[Receipt], may_start_spark: bool = True
    ) -> bool:
        parts = [part for receipt in receipts for part in receipt.parts]
        if any(receipt.refused for receipt in receipts):
            confirm_access(self._run.scope, self._run.results.stores)
        if self._spark.is_spared and driver_commit.merge_rows(self._work, parts, self._lease):
            return True
        if self._spark.is_spared and not may_start_spark:
            return False
        spark = self._spark()
        self._lease.check()
        if all(packet.need == Need.NEW for packet in batch):
            commit.append_rows(spark, self._work, parts)
        else:
            unread_members = any(receipt.unread_members for receipt in receipts)
            commit.merge_rows(spark, self._work, parts, unread_members)
        return True

    def _show(self, plan: ScanPlan, files: int, size: int) -> None:
        # A task that ran twice is counted twice until its batch ends.
        all_files, all_bytes = plan.files.total(), plan.size_bytes.total()
        files, size = self._summary.files_scanned + files, self._summary.bytes_scanned + size
        self._progress.advance(min(files, all_files), all_files, min(size, all_bytes), all_bytes)

    def _copy(self, parts: list[str]) -> None:
        if parts:
            self._lease.check()
            commit.copy_rows(self._spark(), self._work, parts, self._run.run_id)

    def _restate(self, plan: ScanPlan) -> None:
        if parts := plan.restated_parts:
            work, lease = self._work, self._lease
            if not (self._spark.is_spared and driver_commit.restate_files(work, parts, lease)):
                spark = self._spark()
                lease.check()
                commit.restate_files(spark, work, parts)
            self._update(files_removed=plan.vanished_files.total())

    def _count(self, totals: RunTotals) -> None:
        run, settings = self._run, self._run.settings
        counts = totals.count(
            CountTerms(run.sources, settings.formats.exempt_from_unread, settings.rules),
            unreported_run_ids(read_runs(run.results), self._summary),
            is_retry=self._summary.started_at != self._started_at,
        )
        self._update(
            tier_counts=dict(counts.tiers),
            status_counts=dict(counts.statuses),
            tag_counts=dict(counts.tags),
            fail_on_counts=dict(counts.fail_on),
        )

    def _tidy(self) -> None:
        try:
            with spark_errors():
                tidy_tables(self._spark, self._run.results, self._options, self._lease)
        except (CredentialsError, DiskFullError):
            raise
        except LakesiftError as error:  # the rows are right all the same
            self._progress.note(f"The tables were not tidied up. {error}")

    def _take_inventory(self, known: KnownTables, versions: dict[str, str | None]) -> None:
        before = replace(known)
        known.versions = known.versions | versions
        refresh_inventory(self._spark, self._run.results, known, versions, self._lease)
        if known != before:
            self._lease.check()
            known.save(self._run.results)

    def _update(self, **changes: Any) -> None:
        self._summary = replace(self._summary, **changes)

    def _record(self, **changes: Any) -> None:
        self._lease.check()
        self._summary = record_run(self._run.results, replace(self._summary, **changes))

"""What a scan would do."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from pyspark.sql import SparkSession

from lakesift.settings import Settings
from lakesift.spark.planning.driver_plan import plan_on_driver
from lakesift.spark.planning.listing import list_sources
from lakesift.spark.planning.plan import make_plan
from lakesift.spark.preparation import prepare
from lakesift.spark.progress import Progress
from lakesift.spark.work import work_folder
from lakesift.storage import paths
from lakesift.storage.records import OldVersions
from lakesift.storage.scope import Location


@dataclass(frozen=True, slots=True)
class Preview:
    sources: list[str]
    listing_complete: bool
    files_listed: int
    files_excluded: int
    files_unchanged: int
    files_to_remove: int
    files_to_scan: int
    bytes_to_scan: int
    by_extension: dict[str, dict[str, int]]  # ".pdf" -> its "files" and "bytes"; most bytes first
    files_to_leave: int  # pending, for a sample
    old_versions: OldVersions
    files_archived: int  # due, but not among those to scan until they are restored
    by_storage_class: dict[str, dict[str, int]]  # like by_extension, with the archived ones
    requests: dict[str, int]  # to the sources on S3: "list", and an estimate of "get"


def preview(
    sources: Location | Iterable[Location],
    out: Location,
    settings: Settings,
    spark: SparkSession | None,
    progress: Progress,
) -> Preview:
    """Opens only tables' metadata, takes no lock and changes no table."""
    run = prepare(sources, out, settings, spark, progress)
    absent = paths.absent_folders(run.results.path("_lakesift", "preview"))
    try:
        with (
            run.spark_on_demand(progress) as session,
            work_folder(run.results, preview=True) as work,
        ):
            progress.stage("Listing")
            listing = list_sources(session, work, run.scope, run.points)
            asked = (work, run.scope, listing, run.settings, run.versions(session)[1])
            plan = plan_on_driver(*asked, opens_files=False) if session.is_spared else None
            plan = plan or make_plan(session(), *asked, opens_files=False)
    finally:
        for folder in absent:
            with suppress(OSError):
                os.rmdir(paths.unescape(folder))
    run.refuse_emptied_sources(listing, plan)
    files, size_bytes = (
        plan.files - plan.s3.archived_files,
        plan.size_bytes - plan.s3.archived_bytes,
    )
    return Preview(
        sources=run.sources,
        listing_complete=listing.complete,
        files_listed=listing.files,
        files_excluded=listing.excluded,
        files_unchanged=listing.files - plan.files.total() - plan.files_left,
        files_to_remove=plan.vanished_files.total(),
        files_to_scan=files.total(),
        bytes_to_scan=size_bytes.total(),
        by_extension=_largest_first(files, size_bytes),
        files_to_leave=plan.files_left,
        old_versions=run.scope.old_versions,
        files_archived=plan.s3.archived_files.total(),
        by_storage_class=_largest_first(plan.s3.files, plan.s3.size_bytes),
        requests={"list": listing.s3_pages, "get": plan.s3.requests},
    )


def _largest_first(files: Counter[str], size_bytes: Counter[str]) -> dict[str, dict[str, int]]:
    names = sorted(files, key=lambda name: (-size_bytes[name], name))
    return {name: {"files": files[name], "bytes": size_bytes[name]} for name in names}

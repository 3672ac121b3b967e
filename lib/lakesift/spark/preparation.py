"""All that a scan checks before it touches the results folder."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial

from pyspark.sql import SparkSession

from lakesift.detect.cascade import model_version
from lakesift.errors import LakesiftError, UsageError
from lakesift.extract.version import extraction_fingerprint
from lakesift.models.bundle import Bundle, load_bundle
from lakesift.results.folder import Results
from lakesift.results.tables.runs import new_run_id
from lakesift.settings import Settings
from lakesift.spark.nlp import NLP_CONF, uses_spark_nlp
from lakesift.spark.nlp_model import nlp_jars
from lakesift.spark.on_demand import SparkOnDemand
from lakesift.spark.planning.listing import Listing
from lakesift.spark.planning.packing import ScanPlan
from lakesift.spark.progress import Progress
from lakesift.spark.runtime.session import spark_session, starts_locally
from lakesift.spark.workers import is_local, on_workers
from lakesift.storage.records import Entry, Folder
from lakesift.storage.scope import (
    Location,
    MissingSource,
    Scope,
    scope_of,
    starting_points,
    with_old_versions,
)

_CONFIRM = "If its files really are gone, --allow-empty-source removes their rows."
# A local JVM is the executor too, and would fill its heap with a large lake before it spills.
_FLAT_MEMORY = {
    "spark.memory.fraction": "0.1",
    "spark.buffer.pageSize": "2m",
}


@dataclass(frozen=True)
class Prepared:
    settings: Settings  # with a run id
    run_id: str
    results: Results
    scope: Scope
    points: list[Entry | Folder]
    bundle: Bundle
    session: AbstractContextManager[SparkSession]  # not started yet
    starts_locally: bool

    @property
    def sources(self) -> list[str]:
        return sorted(source.path for source in self.scope.sources)

    @contextmanager
    def spark_on_demand(self, progress: Progress) -> Iterator[SparkOnDemand]:
        own = self.settings.spark
        is_asked_for = own.master or own.conf or own.log_level
        is_optional = self.starts_locally and not (
            is_asked_for or uses_spark_nlp(self.settings, self.bundle)
        )
        spark = SparkOnDemand(self.session, is_optional, partial(progress.stage, "Starting Spark"))
        with spark.stack:
            # Where it is sure to be needed, a session that cannot start should leave no tables.
            if not (is_optional or (self.starts_locally and self.results.exists("documents"))):
                spark()
            yield spark

    def versions(self, spark: Callable[[], SparkSession]) -> tuple[str, str]:
        """The extraction fingerprint and the model version. It is the workers' OCR that counts."""
        if self.starts_locally or is_local(spark()):
            context = extraction_fingerprint(self.settings)
        else:
            (context,) = on_workers(spark(), extraction_fingerprint, [self.settings])
        return context, model_version(self.bundle, self.settings, context)

    def refuse_emptied_sources(self, listing: Listing, plan: ScanPlan) -> None:
        """An unmounted share looks just like one whose files were all deleted."""
        for source, files in sorted(plan.vanished_files.items()):
            if (
                files
                and source not in listing.occupied
                and not self.settings.run.allow_empty_source
            ):
                raise LakesiftError(
                    f"{source} is empty, but the table has {files:,} of its files. No row was "
                    f"changed. Check that it is mounted. {_CONFIRM}"
                )


def prepare(
    sources: Location | Iterable[Location],
    out: Location,
    settings: Settings | None,
    spark: SparkSession | None,
    progress: Progress,
) -> Prepared:
    if not isinstance(settings, Settings | None):
        raise UsageError("`settings` must be a lakesift.Settings, such as Settings(depth='fast').")
    settings = settings or Settings()
    run_id = settings.run.id or new_run_id()
    # Workers may lack the driver's variables, and must not turn to AWS in place of another store.
    inherited = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    endpoint = settings.s3.endpoint_url or inherited or None
    settings = settings.replace(run={"id": run_id}, s3={"endpoint_url": endpoint})
    results = Results.at(out, settings.s3)
    scope = scope_of(sources, settings, results.root)
    results.check_usable()
    scope = with_old_versions(scope, results.stores)
    known = results.exists("documents")
    try:
        points = starting_points(scope, results.stores, known and settings.run.allow_empty_source)
    except MissingSource as error:
        raise UsageError(f"{error} {_CONFIRM}" if known else str(error)) from None
    bundle = load_bundle(settings.model)
    local = starts_locally(settings, spark)
    conf, jars = _FLAT_MEMORY if local else {}, []
    if spark is None and uses_spark_nlp(settings, bundle):
        conf, jars = NLP_CONF, [nlp_jars()]
    for_spark = settings.replace(spark={"conf": conf | settings.spark.conf})
    session = spark_session(
        for_spark, spark, locations=[results.root], extra_jars=jars, notify=progress.note
    )
    return Prepared(settings, run_id, results, scope, points, bundle, session, local)

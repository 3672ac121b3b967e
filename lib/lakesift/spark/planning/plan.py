"""Holds the listing against the table: which files to read, and which rows to remove."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from lakesift.detect.rule_book import RuleBook
from lakesift.settings import Settings
from lakesift.settings.rules import Rule
from lakesift.settings.running import RunSettings
from lakesift.spark.planning.listing import HIDING_KINDS, Listing
from lakesift.spark.planning.needs import (
    ABOUT_THE_READ,
    ABOUT_THE_TABLE,
    Expressions,
    due_columns,
    row_reasons,
)
from lakesift.spark.planning.packing import ScanPlan
from lakesift.spark.planning.planner import Planner
from lakesift.spark.planning.schedule import VANISHED, WANTED, Need, with_wanted_version
from lakesift.spark.planning.version_copies import with_originals
from lakesift.spark.runtime.hadoop import uri
from lakesift.spark.work import ENTRIES, Work, entries_table
from lakesift.spark.workers import fit_thread_pools, slots
from lakesift.storage import paths
from lakesift.storage.scope import Scope

_TABLES_PER_TASK = 16
_FILES_PER_TASK = 50_000
_SPARK = Expressions(
    column=F.col,
    literal=F.lit,
    coalesce=F.coalesce,
    is_null=F.isnull,
    differ=lambda a, b: ~a.eqNullSafe(b),
    choose=lambda condition, then, otherwise: F.when(condition, then).otherwise(otherwise),
)


def make_plan(
    spark: SparkSession,
    work: Work,
    scope: Scope,
    listing: Listing,
    settings: Settings,
    model_version: str,
    opens_files: bool = True,
) -> ScanPlan:
    """`run.id` must be set. Tables' metadata is read in any case."""
    run = settings.run
    parts = listing.parts or [work.put("listing", entries_table([]))]
    entries = work.frame(spark, parts, ENTRIES)
    # A file that is replaced while its folder is being read can be listed twice, and a prefix is
    # named by each of its ranges that failed.
    listed = entries.dropDuplicates(["path"])
    results = work.results
    if results.exists("documents") and results.table("documents").file_uris():
        documents = spark.read.format("delta").load(uri(results.path("documents")))
        earlier = _with_wanted(_earlier(documents, scope), model_version, settings.rules)
        due = _due(listed, earlier, run)
        settled = _settled(earlier, run)
        if not listing.complete:
            due = _sparing_the_hidden(due, entries)
    else:
        due = listed.select(*ENTRIES.names, F.lit(int(Need.NEW)).alias("need"))
        settled = None
    if listing.has_old_versions:
        due = with_originals(due, settled)
    planner = Planner(work, scope, listing, settings, model_version, slots(spark), opens_files)
    more = max(len(planner.versions) // _TABLES_PER_TASK, listing.files // _FILES_PER_TASK)
    tasks = min(1 + more, 4 * slots(spark))
    if planner.needs_roots:
        due = _grouped(_with_roots(due, planner), tasks, bool(run.sample))
    else:
        due = due.where(F.col("need").isNotNull())
        due = due.repartition(tasks, _likeness()) if more else due

    def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        fit_thread_pools()
        yield pa.RecordBatch.from_pydict({"plan": [pickle.dumps(planner.pack(batches))]})

    plan = ScanPlan()
    for row in due.mapInArrow(pack, "plan binary").collect():
        plan.add(pickle.loads(row.plan))
    return plan


def _with_roots(files: DataFrame, planner: Planner) -> DataFrame:
    """The due files, and all of each table, since any may change with its metadata."""
    schema = StructType([*files.schema.fields, StructField("root", StringType())])
    rooted = files.mapInArrow(planner.with_roots, schema)
    return rooted.where(F.col("need").isNotNull() | F.col("root").isNotNull())


def _likeness() -> Column:
    """Copies meet in one task. Of small files, too many have one size."""
    size = F.col("size_bytes")
    return F.when(size > 10_000, size.cast("string")).otherwise(F.col("path"))


def _grouped(files: DataFrame, tasks: int, for_sample: bool) -> DataFrame:
    """Brings each table's files together; for a sample also each folder's, the most due first."""
    if not for_sample:
        by_table = files.repartition(tasks, F.coalesce("root", _likeness()))
        return by_table.sortWithinPartitions("root", "path")
    table = F.when(F.col("root") != F.col("path"), F.col("root"))
    folder = F.regexp_replace("path", r"/[^/]*\z", "")
    by_folder = files.repartition(tasks, F.coalesce(table, folder))
    return by_folder.sortWithinPartitions("root", "need", "version_id", F.xxhash64("path"))


def _earlier(documents: DataFrame, scope: Scope) -> DataFrame:
    path = F.col("path")
    under_a_source = reduce(
        or_,
        (
            (path == s.path)
            | path.startswith(paths.as_prefix(s.path))
            | path.startswith(s.path + paths.VERSION_MARK)
            for s in scope.sources
        ),
    )
    # A preview does not add columns to the results of an earlier release.
    about = (
        F.col(name) if name in documents.columns else F.lit(None).cast("string").alias(name)
        for name in ABOUT_THE_TABLE
    )
    return documents.where((F.col("member") == "") & under_a_source).select(
        "path", *(F.col(name).alias(f"earlier_{name}") for name in ABOUT_THE_READ), *about
    )


def _with_wanted(earlier: DataFrame, model_version: str, rules: Sequence[Rule]) -> DataFrame:
    if not any(rule.digest for rule in rules):  # then no row need pass through Python
        return earlier.withColumn(WANTED, F.lit(model_version))

    def add(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        book = RuleBook(rules)
        return (with_wanted_version(batch, model_version, book) for batch in batches)

    schema = StructType([*earlier.schema.fields, StructField(WANTED, StringType())])
    return earlier.mapInArrow(add, schema)


def _settled(earlier: DataFrame, run: RunSettings) -> DataFrame:
    was = _SPARK.was
    return earlier.where(~reduce(or_, row_reasons(_SPARK, run).values())).select(
        "path", was("version").alias("version"), (was("row_type") == "version").alias("is_old")
    )


def _due(listed: DataFrame, earlier: DataFrame, run: RunSettings) -> DataFrame:
    columns = (values.alias(name) for name, values in due_columns(_SPARK, run).items())
    return listed.join(earlier, "path", "full_outer").select(*columns)


def _sparing_the_hidden(due: DataFrame, entries: DataFrame) -> DataFrame:
    """A file has not vanished if a folder above it could not be listed. There may be millions."""
    unlisted = entries.where(F.col("kind").isin(*HIDING_KINDS)).select(
        F.regexp_replace("path", r"/\z", "").alias("folder")
    )
    # An object is above its old versions.
    names = F.split(F.regexp_replace("path", paths.VERSION_SUFFIX, "/"), "/")
    above = F.transform(
        F.sequence(F.lit(1), F.size(names) - 1), lambda n: F.array_join(F.slice(names, 1, n), "/")
    )
    hidden = (
        due.where(F.col("need") == VANISHED)
        .select("path", F.explode(above).alias("folder"))
        .join(unlisted, "folder", "left_semi")
        .select("path")
    )
    return due.join(hidden, "path", "left_anti")

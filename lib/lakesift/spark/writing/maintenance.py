"""Keeps the tables healthy over hundreds of runs: properties, compaction and retention."""

import shutil
from collections.abc import Callable, Mapping

from pyspark.sql import SparkSession

from lakesift.results.folder import TABLES, Results, TableName, file_sizes
from lakesift.results.lease import Lease
from lakesift.settings.running import RunSettings
from lakesift.spark.runtime.hadoop import delta_table
from lakesift.storage import paths
from lakesift.storage.space import disk_full

_SMALL_FILE_BYTES = 32 << 20


def prepare_tables(
    spark: Callable[[], SparkSession], results: Results, run: RunSettings, lease: Lease
) -> None:
    retention = f"interval {run.retention_days} days"
    properties = {
        "delta.deletedFileRetentionDuration": retention,
        "delta.logRetentionDuration": retention,
    }
    # A change of metadata fails any write that the lease's last holder still has under way.
    fence = {"lakesift.lease": str(lease.number)}
    fence = fence if lease.inherited and results.exists("documents") else {}
    results.create_tables(properties)
    for name in TABLES:
        wanted = properties | (fence if name == "documents" else {})
        if not wanted.items() <= results.table(name).metadata().configuration.items():
            _set_properties(spark, results, name, wanted, lease)
        lease.check()
        results.upgrade(name)


def _set_properties(
    spark: Callable[[], SparkSession],
    results: Results,
    name: TableName,
    properties: Mapping[str, str],
    lease: Lease,
) -> None:
    if name == "documents":
        pairs = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        table = delta_table(results.path(name))
        _commit(spark(), f"ALTER TABLE {table} SET TBLPROPERTIES ({pairs})", lease)
    else:
        lease.check()
        with results.using(name, "change"):
            results.table(name).alter.set_table_properties(dict(properties))


def _commit(spark: SparkSession, statement: str, lease: Lease) -> None:
    lease.check()
    spark.sql(statement)


def tidy_tables(
    spark: Callable[[], SparkSession], results: Results, run: RunSettings, lease: Lease
) -> None:
    if _small_files(results, "documents") >= run.compact_after_files:
        _commit(spark(), f"OPTIMIZE {delta_table(results.path('documents'))}", lease)
    if _small_files(results, "reviews") >= run.compact_after_files:
        lease.check()
        _require_room(results, "reviews")
        with results.using("reviews", "compact"):
            results.table("reviews").optimize.compact()
    for name in TABLES:
        lease.check()
        # A reviewer needs no lease, and may have written a file that is about to be committed.
        _vacuum(results, name, max(24 * run.retention_days, 1 if name == "reviews" else 0))


def _require_room(results: Results, name: TableName) -> None:
    """For a second copy of a table. deltalake panics if the disk fills while it writes one."""
    if paths.is_local(results.root):
        size = sum(file.size_bytes or 0 for file in results.store.files(results.path(name)))
        if shutil.disk_usage(paths.unescape(results.root)).free < size:
            raise disk_full(f"the table {results.path(name)}")


def _small_files(results: Results, name: TableName) -> int:
    return sum(size < _SMALL_FILE_BYTES for size in file_sizes(results.table(name)))


def _vacuum(results: Results, name: TableName, hours: int) -> None:
    """Deletes data files that only expired versions, or none, refer to. It takes no Spark job."""
    with results.using(name, "clean"):
        expired = results.table(name).vacuum(
            hours, dry_run=True, enforce_retention_duration=False, full=True
        )
    files = [results.path(name, file) for file in expired if file.endswith(".parquet")]
    if paths.is_local(results.root):  # Hadoop keeps a checksum beside each local file
        files += [results.path(name, f".{paths.name_of(file)}.crc") for file in files]
    results.store.delete(files)

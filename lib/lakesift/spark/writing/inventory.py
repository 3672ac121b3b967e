"""Rewrites `datasets` and `columns` whenever what they follow from has changed.

Nothing is carried over from the run itself, so what a killed run left is made good by the next.
"""

import pickle
from collections.abc import Collection, Iterable, Iterator

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from lakesift.results.folder import Results, file_sizes
from lakesift.results.inventory.current import inventory_inputs, inventory_versions
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.inventory.making import (
    CONCERNED,
    EARLIER,
    INVENTORY,
    NEEDED,
    Files,
    make_files,
    rows_in_memory,
)
from lakesift.results.lease import Lease
from lakesift.spark.failures import quoting_nothing
from lakesift.spark.on_demand import SparkOnDemand
from lakesift.spark.runtime.hadoop import uri
from lakesift.spark.workers import fit_thread_pools, slots
from lakesift.storage.paths import VERSION_SUFFIX

# So much is done on the driver, sooner than Spark would get going.
DRIVER_ROWS = 30_000
_DRIVER_BYTES = 32 << 20
_DRIVER_BYTES_IN_MEMORY = 4 * _DRIVER_BYTES
_COLUMNS_PER_ROW = 5


def refresh_inventory(
    spark: SparkOnDemand,
    results: Results,
    known: KnownTables,
    listed: Collection[str],
    lease: Lease,
) -> None:
    """Notes in `known` what they were made from. `listed` are the tables that this run has seen."""
    documents, inputs = results.table("documents"), inventory_inputs(results)
    if known.inventory_of == inputs + inventory_versions(results):
        return
    size = sum(file_sizes(documents))
    for_columns = results.table("columns").count() // _COLUMNS_PER_ROW
    rows = max(documents.count(), for_columns)
    if (rows <= DRIVER_ROWS and size <= _DRIVER_BYTES) or (
        spark.is_spared and for_columns <= DRIVER_ROWS and _has_few_tables(results)
    ):
        files = make_files(results, rows_in_memory(results))
    else:
        files = _on_workers(spark(), results, rows)
    for name in INVENTORY:
        own = [file for table, file in files if table == name]
        if own or results.table(name).count():
            lease.check()
            results.commit(name, own, "overwrite")
    roots = {*listed, *results.read("datasets", ["dataset"], "layout != 'file'")[0].to_pylist()}
    known.forget(lambda root: root not in roots)
    known.inventory_of = inputs + inventory_versions(results)


def _has_few_tables(results: Results) -> bool:
    """Whether few rows concern the inventory, which takes a pass over `documents` to tell."""
    rows = size = 0
    for batch in results.batches("documents", ["table_profile"], CONCERNED):
        rows, size = rows + len(batch), size + batch.nbytes
        if rows > DRIVER_ROWS or size > _DRIVER_BYTES_IN_MEMORY:
            return False
    return True


def _on_workers(spark: SparkSession, results: Results, rows: int) -> Files:
    documents, columns = (
        spark.read.format("delta").load(uri(results.path(name)))
        for name in ("documents", "columns")
    )
    own = F.when(F.col("file_state").isNotNull(), F.regexp_replace("path", VERSION_SUFFIX, ""))
    key = F.coalesce("dataset", own, "path")
    files = documents.where(CONCERNED).select(*NEEDED, key.alias("key"))
    earlier = columns.select(
        F.col("dataset").alias("key"), F.to_json(F.struct(*EARLIER)).alias("earlier")
    )
    grouped = (
        files.unionByName(earlier, allowMissingColumns=True)
        .repartition(min(2 * slots(spark), 1 + rows // max(1, DRIVER_ROWS // 2)), "key")
        .sortWithinPartitions("key", F.desc_nulls_last("table_rows"), "path")
    )

    def make(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        fit_thread_pools()
        with quoting_nothing():
            made = make_files(results, (row for batch in batches for row in batch.to_pylist()))
        yield pa.RecordBatch.from_pydict({"files": [pickle.dumps(made)]})

    made = grouped.mapInArrow(make, "files binary").collect()
    return [file for row in made for file in pickle.loads(row.files)]

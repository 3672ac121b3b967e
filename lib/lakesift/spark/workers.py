"""Running Python on Spark's workers, with the APIs that classic Spark and Spark Connect share."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from lakesift.plugins import GROUPS
from lakesift.spark.failures import quoting_nothing
from lakesift.spark.local_workers import LocalWorkers
from lakesift.versions import require_versions, versions

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Workers = SparkSession | LocalWorkers


def on_workers(
    spark: Workers, function: Callable[[Argument], Result], arguments: Sequence[Argument]
) -> list[Result]:
    """Calls a function in one task for each argument, starting them in order.

    Arguments and results pass through the driver, so both must be small. Spark may run a task
    twice, and then keeps one result.
    """

    def call(index: int) -> bytes:
        fit_thread_pools()
        with quoting_nothing():
            return pickle.dumps(function(arguments[index]))

    def run(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        require_versions(of_driver)
        for frame in frames:
            for index in frame["id"]:
                yield pd.DataFrame({"result": [call(index)]})

    if isinstance(spark, LocalWorkers):
        return [*map(pickle.loads, spark.run([partial(call, n) for n in range(len(arguments))]))]
    if not arguments:
        return []
    of_driver = versions(*GROUPS)
    tasks = spark.range(0, len(arguments), 1, numPartitions=len(arguments))
    return [pickle.loads(row.result) for row in tasks.mapInPandas(run, "result binary").collect()]


def fit_thread_pools() -> None:
    """Libraries size their pools by the machine, of which a task has only its share."""
    task = TaskContext.get()
    cores = task.cpus() if task else 1
    pa.set_cpu_count(cores)
    os.environ["RAYON_NUM_THREADS"] = str(cores)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"


def context_of(spark: Workers) -> Any:
    """The SparkContext, or None over Spark Connect and without Spark."""
    if isinstance(spark, LocalWorkers):
        return None
    try:
        return spark.sparkContext
    except (NotImplementedError, AttributeError):
        return None


def is_local(spark: SparkSession) -> bool:
    context = context_of(spark)
    return context is not None and is_local_master(context.master)


def is_local_master(master: str) -> bool:
    return master.partition("[")[0] == "local"


def slots(spark: Workers) -> int:
    """How many tasks can run at once, as of now."""
    if isinstance(spark, LocalWorkers):
        return spark.slots
    if (context := context_of(spark)) is not None:
        return context.defaultParallelism
    partitions = spark.range(100_000).select(F.spark_partition_id().alias("number"))
    return partitions.agg(F.max("number")).collect()[0][0] + 1

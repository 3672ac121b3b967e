"""An old version with the same ETag as another version of its object gets a copy of its rows."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from lakesift.spark.planning.schedule import VANISHED
from lakesift.storage.paths import VERSION_SUFFIX


def with_originals(due: DataFrame, settled: DataFrame | None) -> DataFrame:
    """Adds `original`, the path to copy from, and `original_is_due` if that is yet to be read.

    `settled` has `path`, `version` and `is_old` of the rows that are up to date.
    """
    is_old, is_due = F.col("version_id").isNotNull(), F.col("need") != VANISHED
    offers = due.where(is_due & (F.col("kind") == "file")).select(
        "path", "version", is_old.alias("is_old"), F.lit(True).alias("is_due")
    )
    if settled is not None:
        offers = offers.unionByName(settled.withColumn("is_due", F.lit(False)))
    best = (
        offers.where(F.col("version") != "")
        .groupBy(_content(F.col("is_old")).alias("content"))
        .agg(F.min(F.struct("is_due", "is_old", "path")).alias("best"))
    )
    is_copy = is_old & is_due & (F.col("best.path") != F.col("path"))
    return (
        due.withColumn("content", _content(is_old))
        .join(best, "content", "left")
        .withColumn("original", F.when(is_copy, F.col("best.path")))
        .withColumn("original_is_due", F.col("best.is_due"))
        .drop("content", "best")
    )


def _content(is_old: Column) -> Column:
    own = F.when(is_old, F.regexp_replace("path", VERSION_SUFFIX, "")).otherwise(F.col("path"))
    return F.concat_ws("\0", own, "version")

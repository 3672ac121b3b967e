"""Turns Spark's exceptions into short errors that quote no data."""

import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from lakesift.errors import DiskFullError, LakesiftError
from lakesift.storage.s3.credentials import CURES
from lakesift.storage.space import FULL_DISK, scratch_full, scratch_is_used_up, tells_of_full_disk

NEEDS_DELTA = (
    "The Spark session has no Delta Lake. Start it with the delta-spark jar, "
    "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension and "
    "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog."
)
WORKER_DIED = (
    "A Python worker kept dying, most likely for lack of memory. Give each core more, or use "
    "fewer cores."
)
_SHARED_STORAGE = "The driver and all workers must reach the same storage under the same path."
# What a failure's text holds -> what it means. The first that matches is used.
_KNOWN = {
    r"^lakesift\.errors\.\w+: (.+)": r"\1",
    r"No module named '([\w.]+)'": r"Spark's workers lack the Python module \1. Install "
    "lakesift on them, and point PYSPARK_PYTHON to that Python.",
    r"Cannot run program \"([^\"]+)\"": r"Spark cannot start \1. Point PYSPARK_PYTHON to a "
    "Python that the workers have, with lakesift installed.",
    r"DELTA_CONFIGURE_SPARK_SESSION|(?:NOT_FOUND|Failed to find).*data source: delta": NEEDS_DELTA,
    r"S3AFileSystem not found": "The Spark session cannot reach S3. Start it with the hadoop-aws "
    "jar that matches its Hadoop.",
    r"OutOfMemoryError": "Spark ran out of memory. Raise spark.driver.memory (on a cluster, "
    "spark.executor.memory) under spark.conf in the settings.",
    FULL_DISK: "A disk is full: that of the results, or of Spark's temporary files (TMPDIR, or "
    "spark.local.dir if it is set). Free some space, and run the command again.",
    rf"(?:Error Code: |[:(] ?)({'|'.join(CURES)})\b": r"S3 rejected Spark's credentials (\1). "
    "Renew them, check the machines' clocks, and run the command again.",
    r"PKIX path": "Java does not trust the store's certificate. On a cluster or in your own "
    "session, add its authority to the trust store of each JVM.",
    r"credentials could not be fetched or renewed": "Spark's AWS credentials could not be renewed. "
    "Log in again, or check the role or the credential_process, and run the command again.",
    r"with Object Lock parameters": "The bucket's Object Lock needs a checksum with each write. "
    "Use Spark 4.1 or later, and allow s3:GetBucketObjectLockConfiguration.",
    r"Python worker exited unexpectedly": WORKER_DIED,
    r"Could not parse Master URL|Master must either be": "Spark does not know that master. Give "
    "one such as local[4], spark://host:7077 or yarn.",
    r"All masters are unresponsive|stopped SparkContext|SparkContext was shut down": "Spark has "
    "stopped. On a cluster, check that --master names a running master.",
    r"(?:PATH_NOT_FOUND|FileNotFoundException)\W+(.{1,300})": r"Spark misses a file: \1 "
    + _SHARED_STORAGE,
    r"(?:java\.n?io\.[\w.]+|fs\.s3a\.[\w.]+)Exception: (.{1,300})": r"Spark cannot use the "
    r"storage: \1",
}


def explain(text: str) -> str | None:
    for pattern, meaning in _KNOWN.items():
        if found := re.search(pattern, text, re.MULTILINE):
            return found.expand(meaning)
    return None


@contextmanager
def spark_errors() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as error:
        try:
            text = f"{error}\n{getattr(error, '_stackTrace', None) or ''}"
        except (Py4JError, ConnectionError):  # the text lives in a JVM that is gone
            text = ""
        if scratch_is_used_up():  # then Spark fails in many ways, and few of them say why
            raise scratch_full() from None
        if tells_of_full_disk(text):
            raise DiskFullError(explain(text)) from None
        # Other messages may quote values, so only their class is passed on.
        classes = re.findall(r"\[([A-Z][A-Z_.]{5,})\]", text) or re.findall(
            r"\b[a-z][\w.]+\.(\w+(?:Exception|Error))\b", text
        )
        unknown = (
            f"Spark failed ({classes[-1] if classes else type(error).__name__}). Try again; "
            "spark.log_level: WARN in the settings shows Spark's own log."
        )
        raise LakesiftError(explain(text) or unknown) from None


@contextmanager
def quoting_nothing() -> Iterator[None]:
    """For a worker's code that handles documents: Spark logs whatever is raised there."""
    try:
        yield
    except LakesiftError:
        raise
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
        raise LakesiftError(
            f"A worker failed with {type(error).__name__} in {place}. Please report this."
        ) from None

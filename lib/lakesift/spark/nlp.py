"""`--engine spark-nlp`: workers screen, a Spark NLP stage scores, and workers decide.

A packet becomes a numbered stream of rows: a document's passages, then the document itself. The
shuffle brings each packet whole to one task, so rows of two attempts at a packet never meet.
"""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import Any

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from lakesift.audit.reading import ScreenedDocument, failed_detection, unopened
from lakesift.audit.rows import Judged
from lakesift.detect.networks.bert import GRAPH
from lakesift.errors import UsageError
from lakesift.models.bundle import Bundle
from lakesift.settings import Settings
from lakesift.spark.failures import quoting_nothing
from lakesift.spark.judging import (
    PENDING,
    Receipt,
    ScanTask,
    judge_packet,
    kept_auditor,
    store_rows,
)
from lakesift.spark.local_workers import LocalWorkers
from lakesift.spark.nlp_model import Spelling, load_annotator, logits_of, with_scores
from lakesift.spark.workers import Workers, context_of, fit_thread_pools, on_workers
from lakesift.storage.records import Entry

_ENCRYPTION = "spark.io.encryption.enabled"
# Defaults for a session that lakesift starts with this engine.
NLP_CONF = {
    _ENCRYPTION: "true",  # the shuffle holds passages
    "spark.jsl.settings.onnx.intraOpNumThreads": "1",  # a task has one core
}
_STREAM = pa.schema(
    [
        ("packet", pa.int32()),
        ("number", pa.int64()),
        ("pieces", pa.string()),  # of a passage; empty in a document's row
        ("pickled", pa.binary()),  # an entry and its document; null in a passage's row
        ("seconds", pa.float64()),  # since the packet was begun
    ]
)
_ROWS_PER_BATCH = 256

Judge = Callable[[ScanTask, str, Sequence[str]], list[Receipt]]


def uses_spark_nlp(settings: Settings, bundle: Bundle) -> bool:
    """Without BERT, the engines have nothing to differ in."""
    return settings.engine == "spark-nlp" and settings.depth != "fast" and GRAPH in bundle


def packet_judge(spark: Workers, settings: Settings, bundle: Bundle) -> Judge:
    """How the chosen engine reads and judges packets, and stores their rows in a subfolder."""
    if uses_spark_nlp(settings, bundle):
        assert not isinstance(spark, LocalWorkers), "this engine never does without Spark"
        _require_encrypted_shuffle(spark)
        return partial(_judge, spark, load_annotator(spark, bundle))
    return lambda job, folder, names: on_workers(spark, partial(judge_packet, job, folder), names)


def _require_encrypted_shuffle(spark: SparkSession) -> None:
    context = context_of(spark)
    if context is not None and not context.getConf().contains(_ENCRYPTION):
        raise UsageError(
            "With this session, Spark NLP would leave passages of your documents unencrypted on "
            f"the executors' disks. Start it with {_ENCRYPTION}=true (or false, to accept that), "
            "or use the engine onnx."
        )


def _judge(
    spark: SparkSession, annotator: Any, job: ScanTask, subfolder: str, packets: Sequence[str]
) -> list[Receipt]:
    tasks = spark.range(0, len(packets), 1, numPartitions=len(packets))
    stream = tasks.mapInArrow(partial(_screen, job, packets), from_arrow_schema(_STREAM))
    grouped = (
        with_scores(stream, annotator)
        .repartition(len(packets), "packet")
        .sortWithinPartitions("packet", "number")
    )
    receipts = grouped.mapInArrow(partial(_decide, job, subfolder), "receipt binary")
    return [pickle.loads(row.receipt) for row in receipts.collect()]


def _screen(
    job: ScanTask, packets: Sequence[str], tasks: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    fit_thread_pools()
    with quoting_nothing():
        for index in (index for task in tasks for index in task["id"].to_pylist()):
            started = time.monotonic()
            rows = (
                (index, number, pieces, document, time.monotonic() - started)
                for number, (pieces, document) in enumerate(_stream(job, packets[index]))
            )
            while batch := list(islice(rows, _ROWS_PER_BATCH)):
                yield pa.record_batch([list(c) for c in zip(*batch, strict=True)], _STREAM)


def _stream(job: ScanTask, packet: str) -> Iterator[tuple[str, bytes | None]]:
    entries = job.work.packet(packet)
    if job.opens(packet):
        auditor = kept_auditor(job)
        spelling = _spelling(job)
        for entry, document in auditor.screen(job.in_time(entries)):
            for passage in document.screened.passages if document.screened else ():
                yield spelling.spell(passage), None
            yield "", pickle.dumps((entry, document))
    for entry in entries:
        end = PENDING if entry.kind == "file" else unopened(entry)
        yield "", pickle.dumps((entry, ScreenedDocument(end)))


_kept: tuple[str, Spelling] | None = None


def _spelling(job: ScanTask) -> Spelling:
    global _kept
    if _kept is None or _kept[0] != job.model_version:
        _kept = job.model_version, Spelling.of(job.bundle())
    return _kept[1]


def _decide(
    job: ScanTask, subfolder: str, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    fit_thread_pools()
    with quoting_nothing():
        stream = (row for batch in batches for row in batch.to_pylist())
        for _, rows in groupby(stream, lambda row: row["packet"]):
            receipt = _store(job, subfolder, rows)
            yield pa.record_batch([pa.array([pickle.dumps(receipt)])], ["receipt"])


def _store(job: ScanTask, subfolder: str, rows: Iterable[dict[str, Any]]) -> Receipt:
    earlier_seconds = 0.0

    def documents() -> Iterator[tuple[Entry, Judged]]:
        nonlocal earlier_seconds
        scores = []
        for row in rows:
            if row["pickled"] is None:
                scores.append(row["scores"])
                continue
            entry, document = pickle.loads(row["pickled"])
            yield entry, _judged(job, entry, document, scores)
            scores, earlier_seconds = [], row["seconds"]

    receipt = store_rows(job, subfolder, job.assemble(documents()))
    receipt.seconds += earlier_seconds
    return receipt


def _judged(job: ScanTask, entry: Entry, document: ScreenedDocument, scores: list[Any]) -> Judged:
    if document.screened is None:
        return Judged(document.end, document.depth)
    detector, answers = kept_auditor(job).detector.for_file(entry.path), logits_of(scores)
    try:
        return Judged(document.end, document.depth, *detector.decide([document.screened], answers))
    except Exception as fault:  # one odd file must not fail the run
        return Judged(failed_detection(document.end, fault), document.depth)

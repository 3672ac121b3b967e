"""Results folders made without Spark, for what only reads them."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pyarrow as pa

from lakesift import RunSummary, Settings
from lakesift.audit.check import check
from lakesift.results.last_count import LastCount
from lakesift.results.parts import parts_of
from lakesift.results.tables.reviews import Review, Reviews, append_reviews
from lakesift.results.tables.runs import read_runs, record_run
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.results.totals.counting import CountTerms, add_up
from lakesift.results.totals.shards import in_this_process
from lakesift.spark.work import work_folder
from support.lakes import results_at

START = datetime(2025, 5, 4, tzinfo=UTC)
_USUAL = {
    "member": "",
    "row_type": "file",
    "status": "ok",
    "version": "v1",
    "size_bytes": 100,
    "tags": [],
    "needs_review": False,
}


def results_of(out, rows, sources=("/lake",), bucket=None):
    """Makes these the table's rows, in one more run: run-1, run-2 and so on."""
    results = results_at(out, bucket)
    results.create_tables({})
    number = len(read_runs(results)) + 1
    started = START + timedelta(days=number)
    record_run(results, RunSummary(f"run-{number}", [*sources], started, state="succeeded"))
    if rows:
        table = pa.Table.from_pylist([_USUAL | row for row in rows], DOCUMENTS)
        results.write("documents", table, "overwrite")
    return results


def audited_rows(source, bucket=None):
    settings = Settings(s3=bucket.s3) if bucket else Settings()
    return [row.as_dict("run-1") for row in check(source, settings)]


def review(results, content_hash, tier, rejected=(), path="/elsewhere", member=""):
    now = datetime.now(UTC)
    append_reviews(
        results, [Review(content_hash, path, member, "v1", tier, [*rejected], "dpo", now)]
    )


def counted(results, sources=("/",), *more, run_ids=("now",), parts=None):
    """A run's counts, the rows that it would store, and the ledger that it would save."""
    parts = parts or parts_of(results, results.table("documents"))
    with work_folder(results) as work:
        asked = (Reviews(results), CountTerms(sources, *more), run_ids, work, in_this_process)
        totals, ledger = add_up(parts, *asked)

        def rows(names):
            found = (row for name in names for row in work.get(name).to_pylist())
            return sorted(found, key=lambda row: (row["path"], row.get("member")))

        stored = {"corrections": rows(totals.corrections), "teams": rows(totals.teams)}
        return SimpleNamespace(**vars(totals.counts), **stored, ledger=ledger)


def store_reviews(results, sources=("/",)):
    """What a scan does once it has read its files, without Spark. Returns its counts."""
    counts = counted(results, sources)
    right = {(row["path"], row["member"]): row for row in counts.corrections}
    if right:
        rows = results.read("documents").to_pylist()
        rows = [row | right.get((row["path"], row["member"]), {}) for row in rows]
        results.write("documents", pa.Table.from_pylist(rows, DOCUMENTS), "overwrite")
    documents = results.table("documents")
    replace(LastCount.load(results, documents), counts={"asked": {}}).save(results, documents)
    return counts

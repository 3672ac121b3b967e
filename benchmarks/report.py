"""On a million rows: `lakesift report` against a plain read, and the driver's time for totals.

python benchmarks/report.py FOLDER [--rows N] [--folders N] [--released CHECKOUT]
"""

import argparse
import subprocess
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from deltalake import DeltaTable

from lakesift.report.gather import COLUMNS, make_report
from lakesift.report.page import render_page
from lakesift.results.current import REVIEWED_COLUMNS, ReviewEffects
from lakesift.results.folder import Results
from lakesift.results.in_force import FAMILY_COLUMNS
from lakesift.results.inventory.current import inventory_inputs, inventory_versions, made_anew
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.last_count import LastCount
from lakesift.results.parts import parts_of, whole_table
from lakesift.results.tables.reviews import KEY_COLUMNS, Review, Reviews, append_reviews
from lakesift.results.tables.runs import RunSummary, record_run
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.results.totals.counting import CountTerms, add_up
from lakesift.results.totals.shards import Each, in_this_process
from lakesift.settings import Settings
from lakesift.settings.running import S3
from lakesift.spark.runtime.session import spark_session
from lakesift.spark.work import work_folder
from lakesift.spark.workers import on_workers
from lakesift.vocabulary import DESCRIBING_TAGS, IDENTIFYING_TAGS, SENSITIVE_TAGS, TIERS

CHUNK = 100_000
# Each area of the lake, with its share of personal data.
_AREAS = {"sales": 0.6, "support": 0.8, "engineering": 0.03, "hr": 0.9, "finance": 0.35}
_AREAS |= {"legal": 0.5, "marketing": 0.08, "archive": 0.3, "scans": 0.6, "clinic": 0.95}
AREAS, SHARES = list(_AREAS), list(_AREAS.values())
TEAMS = ["exports", "inbox", "contracts", "shared", "backup", "projects", "reports", "drafts"]
FORMATS = [
    "pdf",
    "docx",
    "xlsx",
    "csv",
    "text",
    "eml",
    "json",
    "png",
    "jpeg",
    "pptx",
    "html",
    "xml",
    "zip",
    "mp4",
]
FAILURES = {
    "encrypted": "It needs a password.",
    "unsupported": "lakesift does not read this format (mp4).",
    "corrupt": "The content is damaged.",
}
RELEASED_TOTALS = """
import sys, time
from lakesift.results.folder import Results
from lakesift.results.tally import tally
from lakesift.settings.running import S3
results, start = Results.at(sys.argv[1], S3()), time.process_time()
tally(results, ["s3://lake"], ["run-2"])
print(time.process_time() - start)
"""


def chunk(first: int, count: int, folders: int, rng: np.random.Generator) -> pa.Table:
    """Invented rows. One in ten is a member, and one in twenty a part of a table."""

    def skewed(values: list, size: int = count) -> pa.Array:
        return pa.array(values).take((rng.random(size) ** 2 * len(values)).astype(int))

    def joined(*parts: object) -> pa.Array:
        texts = (pa.array(p).cast("string") if isinstance(p, np.ndarray) else p for p in parts)
        return pc.binary_join_element_wise(*texts, "")

    numbers = np.arange(first, first + count)
    folder = numbers * folders // 1_000_000  # a scan writes neighbours together
    luck = np.random.default_rng(0).random((2, folder.max() + 1))[:, folder] ** 1.7
    area, team = (luck[0] * len(AREAS)).astype(int), (luck[1] * len(TEAMS)).astype(int)
    risk, draw = np.take(SHARES, area) * (1 - team * 3 % 8 / 9), rng.random(count)
    code = (draw < risk).astype(int) + (draw < risk**3 * np.where(area % 3, 0.05, 0.6))
    unread, member, part = rng.random(count) < 0.02, numbers % 10 == 9, numbers % 20 == 0
    failure = rng.integers(len(FAILURES), size=count)
    top = joined("s3://lake/", pa.array(AREAS).take(area), "/", pa.array(TEAMS).take(team))
    dataset = joined(top, "/table_", folder % 5)
    formats = skewed(FORMATS)
    parent = pc.if_else(part, joined(dataset, "/day=", folder % 365), joined(top, "/case-", folder))
    tag_sets = [
        [
            *rng.choice(IDENTIFYING_TAGS + DESCRIBING_TAGS, 3 * (tier > 0), replace=False),
            *skewed(list(SENSITIVE_TAGS), tier // 2).to_pylist(),
        ]
        for tier in range(3)
        for _ in range(40)
    ]
    which = np.where(unread, 0, code * 40 + rng.integers(40, size=count))
    tagged = [
        [{"position": 1, "name": f"{tag.replace('-', '_')}_1", "tags": [tag]} for tag in tags]
        for tags in tag_sets
    ]
    tiers, changed = pa.array(TIERS), rng.random(count) < 0.01
    hashes = np.frombuffer(rng.bytes(32 * count).hex().encode(), "S64")
    columns = {
        "path": joined(parent, "/file-", numbers - member, ".", formats),
        "member": pc.if_else(member, joined("attachment-", numbers, ".pdf"), ""),
        "row_type": pc.if_else(member, "member", "file"),
        "dataset": pc.if_else(part, dataset, None),
        "size_bytes": rng.lognormal(11, 2, count).astype(int),
        "version": pc.utf8_slice_codeunits(pa.array(hashes).cast("string"), 32),
        "owner": joined("user-", (rng.random(count) ** 3 * 400).astype(int)),
        "content_hash": joined("sha256:", hashes),
        "format": formats,
        "status": pc.if_else(unread, pa.array([*FAILURES]).take(failure), "ok"),
        "status_detail": pc.if_else(unread, pa.array([*FAILURES.values()]).take(failure), None),
        "tier": pc.if_else(unread, None, tiers.take(code)),
        "previous_tier": pc.if_else(changed & (numbers % 7 == 0), tiers.take((code + 2) % 3), None),
        "tier_changed_run_id": pc.if_else(changed, "run-2", "run-1"),
        "needs_review": ~unread & (rng.random(count) < 0.08),
        "tags": pa.array(tag_sets, DOCUMENTS.field("tags").type).take(which),
        "columns": pa.array(tagged, DOCUMENTS.field("columns").type).take(which * part),
        "lines": rng.integers(5000, 9000, count),
        "flagged_lines": (which >= 40) * (1 + rng.lognormal(1, 1.5, count).astype(int)),
    }
    return pa.table([columns.get(f.name, pa.nulls(count, f.type)) for f in DOCUMENTS], DOCUMENTS)


def fill(results: Results, rows: int, folders: int) -> None:
    results.create_tables({})
    rng, now = np.random.default_rng(1), datetime.now(UTC)
    reviews = []
    for first in range(0, rows, CHUNK):
        table = chunk(first, min(CHUNK, rows - first), folders, rng)
        results.write("documents", table, "append")
        for row in table.select(KEY_COLUMNS).take(rng.permutation(len(table))[:100]).to_pylist():
            decision = {"tier": str(rng.choice(TIERS)), "rejected_tags": ["name"]}
            reviews.append(Review(**row, **decision, reviewer="dpo", reviewed_at=now))
    append_reviews(results, reviews)
    store_reviews(results)
    for number in (1, 2):
        started = now + timedelta(days=number - 2)
        record_run(results, RunSummary(f"run-{number}", ["s3://lake"], started, state="succeeded"))
    add_inventory(results)


def store_reviews(results: Results) -> None:
    """As a scan leaves them."""
    whole = whole_table(results)
    effects = ReviewEffects.of(whole, Reviews(results))
    stored = (effects.stored(rows)[0] for rows in whole.batches(DOCUMENTS.names))
    files = [results.store_file("documents", pa.table(rows)) for rows in stored]
    results.commit("documents", files, "overwrite")


def add_inventory(results: Results) -> None:
    """As a scan leaves it. Without one, the report would add up every table by itself."""
    names = results.read("documents", ["dataset"])["dataset"].unique().drop_null()
    for name, table in zip(("datasets", "columns"), made_anew(results, names), strict=True):
        results.write(name, table, "overwrite")
    KnownTables(inventory_of=inventory_inputs(results) + inventory_versions(results)).save(results)


def least_cpu(repeats: int, works: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Seconds of this process's threads. They take turns, so that a busy spell hits all alike."""
    least = dict.fromkeys(works, float("inf"))
    for _ in range(repeats):
        for name, work in works.items():
            start = time.process_time()
            work()
            least[name] = min(least[name], time.process_time() - start)
    return least


def time_report(results: Results, page: Path, repeats: int) -> None:
    def read(*columns: str) -> None:
        used = dict.fromkeys(["path", "member", "tier", *COLUMNS, *REVIEWED_COLUMNS, *columns])
        DeltaTable(results.path("documents")).to_pyarrow_dataset().to_table(columns=[*used])

    summary = partial(make_report, results, most_rows=0)
    print("| Report | CPU seconds | Plain read, by PyArrow | Ratio |\n| --- | --- | --- | --- |")
    # Until a scan has stored what a review means, the report has to look for its documents.
    for state, counts, more in (("review", {}, FAMILY_COLUMNS), ("scan", {"any": {}}, ())):
        documents = results.table("documents")
        LastCount(LastCount.load(results, documents).reviews, counts).save(results, documents)
        works: dict[str, Callable[[], object]] = {
            "read": partial(read, *more),
            f"After a {state}": summary,
            f"After a {state}, with a page": lambda: page.write_text(
                render_page(summary()), "utf-8"
            ),
        }
        times = least_cpu(repeats, works)
        plain = times.pop("read")
        for name, cpu in times.items():
            print(f"| {name} | {cpu:.2f} | {plain:.2f} | {cpu / plain:.1f} |")


def time_totals(results: Results, repeats: int, released: Path | None) -> None:
    def count(each: Each) -> None:
        parts = parts_of(results, results.table("documents"))
        with work_folder(results) as work:
            asked = (Reviews(results), CountTerms(["s3://lake"]), ["run-2"], work, each)
            add_up(parts, *asked)[1].save(results)

    with spark_session(Settings()) as spark:
        ways = {"On the driver": in_this_process, "On workers": partial(on_workers, spark)}
        times = least_cpu(repeats, {name: partial(count, each) for name, each in ways.items()})
    if released:
        command = [released / ".venv/bin/python", "-c", RELEASED_TOTALS, results.root]
        times["ac2017b"] = float(subprocess.check_output(command))
    print("\n| Totals | CPU seconds of the driver's Python |\n| --- | --- |")
    for name, cpu in times.items():
        print(f"| {name} | {cpu:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the table, which is kept, and the page")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--folders", type=int, default=50_000, help="for each million rows")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--released", type=Path, help="a checkout of ac2017b after `make setup`")
    arguments = parser.parse_args()
    results = Results.at(arguments.folder / f"{arguments.rows}-{arguments.folders}", S3())
    if not results.exists("documents"):
        fill(results, arguments.rows, arguments.folders)
    time_report(results, arguments.folder / "report.html", arguments.repeats)
    time_totals(results, arguments.repeats, arguments.released)


if __name__ == "__main__":
    main()

"""Reviews mean the same to the report, the CSV, SQL, `--fail-on`, `find` and `datasets`."""

import csv
import gzip
import io
import os
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lakesift.audit.profile import FileProfile
from lakesift.find.choosing import files_to_search
from lakesift.report.export import export_csv
from lakesift.report.gather import make_report
from lakesift.results.current import current_rows
from lakesift.results.folder import DataFile
from lakesift.results.in_force import dataset_of, tier_rank
from lakesift.results.parts import DocumentsPart, parts_of, whole_table
from lakesift.results.tables.reviews import KEY_COLUMNS, ColumnDecision, Review, append_reviews
from lakesift.results.tables.runs import read_runs
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.settings.rules import Rule
from lakesift.vocabulary import FULLY_READ, TIERS
from support.audited import START, audited_rows, counted, results_of, review, store_reviews
from support.inventory import refreshed
from support.lakes import CLEAN, UNREADABLE, write_lake, zipped
from support.small_lake import LETTER, STAFF


def mail(body, attachments):
    message = EmailMessage()
    message.set_content(body)
    for name, data in attachments.items():
        data = data.encode() if isinstance(data, str) else data
        message.add_attachment(data, "application", "octet-stream", filename=name)
    message["Subject"], message["From"] = "Papers", "ida.quennell@example.org"
    return message.as_bytes()


def random_file(rng, depth=0):
    """Its extension and content. Some contents recur, so that a review settles copies."""
    kinds = ["clean", "letter", "staff", "gz", "unread", *["zip", "eml"] * (2 - depth)]
    kind, padding = rng.choice(kinds), "\n" * rng.randrange(3)
    if kind in ("zip", "eml"):
        parts = (random_file(rng, depth + 1) for _ in range(rng.randint(1, 3)))
        inside = {f"{n}.{extension}": data for n, (extension, data) in enumerate(parts)}
        return kind, zipped(inside) if kind == "zip" else mail(rng.choice([CLEAN, LETTER]), inside)
    return {
        "clean": ("txt", CLEAN + padding),
        "letter": ("txt", LETTER + padding),
        "staff": ("csv", STAFF + padding),
        "gz": ("csv.gz", gzip.compress(STAFF.encode(), mtime=0)),
        "unread": ("bin", UNREADABLE),
    }[kind]


@pytest.fixture(scope="module")
def nested(tmp_path_factory):
    rng = random.Random(7)
    files = {f"any/{n}/f.{ext}": data for n in range(16) for ext, data in [random_file(rng)]}
    files |= {f"staff/part-{n}.csv": STAFF + "\n" * (4 + n) for n in range(2)}
    files |= {
        "mail.eml": mail(CLEAN, {"staff.csv": STAFF + "\n" * 7}),
        "box.zip": zipped({"staff.csv": STAFF + "\n" * 8}),
        "cut.zip": zipped({"staff.csv": STAFF + "\n" * 9, "tool.bin": UNREADABLE}),
    }
    lake = write_lake(tmp_path_factory.mktemp("nested"), files)
    return lake, audited_rows(lake)


def column_review(dataset, column, tags, at=None):
    own = (column.section, column.position, column.name, [column.type], [*column.tags], tags)
    at = at or datetime.now(UTC)
    return Review(None, dataset, "", None, None, [], "dpo", at, ColumnDecision(*own))


def random_reviews(rng, rows, day=0):
    for n in range(rng.randint(5, 60)):
        row, at = rng.choice(rows), START + timedelta(days=day, minutes=n)
        if row["table_profile"] and rng.random() < 0.6:
            column = rng.choice(FileProfile.from_json(row["table_profile"]).columns)
            yield column_review(dataset_of(row), column, rng.choice([[], [], ["union"], None]), at)
        else:
            rejected = [tag for tag in row["tags"] if rng.random() < 0.3]
            tier = rng.choice([*TIERS, "non_personal", None])
            yield Review(*(row[name] for name in KEY_COLUMNS), tier, rejected, "dpo", at)


def standing(results, lake):
    rows = (row for batch in current_rows(results, ["tags"]) for row in batch.to_pylist())
    return {
        (row["path"].removeprefix(f"{lake}/"), row["member"]): (row["tier"], row["tags"])
        for row in rows
    }


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.extended) for n in range(3, 10))]
)
def test_every_reader_agrees(nested, tmp_path, seed):
    lake, rows = nested
    results, rng = results_of(tmp_path, rows, [str(lake)]), random.Random(seed)
    reviews = list(random_reviews(rng, rows))
    append_reviews(results, reviews[: len(reviews) // 2])
    store_reviews(results)  # what an earlier scan stored must not linger
    refreshed(tmp_path, lake)
    append_reviews(results, reviews[len(reviews) // 2 :])

    report = make_report(results)
    export_csv(results, file := io.BytesIO())
    lines = csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig")))
    exported = {(r["path"], r["member"]): (r["tier"] or None, r["tags"].split()) for r in lines}
    searched = files_to_search(results, read_runs(results), flagged_only=True)[0]["path"]
    before_it_is_stored = standing(results, lake)
    fail_on = store_reviews(results).fail_on
    assert not counted(results).corrections
    assert standing(results, lake) == before_it_is_stored
    database = duckdb.connect()
    database.register("documents", results.read("documents"))
    query = "SELECT path, member, coalesce(reviewed_tier, tier), coalesce(reviewed_tags, tags) "
    answer = database.sql(query + "FROM documents").fetchall()
    stored = {(path, member): (tier, tags) for path, member, tier, tags in answer}

    assert exported == stored
    tiers = Counter(tier for tier, _ in stored.values())
    assert fail_on["sensitive"] == tiers["sensitive"]
    assert fail_on["personal"] == tiers["sensitive"] + tiers["personal"]
    files = {path: own for (path, member), own in stored.items() if not member}
    assert {*searched.to_pylist()} == {p for p, own in files.items() if own[0] != "non_personal"}
    for tier in TIERS:
        assert getattr(report.total, tier) == sum(own == tier for own, _ in files.values())
    groups = (*report.tags, *report.article_9.tags, *report.article_10.tags)
    tags = Counter(tag for _, own in files.values() for tag in own)
    assert {group.name: group.files for group in groups if group.files} == tags
    datasets = {row["dataset"]: row for row in refreshed(tmp_path, lake).values()}
    assert {d.name: (d.tier, d.tags) for d in report.datasets} == {
        name: (row["tier"] or "unread", row["tags"]) for name, row in datasets.items()
    }
    for name in datasets.keys() & files.keys():
        assert (datasets[name]["tier"], datasets[name]["tags"]) == files[name]
    for row in rows:
        tier = stored[row["path"], row["member"]][0]
        assert tier != "non_personal" or row["status"] in FULLY_READ
        if row["member"] and tier != "non_personal":
            container = stored[row["path"], row["member"].rpartition("!/")[0]]
            assert tier_rank(container[0]) >= tier_rank(tier)


def strewn(results, rows, rng):
    """Stores the rows in any order, in a few data files of a few row groups."""
    rows, count, files = rng.sample(rows, len(rows)), rng.randint(2, 5), []
    for number in range(count):
        table, name = (
            pa.Table.from_pylist(rows[number::count], DOCUMENTS),
            f"{rng.random()}.parquet",
        )
        pq.write_table(table, path := results.path("documents", name), rng.randint(4, 12))
        files.append(DataFile(name, os.path.getsize(path), len(table)))
    results.commit("documents", files, "overwrite")
    return sum(file.size_bytes for file in files)


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(n, marks=pytest.mark.extended) for n in range(2, 8))]
)
def test_totals_over_any_division_are_those_of_the_whole(nested, tmp_path, seed):
    (lake, rows), rng = nested, random.Random(seed)
    whole, divided = (results_of(tmp_path / name, []) for name in ("whole", "divided"))
    asked = ([f"{lake}/any", f"{lake}/staff"], ["zip"], [Rule(paths="any/1*/", team="ops")])
    paths, new = sorted({row["path"] for row in rows}), 0
    for run in ("1", "2", "3"):  # each with another number of shards than its ledger has
        present, moved = rng.sample(paths, 15), rng.sample(paths, 4)
        own = [
            row | {"path": row["path"] + run * (row["path"] in moved)}
            for row in rows
            if row["path"] in present
        ]
        own = [row | {"run_id": run, "tier_changed_run_id": run, "team": "hr"} for row in own]
        reviews = list(random_reviews(rng, own, day=int(run)))
        for results in (whole, divided):
            append_reviews(results, reviews)
        whole.write("documents", pa.Table.from_pylist(own, DOCUMENTS), "overwrite")
        size = strewn(divided, own, rng) / rng.randint(2, 12)
        parts = parts_of(divided, divided.table("documents"), size)
        one = [rng.choice([whole_table(whole), DocumentsPart(whole, None)])]
        expected = vars(counted(whole, *asked, run_ids=[run], parts=one))
        found = vars(counted(divided, *asked, run_ids=[run], parts=parts))
        expected.pop("ledger").save(whole)
        found.pop("ledger").save(divided)
        assert len(parts) > 1 and found == expected and found["corrections"] and found["teams"]
        new += found["fail_on"]["new-sensitive"]
    assert new


def test_containers_follow_their_members(nested, tmp_path):
    lake, rows = nested
    results = results_of(tmp_path, rows, [str(lake)])
    hashes = {(r["path"].removeprefix(f"{lake}/"), r["member"]): r["content_hash"] for r in rows}
    review(results, hashes["box.zip", ""], "non_personal")
    assert standing(results, lake)["box.zip", ""][0] == "sensitive"
    review(results, hashes["mail.eml", "staff.csv"], "sensitive", ["dob"])
    tier, tags = standing(results, lake)["mail.eml", ""]
    assert tier == "sensitive" and "religion" in tags and "dob" not in tags
    for name in ("box.zip", "cut.zip", "mail.eml"):
        review(results, hashes[name, "staff.csv"], "non_personal")
    now = standing(results, lake)
    assert now["box.zip", ""] == ("non_personal", [])
    assert now["cut.zip", ""] == ("personal", [])  # a part of it was not read
    assert now["mail.eml", ""][0] == "personal" and "online-id" in now["mail.eml", ""][1]


def test_a_column_decision_covers_parts_until_the_column_changes(nested, tmp_path):
    lake, rows = nested
    first, second = (row for row in rows if row["dataset"] == f"{lake}/staff")
    columns = {c.name: c for c in FileProfile.from_json(first["table_profile"]).columns}
    results = results_of(tmp_path, [first], [str(lake)])
    append_reviews(results, [column_review(f"{lake}/staff", columns["Religion"], [])])

    def with_second(**changes):
        profile = FileProfile.from_json(second["table_profile"])
        for name, value in changes.items():
            setattr(profile.columns[3], name, value)
        results_of(tmp_path, [first, second | {"table_profile": profile.to_json()}], [str(lake)])
        return sorted(tier for tier, _ in standing(results, lake).values())

    assert with_second() == with_second(name=None) == ["personal", "personal"]
    store_reviews(results)
    table = refreshed(tmp_path, lake)["staff"]
    assert (table["tier"], table["columns"]["Religion"]["tags"]) == ("personal", [])
    assert with_second(type="bigint") == ["personal", "sensitive"]
    assert with_second(tags=["religion", "health"]) == ["personal", "sensitive"]
    assert with_second(name="Faith") == ["personal", "sensitive"]


def test_a_column_decision_reaches_into_an_archive(nested, tmp_path):
    lake, rows = nested
    results = results_of(tmp_path, rows, [str(lake)])
    box = next(row for row in rows if row["path"].endswith("/box.zip") and not row["member"])
    religion = FileProfile.from_json(box["table_profile"]).columns[3]
    append_reviews(results, [column_review(box["path"], religion, ["union"])])
    now = standing(results, lake)
    assert now["box.zip", ""] == now["box.zip", "staff.csv"]
    assert "union" in now["box.zip", ""][1] and "religion" not in now["box.zip", ""][1]

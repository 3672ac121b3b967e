"""Results, reviews, settings and a bundle that lakesift 0.1.0 wrote still open whole."""

import csv
import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from lakesift import Settings, classify, scan
from lakesift.results.current import current_rows
from lakesift.results.tables.reviews import Reviews
from lakesift.results.tables.runs import read_runs
from lakesift.results.tables.schema import DOCUMENTS, SCHEMAS
from support.inventory import inventory
from support.lakes import results_at
from support.processes import lakesift
from support.s3 import s3_client

STORED = Path(__file__).parent / "0.1.0"
IN_FORCE = {
    "/srv/lake/public/diabetes-leaflet-press.pdf": ("non_personal", [], "dpo"),
    "/srv/lake/legal/background-check.eml!/result.txt": ("sensitive", [], "dpo"),
    "/srv/lake/it/firmware.bin": ("personal", [], "dpo"),
    "s3://lake/staff.csv": ("personal", ["religion"], "Renée"),
    "s3://lake/refund.txt": ("sensitive", [], "Renée"),  # the later of two
    "s3://lake/box.zip!/patient.txt": ("sensitive", [], "Renée"),
}


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(STORED / "results", tmp_path / "results")


def as_stored(table):
    """The rows as any reader of Delta sees them."""
    return DeltaTable(STORED / "results" / table).to_pyarrow_dataset().to_table().to_pylist()


def by_place(rows):
    named = {row["path"] + (f"!/{row['member']}" if row["member"] else ""): row for row in rows}
    assert len(named) == len(rows)
    return named


def narrowed(new, old):
    """`new` without the fields that a later release has added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: narrowed(new[name], old[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [narrowed(*pair) for pair in zip(new, old, strict=True)]
    return new


def reviews_in_force(results):
    reviews, found = Reviews(results), {}
    for place, row in by_place(results.read("documents").to_pylist()).items():
        if review := reviews.of(row["content_hash"], row["path"], row["member"], row["version"]):
            found[place] = (review.tier, review.rejected_tags, review.reviewer)
    return found


def test_documents_and_runs_are_read_whole(out):
    results, old = results_at(out), by_place(as_stored("documents"))
    assert narrowed(by_place(results.read("documents").to_pylist()), old) == old
    assert old["s3://lake/staff.csv"]["columns"] and old["s3://lake/staff.csv"]["findings"]
    runs = [(run.run_id, run.state) for run in read_runs(results)]
    assert runs == [("first", "succeeded"), ("second", "succeeded")]


def test_new_columns_are_read_before_and_after_they_are_added(out, monkeypatch):
    finding = pa.struct([*DOCUMENTS.field("findings").type.value_type, ("inner", pa.string())])
    findings = pa.field("findings", pa.list_(pa.field("element", finding)))
    later = DOCUMENTS.set(DOCUMENTS.get_field_index("findings"), findings)
    monkeypatch.setitem(SCHEMAS, "documents", later.append(pa.field("outer", pa.int64())))
    results, old = results_at(out), by_place(as_stored("documents"))
    before = by_place(results.read("documents").to_pylist())
    assert narrowed(before, old) == old
    assert {row["outer"] for row in before.values()} == {None}
    assert before["s3://lake/staff.csv"]["findings"][0]["inner"] is None

    version = results.table("documents").version()
    results.upgrade("documents")
    results.upgrade("documents")
    table = results.table("documents")
    assert table.version() == version + 1 and table.protocol().min_reader_version == 1
    assert [field.name for field in table.schema().fields] == SCHEMAS["documents"].names
    assert "inner" in table.schema().to_json()
    assert by_place(results.read("documents").to_pylist()) == before


def test_a_container_that_was_partial_for_its_members_still_is(out):
    details = ["Members that were not fully read: 1 of 2. Their rows say why.", "Too long.", None]
    rows = [{"path": f"/{n}", "status_detail": detail} for n, detail in enumerate(details)]
    schema = pa.schema(DeltaTable(out / "documents").schema().to_arrow())
    write_deltalake(out / "documents", pa.Table.from_pylist(rows, schema), mode="overwrite")
    read = results_at(out).read("documents", ["path", "partial_for_members"]).sort_by("path")
    assert read["partial_for_members"].to_pylist() == [True, False, False]


def test_the_reviews_are_in_force(out):
    assert reviews_in_force(results_at(out)) == IN_FORCE
    batches = current_rows(results_at(out), ["tags"])
    rows = by_place([row for batch in batches for row in batch.to_pylist()])
    for place, (tier, rejected, _) in IN_FORCE.items():
        assert rows[place]["tier"] == tier and {*rejected}.isdisjoint(rows[place]["tags"])


def test_the_report_gives_the_same_totals(out, tmp_path):
    page, sheet = tmp_path / "report.html", tmp_path / "rows.csv"
    done = lakesift("report", out, "--json", "--html", page, "--csv", sheet)
    assert done.returncode == 0, done.stderr
    old = json.loads((STORED / "totals.json").read_bytes())
    assert narrowed(json.loads(done.stdout), old) == old
    assert "lohnliste.xlsx" in page.read_text("utf-8")
    with sheet.open(encoding="utf-8-sig", newline="") as lines:
        assert len(list(csv.DictReader(lines))) == len(as_stored("documents"))


@pytest.mark.parametrize(
    "way", ["spark", pytest.param("sparing_spark", marks=pytest.mark.extended)]
)
def test_a_rescan_keeps_every_review(out, spark, moto_endpoint, way, request):
    request.getfixturevalue(way)
    client = s3_client(moto_endpoint)
    client.create_bucket(Bucket="lake")
    for path in (STORED / "bucket").iterdir():
        client.put_object(Bucket="lake", Key=path.name, Body=path.read_bytes())
    settings = Settings(s3={"endpoint_url": moto_endpoint}, run={"id": "third", "full": True})
    assert scan("s3://lake", out, settings=settings, spark=spark).state == "succeeded"

    results, old = results_at(out), by_place(as_stored("documents"))
    new = by_place(results.read("documents").to_pylist())
    assert new.keys() == old.keys()
    assert {field.name for field in results.table("documents").schema().fields} == {
        *DOCUMENTS.names
    }
    for place, row in new.items():
        if place.startswith("s3://"):
            assert row["run_id"] == "third"
        else:
            assert narrowed(row, old[place]) == old[place]
    reviewed = {place: row["reviewed_tier"] for place, row in new.items() if row["reviewed_tier"]}
    assert reviewed == {place: tier for place, (tier, _, _) in IN_FORCE.items()}
    assert reviews_in_force(results) == IN_FORCE
    table = new["s3://lake/staff.csv"]
    assert {*table["tags"]} - {*table["reviewed_tags"]} == {"religion"}
    assert [column["tags"] for column in table["reviewed_columns"]] == [[]]
    assert results.read("reviews").num_rows == len(as_stored("reviews"))
    runs = [(run.run_id, run.old_versions) for run in read_runs(results)]
    assert runs == [("first", None), ("second", None), ("third", "none")]
    staff = inventory(out, "s3://lake")["staff.csv"]
    assert (staff["layout"], staff["tier"]) == ("file", "personal")
    tags = {tag for column in staff["columns"].values() for tag in column["tags"]}
    assert "name" in tags and "religion" not in tags  # which the review rejected


def test_every_setting_keeps_its_value():
    old = json.loads((STORED / "settings.json").read_bytes())
    new = Settings.from_yaml(STORED / "settings.yaml").model_dump(mode="json")
    assert narrowed(new, old) == old


def test_the_bundle_gives_the_same_verdicts(tmp_path):
    shutil.unpack_archive(STORED / "bundle.tar.xz", tmp_path)
    old = [json.loads(line) for line in (STORED / "classified.jsonl").read_bytes().splitlines()]
    verdicts = classify([row["text"] for row in old], settings=Settings(model=tmp_path / "bundle"))
    assert [(v.tier, [*v.tags]) for v in verdicts] == [(row["tier"], row["tags"]) for row in old]

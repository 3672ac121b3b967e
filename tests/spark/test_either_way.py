"""A lake's history gives the same tables with Spark and without, and either takes over."""

import shutil
from datetime import UTC, datetime

import pytest

import lakesift
from lakesift import Settings
from lakesift.results.tables.reviews import Review, append_reviews
from lakesift.spark.runtime.hadoop import delta_table
from support.lakes import (
    CLEAN,
    PERSONAL,
    SENSITIVE,
    comparable,
    documents,
    results_at,
    write_lake,
    zipped,
)


def about_the_table(results):
    table = results.table("documents")
    metadata = table.metadata()
    return table.schema().to_json(), table.protocol(), metadata.description, metadata.configuration


def contents(results, lake):
    rows = {"documents": documents(results.root, lake)}
    for name, key in ("datasets", ["dataset"]), ("columns", ["dataset", "section", "name"]):
        rows[name] = {str([*map(row.get, key)]): row for row in results.read(name).to_pylist()}
    return {name: comparable(own, ignoring=["scanned_at"]) for name, own in rows.items()}


@pytest.mark.extended
def test_rows_totals_and_a_users_notes_on_the_table(spark, tmp_path, monkeypatch):
    files = {"note.txt": CLEAN, "gone.txt": CLEAN * 2, "t.csv": "email,ward\nida@gmail.com,7\n"}
    box = zipped({"a.txt": PERSONAL, "b.txt": SENSITIVE})
    lake = write_lake(tmp_path / "lake", files | {"box.zip": box})

    def scan(name, run_id):
        monkeypatch.setattr("lakesift.spark.preparation.starts_locally", lambda *_: name != "spark")
        settings = Settings(depth="fast", run={"id": run_id})
        run = lakesift.scan(lake, tmp_path / name, settings=settings)
        totals = run.files_scanned, run.tier_counts, run.tag_counts, run.fail_on_counts
        return totals, contents(results_at(tmp_path / name), lake)

    assert scan("driver", "first") == scan("spark", "first")

    results = results_at(tmp_path / "spark")
    table = delta_table(results.path("documents"))
    spark.sql(f"ALTER TABLE {table} ALTER COLUMN tier COMMENT 'ask the DPO'")
    spark.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('comment' = 'audit', 'ours' = 'yes')")
    row = documents(results.root, lake)["box.zip!/a.txt"]
    place = (row[name] for name in ("content_hash", "path", "member", "version"))
    append_reviews(results, [Review(*place, "non_personal", [], "ida", datetime.now(UTC))])
    scan("spark", "second")
    taken_over = results_at(shutil.copytree(results.root, tmp_path / "taken-over"))

    box = zipped({"a.txt": PERSONAL, "c.txt": CLEAN})
    write_lake(lake, {"box.zip": box, "note.txt": SENSITIVE})
    (lake / "gone.txt").unlink()
    with_spark = scan("spark", "third")
    for step in "merge_rows", "restate_files":
        monkeypatch.setattr(f"lakesift.spark.writing.commit.{step}", pytest.fail)
    assert scan("taken-over", "third") == with_spark
    assert about_the_table(taken_over) == about_the_table(results)
    rows = documents(taken_over.root, lake)
    assert not {"gone.txt", "box.zip!/b.txt"} & rows.keys()
    assert rows["box.zip!/a.txt"]["reviewed_tier"] == "non_personal"
    assert rows["note.txt"]["tier_changed_run_id"] == "third"
    assert spark.table(delta_table(taken_over.path("documents"))).count() == len(rows)

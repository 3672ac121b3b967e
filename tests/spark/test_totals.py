"""Where a scan's totals are counted, and when they need not be."""

import pytest

import lakesift
from lakesift import Settings
from lakesift.results.last_count import LastCount
from lakesift.results.parts import parts_of
from lakesift.spark import scan
from lakesift.spark.writing import totals
from support.audited import review
from support.lakes import CLEAN, SENSITIVE, documents, results_at, write_lake, zipped

FILES = {"a.txt": CLEAN, "it/b.zip": zipped({"c.txt": SENSITIVE}), "it/d.txt": SENSITIVE + "."}


def scanned(source, out, **settings):
    return lakesift.scan(source, out, settings=Settings(depth="fast", **settings))


def test_totals_are_remembered_until_anything_changes(sparing_spark, tmp_path, monkeypatch):
    lake, out = write_lake(tmp_path / "lake", FILES), tmp_path / "out"
    monkeypatch.setattr(totals, "DRIVER_ROWS", 0)
    monkeypatch.delattr(totals, "on_workers")
    first = scanned(lake, out, run={"id": "first"})
    assert first.fail_on_counts == {"sensitive": 3, "personal": 3, "unread": 0, "new-sensitive": 2}
    assert scanned(lake, out, run={"id": "first"}).fail_on_counts == first.fail_on_counts
    assert scanned(lake / "it", out).tier_counts == {"sensitive": 2}
    with monkeypatch.context() as patched:
        patched.delattr(totals, "add_up")
        again = scanned(lake, out)
    assert again.fail_on_counts == first.fail_on_counts | {"new-sensitive": 0}
    assert (again.tier_counts, again.tag_counts) == (first.tier_counts, first.tag_counts)
    (lake / "it/d.txt").unlink()
    scanned(lake / "it", out)
    assert scanned(lake, out).tier_counts == {"non_personal": 1, "sensitive": 1}


def test_rows_deleted_while_a_scan_counts_leave_the_next_totals(
    sparing_spark, tmp_path, monkeypatch
):
    lake, out = write_lake(tmp_path / "lake", FILES), tmp_path / "out"
    with monkeypatch.context() as patched:
        delete = "path LIKE '%/d.txt'"
        patched.setattr(
            scan, "tidy_tables", lambda _, results, *__: results.table("documents").delete(delete)
        )
        scanned(lake, out)
    results = results_at(out)
    assert not LastCount.load(results, results.table("documents")).counts


@pytest.mark.extended
def test_workers_count_with_reviews_and_teams(spark, moto_bucket, tmp_path, monkeypatch):
    lake, out, s3 = write_lake(tmp_path, FILES), moto_bucket.url("out"), moto_bucket.s3
    monkeypatch.setattr(totals, "DRIVER_ROWS", 0)
    monkeypatch.setattr(totals, "parts_of", lambda *of: parts_of(*of, size_bytes=5000))
    monkeypatch.setattr(totals, "in_this_process", None)
    assert scanned(lake, out, s3=s3).fail_on_counts["new-sensitive"] == 2
    member = documents(out, lake, moto_bucket)["it/b.zip!/c.txt"]
    review(results_at(out, moto_bucket), member["content_hash"], "non_personal")
    counts = scanned(lake, out, s3=s3, rules=[{"paths": "it/", "team": "ops"}]).fail_on_counts
    assert counts == {"sensitive": 1, "personal": 1, "unread": 0, "new-sensitive": 0}
    box = documents(out, lake, moto_bucket)["it/b.zip"]
    assert (box["reviewed_tier"], box["team"]) == ("non_personal", "ops")

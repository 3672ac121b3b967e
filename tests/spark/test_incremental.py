"""Later scans."""

import shutil
from datetime import UTC, datetime
from functools import partial

import pytest

import lakesift
from lakesift import LakesiftError, Settings, UsageError
from lakesift.results.lease import Lease
from lakesift.results.tables.reviews import Review, append_reviews
from lakesift.results.tables.runs import read_runs
from lakesift.spark.planning.preview import preview
from lakesift.spark.progress import Progress
from lakesift.spark.writing import commit, driver_commit
from support.lakes import (
    CLEAN,
    PERSONAL,
    SENSITIVE,
    UNREADABLE,
    comparable,
    documents,
    results_at,
    write_lake,
    zipped,
)

THREE = {"clean.txt": CLEAN, "letter.txt": PERSONAL, "note.txt": SENSITIVE}


@pytest.fixture(
    autouse=True, params=["spark", pytest.param("sparing_spark", marks=pytest.mark.extended)]
)
def either_way(request, spark):
    request.getfixturevalue(request.param)


def scan(sources, out, **settings):
    return lakesift.scan(sources, out, settings=Settings(**settings))


def planned(sources, out, **settings):
    return preview(sources, out, Settings(**settings), None, Progress())


def test_a_rerun_opens_only_what_it_must(moto_bucket, tmp_path):
    bucket, source = moto_bucket, moto_bucket.url("in")
    archive = zipped({"old": SENSITIVE, "kept": CLEAN})
    files = {"a.zip": archive, "gone.zip": archive, "program": UNREADABLE, "denied": PERSONAL}
    bucket.put(THREE | files, "in/")
    bucket.proxy.inject("GET .*/in/denied", error=(403, "AccessDenied"), times=1)
    first = scan(source, tmp_path, s3=bucket.s3)

    unseen = SENSITIVE + "He is back in May.\n"
    bucket.put({"clean.txt": unseen, "new": CLEAN, "a.zip": zipped({"kept": CLEAN})}, "in/")
    bucket.delete("in/gone.zip")
    bucket.proxy.requests.clear()
    second = scan(source, tmp_path, s3=bucket.s3)
    opened = {request.target.rpartition("/")[2] for request in bucket.proxy.seen("GET [^?]*/in/")}
    assert opened == {"clean.txt", "new", "a.zip", "denied"}
    assert (second.files_scanned, second.files_unchanged, second.files_removed) == (4, 3, 1)
    assert second.fail_on_counts["new-sensitive"] == 1
    assert {
        name: (row["previous_tier"], row["tier"], row["tier_changed_run_id"])
        for name, row in documents(tmp_path, source).items()
    } == {
        "clean.txt": ("non_personal", "sensitive", second.run_id),
        "letter.txt": (None, "personal", first.run_id),
        "note.txt": (None, "sensitive", first.run_id),
        "a.zip": ("sensitive", "non_personal", second.run_id),
        "a.zip!/kept": (None, "non_personal", first.run_id),
        "program": (None, None, first.run_id),
        "denied": (None, "personal", second.run_id),
        "new": (None, "non_personal", second.run_id),
    }

    bucket.proxy.requests.clear()
    version = results_at(tmp_path).table("documents").version()
    third = scan(source, tmp_path, s3=bucket.s3)
    assert not bucket.proxy.seen("GET [^?]*/in/")
    assert results_at(tmp_path).table("documents").version() == version
    assert (third.files_unchanged, third.tier_counts) == (7, second.tier_counts)
    assert (third.fail_on_counts["new-sensitive"], third.fail_on_counts["sensitive"]) == (0, 2)


def test_a_dry_run_tells_what_would_be_read_and_changes_nothing(tmp_path):
    lake, out = write_lake(tmp_path / "lake", THREE | {"B.CSV": "a,b\n"}), tmp_path / "new/out"
    assert planned(lake, out).by_extension == {
        ".txt": {"files": 3, "bytes": sum(map(len, THREE.values()))},
        ".csv": {"files": 1, "bytes": 4},
    }
    assert not (tmp_path / "new").exists()

    scan(lake, out, run={"id": "night-1"})
    before = sorted(path for path in out.rglob("*") if path.is_file())
    assert planned(lake, out, policy="cautious").files_to_scan == 4
    assert planned(lake, out, run={"full": True}).files_to_scan == 4
    assert planned(lake, out, run={"full": True, "id": "night-1"}).files_to_scan == 0
    assert sorted(path for path in out.rglob("*") if path.is_file()) == before


def test_a_dry_run_tells_storage_classes_and_requests(moto_bucket, tmp_path):
    bucket = moto_bucket
    bucket.put({"in/hot.txt": "1", "in/empty.txt": ""})
    bucket.put({"in/cool.txt": "22"}, StorageClass="GLACIER_IR")
    bucket.put({"in/cold.txt": "4444", "in/cold.csv": "4444"}, StorageClass="DEEP_ARCHIVE")
    found = planned(bucket.url("in"), tmp_path, s3=bucket.s3)
    assert (found.files_to_scan, found.bytes_to_scan, found.files_archived) == (3, 3, 2)
    assert (found.files_unchanged, found.by_extension) == (0, {".txt": {"files": 3, "bytes": 3}})
    assert found.by_storage_class == {
        "DEEP_ARCHIVE": {"files": 2, "bytes": 8},
        "GLACIER_IR": {"files": 1, "bytes": 2},
        "STANDARD": {"files": 2, "bytes": 1},
    }
    assert found.requests == {"list": len(bucket.proxy.seen("fetch-owner")), "get": 4}


def test_a_dry_run_counts_the_requests_for_a_big_files_parts(moto_bucket, tmp_path):
    moto_bucket.put(dict.fromkeys(("table/a.csv", "archive/a.zip"), "1,2\n" * 50_000))
    settings = {"s3": moto_bucket.s3, "limits": {"split_mb": 0.1}}
    found = [planned(moto_bucket.url(name), tmp_path, **settings) for name in ("table", "archive")]
    assert [own.requests["get"] for own in found] == [1 + 2 * 13, 1]
    twice, once = (own.by_storage_class["STANDARD"]["bytes"] for own in found)
    assert twice == 2 * once == 2 * found[0].bytes_to_scan


def test_rows_go_only_under_the_source_within_the_filters_and_where_all_was_listed(
    moto_bucket, tmp_path
):
    bucket, root = moto_bucket, moto_bucket.url()
    doomed = ["in/gone", "in/filtered.log", "in/closed/gone", "in2/gone"]
    bucket.put(dict.fromkeys([*doomed, "in/closed/a", "in/closed2/a", "in/stays"], CLEAN))
    scan([bucket.url("in"), bucket.url("in2")], tmp_path, s3=bucket.s3)
    for key in [*doomed, "in/closed2/a"]:
        bucket.delete(key)

    bucket.proxy.inject("(?=.*fetch-owner).*prefix=in/closed/", error=(403, "AccessDenied"))
    summary = scan(
        [bucket.url("in"), bucket.url("in/closed")], tmp_path, s3=bucket.s3, exclude="*.log"
    )
    rows = documents(tmp_path, root)
    assert rows.keys() == {*doomed[1:], "in/closed/a", "in/stays", "in/closed/"}
    assert (rows["in/closed/"]["row_type"], rows["in/closed/"]["tier"]) == ("folder", None)
    assert (summary.listing_complete, summary.files_listed, summary.files_removed) == (False, 1, 2)
    assert summary.fail_on_counts["unread"] == 1

    bucket.proxy.faults.clear()
    summary = scan(bucket.url("in"), tmp_path, s3=bucket.s3)
    assert documents(tmp_path, root).keys() == {"in/closed/a", "in/stays", "in2/gone"}
    assert (summary.listing_complete, summary.files_removed) == (True, 2)


def test_ranges_that_fail_give_one_row_and_remove_none(moto_bucket, tmp_path, monkeypatch):
    # Only the driver sees these, so it cuts the prefix and the workers list the ranges.
    monkeypatch.setattr("lakesift.storage.s3.store.PAGE_KEYS", 1)
    monkeypatch.setattr("lakesift.storage.s3.store.PAGES_BEFORE_A_CUT", 2)
    monkeypatch.setattr("lakesift.spark.planning.listing.FIRST_BUDGET", 1)
    monkeypatch.setattr("lakesift.spark.planning.listing.DRIVER_SECONDS", 0)
    bucket, source = moto_bucket, moto_bucket.url("in")
    names = {f"{a}/{b}" for a in "abc" for b in range(5)}
    bucket.put(dict.fromkeys(names, ""), "in/")
    assert scan(source, tmp_path, s3=bucket.s3).files_listed == len(names)

    bucket.proxy.inject("start-after=in/[bc]/0", error=(403, "AccessDenied"))
    summary = scan(source, tmp_path, s3=bucket.s3)
    assert len(bucket.proxy.seen("start-after=in/[bc]/0")) == 4  # two ranges in each scan
    assert (summary.listing_complete, summary.files_removed) == (False, 0)
    assert documents(tmp_path, source).keys() == {*names, ""}


def test_a_member_that_is_no_longer_read_keeps_its_archives_findings(tmp_path):
    lake = write_lake(tmp_path / "lake", {"a.zip": zipped({"b.zip": zipped({"c": SENSITIVE})})})
    scan(lake, tmp_path / "out")
    scan(lake, tmp_path / "out", limits={"nesting": 1})
    rows = documents(tmp_path / "out", lake)
    assert {name: (row["status"] == "ok", row["tier"]) for name, row in rows.items()} == {
        "a.zip": (False, "sensitive"),
        "a.zip!/b.zip": (False, "sensitive"),
        "a.zip!/b.zip!/c": (True, "sensitive"),
    }


def test_a_source_that_has_become_empty_stops_the_run_unless_confirmed(tmp_path):
    share = write_lake(tmp_path / "share", THREE)
    out = share / "results"  # which must not pass for the share's content
    scan(share, out)
    for name in THREE:
        (share / name).unlink()
    with pytest.raises(LakesiftError, match=r"is empty.*--allow-empty-source"):
        scan(share, out)
    with pytest.raises(UsageError, match=r"nothing at.*--allow-empty-source"):
        scan(share / "note.txt", out)
    assert documents(out, share).keys() == THREE.keys()

    assert scan(share, out, run={"allow_empty_source": True}).files_removed == 3
    assert documents(out, share) == {}
    assert [run.state for run in read_runs(results_at(out))] == ["succeeded", "failed", "succeeded"]


def test_max_time_leaves_the_rest_pending_and_the_next_run_carries_on(tmp_path):
    lake, out = write_lake(tmp_path / "lake", THREE), tmp_path / "out"
    stopped = scan(lake, out, run={"max_time": 0.001})
    assert (stopped.state, stopped.files_scanned) == ("incomplete", 0)
    assert (stopped.status_counts, stopped.tier_counts) == ({"pending": 3}, {})
    finished = scan(lake, out, run={"max_time": "1h"})
    assert (finished.state, finished.status_counts) == ("succeeded", {"ok": 3})
    assert finished.fail_on_counts["new-sensitive"] == 1


def test_a_scan_that_loses_its_lease_commits_no_more_and_the_next_one_finishes(
    tmp_path, monkeypatch
):
    lake, out = write_lake(tmp_path / "lake", THREE), tmp_path / "out"

    def and_be_replaced(write, *arguments):
        done = write(*arguments)
        write_lake(out, {"_lakesift/lock/0000000002": '{"released": true}'})
        return done

    with monkeypatch.context() as patch, pytest.raises(LakesiftError, match="lost its lock"):
        for module, name in ((commit, "append_rows"), (driver_commit, "merge_rows")):
            patch.setattr(module, name, partial(and_be_replaced, getattr(module, name)))
        scan(lake, out, run={"batch_files": 1})
    assert len(documents(out, lake)) == 1

    summary = scan(lake, out)
    assert (summary.files_scanned, summary.files_unchanged) == (2, 1)
    assert [run.state for run in read_runs(results_at(out))] == ["failed", "succeeded"]


def test_a_second_scan_is_refused(bucket, tmp_path):
    lake = write_lake(tmp_path / "lake", THREE)
    for out in (tmp_path / "out", bucket.url("out")):
        results = results_at(out, bucket)
        with Lease(results, "first", 20, print), pytest.raises(LakesiftError, match="Another scan"):
            scan(lake, out, s3=bucket.s3)
        assert not results.exists("documents")


def test_reviews_are_copied_survive_a_rename_and_lapse_with_the_content(tmp_path):
    lake, out = write_lake(tmp_path / "lake", {"a": SENSITIVE, "b": PERSONAL}), tmp_path / "out"
    scan(lake, out)
    now = datetime.now(UTC)
    reviews = [
        Review(row["content_hash"], row["path"], "", row["version"], "non_personal", [], "dpo", now)
        for row in documents(out, lake).values()
    ]
    append_reviews(results_at(out), reviews)
    shutil.move(lake / "a", lake / "renamed")
    write_lake(lake, {"b": PERSONAL + "\nSee you.\n"})
    summary = scan(lake, out)
    assert {name: row["reviewed_tier"] for name, row in documents(out, lake).items()} == {
        "renamed": "non_personal",
        "b": None,
    }
    assert (summary.fail_on_counts["sensitive"], summary.fail_on_counts["personal"]) == (0, 1)


@pytest.mark.extended
def test_many_runs_leave_few_files_and_retention_removes_old_versions(tmp_path):
    lake, out = tmp_path / "lake", tmp_path / "out"
    upkeep = {"compact_after_files": 4}
    for night in range(12):  # past a checkpoint
        scan(write_lake(lake, {f"{night}.txt": PERSONAL}), out, run=upkeep)
        assert len(results_at(out).table("documents").file_uris()) < 4
    table = results_at(out).table("documents")
    table.load_as_version(1)
    assert table.scan().read_all().num_rows == 1

    before = comparable(documents(out, lake))
    scan(lake, out, run=upkeep | {"retention_days": 0})
    assert comparable(documents(out, lake)) == before
    for name in ("documents", "runs"):
        kept = len(list((out / name).glob("*.parquet")))
        # The run's closing row is written after the clean-up.
        assert kept == len(results_at(out).table(name).file_uris()) + (name == "runs")
    assert scan(lake, out, run=upkeep | {"full": True}).files_scanned == 12
    assert len(read_runs(results_at(out))) == 14

import json
import shutil
from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from lakesift import RunSummary, Settings, UsageError
from lakesift.report.gather import make_report
from lakesift.results.folder import TABLES
from lakesift.results.tables.reviews import Review, append_reviews
from lakesift.results.tables.runs import read_runs, record_run, settings_json, unreported_run_ids
from lakesift.results.tables.schema import DOCUMENTS, PROPERTIES, RUNS
from support.audited import counted
from support.lakes import results_at, write_lake

NOW = datetime(2031, 5, 4, tzinfo=UTC)


@pytest.fixture
def results(tmp_path):
    results = results_at(tmp_path / "my results: 100% #1")
    results.create_tables({})
    return results


def fill(results, *rows):
    usual = {"member": "", "row_type": "file", "status": "ok", "tags": [], "version": "v1"}
    results.write("documents", pa.Table.from_pylist([usual | r for r in rows], DOCUMENTS), "append")


def review(tier, minute, content_hash=None, path="/elsewhere", version="v1"):
    return Review(content_hash, path, "", version, tier, [], "dpo", NOW + timedelta(minutes=minute))


@pytest.mark.parametrize("name", TABLES)
def test_tables_are_plain_and_commented(results, name):
    table = results.table(name)
    assert table.protocol().min_reader_version == 1
    assert table.metadata().configuration == {
        "lakesift.format": "1",
        "delta.enableDeletionVectors": "false",
        "delta.columnMapping.mode": "none",
    }
    assert all(field.metadata["comment"] for field in table.schema().fields)


def test_a_summary_has_the_fields_of_a_runs_row():
    assert [field.name for field in fields(RunSummary)] == RUNS.names


def test_retries_share_a_row_and_dead_runs_are_marked(results):
    record_run(results, RunSummary("dead", ["/a"], NOW))
    first = record_run(results, RunSummary("it's", ["/a"], NOW + timedelta(hours=1)))
    retry = replace(first, started_at=NOW + timedelta(hours=2), tier_counts={"personal": 2})
    written = record_run(results, retry)
    dead, retried = read_runs(results)
    assert (dead.state, dead.finished_at) == ("failed", None)
    assert retried == written == replace(retry, started_at=first.started_at)
    assert all(field.metadata["comment"] for field in results.table("runs").schema().fields)


def test_stored_settings_hold_no_secret_and_none_of_the_users_words():
    def stored(word):
        detection = {
            "patterns": [{"kind": "badge", "regex": "HUSH-[0-9]+", "context": ["hush"]}],
            "word_lists": [{"kind": "client", "tag": "name", "words": [word]}],
            "allow": {"values": ["hush@example.org"], "patterns": ["hush.*"]},
        }
        spark = {"conf": {"a.key": "hush"}, "maven_repository": "https://me:hush@repo.example/m2"}
        s3 = {"endpoint_url": "https://me:hush@s3.example"}
        return settings_json(Settings(detection=detection, spark=spark, s3=s3, depth="fast"))

    assert "hush" not in stored("Hushwell").lower()
    assert stored("Hushwell") != stored("Hushby")
    assert json.loads(stored("Hushwell"))["depth"] == "fast"


@pytest.mark.parametrize("name", ["a [1]", "a%20b", "a*", "a`b"])
def test_a_path_that_delta_cannot_use_is_refused(tmp_path, name):
    with pytest.raises(UsageError, match="Choose a path without it"):
        results_at(tmp_path / name)


def test_a_users_own_documents_folder_is_not_taken_over(tmp_path):
    write_lake(tmp_path, {"documents/thesis.parquet": "mine"})
    with pytest.raises(UsageError, match="no Delta table"):
        results_at(tmp_path).check_usable()


def test_totals_count_files_under_the_sources(results):
    fill(
        results,
        {"path": "/a/1", "tier": "sensitive", "tags": ["name"], "tier_changed_run_id": "old"},
        {"path": "/a/1", "member": "m", "row_type": "member", "tier": "sensitive"}
        | {"tier_changed_run_id": "now"},
        {"path": "/a/2", "status": "corrupt"},
        {"path": "/a/dir", "row_type": "folder", "status": "unreadable"},
        {"path": "/ab/3", "tier": "personal"},
    )
    counts = counted(results, ["/a"])
    assert (counts.tiers, counts.tags) == ({"sensitive": 1}, {"name": 1})
    assert counts.statuses == {"ok": 1, "corrupt": 1}
    assert counts.fail_on == {"sensitive": 2, "personal": 2, "unread": 2, "new-sensitive": 1}


def test_exempt_formats_do_not_count_as_unread_even_inside_an_archive(results):
    video = {"status": "unsupported", "format": "mp4"}
    fill(
        results,
        {"path": "/a/1"} | video,
        {"path": "/a/2", "format": "zip", "status": "partial", "partial_for_members": True},
        {"path": "/a/2", "member": "m", "row_type": "member"} | video,
    )
    assert counted(results, ["/a"]).fail_on["unread"] == 2
    assert counted(results, ["/a"], ["mp4"]).fail_on["unread"] == 0


def test_the_latest_review_outranks_the_tier(results):
    fill(
        results,
        {"path": "/a/renamed", "tier": "sensitive", "content_hash": "h1"},
        {
            "path": "/a/undone",
            "tier": "sensitive",
            "content_hash": "h2",
            "reviewed_tier": "personal",
        },
        {"path": "/a/unhashed", "status": "encrypted"},
        {"path": "/a/lapsed", "status": "encrypted", "version": "v2"},
    )
    append_reviews(results, [review("non_personal", 2, "h1"), review("personal", 1, "h2")])
    append_reviews(results, [review("sensitive", 1, "h1"), review(None, 2, "h2")])
    append_reviews(results, [review("personal", 1, path=f"/a/{n}") for n in ("unhashed", "lapsed")])
    counts = counted(results, ["/a"])
    assert (counts.fail_on["sensitive"], counts.fail_on["personal"]) == (1, 2)
    assert {row["path"]: row["reviewed_tier"] for row in counts.corrections} == {
        "/a/renamed": "non_personal",
        "/a/undone": None,
        "/a/unhashed": "personal",
    }


def test_a_broken_runs_finds_are_new_to_the_next_run_over_its_sources():
    def run(name, state, source="/a"):
        return RunSummary(name, [source], NOW, state=state)

    now = run("now", "running")
    runs = [run("1", "failed"), run("2", "succeeded"), run("3", "failed")]
    runs += [run("4", "succeeded", "/b"), now]
    assert unreported_run_ids(runs, now) == ["3", "now"]


def test_a_review_cannot_call_a_partly_read_file_clean(results):
    fill(results, {"path": "/a/x", "status": "partial", "tier": "sensitive", "content_hash": "h"})
    append_reviews(results, [review("non_personal", 1, "h")])
    assert counted(results, ["/a"]).fail_on["sensitive"] == 1


def test_a_table_that_its_owners_have_partitioned_is_counted_whole(results):
    fill(results, {"path": "/a/1", "tier": "sensitive"}, {"path": "/a/2", "tier": "personal"})
    rows, path = results.read("documents"), results.path("documents")
    shutil.rmtree(path)
    own = {"partition_by": ["tier"], "configuration": PROPERTIES, "raise_if_key_not_exists": False}
    write_deltalake(DeltaTable.create(path, DOCUMENTS, **own), rows, mode="append")
    assert counted(results).tiers == {"sensitive": 1, "personal": 1}
    assert make_report(results).total.sensitive == 1

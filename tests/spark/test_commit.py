"""What a new row does to an earlier one. All cases go through one MERGE."""

import os
import random
import time
from types import SimpleNamespace

import pyarrow as pa
import pytest
from deltalake import Field

from lakesift import LakesiftError
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.spark.work import RESTATED, work_folder
from lakesift.spark.writing import commit, driver_commit, maintenance
from support.lakes import results_at

TAGS = {None: [], "non_personal": [], "personal": ["name"], "sensitive": ["name", "health"]}


def row(tier=None, status="ok", retryable=False, version="v1", **more):
    facts = {"tier": tier, "status": status, "retryable": retryable, "version": version}
    return facts | {"partial_for_members": False} | more


def passing(tier=None, status="unreadable", version="v1", **more):
    return row(tier, status, True, version, **more)


def found(tag):
    tags = ["name", tag]
    counts, findings = dict.fromkeys(tags, 1), [{"tag": each} for each in tags]
    return {"tags": tags, "tag_counts": counts, "findings": findings}


CLEAN, PERSONAL, SENSITIVE = row("non_personal"), row("personal"), row("sensitive")
ARCHIVE = {"": SENSITIVE, "a": SENSITIVE, "b": CLEAN}
FOLDED = {"partial_for_members": True}

# Earlier rows, new rows and the tiers that result, each by member.
CASES = {
    "a full read wins": ({"": SENSITIVE}, {"": CLEAN}, {"": "non_personal"}),
    "passing failure": (
        ARCHIVE,
        {"": passing()},
        {"": "sensitive", "a": "sensitive", "b": "non_personal"},
    ),
    "lasting failure": ({"": SENSITIVE}, {"": row(None, "too_large")}, {"": "sensitive"}),
    "pending": ({"": CLEAN}, {"": passing(None, "pending")}, {"": "non_personal"}),
    "half read and clean": ({"": CLEAN}, {"": passing(None, "partial")}, {"": None}),
    "half read, less found": ({"": SENSITIVE}, {"": row("personal", "partial")}, {"": "sensitive"}),
    "half read, more found": (
        {"": PERSONAL},
        {"": passing("sensitive", "partial")},
        {"": "sensitive"},
    ),
    "always partial, judged anew": (
        {"": row("sensitive", "partial")},
        {"": row("personal", "partial")},
        {"": "personal"},
    ),
    "new version, passing failure": (
        ARCHIVE,
        {"": passing(version="v2")},
        {"": "sensitive", "a": "sensitive"},
    ),
    "new version of a clean file": ({"": CLEAN}, {"": passing(version="v2")}, {"": None}),
    "changed while read": ({"": CLEAN}, {"": passing(None, "changed")}, {"": None}),
    "new version, lasting failure": (ARCHIVE, {"": row(None, "corrupt", version="v2")}, {"": None}),
    "members come and go": (
        ARCHIVE,
        {"": row("personal", version="v2"), "c": row("personal", version="v2")},
        {"": "personal", "c": "personal"},
    ),
    "an archive breaks off": (
        ARCHIVE,
        {"": passing(None, "partial"), "b": CLEAN, "c": CLEAN},
        {"": "sensitive", "a": "sensitive", "b": "non_personal", "c": "non_personal"},
    ),
    "a member fails and another has gone": (
        {"": SENSITIVE, "z": SENSITIVE, "z!/a": SENSITIVE, "z2": PERSONAL},
        {"": passing(None, "partial", "v2", **FOLDED), "z": passing(None, "timeout", "v2")},
        {"": "sensitive", "z": "sensitive", "z!/a": "sensitive"},
    ),
    "the sensitive member has gone, and one that never was read still fails": (
        {"": passing("sensitive", "partial", **FOLDED), "a": SENSITIVE, "b": passing()},
        {"": passing(None, "partial", "v2", **FOLDED), "b": passing(version="v2")},
        {"": None, "b": None},
    ),
    "half read, something else found": (
        {"": SENSITIVE | found("health")},
        {"": passing("sensitive", "partial", "v2") | found("criminal")},
        {"": "sensitive"},
    ),
    "half read for the second time": (
        {"": row("sensitive", "partial", kept_version="v1", kept_status="ok")},
        {"": row("personal", "partial")},
        {"": "sensitive"},
    ),
    "new version, pending and then a lasting failure": (
        {"": passing("sensitive", "pending", "v2", kept_version="v1", kept_status="ok")},
        {"": row(None, "corrupt", version="v2")},
        {"": None},
    ),
    "a file becomes a folder": (
        ARCHIVE,
        {"": passing(version=None, row_type="folder")},
        {"": None},
    ),
    "untouched": (ARCHIVE, {}, {"": "sensitive", "a": "sensitive", "b": "non_personal"}),
}


def any_rows(chance):
    def one():
        status = chance.choice(["ok", "ok", "ok", "partial", "corrupt", "changed", "pending"])
        return row(
            chance.choice([*TAGS]),
            status,
            status != "ok" and chance.random() < 0.3,
            chance.choice(["v1", "v2", "v3"]),
            kept_version=chance.choice([None, None, "v1"]),
            content_hash=chance.choice([None, "h", "i"]),
            previous_tier=chance.choice([*TAGS]),
            reviewed_tier=chance.choice([*TAGS]),
            reviewed_columns=chance.choice([None, [{"name": "a", "tags": ["name"]}]]),
        )

    return {
        member: one() for member in ["", *chance.sample(["a", "a!/b", "c"], chance.randrange(3))]
    }


DRAWN = {f"drawn {n}": [any_rows(random.Random(2 * n + s)) for s in (0, 1)] for n in range(300)}
ALL = CASES | DRAWN | {"new": ({}, ARCHIVE)}
HELD = SimpleNamespace(check=lambda: None)  # a lease


def table(side, label, cases=ALL):
    rows = [
        {"path": case, "member": member, "row_type": "member" if member else "file"}
        | {"tags": TAGS[values["tier"]], "model_version": label, "run_id": label}
        | {"tier_changed_run_id": label, "content_hash": "h" if values["status"] == "ok" else None}
        | values
        for case in cases
        for member, values in ALL[case][side].items()
    ]
    return pa.Table.from_pylist(rows, DOCUMENTS)


def with_old_rows(folder):
    results = results_at(folder)
    results.create_tables({})
    results.write("documents", table(0, "old"), "append")
    return results


def by_case(results):
    found = {case: {} for case in ALL}
    for stored in results.read("documents").to_pylist():
        assert found[stored["path"]].setdefault(stored["member"], stored) is stored
    return found


@pytest.fixture(scope="module")
def merged(spark, tmp_path_factory):
    results = with_old_rows(tmp_path_factory.mktemp("merge"))
    with work_folder(results) as work:
        commit.merge_rows(spark, work, [work.put("rows", table(1, "new"))], unread_members=True)
    return by_case(results)


def test_what_the_driver_takes_on_it_merges_as_spark_does(merged, tmp_path):
    results = with_old_rows(tmp_path)
    before = by_case(results)
    taken = [
        case
        for case in ALL
        if not driver_commit._may_keep_anything(
            {(case, member): stored for member, stored in before[case].items()},
            table(1, "new", [case]),
        )
    ]
    assert {"new", "members come and go", "new version, lasting failure"} < {*taken}
    assert len(taken) > len(ALL) / 3
    with work_folder(results) as work:
        assert not driver_commit.merge_rows(work, [work.put("rows", table(1, "new"))], HELD)
        assert driver_commit.merge_rows(work, [work.put("rows", table(1, "new", taken))], HELD)
    assert by_case(results) == before | {case: merged[case] for case in taken}


def test_the_driver_restates_as_spark_does(spark, tmp_path):
    changes = [
        {"path": "untouched", "is_gone": False, "dataset": "d", "file_state": "dead"},
        {"path": "passing failure", "is_gone": True},
    ]
    both = [with_old_rows(tmp_path / name) for name in ("spark", "driver")]
    with work_folder(both[0]) as work, work_folder(both[1]) as own:
        parts = [[w.put("changes", pa.Table.from_pylist(changes, RESTATED))] for w in (work, own)]
        commit.restate_files(spark, work, parts[0])
        assert driver_commit.restate_files(own, parts[1], HELD)
    assert by_case(both[1]) == by_case(both[0])
    assert not by_case(both[1])["passing failure"]


def test_the_driver_overwrites_neither_a_users_column_nor_a_commit_that_came_between(tmp_path):
    results = with_old_rows(tmp_path)
    overtaken = SimpleNamespace(
        check=lambda: results.table("documents").alter.add_columns(Field("note", "string"))
    )
    before = by_case(results)
    with work_folder(results) as work:
        parts = [work.put("rows", table(1, "new", ["a full read wins"]))]
        with pytest.raises(LakesiftError, match="Cannot write the table"):
            driver_commit.merge_rows(work, parts, overtaken)
        assert not driver_commit.merge_rows(work, parts, HELD)
    assert by_case(results) == before


@pytest.mark.parametrize("case", CASES)
def test_tiers_after_a_merge(merged, case):
    assert {member: row["tier"] for member, row in merged[case].items()} == CASES[case][2]


def test_a_kept_verdict_shows_the_failure(merged):
    def facts(case):
        names = ("status", "retryable", "content_hash", "model_version", "tier_changed_run_id")
        return tuple(merged[case][""][name] for name in names)

    assert facts("passing failure") == ("unreadable", True, "h", "old", "old")
    assert facts("lasting failure") == ("too_large", False, "h", "new", "old")
    assert facts("new version, passing failure") == ("unreadable", True, None, "old", "old")
    assert merged["passing failure"][""]["tags"] == TAGS["sensitive"]


def test_a_kept_verdict_names_its_read_and_gains_the_new_findings(merged):
    kept = merged["half read, something else found"][""]
    assert (kept["version"], kept["kept_version"], kept["kept_status"]) == ("v2", "v1", "ok")
    tags = ["name", "health", "criminal"]
    assert kept["tags"] == [finding["tag"] for finding in kept["findings"]] == tags
    assert dict(kept["tag_counts"]) == dict.fromkeys(tags, 1)
    assert merged["a full read wins"][""]["kept_version"] is None


def test_retention_counts_from_a_files_replacement_and_clears_a_crashs_leftovers(tmp_path):
    results = results_at(tmp_path)
    results.create_tables({})
    results.write("documents", table(0, "old"), "append")
    (tmp_path / "documents/part-left-by-a-crash.parquet").touch()
    last_year = time.time() - 365 * 86400
    for file in (tmp_path / "documents").glob("*.parquet"):
        os.utime(file, (last_year, last_year))
    results.write("documents", table(1, "new"), "overwrite")
    maintenance._vacuum(results, "documents", hours=24)
    names = [file.name for file in (tmp_path / "documents").glob("*.parquet")]
    assert len(names) == 2
    assert "part-left-by-a-crash.parquet" not in names

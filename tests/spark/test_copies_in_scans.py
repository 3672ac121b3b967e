"""Copies are judged once across a scan's tasks, and across runs."""

import os
import shutil

import pytest

import lakesift
from lakesift import Settings
from lakesift.audit.auditor import Auditor
from lakesift.audit.check import check
from lakesift.results.tables.reviews import Review, append_reviews
from lakesift.spark import judging
from lakesift.spark.local_workers import LocalWorkers
from lakesift.spark.planning.listing import list_sources
from lakesift.spark.planning.plan import make_plan
from lakesift.spark.planning.twins import Twins
from lakesift.spark.work import work_folder
from lakesift.storage.records import Folder
from lakesift.storage.scope import scope_of, starting_points
from lakesift.storage.stores import Stores
from support.copies import RULES, judgements, lake_of_copies
from support.lakes import (
    ABOUT_THE_RUN,
    CLEAN,
    FROM_THE_LISTING,
    PERSONAL,
    SENSITIVE,
    by_name,
    comparable,
    documents,
    results_at,
    write_lake,
    zipped,
)

DEAR = CLEAN * 400 + SENSITIVE  # if it is called .pdf


@pytest.fixture
def scan(monkeypatch):
    """Returns the paths that were judged. Each task runs here, and as if on another worker."""

    def run(_, tasks):
        return [monkeypatch.setattr(judging, "_judged", None) or task() for task in tasks]

    monkeypatch.setattr("lakesift.spark.preparation.starts_locally", lambda *_: True)
    monkeypatch.setattr("lakesift.spark.workers.fit_thread_pools", lambda: None)
    monkeypatch.setattr(judging, "collect_garbage_rarely", lambda: None)
    monkeypatch.setattr(LocalWorkers, "run", run)

    def scan(source, out, **settings):
        with judgements() as judged:
            lakesift.scan(source, out, settings=Settings(depth="fast", **settings))
        return [path.removeprefix(f"{source}/") for path in judged]

    return scan


def test_copies_are_judged_once_and_not_again_by_a_later_run(scan, tmp_path):
    lake, out = tmp_path / "lake", tmp_path / "out"
    write_lake(lake, {f"{n % 7}/{n}.pdf": DEAR for n in range(200)} | {"other.pdf": DEAR.lower()})
    assert len(scan(lake, out)) == 2

    (lake / "other.pdf").rename(lake / "moved.pdf")
    os.utime(lake / "0/0.pdf", (0, 0))
    write_lake(lake, {"new/copy.pdf": DEAR, "1/1.pdf": DEAR.upper(), "new/code.py": DEAR})
    assert sorted(scan(lake, out)) == ["1/1.pdf", "new/code.py"]
    rows = documents(out, lake)
    assert (len(rows), rows["new/copy.pdf"]["tier"]) == (203, "sensitive")
    assert rows["0/0.pdf"]["modified_at"].timestamp() == 0

    assert len(scan(lake, out, run={"full": True})) == 4
    assert len(scan(lake, out, policy="cautious")) == 4


def test_a_big_file_is_spread_once_for_all_its_copies(scan, tmp_path, monkeypatch):
    lake, out, limits = tmp_path / "lake", tmp_path / "out", {"split_mb": 0.2}
    read, screen_share = set(), Auditor.screen_share

    def noting(auditor, entry, *rest):
        read.add(os.path.basename(entry.path))
        return screen_share(auditor, entry, *rest)

    monkeypatch.setattr(Auditor, "screen_share", noting)
    table = "n,email\n" + "".join(f"{n},ada.lind{n}@gmail.com\n" for n in range(12_000))
    scan(write_lake(lake, {f"{n}.csv": table for n in range(5)}), out, limits=limits)
    assert read == {"0.csv"}
    write_lake(lake, {"copy.csv": table, "other.csv": table.replace("lind77@", "lund77@")})
    scan(lake, out, limits=limits)
    assert read == {"0.csv", "other.csv"}
    rows = comparable(documents(out, lake), (*ABOUT_THE_RUN, *FROM_THE_LISTING))
    assert rows["copy.csv"] == rows["4.csv"] == rows["0.csv"] != rows["other.csv"]


def test_copies_meet_where_several_tasks_make_the_plan(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("lakesift.spark.planning.plan._FILES_PER_TASK", 10)
    lake = write_lake(tmp_path / "lake", {f"{n}.png": bytes(20_000 + n % 2) for n in range(40)})
    settings = Settings(run={"id": "this"})
    scope, results = scope_of(lake, settings), results_at(tmp_path / "out")
    results.create_tables({})
    with work_folder(results) as work:
        listing = list_sources(pytest.fail, work, scope, starting_points(scope, results.stores))
        plan = make_plan(spark, work, scope, listing, settings, "m")
    assert [packet.files for packet in plan.packets] in ([20, 20], [40])


def test_on_s3_each_copy_takes_one_request(scan, moto_bucket, tmp_path):
    source = moto_bucket.url("in")
    moto_bucket.put({f"{n}.pdf": DEAR for n in range(20)}, "in/")
    assert len(scan(source, tmp_path, s3=moto_bucket.s3)) == 1
    moto_bucket.put({"copy.pdf": DEAR, "other.pdf": DEAR.upper()}, "in/")
    assert scan(source, tmp_path, s3=moto_bucket.s3) == ["other.pdf"]
    assert len(moto_bucket.proxy.seen("GET [^?]*/in/")) == 22


@pytest.mark.parametrize(
    "seed", [2, *(pytest.param(n, marks=pytest.mark.extended) for n in (0, 1, 3))]
)
def test_copies_of_stored_rows_are_what_judging_gives(scan, tmp_path, seed):
    lake, out, later = tmp_path / "lake", tmp_path / "out", lake_of_copies(seed + 4)
    scan(write_lake(lake / "old", lake_of_copies(seed)), out, rules=RULES)
    judged = scan(write_lake(lake / "new", later), out, rules=RULES)
    rows = check(lake / "new", Settings(depth="fast", rules=RULES))
    expected = by_name([row.as_dict() for row in rows], lake / "new")
    found = documents(out, lake / "new")
    assert comparable({k: v for k, v in found.items() if k[0] != "/"}) == comparable(expected)
    assert len(judged) < len(scan(lake / "new", tmp_path / "fresh", rules=RULES))


def test_a_copy_gets_the_reviews_that_judging_it_would(spark, scan, tmp_path):
    lake, out = write_lake(tmp_path / "lake", {"a": PERSONAL}), tmp_path / "out"
    scan(lake, out)
    row = documents(out, lake)["a"]
    keys = (row[name] for name in ("content_hash", "path", "member", "version"))
    append_reviews(results_at(out), [Review(*keys, "sensitive", [], "R", row["scanned_at"])])
    shutil.copy(lake / "a", lake / "b")
    assert scan(lake, out) == []
    copy = documents(out, lake)["b"]
    assert (copy["tier"], copy["reviewed_tier"]) == ("personal", "sensitive")


@pytest.mark.parametrize("trace", [{"kept_status": "ok"}, {"retryable": True}])
def test_rows_that_a_failed_read_left_are_not_copied(scan, tmp_path, trace):
    archive = zipped({"note": SENSITIVE})
    lake, out = (
        write_lake(tmp_path / "lake", {"old/a": archive, "new/a": archive}),
        tmp_path / "out",
    )
    scan(lake / "old", out)
    results_at(out).table("documents").update(new_values=trace, predicate="member != ''")
    assert scan(lake / "new", out) == ["a"]


def test_files_of_one_size_that_differ_stay_apart_and_few_are_opened(tmp_path, monkeypatch):
    write_lake(tmp_path, {f"{n}.png": f"{n:03}" for n in range(200)})
    stores, groups, opened, sample = Stores(Settings().s3), [], [], Twins._sample
    monkeypatch.setattr(Twins, "_sample", lambda *both: opened.append(both) or sample(*both))
    twins = Twins(stores, lambda entries, *_: groups.append(entries), 30, 1000)
    for entry in stores.of("/").children(Folder(str(tmp_path)), False):
        assert twins.holds(entry, 0)
    twins.release()
    assert (len(groups), len(opened)) == (200, 32)

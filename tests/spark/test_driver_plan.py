"""The driver's plan is Spark's, and a small run needs no other."""

import random

import pyarrow as pa
import pytest

import lakesift
from lakesift import Settings
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.spark.planning.driver_plan import plan_on_driver
from lakesift.spark.planning.listing import list_sources
from lakesift.spark.planning.plan import make_plan
from lakesift.spark.planning.schedule import Need
from lakesift.spark.work import entries_of, work_folder
from lakesift.storage.scope import scope_of, starting_points
from support.lakes import results_at, write_lake


def any_row(chance, path, version):
    def mostly(usual, *others):
        return usual if chance.random() < 0.8 else chance.choice(others)

    return {
        "path": mostly(path, f"{path}.gone", f"{path}.log", f"/elsewhere{path}"),
        "member": mostly("", "inner"),
        "row_type": mostly("file", "folder"),
        "version": mostly(version, "earlier", None),
        "status": mostly("ok", "pending", "corrupt"),
        "retryable": mostly(False, True, None),
        "model_version": mostly("m", "old", None),
        "run_id": mostly("this", "last", None),
        "tier": mostly("personal", None),
    }


def contents(work, plan):
    files = {e.path: (p.need, p.turn) for p in plan.packets for e in work.packet(p.name)}
    restated = [row for part in plan.restated_parts for row in work.get(part).to_pylist()]
    return files, sorted(restated, key=str), plan.files, plan.size_bytes, plan.vanished_files


@pytest.mark.parametrize(("full", "name"), [(False, "{}.csv"), (True, "t/part-{:05}.csv")])
def test_both_find_the_same_files_due_for_the_same_reasons(spark, tmp_path, full, name):
    lake = write_lake(tmp_path / "lake", {name.format(n): "x" for n in range(200)} | {"a": "x"})
    settings = Settings(exclude="*.log", run={"id": "this", "full": full})
    scope, results = scope_of(lake, settings), results_at(tmp_path / "out")
    results.create_tables({})
    with work_folder(results) as work:
        listing = list_sources(pytest.fail, work, scope, starting_points(scope, results.stores))
        entries = sorted(entries_of(work.get(listing.parts[0])), key=lambda entry: entry.path)
        chance = random.Random(0)
        rows = [any_row(chance, entry.path, entry.version) for entry in entries]
        results.write("documents", pa.Table.from_pylist(rows, DOCUMENTS), "append")
        listing.parts *= 2  # a file may be listed twice
        asked = (work, scope, listing, settings, "m")
        own = contents(work, plan_on_driver(*asked))
        assert own == contents(work, make_plan(spark, *asked))
        assert {need for need, _ in own[0].values()} == set(Need)

        listing.complete = False  # then rows that seem to have vanished may only be hidden
        assert plan_on_driver(*asked) is None


def test_many_documents_and_few_tables_need_no_spark(tmp_path, monkeypatch):
    monkeypatch.setattr("lakesift.spark.runtime.session._active", lambda: None)
    monkeypatch.setattr("lakesift.spark.writing.inventory.DRIVER_ROWS", 2)
    monkeypatch.setattr("lakesift.spark.on_demand.SparkOnDemand.__call__", pytest.fail)
    lakesift.scan(
        write_lake(tmp_path / "lake", {"a": "1", "b": "2", "t.csv": "a,b\n1,2\n"}), tmp_path / "out"
    )
    assert results_at(tmp_path / "out").read("datasets")["live_rows"].to_pylist() == [1]

import json
from pathlib import Path

import pytest

from lakesift import Settings
from lakesift.cli.find import print_outcome
from lakesift.results.people.request import person_terms
from lakesift.spark.find import find
from support.audited import results_of, review
from support.lakes import UNREADABLE, write_lake, zipped
from support.processes import lakesift

FILES = {
    "staff.csv": "Vorname;Nachname;Ort\nEva;Lang;Ulm\nOttilie;Müller;Bonn\n".encode("cp1252"),
    "box.zip": zipped({"a.txt": "Hello\nMÜLLER, Ottilie\n", "b.bin": UNREADABLE}),
    "Mueller, Ottilie/scan.bin": UNREADABLE,
    "missed.txt": "Ottilie Mueller\n",
    "corrected.txt": "Account 4711 0815 42\n",
}
TIERS = {"staff.csv": "personal", "box.zip": "personal", "Mueller, Ottilie/scan.bin": None}


@pytest.fixture
def scanned(tmp_path):
    lake = write_lake(tmp_path / "Ottilie Müller's lake", FILES)
    tiers = dict.fromkeys(FILES, "non_personal") | TIERS | {"gone.txt": "personal"}
    rows = [{"path": f"{lake}/{n}", "tier": tier, "content_hash": n} for n, tier in tiers.items()]
    rows.append({"path": f"{lake}/shut", "row_type": "folder", "status": "unreadable"})
    results = results_of(tmp_path / "out", rows, [str(lake)])
    review(results, "corrected.txt", "personal")
    return results


def stored(results):
    return {path: path.stat().st_mtime_ns for path in Path(results.root).rglob("*")}


def test_find_lists_each_place_and_what_it_could_not_search(spark, scanned, capsys):
    terms = person_terms(1, [("name", "Ottilie Müller")]) + person_terms(2, [("id", "4711081542")])
    before = stored(scanned)
    outcome = find(scanned, terms, Settings(), spark=spark)
    assert [
        (Path(found.path).name, found.member, m.person, m.line, m.column)
        for found in outcome.found
        for m in found.mentions
    ] == [
        ("scan.bin", "", 1, None, None),
        ("box.zip", "a.txt", 1, 2, None),
        ("corrected.txt", "", 2, 1, None),
        ("staff.csv", "", 1, 3, 1),
    ]
    unsearched = [gap.member or Path(gap.path).name for gap in outcome.unsearched]
    assert unsearched == ["scan.bin", "b.bin", "gone.txt", "shut"]
    assert (outcome.documents_searched, outcome.files_skipped) == (4, 1)
    assert stored(scanned) == before

    print_outcome(outcome, [1, 2, 3])
    printed = capsys.readouterr().out
    assert (
        "name in column 1, line 3" in printed and "Person 3 is mentioned in no document" in printed
    )
    assert "4 documents could not be searched" in printed

    everything = find(scanned, terms, Settings(), everything=True, spark=spark)
    assert (len(everything.found), everything.files_skipped) == (5, 0)


def test_find_needs_somebody_to_look_for(tmp_path):
    done = lakesift("find", tmp_path)
    assert done.returncode == 2 and "--name" in done.stderr


@pytest.mark.extended
@pytest.mark.spark
def test_the_query_is_in_no_log_and_no_event_of_sparks(tmp_path):
    lake = write_lake(tmp_path / "lake", {"a.txt": "Ottilie Quennell, 4711 0815 42\n"})
    results = results_of(tmp_path / "out", [{"path": f"{lake}/a.txt", "tier": "personal"}])
    events = tmp_path / "events"  # all that Spark's UI shows
    events.mkdir()
    conf = {"enabled": True, "dir": events.as_uri(), "compress": False}
    spark = {"log_level": "DEBUG", "conf": {f"spark.eventLog.{k}": v for k, v in conf.items()}}
    (tmp_path / "settings.yaml").write_text(json.dumps({"spark": spark}))
    done = lakesift(
        *("find", results.root, "--name", "Ottilie Quennell", "--id", "4711081542", "--json"),
        *("--master", "local[1]", "--config", tmp_path / "settings.yaml"),
    )
    assert [mention["by"] for mention in json.loads(done.stdout)["mentions"]] == ["id", "name"]
    logged = "".join(p.read_text(errors="replace") for p in events.rglob("*") if p.is_file())
    assert "MapInPandas" in logged and "DEBUG" in done.stderr
    for text in (logged, done.stderr, done.stdout):
        assert "quennell" not in text.lower() and "4711081542" not in text

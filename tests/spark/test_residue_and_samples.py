"""Scans of a versioned bucket, and scans that read only a sample."""

from collections import Counter

import pytest
from deltalake import write_deltalake

import lakesift
from lakesift import Settings
from lakesift.spark.writing import inventory as writing
from lakesift.spark.writing import totals
from support.inventory import inventory, picked
from support.lakes import CLEAN, SENSITIVE, documents, write_lake, zipped
from support.members import as_csv, members

pytestmark = pytest.mark.usefixtures("spark")
WHO = ("id", "full_name", "email")


def scan(source, out, **settings):
    return lakesift.scan(source, out, settings=Settings(**settings))


@pytest.mark.extended
def test_old_versions_are_residue_until_they_expire(moto_bucket, tmp_path, monkeypatch):
    bucket, source, out = moto_bucket, moto_bucket.url("in"), tmp_path / "out"
    ill, well = (as_csv(members(range(30), *WHO, more)) for more in ("diagnosis", "city"))
    box = zipped({"note.txt": SENSITIVE})
    bucket.keep_versions()
    for files in (
        {"box.zip": box, "staff.csv": ill, "parts/part-0.csv": ill, "letter.txt": SENSITIVE + "."},
        {"box.zip": box, "staff.csv": well, "parts/part-0.csv": well},
        {"box.zip": box},
    ):
        bucket.put(files, "in/")

    def old_rows():
        rows = documents(out, source).values()
        old = [row for row in rows if "?versionId=" in row["path"]]
        assert {row["file_state"] for row in old} <= {"dead"}
        own = (
            (r["path"].partition("?")[0][len(source) + 1 :], r["row_type"], r["tier"]) for r in old
        )
        return Counter(own)

    first = scan(source, out, s3=bucket.s3)
    assert (first.old_versions, first.files_listed, first.files_scanned) == ("listed", 8, 6)
    assert len(bucket.proxy.seen("GET [^?]*/box.zip")) == 1
    expected = Counter({("box.zip", kind, "sensitive"): 2 for kind in ("version", "member")})
    expected.update((name, "version", "sensitive") for name in ("staff.csv", "parts/part-0.csv"))
    assert old_rows() == expected
    tables = inventory(out, source)
    assert tables.keys() >= {"staff.csv", "parts"} and len(tables) == 2
    for table in tables.values():
        assert picked(table, "tier", "residual_tier") == ("personal", "sensitive")
        assert picked(table, "live_rows", "people", "dead_files") == (30, 30, 1)

    bucket.put({"letter.txt": CLEAN}, "in/")
    bucket.delete("in/box.zip")
    bucket.proxy.requests.clear()
    monkeypatch.setattr(writing, "DRIVER_ROWS", 0)
    monkeypatch.setattr(totals, "DRIVER_ROWS", 0)
    second = scan(source, out, s3=bucket.s3)
    assert (second.files_scanned, second.fail_on_counts["new-sensitive"]) == (1, 0)
    assert not bucket.proxy.seen("GET .*versionId")
    expected.update(("box.zip", kind, "sensitive") for kind in ("version", "member"))
    expected.update([("letter.txt", "version", "sensitive")])
    assert old_rows() == expected and inventory(out, source) == tables

    for version in bucket.client.list_object_versions(Bucket=bucket.name)["Versions"]:
        if not version["IsLatest"]:
            address = {name: version[name] for name in ("Key", "VersionId")}
            bucket.client.delete_object(Bucket=bucket.name, **address)
    bucket.proxy.inject(r"\?versions", error=(403, "AccessDenied"))
    assert scan(source, out, s3=bucket.s3).old_versions == "denied"
    assert old_rows() == expected
    bucket.proxy.faults.clear()
    assert scan(source, out, s3=bucket.s3).fail_on_counts["sensitive"] == 0
    assert not old_rows()
    assert {table["residual_tier"] for table in inventory(out, source).values()} == {None}


def test_a_sample_gives_every_table_a_verdict_and_the_next_run_goes_on(tmp_path):
    lake, out = tmp_path / "lake", tmp_path / "out"
    write_deltalake(lake / "t", members(range(90), *WHO, "religion"), partition_by=["religion"])
    clean = as_csv(members(range(30), "id", "city"))
    write_lake(lake, {f"parts/part-{n}.csv": clean for n in range(3)})
    write_lake(lake, {f"{name}.txt": CLEAN for name in ("a/1", "a/2", "a/3", "a/b/1")})
    first = scan(lake, out, run={"sample": 2})
    assert (first.state, first.files_scanned, first.files_unchanged) == ("incomplete", 8, 0)
    left = (name for name, row in documents(out, lake).items() if row["status"] == "pending")
    assert sorted(name.partition("/")[0] for name in left) == ["a", "parts", "t"]
    tables = inventory(out, lake)
    assert picked(tables["t"], "tier", "live_rows", "unread_files") == ("sensitive", 90, 1)
    assert picked(tables["parts"], "tier", "unread_files") == (None, 1)

    second = scan(lake, out, run={"sample": 2})
    assert (second.state, second.files_scanned) == ("succeeded", 3)
    tables = inventory(out, lake)
    assert (tables["t"]["people"], tables["parts"]["tier"]) == (90, "non_personal")

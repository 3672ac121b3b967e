"""Copies are judged once, and get the rows that judging them would give."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lakesift import Settings
from lakesift.audit import copies, originals
from lakesift.audit.auditor import Auditor
from lakesift.audit.listing import placed_entries
from lakesift.models.bundle import load_bundle
from lakesift.storage.scope import scope_of
from lakesift.storage.stores import Stores
from support.copies import RULES, TABLE, judgements, lake_of_copies
from support.lakes import CLEAN, PERSONAL, by_name, comparable, write_lake

LARGE = (CLEAN * 600).encode()  # more than SMALL_BYTES


@pytest.fixture(scope="module")
def auditor():
    with Auditor(load_bundle(None), Settings(depth="fast", rules=RULES)) as auditor:
        yield auditor


def listed(source, settings=None):
    settings = settings or Settings()
    return placed_entries(scope_of(source, settings), Stores(settings.s3))


def audited(auditor, source, entries=None):
    """The rows, and the names of the files that were judged."""
    entries = entries or listed(source)
    with judgements() as judged:
        families = list(auditor.audit(entries))
    assert [family[0].entry for family in families] == entries
    rows = by_name([row.as_dict() for family in families for row in family], source)
    return rows, [path.removeprefix(f"{source}/") for path in judged]


def one_by_one(auditor, source):
    rows = (row for entry in listed(source) for row in next(auditor.audit([entry])))
    return by_name([row.as_dict() for row in rows], source)


@pytest.mark.parametrize("seed", range(4))
def test_rows_are_the_same_with_and_without_reuse(auditor, tmp_path, monkeypatch, seed):
    if seed % 2:  # every limit is reached
        monkeypatch.setattr(copies, "SMALL_BYTES", 100)
        monkeypatch.setattr(copies, "_HELD_BYTES", 200)
        monkeypatch.setattr(copies, "_MOST_WAITING", 5)
        monkeypatch.setattr(originals, "_MOST_RECORDS", 60)
    lake = lake_of_copies(seed)
    rows, judged = audited(auditor, write_lake(tmp_path, lake))
    assert comparable(rows) == comparable(one_by_one(auditor, tmp_path))
    assert len(judged) < len(lake)


def test_each_content_is_judged_once_whatever_it_is_called(auditor, tmp_path):
    kinds = {"txt": PERSONAL, "csv": TABLE, "md": LARGE, "csv.gz": gzip.compress(TABLE.encode())}
    lake = {
        f"{folder}/copy {n}.{ending}": content
        for ending, content in kinds.items()
        for folder in ("a", "hr")
        for n in range(20)
    }
    lake |= {"day=1/letter.bak": PERSONAL, "day=2/letter": PERSONAL}
    rows, judged = audited(auditor, write_lake(tmp_path, lake))
    assert judged == [f"a/copy 0.{ending}" for ending in sorted(kinds)]
    member = rows["hr/copy 7.csv.gz!/copy 7.csv"]
    assert (member["tier"], member["team"]) == ("personal", "People")
    assert rows["day=2/letter"]["dataset"] == str(tmp_path)


def test_one_byte_in_the_middle_makes_another_file(auditor, tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "_HELD_BYTES", 1000)
    lake = {"a": LARGE + b"a" + LARGE, "b": LARGE + b"b" + LARGE, "c": LARGE + b"b" + LARGE}
    assert audited(auditor, write_lake(tmp_path, lake))[1] == ["a", "b"]


@pytest.mark.parametrize("content", [PERSONAL.encode(), LARGE], ids=["small", "large"])
def test_a_file_that_changes_is_neither_copy_nor_original(auditor, tmp_path, content):
    entries = listed(write_lake(tmp_path, dict.fromkeys("abcd", content)))
    write_lake(tmp_path, dict.fromkeys("ac", content + b"\n"))
    rows, judged = audited(auditor, tmp_path, entries)
    assert [row["status"] for row in rows.values()] == ["changed", "ok", "changed", "ok"]
    assert sorted(judged) == ["a", "b", "c"]


def test_a_database_with_a_log_beside_it_is_no_copy(auditor, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript("CREATE TABLE t (n); INSERT INTO t VALUES (1);")
    content = Path(tmp_path, "a.db").read_bytes()
    write_lake(tmp_path, {f"{name}.db": content for name in "bcd"})
    write_lake(tmp_path, {"a.db-wal": "1", "c.db-wal": "22"})
    rows, judged = audited(auditor, tmp_path)
    assert [rows[f"{name}.db"]["status"] for name in "abcd"] == ["partial", "ok", "partial", "ok"]
    assert "d.db" not in judged


def test_on_s3_a_file_of_the_same_size_takes_no_further_request(moto_bucket):
    lake = {
        f"{size}-{n}": b"%d" % (n // 2) + LARGE[:size] for size in (99, 70_000) for n in range(6)
    }
    moto_bucket.put(lake, "in/")
    settings = Settings(depth="fast", s3=moto_bucket.s3 | {"prefetch_bytes": 1000})
    source = moto_bucket.url("in")
    with Auditor(load_bundle(None), settings) as auditor:
        _, judged = audited(auditor, source, listed(source, settings))
    assert judged == [name for name in sorted(lake) if name[-1] in "024"]
    assert len(moto_bucket.proxy.seen("GET [^?]*/in/")) == len(lake)

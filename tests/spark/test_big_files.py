"""Big files are spread over tasks, hold up no other file, and survive a run that ends early."""

import json
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from lakesift import Settings, scan
from lakesift.audit.auditor import Auditor
from lakesift.audit.check import check
from lakesift.audit.listing import placed_entries
from lakesift.audit.parts import PartsRead
from lakesift.extract.parts.choosing import part_count
from lakesift.extract.parts.records import Share
from lakesift.extract.source import HEAD_BYTES
from lakesift.models.bundle import load_bundle
from lakesift.spark.kept_parts import KeptParts, discard_parts_within
from lakesift.spark.spreading import Spreader
from lakesift.storage.scope import scope_of
from support import big_files
from support.big_files import SPLIT, parcels, patients
from support.lakes import (
    CLEAN,
    PERSONAL,
    SENSITIVE,
    by_name,
    comparable,
    documents,
    results_at,
    write_lake,
)
from support.processes import DEADLINE, LAKESIFT, lakesift, running, wait_for
from support.proxy import Fault, Gate

TABLE = big_files.as_csv(patients(random.Random(0), 2000))


def checked(source, settings):
    return comparable(by_name([row.as_dict() for row in check(source, settings)], source))


def kept_files(out):
    found = Path(out, "_lakesift", "parts").glob("*/[!.]*")
    return [path for path in found if path.name != "path"]


def committed(out, source, bucket=None):
    return documents(out, source, bucket) if results_at(out, bucket).exists("documents") else {}


def test_a_kept_part_opens_only_for_its_own_file_version_and_models(tmp_path):
    settings, results = Settings(limits=SPLIT), results_at(tmp_path / "out")
    letter = SENSITIVE.replace(",", "").replace("\n", " ")
    table = TABLE + f"Maren Quennell,,,{letter}\r\n".encode()
    source = write_lake(tmp_path / "in", {"a.csv": table})
    [entry] = placed_entries(scope_of(source, settings), results.stores)
    kept, share = KeptParts(results, "one", ()), Share((3,), 4, False)
    with Auditor(load_bundle(None), settings) as auditor:
        so_far = auditor.screen_share(entry, share, results.stores)
    kept.keep(entry, kept.key_for(entry), share, so_far)

    assert (
        kept.of(entry).parts[3].evidence.screened.tally == so_far.parts[3].evidence.screened.tally
    )
    assert not kept.lacking(entry, kept.key_for(entry), share)
    assert not replace(kept, model_version="two").of(entry).parts
    [stored] = kept_files(results.root)
    assert b"diagnosis" not in stored.read_bytes()
    write_lake(source, {"a.csv": table[:-3] + b"x\r\n"})
    [rewritten] = placed_entries(scope_of(source, settings), results.stores)
    assert not kept.of(rewritten).parts


def test_a_run_discards_only_the_parts_of_files_that_it_answers_for(tmp_path):
    results = results_at(tmp_path / "out")
    source = write_lake(tmp_path / "in", dict.fromkeys(("a/1.csv", "a/2.log", "b/3.csv"), CLEAN))
    entries = placed_entries(scope_of(source, Settings()), results.stores)
    kept, share = KeptParts(results, "one", ()), Share((), 4, True)
    for entry in entries:
        kept.keep(entry, kept.key_for(entry), share, PartsRead(content_hash="sha256:0"))

    discard_parts_within(results, scope_of(source / "a", Settings(exclude=["*.log"])))
    assert [Path(e.path).name for e in entries if kept.of(e).content_hash] == ["2.log", "3.csv"]
    (source / "b/3.csv").unlink()
    discard_parts_within(results, scope_of(source, Settings()))
    assert not any(Path(results.root, "_lakesift", "parts").iterdir())


def test_a_file_whose_format_the_driver_cannot_tell_does_not_fail_the_run(tmp_path, monkeypatch):
    def failing(head, name):
        raise RecursionError

    monkeypatch.setattr("lakesift.spark.spreading.format_with_parts", failing)
    source, out = write_lake(tmp_path / "in", {"a.csv": TABLE}), tmp_path / "out"
    assert scan(source, out, settings=Settings(limits=SPLIT)).tier_counts == {"sensitive": 1}


def test_a_scan_gives_the_rows_of_a_check(spark, tmp_path, monkeypatch):
    rng, seen = random.Random(0), []
    files = {
        "a.csv": TABLE,
        "b.jsonl": big_files.as_json_lines(parcels(rng, 1500)),
        "c.parquet": big_files.as_parquet(parcels(rng)),
        "two-tables.csv": big_files.as_csv(parcels(rng, 2200)) + b"\n" + TABLE[:9000],
        "wide.csv": TABLE.decode().encode("utf-16"),
        "small.txt": PERSONAL,
    }
    source, out = write_lake(tmp_path / "in", files), tmp_path / "out"
    settings = Settings(limits=SPLIT)
    read_parts = Spreader.read_parts

    def watched(spreader, batch, subfolder):
        seconds = read_parts(spreader, batch, subfolder)
        seen.extend(kept_files(out))
        return seconds

    monkeypatch.setattr(Spreader, "read_parts", watched)
    monkeypatch.setattr("lakesift.spark.spreading._PACKETS_PER_SLOT", 100)
    run = scan(source, out, settings=settings)
    assert (run.files_scanned, run.bytes_scanned) == (6, sum(map(len, files.values())))
    assert comparable(documents(out, source)) == checked(source, settings)
    assert len({path.parent for path in seen if path.name != "hash"}) == 4
    assert not kept_files(out)


@pytest.mark.extended
def test_max_time_leaves_a_big_file_pending_and_keeps_its_parts(tmp_path, monkeypatch):
    source, out = write_lake(tmp_path / "in", {"a.csv": TABLE}), tmp_path / "out"
    settings, read_parts = Settings(limits=SPLIT), Spreader.read_parts

    def until_time_is_up(spreader, batch, subfolder):
        seconds = read_parts(spreader, batch, subfolder)
        object.__setattr__(spreader._job, "deadline", 0)
        return seconds

    with monkeypatch.context() as patch:
        patch.setattr(Spreader, "read_parts", until_time_is_up)
        assert scan(source, out, settings=settings).state == "incomplete"
    assert documents(out, source)["a.csv"]["status"] == "pending"
    assert len(kept_files(out)) == part_count(len(TABLE), settings) + 1
    assert scan(source, out, settings=settings).state == "succeeded"
    assert comparable(documents(out, source)) == checked(source, settings)
    assert not kept_files(out)


@pytest.mark.extended
def test_finished_files_are_committed_while_a_slow_one_is_read(
    spark, moto_bucket, tmp_path, monkeypatch
):
    bucket, out, source = moto_bucket, tmp_path / "out", moto_bucket.url("in")
    # Pictures are expected to be slow, so each gets a task.
    bucket.put({"slow.png": SENSITIVE, "quick-1.png": PERSONAL, "quick-2.png": CLEAN}, "in/")
    settings = Settings(s3=bucket.s3 | {"timeout_seconds": DEADLINE})
    monkeypatch.setattr("lakesift.spark.stragglers._PATIENCE_SECONDS", 1)
    gate = bucket.proxy.hold("GET .*/in/slow")
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(scan, source, out, settings=settings, spark=spark)
        try:
            wait_for(lambda: run.done() or len(committed(out, source)) == 2, "the early commit")
            assert not run.done()
        finally:
            gate.opened.set()
    assert run.result().files_scanned == 3
    assert comparable(documents(out, source)) == checked(source, settings)


@pytest.mark.extended
@pytest.mark.spark
def test_a_killed_scan_goes_on_in_the_middle_of_a_file(moto_bucket, tmp_path):
    bucket, out, source = moto_bucket, tmp_path / "out", moto_bucket.url("in")
    table = big_files.as_csv(patients(random.Random(0), 40_000))
    bucket.put({"big.csv": table, "small.txt": PERSONAL}, "in/")
    own = {"s3": bucket.s3 | {"timeout_seconds": DEADLINE}, "limits": {"split_mb": 1}}
    (tmp_path / "settings.yaml").write_text(json.dumps(own))
    command = ["scan", source, "--out", out, "--config", tmp_path / "settings.yaml", "--json"]

    def looks_for_cut(number, request):
        place = HEAD_BYTES + (len(table) - HEAD_BYTES) * number // 4
        return (request.range or "").startswith(f"bytes={place}-")

    gate = Gate()  # before the third part and the fourth
    bucket.proxy.rules.append(lambda request: looks_for_cut(3, request) and Fault("", before=gate))
    with running([*LAKESIFT, *command], env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        wait_for(lambda: len(kept_files(out)) == 3, "the hash and two parts", process)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate(timeout=DEADLINE)
    gate.opened.set()
    assert list(documents(out, source)) == ["small.txt"]
    assert any(looks_for_cut(1, request) for request in bucket.proxy.requests)

    bucket.proxy.requests.clear()
    assert json.loads(lakesift(*command).stdout)["files_scanned"] == 1
    assert not any(looks_for_cut(1, request) for request in bucket.proxy.requests)
    assert comparable(documents(out, source)) == checked(source, Settings(**own))
    assert not kept_files(out)

"""Runs that break off. Each must end with the table that an unbroken run gives."""

import json
import os
import signal

import pytest

from lakesift import Settings
from lakesift.audit.check import check
from lakesift.results.tables.runs import read_runs
from support.cluster import ON_LOOPBACK, standalone_cluster
from support.lakes import (
    CLEAN,
    PERSONAL,
    SENSITIVE,
    by_name,
    comparable,
    documents,
    results_at,
    zipped,
)
from support.processes import DEADLINE, LAKESIFT, lakesift, running, wait_for

pytestmark = [pytest.mark.extended, pytest.mark.spark]

# The two archives are expected to cost most, so they make the first batch.
LAKE = {f"{n}.zip": zipped({"a": SENSITIVE, "b": CLEAN * 3000}) for n in range(2)}
LAKE |= {"late-1.txt": PERSONAL, "late-2.txt": CLEAN}


def command_for(bucket, out, tmp_path, **settings):
    bucket.put(LAKE, "in/")
    settings = {"s3": bucket.s3 | {"timeout_seconds": DEADLINE}} | settings
    (tmp_path / "settings.yaml").write_text(json.dumps(settings))
    return [
        "scan",
        bucket.url("in"),
        "--out",
        out,
        "--config",
        tmp_path / "settings.yaml",
        "--json",
    ]


def assert_whole(bucket, out):
    source = bucket.url("in")
    unbroken = by_name([row.as_dict() for row in check(source, Settings(s3=bucket.s3))], source)
    assert comparable(documents(out, source, bucket)) == comparable(unbroken)
    results = results_at(out, bucket)
    assert not list(results.store.files(results.path("_lakesift", "work")))


@pytest.mark.parametrize("master", [None, "local[*]"], ids=["without Spark", "with Spark"])
@pytest.mark.parametrize(
    ("sent", "on_s3"), [(signal.SIGKILL, True), (signal.SIGINT, False)], ids=["kill", "ctrl-c"]
)
def test_the_same_command_carries_on(moto_bucket, tmp_path, sent, on_s3, master):
    bucket = moto_bucket
    out = bucket.url("out") if on_s3 else tmp_path / "out"
    command = command_for(bucket, out, tmp_path, run={"batch_files": 2}, spark={"master": master})
    gate = bucket.proxy.hold("GET .*/in/late-")
    with running([*LAKESIFT, *command], env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        wait_for(gate.reached.is_set, "the second batch", process)
        second = lakesift(*command)
        assert (second.returncode, "Another scan is running" in second.stderr) == (1, True)
        os.killpg(process.pid, sent)  # a terminal signals the whole group too
        _, errors = process.communicate(timeout=DEADLINE)
    gate.opened.set()
    assert process.returncode == (130 if sent == signal.SIGINT else -signal.SIGKILL), errors
    assert "Traceback" not in errors
    assert len(documents(out, bucket.url("in"), bucket)) == 6

    run = json.loads(lakesift(*command).stdout)
    assert (run["files_scanned"], run["files_unchanged"]) == (2, 2)
    runs = read_runs(results_at(out, bucket))
    assert [(run.state, run.files_scanned) for run in runs] == [("failed", 2), ("succeeded", 2)]
    assert_whole(bucket, out)


def test_a_cluster_loses_a_worker_in_mid_run(real_bucket, tmp_path):
    bucket, out = real_bucket, real_bucket.url("out")
    # The workers get their credentials from the driver, and nothing else of its surroundings.
    bare = {name: value for name, value in os.environ.items() if "_ACCESS_KEY" not in name}
    with standalone_cluster(tmp_path, env=bare) as cluster:
        spark = {"master": cluster.master, "conf": ON_LOOPBACK}
        command = command_for(bucket, out, tmp_path, spark=spark)
        # Copies would go to one task, and leave a worker idle.
        bucket.put({"1.zip": zipped({"another": SENSITIVE, "b": CLEAN * 3100})}, "in/")
        gates = [bucket.proxy.hold(rf"GET .*/in/{n}\.zip") for n in range(2)]
        with running([*LAKESIFT, *command]) as process:
            wait_for(lambda: all(g.reached.is_set() for g in gates), "both workers' reads", process)
            cluster.kill_worker(0)
            for gate in gates:
                gate.opened.set()
            output, errors = process.communicate(timeout=DEADLINE)
        assert process.returncode == 0, errors
        assert cluster.alive_workers() == 1
    assert len(bucket.proxy.seen(r"GET .*/in/\d\.zip")) == 3
    assert (json.loads(output)["state"], json.loads(output)["files_scanned"]) == ("succeeded", 4)
    assert_whole(bucket, out)

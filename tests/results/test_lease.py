import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from lakesift import LakesiftError
from lakesift.results.lease import Lease
from support.lakes import results_at


@pytest.fixture(params=["local", "moto", pytest.param("seaweedfs", marks=pytest.mark.extended)])
def results(request, tmp_path):
    if request.param == "local":
        return results_at(tmp_path)
    bucket = request.getfixturevalue("moto_bucket" if request.param == "moto" else "real_bucket")
    return results_at(bucket.url("out"), bucket)


def lease(results, run_id, seconds=20):
    return Lease(results, run_id, seconds, print)


def test_a_second_holder_is_refused_until_the_first_is_done(results):
    with lease(results, "first") as first:
        with pytest.raises(LakesiftError, match=r"Another scan is running.*run first"):
            lease(results, "second").__enter__()
        first.check()
    with lease(results, "third") as third:
        assert not third.inherited


def test_a_stalled_holder_is_replaced_and_finds_out(results):
    stalled = lease(results, "stalled", seconds=1)
    stalled._stop.set()  # as on a machine that was paused: it renews no more
    with stalled, lease(results, "next") as successor:
        assert successor.inherited
        with pytest.raises(LakesiftError, match="lost its lock"):
            stalled.check()
        successor.check()


def test_of_many_contenders_one_wins(tmp_path):
    def contend(number):
        try:
            return held.enter_context(lease(results_at(tmp_path), str(number)))
        except LakesiftError:
            return None

    with ExitStack() as held, ThreadPoolExecutor(8) as pool:
        assert sum(map(bool, pool.map(contend, range(8)))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the lease has to run out")
def test_a_dead_process_on_this_machine_frees_its_lock_at_once(tmp_path):
    script = (
        "import os, sys; from lakesift import Settings; from lakesift.results.lease import *; "
        "Lease(Results.at(sys.argv[1], Settings().s3), 'dead', 1e6, print).__enter__(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    with lease(results_at(tmp_path), "next") as successor:
        assert successor.inherited

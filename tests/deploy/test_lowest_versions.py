"""The lowest versions that lakesift accepts, Spark 3.5 among them, from LOWEST_VENV."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from lakesift import Settings
from lakesift.audit.check import check
from support.lakes import SENSITIVE, by_name, documents
from support.processes import DEADLINE
from support.submitting import ROOT

VENV = os.environ.get("LOWEST_VENV")
pytestmark = [
    pytest.mark.extended,
    pytest.mark.spark,
    pytest.mark.skipif(not VENV, reason="LOWEST_VENV is not set"),
]


def lowest(*arguments):
    # A session of this process leaves SPARK_HOME and the like behind.
    environment = {k: v for k, v in os.environ.items() if k not in ("SPARK_HOME", "PYTHONPATH")}
    command = [Path(VENV, "bin/lakesift"), *arguments]
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=DEADLINE
    )
    assert (done.returncode, "Warning" in done.stderr) == (0, False), done.stderr[-4000:]
    return done.stdout


def verdicts(rows):
    return {name: (row["status"], row["tier"], row["tags"]) for name, row in rows.items()}


@pytest.mark.parametrize("first, second", [("", "--master=local[*]"), ("--master=local[*]", "")])
def test_a_scan_a_rerun_and_a_report_agree_with_the_tested_versions(tmp_path, first, second):
    lake, out = shutil.copytree(ROOT / "examples/lake", tmp_path / "lake"), tmp_path / "out"
    for name in ("changed.txt", "gone.txt"):
        (lake / name).write_text("Nothing of note.")
    assert "--dry-run" in lowest("scan", "--help")
    lowest("scan", lake, "--out", out, *first.split())

    (lake / "changed.txt").write_text(SENSITIVE)
    (lake / "gone.txt").unlink()
    rerun = json.loads(lowest("scan", lake, "--out", out, "--json", *second.split()))
    assert (rerun["state"], rerun["files_scanned"], rerun["files_removed"]) == ("succeeded", 1, 1)
    expected = by_name([row.as_dict() for row in check(lake, Settings())], lake)
    assert verdicts(documents(out, lake)) == verdicts(expected)

    assert "Coverage" in lowest("report", out, "--html", tmp_path / "report.html")
    assert "changed.txt" in (tmp_path / "report.html").read_text("utf-8")

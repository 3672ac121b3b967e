"""What is committed, installed as a user would: in a new venv, away from the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.lakes import CLEAN, PERSONAL, SENSITIVE, write_lake

pytestmark = [pytest.mark.extended, pytest.mark.spark]
CHECKOUT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_lakesift_scans_a_folder_without_torch(tmp_path, origin):
    package = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        run("git", "clone", "--quiet", CHECKOUT, "clone", cwd=tmp_path)
        run(sys.executable, "-m", "build", "--wheel", "--outdir", ".", "clone", cwd=tmp_path)
        shutil.rmtree(tmp_path / "clone")
        (package,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv/bin/python"
    if shutil.which("uv"):  # the same result, minutes sooner
        run("uv", "pip", "install", "--python", python, package, cwd=tmp_path)
    else:
        pip = (sys.executable, "-m", "pip", "--python", python)
        run(*pip, "install", "--no-compile", package, cwd=tmp_path)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    assert not {"torch", "lib", "jobs", "tests"} & {path.name for path in packages.iterdir()}

    write_lake(tmp_path / "lake", {"a": CLEAN, "b": PERSONAL, "c": SENSITIVE})
    output = run("venv/bin/lakesift", "scan", "lake", "--out", "out", "--json", cwd=tmp_path)
    assert json.loads(output)["tier_counts"] == {"non_personal": 1, "personal": 1, "sensitive": 1}
    shutil.rmtree(tmp_path / "venv")  # a gigabyte, which pytest would keep

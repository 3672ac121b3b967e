import json

from support.lakes import CLEAN, write_lake
from support.processes import lakesift


def test_a_healthy_machine(tmp_path, moto_bucket):
    moto_bucket.put({"in/a": CLEAN})
    done = lakesift(
        *("doctor", moto_bucket.url("in"), "--out", tmp_path / "new/out", "--json"),
        env={"AWS_ENDPOINT_URL": moto_bucket.proxy.endpoint},
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"]) == (0, True)
    assert [check["name"] for check in report["checks"] if check["state"] == "ok"] == [
        *("Java", "Jars", "Tesseract", "Models", "Source", "Results")
    ]
    assert not list(tmp_path.iterdir())


def test_all_faults_are_told_at_once_with_their_cures(tmp_path, moto_bucket):
    moto_bucket.put({"in/a": CLEAN})
    moto_bucket.proxy.inject("GET .*/in/a", error=(403, "AccessDenied"))
    write_lake(tmp_path, {"documents/mine.txt": ""})
    done = lakesift(
        *("doctor", moto_bucket.url("in"), "--out", tmp_path, "--model", tmp_path),
        env={"PATH": tmp_path, "JAVA_HOME": None, "LAKESIFT_JARS": tmp_path}
        | {"AWS_ENDPOINT_URL": moto_bucket.proxy.endpoint},
    )
    assert (done.returncode, done.stderr) == (1, "")
    cures = [
        "Install Java",
        "--copy-jars",
        "apt install tesseract",
        "--model",
        "s3:GetObject",
        "new",
    ]
    for line, cure in zip(done.stdout.splitlines(), cures, strict=True):
        assert line.startswith(("failed", "warning"))
        assert cure in line

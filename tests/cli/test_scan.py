"""`lakesift scan` in a process of its own, with or without a Spark that it starts."""

import json
import os
import pty
import re
import select

import docx
import openpyxl
import pyarrow.parquet as pq
import pytest

from lakesift.results.tables.schema import RUNS
from support.lakes import CLEAN, PERSONAL, SENSITIVE, documents, write_lake, zipped
from support.processes import LAKESIFT, lakesift, running
from support.s3 import SECRET

pytestmark = pytest.mark.spark

NAME, EMAIL, IBAN = "Ottoline Vexmoor", "o.vexmoor77@gmail.com", "GB29NWBK60161331926819"
PLANTED = ["vexmoor", "ottoline", IBAN.lower(), "zanzibarite", "qx7-badge", SECRET]
LETTER = f"Dear Ms {NAME},\nyour HIV test was positive.\nE-mail: {EMAIL}\nIBAN: {IBAN}\nZanzibarite"


def plant(lake):
    write_lake(
        lake,
        {
            "letter.txt": LETTER,
            "rows.csv": f"name;email;iban\n{NAME};{EMAIL};{IBAN}\n",
            "no-header.csv": f"{NAME},{EMAIL},{IBAN}\n" * 3,
            "header-is-a-value.csv": f"week,{EMAIL}\n1,{EMAIL}\n2,{IBAN}\n",
            "keys.json": json.dumps([{EMAIL: {"iban": IBAN, "name": NAME}}]),
            "broken.json": f'{{"{EMAIL}": [{IBAN}',
            "broken.pdf": f"%PDF-1.4\n{LETTER}",
            "broken.parquet": f"PAR1{LETTER}PAR1",
            "broken.xml": f"<?xml version='1.0'?><Vexmoor>{EMAIL}</Ottoline>",
            "mail.eml": f"From: {NAME} <{EMAIL}>\nTo: {EMAIL}\nSubject: {NAME}\n\n{LETTER}",
            "nested.zip": zipped({"inner.zip": zipped({"a.txt": LETTER})}),
        },
    )
    workbook = openpyxl.Workbook()
    workbook.active.title = NAME
    for row in (["week", NAME, EMAIL], [1, EMAIL, IBAN]):
        workbook.active.append(row)
    workbook.save(lake / "sheet.xlsx")
    document = docx.Document()
    document.add_paragraph(LETTER)
    document.sections[0].header.add_paragraph(EMAIL)
    document.save(lake / "letter.docx")
    return lake


def readable_bytes(file):
    if file.suffix == ".parquet":  # compression would hide a value
        return repr(pq.read_table(file).to_pylist()).encode() + file.read_bytes()
    return file.read_bytes()


@pytest.mark.parametrize("log_level", [None, "INFO"], ids=["without Spark", "with Spark"])
def test_no_planted_value_reaches_the_results_or_the_logs(tmp_path, log_level):
    lake, out, scratch = plant(tmp_path / "lake"), tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    settings = {
        "spark": {"log_level": log_level},
        "detection": {
            "word_lists": [{"kind": "project", "words": ["Zanzibarite"]}],
            "patterns": [{"kind": "badge", "regex": "QX7-BADGE-[0-9]+"}],
        },
    }
    (tmp_path / "settings.yaml").write_text(json.dumps(settings))
    done = lakesift(
        *("scan", lake, "--out", out, "--config", tmp_path / "settings.yaml"),
        *("--json", "--run-id", "night-1", "--fail-on", "sensitive", "--fail-on", "unread"),
        env={"TMPDIR": scratch},
        cwd=scratch,
    )
    run = json.loads(done.stdout)
    assert (done.returncode, list(run), run["run_id"]) == (3, RUNS.names, "night-1")
    assert "--fail-on sensitive is tripped" in done.stderr
    assert (" INFO " in done.stderr, "Starting Spark" in done.stderr) == (bool(log_level),) * 2
    assert run["tag_counts"]["online-id"] >= 9

    places = {"the output": (done.stdout + done.stderr).encode()}
    places |= {file: readable_bytes(file) for file in out.rglob("*") if file.is_file()}
    leaks = [(p, v) for p, data in places.items() for v in PLANTED if v.encode() in data.lower()]
    assert leaks == []
    assert [file for file in scratch.rglob("*") if file.is_file()] == []


@pytest.mark.extended
def test_a_terminal_shows_a_bar_and_a_summary_and_none_of_sparks_noise(tmp_path, real_bucket):
    bucket = real_bucket
    lake = write_lake(tmp_path / "lake", {"a": CLEAN, "b": PERSONAL, "c": SENSITIVE})
    environment = os.environ | {"AWS_ENDPOINT_URL": bucket.proxy.endpoint, "TERM": "xterm"}
    ours, theirs = pty.openpty()
    command = [*LAKESIFT, "scan", lake, "--out", bucket.url("out"), "--fail-on", "unread"]
    command += ["--master", "local[*]"]
    shown = b""
    with running(command, os.ttyname(theirs), env=environment) as process:
        while (waiting := select.select([ours], [], [], 0.2)[0]) or process.poll() is None:
            shown += os.read(ours, 65536) if waiting else b""
    os.close(theirs)
    os.close(ours)
    text = re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode())
    assert process.returncode == 0, text
    assert re.search(r"━.* 3/3 files, \d+ B/\d+ B", text)
    for line in (r"sensitive +1", r"health +1", r"ok +3", r"FROM delta.`s3a://\S+/out/documents`"):
        assert re.search(line, text)
    assert not re.search("WARN|log level|incubator|Ivy", text)
    assert len(documents(bucket.url("out"), lake, bucket)) == 3


@pytest.mark.extended
def test_a_dry_run_on_jars_from_a_folder(tmp_path):
    lake = write_lake(tmp_path / "lake", {"a.txt": "12345", "README": "1"})
    assert lakesift("doctor", "--copy-jars", tmp_path / "jars").returncode == 0
    offline = {"LAKESIFT_JARS": tmp_path / "jars", "LAKESIFT_CACHE": tmp_path / "cache"}
    command = ("scan", lake, "--out", tmp_path / "out", "--dry-run", "--master", "local[1]")
    done = lakesift(*command, env=offline)
    assert re.search(r"read 2 files.*\.txt +1 +5 B\n\(none\) +1 +1 B", done.stdout, re.DOTALL)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["jars", "lake"]


@pytest.mark.extended
def test_an_unknown_master_makes_no_table(tmp_path):
    lake = write_lake(tmp_path / "lake", {"a": CLEAN})
    done = lakesift("scan", lake, "--out", tmp_path / "out", "--master", "lokal")
    assert done.returncode == 1
    assert "such as local[4]" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out/documents").exists()


@pytest.mark.extended
def test_a_small_scan_starts_spark_only_if_it_is_asked_for_and_has_work(tmp_path):
    lake = write_lake(tmp_path / "lake", {"a": CLEAN, "b": SENSITIVE})

    def scan(*more):
        command = ("scan", lake, "--out", tmp_path / "out", "--json", "--fail-on", "sensitive")
        done = lakesift(*command, *more)
        run = json.loads(done.stdout)
        return "Starting Spark" in done.stderr, run["state"], run["files_scanned"], done.returncode

    assert scan() == (False, "succeeded", 2, 3)
    assert scan("--master", "local[1]") == (False, "succeeded", 0, 3)
    (lake / "b").write_text(CLEAN)
    assert scan("--master", "local[1]") == (True, "succeeded", 1, 0)
    (lake / "a").write_text(SENSITIVE)
    assert scan() == (False, "succeeded", 1, 3)

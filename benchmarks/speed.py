"""CPU time beside an earlier release, a plain read and Presidio, on the same files.

python -m benchmarks.speed DATA --released CHECKOUT --presidio PYTHON

Start-up is left out for all. Each run is a new process, and they take turns, so that a machine
whose speed drifts treats them alike.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
import pypdfium2
from benchmarks.accuracy.common import print_table
from benchmarks.rival import analyse
from benchmarks.workloads import (
    SCANNED_PAGES,
    Documents,
    Workload,
    size_of,
    texts_of,
    workloads,
    write,
)

_RIVAL_BYTES = 60_000  # of each kind of work
_RIVAL_PIECE = 4000  # Presidio is at its fastest on small pieces of a table or log


def check_seconds(python: Path, path: Path, depth: str) -> float:
    command = [python, Path(__file__).with_name("timed_check.py"), path, depth]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # as `check` sets it
    done = subprocess.run(command, check=True, env=one_thread, stdout=DEVNULL, stderr=PIPE)
    return float(done.stderr)


def _decode_scan(path: Path) -> None:
    for page in pypdfium2.PdfDocument(path):
        for picture in page.get_objects():
            picture.get_bitmap()


def _read_json(path: Path) -> None:
    try:
        pyarrow.json.read_json(path, pyarrow.json.ReadOptions(use_threads=False))
    except pa.ArrowInvalid:  # a key's type varies
        for line in path.read_bytes().splitlines():
            json.loads(line)


_PLAIN_READS: dict[str, Callable[[Path], object]] = {
    "csv": lambda path: pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False)),
    "parquet": lambda path: pyarrow.parquet.ParquetFile(path).read(use_threads=False),
    "jsonl": _read_json,
    "pdf": _decode_scan,
}


def plain_seconds(folder: Path, form: str) -> float:
    read, started = _PLAIN_READS.get(form, Path.read_text), time.process_time()
    for path in folder.iterdir():
        read(path)
    return time.process_time() - started


def rival_rates(python: str, work: dict[str, Workload]) -> dict[str, float]:
    """Bytes a CPU-second. It reads no scans, and takes long to start, so it runs once."""
    samples = {name: _sample(one) for name, one in work.items() if one.documents}
    texts, languages = zip(*(one for sample in samples.values() for one in sample), strict=True)
    analyses = iter(analyse(python, texts, languages))
    return {
        name: size_of(sample) / sum(next(analyses).seconds for _ in sample)
        for name, sample in samples.items()
    }


def _sample(work: Workload) -> Documents:
    documents, sample = work.documents, []
    if work.form != "txt":
        starts = range(0, _RIVAL_BYTES // len(documents) + 1, _RIVAL_PIECE)
        documents = [(t[at : at + _RIVAL_PIECE], own) for at in starts for t, own in documents]
    for document in documents:
        if size_of(sample) < _RIVAL_BYTES and document[0]:
            sample.append(document)
    return sample


def measure(
    folder: Path, work: Workload, released: Path, depth: str, runs: int
) -> dict[str, float]:
    """The median CPU-seconds of each."""
    seconds = defaultdict(list)
    for _ in range(runs):
        seconds["plain"].append(plain_seconds(folder, work.form))
        seconds["released"].append(check_seconds(released / ".venv/bin/python", folder, depth))
        seconds["ours"].append(check_seconds(Path(sys.executable), folder, depth))
    return {name: median(own) for name, own in seconds.items()}


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--released", type=Path, required=True, help="a checkout after `make setup`"
    )
    parser.add_argument("--presidio", required=True, help="the Python of its environment")
    parser.add_argument("--logs", type=Path, help="a folder of your own, for a further row")
    parser.add_argument("--depth", default="standard")
    parser.add_argument("--runs", type=int, default=3, help="the median counts")
    arguments, rows = parser.parse_args(), []
    work = workloads(arguments.data)
    if arguments.logs:
        work["Own logs"] = Workload("log", texts_of(arguments.logs.iterdir()))
    rival = rival_rates(arguments.presidio, work)
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, one) in enumerate(work.items()):
            folder = write(Path(scratch, str(number)), one)
            seconds = measure(
                folder, one, arguments.released.resolve(), arguments.depth, arguments.runs
            )
            amount = size_of(one.documents) / 1e6 or SCANNED_PAGES
            rows.append(
                [
                    name,
                    f"{_figure(amount)} {'MB' if one.documents else 'pages'}",
                    _figure(rival[name] / 1e6) if name in rival else "",
                    *(_figure(amount / own) for own in seconds.values()),
                    f"{seconds['released'] / seconds['ours']:.1f}x",
                ]
            )
    header = ["Work", "Size", "Presidio", "Plain read", "Released", "lakesift", "Gain"]
    print_table("MB or pages a CPU-second", header, rows)


if __name__ == "__main__":
    main()

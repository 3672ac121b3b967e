"""CPU-seconds beside Presidio, on the same text: python -m benchmarks.speed DATA --presidio PYTHON.

Start-up is left out for both. Each run is a new process, and the two take turns, so that a machine
whose speed drifts treats both alike.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE

from benchmarks.accuracy.common import print_table
from benchmarks.rival import analyse
from benchmarks.workloads import Documents, size_of, workloads, write

_DEPTHS = ("standard", "fast")
_RIVAL_BYTES = 120_000  # in each run


def check_seconds(path: Path, depth: str) -> float:
    command = [sys.executable, "-m", "benchmarks.timed_check", str(path), depth]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # as `check` sets it
    done = subprocess.run(command, check=True, env=one_thread, stdout=DEVNULL, stderr=PIPE)
    return float(done.stderr)


def rival_rate(python: str, sample: Documents) -> float:
    texts, languages = zip(*sample, strict=True)
    return size_of(sample) / sum(one.seconds for one in analyse(python, texts, languages))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presidio", required=True, help="the Python of its environment")
    parser.add_argument("--runs", type=int, default=3, help="the median counts")
    arguments, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, documents) in enumerate(workloads(arguments.data).items()):
            folder, size = write(Path(scratch, str(number)), name, documents), size_of(documents)
            rates: dict[str, list[float]] = defaultdict(list)
            for run in range(arguments.runs):
                sample = _sample(documents, run, arguments.runs)
                rates["Presidio"].append(rival_rate(arguments.presidio, sample))
                for depth in _DEPTHS:
                    rates[depth].append(size / check_seconds(folder, depth))
            theirs = median(rates["Presidio"])
            rows.append([name, f"{len(documents):,}", f"{size / 1e6:.1f}", f"{theirs / 1e3:.1f}"])
            for ours in (median(rates[depth]) for depth in _DEPTHS):
                rows[-1] += [f"{ours / 1e3:,.0f}", f"{ours / theirs:,.1f}x"]
    header = ["Work", "Files", "MB", "Presidio", "`standard`", "Ratio", "`fast`", "Ratio"]
    print_table("kB a CPU-second", header, rows)


def _sample(documents: Documents, run: int, runs: int) -> Documents:
    if len(documents) == 1:  # Presidio is at its fastest on small pieces of a table or log
        text, language = documents[0]
        documents = [(text[at : at + 4000], language) for at in range(0, len(text), 4000)]
    sample: Documents = []
    for document in documents[run::runs]:
        if size_of(sample) >= _RIVAL_BYTES and len(sample) >= 3:
            break
        sample.append(document)
    return sample


if __name__ == "__main__":
    main()

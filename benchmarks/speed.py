"""CPU-seconds beside Presidio, on the same text: python -m benchmarks.speed DATA --presidio PYTHON.

lakesift is timed through `lakesift check`, its parser process included. Start-up is left out for
both: for lakesift by subtracting a run over a single file. Each run is a new process.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.accuracy.common import print_table
from benchmarks.rival import analyse
from benchmarks.workloads import Documents, size_of, workloads, write

_RIVAL_BYTES = 150_000  # of each kind of work


def check_seconds(path: Path, depth: str, runs: int) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [sys.executable, "-m", "lakesift", "check", "--json", "--depth", depth, str(path)]
    seconds = []
    for _ in range(runs):
        before = used()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds.append(used() - before)
    return median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presidio", required=True, help="the Python of its environment")
    parser.add_argument("--runs", type=int, default=3, help="of lakesift; the median counts")
    arguments = parser.parse_args()
    work = workloads(arguments.data)
    samples = {name: _sample(documents) for name, documents in work.items()}
    texts, languages = zip(*(one for some in samples.values() for one in some), strict=True)
    analyses, rows = iter(analyse(arguments.presidio, texts, languages)), []
    with tempfile.TemporaryDirectory() as scratch:
        one = Path(scratch, "one.txt")
        one.write_text("Ida Roth, +49 171 5550123, is on sick leave.\n")
        start_up = {depth: check_seconds(one, depth, 5) for depth in ("standard", "fast")}
        for number, (name, documents) in enumerate(work.items()):
            folder, size = write(Path(scratch, str(number)), name, documents), size_of(documents)
            theirs = size_of(samples[name]) / sum(next(analyses).seconds for _ in samples[name])
            rows.append([name, f"{len(documents):,}", f"{size / 1e6:.1f}", f"{theirs / 1e3:.1f}"])
            for depth, fixed in start_up.items():
                ours = size / (check_seconds(folder, depth, arguments.runs) - fixed)
                rows[-1] += [f"{ours / 1e3:,.0f}", f"{ours / theirs:,.1f}x"]
    header = ["Work", "Files", "MB", "Presidio", "`standard`", "Ratio", "`fast`", "Ratio"]
    print_table("kB a CPU-second", header, rows)
    print("\nStart-up, CPU-seconds:", *(f"{depth} {s:.1f}" for depth, s in start_up.items()))


def _sample(documents: Documents) -> Documents:
    if len(documents) == 1:  # Presidio is at its fastest on small pieces of a table or log
        text, language = documents[0]
        return [(text[start : start + 4000], language) for start in range(0, 60_000, 4000)]
    sample: Documents = []
    for document in documents:
        if size_of(sample) < _RIVAL_BYTES or len(sample) < 4:
            sample.append(document)
    return sample


if __name__ == "__main__":
    main()

"""How much faster one big CSV file is scanned on two cores than on one, and in how much memory.

    python benchmarks/big_file.py [--gb 3] [--folder DIR]

Each scan is the command line's, on Spark, and pinned to its cores, so this needs Linux and a quiet
machine. Start-up is the time of the same command for a file of a few rows, and is taken off.
Memory is the peak resident size of the largest Python process: a worker or its parser.
The exit code is 1 if two cores are less than 1.6 times as fast, or the rows differ.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from memory import MB, write_csv

from lakesift.results.folder import Results
from lakesift.settings.running import S3

WANTED = 1.6
OF_THE_RUN = ["run_id", "scanned_at", "tier_changed_run_id"]


def largest_python(mark):
    """In megabytes, among the processes whose environment has the mark."""
    peak = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            status = (process / "status").read_text()
            if "java" not in status.split("\n")[0] and mark in (process / "environ").read_bytes():
                peak = max(peak, int(status.split("VmHWM:")[1].split()[0]))
    return peak / 1024


def timed_scan(source, out, cores):
    """Seconds, and peak memory."""
    own = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "-m", "lakesift", "scan", source, "--out", out]
    started, peak = time.monotonic(), 0.0
    with subprocess.Popen(
        [*command, "--master", f"local[{cores}]", "--json"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"BENCHMARKED": str(out)},
        preexec_fn=lambda: os.sched_setaffinity(0, own),
    ) as scan:
        while scan.returncode is None:
            peak = max(peak, largest_python(f"BENCHMARKED={out}".encode()))
            with suppress(subprocess.TimeoutExpired):
                _, errors = scan.communicate(timeout=1)
    if scan.returncode:
        sys.exit(errors.decode())
    return time.monotonic() - started, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--gb", type=float, default=3)
    parser.add_argument("--folder", help="where to write the file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        folder, seconds, rows = Path(name), [], []
        big, tiny = folder / "big.csv", folder / "tiny.csv"
        write_csv(big, options.gb * 1e9)
        with big.open("rb") as file:
            tiny.write_bytes(b"".join(file.readlines(10_000)))
        size = big.stat().st_size / MB
        print(f"{size:,.0f} MB\ncores  seconds  start-up   MB/s  peak MB")
        for cores in (1, 2):
            start_up, _ = timed_scan(tiny, folder / f"tiny-{cores}", cores)
            whole, peak = timed_scan(big, out := folder / f"big-{cores}", cores)
            seconds.append(own := whole - start_up)
            rows.append(Results.at(out, S3()).read("documents").drop(OF_THE_RUN))
            print(f"{cores:5} {whole:8.1f} {start_up:9.1f} {size / own:6.1f} {peak:8.0f}")
    gain, same = seconds[0] / seconds[1], rows[0].to_pylist() == rows[1].to_pylist()
    print(f"Two cores are {gain:.2f} times as fast. The rows {'agree' if same else 'DIFFER'}.")
    return int(gain < WANTED or not same)


if __name__ == "__main__":
    sys.exit(main())

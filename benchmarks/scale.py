"""How a scan scales: `python benchmarks/scale.py [speed] [--small 20000] [--large 200000]`.

`rerun` measures only the larger lake's scans. `memory` scans 100,000 and a million one-line files.

Needs Linux, and two cores that do nothing else. Every figure is of the real command, with all of
its processes. "Start-up aside" subtracts the same command's run on a lake of a hundred files, for
which Spark has to be asked for.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from lakesift import Settings

FIRST = ["Imogen", "Tobias", "Marlene", "Priya", "Jonas", "Amara", "Felix", "Greta", "Omar", "Lena"]
LAST = ["Thackeray", "Quennell", "Brandt", "Okafor", "Lindner", "Marsh", "Vogel", "Rahman", "Kranz"]
THINGS = ["pump", "valve", "filter", "invoice", "shipment", "contract", "schedule", "boiler", "van"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
ILLNESSES = ["diabetes", "asthma", "depression", "epilepsy", "arthritis"]
TINY = 100


@dataclass(frozen=True)
class Measure:
    wall: float
    cpu: float
    python_mb: float  # the driver's peak
    jvm_mb: float
    workers_mb: float  # all other processes together
    output: str


def document(chance: random.Random, number: int) -> tuple[str, str]:
    """An extension, and a text of some 500 bytes that no other file has."""
    first, last = chance.choice(FIRST), chance.choice(LAST)
    mail = f"{first}.{last}{number}@gmail.com".lower()
    prose = " ".join(
        f"The {chance.choice(THINGS)} {chance.randrange(10**5)} is checked on {chance.choice(DAYS)}"
        f", together with the {chance.choice(THINGS)}."
        for _ in range(chance.randint(3, 9))
    )
    kind = chance.random()
    if kind < 0.5:
        return "txt", f"Report {number}\n\n{prose}\n"
    if kind < 0.7:
        return "txt", f"Dear {first} {last},\n\n{prose}\n\nWe will write to {mail}.\n"
    if kind < 0.8:
        fact = f"{first} {last} has been treated for {chance.choice(ILLNESSES)} since {number}."
        return "txt", f"Note on {first} {last} ({mail})\n\n{fact}\n{prose}\n"
    if kind < 0.9:
        return "json", json.dumps({"order": number, "email": mail, "remark": prose})
    rows = (f"{number}-{n},{chance.choice(THINGS)},{chance.random():.3f}\n" for n in range(20))
    return "csv", "id,item,price\n" + "".join(rows)


def one_line(chance: random.Random, number: int) -> tuple[str, str]:
    return "txt", f"The {chance.choice(THINGS)} {number} is checked on {chance.choice(DAYS)}.\n"


def make_lake(
    folder: Path, files: int, content: Callable[[random.Random, int], tuple[str, str]] = document
) -> Path:
    chance = random.Random(files)
    for number in range(files):
        extension, text = content(chance, number)
        file = folder / f"{number // 10_000}/{number // 500}/{number}.{extension}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return folder


def measure(label: str, cores: int, *arguments: object) -> Measure:
    """Samples the process tree, as `time` misses Spark's Python workers."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    cpu: dict[int, float] = {}
    python_mb = jvm_mb = workers_mb = 0.0
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        command = psutil.Popen(
            [sys.executable, "-m", "lakesift", *map(str, arguments), "--json"],
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while True:
            others_mb = 0.0
            with suppress(psutil.Error):
                for process in [command, *command.children(recursive=True)]:
                    with suppress(psutil.Error), process.oneshot():
                        cpu[process.pid] = sum(process.cpu_times()[:2])
                        megabytes = process.memory_info().rss / 1e6
                        if process is command:
                            python_mb = max(python_mb, megabytes)
                        elif process.name() == "java":
                            jvm_mb = max(jvm_mb, megabytes)
                        else:
                            others_mb += megabytes
            workers_mb = max(workers_mb, others_mb)
            with suppress(subprocess.TimeoutExpired):
                command.communicate(timeout=0.25)
                break
        output.seek(0)
        errors.seek(0)
        if command.returncode:
            raise SystemExit(errors.read())
        seconds = time.monotonic() - started, sum(cpu.values())
        found = Measure(*seconds, python_mb, jvm_mb, workers_mb, output.readline())
    print(
        f"{label:<30}{found.wall:8.1f} s{found.cpu:8.1f} CPU-s   driver: Python "
        f"{found.python_mb:.0f} MB, JVM {found.jvm_mb:.0f} MB; workers {found.workers_mb:.0f} MB",
        flush=True,
    )
    return found


def reruns(lake: Path, files: int, depth: str) -> tuple[Measure, dict[str, str]]:
    """The first scan, and what later ones take of it."""
    command = ("scan", lake, "--out", f"{lake}-results", "--depth", depth)
    first, rerun = (measure(f"{label} {files:,}", 2, *command) for label in ("scan", "rerun"))
    for file in random.Random(0).sample(sorted(lake.glob("*/*/*.txt")), files // 100):
        file.write_text(f"{file.read_text()}Seen again.\n")
    nightly = measure(f"1% changed {files:,}", 2, *command)
    return first, {
        name: f"opens {json.loads(later.output)['files_scanned']:,}, "
        f"{later.wall / first.wall:.1%} of the time, {later.cpu / first.cpu:.1%} of the CPU"
        for name, later in (
            (f"Rerun of {files:,} files (opens none, <= 10%)", rerun),
            ("Rerun after 1% of them have changed", nightly),
        )
    }


def memory_growth(small: Measure, large: Measure) -> dict[str, str]:
    both = (large.python_mb + large.jvm_mb) / (small.python_mb + small.jvm_mb) - 1
    python, workers = large.python_mb / small.python_mb - 1, large.workers_mb / small.workers_mb - 1
    return {
        "Driver memory, Python and JVM (within 30%)": f"{both:+.0%}; Python alone {python:+.0%}",
        "Workers' memory": f"{workers:+.0%}",
    }


def speed(folder: Path, small: int, large: int, depth: str) -> dict[str, str]:
    def scan(files: int, cores: int) -> Measure:
        out, master = folder / f"results-{files}-{cores}", f"local[{cores}]"
        options = ("--out", out, "--depth", depth, "--master", master)
        return measure(f"scan {files:,} on {cores}", cores, "scan", lakes[files], *options)

    def check(files: int) -> Measure:
        return measure(f"check {files:,}", 2, "check", lakes[files], "--depth", depth)

    lakes = {n: make_lake(folder / f"lake-{n}", n) for n in (TINY, small, large)}
    start_one, start_two, start_check = scan(TINY, 1), scan(TINY, 2), check(TINY)
    one, two, checked = scan(small, 1), scan(small, 2), check(large)
    first, later = reruns(lakes[large], large, depth)
    growth = (first.wall - start_two.wall) / (two.wall - start_two.wall)
    return {
        "2 cores against 1, start-up aside (>= 1.6x)": (
            f"{(one.wall - start_one.wall) / (two.wall - start_two.wall):.2f}x"
        ),
        "CPU of scan against check, start-up aside (<= 1.25x)": (
            f"{(first.cpu - start_two.cpu) / (checked.cpu - start_check.cpu):.2f}x"
        ),
        **later,
        f"Time for {large / small:g} times the files (at most linear)": (
            f"{first.wall / two.wall:.1f}x; start-up aside {growth:.1f}x"
        ),
        **memory_growth(two, first),
    }


def rerun(folder: Path, _: int, large: int, depth: str) -> dict[str, str]:
    return reruns(make_lake(folder / "lake", large), large, depth)[1]


def memory(folder: Path, small: int, large: int, depth: str) -> dict[str, str]:
    def scan(files: int) -> Measure:
        lake = make_lake(folder / f"lake-{files}", files, one_line)
        options = ("--out", f"{lake}-results", "--depth", depth)
        return measure(f"scan {files:,}", 2, "scan", lake, *options)

    return memory_growth(scan(small), scan(large))


# With the numbers of files that each takes unless told.
PARTS = {
    "speed": (speed, 20_000, 200_000),
    "rerun": (rerun, TINY + 1, 200_000),
    "memory": (memory, 100_000, 1_000_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, default="speed")
    parser.add_argument("--small", type=int, help="files in the smaller lake")
    parser.add_argument("--large", type=int, help="files in the larger lake")
    parser.add_argument("--depth", default=Settings().depth, help="as for a scan")
    parser.add_argument("--folder", help="where the lakes are made; default: the temporary folder")
    options = parser.parse_args()
    part, small, large = PARTS[options.part]
    small, large = options.small or small, options.large or large
    if not TINY < small < large:
        parser.error(f"--small must lie between {TINY} and --large")
    if (load := os.getloadavg()[0]) > 0.5:
        print(f"The load is {load:.1f}, so trust only the CPU-seconds.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "lakesift", "doctor"], check=True, capture_output=True)
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        rows = part(Path(folder), small, large, options.depth)
    print()
    for name, value in rows.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()

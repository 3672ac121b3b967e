"""How a scan scales: `python benchmarks/scale.py [--small 20000] [--large 200000]`.

Needs Linux, and two cores that do nothing else. Every figure is of the real command, with all of
its processes. "Start-up aside" subtracts the same command's run on a lake of a hundred files.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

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


def make_lake(folder: Path, files: int) -> Path:
    chance = random.Random(files)
    for number in range(files):
        extension, text = document(chance, number)
        file = folder / f"{number // 10_000}/{number // 500}/{number}.{extension}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return folder


def measure(label: str, cores: int, *arguments: object) -> Measure:
    """Samples the process tree, as `time` misses Spark's Python workers."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    cpu: dict[int, float] = {}
    python_mb = jvm_mb = 0.0
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        command = psutil.Popen(
            [sys.executable, "-m", "lakesift", *map(str, arguments), "--json"],
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while True:
            with suppress(psutil.Error):
                for process in [command, *command.children(recursive=True)]:
                    with suppress(psutil.Error), process.oneshot():
                        cpu[process.pid] = sum(process.cpu_times()[:2])
                        megabytes = process.memory_info().rss / 1e6
                        if process is command:
                            python_mb = max(python_mb, megabytes)
                        elif process.name() == "java":
                            jvm_mb = max(jvm_mb, megabytes)
            with suppress(subprocess.TimeoutExpired):
                command.communicate(timeout=0.25)
                break
        output.seek(0)
        errors.seek(0)
        if command.returncode:
            raise SystemExit(errors.read())
        found = Measure(
            time.monotonic() - started, sum(cpu.values()), python_mb, jvm_mb, output.readline()
        )
    print(
        f"{label:<30}{found.wall:8.1f} s{found.cpu:8.1f} CPU-s   driver: Python "
        f"{found.python_mb:.0f} MB, JVM {found.jvm_mb:.0f} MB",
        flush=True,
    )
    return found


def compare(folder: Path, small: int, large: int) -> None:
    def scan(files: int, cores: int, label: str = "scan") -> Measure:
        out = folder / f"results-{files}-{cores}"
        label = f"{label} {files:,} on {cores}"
        return measure(label, cores, "scan", lakes[files], "--out", out)

    def check(files: int) -> Measure:
        return measure(f"check {files:,}", 2, "check", lakes[files])

    lakes = {n: make_lake(folder / f"lake-{n}", n) for n in (TINY, small, large)}
    subprocess.run([sys.executable, "-m", "lakesift", "doctor"], check=True, capture_output=True)
    start_one, start_two, start_check = scan(TINY, 1), scan(TINY, 2), check(TINY)
    one, two, checked = scan(small, 1), scan(small, 2), check(large)
    first, rerun = scan(large, 2), scan(large, 2, "rerun")
    changed = random.Random(0).sample(sorted(lakes[large].glob("*/*/*.txt")), large // 100)
    for file in changed:
        file.write_text(f"{file.read_text()}Seen again.\n")
    nightly = scan(large, 2, "1% changed")

    growth = (first.wall - start_two.wall) / (two.wall - start_two.wall)
    memory = (first.python_mb + first.jvm_mb) / (two.python_mb + two.jvm_mb) - 1
    rows = {
        "2 cores against 1, start-up aside (>= 1.6x)": (
            f"{(one.wall - start_one.wall) / (two.wall - start_two.wall):.2f}x"
        ),
        "CPU of scan against check, start-up aside (<= 1.25x)": (
            f"{(first.cpu - start_two.cpu) / (checked.cpu - start_check.cpu):.2f}x"
        ),
        f"Rerun of {large:,} files (opens none, <= 10%)": (
            f"opens {json.loads(rerun.output)['files_scanned']}, {rerun.wall / first.wall:.1%} of "
            f"the time, {rerun.cpu / first.cpu:.1%} of the CPU"
        ),
        "Rerun after 1% of them have changed": (
            f"opens {json.loads(nightly.output)['files_scanned']:,}, "
            f"{nightly.wall / first.wall:.1%} of the time"
        ),
        f"Time for {large / small:g} times the files (at most linear)": (
            f"{first.wall / two.wall:.1f}x; start-up aside {growth:.1f}x"
        ),
        "Driver memory, Python and JVM (within 30%)": (
            f"{memory:+.0%}; Python alone {first.python_mb / two.python_mb - 1:+.0%}"
        ),
    }
    print()
    for name, value in rows.items():
        print(f"| {name} | {value} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=20_000, help="files in the smaller lake")
    parser.add_argument("--large", type=int, default=200_000, help="files in the larger lake")
    parser.add_argument("--folder", help="where the lakes are made; default: the temporary folder")
    options = parser.parse_args()
    if not TINY < options.small < options.large:
        parser.error(f"--small must lie between {TINY} and --large")
    if (load := os.getloadavg()[0]) > 0.5:
        print(f"The load is {load:.1f}, so trust only the CPU-seconds.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        compare(Path(folder), options.small, options.large)


if __name__ == "__main__":
    main()

"""What tables' metadata costs a scan: `python benchmarks/lakehouse.py [--tables 1000]`.

It scans Delta tables, and then the same data files without their logs. Figures are CPU-seconds of
the real command, with all of its processes. "Start-up aside" subtracts a scan of one small table.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake
from scale import FIRST, ILLNESSES, LAST, THINGS, Measure, measure


def rows_of(number: int, count: int, files: int) -> pa.Table:
    """Of things, of customers or of patients, by turns."""
    chance, ids = random.Random(number), range(number * count, (number + 1) * count)
    columns = {
        "id": list(ids),
        "batch": [n % files for n in ids],
        "item": chance.choices(THINGS, k=count),
        "price": [round(chance.uniform(1, 500), 2) for _ in ids],
    }
    if number % 3:
        names = [f"{chance.choice(FIRST)} {chance.choice(LAST)}" for _ in ids]
        mails = (
            f"{name.replace(' ', '.')}{n}@gmail.com" for name, n in zip(names, ids, strict=True)
        )
        columns |= {"full_name": names, "email": [mail.lower() for mail in mails]}
    if number % 3 == 2:
        columns["diagnosis"] = chance.choices(ILLNESSES, k=count)
    return pa.table(columns)


def make_lake(folder: Path, tables: int, files: int, rows: int, commits: int) -> Path:
    for number in range(tables):
        table = rows_of(number, files * rows, files).sort_by("batch")
        step = -(-files // commits) * rows
        for start in range(0, len(table), step):
            part = table[start : start + step]
            write_deltalake(folder / f"t{number}", part, mode="append", partition_by=["batch"])
    return folder


def compare(folder: Path, tables: int, files: int, rows: int, commits: int) -> None:
    def scan(label: str, lake: Path) -> Measure:
        return measure(label, 2, "scan", lake, "--out", f"{lake}-results", "--master", "local[2]")

    tiny = make_lake(folder / "tiny", 1, 2, rows, 1)
    lake = make_lake(folder / "tables", tables, files, rows, commits)
    bare = folder / "bare"
    shutil.copytree(lake, bare, copy_function=os.link, ignore=shutil.ignore_patterns("_delta_log"))
    subprocess.run([sys.executable, "-m", "lakesift", "doctor"], check=True, capture_output=True)
    start, without = scan("start-up", tiny), scan("without metadata", bare)
    first, rerun = scan("with metadata", lake), scan("rerun", lake)

    found = DeltaTable(f"{lake}-results/datasets").to_pandas(engine="datafusion")
    assert [*found["layout"]] == ["delta"] * tables and {*found["live_rows"]} == {files * rows}
    print(f"\n{tables:,} tables of {files} files, each of {rows} rows, in {commits} commits")
    print(
        f"| CPU with metadata against without (<= 1.3x) | {first.cpu / without.cpu:.2f}x; start-up "
        f"aside {(first.cpu - start.cpu) / (without.cpu - start.cpu):.2f}x |\n"
        f"| Unchanged rerun (reads no file) | reads {json.loads(rerun.output)['files_scanned']}, "
        f"{rerun.cpu / first.cpu:.1%} of the CPU |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--files", type=int, default=100, help="in each table")
    parser.add_argument("--rows", type=int, default=200, help="in each file")
    parser.add_argument("--commits", type=int, default=5, help="that write each table")
    parser.add_argument("--folder", help="where the lakes are made; default: the temporary folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        compare(Path(folder), options.tables, options.files, options.rows, options.commits)


if __name__ == "__main__":
    main()

"""CPU-seconds beside Presidio, on the same text: python -m benchmarks.speed DATA --presidio PYTHON.

lakesift is timed through `lakesift check`, its parser process included. Start-up is left out for
both: for lakesift by subtracting a run over a single file. No document is read twice.
"""

import argparse
import csv
import io
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
from benchmarks.accuracy.common import print_table
from benchmarks.rival import analyse

from lakesift.training.recipe.data import read_rows

_RIVAL_BYTES = 150_000  # of each kind of work
_GIVEN = [
    "Anna",
    "Bernd",
    "Clara",
    "Deniz",
    "Emil",
    "Farah",
    "Greta",
    "Hugo",
    "Ines",
    "Jonas",
    "Karin",
    "Luis",
    "Mia",
    "Noah",
    "Olga",
]
_STEMS = [
    "Ahl",
    "Berg",
    "Dorn",
    "Eich",
    "Falk",
    "Grün",
    "Hall",
    "Kirch",
    "Lind",
    "Mohr",
    "Nord",
    "Rosen",
    "Stein",
    "Thal",
    "Wald",
]
_ENDINGS = ["mann", "er", "feld", "bach", "ner", "huber", "meier", "son", "ley", "ford"]


def short_prose(data: Path) -> list[tuple[str, str]]:
    names = ("contextual_anonymizer_all", "pii_anon_test_clinical", "pii_anon_test_legal")
    rows = [row for name in names for row in read_rows(data / f"documents/train/{name}.jsonl.gz")]
    texts = {row["text"]: row["lang"] for row in rows if row["lang"] in ("en", "de")}
    return random.Random(0).sample(sorted(texts.items()), 3000)


def long_prose(data: Path) -> list[tuple[str, str]]:
    """Laws, leaflets and policies, each with a named contact, so that every passage can matter."""
    documents = []
    for name in ("gesetze_all", "medquad_all", "site_policy_all"):
        text = ""
        for row in read_rows(data / f"documents/train/{name}.jsonl.gz"):
            text += row["text"] + "\n\n"
            if len(text) > 100_000:
                documents.append((f"{text}Contact: Ida Roth, +49 171 5550123\n", row["lang"]))
                text = ""
    random.Random(0).shuffle(documents)
    return documents


def table_text(rows: int) -> str:
    rng, out = random.Random(0), io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["order", "date", "customer", "email", "phone", "sku", "amount", "status"])
    for number in range(rows):
        given, last = rng.choice(_GIVEN), rng.choice(_STEMS) + rng.choice(_ENDINGS)
        writer.writerow(
            [
                10_000_000 + number,
                f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
                f"{given} {last}",
                f"{given}.{last}{rng.randrange(9999)}@talwerk-pumpen.de".lower().replace("ü", "ue"),
                f"+49 171 {rng.randrange(10**6, 10**7)}",
                f"SKU-{rng.randrange(10**5):05}",
                f"{rng.uniform(1, 900):.2f}",
                rng.choice(["open", "paid", "shipped", "returned"]),
            ]
        )
    return out.getvalue()


def log_lines(count: int) -> Iterator[str]:
    rng = random.Random(0)
    for number in range(count):
        event = rng.choice(
            [
                f"GET /api/orders/{rng.randrange(10**6)} 200 {rng.randrange(900)}ms",
                f"cache miss for key {rng.getrandbits(48):012x}, loading from store",
                f"worker {rng.randrange(16)} finished batch of {rng.randrange(5000)} records",
                f"connection from 10.2.{rng.randrange(255)}.{rng.randrange(255)} closed",
            ]
            if rng.random() > 0.02
            else [f"login by {rng.choice(_GIVEN).lower()}.{rng.choice(_STEMS).lower()}@web.de"]
        )
        clock = f"{number // 36000 % 24:02}:{number // 600 % 60:02}:{number // 10 % 60:02}"
        yield f"2025-03-04 {clock}.{rng.randrange(1000):03} INFO [shop.http] {event}\n"


def check_seconds(path: Path, depth: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [sys.executable, "-m", "lakesift", "check", "--json", "--depth", depth, str(path)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presidio", required=True, help="the Python of its environment")
    arguments = parser.parse_args()
    table = table_text(400_000)
    work = {
        "Short prose": short_prose(arguments.data),
        "Long prose": long_prose(arguments.data),
        "CSV": [(table, "en")],
        "Parquet, counted as its CSV": [(table, "en")],
        "Logs": [("".join(log_lines(300_000)), "en")],
    }
    samples = {name: _sample(documents) for name, documents in work.items()}
    texts, languages = zip(
        *(document for some in samples.values() for document in some), strict=True
    )
    analyses, rows = iter(analyse(arguments.presidio, texts, languages)), []
    with tempfile.TemporaryDirectory() as scratch:
        one = Path(scratch, "one.txt")
        one.write_text("Ida Roth, +49 171 5550123, is on sick leave.\n")
        start_up = {d: min(check_seconds(one, d) for _ in range(2)) for d in ("standard", "fast")}
        for number, (name, documents) in enumerate(work.items()):
            folder = Path(scratch, str(number))
            _write(folder, documents, parquet=name.startswith("Parquet"))
            theirs = _size(samples[name]) / sum(next(analyses).seconds for _ in samples[name])
            rows.append([name, f"{_size(documents) / 1e6:.1f} MB", f"{theirs / 1e3:.1f}"])
            for depth, fixed in start_up.items():
                ours = _size(documents) / (check_seconds(folder, depth) - fixed)
                rows[-1] += [f"{ours / 1e3:,.0f}", f"{ours / theirs:.1f}x"]
    header = ["Work", "Size", "Presidio", "`standard`", "Ratio", "`fast`", "Ratio"]
    print_table("kB a CPU-second", header, rows)


def _sample(documents: list[tuple[str, str]]) -> list[tuple[str, str]]:
    if len(documents) == 1:  # Presidio is at its fastest on small pieces of a table or log
        text, language = documents[0]
        return [(text[start : start + 4000], language) for start in range(0, 60_000, 4000)]
    sample: list[tuple[str, str]] = []
    for document in documents:
        if _size(sample) < _RIVAL_BYTES or len(sample) < 4:
            sample.append(document)
    return sample


def _size(documents: list[tuple[str, str]]) -> int:
    return sum(len(text.encode()) for text, _ in documents)


def _write(folder: Path, documents: list[tuple[str, str]], parquet: bool) -> None:
    folder.mkdir()
    for number, (text, _) in enumerate(documents):
        if parquet:
            as_written = pyarrow.csv.ConvertOptions(column_types={"phone": pyarrow.string()})
            table = pyarrow.csv.read_csv(io.BytesIO(text.encode()), convert_options=as_written)
            pyarrow.parquet.write_table(table, folder / f"{number}.parquet")
        else:
            (folder / f"{number}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    main()

"""The text that speed is measured on. No document occurs twice."""

import csv
import io
import random
from collections.abc import Iterator
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet

from lakesift.training.recipe.data import read_rows

Documents = list[tuple[str, str]]  # text and language

_GIVEN = "Anna Bernd Clara Deniz Emil Farah Greta Hugo Ines Jonas Karin Luis Mia Noah Olga".split()  # noqa: SIM905
_STEMS = "Ahl Berg Dorn Eich Falk Grün Hall Kirch Lind Mohr Nord Rosen Stein Thal Wald".split()  # noqa: SIM905
_ENDINGS = ["mann", "er", "feld", "bach", "ner", "huber", "meier", "son", "ley", "ford"]


def workloads(data: Path) -> dict[str, Documents]:
    """The models were trained on parts of the sources that are not called unseen."""
    table = [(table_text(800_000), "en")]
    return {
        "Short prose": short_prose(data, "contextual_anonymizer", "pii_anon_test_[cl]"),
        "Short prose, unseen": short_prose(data, "german_case_files", "synthetic_cvs", "tab"),
        "Long prose": long_prose(data, "gesetze", "medquad", "site_policy"),
        "Long prose, unseen": long_prose(data, "factbook", "party", "swiss_job_ads", "skillspan"),
        "CSV": table,
        "Parquet, counted as its CSV": table,
        "Logs": [("".join(log_lines(300_000)), "en")],
    }


def size_of(documents: Documents) -> int:
    return sum(len(text.encode()) for text, _ in documents)


def write(folder: Path, name: str, documents: Documents) -> Path:
    folder.mkdir()
    for number, (text, _) in enumerate(documents):
        if name.startswith("Parquet"):
            as_written = pyarrow.csv.ConvertOptions(column_types={"phone": pyarrow.string()})
            table = pyarrow.csv.read_csv(io.BytesIO(text.encode()), convert_options=as_written)
            pyarrow.parquet.write_table(table, folder / f"{number}.parquet")
        else:
            (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


def short_prose(data: Path, *sources: str) -> Documents:
    documents = [document for source in sources for document in _documents(data, source)]
    return random.Random(0).sample(documents, len(documents))


def long_prose(data: Path, *sources: str) -> Documents:
    """Each has a named contact, so that every passage can matter."""
    documents = []
    for source in sources:
        joined = ""
        for text, language in _documents(data, source):
            joined += text + "\n\n"
            if len(joined) > 100_000:
                documents.append((f"{joined}Contact: Ida Roth, +49 171 5550123\n", language))
                joined = ""
    return random.Random(0).sample(documents, len(documents))


def _documents(data: Path, source: str) -> Documents:
    paths = sorted(data.glob(f"documents/*/{source}*.jsonl.gz"))
    if not paths:
        raise SystemExit(f"{data} has no documents of {source}")
    rows = (row for path in paths for row in read_rows(path) if row["lang"] in ("en", "de"))
    return list({row["text"]: row["lang"] for row in rows}.items())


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

"""The text that speed is measured on. No document occurs twice."""

import csv
import io
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow.csv
import pyarrow.parquet
from benchmarks.json_lines import analytics_events, application_logs, mixed_records
from benchmarks.ocr import write_scan

from lakesift.training.recipe.data import read_rows

Documents = list[tuple[str, str]]  # text and language
SCANNED_PAGES = 3

_GIVEN = "Anna Bernd Clara Deniz Emil Farah Greta Hugo Ines Jonas Karin Luis Mia Noah Olga".split()  # noqa: SIM905
_STEMS = "Ahl Berg Dorn Eich Falk Grün Hall Kirch Lind Mohr Nord Rosen Stein Thal Wald".split()  # noqa: SIM905
_ENDINGS = ["mann", "er", "feld", "bach", "ner", "huber", "meier", "son", "ley", "ford"]
_REAL_SOURCES = (
    *("enron", "state_department_mail", "cfpb_complaints", "congress_press", "wikinews"),
    *("ubuntu_support_chat", "de_codefor_blog", "de_law_office_letters", "de_smartdata_news"),
)
_LONGEST_SHORT, _OF_EACH_SOURCE = 4000, 60


class Workload(NamedTuple):
    form: Literal["csv", "parquet", "jsonl", "log", "txt", "pdf"]
    documents: Documents  # for scans, none
    turned: int = 0  # degrees


def workloads(data: Path) -> dict[str, Workload]:
    """The models were trained on parts of the sources that are not called unseen."""
    table, real = [(table_text(800_000), "en")], data / "real-tables/files"
    records = application_logs(80_000), analytics_events(30_000), mixed_records(60_000)
    return {
        "CSV": Workload("csv", table),
        "Parquet, counted as its CSV": Workload("parquet", table),
        "A shop's log": Workload("log", [("".join(log_lines(300_000)), "en")]),
        "An access log": Workload("log", [("".join(access_lines(40_000)), "en")]),
        "Small real logs": Workload("log", texts_of(real.glob("*.log")) + system_logs(data)),
        "JSON lines": Workload("jsonl", [(text, "en") for text in records]),
        "Small real JSON lines": Workload(
            "jsonl", texts_of([*real.glob("*.ndjson"), *real.glob("*.jsonl")])
        ),
        "Long prose": Workload("txt", long_prose(data, "gesetze", "medquad", "site_policy")),
        "Short prose": Workload(
            "txt", short_prose(data, "contextual_anonymizer", "pii_anon_test_[cl]")[:1500]
        ),
        "Short real prose": Workload("txt", real_prose(data)),
        "Scans at 300 dpi": Workload("pdf", []),
        "The same, sideways": Workload("pdf", [], turned=90),
    }


def size_of(documents: Documents) -> int:
    return sum(len(text.encode()) for text, _ in documents)


def write(folder: Path, work: Workload) -> Path:
    folder.mkdir()
    if work.form == "pdf":
        write_scan(folder / "scan.pdf", SCANNED_PAGES, angle=work.turned)
    for number, (text, _) in enumerate(work.documents):
        path = folder / f"{number}.{work.form}"
        if work.form == "parquet":
            as_written = pyarrow.csv.ConvertOptions(column_types={"phone": pyarrow.string()})
            table = pyarrow.csv.read_csv(io.BytesIO(text.encode()), convert_options=as_written)
            pyarrow.parquet.write_table(table, path)
        else:
            path.write_text(text, "utf-8")
    return folder


def texts_of(paths: Iterable[Path]) -> Documents:
    return [(path.read_text("utf-8", "replace"), "en") for path in sorted(paths)]


def system_logs(data: Path) -> Documents:
    """About a hundred lines of each of Loghub's systems."""
    logs: dict[str, str] = defaultdict(str)
    for row in read_rows(data / "topics/eval_only/loghub.jsonl.gz"):
        logs[row["source_label"]] += row["text"] + "\n"
    return [(text, "en") for text in logs.values()]


def real_prose(data: Path) -> Documents:
    """Mails, complaints, chats, news and letters."""
    rng, documents = random.Random(0), []
    for source in _REAL_SOURCES:
        rows = read_rows(data / f"real/unlabelled/{source}.jsonl.gz")
        short = {row["text"]: row["lang"] for row in rows if len(row["text"]) < _LONGEST_SHORT}
        documents += rng.sample([*short.items()], min(len(short), _OF_EACH_SOURCE))
    return rng.sample(documents, len(documents))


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


def access_lines(count: int) -> Iterator[str]:
    """Visits of a few requests each, from public addresses."""
    rng = random.Random(0)
    systems = (
        "Windows NT 10.0; Win64; x64",
        "Macintosh; Intel Mac OS X 10_15_7",
        "Linux; Android 14",
    )
    for number in range(count):
        if number == 0 or rng.random() < 0.15:
            visitor = ".".join(str(rng.randrange(11, 99)) for _ in range(4))
            browser = f"Mozilla/5.0 ({rng.choice(systems)}) Chrome/{rng.randrange(99, 133)}.0.0.0"
        path = rng.choice(
            [
                f"/product/{rng.randrange(10**5)}",
                f"/static/{rng.choice(_STEMS[:5]).lower()}.{rng.getrandbits(32):08x}.js",
                f"/search?q={rng.choice(_ENDINGS)}&page={rng.randrange(1, 12)}",
            ]
        )
        clock = f"04/Mar/2025:{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}"
        answer = f"{rng.choice([200, 200, 304, 404])} {rng.randrange(40_000)}"
        yield f'{visitor} - - [{clock} +0100] "GET {path} HTTP/1.1" {answer} "-" "{browser}"\n'

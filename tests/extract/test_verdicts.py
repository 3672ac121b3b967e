"""However the same facts are saved or buried, `check` gives the same verdict."""

import io
import json
import subprocess
import sys
import unicodedata

import openpyxl
import pytest
from PIL import Image, ImageDraw, ImageFont

from extract.samples import as_csv, as_mail, as_xml, as_zip, written

FIELDS = ("Name", "Geburtsdatum", "Telefon", "E-Mail", "Diagnose")
PATIENTS = [
    ("Jörg Müller", "14.03.1971", "+49 30 55501234", "joerg.mueller@web.de", "Asthma"),
    ("Renée Schäfer", "02.11.1985", "+49 171 5550987", "renee.schaefer@gmx.de", "Diabetes"),
    ("Ida Köhler", "23.07.1964", "+49 89 55504321", "ida.koehler@web.de", "Migräne"),
]
TAGS = {"name", "dob", "phone", "online-id", "health"}
SENTENCE = "Mrs Helen Carter has been diagnosed with breast cancer and starts chemotherapy in May."


def saved(kind, *, upper=False, title=False, separator=",", form="NFC"):
    """The patients as a str, or as bytes where the format has no choice of encoding."""
    fields = [field.upper() if upper else field for field in FIELDS]
    rows = [[unicodedata.normalize(form, cell) for cell in row] for row in PATIENTS]
    records = [dict(zip(fields, row, strict=True)) for row in rows]
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in [["Übersicht März"], []] * title + [fields, *rows]:
            book.active.append(row)
        return written(book.save)
    if kind == "json":
        value = {"Titel": "Übersicht März", "Zeilen": records} if title else records
        return json.dumps(value, ensure_ascii=False, indent=1)
    if kind == "xml":
        return as_xml(records).replace("\n", "\n<Titel>Übersicht März</Titel>" * title + "\n", 1)
    if kind == "csv":
        return "Übersicht März\n\n" * title + as_csv(records, delimiter=separator)
    lines = ("".join(f"{key}: {value}\n" for key, value in r.items()) for r in records)
    return "Übersicht März\n\n" * title + "\n".join(lines)


def variants(kind):
    yield "plain", saved(kind)
    yield "title", saved(kind, title=True)
    yield "upper", saved(kind, upper=True)
    yield "decomposed", saved(kind, form="NFD")
    if kind != "xlsx":
        yield "utf-16", saved(kind).encode("utf-16")
        yield "windows-1252", saved(kind).encode("cp1252")
        yield "crlf", saved(kind).replace("\n", "\r\n")
    if kind == "csv":
        yield "semicolons", saved(kind, separator=";")


def check_files(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    command = [sys.executable, "-m", "lakesift", "check", "--json", folder]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def health_lines(row):
    return [(f["line_start"], f["line_end"]) for f in row["findings"] if f["tag"] == "health"]


def test_the_same_people_however_they_are_saved(tmp_path):
    kinds = ("csv", "xlsx", "json", "xml", "txt")
    files = {f"{name}.{kind}": content for kind in kinds for name, content in variants(kind)}
    rows = check_files(tmp_path, files)
    found = {r["path"].rpartition("/")[2]: (r["status"], r["tier"], set(r["tags"])) for r in rows}
    assert found == dict.fromkeys(files, ("ok", "sensitive", TAGS))


def test_a_scanned_pdf_in_a_zip_attached_to_a_mail(tmp_path):
    page = Image.new("L", (2000, 400), "white")
    ImageDraw.Draw(page).text((60, 150), SENTENCE, font=ImageFont.load_default(42), fill="black")
    scan = io.BytesIO()
    page.save(scan, "PDF", resolution=240)
    mail = as_mail("See the attachment.", {"scans.zip": as_zip({"scan.pdf": scan.getvalue()})})
    rows = {row["member"]: row for row in check_files(tmp_path, {"mail.eml": mail})}
    assert set(rows) == {"", "scans.zip", "scans.zip!/scan.pdf"}
    for row in rows.values():
        assert (row["status"], row["tier"]) == ("ok", "sensitive")
        assert "health" in row["tags"]


@pytest.mark.extended
def test_the_very_end_of_20_mb_of_text(tmp_path):
    line = "Pallet {} left the warehouse on time, and the delivery note was filed as usual.\n"
    count = 260_000
    text = "".join(map(line.format, range(count)))
    assert len(text) > 20 << 20
    (row,) = check_files(tmp_path, {"long.txt": text + SENTENCE})
    assert (row["status"], row["tier"], row["lines"]) == ("ok", "sensitive", count + 1)
    assert [end for _, end in health_lines(row)] == [count + 1]


@pytest.mark.extended
def test_the_last_comment_of_a_million_rows(tmp_path):
    notes = ("sent on time", "", "box {} was damaged in transit and replaced", "invoice follows")
    rows = (f"{n},{n % 97}.50,{notes[n % 4].format(n)}\n" for n in range(999_999))
    table = "order,amount,comment\n" + "".join(rows) + f"999999,1.50,{SENTENCE}\n"
    (row,) = check_files(tmp_path, {"orders.csv": table})
    assert (row["status"], row["tier"]) == ("ok", "sensitive")
    assert health_lines(row) == [(1_000_001, 1_000_001)]
    assert [c["name"] for c in row["columns"] if "health" in c["tags"]] == ["comment"]

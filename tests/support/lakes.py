"""Small lakes of invented people, and the tables that scans make of them."""

import io
import os
import zipfile
from pathlib import Path

from lakesift.results.folder import Results
from lakesift.settings.running import S3

CLEAN = (
    "Maintenance plan\n\nThe pumps in the cooling circuit are checked every quarter. "
    "Worn seals are replaced, and the filters are cleaned.\n"
)
PERSONAL = (
    "Dear Ms Imogen Thackeray,\n\nYour order has shipped. We will refund the postage to "
    "IBAN DE89 3704 0044 0532 0130 00.\nE-mail: imogen.thackeray@gmail.com\n"
    "Date of birth: 14 March 1981\n"
)
SENSITIVE = (
    "Patient: Mr Tobias Quennell, date of birth 2 June 1964\nE-mail: t.quennell@gmail.com\n\n"
    "Mr Quennell was diagnosed with type 2 diabetes and severe depression. "
    "He takes insulin daily and is being treated in hospital for kidney cancer.\n"
)
UNREADABLE = b"\x7fELF\x02\x01\x01" + bytes(200)

ABOUT_THE_RUN = ("run_id", "scanned_at", "tier_changed_run_id")
FROM_THE_LISTING = ("path", "modified_at", "version", "owner")


def write_lake(folder, files):
    for name, content in files.items():
        path = Path(folder, os.fsdecode(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def results_at(out, bucket=None):
    return Results.at(out, S3(**bucket.s3) if bucket else S3())


def by_name(rows, source):
    """Rows by their place under the source, such as "a/b.zip!/c.txt". No place may repeat."""
    root = str(source).rstrip("/") + "/"
    named = {
        row["path"].removeprefix(root) + (f"!/{row['member']}" if row["member"] else ""): row
        for row in rows
    }
    assert len(named) == len(rows), "a document has two rows"
    return named


def documents(out, source, bucket=None):
    rows = results_at(out, bucket).read("documents").to_pylist()
    return by_name([row | {"tag_counts": dict(row["tag_counts"])} for row in rows], source)


def comparable(rows, ignoring=ABOUT_THE_RUN):
    """Rows without some columns. BERT's last digits depend on what shares its batch."""
    return {
        name: {column: _rounded(value) for column, value in row.items() if column not in ignoring}
        for name, row in rows.items()
    }


class _Near(float):
    __hash__ = None

    def __eq__(self, other):
        return isinstance(other, float) and abs(self - other) < 1e-3


def _rounded(value):
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return _Near(value) if isinstance(value, float) else value

"""Avro container files."""

import fastavro

from lakesift.extract.data.nested import Records
from lakesift.extract.document import Document


def read(document: Document) -> None:
    records = Records(document)
    try:
        for record in fastavro.reader(document.stream(), handle_unicode_errors="replace"):
            records.add(record)
    finally:
        records.flush()

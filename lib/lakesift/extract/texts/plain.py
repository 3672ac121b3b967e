"""Prose, logs and source code."""

from lakesift.extract.document import Document


def read(document: Document) -> None:
    document.text(document.chunks())

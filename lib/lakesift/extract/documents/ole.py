"""OLE compound files: the container of the old Office formats and of Outlook items."""

import codecs
import io
from collections.abc import Iterator
from typing import IO, Any

import olefile

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.documents.output import Output, attempt, wants_properties

MAGIC = olefile.MAGIC
_PROPERTIES = (
    *("title", "subject", "author", "keywords", "comments", "last_saved_by"),
    *("category", "manager", "company"),
)


class Storage:
    """A folder of streams. Names are matched without regard to case, as the format demands."""

    def __init__(self, document: Document, file: olefile.OleFileIO, entry: Any) -> None:
        self.document, self.file = document, file
        self.name: str = entry.name
        self._kids = {kid.name.lower(): kid for kid in entry.kids}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._kids

    def streams(self) -> list[str]:
        return [kid.name for kid in self._kids.values() if kid.entry_type == olefile.STGTY_STREAM]

    def folders(self) -> Iterator["Storage"]:
        for kid in self._kids.values():
            if kid.entry_type == olefile.STGTY_STORAGE:
                yield Storage(self.document, self.file, kid)

    def folder(self, name: str) -> "Storage":
        return Storage(self.document, self.file, self._kids[name.lower()])

    def read(self, name: str) -> bytes:
        """A stream's bytes; none if there is no such stream."""
        entry = self._kids.get(name.lower())
        if entry is None or not entry.size:
            return b""
        self.document.check_size(entry.size)
        # openstream() searches by path, which is quadratic for a mail's thousands of streams.
        data: bytes = self.file._open(entry.isectStart, entry.size).read()
        if len(data) < entry.size:
            self.document.incomplete(ReadError("corrupt", "The document is cut short."))
        self.document.progress()
        return data


def open_storage(document: Document, content: bytes | None = None) -> Storage:
    source: IO[bytes] = document.seekable() if content is None else io.BytesIO(content)
    file = olefile.OleFileIO(source)
    root = Storage(document, file, file.root)
    if any("index out of range" in text for _, text in file.parsing_issues):  # streams are lost
        document.incomplete(ReadError("corrupt", "The document's directory is damaged."))
    return root


def codec(code_page: int | None) -> str:
    special = {1200: "utf-16-le", 10000: "mac-roman", 20127: "cp1252", 65001: "utf-8"}
    name = special.get(code_page or 0, f"cp{code_page}")
    if code_page and 28591 < code_page <= 28605:
        name = f"iso8859-{code_page - 28590}"
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"


def read_properties(storage: Storage) -> None:
    document = storage.document
    if not wants_properties(document):
        return
    with attempt(document), Output(document, None, "properties") as output:
        metadata = storage.file.get_metadata()
        encoding = codec(metadata.codepage and metadata.codepage & 0xFFFF)
        for name in _PROPERTIES:
            value = getattr(metadata, name)
            if value := value.decode(encoding, "replace") if isinstance(value, bytes) else value:
                output.add(f"{name.replace('_', ' ')}: {value}")

"""Zip archives. Members are streamed, and their names never touch the file system."""

import zipfile
from functools import partial
from typing import IO

from lakesift.errors import ReadError
from lakesift.extract.archives.libarchive import read_entries
from lakesift.extract.document import Document
from lakesift.extract.encoding import decode

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read(document: Document) -> None:
    file = document.seekable()
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        # The directory comes last, so it is what a broken download loses. Members can do without.
        document.incomplete(ReadError("corrupt", "The archive is damaged or cut short."))
        try:
            read_entries(document, "zip", seek=False)
        except ReadError as error:
            if error.status != "missing_tool":
                raise
        return
    with archive:
        entries = archive.infolist()
        comments = [archive.comment, *(entry.comment for entry in entries)]
        document.text((decode(text) + "\n" for text in comments if text), section="comment")
        for entry in entries:
            if entry.file_size or not entry.filename.endswith("/"):
                document.member(_name(entry), partial(_open, archive, entry), entry.file_size)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise ReadError("encrypted", "The member needs a password.")
    try:
        return archive.open(entry)
    except NotImplementedError:
        detail = f"lakesift cannot unpack zip compression method {entry.compress_type}."
        raise ReadError("unsupported", detail) from None


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename

"""7z archives, and what is left of damaged zips, through the system's libarchive."""

import io
import os
from collections.abc import Iterator
from typing import Any

from lakesift.errors import ReadError
from lakesift.extract.archives.streams import stream_of
from lakesift.extract.document import Document


def read_7z(document: Document) -> None:
    read_entries(document, "7zip", seek=True)


def read_entries(document: Document, kind: str, *, seek: bool) -> None:
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):  # the ways in which a missing library shows
        detail = "libarchive is missing. Install it, on Debian as the package libarchive13."
        raise ReadError("missing_tool", detail, retryable=True) from None
    file = document.seekable() if seek else _ForwardOnly(document)
    try:
        with libarchive.stream_reader(file, kind, "none", block_size=1 << 16) as archive:
            for entry in archive:
                if not entry.isdir:
                    name = os.fsdecode(entry.pathname or "")
                    document.member(name, stream_of(_blocks(entry)), entry.size)
    except libarchive.ArchiveError as error:
        raise _explain(error) from None


class _ForwardOnly(io.RawIOBase):
    """Makes libarchive go from member to member, and not look for the directory."""

    def __init__(self, document: Document) -> None:
        self._stream = document.stream()

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _blocks(entry: Any) -> Iterator[bytes]:
    from libarchive import ArchiveError

    try:
        yield from entry.get_blocks(1 << 16)
    except ArchiveError as error:
        raise _explain(error) from None


def _explain(error: Any) -> ReadError:
    message = str(error.msg).lower()
    if "encrypt" in message or "passphrase" in message:
        return ReadError("encrypted", "The archive needs a password.")
    if "unsupported" in message or "not supported" in message or "unknown codec" in message:
        return ReadError("unsupported", "lakesift cannot unpack this compression method.")
    return ReadError("corrupt", "The archive is damaged or cut short.")

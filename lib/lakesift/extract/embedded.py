"""Files inside cells and fields: blobs, base64 and data URIs."""

import base64
import binascii
import re

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.encoding import decode, detect_encoding
from lakesift.extract.sniff import sniff_magic

SHORTEST_FILE = 256  # binary values below this are keys and digests

_BASE64 = re.compile(r"\s*(?:data:[\w/+.;=-]{0,100}base64,)?(?=[A-Za-z0-9+/\s]{200})")


def blob_text(document: Document, blob: bytes) -> str | None:
    """The text of a binary cell. One that holds a file becomes a member instead."""
    if len(blob) > 32 and sniff_magic(blob):
        _add_member(document, blob)
    elif detect_encoding(blob[:65536]) and (len(blob) > 64 or _reads_as_words(blob)):
        return decode(blob)
    elif len(blob) > SHORTEST_FILE:
        document.incomplete(ReadError("unsupported", "Some cells hold unknown binary data."))
    return None


def without_file(document: Document, value: str) -> str | None:
    """The value itself, unless it is a file or a text in base64: then that becomes a member."""
    start = _BASE64.match(value)
    if not start or " " in value[start.end() : start.end() + 60]:
        return value
    try:
        data = base64.b64decode("".join(value[start.end() :].split()), validate=True)
    except (binascii.Error, ValueError):
        return value
    if not (sniff_magic(data) or (_is_utf8(data) and detect_encoding(data[:65536]))):
        return value
    _add_member(document, data)
    return None


def _add_member(document: Document, data: bytes) -> None:
    # Named by number, since the name of a column or key may itself be personal data.
    document.member(f"embedded-{len(document.member_names) + 1}", data)


def _reads_as_words(blob: bytes) -> bool:
    """A short digest can pass for Windows-1252, but not for a name in it."""
    return _is_utf8(blob) or bool(re.fullmatch(r"[\w ,.@'/-]+", blob.decode("cp1252", "replace")))


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True

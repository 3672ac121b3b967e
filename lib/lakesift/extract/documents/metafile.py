"""Windows metafiles (EMF, WMF): what Office makes of a pasted table or scan."""

import struct
from collections.abc import Iterator

from lakesift.errors import ReadError
from lakesift.extract.document import Document

_PLACEABLE = b"\xd7\xcd\xc6\x9a"
_WMF_HEADERS = (b"\x01\0\x09\0", b"\x02\0\x09\0")
# Where a record says where its bitmap's header and pixels are.
_EMF_BITMAPS = {76: 84, 77: 84, 78: 84, 80: 48, 81: 48, 114: 84, 116: 84}
# Where a record's bitmap starts.
_WMF_BITMAPS = {0x0F43: 28, 0x0B41: 26, 0x0940: 22, 0x0D33: 24}
_GLYPH_NUMBERS = 0x10

# Text with its height on the page, or a bitmap.
_Item = tuple[int, str] | bytes


def is_metafile(data: bytes) -> bool:
    return data[40:44] == b" EMF" or data.startswith((_PLACEABLE, *_WMF_HEADERS))


def contents(document: Document, data: bytes) -> tuple[str, list[bytes]]:
    """The text, and the bitmaps in a form that Pillow opens."""
    pieces: list[str] = []
    bitmaps: list[bytes] = []
    last = None
    for item in _emf(document, data) if data[40:44] == b" EMF" else _wmf(data):
        if isinstance(item, bytes):
            bitmaps.append(item)
            continue
        height, text = item
        if pieces:
            letter_by_letter = len(text) == 1 and len(pieces[-1]) == 1
            pieces.append("\n" if height != last else "" if letter_by_letter else " ")
        pieces.append(text)
        last = height
    return "".join(pieces), bitmaps


def _emf(document: Document, data: bytes) -> Iterator[_Item]:
    unread = ReadError("unsupported", "A drawing (EMF) holds text that cannot be decoded.")
    position, kind = 0, 0
    while kind != 14:
        kind, size = struct.unpack_from("<II", data, position)
        if size < 8:
            raise ValueError
        record = data[position : position + size]
        position += size
        if kind in (83, 84):
            height, count, start, options = struct.unpack_from("<iIII", record, 40)
            if options & _GLYPH_NUMBERS:
                document.incomplete(unread)
            elif kind == 84:
                yield height, record[start : start + 2 * count].decode("utf-16-le", "replace")
            else:
                yield height, record[start : start + count].decode("cp1252", "replace")
        elif kind in _EMF_BITMAPS:
            header, header_size, pixels, count = struct.unpack_from(
                "<4I", record, _EMF_BITMAPS[kind]
            )
            if header_size:
                yield record[header : header + header_size] + record[pixels : pixels + count]
        elif kind in (96, 97, 108):  # rare ways to draw text
            document.incomplete(unread)
        elif kind == 70 and record[12:18] == b"EMF+\x01\x40" and not record[18] & 1:
            document.incomplete(unread)  # EMF+ without the usual plain copy


def _wmf(data: bytes) -> Iterator[_Item]:
    position, kind = (40 if data.startswith(_PLACEABLE) else 18), -1
    while kind and position < len(data):
        words, kind = struct.unpack_from("<IH", data, position)
        if words < 3:
            raise ValueError
        record = data[position : position + 2 * words]
        position += 2 * words
        if kind == 0x0A32:
            height, _, count, options = struct.unpack_from("<hhHH", record, 6)
            start = 22 if options & 6 else 14  # after a clipping rectangle
            yield height, record[start : start + count].decode("cp1252", "replace")
        elif kind == 0x0521:
            (count,) = struct.unpack_from("<H", record, 6)
            (height,) = struct.unpack_from("<h", record, len(record) - 4)
            yield height, record[8 : 8 + count].decode("cp1252", "replace")
        elif kind in _WMF_BITMAPS and len(record) > _WMF_BITMAPS[kind] + 40:
            yield record[_WMF_BITMAPS[kind] :]

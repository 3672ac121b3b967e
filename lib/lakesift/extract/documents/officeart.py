"""The pictures in the old Office formats, found by their records' headers."""

import re
import struct
import zlib

from lakesift.extract.document import Document
from lakesift.extract.documents import embedded
from lakesift.extract.documents.output import attempt
from lakesift.extract.limits import MB

# Record type, and the instance that goes with it: EMF, WMF, PICT, JPEG (four ways), PNG, DIB, TIFF.
_METAFILES = ((0xF01A, 0x3D4), (0xF01B, 0x216), (0xF01C, 0x542))
_BITMAPS = (
    *((0xF01D, 0x46A), (0xF01D, 0x6E2), (0xF02A, 0x46A), (0xF02A, 0x6E2)),
    *((0xF01E, 0x6E0), (0xF01F, 0x7A8), (0xF029, 0x6E4)),
)
_HEADER = re.compile(
    b"|".join(
        re.escape(struct.pack("<HH", (instance + second_id) << 4, kind))
        for kind, instance in _METAFILES + _BITMAPS
        for second_id in (0, 1)
    )
)


def read_pictures(document: Document, stream: bytes) -> None:
    position = 0
    while (found := _HEADER.search(stream, position)) and found.start() + 8 < len(stream):
        instance, kind, size = struct.unpack_from("<HHI", stream, found.start())
        start, position = found.start() + 8, found.end()
        if start + size > len(stream):  # other bytes that happen to look like a header
            continue
        position = start + size
        body = stream[start + (32 if instance & 0x10 else 16) : position]
        with attempt(document):
            if kind > 0xF01C:
                data = body[1:]
            else:
                data = body[34:] if body[32] else inflate(document, body[34:])
            embedded.read_picture(document, data, "picture")


def inflate(document: Document, data: bytes) -> bytes:
    whole = zlib.decompressobj().decompress(data, int(document.limits.document_mb * MB) + 1)
    document.check_size(len(whole))
    document.job.budget.spend(len(whole))
    return whole

"""Which files are read in parts, and in how many."""

from math import isqrt

from lakesift.extract.encoding import detect_encoding
from lakesift.extract.limits import MB
from lakesift.extract.lines import clean
from lakesift.extract.registry import Format
from lakesift.extract.sniff import sniff_magic, sniff_text
from lakesift.extract.source import HEAD_BYTES
from lakesift.settings import Settings

COLUMNAR = ("parquet", "orc")
_IN_LINES = ("csv", "jsonl", "text")


def part_count(size: int | None, settings: Settings) -> int:
    """Each part has a fixed cost, so parts grow with their number: 18 for 3 GB, 112 for 100 GB."""
    limits = settings.limits
    least = max(limits.split_mb * MB, 2 * HEAD_BYTES)
    # At depth `thorough`, BERT reads a document's first so many passages, which no part can tell.
    if not size or not least <= size <= limits.file_mb * MB or settings.depth == "thorough":
        return 1
    return 2 * isqrt(int(2 * size / (limits.split_mb * MB)))


def format_with_parts(head: bytes, name: str) -> tuple[Format, str] | None:
    """The format and encoding of a file that starts so, unless it has to be read in one piece."""
    if found := sniff_magic(head):
        return (found, "utf-8") if found.name in COLUMNAR else None
    encoding = detect_encoding(head)
    # After a line feed's byte a new line must start, which needs nothing of what came before.
    if encoding is None or "\n".encode(encoding) != b"\n" or encoding.startswith("iso2022"):
        return None
    found = sniff_text(clean(head.decode(encoding, "replace")), name)
    return (found, encoding) if found.name in _IN_LINES else None

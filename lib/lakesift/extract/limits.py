"""Refusals that name their setting, and what one file may spend on unpacking."""

from lakesift.errors import ReadError
from lakesift.settings.reading import Limits

MB = 1 << 20
# Small files compress absurdly well and cost nothing, so the ratio counts only beyond this.
_FREE_EXPANSION = 256 * MB

_CAUSES = {
    "file_mb": "The file is too large",
    "document_mb": "The document is too large for a format that cannot be streamed",
    "scratch_mb": "The member is too large to be copied to scratch space",
    "expanded_mb": "The file unpacks to too much data",
    "expansion_ratio": "The file unpacks to too many times its own size",
    "nesting": "Archives or attachments are nested too deeply",
    "members": "The file has too many members",
    "megapixels": "A picture has too many pixels",
    "ocr_pages": "Too many pages need OCR",
    "memory_mb": "The parser needed too much memory",
}


def past_limit(limits: Limits, name: str) -> ReadError:
    value = getattr(limits, name)
    return ReadError("too_large", f"{_CAUSES[name]}. Raise limits.{name} (now {value:.10g}).")


class Budget:
    """Shared by a file and all of its members, at every depth."""

    def __init__(self, limits: Limits, file_size: int, parts: int = 1) -> None:
        by_ratio = max(_FREE_EXPANSION, limits.expansion_ratio * file_size)
        self._bytes_left, self._setting = min(
            (limits.expanded_mb * MB, "expanded_mb"), (by_ratio, "expansion_ratio")
        )
        self._bytes_left /= parts
        self._members_left = limits.members
        self._limits = limits

    def expect(self, size: int) -> None:
        """Refuse a declared size before any of it is unpacked."""
        if size > self._bytes_left:
            raise past_limit(self._limits, self._setting)

    def spend(self, size: int) -> None:
        self._bytes_left -= size
        self.expect(0)

    def count_member(self) -> None:
        self.expect(0)
        self._members_left -= 1
        if self._members_left < 0:
            raise past_limit(self._limits, "members")

"""Settings for reading files."""

import re
from typing import Any

from pydantic import Field, field_validator

from lakesift.settings.base import Section


class Limits(Section):
    """How far one file may go before it is refused. A megabyte is 2^20 bytes."""

    file_mb: float = Field(default=102_400, gt=0)
    """Any file or member."""
    split_mb: float = Field(default=64, gt=0)
    """From this size, Parquet, ORC, CSV, JSON Lines and plain text are read in parts."""
    document_mb: float = Field(default=2_048, gt=0)
    """What is not streamed: documents, pictures, a mail, HTML, notebooks, a file in a cell."""
    scratch_mb: float = Field(default=20_480, gt=0)
    """One temporary copy, of a database or of a member that needs random access."""
    expanded_mb: float = Field(default=204_800, gt=0)
    """All that is unpacked from one file."""
    expansion_ratio: float = Field(default=500, gt=0)
    """The same, as a multiple of the file's size. The first 256 MB are free."""
    nesting: int = Field(default=16, ge=0, le=64)
    """Levels of members."""
    members: int = Field(default=1_000_000, ge=0)
    """Members of one file, at every depth."""
    megapixels: float = Field(default=250, gt=0)
    """One picture."""
    ocr_pages: int = Field(default=5_000, ge=0)
    """Pages and pictures of one document that go to OCR."""
    memory_mb: int = Field(default=2_048, ge=256)
    """The parser process. Enforced on Linux only."""
    stall_seconds: float = Field(default=180, gt=0, le=86_400)
    """Time without progress. A file may take any time while it keeps moving."""


class Ocr(Section):
    enabled: bool = True
    """If false, pictures are `unsupported`, and documents with any are `partial`."""
    languages: tuple[str, ...] = ()
    """Tesseract's names, such as `[deu, eng]`. Each costs time. Empty: chosen by script."""

    @field_validator("languages", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return _as_words(value)


class Formats(Section):
    document_properties: bool = True
    """Read authors, titles, EXIF, XMP, tables' footers, and who wrote a comment or change."""
    exempt_from_unread: tuple[str, ...] = ()
    """Formats that do not trip `--fail-on unread`, such as `[mp4, mp3]`."""

    @field_validator("exempt_from_unread", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return _as_words(value)

    @field_validator("exempt_from_unread")
    @classmethod
    def _as_in_the_table(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name.lower().lstrip(".") for name in names)


def _as_words(value: Any) -> Any:
    """People write `deu+eng` or `mp4, mp3` where a list is meant."""
    return re.findall(r"[^\s,+]+", value) if isinstance(value, str) else value

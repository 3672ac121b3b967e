"""Settings for reading files."""

import re
from typing import Any

from pydantic import Field, field_validator

from lakesift.settings.base import Section


class Limits(Section):
    """How far one file may go before it is refused. A megabyte is 2**20 bytes."""

    file_mb: float = Field(default=102_400, gt=0)
    document_mb: float = Field(default=2_048, gt=0)  # formats that cannot be streamed
    scratch_mb: float = Field(default=20_480, gt=0)  # one member, copied for random access
    expanded_mb: float = Field(default=204_800, gt=0)  # all that is unpacked from one file
    expansion_ratio: float = Field(default=500, gt=0)
    nesting: int = Field(default=16, ge=0, le=64)
    members: int = Field(default=1_000_000, ge=0)
    megapixels: float = Field(default=250, gt=0)
    ocr_pages: int = Field(default=5_000, ge=0)  # of one document
    memory_mb: int = Field(default=2_048, ge=256)
    stall_seconds: float = Field(default=180, gt=0, le=86_400)


class Ocr(Section):
    enabled: bool = True
    languages: tuple[str, ...] = ()  # empty: the installed ones

    @field_validator("languages", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return _as_words(value)


class Formats(Section):
    document_properties: bool = False
    exempt_from_unread: tuple[str, ...] = ()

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

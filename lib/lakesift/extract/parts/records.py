"""What the parser is asked of a file that is read in parts, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from lakesift.extract.records import End, TableBlock


class Part(NamedTuple):
    number: int = 0
    among: int = 1

    @property
    def is_last(self) -> bool:
        return self.number == self.among - 1

    def of(self, units: int) -> range:
        """Its row groups or stripes. Part 0 has the first, and others may have none."""
        return range(*(-(-units * n // self.among) for n in (self.number, self.number + 1)))


class Share(NamedTuple):
    """Some of a file's parts."""

    numbers: tuple[int, ...]  # ascending
    among: int
    hashes: bool  # the file's End is to have its `content_hash`


@dataclass(frozen=True, slots=True)
class PartBegin:
    """The part's blocks follow, and its PartEnd if it can stand for its stretch of the file."""

    number: int
    primer: TableBlock | None  # the file's first rows, if they lie in another part


@dataclass(frozen=True, slots=True)
class PartEnd:
    end: End  # `ok`, or `partial` if something was passed over
    lines: range  # as its blocks count them, which need not be as the file does

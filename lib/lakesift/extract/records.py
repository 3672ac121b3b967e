"""What extraction hands to detection."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from lakesift.vocabulary import Status

PROPERTIES = "properties"  # the section of what a file says about itself, as `label: value` lines


@dataclass(frozen=True, slots=True)
class TextBlock:
    """Up to about a megabyte of text. Lines end in "\\n" and in nothing else."""

    text: str
    line_start: int = 1  # within the document; pieces of one very long line share it
    page: int | None = None
    section: str | None = None  # "header", "comment", "notes", ...; None for the body
    file_lines: np.ndarray | None = field(default=None, compare=False)  # see `line_numbers`


class Declared(NamedTuple):
    """What a file's schema says of a column."""

    type: str  # in the words of Spark SQL
    field_id: int | None = None
    keys: str = ""  # the end of the column's name, where that comes from inside a map


@dataclass(frozen=True, slots=True)
class TableBlock:
    """Consecutive rows of one table. Row i is line `line_start + i` of the document.

    The blocks of one table share `section`. A column is known by its name, or by its position
    where the name is empty. Nested values have dotted names, such as "customer.phones.number".

    Columns are strings. Only an Extractor that `keeps_types` also gives numbers, dates, booleans
    and dictionaries of short strings, as a file's schema has them. `as_text` spells those out.
    """

    names: tuple[str, ...]  # "" where there is no header
    columns: tuple[pa.Array, ...]  # all of one length; null for an empty cell
    line_start: int = 1
    page: int | None = None
    section: str | None = None  # the sheet's or table's name
    declared: tuple[Declared, ...] = ()  # for each column, if the format has a schema
    file_lines: np.ndarray | None = field(default=None, compare=False)  # by column, then row


Block = TextBlock | TableBlock


def line_numbers(block: Block, counted: ArrayLike, position: int = 1) -> np.ndarray:
    """The numbers to show for lines that were counted from `line_start`, in the given column.

    They differ where a reader has rearranged a file that has lines of its own, as XML's does.
    """
    if block.file_lines is None:
        return np.asarray(counted)
    own = block.file_lines if isinstance(block, TextBlock) else block.file_lines[position - 1]
    return own.take(np.asarray(counted, int) - block.line_start, mode="clip")


@dataclass(frozen=True, slots=True)
class Begin:
    """A document starts. Until its End, blocks belong to it or to a member that began later."""

    member: str  # "" for the file itself, else its place, such as "3!/scans.zip!/a.pdf"


@dataclass(frozen=True, slots=True)
class End:
    """The document that began last is over. Every Begin gets one, whatever goes wrong."""

    member: str
    status: Status  # its own; the statuses of its members are folded in later
    format: str | None = None
    detail: str | None = None
    retryable: bool = False
    size_bytes: int | None = None
    content_hash: str | None = None
    ocr_pages: int = 0
    partial_for_members: bool = False  # set when their statuses are folded in
    has_tables: bool = False  # set once it is screened: then its place in a dataset counts


Event = Begin | TextBlock | TableBlock | End

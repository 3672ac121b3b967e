"""Reads parts of a file with its format's own reader.

Of a text, that reader is given the file's first rows and then the part's, as if they were a file.
So it finds the same encoding, dialect and header in each part, and needs to know nothing of parts.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NoReturn

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.failures import failed
from lakesift.extract.limits import Budget
from lakesift.extract.parts.choosing import COLUMNAR, format_with_parts
from lakesift.extract.parts.cuts import LineCuts, ParagraphCuts, RowCuts
from lakesift.extract.parts.records import Part, PartBegin, PartEnd, Share
from lakesift.extract.parts.spans import Spans
from lakesift.extract.records import Block, End, TableBlock, TextBlock
from lakesift.extract.registry import load_reader
from lakesift.extract.source import HEAD_BYTES, ByteSource

_CUTS = {"csv": RowCuts, "text": ParagraphCuts}


class _Stop(BaseException):
    """Goes past the readers, which could swallow an Exception."""


class _NeedsOnePiece(_Stop):
    """What one part holds would change how another is to be read."""


class _Enough(_Stop):
    pass


def read_share(share: Share, file: Document) -> End:
    """An End that is not `ok` never becomes a row: the file is read in one piece instead."""
    source, failure = file.source, None
    try:
        parts = _PartReader(file, share.among)
        for number in share.numbers:
            parts.read(Part(number, share.among))
        if share.hashes:
            source.drain()
    except (KeyboardInterrupt, SystemExit):
        raise
    except _NeedsOnePiece:
        failure = ReadError("unsupported", "The file cannot be read in parts.")
    except BaseException as error:  # a panic in a Rust library is no Exception
        failure = file.job.explain(error)
    end = End("", "ok", size_bytes=source.size, content_hash=source.content_hash)
    return failed(end, cause, False) if (cause := source.error or failure) else end


class _PartReader:
    def __init__(self, file: Document, among: int) -> None:
        self._file, self._among, self._size = file, among, file.source.size or 0
        self._format, file.encoding = format_with_parts(file.head, file.name) or _refuse()
        self._cuts = _CUTS.get(self._format.name, LineCuts)(file)
        self._cut = cache(self._find_cut)
        self._emit: Callable[[Any], None] = file.job.emit

    def read(self, part: Part) -> None:
        self._emit(PartBegin(part.number, self._primer if part.number else None))
        if self._format.name in COLUMNAR:
            blocks = _OwnBlocks(self._emit, self._primer, None)
            document = self._read([range(self._size)], blocks.take, part)
        else:
            start, stop = self._cut(part.number), self._cut(part.number + 1)
            if start > stop:
                _refuse()
            first_line = self._line_after_head if part.number else 1
            is_csv = self._format.name == "csv"
            blocks = _OwnBlocks(self._emit, self._primer, first_line, same_header=is_csv)
            spans = [*self._head, range(start, stop)] if part.number else [range(stop)]
            document = self._read_rows(spans, blocks.take)
            if is_csv and blocks.ends_in_text and stop < self._size:  # perhaps a title or header
                _refuse()
        gap = document.gap
        if gap and gap.retryable:
            raise gap
        document.decoder.finish()
        if document.gap is not gap:  # mostly noise, which may not be so of the file
            _refuse()
        end = End("", "ok", document.format)
        end = failed(end, gap, True) if gap else end
        self._emit(PartEnd(end, range(blocks.first_line or document.line, document.line)))

    def _find_cut(self, number: int) -> int:
        """Cut 0 ends the head, which every part starts with, and which counts in part 0."""
        if number == self._among:
            return self._size
        return self._cuts.after(self._even_cut(number)) or _refuse()

    def _even_cut(self, number: int) -> int:
        return HEAD_BYTES + (self._size - HEAD_BYTES) * number // self._among

    @cached_property
    def _head(self) -> list[range]:
        """What a later part is read behind.

        Decoders put a run of several lines into its first. So in a text, empty lines keep a run
        at the head's end from taking the part's start with it.
        """
        end = self._cut(0)
        line_feed = range(end - 1, end)
        return [range(end), line_feed, line_feed] if self._format.name == "text" else [range(end)]

    @cached_property
    def _line_after_head(self) -> int:
        return self._read_rows(self._head, _ignore).line

    @cached_property
    def _primer(self) -> TableBlock | None:
        first: list[TableBlock] = []

        def take(block: Block) -> None:
            if isinstance(block, TableBlock):
                first.append(block)
                raise _Enough

        with suppress(_Enough):
            if self._format.name in COLUMNAR:
                self._read([range(self._size)], take)
            elif self._format.name != "text":
                self._read([range(self._even_cut(1))], take)
        return first[0] if first else None

    def _read_rows(self, spans: Sequence[range], take: Callable[[Any], None]) -> Document:
        document = self._read(spans, take, observe=self._cuts.observe)
        ends_file = spans[-1].stop == self._size
        if not (self._cuts.ends_a_row(Spans(self._file.source, spans)) or ends_file):
            _refuse()
        return document

    def _read(
        self,
        spans: Sequence[range],
        take: Callable[[Any], None],
        part: Part | None = None,
        observe: Callable[[memoryview], None] | None = None,
    ) -> Document:
        file = self._file
        # Members are named by their number in the file, and count against its limits.
        budget = Budget(file.limits, self._size, self._among)
        job = replace(file.job, emit=take, read_member=_refuse, budget=budget)
        content: Any = Spans(file.source, spans)
        source = ByteSource(
            content,
            content.size,
            random_access=True,
            on_read=_ignore,
            explain=job.explain_storage,
            observe=observe or _ignore,
        )
        document = Document(job, source, file.name, "")
        document.format, document.encoding = self._format.name, file.encoding
        document.part = part or Part()
        with document.cleanup:
            load_reader(self._format.reader or "")(document)
        if error := file.source.error or source.error:
            raise error
        return document


class _OwnBlocks:
    """Passes a part's blocks on without the head's lines, while they belong to the first table."""

    def __init__(
        self,
        emit: Callable[[Block], None],
        primer: TableBlock | None,
        first_line: int | None,
        same_header: bool = False,
    ) -> None:
        self._emit, self._primer, self._same_header = emit, primer, same_header
        self.first_line = first_line  # None until a block says, where there is no head
        self.ends_in_text = False
        self._line_after_rows = 0

    def take(self, block: Block) -> None:
        if block.file_lines is not None:
            _refuse()
        self.first_line = self.first_line or block.line_start
        if isinstance(block, TableBlock):
            if not self._is_of_first_table(block):
                _refuse()
            self._line_after_rows = block.line_start + len(block.columns[0])
        self.ends_in_text = block.line_start >= self._line_after_rows
        if own := _from_line(block, self.first_line):
            self._emit(own)

    def _is_of_first_table(self, block: TableBlock) -> bool:
        if self._primer is None or block.section != self._primer.section:
            return False
        names = ([*filter(None, own.names)] for own in (block, self._primer))
        return not self._same_header or next(names) == next(names)


def _from_line(block: Block, line: int) -> Block | None:
    before = line - block.line_start
    if before <= 0:
        return block
    if isinstance(block, TextBlock):
        text = "".join(block.text.split("\n", before)[before:])
        return replace(block, text=text, line_start=line) if text else None
    columns = tuple(column[before:] for column in block.columns)
    return replace(block, columns=columns, line_start=line) if len(columns[0]) else None


def _refuse(*_: object) -> NoReturn:
    raise _NeedsOnePiece


def _ignore(*_: object) -> None:
    pass

"""What a reader is handed: one document's bytes, and the ways to report what is in them."""

import io
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa

from lakesift.errors import LakesiftError, ReadError
from lakesift.extract.decoding.decoder import Decoder
from lakesift.extract.encoding import (
    EBCDIC_PAGES,
    decode_stream,
    has_fixed_fields,
    has_narrow_text,
    is_binary,
)
from lakesift.extract.failures import explain, explain_storage, failure_of_the_run
from lakesift.extract.limits import MB, Budget, past_limit
from lakesift.extract.lines import blocks_of_lines, clean
from lakesift.extract.parts.records import Part
from lakesift.extract.records import Declared, Event, TableBlock, TextBlock
from lakesift.extract.registry import Format
from lakesift.extract.source import HEAD_BYTES, ByteSource
from lakesift.extract.tables.cells import as_text, clean_column, compact, without_giants
from lakesift.settings import Settings

# A member's bytes, a stream of them, or a function that opens one.
Content = bytes | IO[bytes] | Callable[[], IO[bytes]]


def _raise(error: LakesiftError) -> None:
    raise error


@dataclass(frozen=True, slots=True)
class ReadContext:
    """What a file and all of its members share."""

    settings: Settings
    budget: Budget
    emit: Callable[[Event], None]
    progress: Callable[[], None]
    announce: Callable[[str], None]  # the open document's format, in case its parser crashes
    read_member: Callable[["Document", str, Content, int | None, Format | None], None]
    skip: frozenset[str] = frozenset()  # members that an earlier attempt has dealt with
    # Stops the run. In the parser process it goes past the readers, which could swallow an error.
    halt: Callable[[LakesiftError], None] = _raise

    def explain(self, error: BaseException) -> ReadError:
        self.halt_if_ours(error)
        return explain(error, self.settings.limits)

    def explain_storage(self, error: BaseException) -> ReadError:
        self.halt_if_ours(error)
        return explain_storage(error)

    def halt_if_ours(self, error: BaseException) -> None:
        if failure := failure_of_the_run(error):
            self.halt(failure)


class Document:
    """A reader is a function of one Document.

    It raises ReadError to stop with a status, and any other exception counts as `corrupt`. If it
    had reported anything by then, the status is `partial`.
    """

    def __init__(
        self,
        job: ReadContext,
        source: ByteSource,
        name: str,
        place: str,
        parent: "Document | None" = None,
    ) -> None:
        self.job = job
        self.source = source
        self.name = name  # only ever a hint: the bytes decide
        self.place = place
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.settings = job.settings
        self.limits = job.settings.limits
        self.head = source.head  # the first 64 KiB
        self.format: str | None = None  # a reader may refine it
        self.encoding = "utf-8"
        self.line = 1  # the number that the next line or row gets
        self.part = Part()  # which of its row groups or stripes are to be read
        self.ocr_pages = 0
        self.anything_read = False
        self.gap: ReadError | None = None
        self.cleanup = ExitStack()  # unwound when the document ends
        self.member_names: dict[str, int] = {}
        self.declared: dict[str, Declared] = {}  # by column, if the format has a schema
        self.decoder = Decoder(self)
        self._file: IO[bytes] = (
            io.BytesIO(source.head) if source.is_whole else io.BufferedReader(source, 1 << 16)
        )
        self._path: str | None = None

    # The bytes

    def stream(self) -> IO[bytes]:
        """The bytes from the start, to be read once and in order."""
        if self._file.seekable():
            self._file.seek(0)
        return self._file

    def seekable(self) -> IO[bytes]:
        """The bytes from the start, with random access. A large member is copied to scratch."""
        if not self._file.seekable():
            self.path()
        return self.stream()

    def path(self) -> str:
        """A private copy in scratch space, for libraries that want a file name."""
        if self._path is None:
            try:
                self._file, self._path = self._copy_to_scratch()
            except OSError as error:
                self.job.halt_if_ours(error)
                raise
        return self._path

    def _copy_to_scratch(self) -> tuple[IO[bytes], str]:
        most = self.limits.scratch_mb * MB
        if (self.source.size or 0) > most:
            raise past_limit(self.limits, "scratch_mb")
        path = os.path.join(self.scratch(), "content")
        copy = self.cleanup.enter_context(open(path, "w+b"))  # noqa: SIM115
        original = self.stream()
        while data := original.read(MB):
            copy.write(data)
            if copy.tell() > most:
                raise past_limit(self.limits, "scratch_mb")
        copy.flush()
        return copy, path

    def replace_bytes(self, data: bytes) -> None:
        """From here on readers get these, the decrypted ones. Size and hash stay the file's."""
        self._file, self._path, self.head = io.BytesIO(data), None, data[:HEAD_BYTES]

    def read_all(self) -> bytes:
        """All bytes at once, within limits.document_mb."""
        self.check_size(self.source.size or 0)
        stream, whole = self.stream(), io.BytesIO()
        while data := stream.read(MB):
            whole.write(data)
            self.check_size(whole.tell())
        return whole.getvalue()

    def chunks(self) -> Iterator[str]:
        """The bytes of a text format, decoded and cleaned, in pieces of no particular shape."""
        loss = ReadError("unsupported", "Parts of the text are in another encoding than its start.")
        for chunk in decode_stream(self.stream(), self.encoding, lambda: self.incomplete(loss)):
            if "\0" in chunk and is_binary(chunk.encode(errors="replace")):
                self.incomplete(ReadError("unsupported", "The text has binary data in it."))
            if self.encoding.startswith("utf-16") and has_narrow_text(chunk):
                self.incomplete(ReadError("unsupported", "The text mixes UTF-16 and 8-bit lines."))
            if self.encoding in EBCDIC_PAGES and has_fixed_fields(chunk):
                detail = "The EBCDIC records were read as text, but their fields need a copybook."
                self.incomplete(ReadError("unsupported", detail))
            yield clean(chunk)

    def scratch(self) -> str:
        """A new private folder, removed when the document ends."""
        return self.cleanup.enter_context(tempfile.TemporaryDirectory())

    # What is in them

    def text(
        self,
        text: str | Iterable[str],
        *,
        page: int | None = None,
        section: str | None = None,
        file_lines: np.ndarray | None = None,
    ) -> None:
        """Report text of any length, whole or as a stream of chunks. It starts a new line.

        `file_lines` says where each of its lines stands in the file, if they were rearranged.
        """
        chunks, first = [text] if isinstance(text, str) else text, self.line
        for block in blocks_of_lines(self.decoder.text(map(clean, chunks), section)):
            count, own = block.count("\n"), None
            if file_lines is not None:
                own = file_lines.take(np.arange(count + 1) + (self.line - first), mode="clip")
            if not block.isspace():
                self.anything_read = True
                self.job.emit(TextBlock(block, self.line, page, section and clean(section), own))
            self.line += count

    def table(
        self,
        names: Sequence[str],
        columns: Sequence[pa.Array],
        *,
        page: int | None = None,
        section: str | None = None,
        file_lines: np.ndarray | None = None,
    ) -> None:
        """Report about a megabyte of rows, as `TableBlock` has them. See also `rows.read_rows`."""
        if not columns or not len(columns[0]):
            return
        self.anything_read = True
        labels = tuple(" ".join(clean(name).split()) for name in names)
        giants: list[tuple[int, str]] = []
        cells = tuple(self._cells(*own, giants) for own in zip(labels, columns, strict=True))
        first = self.line
        declared = tuple(map(self._declared_of, names)) if self.declared else ()
        section = section and clean(section)
        self.job.emit(TableBlock(labels, cells, first, page, section, declared, file_lines))
        for row, text in giants:
            self.line = first + row
            own = None if file_lines is None else file_lines[:1, row]
            self.text(text.replace("\n", " "), page=page, section=section, file_lines=own)
        self.line = first + len(columns[0])

    def _cells(self, label: str, column: pa.Array, giants: list[tuple[int, str]]) -> pa.Array:
        column = compact(column)
        if self.decoder.passes(column):
            return column
        return without_giants(self.decoder.column(label, clean_column(as_text(column))), giants)

    def _declared_of(self, name: str) -> Declared:
        stem = name
        while stem and stem not in self.declared:
            stem = stem.rpartition(".")[0]
        return self.declared.get(stem, Declared("string"))._replace(keys=name[len(stem or name) :])

    def member(
        self, name: str, content: Content, size: int | None = None, *, known: Format | None = None
    ) -> None:
        """Read an attachment or archive member, which gets a row and a status of its own.

        Raises only when the whole file is past a limit. If `content` is a function, what it
        raises becomes the member's status. `known` is its format, if its bytes do not tell.
        """
        self.job.read_member(self, name, content, size, known)

    def embedded(self, content: bytes) -> None:
        """A member that is named by number, since a column's or key's name may be personal data."""
        self.member(f"embedded-{len(self.member_names) + 1}", content)

    def incomplete(self, error: Exception) -> None:
        """Note that some part could not be read, and go on. The document will not be `ok`."""
        cause = self.job.explain(error)
        if self.gap is None or (cause.retryable and not self.gap.retryable):
            self.gap = cause

    def progress(self) -> None:
        """Push the deadline back. Reading bytes and reporting blocks do so by themselves."""
        self.job.progress()

    # Limits

    def check_size(self, size: int) -> None:
        """Refuse a document, or a part of one, that is too large to be parsed in one piece."""
        if size > self.limits.document_mb * MB:
            raise past_limit(self.limits, "document_mb")

    def check_pixels(self, width: int, height: int) -> None:
        if width * height > self.limits.megapixels * 1e6:
            raise past_limit(self.limits, "megapixels")

    def count_ocr_page(self) -> None:
        """Call before each page or picture that goes to OCR."""
        if self.ocr_pages >= self.limits.ocr_pages:
            raise past_limit(self.limits, "ocr_pages")
        self.ocr_pages += 1
        self.progress()

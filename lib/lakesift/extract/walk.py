"""Reads one file and, depth first, its members. Every Begin gets its End."""

import io
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import IO

from lakesift.errors import ReadError
from lakesift.extract.document import Content, Document, ReadContext
from lakesift.extract.failures import failed
from lakesift.extract.limits import MB, past_limit
from lakesift.extract.records import Begin, End
from lakesift.extract.registry import Format, load_reader
from lakesift.extract.sniff import sniff
from lakesift.extract.source import ByteSource

Opener = Callable[[], IO[bytes]]

_UNPRINTABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff]")


def read_file(
    job: ReadContext,
    opener: Opener,
    name: str,
    size: int | None,
    read: Callable[[Document], End] | None = None,
) -> End:
    """Emit all that lies between the file's Begin and its End, and return the End."""
    end, anything_read = End("", "ok", size_bytes=size), False
    try:
        with opener() as file:
            if size is None:
                size = file.seek(0, io.SEEK_END)
                file.seek(0)
            on_read = _progress_by_bytes(job, size)
            source = ByteSource(
                file, size, random_access=True, on_read=on_read, explain=job.explain_storage
            )
            document = Document(job, source, name, "")
            end = (read or _read)(document)
            anything_read = document.anything_read
    except Exception as error:
        return failed(end, job.explain_storage(error), anything_read)
    return end


def read_member(
    parent: Document, name: str, content: Content, size: int | None, known: Format | None
) -> None:
    job, limits = parent.job, parent.limits
    if parent.depth >= limits.nesting:
        raise past_limit(limits, "nesting")
    job.budget.count_member()
    place = _place(parent, name)
    if place in job.skip:
        parent.anything_read = True
        return

    def on_read(count: int) -> None:
        job.budget.spend(count)
        job.progress()

    job.emit(Begin(place))
    try:
        with ExitStack() as stack:
            job.budget.expect(size or 0)
            if isinstance(content, bytes):
                file: IO[bytes] = io.BytesIO(content)
                size = len(content)
            else:
                file = stack.enter_context(content()) if callable(content) else content
            source = ByteSource(
                file,
                size,
                random_access=isinstance(content, bytes),
                on_read=on_read,
                explain=job.explain,
            )
            end = _read(Document(job, source, name, place, parent), known)
    except Exception as error:
        end = failed(End(place, "ok", size_bytes=size), job.explain(error), False)
    job.emit(end)
    parent.anything_read |= end.status != "encrypted"


def _read(document: Document, known: Format | None = None) -> End:
    source, failure = document.source, None
    with document.cleanup:
        try:
            if source.head:
                _parse(document, known)
                document.decoder.finish()
            source.drain()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            failure = document.job.explain(error)
    end = End(
        document.place,
        "ok" if source.head else "empty",
        document.format,
        size_bytes=source.size,
        content_hash=source.content_hash,
        ocr_pages=document.ocr_pages,
    )
    failure = source.error or failure or document.gap
    if failure is None and document.member_names and not document.anything_read:
        failure = ReadError("encrypted", "Every member needs a password.")
    if failure is None:
        return end
    end = failed(end, _root_cause(document) or failure, document.anything_read)
    return replace(end, retryable=True) if document.gap and document.gap.retryable else end


def _parse(document: Document, known: Format | None) -> None:
    found = known or sniff(document)
    document.format = found.name
    if found.reader is None:
        raise ReadError("unsupported", f"lakesift does not read this format ({found.name}).")
    size = document.source.size or 0
    if size > document.limits.file_mb * MB:
        raise past_limit(document.limits, "file_mb")
    if not found.streams:
        document.check_size(size)
    document.job.announce(found.name)
    load_reader(found.reader)(document)


def _root_cause(document: Document) -> ReadError | None:
    """A member looks damaged when it was really the download of its archive that broke off."""
    outer = _root_cause(document.parent) if document.parent else None
    return outer or document.source.error


def _place(parent: Document, name: str) -> str:
    """A name that is valid UTF-8, unique among its siblings and free of the level separator."""
    name = _UNPRINTABLE.sub(_escape, name[:1024]).replace("!/", "%21/") or "unnamed"
    unique, taken = name, parent.member_names
    while unique in taken:
        taken[name] += 1
        unique = f"{name} ({taken[name]})"
    taken[unique] = 1
    return f"{parent.place}!/{unique}" if parent.place else unique


def _escape(found: re.Match[str]) -> str:
    return f"%{ord(found[0]) & 0xFF:02X}"


def _progress_by_bytes(job: ReadContext, size: int) -> Callable[[int], None]:
    """Reading is progress, but not for a parser that goes round in circles."""
    left = 8 * size + 64 * MB

    def on_read(count: int) -> None:
        nonlocal left
        left -= count
        if count and left > 0:
            job.progress()

    return on_read

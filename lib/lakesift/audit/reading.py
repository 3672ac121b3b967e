"""Reads one file and screens its documents: all that comes before BERT."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from lakesift.audit.table_reading import VISIBLE_PART, TableReading
from lakesift.detect.cascade import Cascade, Screen, Screened
from lakesift.errors import CredentialsError, LakesiftError, ReadError
from lakesift.extract.records import Begin, End, Event
from lakesift.lakehouse.lake import Lake
from lakesift.storage.paths import without_version
from lakesift.storage.records import Entry, Store
from lakesift.vocabulary import FULLY_READ


@dataclass(frozen=True, slots=True)
class ScreenedDocument:
    """Picklable. `screened` holds passages of the text, so it must never be stored."""

    end: End
    depth: int = 0
    screened: Screened | None = None  # None if nothing of it could be read

    @property
    def passages_held(self) -> int:
        return len(self.screened.candidates) if self.screened else 0


@dataclass(slots=True)
class _OpenDocument:
    screen: Screen
    tables: TableReading
    has_content: bool = False
    fault: Exception | None = None


@dataclass(frozen=True, slots=True)
class Read:
    """A document that has ended, and whose screen may still hold a little text."""

    end: End
    depth: int = 0
    content: _OpenDocument | None = None
    screened: Screened | None = None  # in place of that, if it was read in parts

    @property
    def passages_held(self) -> int:
        return self.content.screen.passages_held if self.content else 0


def read_file(
    entry: Entry, events: Iterator[Event], store: Store, cascade: Cascade, lake: Lake
) -> Iterator[Read]:
    """The file's documents as they end: members first, and the file itself last."""
    if entry.kind != "file":
        yield Read(unopened(entry))
        return
    stack: list[_OpenDocument] = []
    for event in events:
        if isinstance(event, Begin):
            if stack:
                stack[-1].has_content = True
            screen = cascade.screen()
            screen.file_name = event.member or without_version(entry.path)
            tables = TableReading(entry, event.member, screen, cascade, lake)
            stack.append(_OpenDocument(screen, tables))
        elif isinstance(event, End):
            ended = stack.pop()
            end = event if stack else verified(event, entry, store)
            if ended.tables.visible:
                yield Read(End(VISIBLE_PART, "ok"), 1, replace(ended, screen=ended.tables.visible))
            yield Read(ended.tables.profiled(end), len(stack), ended)
        else:
            stack[-1].has_content = True
            try:
                stack[-1].tables.feed(event)
            except Exception as fault:  # one odd file must not fail the run
                stack[-1].fault = fault


def finish_all(reads: Sequence[Read]) -> list[ScreenedDocument]:
    with suppress(Exception):  # then each is read alone, and only the one to blame fails
        Screen.survey_together([read.content.screen for read in reads if read.content])
    return [_finish(read) for read in reads]


def unopened(entry: Entry) -> End:
    """The end of an entry that is no regular file."""
    if entry.kind == "special":
        return End("", "unsupported", detail=entry.problem, size_bytes=entry.size_bytes)
    return End("", "unreadable", detail=entry.problem, retryable=True)


def failed_detection(end: End, fault: Exception) -> End:
    # The exception's own text may quote the document.
    detail = f"Detection failed with {type(fault).__name__}. This is a fault in lakesift."
    detail = str(fault) if isinstance(fault, LakesiftError) else detail
    return replace(end, status="partial", detail=detail, retryable=isinstance(fault, MemoryError))


def verified(end: End, entry: Entry, store: Store) -> End:
    try:
        store.verify(entry)
    except ReadError as error:
        if error.status == "changed" or end.status in FULLY_READ:
            return End("", error.status, end.format, error.detail, error.retryable)
    if end.format == "sqlite" and end.status == "ok" and has_log(entry, store):
        detail = "Its latest changes lie in its -wal file, which has a row of its own."
        return replace(end, status="partial", detail=detail, retryable=True)
    return end


def has_log(database: Entry, store: Store) -> bool:
    try:
        found = store.find(f"{database.path}-wal")
    except CredentialsError:
        raise
    except LakesiftError:  # then it cannot be ruled out
        return True
    return any(isinstance(log, Entry) and log.size_bytes for log in found)


def _finish(read: Read) -> ScreenedDocument:
    end, content, screened = read.end, read.content, None
    if content is None or not (content.has_content or end.status in FULLY_READ):
        return ScreenedDocument(end, read.depth, read.screened)
    try:
        content.screen.catch_up()
    except Exception as fault:
        content.fault = fault
    try:
        screened = content.screen.finish()
    except Exception as fault:
        content.fault = fault
    if content.fault and end.status in FULLY_READ:
        end = failed_detection(end, content.fault)
    return ScreenedDocument(end, read.depth, screened)

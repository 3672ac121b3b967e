"""Screens parts of a big file, each by itself. Whoever reads a part gets the same of it."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace

from lakesift.audit.profile import FileProfile
from lakesift.audit.table_reading import ProfiledEnd, TableReading
from lakesift.detect.cascade import Cascade
from lakesift.detect.screen.parts import PartEvidence, evidence_of
from lakesift.extract.parts.records import PartBegin, PartEnd, Share
from lakesift.extract.records import Begin, Block, End, Event
from lakesift.lakehouse.lake import Lake
from lakesift.lakehouse.records import view_in
from lakesift.storage.paths import without_version
from lakesift.storage.records import Entry


@dataclass(frozen=True, slots=True)
class ScreenedPart:
    """Holds no text of the file."""

    end: End
    lines: range
    evidence: PartEvidence
    visible: PartEvidence | None  # only where queries see less than the file holds
    profile: FileProfile | None


@dataclass(slots=True)
class PartsRead:
    """What has been read of one file so far."""

    parts: dict[int, ScreenedPart] = field(default_factory=dict)
    content_hash: str | None = None
    needs_one_piece: bool = False  # its parts cannot stand for it

    def add(self, other: "PartsRead") -> None:
        self.parts |= other.parts
        self.content_hash = self.content_hash or other.content_hash
        self.needs_one_piece |= other.needs_one_piece

    def lacking(self, share: Share) -> Share | None:
        """What is still to be read of that share."""
        numbers = tuple(number for number in share.numbers if number not in self.parts)
        hashes = share.hashes and not self.content_hash
        is_open = (numbers or hashes) and not self.needs_one_piece
        return Share(numbers, share.among, hashes) if is_open else None


def screen_parts(
    entry: Entry, events: Iterable[Event | PartBegin | PartEnd], cascade: Cascade, lake: Lake
) -> PartsRead:
    """Nothing after a failure that may pass. Reading in one piece says what any failure is."""
    so_far = PartsRead()
    for event in events:
        if isinstance(event, End):
            if event.status != "ok":
                return PartsRead(needs_one_piece=not (event.retryable or event.status == "changed"))
            so_far.content_hash = event.content_hash
        elif isinstance(event, PartBegin):
            reading = _OpenPart(entry, event, cascade, lake)
        elif not isinstance(event, Begin):
            try:
                if not isinstance(event, PartEnd):
                    reading.feed(event)
                elif part := reading.finish(event):
                    so_far.parts[reading.number] = part
                else:
                    return PartsRead(needs_one_piece=True)
            except Exception:  # one odd file must not fail the run
                return PartsRead()
    return so_far


class _OpenPart:
    def __init__(self, entry: Entry, begin: PartBegin, cascade: Cascade, lake: Lake) -> None:
        self.number, self._primer, self._cascade = begin.number, begin.primer, cascade
        self._view = view_in(entry)
        self._screen = cascade.screen()
        self._screen.file_name = without_version(entry.path)
        # A copy, as reading notes in the view what went wrong, which only one piece may do.
        self._tables = TableReading(deepcopy(entry), "", self._screen, cascade, lake)

    def feed(self, block: Block) -> None:
        if self._primer:
            self._tables.prime(self._primer, block.line_start)
            self._primer = None
        self._tables.feed(block)

    def finish(self, ending: PartEnd) -> ScreenedPart | None:
        end, visible = self._tables.profiled(ending.end), self._tables.visible
        profile = end.profile if isinstance(end, ProfiledEnd) else None
        # Rows are deleted by number, and only Parquet says how many come before a part.
        has_deletes = self._view and self._view.deletes
        if (profile and profile.problem) or (has_deletes and end.format != "parquet"):
            return None
        evidence = evidence_of(self._screen, self._cascade)
        shown = evidence_of(visible, self._cascade) if visible else None
        end = replace(ending.end, has_tables=end.has_tables)
        return ScreenedPart(end, ending.lines, evidence, shown, profile)

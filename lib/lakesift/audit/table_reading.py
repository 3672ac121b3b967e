"""Hands a document's blocks to its screen as its table shows them, and profiles them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial

from pyroaring import BitMap64

from lakesift.audit.logical import LogicalTable, visible_part
from lakesift.audit.profile import FileProfile
from lakesift.audit.profiling import TABLE_FORMATS, TableProfiler
from lakesift.detect.cascade import Cascade, Screen
from lakesift.detect.tables.headers import Headers
from lakesift.detect.tables.records import ColumnHit
from lakesift.extract.hints import EMBEDDED_NAME
from lakesift.extract.records import Block, End, TableBlock
from lakesift.lakehouse.bookkeeping import BOOKKEEPING
from lakesift.lakehouse.hudi_log import DELETED_KEYS
from lakesift.lakehouse.lake import Lake
from lakesift.lakehouse.records import UnreadableMetadata, view_in
from lakesift.storage.records import Entry

# In place of a member's name, for the part of a file that queries still see. It gets no row.
VISIBLE_PART = "\0"
_NO_SECRET = bytes(16)  # for sketches that are counted, and never stored
_NO_ROWS = BitMap64()


@dataclass(frozen=True, slots=True)
class ProfiledEnd(End):
    profile: FileProfile | None = None


class TableReading:
    """One for each document."""

    def __init__(
        self, entry: Entry, member: str, screen: Screen, detector: Cascade, lake: Lake
    ) -> None:
        self._entry, self._view, self._member = entry, view_in(entry), member
        self._screen, self._detector, self._lake = screen, detector, lake
        self._logical = LogicalTable(entry)
        self._profiler: TableProfiler | None = None
        self._deleted = _NO_ROWS
        self.visible: Screen | None = None  # only where queries see less than the file holds

    def feed(self, block: Block) -> None:
        if not isinstance(block, TableBlock):
            self._screen.feed(block)
            if self.visible:
                self.visible.feed(block)
            return
        self._feed_table(block, Screen.feed)

    def prime(self, block: TableBlock, next_line: int) -> None:
        """For a later part of a big file: its first rows tell of its columns, and do not count."""
        self._feed_table(block, partial(Screen.prime, next_line=next_line))
        if self._profiler:
            self._profiler.forget_rows()

    def _feed_table(
        self, block: TableBlock, feed: Callable[[Screen, TableBlock], list[ColumnHit]]
    ) -> None:
        block, live = self._logical.shown(block, bool(self._member))
        if self._is_metadata:
            block = visible_part(
                block, [not BOOKKEEPING.fullmatch(n) for n in block.names], _NO_ROWS
            )
        hits = feed(self._screen, block)
        if self._is_metadata or block.section == DELETED_KEYS:
            return
        profiler, visible = self._profiler or self._begin(all(live)), block
        if self.visible:
            visible = visible_part(block, live, self._deleted)
            hits = feed(self.visible, visible) if len(visible.columns[0]) else []
        profiler.feed(block, live, self._screen.section_name(block.section) or "", visible, hits)

    def profiled(self, end: End) -> End:
        if self._profiler or end.format in TABLE_FORMATS:
            end = replace(end, has_tables=True)
        is_embedded = EMBEDDED_NAME.search(self._member)
        is_empty_part = self._view and not self._member
        if self._is_metadata or is_embedded or not (self._profiler or is_empty_part):
            return end
        profile = (self._profiler or self._begin(True)).finish(end.format)
        if profile is None:
            return end
        return ProfiledEnd(**{f.name: getattr(end, f.name) for f in fields(End)}, profile=profile)

    @property
    def _is_metadata(self) -> bool:
        return bool(self._view and self._view.state == "metadata")

    def _begin(self, all_columns_live: bool) -> TableProfiler:
        view, reader = self._view, self._detector.reader
        secret = (view.secret if view.state == "live" else None) if view else _NO_SECRET
        headers = Headers(reader.finder, reader.name_scores)
        self._profiler = TableProfiler(headers, self._logical.partition, secret, view is not None)
        if view and view.state == "live" and not self._member:
            try:
                self._deleted = self._lake.deleted_rows(view, self._entry.path)
            except UnreadableMetadata as error:
                self._profiler.profile.problem = f"Its deleted rows cannot be told. {error}"
                view.deletes = ()  # so its stamp has the file read again when the table changes
            if self._deleted or not all_columns_live:
                self.visible = self._detector.screen()
                self.visible.file_name = self._screen.file_name
        return self._profiler

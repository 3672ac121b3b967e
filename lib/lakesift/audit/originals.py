"""Files that were judged, and which of their copies may have the same rows."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from typing import Protocol

from lakesift import plugins
from lakesift.audit.profile import COMPRESSED
from lakesift.audit.rows import Row
from lakesift.detect.rule_book import RuleBook
from lakesift.extract.hints import hints_in, inner_name
from lakesift.lakehouse.folders import partition_in
from lakesift.lakehouse.records import view_in
from lakesift.storage.paths import name_of
from lakesift.storage.records import Entry

SMALL_BYTES = 64 * 1024
_MOST_RECORDS = 25_000  # rows, findings and columns that are kept of small files, and of others


def may_be_shared(entry: Entry) -> bool:
    """What a table's metadata says of one of its files holds for no other."""
    view = view_in(entry)
    stands_alone = view is None or (view.layout == "folder" and view.state != "metadata")
    return entry.kind == "file" and bool(entry.size_bytes) and stands_alone


def naming(path: str) -> Hashable:
    """What a verdict takes from the name. A plug-in's format may take anything."""
    name = name_of(path)
    return name if plugins.installed("formats") or not name.isprintable() else hints_in(name)


def table_view(entry: Entry, has_sketches: bool) -> str | None:
    view = view_in(entry)
    return view.stamp(has_sketches) if view else None


@dataclass(frozen=True, slots=True)
class Original:
    rows: Sequence[Row]
    table_view: str | None

    def fits(self, entry: Entry) -> bool:
        """Whether judging a file with the same bytes and rules would give the same."""
        own = self.rows[0]
        path = own.entry.path
        if naming(path) != naming(entry.path):
            return False
        is_packed_twice = self._member and self.rows[1].end.format in COMPRESSED
        if is_packed_twice and name_of(path) != name_of(entry.path):
            return False
        return not any(row.end.has_tables for row in self.rows) or (
            [*partition_in(path).items()] == [*partition_in(entry.path).items()]
            and self.table_view == table_view(entry, bool(own.profile and own.profile.has_sketches))
        )

    def rows_for(self, entry: Entry, team: str | None) -> list[Row]:
        now, old, new = datetime.now(UTC), self._member, inner_name(name_of(entry.path))
        rows = [replace(row, entry=entry, team=team, scanned_at=now) for row in self.rows]
        if old:
            rows[1:] = (
                replace(row, end=replace(row.end, member=new + row.end.member[len(old) :]))
                for row in rows[1:]
            )
        return rows

    @property
    def records(self) -> int:
        findings = sum(len(row.verdict.findings) for row in self.rows if row.verdict)
        columns = sum(len(row.profile.columns) for row in self.rows if row.profile)
        return len(self.rows) + findings + columns

    @property
    def _member(self) -> str | None:
        """A compressed file's, which is named after it."""
        is_compressed = self.rows[0].end.format in COMPRESSED and len(self.rows) > 1
        return self.rows[1].end.member if is_compressed else None


class Earlier(Protocol):
    """Originals that were judged elsewhere."""

    def contents(self, size: int) -> int:
        """How many different ones have this size."""

    def with_content(self, content_hash: str) -> Iterable[Original]: ...


class Originals:
    """Keeps the latest ones, and no text. Small files do not displace those that cost more."""

    def __init__(self, model_version: str, book: RuleBook) -> None:
        self.earlier: Earlier | None = None
        self._model_version, self._book = model_version, book
        self._shelves = _Shelf(), _Shelf()

    def model_version(self, entry: Entry) -> str:
        return self._model_version + self._book.of(entry.path).stamp

    def contents(self, size: int) -> int:
        """Roughly, how many different ones have this size."""
        own = len(self._shelf(size).by_size.get(size, ()))
        return own + (self.earlier.contents(size) if self.earlier else 0)

    def add(self, rows: list[Row]) -> None:
        entry, end, profile = rows[0].entry, rows[0].end, rows[0].profile
        if end.content_hash and not end.retryable and may_be_shared(entry):
            original = Original(rows, table_view(entry, bool(profile and profile.has_sketches)))
            size = entry.size_bytes or 0
            self._shelf(size).add(size, end.content_hash, original)

    def find(self, entry: Entry, content_hash: str) -> Original | None:
        size, wanted = entry.size_bytes or 0, self.model_version(entry)
        kept = self._shelf(size).get(size, content_hash)
        for original in chain(
            kept, self.earlier.with_content(content_hash) if self.earlier else ()
        ):
            if original.rows[0].model_version == wanted and original.fits(entry):
                return original
        return None

    def rows_for(self, entry: Entry, original: Original) -> list[Row]:
        return original.rows_for(entry, self._book.of(entry.path).team)

    def _shelf(self, size: int) -> "_Shelf":
        return self._shelves[size > SMALL_BYTES]


class _Shelf:
    _MOST_ALIKE = 16  # originals of one content, which differ in names, rules or partitions

    def __init__(self) -> None:
        self.by_size: OrderedDict[int, dict[str, list[Original]]] = OrderedDict()
        self._records = 0

    def get(self, size: int, content_hash: str) -> Sequence[Original]:
        if alike := self.by_size.get(size, {}).get(content_hash, ()):
            self.by_size.move_to_end(size)
        return alike

    def add(self, size: int, content_hash: str, original: Original) -> None:
        alike = self.by_size.setdefault(size, {}).setdefault(content_hash, [])
        self.by_size.move_to_end(size)
        alike.insert(0, original)
        self._records += original.records
        if len(alike) > self._MOST_ALIKE:
            self._records -= alike.pop().records
        # The latest stays, however many members it has: they are in memory as it is.
        while self._records > max(_MOST_RECORDS, original.records):
            oldest, contents = next(iter(self.by_size.items()))
            first = next(iter(contents))
            self._records -= sum(own.records for own in contents.pop(first))
            if not contents:
                del self.by_size[oldest]

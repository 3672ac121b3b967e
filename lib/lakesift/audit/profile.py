"""What `datasets` and `columns` need to know of one file. It is stored as `table_profile`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lakesift.audit.people import DistinctValues, people_among
from lakesift.detect.decide.verdict import Verdict

COMPRESSED = ("gz", "bz2", "xz", "zst", "lz4", "snappy")
_ARCHIVES = (*COMPRESSED, "zip", "7z", "tar")


@dataclass(slots=True)
class ColumnProfile:
    section: str = ""
    name: str | None = None  # None if it has none, or one that is no label
    position: int = 0
    type: str = "string"
    filled: int = 0  # cells
    is_dropped: bool = False
    is_partition: bool = False
    tags: Sequence[str] = ()
    score: float = 0.0  # of its strongest tag
    whole_tags: Sequence[str] = ()  # given to the column as such, and not found in a few cells
    kind: str = ""  # if it tells persons apart
    distinct: str = ""  # an encoded DistinctValues

    @property
    def key(self) -> tuple[str, str]:
        return self.section, self.name or str(self.position)


@dataclass(slots=True)
class VisibleVerdict:
    """On what queries still see of a file that has deleted rows or dropped columns."""

    tier: str
    tags: Sequence[str]
    confidence: float
    needs_review: bool


@dataclass(slots=True)
class FileProfile:
    columns: list[ColumnProfile] = field(default_factory=list)
    rows: int = 0
    deleted_rows: int = 0
    people: int | None = None  # of a file that is a table by itself
    visible: VisibleVerdict | None = None
    problem: str | None = None

    def to_json(self) -> str:
        own = _set_fields(self) | {"columns": [_set_fields(column) for column in self.columns]}
        if self.visible:
            own["visible"] = _set_fields(self.visible)
        return json.dumps(own, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "FileProfile":
        profile = cls(**(own := json.loads(text)))
        profile.columns = [ColumnProfile(**column) for column in own["columns"]]
        profile.visible = VisibleVerdict(**own["visible"]) if "visible" in own else None
        return profile

    @property
    def has_sketches(self) -> bool:
        return any(column.distinct for column in self.columns)

    def tag(self, whole: Verdict, visible: Verdict | None) -> None:
        """Takes the columns' tags from the verdicts, so that the two always agree."""
        by_name = {c.key: c for c in reversed(self.columns)}
        by_place = {(c.section, c.position): c for c in reversed(self.columns)}
        for verdict, dropped in ((visible or whole, False), (whole, True)):
            scores = {(f.section or "", f.column): f.score for f in reversed(verdict.findings)}
            for tagged in verdict.columns:
                key = (tagged.section or "", tagged.name or str(tagged.position))
                column = by_place.get((key[0], tagged.position))
                if not (column and column.key == key):
                    column = by_name.get(key, column)
                if column and column.is_dropped == dropped:
                    column.tags = tuple(dict.fromkeys((*column.tags, *tagged.tags)))
                    column.score = column.score or scores.get(key, verdict.confidence)
        for column in self.columns:
            column.whole_tags = tuple(tag for tag in column.whole_tags if tag in column.tags)
            column.score = round(float(column.score), 3) if column.tags else 0.0
            if not column.tags:
                column.kind = ""
        if visible:
            confidence = round(float(visible.confidence), 3)
            review = bool(visible.needs_review)
            self.visible = VisibleVerdict(visible.tier, visible.tags, confidence, review)

    def count_people(self) -> None:
        """Sheets that know people by the same kind of value may share some. Keeps no sketch."""
        best: dict[tuple[str, str], tuple[int, str]] = {}
        for column in self.columns:
            if column.kind and column.distinct:
                (values := DistinctValues()).merge(column.distinct)
                place = column.kind, column.section
                best[place] = max((values.count(), column.distinct), best.get(place, (0, "")))
            column.distinct = ""
        by_kind: dict[str, DistinctValues] = {}
        for (kind, _), (_, encoded) in best.items():
            by_kind.setdefault(kind, DistinctValues()).merge(encoded)
        self.people = people_among((kind, values.count()) for kind, values in by_kind.items())


def is_archive(format_name: str | None) -> bool:
    return (format_name or "").partition(".")[0] in _ARCHIVES


def section_prefix(archive_format: str | None, member: str) -> str:
    """How the sections of this member start in its archive's profile."""
    return "" if archive_format in COMPRESSED else f"{member}!/"


def profile_of_archive(
    format_name: str | None, members: Sequence[tuple[str, FileProfile]]
) -> FileProfile | None:
    """The tables in an archive are its sections. A compressed table is just that table."""
    if not members or not is_archive(format_name):
        return None
    if format_name in COMPRESSED:
        return replace(members[0][1], columns=[replace(c) for c in members[0][1].columns])
    columns = [
        replace(
            column, section=(section_prefix(format_name, name) + column.section).removesuffix("!/")
        )
        for name, profile in members
        for column in profile.columns
    ]
    return FileProfile(columns, sum(profile.rows for _, profile in members))


def _set_fields(record: Any) -> dict[str, Any]:
    usual = _USUAL.get(type(record))
    values = ((name, getattr(record, name)) for name in record.__slots__)
    return {name: v for name, v in values if usual is None or v != getattr(usual, name)}


_USUAL: dict[type, object] = {ColumnProfile: ColumnProfile(), FileProfile: FileProfile()}

"""Adds the parts of a big file up to one document."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import accumulate

from lakesift.audit.parts import PartsRead
from lakesift.audit.people import DistinctValues
from lakesift.audit.profile import ColumnProfile, FileProfile
from lakesift.audit.profiling import MOST_COLUMNS
from lakesift.audit.reading import Read, verified
from lakesift.audit.table_reading import VISIBLE_PART, ProfiledEnd
from lakesift.detect.screen.parts import joined_evidence
from lakesift.extract.records import End
from lakesift.storage.records import Entry, Store


def joined(entry: Entry, so_far: PartsRead, store: Store) -> list[Read]:
    """What `read_file` gives of a file in one piece. No part may be lacking."""
    parts = [part for _, part in sorted(so_far.parts.items())]
    firsts = accumulate((len(part.lines) for part in parts), initial=1)
    shifted = [(part, first - part.lines.start) for part, first in zip(parts, firsts, strict=False)]
    end = next((part.end for part in parts if part.end.status != "ok"), parts[0].end)
    end = replace(end, size_bytes=entry.size_bytes, content_hash=so_far.content_hash)
    end = replace(end, has_tables=any(part.end.has_tables for part in parts))
    end = verified(end, entry, store)
    if profiles := [part.profile for part in parts if part.profile]:
        end = ProfiledEnd(**asdict(end), profile=_joined_profile(profiles))
    whole = Read(end, screened=joined_evidence([(part.evidence, n) for part, n in shifted]))
    if visible := [(part.visible, n) for part, n in shifted if part.visible]:
        return [Read(End(VISIBLE_PART, "ok"), 1, screened=joined_evidence(visible)), whole]
    return [whole]


def _joined_profile(profiles: Sequence[FileProfile]) -> FileProfile:
    columns: dict[object, ColumnProfile] = {}
    for profile in profiles:
        namesakes: Counter[object] = Counter()
        for column in profile.columns:
            name = column.key, column.is_dropped
            namesakes[name] += 1
            if (key := (name, namesakes[name])) in columns:
                columns[key] = _joined_column(columns[key], column)
            elif len(columns) < MOST_COLUMNS:
                columns[key] = column
    rows, deleted = sum(p.rows for p in profiles), sum(p.deleted_rows for p in profiles)
    return FileProfile(list(columns.values()), rows, deleted)


def _joined_column(first: ColumnProfile, later: ColumnProfile) -> ColumnProfile:
    distinct = first.distinct or later.distinct
    if first.distinct and later.distinct:
        values = DistinctValues()
        values.merge(first.distinct)
        values.merge(later.distinct)
        distinct = values.encoded()
    return replace(
        first,
        filled=first.filled + later.filled,
        score=max(first.score, later.score),
        whole_tags=tuple(dict.fromkeys((*first.whole_tags, *later.whole_tags))),
        kind=first.kind or later.kind,
        distinct=distinct,
    )

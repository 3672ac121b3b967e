"""Takes note of a document's tables while it is screened: columns, rows and people."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.audit.people import PERSON_KEYS, RANK_OF_KIND, DistinctValues
from lakesift.audit.profile import ColumnProfile, FileProfile
from lakesift.detect.evidence.hit_counts import LIKELY
from lakesift.detect.tables.headers import Headers
from lakesift.detect.tables.records import ColumnHit
from lakesift.extract.records import TableBlock
from lakesift.extract.tables.cells import as_text
from lakesift.extract.tables.labels import is_person_label
from lakesift.lakehouse.schema import GENERATED_NAME

_ALWAYS_TABLES = (
    *("parquet", "orc", "arrow", "avro", "hudi_log", "csv", "tsv", "jsonl"),
    *("xlsx", "xlsb", "xls", "ods", "sqlite", "sql"),
)
_TABLES_IF_REPEATED = ("json", "xml")  # else a settings file would be a table of one row
TABLE_FORMATS = (*_ALWAYS_TABLES, *_TABLES_IF_REPEATED)
MOST_COLUMNS = 10_000
_MOST_SKETCHES = 4
_FEW_ROWS = 100
_KEY_NAME = re.compile(r"(?i)(?:id|key|no|nr|number|nummer)\Z")
_MOST_KEPT = 256
_NAMELESS = "A column's logical name is no longer in the table's metadata."
# Headers that were all found to be labels. Most files of a lake share theirs with others.
_labels: dict[tuple[str, ...], None] = {}


@dataclass(slots=True)
class _Watched:
    profile: ColumnProfile
    distinct: DistinctValues | None = None


@dataclass(slots=True)
class TableProfiler:
    headers: Headers
    partition: Collection[str]
    secret: bytes | None  # without one, no people are counted
    is_part: bool  # of a dataset that has other files
    profile: FileProfile = field(default_factory=FileProfile)
    _columns: dict[tuple[str, str | int, bool], _Watched] = field(default_factory=dict)

    def feed(
        self,
        block: TableBlock,
        live: Sequence[bool],
        section: str,
        visible: TableBlock,
        hits: Sequence[ColumnHit],
    ) -> None:
        """`hits` are those in the `visible` part of the block."""
        self.profile.rows += _rows_in(block)
        self.profile.deleted_rows += len(block.columns[0]) - len(visible.columns[0])
        columns = self._watched(block, live, section)
        for watched, values in zip(columns, visible.columns, strict=True):
            watched.profile.filled += len(values) - values.null_count
        for hit in hits:
            column, values = columns[hit.position - 1].profile, visible.columns[hit.position - 1]
            if hit.score >= LIKELY and 2 * len(hit.lines) >= len(values) - values.null_count > 0:
                column.score = max(column.score, hit.score)
                column.whole_tags = tuple(dict.fromkeys((*column.whole_tags, hit.tag)))
                if hit.kind in PERSON_KEYS or (hit.identifies and hit.kind in RANK_OF_KIND):
                    column.kind = column.kind or hit.kind
        if self.secret and len(visible.columns[0]):
            self._count(columns, visible, self.secret)

    def forget_rows(self) -> None:
        """Those so far are another part's. What they showed of the columns stays."""
        self.profile.rows = self.profile.deleted_rows = 0
        for watched in self._columns.values():
            watched.profile.filled = 0

    def finish(self, format_name: str | None) -> FileProfile | None:
        """None for a document that is no table, whatever tables it shows."""
        is_repeated = self.is_part or self.profile.rows > 1
        if not (
            format_name in _ALWAYS_TABLES or (format_name in _TABLES_IF_REPEATED and is_repeated)
        ):
            return None
        for watched in self._columns.values():
            watched.profile.distinct = watched.distinct.encoded() if watched.distinct else ""
            self.profile.columns.append(watched.profile)
        return self.profile

    def _watched(self, block: TableBlock, live: Sequence[bool], section: str) -> list[_Watched]:
        stored: dict[str, str | None] = {}
        columns, seen = [], set()
        for n, header in enumerate(block.names):
            key = (section, header if header and header not in seen else n, live[n])
            seen.add(header)
            if not (watched := self._columns.get(key)):
                is_kept = len(self._columns) < MOST_COLUMNS
                stored = stored or (self._stored_names(block) if is_kept else {})
                kind = block.declared[n].type if block.declared else "string"
                profile = ColumnProfile(section, stored.get(header), n + 1, kind, 0, not live[n])
                profile.is_partition = header in self.partition
                watched = _Watched(profile)
                if GENERATED_NAME.match(header):
                    self.profile.problem = _NAMELESS
                if is_kept:
                    self._columns[key] = watched
            columns.append(watched)
        return columns

    def _stored_names(self, block: TableBlock) -> dict[str, str | None]:
        if block.declared and block.names in _labels:
            return dict(zip(block.names, block.names, strict=True))
        stored = self.headers.stored_names(block)
        if block.declared and None in stored.values():
            # A schema names its columns, however few rows this file has. A map's keys are data.
            empty = replace(block, columns=tuple(column[:0] for column in block.columns))
            declared = self.headers.stored_names(empty)
            for header, own in zip(block.names, block.declared, strict=True):
                stored[header] = stored[header] or (None if own.keys else declared[header])
        if block.declared and all(header == name for header, name in stored.items()):
            if len(_labels) >= _MOST_KEPT:
                _labels.clear()
            _labels[block.names] = None
        return stored

    def _count(self, columns: list[_Watched], block: TableBlock, secret: bytes) -> None:
        by_rank = defaultdict(list)
        for n, watched in enumerate(columns):
            if watched.profile.kind:
                by_rank[RANK_OF_KIND[watched.profile.kind]].append(n)
        chosen = [*by_rank[0][:2], *by_rank[1][:2]] or by_rank[2][:2] or by_rank[3][:2]
        if self.is_part:
            # The table's other files may show a key that this one hides, above all a small one.
            signs = any if self.profile.rows < _FEW_ROWS else all
            likely = (n for n, name in enumerate(block.names) if signs(_signs_of_a_key(name)))
            chosen = list(dict.fromkeys((*chosen, *likely)))[:_MOST_SKETCHES]
        for n in chosen:
            columns[n].distinct = columns[n].distinct or DistinctValues()
        name_parts = [block.columns[n] for n in by_rank[3] if _is_one_word(block.columns[n])]
        for n, watched in enumerate(columns):
            if watched.distinct:
                values = block.columns[n]
                if len(name_parts) > 1 and any(values is part for part in name_parts):
                    values = pc.binary_join_element_wise(
                        *map(as_text, name_parts), " ", null_handling="replace"
                    )
                watched.distinct.add(values, secret)


def _rows_in(block: TableBlock) -> int:
    """In a file without a schema, an empty line is no row."""
    columns = block.columns
    if block.declared or not all(column.null_count for column in columns):
        return len(columns[0])
    return pc.sum(reduce(pc.or_, (column.is_valid() for column in columns)), min_count=0).as_py()


def _signs_of_a_key(name: str) -> Iterator[bool]:
    yield bool(_KEY_NAME.search(name))
    yield is_person_label(name)


def _is_one_word(names: pa.Array) -> bool:
    some = as_text(names[:100])
    return (
        2 * pc.sum(pc.match_substring(some, " "), min_count=0).as_py() < len(some) - some.null_count
    )

"""The documents in the order in which looking pays most."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.audit.profile import is_archive, section_prefix
from lakesift.errors import UsageError
from lakesift.report.folders import common_folder, folders_of
from lakesift.results.batches import with_column
from lakesift.results.current import (
    REVIEWED_COLUMNS,
    UNREAD,
    ReviewEffects,
    as_mask,
    dataset_keys,
    tier_codes,
)
from lakesift.results.folder import Results
from lakesift.results.parts import whole_table
from lakesift.results.run_counts import under
from lakesift.results.sample import SAMPLE_COLUMNS, can_be_drawn, lots
from lakesift.results.tables.reviews import KEY_COLUMNS, Reviews
from lakesift.vocabulary import TIERS

_OWN_COLUMNS = ("tier", "confidence", "needs_review", "tags", "run_id", "format", "lines")
_OF_TABLES = ("dataset", "table_rows")
_COLUMNS = tuple(
    dict.fromkeys((*KEY_COLUMNS, *SAMPLE_COLUMNS, *_OWN_COLUMNS, *_OF_TABLES, *REVIEWED_COLUMNS))
)
_IDENTITY = (*KEY_COLUMNS, "tier", "run_id")
_ORDER = [("confidence", "ascending"), ("path", "ascending"), ("member", "ascending")]
_MOST_FOLDERS = 200


@dataclass(frozen=True, slots=True)
class Filters:
    folder: str = ""  # whole, or below the folder that holds all documents
    tier: str = ""  # the one in force, or "unread"
    tag: str = ""
    reviewed: bool = False  # those that reviews have settled, in place of the others
    view: Literal["", "tables", "sample"] = ""  # no other filter may bias the sample


@dataclass(frozen=True, slots=True)
class Selection:
    numbers: list[int]  # the first few, one for each content or table
    documents: int
    doubtful: int


class Queue:
    """A document is known by its number here. One that a scan reads again gets a new number."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._version = results.table("documents").version()
        self._rows = self._sorted_rows()
        self._order = np.arange(len(self._rows))  # the numbers that the table has now
        self._current = np.ones(len(self._rows), bool)
        self._in_force = self._rows  # with reviews applied, as of the last `refresh`
        self._applied: tuple[int, int] | None = None
        ends = pc.min_max(self._rows["path"]).as_py()
        self.root = common_folder(ends["min"] or "", ends["max"] or "")

    def refresh(self, reviews: Reviews) -> None:
        """Follows what scans and reviewers have done. Numbers that a page holds stay good."""
        version = self._results.table("documents").version()
        if version != self._version:
            rows = self._sorted_rows()
            known = pc.index_in(_identities(rows), _identities(self._rows))
            order, new = known.fill_null(0).to_numpy().astype(int), as_mask(known.is_null())
            order[new] = len(self._rows) + np.arange(new.sum())
            table = pa.Table.from_batches([self._rows, rows]).combine_chunks()
            latest = np.arange(len(self._rows) + new.sum())  # a file's state may have changed
            latest[order] = len(self._rows) + np.arange(len(rows))
            self._rows, self._version, self._order = _as_batch(table.take(latest)), version, order
            self._current = np.bincount(order, minlength=len(self._rows)) > 0
        if self._applied != (version, len(reviews.all)):
            effects = ReviewEffects.of(whole_table(self._results), reviews)
            rows = effects.applied(self._rows)
            rows = with_column(rows, "by_column", pa.array(effects.by_column(self._rows)))
            sampled = pc.is_in(rows["content_hash"], pa.array(reviews.sampled, pa.string()))
            self._in_force = with_column(rows, "sampled", pc.and_(sampled, rows["reviewed"]))
            self._applied = version, len(reviews.all)

    def _sorted_rows(self) -> pa.RecordBatch:
        where = "row_type != 'folder' AND status != 'empty'"
        table = self._results.read("documents", _COLUMNS, where)
        return _as_batch(table.sort_by(_ORDER))  # the unread come last

    def __len__(self) -> int:
        return len(self._rows)

    def checked(self, number: object) -> int:
        if type(number) is not int or not 0 <= number < len(self):
            raise UsageError("The table has no such document.")
        return number

    def row(self, number: int) -> dict[str, Any]:
        """As the scan left it."""
        return self._rows[number : number + 1].to_pylist()[0]

    def in_force(self, number: int) -> dict[str, Any]:
        return self._in_force[number : number + 1].to_pylist()[0]

    def select(self, filters: Filters, skip: set[int], limit: int) -> Selection:
        rows = self._in_force
        if filters.view == "sample":
            decided = self._current & can_be_drawn(rows) & as_mask(rows["sampled"])
            numbers = _firsts(self._draw(), rows["content_hash"], skip, limit)
            return Selection(numbers, _distinct(rows["content_hash"], decided), 0)
        chosen, subjects = self._current & self._fitting(filters), rows["content_hash"]
        order = self._order
        if filters.view == "tables":
            subjects, parts = dataset_keys(rows), self._parts()
            undecided = subjects.filter(pa.array(parts & ~as_mask(rows["by_column"])))
            chosen &= parts & (as_mask(pc.is_in(subjects, undecided)) != filters.reviewed)
            risk = (tier_codes(rows["tier"]) + 1) % (UNREAD + 1)
            order = order[np.argsort(-risk[order], kind="stable")]
        else:
            chosen &= as_mask(rows["reviewed"]) == filters.reviewed
        doubtful = chosen & as_mask(rows["needs_review"])
        numbers = _firsts(order[chosen[order]], subjects, skip, limit)
        return Selection(numbers, _distinct(subjects, chosen), _distinct(subjects, doubtful))

    def _fitting(self, filters: Filters) -> np.ndarray:
        rows, chosen = self._in_force, np.ones(len(self), bool)
        if filters.folder:
            roots = {filters.folder, self.root + filters.folder.lstrip("/")}
            chosen &= as_mask(under(rows["path"], roots))
        if filters.tier:
            chosen &= as_mask(pc.equal(rows["tier"].fill_null("unread"), filters.tier))
        if filters.tag:
            owners = pc.list_parent_indices(rows["tags"]).to_numpy()
            tagged = owners[as_mask(pc.equal(rows["tags"].flatten(), filters.tag))]
            chosen &= np.bincount(tagged, minlength=len(rows)) > 0
        return chosen

    def _draw(self) -> np.ndarray:
        """The undecided files of the sample, one of each tier in turn."""
        rows = self._in_force
        numbers = np.flatnonzero(self._current & can_be_drawn(rows))
        numbers = numbers[np.argsort(lots(rows["path"].take(numbers)))]
        tiers, turns = tier_codes(rows["scanned_tier"])[numbers], np.zeros(len(numbers), int)
        for code in range(len(TIERS)):
            turns[tiers == code] = np.arange((tiers == code).sum())
        numbers = numbers[np.lexsort((-tiers, turns))]
        return numbers[~as_mask(rows["sampled"])[numbers]]

    def _parts(self) -> np.ndarray:
        """The files that make up tables."""
        rows = self._rows
        is_live = pc.equal(rows["file_state"].fill_null("live"), "live")
        is_table = pc.and_(pc.equal(rows["row_type"], "file"), pc.greater(rows["table_rows"], 0))
        return self._current & as_mask(pc.and_(is_live, is_table))

    def is_part(self, number: int) -> bool:
        return bool(self._parts()[number])

    def kinds_of_table(self) -> tuple[set[str], set[str]]:
        """The datasets that are one file, and those whose sections are members of an archive."""
        rows = self._rows.filter(pa.array(self._parts()))
        formats = rows["format"].unique().to_pylist()
        named = [name for name in formats if is_archive(name) and section_prefix(name, "a")]
        archives = dataset_keys(rows).filter(pc.is_in(rows["format"], pa.array(named, pa.string())))
        files = rows["path"].filter(rows["dataset"].is_null())
        return {*files.to_pylist()}, {*archives.to_pylist()}

    def folders(self) -> list[str]:
        """The largest near the top, to choose from."""
        counts: dict[str, int] = {}
        found = folders_of(self._rows["path"].filter(pa.array(self._current))).value_counts()
        largest = found.take(pc.sort_indices(found.field("counts"))[-20 * _MOST_FOLDERS :])
        for row in largest.to_pylist():
            steps = f"{row['values']}/".removeprefix(self.root).split("/")[:-1]
            for depth in range(1, min(len(steps), 3) + 1):
                name = "/".join(steps[:depth])
                counts[name] = counts.get(name, 0) + row["counts"]
        return sorted(filter(None, sorted(counts, key=lambda n: -counts[n])[:_MOST_FOLDERS]))

    def copies(self, number: int) -> list[int]:
        """The other documents with its content."""
        same = pc.equal(self._rows["content_hash"], self._rows["content_hash"][number])
        return [n for n in np.flatnonzero(self._current & as_mask(same)).tolist() if n != number]

    def members(self, path: str, member: str) -> dict[str, int]:
        """The number of each document that lies inside this one."""
        rows = self._rows
        inside = pc.starts_with(rows["member"], f"{member}!/") if member else None
        inside = pc.not_equal(rows["member"], "") if inside is None else inside
        numbers = np.flatnonzero(
            self._current & as_mask(pc.and_(pc.equal(rows["path"], path), inside))
        )
        return dict(zip(rows["member"].take(numbers).to_pylist(), numbers.tolist(), strict=True))

    def akin(self, number: int, most_lines: int, limit: int) -> list[int]:
        """Unreviewed documents of its tier and format, the nearest in place and length first."""
        rows, own = self._in_force, self.row(number)
        lines = rows["lines"].fill_null(0).to_numpy()
        chosen = self._current & ~as_mask(rows["reviewed"]) & (lines > 0) & (lines <= most_lines)
        for name, value in (
            ("scanned_tier", own["tier"]),
            ("format", own["format"]),
            ("status", "ok"),
        ):
            chosen &= as_mask(pc.equal(rows[name], pa.scalar(value, pa.string())))
        folders = folders_of(rows["path"]).indices
        elsewhere = as_mask(pc.not_equal(folders, folders[number]))
        order = np.lexsort((np.abs(lines - lines[number]), elsewhere))
        return _firsts(order[chosen[order]], rows["content_hash"], {number}, limit)


def _firsts(order: np.ndarray, subjects: pa.Array, skip: set[int], limit: int) -> list[int]:
    """One decision settles all rows of a subject, so only one of them is queued."""
    numbers: list[int] = []
    seen = {subjects[number].as_py() for number in skip}
    for number in map(int, order):
        subject = subjects[number].as_py()
        if number not in skip and (subject is None or subject not in seen):
            seen.add(subject)
            numbers.append(number)
            if len(numbers) == limit:
                break
    return numbers


def _distinct(subjects: pa.Array, chosen: np.ndarray) -> int:
    own = subjects.filter(pa.array(chosen))
    return pc.count_distinct(own).as_py() + own.null_count


def _as_batch(table: pa.Table) -> pa.RecordBatch:
    batches = table.combine_chunks().to_batches()
    return batches[0] if batches else pa.RecordBatch.from_pylist([], table.schema)


def _identities(rows: pa.RecordBatch) -> pa.Array:
    parts = (rows[name].fill_null("").cast(pa.large_string()) for name in _IDENTITY)
    return pc.binary_join_element_wise(*parts, pa.scalar("\0", pa.large_string()))

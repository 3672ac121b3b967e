"""The `documents` table as it stands once the reviews are applied."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.results.batches import places_in, replaced, with_column
from lakesift.results.folder import Results
from lakesift.results.in_force import FAMILY_COLUMNS, InForce, Record, in_force
from lakesift.results.last_count import LastCount
from lakesift.results.parts import DocumentsPart, whole_table
from lakesift.results.tables.reviews import Reviews
from lakesift.storage.paths import VERSION_SUFFIX
from lakesift.vocabulary import TIERS

UNREAD = len(TIERS)  # the code of a row that has no tier
REVIEWED_COLUMNS = ("reviewed_tier", "reviewed_tags", "reviewed_columns")
_FILES_AT_ONCE = 1 << 13  # whose rows are Python objects


def current_rows(
    results: Results, columns: Sequence[str], coded: Collection[str] = ()
) -> Iterator[pa.RecordBatch]:
    """Streams these columns, `path`, `member`, `tier` and `status`, as `as_in_force` gives them.

    `coded` is as for `DocumentsPart.batches`.
    """
    names = list(dict.fromkeys(["path", "member", "tier", "status", *columns, *REVIEWED_COLUMNS]))
    documents = results.table("documents")
    whole = whole_table(results, documents)
    batches = whole.batches(names, [*coded, *(f"reviewed_{name}" for name in coded)])
    if LastCount.load(results, documents).counts:
        return map(as_in_force, batches)
    return map(ReviewEffects.of(whole, Reviews(results)).applied, batches)


def as_in_force(rows: pa.RecordBatch) -> pa.RecordBatch:
    """From rows whose REVIEWED_COLUMNS are up to date, and so need no look at the reviews.

    `tier`, `tags` and `columns` become those in force, and `scanned_tier` is the scan's. `reviewed`
    says that reviews settle the tier, and `touched` that they bear on the row, or did when the
    last scan ended.
    """
    columns = dict(zip(rows.schema.names, rows.columns, strict=True))
    tier, tags, settled = (columns[name] for name in REVIEWED_COLUMNS)
    columns |= {"scanned_tier": columns["tier"], "reviewed": tier.is_valid()}
    columns["touched"] = pc.or_(pc.or_(tier.is_valid(), tags.is_valid()), settled.is_valid())
    for name, values in (("tier", tier), ("tags", tags)):
        if name in columns and values.null_count < len(rows):
            at = pc.indices_nonzero(values.is_valid())
            columns[name] = replaced(columns[name], at.to_numpy(), values.take(at))
    rows = pa.RecordBatch.from_pydict(columns)
    if "columns" not in columns:
        return rows
    tagged = {
        index: _tagged_columns(columns["columns"][index].as_py() or (), settled[index].as_py())
        for index in pc.indices_nonzero(settled.is_valid()).to_pylist()
    }
    return _with_values(rows, "columns", tagged)


def as_mask(values: pa.Array) -> np.ndarray:
    return (values.fill_null(False) if values.null_count else values).to_numpy(zero_copy_only=False)


def tier_codes(tiers: pa.Array) -> np.ndarray:
    """Each tier's index in TIERS, or UNREAD."""
    return places_in(tiers, TIERS)


def was_touched(rows: pa.RecordBatch) -> np.ndarray:
    """Whether reviews bore on each row at the last scan. `rows` have the REVIEWED_COLUMNS."""
    return np.any([as_mask(rows[name].is_valid()) for name in REVIEWED_COLUMNS], axis=0)


def dataset_keys(rows: pa.RecordBatch) -> pa.Array:
    """The dataset that each row of `documents` belongs to, if it is a table's."""
    paths, is_version = rows["path"], pc.equal(rows["file_state"], "dead")
    if pc.any(is_version).as_py():
        own = pc.replace_substring_regex(paths, VERSION_SUFFIX, "")
        paths = pc.if_else(is_version.fill_null(False), own, paths)
    return pc.coalesce(rows["dataset"], paths)


class ReviewEffects:
    """`in_force` for many files. It holds only the rows that reviews bear on."""

    def __init__(self, groups: Iterable[pa.Table], reviews: Reviews) -> None:
        """Each group has all rows of some files, with the FAMILY_COLUMNS."""
        self._of: dict[tuple[str, str], tuple[InForce, bool]] = {}  # and whether the tags differ
        for family in (family for group in groups for family in _families(group)):
            found = in_force(family, reviews)
            for row in family:
                own = found[row["member"]]
                has_other_tags = own.tags != (row["tags"] or [])
                if own.reviewed or own.columns or has_other_tags:
                    self._of[row["path"], row["member"]] = own, has_other_tags
        self._paths = pa.array({path for path, _ in self._of}, pa.string())

    @classmethod
    def of(cls, whole: DocumentsPart, reviews: Reviews) -> "ReviewEffects":
        """For a part that is the whole table."""
        rows = whole.rows_of(reviewed_paths(whole, reviews), FAMILY_COLUMNS)
        return cls(in_groups(rows), reviews)

    def applied(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        """As `as_in_force` gives them, from rows whose REVIEWED_COLUMNS may be out of date."""
        current = as_in_force(self.stored(rows)[0])
        touched = as_mask(current["touched"]) | was_touched(rows)
        return with_column(current, "touched", pa.array(touched))

    def by_column(self, rows: pa.RecordBatch) -> np.ndarray:
        """Whether each row is a table with a decision on every column."""
        decided = np.zeros(len(rows), bool)
        decided[[index for index, (own, _) in self._found(rows).items() if own.by_column]] = True
        return decided

    def stored(self, rows: pa.RecordBatch) -> tuple[pa.RecordBatch, list[int]]:
        """The rows with their REVIEWED_COLUMNS as a scan stores them, and which are changed."""
        right = dict.fromkeys(np.flatnonzero(was_touched(rows)).tolist(), (None, None, None)) | {
            index: (
                own.tier if own.reviewed else None,
                own.tags if has_other_tags else None,
                own.columns or None,
            )
            for index, (own, has_other_tags) in self._found(rows).items()
        }
        before = rows.select(REVIEWED_COLUMNS).take(pa.array(right, pa.int64())).to_pylist()
        changed = [i for i, row in zip(right, before, strict=True) if (*row.values(),) != right[i]]
        for at, name in enumerate(REVIEWED_COLUMNS):
            rows = _with_values(rows, name, {index: right[index][at] for index in changed})
        return rows, changed

    def _found(self, rows: pa.RecordBatch) -> dict[int, tuple[InForce, bool]]:
        if not self._of:
            return {}
        indices = pc.indices_nonzero(pc.is_in(rows["path"], self._paths))
        keys = zip(*(rows[n].take(indices).to_pylist() for n in ("path", "member")), strict=True)
        places = zip(indices.to_pylist(), keys, strict=True)
        return {index: self._of[key] for index, key in places if key in self._of}


def reviewed_paths(part: DocumentsPart, reviews: Reviews) -> pa.Array:
    """The files with a row here that has a review, of itself or of a column of its dataset."""
    names = ["content_hash", "path", *(("dataset", "file_state") if reviews.of_columns else ())]
    datasets, found = pa.array(reviews.of_columns, pa.string()), []
    for rows in part.batches(names) if reviews.all else ():
        chosen = reviews.may_concern(rows)
        if len(datasets):
            chosen = pc.or_(chosen, pc.is_in(dataset_keys(rows), datasets))
        found.append(rows["path"].filter(chosen))
    return pa.chunked_array(found, pa.string()).unique()


def in_groups(rows: pa.Table) -> Iterator[pa.Table]:
    """Small ones, that keep the rows of each file together."""
    numbers = pc.index_in(rows["path"], rows["path"].unique()).to_numpy() // _FILES_AT_ONCE
    return (rows.filter(pa.array(numbers == number)) for number in np.unique(numbers))


def _families(rows: pa.Table) -> Iterable[list[Record]]:
    by_path = defaultdict(list)
    for row in rows.select(FAMILY_COLUMNS).to_pylist():
        by_path[row["path"]].append(row)
    return by_path.values()


def _tagged_columns(scanned: Sequence[Record], settled: Sequence[Record]) -> list[Record]:
    by_key = {(c["section"] or "", c["name"] or c["position"]): c for c in (*scanned, *settled)}
    return [
        {**column, "section": column["section"] or None}
        for column in by_key.values()
        if column["tags"]
    ]


def _with_values(rows: pa.RecordBatch, name: str, values: dict[int, Any]) -> pa.RecordBatch:
    if not values:
        return rows
    others = pa.array(list(values.values()), rows[name].type)
    return with_column(rows, name, replaced(rows[name], list(values), others))

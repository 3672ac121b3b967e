"""The `reviews` table, and which review applies to a document."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from deltalake import DeltaTable

from lakesift.audit.profile import ColumnProfile
from lakesift.results.folder import Results
from lakesift.results.tables.schema import REVIEWS
from lakesift.vocabulary import Tier

KEY_COLUMNS = ("content_hash", "path", "member", "version")
NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class ColumnDecision:
    section: str
    position: int
    name: str | None
    types: list[str]
    scanned_tags: list[str]
    tags: list[str] | None  # None undoes
    is_person_key: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.section, self.name or str(self.position)

    def covers(self, column: ColumnProfile) -> bool:
        """Whether this is the column still as it was decided. A small file may hide its name."""
        if self.tags is None or column.is_dropped or column.section != self.section:
            return False
        is_same = column.name == self.name if column.name else column.position == self.position
        has_type = column.type in self.types or not column.filled
        return is_same and has_type and {*column.tags} <= {*self.scanned_tags, *self.tags}


@dataclass(frozen=True, slots=True)
class Review:
    content_hash: str | None
    path: str
    member: str
    version: str | None
    tier: Tier | None  # None undoes
    rejected_tags: list[str]
    reviewer: str
    reviewed_at: datetime
    table_column: ColumnDecision | None = None  # then `path` is a dataset, and there is no tier
    sampled: bool | None = None

    @property
    def keys(self) -> tuple[str | None, str, str, str | None]:
        """Its KEY_COLUMNS."""
        return self.content_hash, self.path, self.member, self.version


def append_reviews(
    results: Results, reviews: Iterable[Review], right_after: DeltaTable | None = None
) -> None:
    """Safe while a scan runs. Raises LakesiftError if a commit has followed `right_after`."""
    rows = pa.Table.from_pylist([asdict(review) for review in reviews], REVIEWS)
    results.write("reviews", rows, "append", right_after=right_after)


def sampled_contents(results: Results) -> list[str]:
    """As `Reviews(results).sampled`."""
    if not results.exists("reviews"):
        return []
    rows = results.read("reviews", ["content_hash", "sampled"])
    return rows["content_hash"].filter(rows["sampled"]).drop_null().unique().to_pylist()


def _review(row: Mapping[str, Any]) -> Review:
    column = row["table_column"] and ColumnDecision(**row["table_column"])
    return Review(**{**row, "table_column": column})


def _subject(review: Review) -> object:
    if review.table_column:
        return review.path, review.table_column.key
    return review.content_hash or (review.path, review.member or "", review.version)


class Reviews:
    """The latest review of each content, and of each place whose content had no hash."""

    def __init__(self, results: Results) -> None:
        table = results.read("reviews") if results.exists("reviews") else REVIEWS.empty_table()
        ordered = sorted(table.to_pylist(), key=lambda row: row["reviewed_at"] or NEVER)
        self.all: list[Review] = []
        self._rank_of: dict[object, int] = {}
        # By dataset, and then by section and name: the latest row, which may be one that undoes.
        self.of_columns: dict[str, dict[tuple[str, str], Review]] = {}
        self.sampled: set[str] = set()  # contents that were decided as a part of the random sample
        self.add(*map(_review, ordered))

    def add(self, *later: Review) -> None:
        """Takes note of reviews, without writing them."""
        for review in later:
            self._rank_of[_subject(review)] = len(self.all)
            self.all.append(review)
            if review.sampled and review.content_hash:
                self.sampled.add(review.content_hash)
            if review.table_column:
                self.of_columns.setdefault(review.path, {})[review.table_column.key] = review
        self._hashes = pa.array([r.content_hash for r in self.all if r.content_hash], pa.string())
        self._paths = pa.array([r.path for r in self.all if not r.content_hash], pa.string())

    def of(
        self, content_hash: str | None, path: str, member: str, version: str | None
    ) -> Review | None:
        """The review in force for a document."""
        keys = (content_hash, (path, member, version))
        ranks = [self._rank_of[key] for key in keys if key in self._rank_of]
        review = self.all[max(ranks)] if ranks else None
        return review if review and review.tier else None

    def of_column(self, dataset: str, column: ColumnProfile) -> Review | None:
        """The decision in force for a column as one of the dataset's files has it."""
        latest = self.of_columns.get(dataset, {})
        own = [latest.get(column.key), *(() if column.name else latest.values())]
        return next(
            (r for r in own if r and r.table_column and r.table_column.covers(column)), None
        )

    def history(
        self, content_hash: str | None, path: str, member: str, version: str | None
    ) -> list[Review]:
        """Every row about a document, the latest last."""
        keys = (content_hash, (path, member, version))
        return [review for review in self.all if _subject(review) in keys]

    def may_concern(self, documents: pa.RecordBatch) -> pa.Array:
        """Whether any review names each row's `content_hash` or `path`."""
        by_hash = pc.is_in(documents["content_hash"], self._hashes)
        if not len(self._paths):
            return by_hash
        return pc.or_(by_hash, pc.is_in(documents["path"], self._paths))

    def tiers(self, documents: pa.RecordBatch) -> pa.Array:
        """Each row's reviewed tier, or null. `documents` has the KEY_COLUMNS."""
        if not self.all:
            return pa.nulls(len(documents), pa.string())
        concerned = self.may_concern(documents)
        rows = documents.select(KEY_COLUMNS).filter(concerned).to_pylist()
        found = [review.tier if (review := self.of(**row)) else None for row in rows]
        blank = pa.nulls(len(documents), pa.string())
        return pc.replace_with_mask(blank, concerned, pa.array(found, pa.string()))

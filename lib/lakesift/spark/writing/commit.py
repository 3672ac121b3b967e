"""Writes to `documents`. Each function is one Delta commit, from files in the work folder."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lakesift.results.current import REVIEWED_COLUMNS
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.results.totals.counting import CORRECTIONS
from lakesift.results.totals.teams import TEAMS
from lakesift.spark.runtime.hadoop import delta_table, uri
from lakesift.spark.work import COPIES, RESTATED, Work
from lakesift.vocabulary import FULLY_READ, TIERS

# In the conditions below, `old` is the table's row and `new` the one that was just made.
_SAME_ROW = "old.path = new.path AND old.member = new.member"
# The read that the old verdict is from.
_OLD_VERSION, _OLD_STATUS = (f"coalesce(old.kept_{n}, old.{n})" for n in ("version", "status"))
_SAME_VERSION = f"({_OLD_VERSION} <=> new.version AND new.status != 'changed')"
_HAD_FINDINGS = "coalesce(old.tier != 'non_personal', false)"
_OLD_RANK, _NEW_RANK = (
    f"coalesce(array_position(array{TIERS}, {side}.tier), 0)" for side in ("old", "new")
)
_FINDS_LESS = (
    f"({_NEW_RANK} < {_OLD_RANK} OR "
    f"({_NEW_RANK} = {_OLD_RANK} AND size(array_except(old.tags, new.tags)) > 0))"
)
# A read that failed leaves the earlier verdict standing in two cases. Nothing was read of a version
# that had been judged. Or findings would be lost, to a passing failure or to a worse read.
# A container's failure is its members', so it keeps its verdict only for the sake of theirs.
_KEEPS_VERDICT = f"""
    new.status NOT IN {FULLY_READ} AND new.row_type = old.row_type
    AND (new.hides_findings OR NOT new.partial_for_members)
    AND (
        ({_SAME_VERSION} AND old.tier IS NOT NULL AND new.tier IS NULL AND new.status != 'partial')
        OR ({_HAD_FINDINGS} AND {_FINDS_LESS}
            AND (new.retryable OR ({_SAME_VERSION} AND {_OLD_STATUS} IN {FULLY_READ})))
    )"""
# Likewise for the members that such a read did not reach.
_KEEPS_MEMBER = f"""
    old.path = new.path
    AND (new.member = '' OR startswith(old.member, concat(new.member, '!/')))
    AND ({_SAME_VERSION} OR (new.retryable AND {_HAD_FINDINGS}))"""
_CUT_SHORT = f"status NOT IN {FULLY_READ} AND row_type != 'folder' AND NOT partial_for_members"

_ABOUT_THE_ATTEMPT = (
    *("dataset", "file_state", "team", "modified_at", "version", "owner"),
    *("status", "retryable", "status_detail", "partial_for_members", "run_id", "scanned_at"),
)
# What the failed read did find is added to the verdict that stays.
_ADDED = {
    "tags": "array_union(old.tags, new.tags)",
    "tag_counts": (
        "map_concat(old.tag_counts, map_filter(new.tag_counts, "
        "(tag, n) -> NOT array_contains(map_keys(old.tag_counts), tag)))"
    ),
    "findings": (
        "concat(old.findings, filter(new.findings, f -> NOT array_contains(old.tags, f.tag)))"
    ),
}
_WHEN_KEPT = {name: f"new.{name}" for name in _ABOUT_THE_ATTEMPT} | {
    **{name: f"coalesce({both}, old.{name})" for name, both in _ADDED.items()},
    "kept_version": _OLD_VERSION,
    "kept_status": _OLD_STATUS,
    "size_bytes": "coalesce(new.size_bytes, old.size_bytes)",
    "content_hash": f"if({_SAME_VERSION}, old.content_hash, new.content_hash)",
    **{name: f"if({_SAME_VERSION}, old.{name}, NULL)" for name in REVIEWED_COLUMNS},
    # A failure that will not pass must not make the file outdated night after night.
    "model_version": "if(new.retryable, old.model_version, new.model_version)",
    "table_view": "if(new.retryable, old.table_view, new.table_view)",
}


class Inheritance(NamedTuple):
    """A column that passes from a row to the one that replaces it, while another stays the same."""

    while_same: str
    null_is_same: bool = False
    otherwise: tuple[str, str] | None = None  # `old` or `new`, and the column to take

    def sql(self, name: str) -> str:
        same = f"old.{self.while_same} {'<=>' if self.null_is_same else '='} new.{self.while_same}"
        return f"if({same}, old.{name}, {'.'.join(self.otherwise or ['NULL'])})"

    def value(self, name: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Any:
        if old[self.while_same] == new[self.while_same] and (
            self.null_is_same or old[self.while_same] is not None
        ):
            return old[name]
        return self.otherwise and {"old": old, "new": new}[self.otherwise[0]][self.otherwise[1]]


INHERITED = {
    "previous_tier": Inheritance("tier", True, ("old", "tier")),
    "tier_changed_run_id": Inheritance("tier", True, ("new", "run_id")),
    **dict.fromkeys(REVIEWED_COLUMNS, Inheritance("content_hash")),
}
_WHEN_REPLACED = {
    name: INHERITED[name].sql(name) if name in INHERITED else f"new.{name}"
    for name in DOCUMENTS.names
}


def append_rows(spark: SparkSession, work: Work, parts: Sequence[str]) -> None:
    """For files that have no row yet, which spares a MERGE's search of the whole table."""
    rows = work.frame(spark, parts, DOCUMENTS)
    rows.write.format("delta").mode("append").save(uri(work.results.path("documents")))


def merge_rows(spark: SparkSession, work: Work, parts: Sequence[str], unread_members: bool) -> None:
    """Replaces files' rows and their members' together.

    `unread_members` says whether any of the new rows is a member that was not fully read. If none
    is, none hides findings, which spares one search of the table.
    """
    _replace_rows(work, work.frame(spark, parts, DOCUMENTS), unread_members)


def copy_rows(spark: SparkSession, work: Work, parts: Sequence[str], run_id: str) -> None:
    """Gives old versions the rows of other versions that have their content."""
    copies = work.frame(spark, parts, COPIES).alias("copy")
    originals = _documents(spark, work).alias("stored")
    own = {name: F.col(f"copy.{name}") for name in ("path", "owner", "dataset", "file_state")} | {
        "row_type": F.expr("if(stored.member = '', 'version', 'member')"),
        "modified_at": F.expr("timestamp_micros(copy.modified_us)"),
        "previous_tier": F.lit(None).cast("string"),
        "tier_changed_run_id": F.lit(run_id),
        "run_id": F.lit(run_id),
    }
    rows = originals.join(copies, F.expr("stored.path = copy.original")).select(
        *(own.get(name, F.col(f"stored.{name}")).alias(name) for name in DOCUMENTS.names)
    )
    _replace_rows(work, rows, unread_members=False)


def _documents(spark: SparkSession, work: Work) -> DataFrame:
    return spark.read.format("delta").load(uri(work.results.path("documents")))


def _replace_rows(work: Work, rows: DataFrame, unread_members: bool) -> None:
    members = _documents(rows.sparkSession, work).where(F.col("member") != "")
    if unread_members:
        hidden = (
            members.where(F.col("tier") != "non_personal")
            .join(rows.where(_CUT_SHORT), ["path", "member"], "left_semi")
            .select("path", F.lit(True).alias("hides_findings"))
            .distinct()
        )
        marked = rows.join(hidden, "path", "left")
    else:
        marked = rows.withColumn("hides_findings", F.lit(False))
    stale_members = (
        members.select("path", "member", "version", "kept_version", "tier")
        .join(rows.where(F.col("member") == "").select("path"), "path", "left_semi")
        .join(rows.select("path", "member"), ["path", "member"], "left_anti")
        .alias("old")
        .join(rows.where(_CUT_SHORT).alias("new"), F.expr(_KEEPS_MEMBER), "left_anti")
        .select("path", "member", F.lit(True).alias("stale"))
    )
    names = ", ".join(f"`{name}`" for name in DOCUMENTS.names)
    values = ", ".join(f"new.{name}" for name in DOCUMENTS.names)
    _merge(
        work,
        marked.unionByName(stale_members, allowMissingColumns=True),
        f"""ON {_SAME_ROW}
        WHEN MATCHED AND new.stale THEN DELETE
        WHEN MATCHED AND {_KEEPS_VERDICT} THEN UPDATE SET {_assignments(_WHEN_KEPT)}
        WHEN MATCHED THEN UPDATE SET {_assignments(_WHEN_REPLACED)}
        WHEN NOT MATCHED AND new.stale IS NULL THEN INSERT ({names}) VALUES ({values})""",
    )


def restate_files(spark: SparkSession, work: Work, parts: Sequence[str]) -> None:
    """Removes the rows of vanished files, and moves those of others to another state."""
    _merge(
        work,
        work.frame(spark, parts, RESTATED),
        """ON old.path = new.path WHEN MATCHED AND new.is_gone THEN DELETE
        WHEN MATCHED THEN UPDATE SET dataset = new.dataset, file_state = new.file_state""",
    )


def copy_reviews(spark: SparkSession, work: Work, parts: Sequence[str]) -> None:
    values = _assignments({name: f"new.{name}" for name in REVIEWED_COLUMNS})
    _merge(
        work,
        work.frame(spark, parts, CORRECTIONS),
        f"ON {_SAME_ROW} WHEN MATCHED THEN UPDATE SET {values}",
    )


def assign_teams(spark: SparkSession, work: Work, parts: Sequence[str]) -> None:
    _merge(
        work,
        work.frame(spark, parts, TEAMS),
        "ON old.path = new.path WHEN MATCHED THEN UPDATE SET team = new.team",
    )


def _assignments(values: dict[str, str]) -> str:
    return ", ".join(f"`{name}` = {value}" for name, value in values.items())


def _merge(work: Work, source: DataFrame, clauses: str) -> None:
    spark, view = source.sparkSession, f"lakesift_{uuid.uuid4().hex}"
    table = delta_table(work.results.path("documents"))
    source.createTempView(view)
    try:
        spark.sql(f"MERGE INTO {table} AS old USING {view} AS new {clauses}")
    finally:
        spark.catalog.dropTempView(view)

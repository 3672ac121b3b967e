"""Why a file is due. The rule is stated once, and Spark or Arrow applies it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lakesift.settings.running import RunSettings
from lakesift.spark.planning.schedule import VANISHED, WANTED, Need, rereading_reasons
from lakesift.spark.work import ENTRIES

# What a plan takes from a file's row: the first with the prefix `earlier_`, the second as they are.
ABOUT_THE_READ = ("row_type", "version", "status", "retryable", "model_version", "run_id", "tier")
ABOUT_THE_TABLE = ("dataset", "file_state", "table_view")


class Expressions(NamedTuple):
    """What Spark's and Arrow's expressions spell differently."""

    column: Callable[[str], Any]
    literal: Callable[[Any], Any]
    coalesce: Callable[[Any, Any], Any]
    is_null: Callable[[Any], Any]
    differ: Callable[[Any, Any], Any]  # two nulls do not
    choose: Callable[[Any, Any, Any], Any]  # if, then, else

    def was(self, name: str) -> Any:
        return self.column(f"earlier_{name}")


def row_reasons(expressions: Expressions, run: RunSettings) -> dict[Need, Any]:
    """When a row makes its file due, whatever the listing says. Null counts as true."""
    reasons = rereading_reasons(expressions.was, expressions.column(WANTED))
    if run.full:  # a retry of a full run need not repeat what its earlier attempts finished
        reasons[Need.OUTDATED] |= expressions.differ(
            expressions.was("run_id"), expressions.literal(run.id)
        )
    return reasons


def due_columns(expressions: Expressions, run: RunSettings) -> dict[str, Any]:
    """Of the listing's outer join with the rows. `need` is null if a file is as its row has it."""
    column, literal, coalesce, is_null, differ, choose = expressions
    reasons = row_reasons(expressions, run)
    reasons[Need.CHANGED] |= differ(column("version"), expressions.was("version"))
    cases = {VANISHED: is_null(column("kind")), Need.NEW: is_null(expressions.was("row_type"))}
    need = literal(None)
    for reason, applies in reversed([*cases.items(), *reasons.items()]):  # the first that applies
        need = choose(coalesce(applies, literal(True)), literal(int(reason)), need)
    return {name: column(name) for name in (*ENTRIES.names, *ABOUT_THE_TABLE)} | {
        "kind": coalesce(column("kind"), expressions.was("row_type")),
        "need": need,
        "has_verdict": ~is_null(expressions.was("tier")),
    }

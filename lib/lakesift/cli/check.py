"""`lakesift check`: verdicts for a few files, without Spark."""

from typing import TYPE_CHECKING, Annotated

import typer

from lakesift.cli import options
from lakesift.cli.printing import note, print_json, say
from lakesift.words import FULLY_READ

if TYPE_CHECKING:
    from lakesift.audit.rows import Row


def check(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or s3:// prefixes.")
    ],
    config: options.Config = None,
    model: options.Model = None,
    policy: options.Policy = None,
    depth: options.Depth = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    as_json: options.Json = False,
) -> None:
    """Judge a few files or folders, without Spark."""
    settings = options.settings_from(
        config, model=model, policy=policy, depth=depth, include=include, exclude=exclude
    )
    from lakesift.audit.check import check as rows_of

    row = None
    for row in rows_of(paths, settings):
        if as_json:
            print_json(row.as_dict())
        else:
            say(_line(row))
    if row is None:
        note("There are no files to check.")


def _line(row: "Row") -> str:
    place = row.entry.path + (f"!/{row.end.member}" if row.end.member else "")
    sure = row.verdict if row.tier else None
    confidence = f"{sure.confidence:4.0%}" if sure else ""
    parts = [f"{row.tier or 'unread':<12} {confidence:>4}  {place}"]
    if sure and sure.tags:
        parts.append(f"[{', '.join(sure.tags)}]")
    if row.status not in FULLY_READ:
        parts.append(f"({row.status}: {row.end.detail})")
    return "  ".join(parts)

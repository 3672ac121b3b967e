"""Options that several commands share."""

from enum import Enum, StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lakesift.settings import Settings


class PolicyChoice(StrEnum):
    linked = "linked"
    cautious = "cautious"


class DepthChoice(StrEnum):
    fast = "fast"
    standard = "standard"
    thorough = "thorough"


Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings, as YAML.")]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="BUNDLE", help="A model bundle, in place of the shipped one."),
]
Policy = Annotated[
    PolicyChoice | None,
    typer.Option(
        "--policy",
        case_sensitive=False,
        help="linked (default): a sensitive fact must be about a person. "
        "cautious: a sensitive topic beside any identifier is enough.",
    ),
]
Depth = Annotated[
    DepthChoice | None,
    typer.Option(
        "--depth",
        case_sensitive=False,
        help="What BERT reads: nothing, the likeliest passages (default), or everything.",
    ),
]
Include = Annotated[
    list[str] | None,
    typer.Option("--include", metavar="GLOB", help="Only files that match. Repeatable."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="GLOB", help="No files that match. Repeatable."),
]
Master = Annotated[
    str | None,
    typer.Option("--master", metavar="URL", help="Spark's master. Default: all local cores."),
]
ResultsFolder = Annotated[
    str, typer.Argument(metavar="RESULTS", help="What `lakesift scan` got as --out.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]


def settings_from(config: Path | None, **options: Any) -> "Settings":
    """The settings file, with the options that were given on top of it."""
    from lakesift.settings import Settings

    settings = Settings.from_yaml(config) if config else Settings()
    given = {name: v.value if isinstance(v, Enum) else v or None for name, v in options.items()}
    # One more exclusion must not let in what the file keeps out.
    given["exclude"] = [*settings.exclude, *(options.get("exclude") or ())]
    return settings.replace(**given)

"""Printing that keeps users' text as text."""

import json
import os
import sys
from datetime import datetime
from typing import Any

from lakesift.display import counted, plain, size

__all__ = ["counted", "note", "plain", "print_json", "say", "size"]

_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "yellow": "33", "green": "32"}


def say(*parts: str | tuple[str, str], style: str = "") -> None:
    """A line of the result, on standard output. A part may come with a style of its own."""
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    line = ""
    for part in parts:
        text, own = (part, style) if isinstance(part, str) else part
        line += f"\x1b[{_STYLES[own]}m{plain(text)}\x1b[0m" if coloured and own else plain(text)
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(line: str) -> None:
    """A line of progress or advice, on standard error."""
    print(plain(line), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, default=_jsonable), flush=True)


def _jsonable(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value.item()  # numpy's numbers

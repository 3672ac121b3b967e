"""Printing that keeps users' text as text."""

import json
import re
import sys
from datetime import datetime
from typing import Any

# Control characters steer a terminal, and direction marks disguise a name.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """A path or a name as one harmless line."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(line: str = "") -> None:
    """A line of the result, on standard output."""
    encoding = sys.stdout.encoding or "utf-8"
    print(plain(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(line: str) -> None:
    """A line of progress or advice, on standard error."""
    print(plain(line), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, default=_jsonable), flush=True)


def _jsonable(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value.item()  # numpy's numbers


def size(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if count < 999.95 or unit == "TB":
            break
        count /= 1000
    return f"{count:,.0f} B" if unit == "B" else f"{count:,.1f} {unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

"""Include and exclude globs. They work as in a .gitignore file, but ignore letter case."""

import re
import unicodedata
from collections.abc import Iterable

from lakesift.errors import UsageError
from lakesift.storage.paths import as_prefix

_TOKEN = re.compile(r"(?<![^/])\*\*+/|\*+|\?|\[[!^]?[^/][^\]/]*\]|.", re.DOTALL)


def compile_globs(globs: Iterable[str], source: str) -> re.Pattern[str] | None:
    """A pattern for `matches`, or None without globs."""
    parts = [_translate(glob, source) for glob in globs]
    return re.compile("|".join(parts), re.IGNORECASE | re.DOTALL) if parts else None


def matches(pattern: re.Pattern[str], relative_path: str) -> bool:
    """Whether a glob names this path, or a folder above it."""
    return pattern.match(unicodedata.normalize("NFC", relative_path)) is not None


def _translate(glob: str, source: str) -> str:
    if glob.startswith("!"):
        raise UsageError(
            f"The glob {glob!r} cannot be negated. Use --include and --exclude, or put **/ before "
            "a name that starts with an exclamation mark."
        )
    body = unicodedata.normalize("NFC", re.sub(r"^s3a://", "s3://", glob))
    root = unicodedata.normalize("NFC", as_prefix(source))
    if body.startswith(root):
        body = "/" + body.removeprefix(root)
    anchored = "/" in body.rstrip("/")
    end = "/" if body.endswith("/") else r"(?:/|\Z)"
    body = body.removeprefix("./").strip("/")
    if not body:
        raise UsageError(f"The glob {glob!r} names nothing. Write one such as '*.pdf' or 'tmp/'.")
    # A name such as "a [1].txt" also stands for itself.
    pattern = "".join(_piece(token) for token in _TOKEN.findall(body)) + "|" + re.escape(body)
    try:
        re.compile(pattern)
    except re.error:
        pattern = re.escape(body)
    return f"{'' if anchored else '(?:.*/)?'}(?:{pattern}){end}"


def _piece(token: str) -> str:
    if token.startswith("**"):
        return "(?:.*/)?" if token.endswith("/") else ".*"
    if token in ("*", "?"):
        return "[^/]*" if token == "*" else "[^/]"
    if len(token) == 1:
        return re.escape(token)
    negated = token[1] in "!^" and len(token) > 3
    members = token[2:-1] if negated else token[1:-1]
    ranges = "".join("-".join(map(re.escape, span[::2])) for span in re.findall(".-.|.", members))
    return f"(?!/)[{'^' if negated else ''}{ranges}]"

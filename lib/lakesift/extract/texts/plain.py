"""Prose, logs, source code and YAML, which are read as they stand."""

import re

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.hints import YAML_NAME
from lakesift.extract.lines import blocks_of_lines

_YAML_START = re.compile(r"%YAML|---\n|(#.*\n|\n)*(- )?[a-z_][\w.-]*:[ \n]")
_YAML_LINE = re.compile(r"\s*(#|- |---|[\w.\"'-]+:( |$)|$)|\s\s")
_YAML_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{2})|u([0-9A-Fa-f]{4}))")


def read(document: Document) -> None:
    document.text(document.chunks())


def is_yaml(start: str, name: str) -> bool:
    if YAML_NAME.search(name):
        return bool(_YAML_LINE.match(start))
    if not _YAML_START.match(start[:2000]) or "\n" not in start.strip():
        return False
    return all(map(_YAML_LINE.match, start[:4000].split("\n")[:-1]))


def read_yaml(document: Document) -> None:
    """YAML is `key: value` lines already, but its writers spell "ü" as "\\xFC"."""
    for block in blocks_of_lines(document.chunks()):
        document.text(_YAML_ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), block))
        document.line -= not block.endswith("\n")


def refuse_encrypted(document: Document) -> None:
    raise ReadError("encrypted", "The file is encrypted.")

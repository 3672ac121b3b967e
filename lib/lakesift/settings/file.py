"""Reads a settings file's YAML, without the guesses that would change its meaning unseen."""

import os
from pathlib import Path
from typing import Any

import yaml

from lakesift.errors import UsageError


class _RepeatedKeyError(Exception):
    pass


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _RepeatedKeyError(key.start_mark.line + 1)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_integer(self, node: yaml.ScalarNode) -> int | str:
        """YAML takes 6:00 for a number in base 60, and 0171 for one in base 8."""
        as_written = ":" in node.value or (node.value.startswith("0") and node.value != "0")
        return node.value if as_written else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_integer)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_settings(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        values = yaml.load(_decode(Path(path).read_bytes()), _Loader)
    except OSError as error:
        raise UsageError(
            f"Cannot read the settings file {path}: {error.strerror}. Check the path."
        ) from None
    except _RepeatedKeyError as error:
        raise UsageError(f"Line {error} of {path} repeats a setting. Join the two.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" near line {mark.line + 1}" if mark else ""
        raise UsageError(
            f"{path} is not valid YAML{place}. Indent with spaces, and put patterns and globs "
            "in single quotes."
        ) from None
    if not isinstance(values, dict | None):
        raise UsageError(f"{path} must hold settings as `name: value`, one a line.")
    # A group whose entries are all commented out reads as null.
    return {str(name): value for name, value in (values or {}).items() if value is not None}


def _decode(data: bytes) -> str | bytes:
    """YAML's reader knows UTF-8 and UTF-16; older Windows editors save neither."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")

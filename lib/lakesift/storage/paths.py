"""Paths as the tables hold them: opaque strings, never URIs or globs."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from lakesift.errors import UsageError
from lakesift.storage.records import Scheme, schemes

VERSION_MARK = "?versionId="
VERSION_SUFFIX = r"\?versionId=[^/?]+$"  # for Python, Spark and Arrow alike
_S3 = "s3://"
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://(.*)", re.DOTALL)
_CODE = r"x(5c|[89a-f][0-9a-f])"
_LOOKS_ESCAPED = re.compile(rb"\\(?=" + _CODE.encode() + rb")")
_ESCAPE = re.compile(rb"\\" + _CODE.encode())


def escape(raw: bytes) -> str:
    r"""Valid UTF-8 for any local path: a stray byte becomes `\xNN`.

    A real backslash is escaped only where it would read as such a byte, so paths stay distinct.
    """
    if b"\\" in raw:
        raw = _LOOKS_ESCAPED.sub(rb"\\x5c", raw)
    return raw.decode("utf-8", "backslashreplace")


def unescape(path: str) -> bytes:
    return _ESCAPE.sub(lambda code: bytes([int(code[1], 16)]), path.encode())


def native(path: str) -> str:
    """What other programs call a path from the tables."""
    return os.fsdecode(unescape(path)) if is_local(path) else path


def real(path: str) -> str:
    """With links resolved."""
    return escape(os.path.realpath(unescape(path))) if is_local(path) else path


def absent_folders(path: str) -> list[str]:
    """The local folders that writing into `path` would create, the innermost first."""
    absent = []
    while is_local(path) and not os.path.lexists(unescape(path)):
        absent.append(path)
        path = os.path.dirname(path)
    return absent


def normalise(location: str | os.PathLike[str]) -> str:
    """A user's source or results folder, as an absolute path or `scheme://bucket/key`."""
    text = os.fsdecode(location)
    if not text:
        raise UsageError("A path is empty. Give a local path or s3://bucket/prefix.")
    if url := _SCHEME.fullmatch(text):
        scheme, rest = url[1].lower(), url[2]
        if scheme != "file":
            scheme = scheme_of(f"{'s3' if scheme == 's3a' else scheme}://").name
            bucket = "[A-Za-z0-9._-]+" if scheme == "s3" else ".+"
            if not re.fullmatch(bucket, rest.partition("/")[0]):
                raise UsageError(f"{text} names no bucket. Write it as {scheme}://bucket/prefix.")
            return f"{scheme}://{rest.rstrip('/')}"
        text = rest
    return escape(os.fsencode(os.path.abspath(os.path.expanduser(text))))


def is_local(path: str) -> bool:
    return path.startswith("/") or "://" not in path


def scheme_of(path: str) -> Scheme:
    name = "file" if is_local(path) else path.partition("://")[0]
    if name not in schemes():
        known = ", ".join(f"{other}://" for other in schemes() if other != "file")
        raise UsageError(
            f"{name}:// is not supported. Give a local path, {known} or s3a://; other storage "
            "needs a plug-in, or can be scanned where it is mounted as a folder."
        )
    return schemes()[name]


def is_s3(path: str) -> bool:
    return path.startswith(_S3)


def s3_buckets(locations: Iterable[str]) -> set[str]:
    return {bucket_and_key(path)[0] for path in locations if is_s3(path)}


def bucket_and_key(path: str) -> tuple[str, str]:
    bucket, _, key = path.removeprefix(_S3).partition("/")
    return bucket, key


def as_prefix(folder: str) -> str:
    return folder if folder.endswith("/") else folder + "/"


def join(folder: str, *names: str) -> str:
    return as_prefix(folder) + "/".join(names)


def with_version(path: str, version_id: str) -> str:
    """The path of an object's noncurrent version."""
    return path + VERSION_MARK + quote(version_id, safe="+=")


def without_version(path: str) -> str:
    """The object's own path. A key may end like a version's path: only `Entry.version_id` tells."""
    return re.sub(VERSION_SUFFIX, "", path) if VERSION_MARK in path and is_s3(path) else path


def version_in(path: str) -> str | None:
    return unquote(path[len(without_version(path)) + len(VERSION_MARK) :]) or None


def name_of(path: str) -> str:
    return without_version(path).rpartition("/")[2]


def extension_of(path: str) -> str:
    """In lower case and with its dot; empty where the name has none."""
    return os.path.splitext(name_of(path))[1].lower()


def is_under(path: str, root: str) -> bool:
    """`/data` holds `/data/a`, itself and its old versions, but not `/data2`."""
    return path == root or path.startswith((as_prefix(root), root + VERSION_MARK))

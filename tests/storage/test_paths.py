import os
import random

import pytest

from lakesift.errors import UsageError
from lakesift.storage import paths
from lakesift.storage.globs import compile_globs, matches


def test_any_bytes_escape_to_distinct_utf8_and_back():
    rng = random.Random(1)
    pieces = [
        b"\\",
        b"x",
        b"5c",
        b"e9",
        b"\xe9",
        b"\xff",
        "é".encode(),
        b"a",
        b"/",
        b"\xed\xa0\x80",
    ]
    names = {b"".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(5000)}
    escaped = {paths.escape(name).encode().decode(): name for name in names}
    assert len(escaped) == len(names)
    assert all(paths.unescape(path) == name for path, name in escaped.items())


@pytest.mark.parametrize("name", ["Übersicht.txt", "a\\b.txt", "a:b [1] 100%.txt", "a\\x41"])
def test_ordinary_names_stay_as_they_are(name):
    assert paths.escape(name.encode()) == name


@pytest.mark.parametrize(
    ("given", "normal"),
    [
        ("s3a://bucket/a b/#1?/", "s3://bucket/a b/#1?"),
        ("S3://bucket/", "s3://bucket"),
        ("/data//lake/./", "/data/lake"),
        ("file:///data/lake", "/data/lake"),
        ("a:b", os.path.join(os.getcwd(), "a:b")),
    ],
)
def test_normal_form(given, normal):
    assert paths.normalise(given) == normal


@pytest.mark.parametrize("given", ["", "s3://", "s3:///key", "gs://bucket/a", "s3://a b/c"])
def test_what_is_no_location_is_refused(given):
    with pytest.raises(UsageError):
        paths.normalise(given)


@pytest.mark.parametrize(
    ("glob", "hits", "misses"),
    [
        ("*.pdf", ["a.pdf", "x/y/B.PDF", ".pdf", "a\nb.pdf"], ["a.pdfx", "pdf"]),
        ("tmp", ["tmp", "tmp/a", "x/tmp/y/a"], ["tmp2/a", "atmp"]),
        ("tmp/", ["tmp/a", "x/tmp/a"], ["tmp"]),
        ("hr/*.csv", ["hr/a.csv"], ["x/hr/a.csv", "hr/x/a.csv"]),
        ("hr/**", ["hr/a", "hr/x/a"], ["x/hr/a"]),
        ("**/logs/*.log", ["logs/a.log", "x/y/logs/a.log"], ["xlogs/a.log"]),
        ("a/**/b", ["a/b", "a/x/y/b"], ["a/xb"]),
        ("/top.txt", ["top.txt"], ["x/top.txt"]),
        ("/lake/hr/*", ["hr/a"], ["x/hr/a"]),
        ("report-[0-9]?.txt", ["report-1a.txt"], ["report-a1.txt", "report-1/.txt"]),
        ("[!a]*", ["b"], ["a"]),
        ("a [1].txt", ["a [1].txt"], ["a 2.txt"]),
        ("[z-a]", ["[z-a]"], ["b"]),
        ("Übersicht*", ["U\u0308bersicht.txt"], ["Ubersicht.txt"]),
    ],
)
def test_globs(glob, hits, misses):
    pattern = compile_globs([glob], "/lake")
    assert [path for path in hits + misses if matches(pattern, path)] == hits


def test_any_glob_compiles_and_matches_itself():
    rng = random.Random(2)
    for _ in range(2000):
        glob = "".join(rng.choices("a*?[]!^-\\(.+", k=rng.randint(1, 8))).lstrip("!") or "a"
        assert matches(compile_globs([glob], "/lake"), glob)


def test_a_negated_glob_is_refused():
    with pytest.raises(UsageError, match="cannot be negated"):
        compile_globs(["!*.jpg"], "/lake")
    assert matches(compile_globs(["**/!old"], "/lake"), "!old/a.txt")

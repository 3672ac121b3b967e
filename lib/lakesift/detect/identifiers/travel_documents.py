"""The machine-readable lines of passports and identity cards (ICAO Doc 9303)."""

import re
from collections.abc import Iterator

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers import checks
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner

_DETECTOR = "machine-readable-zone"
_RUNS = Scanner(r"[A-Z0-9<]{26,}")
_LINE_LENGTH = {90: 30, 72: 36, 88: 44}  # of TD1, TD2 and TD3, where the line breaks were lost
_DATES = rb"(?P<birth>\d\d[01<][\d<][0-3<][\d<]\d)[MFX<](?P<expiry>\d\d[01]\d[0-3]\d\d)"
# Each line is read by itself, as a table may keep them in different cells.
_CHECKED_LINES = [
    re.compile(pattern)
    for pattern in (
        rb"(?P<number>[A-Z0-9<]{9}\d)[A-Z][A-Z<]{2}" + _DATES,  # TD2 and TD3
        rb"[ACI][A-Z<][A-Z][A-Z<]{2}(?P<number>[A-Z0-9]{9}<\d{2,6}|[A-Z0-9<]{9}\d)(?=.*<)",  # TD1
        _DATES + rb"[A-Z][A-Z<]{2}",
        rb"(?P<number>[A-Z0-9]{12}\d)[A-Z<]{14}(?P<birth>\d{7})[MF]\d$",  # French, before 2021
    )
]
_NAME = re.compile(rb"[A-Z]+(?:<[A-Z]+)*<<[A-Z]+(?:<[A-Z]+)*(?=<*$)")
_HEXADECIMAL = re.compile(rb"[0-9A-F]+")
_MOST_BETWEEN_LINES = 12


def find_machine_readable_lines(page: FoldedText) -> Iterator[Match]:
    if b"<" not in page.plain or b"<<" not in page.plain:  # the first only saves time
        return
    lines = [
        (at, min(at + length, end))
        for start, end in page.in_plain(_RUNS)
        for length in [_LINE_LENGTH.get(end - start, end - start)]
        for at in range(start, end, length)
    ]
    for index, (start, end) in enumerate(lines):
        fields = _checked_fields(page.plain, start, end)
        if "number" in fields:
            kind = "passport" if end - start > 40 else "national-id"
            yield Match(*fields["number"], "id-number", kind, _DETECTOR, 0.98)
        if "birth" in fields:
            yield Match(*fields["birth"], "dob", "birth-date", _DETECTOR, 0.95)
            # Names follow the dates in TD1. Elsewhere they precede them, after a type and a state.
            beside, skip = (index - 1, 5) if "number" in fields else (index + 1, 0)
            if 0 <= beside < len(lines):
                first, last = lines[beside]
                name = _NAME.match(page.plain, first + skip, last)
                if name and max(first - end, start - last) <= _MOST_BETWEEN_LINES:
                    yield Match(*name.span(), "name", "person", _DETECTOR, 0.95)


def _checked_fields(plain: bytes, start: int, end: int) -> dict[str, tuple[int, int]]:
    """Where the line's fields are, without their check digits. One of three may be misread."""
    if end - start > 46 or _HEXADECIMAL.fullmatch(plain, start, end):
        return {}
    for pattern in _CHECKED_LINES:
        if found := pattern.match(plain, start, end):
            values = found.groupdict()
            if sum(map(_adds_up, values.values())) >= min(len(values), 2):
                return {
                    name: (found.start(name), found.start(name) + len(value[:-1].rstrip(b"<")))
                    for name, value in values.items()
                }
    return {}


def _adds_up(field: bytes) -> bool:
    # A number of more than nine characters goes on after a filler, which not all states count.
    return checks.icao(field.decode()) or checks.icao(field.decode().replace("<", ""))

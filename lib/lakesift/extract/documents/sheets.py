"""What all spreadsheets share: rows with gaps, and numbers shown as their format means them."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import repeat

from lakesift.extract.document import Document
from lakesift.extract.documents.output import Output
from lakesift.extract.rows import read_rows

# A row's number from 0, and its filled cells by column, from left to right.
SparseRow = tuple[int, dict[int, str]]
Show = Callable[[float], str]

_MOST_ROWS = 1 << 20
_WIDEST_GAP = 256
_BUILT_IN = {
    **dict.fromkeys((*range(14, 18), 22, *range(27, 37), *range(50, 59), *range(71, 82)), "ymd"),
    **dict.fromkeys((*range(18, 22), 45, 47), "h:mm"),
}
_DECORATION = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general', re.I)
_MASK_PIECE = re.compile(r'"([^"]*)"|\\(.)|([0#])|([-+/() ])|\[[^\]]*\]|(.)', re.DOTALL)


def read_sheet(document: Document, name: str, rows: Iterable[SparseRow]) -> None:
    """Cost follows the cells that exist: one far off to the right is reported as text."""
    with Output(document, None, name) as strays:
        read_rows(document, _dense(document, rows, strays), section=name)


def _dense(
    document: Document, rows: Iterable[SparseRow], strays: Output
) -> Iterator[Iterable[str | None]]:
    expected, width = None, 0
    for number, cells in rows:
        if not cells:
            continue
        if expected is None:
            document.line += min(max(number, 0), _MOST_ROWS)
        else:
            yield from repeat((), min(number - expected, _MOST_ROWS))
        expected = number + 1
        last = max(cells)
        if last >= width:
            for column in sorted(cells):
                if column < width + _WIDEST_GAP:
                    width = max(width, column + 1)
            strays.add("\t".join(text for column, text in cells.items() if column >= width))
        yield list(map(cells.get, range(min(last + 1, width))))


def plain_number(value: float) -> str:
    """A long number keeps its digits; a fraction loses the noise beyond Excel's fifteen."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"


@lru_cache(maxsize=1024)
def number_format(number: int, code: str | None, from_1904: bool) -> Show | None:
    """How to show a number, if its format makes it a date or gives it leading zeros."""
    code = code or _BUILT_IN.get(number, "")
    bare = _DECORATION.sub("", code).partition(";")[0].lower()
    if re.search(r"\[[hms]+\]", code, re.I):  # a duration
        return None
    if re.search("[dy]|mmm", bare):
        return partial(_date, from_1904)
    if re.search("[hs]", bare):
        return _time
    pieces = _MASK_PIECE.findall(code.rpartition(";")[2] if "[<" in code else code.split(";")[0])
    mask = [(digit, quoted + escaped + sign) for quoted, escaped, digit, sign, _ in pieces]
    if sum(bool(digit) for digit, _ in mask) >= 4 and not any(piece[4] for piece in pieces):
        return partial(_masked, tuple(mask))
    return None


def _date(from_1904: bool, value: float) -> str:
    if not 0 <= value < 2_950_000:
        return plain_number(value)
    # Excel takes 1900 for a leap year.
    start = (1904, 1, 1) if from_1904 else (1899, 12, 30 if value >= 60 else 31)
    moment = datetime.datetime(*start) + datetime.timedelta(seconds=round(value * 86400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _time(value: float) -> str:
    if not 0 <= value < 1:
        return plain_number(value)
    return str(datetime.timedelta(seconds=round(value * 86400))).zfill(8)


def _masked(mask: tuple[tuple[str, str], ...], value: float) -> str:
    """Postcodes, phone numbers and the like, under formats such as 00000 or 000-00-0000."""
    if value < 0 or not value.is_integer():
        return plain_number(value)
    digits, shown = list(str(int(value))), []
    places = sum(bool(digit) for digit, _ in mask)
    for digit, literal in reversed(mask):
        if not digit:
            shown.append(literal)
            continue
        places -= 1
        shown.append(digits.pop() if digits else digit.strip("#"))
        if not places:
            shown.extend(reversed(digits))
    return "".join(reversed(shown)).strip()

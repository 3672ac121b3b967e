"""Tells delimited tables from prose, and finds their separator and quoting."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from lakesift.extract.hints import TABLE_NAME
from lakesift.extract.tables.header import SAMPLE_ROWS, find_top, is_form
from lakesift.extract.tables.labels import is_label, is_value
from lakesift.extract.texts.code import is_code

_SEPARATORS = "\t;,|\x01\x1f"
_RARE_SEPARATORS = ":~^ "  # only where the name or a clear header says that this is a table
_EVEN_WITHOUT_HEADER = 0.9  # the share of rows that must have the usual width
WIDE_ROW = 500  # cells
_COLUMN_NAME = re.compile(r"[^\W\d][\w .:/#%()?-]{0,80}")
_NO_SEPARATOR = re.compile(
    r"\x1b\[[\d;]+m|&(?:#\d+|#x[\da-fA-F]+|[A-Za-z](?:uml|acute|grave)|amp);"
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.I)
_LOG_LINE = re.compile(r"\W?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d,\d{3}\b")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 28))


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: io.StringIO) -> "csv._reader":  # type: ignore[name-defined]
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.separator != "\t",
        )


def is_csv(start: str, name: str) -> bool:
    """Code that is aligned with tabs, or lists constants, can be as even as a table."""
    if find_dialect(start, name) is None:
        return False
    return bool(TABLE_NAME.search(name)) or not is_code(start)


@lru_cache(maxsize=1)  # the reader asks what the sniffer has just asked
def find_dialect(start: str, name: str) -> Dialect | None:
    """The name only lowers the bar: a table under another name is still found."""
    if hint := _EXCEL_HINT.match(start):
        return Dialect(hint[1]) if hint[1] not in '"\0' else None
    named = bool(TABLE_NAME.search(name))
    if wide := _wide_dialect(start, named):
        return wide
    if "\n" not in start.strip() or _LOG_LINE.match(start):
        return None
    if ";" in start:
        start = _NO_SEPARATOR.sub("", start)
    best, best_score = None, 0.0
    for separator in _SEPARATORS + (_RARE_SEPARATORS if named else ""):
        if start.count(separator) >= 2:
            dialect = _with_quoting(start, separator)
            score = _score(_sample(start, dialect), separator, named)
            if score > best_score:
                best, best_score = dialect, score
    return best or _single_column(start, named)


def _wide_dialect(start: str, named: bool) -> Dialect | None:
    """Of a table with thousands of columns, the start holds little more than the header."""
    if len(start) < 15_000 or start.count("\n") > 8:
        return None
    line = max(start.split("\n")[:-1][:3] or [start], key=lambda line: min(len(line), 5_000))
    dialect = _with_quoting(start, max(_SEPARATORS, key=line.count))
    cells: list[str] = next(dialect.reader(io.StringIO(line)), [])
    names = {cell for cell in cells if _COLUMN_NAME.fullmatch(cell)}
    is_header = len(names) > 0.8 * len(cells) and any(map(str.isdigit, line))
    return dialect if len(cells) > WIDE_ROW and (named or is_header) else None


def _with_quoting(start: str, separator: str) -> Dialect:
    def edges(quote: str) -> int:
        return min(
            start.count(separator + quote) + start.count("\n" + quote),
            start.count(quote + separator) + start.count(quote + "\n"),
        )

    quote = "'" if "'" in start and edges("'") > max(1, 2 * edges('"')) else '"'
    escaped = "\\" in start and re.search(rf"\\{quote}[^{re.escape(separator)}\n{quote}]", start)
    return Dialect(separator, quote, "\\" if escaped else None)


def _sample(start: str, dialect: Dialect) -> list[list[str]]:
    rows = list(islice(dialect.reader(io.StringIO(start)), SAMPLE_ROWS))
    cut_short = len(start) > 15_000 and 2 < len(rows) < SAMPLE_ROWS
    return rows[:-1] if cut_short else rows


def _score(rows: list[list[str]], separator: str, named: bool) -> float:
    """Zero unless the rows make a table; more for a wider, more even one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() < 2:
        return 0
    width = max(widths, key=lambda w: (widths[w], w))
    if not named and _is_ragged_prose(rows, width):
        return 0
    titles, has_header = find_top(rows)
    body = [row for row in rows[titles:] if any(row)]
    if len(body) < 2:
        return 0
    even = sum(len(row) == width for row in body) / len(body)
    labels = sum(map(is_label, body[0])) if has_header else 0
    terse = _is_terse(body[0])
    # People put a space after a comma, and programs do not.
    tight = all(cell[:1].strip() for cell in body[0]) and body[1][-1][:1].strip() and even == 1
    clear_header = terse and (labels >= 1 if tight else 2 * labels >= max(4, len(body[0])))
    if clear_header or (has_header and named):  # programs drop the empty cells at the end of a row
        even = max(even, 0.9 * sum(len(row) > 1 for row in body) / len(body))
    if separator in _RARE_SEPARATORS:
        return 0.1 if clear_header and widths[len(body[0])] == len(body) else 0
    if even < (0.5 if named else 0.7 if clear_header else _EVEN_WITHOUT_HEADER):
        return 0
    above = [separator.join(row) for row in rows[:titles] if any(row)]
    is_article = len(above) > len(body) + 3 or any(len(line.split()) > 30 for line in above)
    if not named and (is_article or not _is_tabular(body, separator, clear_header)):
        return 0
    # Decimal commas make a semicolon table look like a comma table too, but never its header.
    return even * (2 if has_header else 1) + min(width, 20) / 100 + 0.25 * (separator != ",")


def _is_ragged_prose(rows: list[list[str]], width: int) -> bool:
    """Whether the rows are uneven and lack a clear header, wherever the table might start.

    This spares most prose the search for the header, which is the dear part of `_score`.
    """
    fitting = 0
    for count, row in enumerate(filter(any, reversed(rows)), 1):
        fitting += len(row) == width
        if count > 1 and fitting / count >= _EVEN_WITHOUT_HEADER:
            return False
    return not any(len(row) > 1 and _is_terse(row) and sum(map(is_label, row)) > 1 for row in rows)


def _is_terse(row: list[str]) -> bool:
    return all(len(cell.split()) <= 4 and not cell.endswith(("!", ":")) for cell in row)


def _is_tabular(body: list[list[str]], separator: str, clear_header: bool) -> bool:
    """Sentences, verse and code can have as many commas on every line, too."""
    if clear_header or (len(body) > 2 and is_form(body) and not body[0][0].endswith(":")):
        return True
    if sum(not row[-1] or not row[0] for row in body) > len(body) / 2 and len(body[0]) < 4:
        return False  # lines that end in a semicolon or start with a tab
    if sum(row[0].endswith(":") or ": " in row[0] for row in body) > len(body) / 2:
        return False  # a filled-in form
    columns = list(zip(*(row for row in body if len(row) > 1), strict=False))
    cells = [cell for column in columns for cell in column]
    if separator in ",;" and sum(map(_is_code, cells)) > len(body) / 2:
        return False
    typed = any(
        sum(is_value(cell) and len(cell.split()) <= 1 + len(cell) // 4 for cell in column[1:])
        >= 0.8 * len(column[1:])
        and all(len(cell) <= 60 and cell.count(" ") <= 6 for cell in column[1:])
        and sum(len(re.findall(r"\b[^\W\d]{2,} ", cell)) for cell in column) < len(column)
        for column in columns
    )
    if typed:
        return len(body) >= 3 or len(columns) >= 3 or separator != ","
    short = sum(len(cell.split()) <= 3 and not cell.endswith(".") for cell in cells) / len(cells)
    if separator in ",;":
        return short >= 0.8 and len(body) >= 3 and (len(columns) >= 3 or separator == ";")
    return short >= 0.5 and len(body) >= 3


def _is_code(cell: str) -> bool:
    return cell.count("(") != cell.count(")") or (cell.count("=") > 0 and "://" not in cell)


def _single_column(start: str, named: bool) -> Dialect | None:
    """A list under a label is a table too: the label says what its bare values are."""
    lines = start.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    cells = [cell for line in lines if (cell := line.strip('" '))]
    if len(cells) < 2 or not is_label(cells[0]) or cells[0].endswith(":"):
        return None
    bare_values = all(is_value(cell) and len(cell) <= 40 and ": " not in cell for cell in cells[1:])
    return Dialect("\x1f") if named or (bare_values and len(cells) > 3) else None

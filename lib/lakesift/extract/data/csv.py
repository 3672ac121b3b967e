"""Delimited tables. Arrow parses them, and Python's forgiving parser takes the ragged stretches."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import pyarrow as pa
import pyarrow.csv

from lakesift.errors import ReadError
from lakesift.extract.data.dialect import WIDE_ROW, Dialect, find_dialect
from lakesift.extract.document import Document
from lakesift.extract.embedded import without_long_files
from lakesift.extract.lines import BLOCK_CHARS, blocks_of_lines, clean
from lakesift.extract.tables.cells import block_bytes, bytes_of, offsets_of, signs_of
from lakesift.extract.tables.header import SAMPLE_ROWS
from lakesift.extract.tables.labels import LABEL_WORD, is_label
from lakesift.extract.tables.layout import WORDS_ONLY, side_table, table_starts
from lakesift.extract.tables.rows import HELD_ROWS, Tables

_LINE_OF_WORDS = re.compile(rf"\n({WORDS_ONLY})(?=\n)")
_HAS_LABEL = rf"(?i)(^|[^a-z]){LABEL_WORD}([^a-z]|$)|(?-i:[a-z]Name)"


def dialect_of(document: Document) -> Dialect:
    start = clean(document.head.decode(document.encoding, "replace"))
    return find_dialect(start, document.name) or Dialect(",")


def read(document: Document) -> None:
    dialect = dialect_of(document)
    if dialect.separator == "\t":
        document.format = "tsv"
    read_delimited(document, without_long_files(document, document.chunks()), dialect)


def read_delimited(document: Document, chunks: Iterable[str], dialect: Dialect) -> None:
    tables, in_long_line = Tables(document), False
    for block in _with_enough_rows(_whole_rows(chunks, dialect.quote), dialect.separator):
        if in_long_line or not block.endswith("\n"):
            # A row of more than a megabyte is read as text, piece by piece.
            piece, line_end, block = block.partition("\n")
            width = piece.count(dialect.separator) if tables.names is None else len(tables.names)
            if width > WIDE_ROW:
                detail = "Rows of over a megabyte were read as text, without their columns' names."
                document.incomplete(ReadError("too_large", detail))
            document.text(piece)
            document.line -= not line_end
            in_long_line = not line_end
        if block and tables.names is None and not tables.is_split:
            block = _after_top(document, tables, block, dialect)
        if block:
            _read_block(document, tables, block, dialect)


def _whole_rows(chunks: Iterable[str], quote: str) -> Iterator[tuple[str, bool]]:
    """Blocks that do not end inside a quoted cell, and whether one has a stray quote instead."""
    held = ""
    for block, following in pairwise(chain(blocks_of_lines(chunks), [""])):
        if not block.endswith("\n"):
            yield from ((own, False) for own in (held, block) if own)
            held = ""
            continue
        block, held = held + block, ""
        cut, inside = len(block), quote in block and block.count(quote) % 2
        while following and inside and cut and len(block) - cut < BLOCK_CHARS // 4:
            previous = block.rfind("\n", 0, cut - 1) + 1
            inside ^= block.count(quote, previous, cut) % 2
            cut = previous
        if cut and not inside:
            block, held = block[:cut], block[cut:]
        yield block, bool(inside)
    if held:
        yield held, False


def _with_enough_rows(blocks: Iterable[tuple[str, bool]], separator: str) -> Iterator[str]:
    """Joins blocks, as each has a cost for every column: a few, or many of a wide table.

    A stray quote takes the rest of its block for one cell, so nothing is joined after it.
    """
    held: list[str] = []
    for block, has_stray_quote in blocks:
        is_whole = block.endswith("\n")
        if held and not is_whole:
            yield "".join(held)
            held.clear()
        held.append(block)
        width = block.count(separator, 0, block.find("\n"))
        if has_stray_quote or not is_whole or 2 * sum(map(len, held)) > block_bytes(width):
            yield "".join(held)
            held.clear()
    if held:
        yield "".join(held)


def _after_top(document: Document, tables: Tables, block: str, dialect: Dialect) -> str:
    if block[:5].lower().lstrip('"').startswith("sep="):
        block = block.partition("\n")[2]
        document.line += 1
    lines = io.StringIO(block[: 4 * BLOCK_CHARS])
    rows, ends = [], [0]
    for row in islice(dialect.reader(lines), SAMPLE_ROWS):
        rows.append(row)
        ends.append(lines.tell())
    is_all = ends[-1] == len(block)
    if (
        is_all
        or any(table_starts(rows, (), ()))
        or side_table(rows, None)
        or not any(map(any, rows))
    ):
        _read_rows(tables, block, dialect)
        return ""
    return block[ends[tables.read_top(rows)] :]


def _read_block(document: Document, tables: Tables, block: str, dialect: Dialect) -> None:
    names = tables.names or ()
    columns = _with_arrow(block, dialect) if len(block) > 4096 and not tables.is_split else None
    if (
        columns is None
        or len(columns) < len(names)
        or _has_cells_aside(names, columns)
        or _may_have_header(block, columns, dialect)
    ):
        _read_rows(tables, block, dialect)
    else:
        document.table([*names, *[""] * (len(columns) - len(names))], columns)


def _read_rows(tables: Tables, block: str, dialect: Dialect) -> None:
    rows = dialect.reader(io.StringIO(block))
    while portion := list(islice(rows, HELD_ROWS)):
        tables.read(portion)


def _may_have_header(block: str, columns: list[pa.Array], dialect: Dialect) -> bool:
    """Whether a line has only words, and two labels among them or an empty line above it."""
    if dialect.separator != " " and any(map(_starts_with_digits, columns)):
        return False
    lines = pa.array(_LINE_OF_WORDS.findall("\n" + block), pa.string())
    if not len(lines):
        return False
    import pyarrow.compute as pc

    has_words = pc.match_substring_regex(lines, r"\pL")
    if pc.any(has_words).as_py() and not pc.all(has_words).as_py():
        return True
    suspects = lines.filter(pc.match_substring_regex(lines, _HAS_LABEL)).to_pylist()
    return any(sum(map(is_label, line.split(dialect.separator))) > 1 for line in suspects)


def _starts_with_digits(column: pa.Array) -> bool:
    """Whether each of its cells does."""
    offsets = offsets_of(column)
    if not (bytes_of(column[:1])[:1].isdigit() and (offsets[1:] > offsets[:-1]).all()):
        return False
    firsts = signs_of(column).take(offsets[:-1] - offsets[0])
    return bool(ord("0") <= firsts.min() and firsts.max() <= ord("9"))


def _has_cells_aside(names: tuple[str, ...], columns: list[pa.Array]) -> bool:
    """Whether there is room for a table to the right of the named columns."""
    named = max((at + 1 for at, name in enumerate(names) if name), default=len(columns))
    return sum(column.null_count < len(column) for column in columns[named:]) > 1


def _with_arrow(block: str, dialect: Dialect) -> list[pa.Array] | None:
    first = block[: block.find("\n")]
    if dialect.separator + " " + dialect.quote in first or not dialect.separator.isascii():
        return None  # Arrow takes a quote after a space for part of the value
    width = len(next(dialect.reader(io.StringIO(block[: len(first) + (1 << 16)])))) or 1
    keys = [str(position) for position in range(width)]
    data = block.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=keys),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(keys, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = [
        own.chunk(0) if own.num_chunks == 1 else own.combine_chunks() for own in table.columns
    ]
    if dialect.separator + " " in first:
        import pyarrow.compute as pc

        columns = [pc.utf8_ltrim(column, " ") for column in columns]
    return columns

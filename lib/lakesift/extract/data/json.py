"""JSON and JSON Lines, streamed. Whatever does not parse is read as text, so nothing is lost."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from lakesift.extract.data.held_rows import LineCells
from lakesift.extract.data.line_cells import line_cells
from lakesift.extract.data.line_values import Lines
from lakesift.extract.data.nested import DECODER, Records, dotted
from lakesift.extract.data.shapes import is_flat_list
from lakesift.extract.data.tracing import Tracer
from lakesift.extract.document import Document
from lakesift.extract.embedded import without_long_files
from lakesift.extract.lines import BLOCK_CHARS, blocks_of_lines
from lakesift.extract.tables.labels import is_data_key
from lakesift.extract.tables.rows import read_rows

_BETWEEN_VALUES = re.compile(r"[\s,:\x1e]*")
_COMMENT = re.compile(r"(//|#|```)[^\n]*|/\*.*?\*/", re.S)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[nrt\"/\\])")
_ENDS = ("]", "}", "")
_UNPARSED = object()
_FEWEST_LINES = 64  # fewer are read sooner one by one


def is_lines(start: str, name: str) -> bool:
    while comment := _COMMENT.match(start):
        start = start[comment.end() :].lstrip()
    first, _, rest = start.strip().partition("\n")
    rows = ("{", "[") if '"columns"' in first else "{"
    is_record = first.startswith("{") and first.rstrip(" ,").endswith("}")
    return is_record and rest.lstrip().startswith(rows)


def read_lines(document: Document) -> None:
    reader = _LineReader(document)
    in_long_line = False
    for block in blocks_of_lines(without_long_files(document, document.chunks())):
        if not block.endswith("\n"):
            reader.as_text(block)
            document.line -= 1
        elif in_long_line:
            end, _, rest = block.partition("\n")
            reader.as_text(end)
            reader.read(rest)
        else:
            reader.read(block)
        in_long_line = not block.endswith("\n")
    reader.records.flush()


class _LineReader:
    """Takes many lines at once where it can, with the same result as one by one."""

    def __init__(self, document: Document) -> None:
        self.records = Records(document, in_order=True)
        self._document = document
        self._tracer = Tracer(document, None)

    def read(self, text: str) -> None:
        *first, text = text.split("\n", 2)
        self._one_by_one(first)  # they may declare the columns of the others
        lines = Lines(text.encode())
        records, done = self.records, 0
        if cells := self._cells(lines):
            for start, stop, section in cells.runs:
                self._one_by_one(lines.between(done, start))
                done = start
                while done < stop and records.declared == self._tracer.declared:
                    done = records.add_lines(cells, done, stop, section)
                    if done < stop:
                        self._one_by_one(lines.between(done, done + 1))
                        done += 1
        self._one_by_one(lines.between(done, len(lines)))

    def as_text(self, line: str) -> None:
        self.records.flush()
        self._document.text(_unescaped([line]))

    def _cells(self, lines: Lines) -> LineCells | None:
        if len(lines) < _FEWEST_LINES:
            return None
        if self._tracer.is_full or self._tracer.declared != self.records.declared:
            self._tracer = Tracer(self._document, self.records.declared)
        try:
            return line_cells(lines, self._tracer)
        except ValueError:
            return None

    def _one_by_one(self, lines: list[str]) -> None:
        for line in lines:
            try:
                value = DECODER.decode(line.rstrip(" ,")) if line else None
            except (ValueError, RecursionError):
                self.as_text(line)
            else:
                self.records.add(value)


def read(document: Document) -> None:
    read_json(document, without_long_files(document, document.chunks()))


def read_json(document: Document, chunks: Iterator[str]) -> None:
    cursor, records = _Cursor(chunks), Records(document)
    try:
        while cursor.peek():
            _read_value(cursor, records, document, "", 0)
    except ValueError:
        records.flush()
        document.text(_unescaped(cursor.rest()))
    records.flush()
    document.text(cursor.comments, section="comment")


class _Cursor:
    """A window on the text, from which whole values are parsed as long as they fit."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._position = 0
        self.comments: list[str] = []  # not JSON, but people write them

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            self._fill()
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            if gap and gap.end() > self._position:
                self._position = gap.end()
            elif comment := _COMMENT.match(self._text, self._position):
                self.comments.append(comment[0] + "\n")
                self._position = comment.end()
            else:
                return self._text[self._position : self._position + 1]

    def step(self) -> None:
        self._position += 1

    def value(self) -> Any:
        """The next value, or _UNPARSED for an array or object that has to be entered."""
        try:
            value, self._position = DECODER.raw_decode(self._text, self._position)
        except (ValueError, RecursionError):
            if self.peek() in ("[", "{"):
                return _UNPARSED
            raise ValueError from None
        return value

    def rest(self) -> Iterator[str]:
        return chain([self._text[self._position :]], self._chunks)

    def _fill(self) -> None:
        if (
            len(self._text) - self._position < BLOCK_CHARS
            and (chunk := next(self._chunks, None)) is not None
        ):
            parts = [self._text[self._position :], chunk]
            while sum(map(len, parts)) < 2 * BLOCK_CHARS:
                if (chunk := next(self._chunks, None)) is None:
                    break
                parts.append(chunk)
            self._text, self._position = "".join(parts), 0


def _read_value(
    cursor: _Cursor, records: Records, document: Document, name: str, depth: int
) -> None:
    value = cursor.value()
    if value is _UNPARSED:
        _enter(cursor, records, document, name, depth)
    else:
        records.add_document(value, name)


def _enter(cursor: _Cursor, records: Records, document: Document, name: str, depth: int) -> None:
    """Read an array or object that is too long for the window, or broken, entry by entry."""
    if depth > 50:
        raise ValueError
    read_entries = _read_items if cursor.peek() == "[" else _read_fields
    cursor.step()
    read_entries(cursor, records, document, name, depth + 1)
    cursor.step()


def _read_items(
    cursor: _Cursor, records: Records, document: Document, name: str, depth: int
) -> None:
    while cursor.peek() not in _ENDS:
        value = cursor.value()
        if value is _UNPARSED:
            _enter(cursor, records, document, name, depth)
        elif records.add_declared_row(value, name):
            continue
        elif is_flat_list(value):
            records.flush()
            read_rows(document, chain([value], _flat_lists(cursor, records, name)))
        else:
            records.add(value, name)
    records.end_array()


def _read_fields(
    cursor: _Cursor, records: Records, document: Document, name: str, depth: int
) -> None:
    fields: list[tuple[str, Any]] = []

    def flush() -> None:
        if fields:
            records.add_document(tuple(fields), name)
        fields.clear()

    try:
        while cursor.peek() not in _ENDS:
            if cursor.peek() != '"':
                raise ValueError
            key = cursor.value()
            fields.append(("", key))  # if no value follows, it may have been one itself
            cursor.peek()
            value = cursor.value()
            fields[-1] = (key, None if value is _UNPARSED else value)
            if value is _UNPARSED:
                flush()
                inner = name if is_data_key(key) else dotted(name, key)
                _enter(cursor, records, document, inner, depth)
            elif len(fields) >= 100:
                flush()
    finally:
        flush()


def _flat_lists(cursor: _Cursor, records: Records, name: str) -> Iterator[list[Any]]:
    while cursor.peek() == "[" and (value := cursor.value()) is not _UNPARSED:
        if is_flat_list(value):
            yield value
        else:
            records.add(value, name)


def _unescaped(chunks: Iterable[str]) -> Iterator[str]:
    held = ""
    for chunk in chunks:
        text = held + chunk
        cut = text.find("\\", max(0, len(text) - 6))
        text, held = (text[:cut], text[cut:]) if cut >= 0 else (text, "")
        yield _ESCAPE.sub(_unescape, text)
    yield _ESCAPE.sub(_unescape, held)


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else " " if code in "nrt" else code

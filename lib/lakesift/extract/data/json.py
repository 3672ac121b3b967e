"""JSON and JSON Lines, streamed. Whatever does not parse is read as text, so nothing is lost."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from lakesift.extract.data.nested import Records, dotted, is_flat_list
from lakesift.extract.document import Document
from lakesift.extract.labels import is_data_key
from lakesift.extract.lines import BLOCK_CHARS, blocks_of_lines
from lakesift.extract.rows import read_rows

# Numbers keep their digits, and repeated keys all of their values.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
_BETWEEN_VALUES = re.compile(r"[\s,:\x1e]*")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[nrt\"/\\])")
_TOO_LONG = object()


def is_lines(start: str, name: str) -> bool:
    first, _, rest = start.strip().partition("\n")
    return first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def read_lines(document: Document) -> None:
    records = Records(document)
    in_long_line = False
    for block in blocks_of_lines(document.chunks()):
        *lines, piece = block.split("\n")
        for line in lines:
            try:
                value = _TOO_LONG if in_long_line else _DECODER.decode(line) if line else None
            except (ValueError, RecursionError):
                value = _TOO_LONG
            in_long_line = False
            if value is _TOO_LONG:
                records.flush()
                document.text(_unescaped([line]))
            else:
                records.add(value)
        if piece:
            records.flush()
            document.text(_unescaped([piece]))
            document.line -= 1
            in_long_line = True
    records.flush()


def read(document: Document) -> None:
    read_json(document, document.chunks())


def read_json(document: Document, chunks: Iterator[str]) -> None:
    cursor, records = _Cursor(chunks), Records(document)
    try:
        while cursor.peek():
            _read_value(cursor, records, document, "", 0)
    except ValueError:
        records.flush()
        document.text(_unescaped(cursor.rest()))
    records.flush()


class _Cursor:
    """A window on the text, from which whole values are parsed as long as they fit."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._position = 0

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            self._fill()
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            if not gap or gap.end() == self._position:
                return self._text[self._position : self._position + 1]
            self._position = gap.end()

    def step(self) -> None:
        self._position += 1

    def value(self) -> Any:
        """The next value, or _TOO_LONG for an array or object that has to be entered."""
        try:
            value, self._position = _DECODER.raw_decode(self._text, self._position)
        except (ValueError, RecursionError):
            if self.peek() in ("[", "{"):
                return _TOO_LONG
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
    if value is _TOO_LONG:
        _enter(cursor, records, document, name, depth)
    else:
        records.add_document(value, name)


def _enter(cursor: _Cursor, records: Records, document: Document, name: str, depth: int) -> None:
    """Read an array or object that is too long for the window, or broken, entry by entry."""
    if depth > 50:
        raise ValueError
    is_array = cursor.peek() == "["
    cursor.step()
    while cursor.peek() not in ("]", "}", ""):
        key = "" if is_array else cursor.value()
        if not isinstance(key, str):
            records.add(None if key is _TOO_LONG else key, name)
            raise ValueError
        try:
            cursor.peek()
            value = cursor.value()
        except ValueError:
            records.flush()
            document.text(key)
            raise
        if value is _TOO_LONG:
            if is_data_key(key):
                records.add(key, dotted(name, "key"))
                key = ""
            _enter(cursor, records, document, dotted(name, key), depth + 1)
        elif is_array and is_flat_list(value):
            records.flush()
            read_rows(document, chain([value], _flat_lists(cursor, records, name)))
        elif is_array:
            records.add(value, name)
        elif isinstance(value, tuple) and not is_data_key(key):
            records.add((("key", key), *value), name)  # an object this long is a collection
        else:
            records.add_entry(key, value, name)
    cursor.step()


def _flat_lists(cursor: _Cursor, records: Records, name: str) -> Iterator[list[Any]]:
    while cursor.peek() == "[" and (value := cursor.value()) is not _TOO_LONG:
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

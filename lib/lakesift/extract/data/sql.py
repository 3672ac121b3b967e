"""SQL dumps: the rows of INSERT and COPY become tables, and everything else stays text."""

import re
from collections.abc import Iterator

from lakesift.extract.document import Document
from lakesift.extract.embedded import blob_text, without_long_files
from lakesift.extract.hints import SQL_NAME
from lakesift.extract.lines import BLOCK_CHARS
from lakesift.extract.tables.rows import write_rows

_NAME = r"""(?:[`"\[][^`"\]\n]{1,128}[`"\]]|[\w$]{1,128})"""
_TABLE = rf"(?:{_NAME}\.){{0,2}}(?P<table>{_NAME})\s*(?!\s)"
_COLUMNS = r"(?:\((?P<columns>[^()]{1,20000})\)\s*)?"
_CREATE = re.compile(rf"[ \t]*CREATE\s+(?:\w+\s+)?TABLE\s+(?:IF NOT EXISTS\s+)?{_TABLE}\(", re.I)
_INSERT = re.compile(
    rf"[ \t]*(?:INSERT|REPLACE)\s+(?:IGNORE\s+|OR \w+\s+)?(?:INTO\s+)?{_TABLE}{_COLUMNS}VALUES\s*",
    re.I,
)
_COPY = re.compile(rf"[ \t]*COPY\s+{_TABLE}{_COLUMNS}FROM stdin;\n", re.I)
_NOT_A_COLUMN = re.compile(r"(PRIMARY|FOREIGN|UNIQUE|CONSTRAINT|CHECK|FULLTEXT|KEY|INDEX)\b", re.I)
_STANDARD_STRING = r"'[^']*(?:''[^']*)*'"
_MYSQL_STRING = r"'[^'\\]*(?:(?:''|\\.)[^'\\]*)*'"
# One value, and the comma or bracket after it. Calls such as TO_DATE('...', '...') are one value.
_VALUE = (
    r"\s*(?!\s)(?:\w{{0,12}}({0})(?:::[\w ]{{1,40}})?\s*"
    r"|([^,()']*(?:\((?:{0}|[^()'])*\)\s*)?))([,)])"
)
_STANDARD_VALUE = re.compile(_VALUE.format(_STANDARD_STRING), re.S)
_MYSQL_VALUE = re.compile(_VALUE.format(_MYSQL_STRING), re.S)
_BYTES = re.compile(r"(?:0x|\\x|x'|(?:unhex|hextoraw)\(')([0-9a-f]*)(?:'\)?)?", re.I)
_ROW_START = re.compile(r"\s*(?:,\s*)?\(")
_STATEMENT_END = re.compile(r"\s*;[ \t]*\n?")
_ESCAPE = re.compile(r"\\(.)", re.S)
_ESCAPES = {"n": "\n", "r": "", "t": "\t", "0": ""}

Row = list[str | None]


def is_dump(start: str, name: str) -> bool:
    begins = r"\s*(--|/\*|#|\\|(SET|USE|BEGIN|START|PRAGMA|DROP|CREATE|INSERT|COPY|LOCK)\s)"
    statement = r"^(CREATE TABLE|INSERT (IGNORE |INTO )|COPY \S+ .*FROM stdin)"
    return bool(re.match(begins, start, re.I)) and bool(
        re.search(statement, start, re.I | re.M) or SQL_NAME.search(name)
    )


def read(document: Document) -> None:
    _Dump(document).read()


class _Dump:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._chunks = without_long_files(document, document.chunks())
        self._text = ""
        self._position = 0
        self._columns: dict[str, list[str]] = {}
        mysql = re.search(rb"`|MySQL|MariaDB", document.head.replace(b"\0", b""))
        self._values = [_MYSQL_VALUE, _STANDARD_VALUE][:: 1 if mysql else -1]

    def read(self) -> None:
        while self._more():
            self._document.text(self._other_statements())
            if found := self._take(_COPY):
                rows = self._copied_rows()
            elif found := self._take(_INSERT):
                rows = self._inserted_rows(found[0].lstrip())
            else:
                continue
            table = _bare(found["table"])
            listed = [_bare(name) for name in (found["columns"] or "").split(",") if name]
            names = listed or self._columns.get(table.lower(), [])
            write_rows(self._document, names, rows, section=table)

    def _other_statements(self) -> Iterator[str]:
        while self._more() and not (self._see(_INSERT) or self._see(_COPY)):
            if found := self._see(_CREATE):
                definition = self._text[found.end() : found.end() + 100_000]
                self._columns[_bare(found["table"]).lower()] = _column_names(definition)
            yield self._line()

    def _inserted_rows(self, opening: str) -> Iterator[Row]:
        """The rows of this statement, and of those after it that open with the same words."""
        while self._more():
            if start := self._see(_ROW_START):
                row = self._row(start.end())
                if row is None:
                    return
                yield list(map(self._cell, row))
            elif self._take(_STATEMENT_END) and self._text.startswith(opening, self._position):
                self._position += len(opening)
            else:
                return

    def _row(self, start: int) -> Row | None:
        for pattern in self._values:
            row: Row = []
            position = start
            while found := pattern.match(self._text, position):
                quoted, bare, after = found.groups()
                if quoted and self._text[found.start(1) - 1] in "xX":
                    row.append("x" + quoted)
                elif quoted:
                    text = quoted[1:-1].replace("''", "'")
                    row.append(_unescaped(text) if pattern is _MYSQL_VALUE else text)
                else:
                    row.append(None if bare.strip().upper() == "NULL" else bare.strip())
                position = found.end()
                if after == ")":
                    self._position = position
                    return row
        return None

    def _copied_rows(self) -> Iterator[Row]:
        while self._more() and (line := self._line().removesuffix("\n")) != "\\.":
            cells = line.split("\t")
            yield [None if cell == "\\N" else self._cell(_unescaped(cell)) for cell in cells]

    def _cell(self, value: str | None) -> str | None:
        """Bytes are dumped in hex. Short ones that are no text are keys, and keep their digits."""
        if not value or not (found := _BYTES.fullmatch(value)) or len(found[1]) % 2:
            return value
        blob = bytes.fromhex(found[1])
        return blob_text(self._document, blob) or (found[1] if len(blob) <= 32 else None)

    def _see(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._position)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self._see(pattern):
            self._position = found.end()
        return found

    def _line(self) -> str:
        start = self._position
        self._position = self._text.find("\n", start) + 1 or len(self._text)
        return self._text[start : self._position]

    def _more(self) -> bool:
        """Keep enough text ahead for any ordinary row."""
        while len(self._text) - self._position < BLOCK_CHARS:
            if (chunk := next(self._chunks, None)) is None:
                break
            self._text, self._position = self._text[self._position :] + chunk, 0
        return self._position < len(self._text)


def _column_names(definition: str) -> list[str]:
    definition = re.sub(rf"{_STANDARD_STRING}|--.*", "", definition.partition(";\n")[0])
    names, depth, expected = [], 0, True
    for token in re.findall(rf"{_NAME}|[(),]", definition):
        depth += (token == "(") - (token == ")")
        if depth < 0:
            break
        if expected and not _NOT_A_COLUMN.fullmatch(token):
            names.append(_bare(token))
        expected = token == "," and not depth
    return names


def _bare(name: str) -> str:
    return name.strip().strip("`\"[]'")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda m: _ESCAPES.get(m[1], m[1]), text) if "\\" in text else text

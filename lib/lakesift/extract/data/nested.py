"""Turns nested values into table rows with dotted column names."""

import base64
import contextlib
import json
from collections.abc import Iterable
from typing import Any

from lakesift.extract.data.declared import (
    COLUMN_KEYS,
    ROW_KEYS,
    DeclaredColumns,
    columns_for_rows,
    rows_key,
    with_names,
)
from lakesift.extract.data.held_rows import HeldRows, LineCells
from lakesift.extract.data.located import Located, lines_of_cells, located, report_located
from lakesift.extract.data.pairs import (
    OBJECT,
    TYPE_KEYS,
    is_typed,
    named_value,
    named_values,
    pairs_of,
)
from lakesift.extract.data.shapes import (
    as_table,
    is_flat_list,
    is_keyed_collection,
    is_one_record,
    is_owner,
    is_sentence,
    longest_list,
)
from lakesift.extract.document import Document
from lakesift.extract.embedded import blob_text
from lakesift.extract.lines import BLOCK_CHARS
from lakesift.extract.standards.fhir import RESOURCE_KEYS, readable, resource_type
from lakesift.extract.tables.cells import cell_text
from lakesift.extract.tables.labels import is_data_key
from lakesift.extract.tables.rows import BLOCK_CELLS, read_rows

# Numbers keep their digits, and repeated keys all of their values.
DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)

MOST_COLUMNS = 2_000  # beyond this, keys are data rather than a schema
_MOST_TURNS = 100  # from one table to another; more would make a block of each row
_LONGEST_MESSAGE = 1 << 16  # in base64; a longer one is a file
_TELLING_KEYS = COLUMN_KEYS | RESOURCE_KEYS | {"resourceType"}
WRAPPED = ("{", "[{", "eyJ")  # the last is `{"` in base64


class Records:
    """Collects records, one a row, and reports them in blocks. Call `flush` at the end.

    The rows of each table are brought together. With `in_order` they keep their places, as long
    as the tables do not take turns too often. With `has_lines`, values are `Located`.
    """

    def __init__(self, document: Document, in_order: bool = False, has_lines: bool = False) -> None:
        self._has_lines = has_lines
        self._document = document
        self._section: str | None = None
        self._tables: dict[str | None, HeldRows] = {}
        self._turns_left = _MOST_TURNS if in_order else 0
        self._size = 0
        self._sentences: set[str] = set()
        self._plain_keys: set[str] = set()  # those that are a step of a name and nothing more
        self.declared: DeclaredColumns | None = None

    def add(self, value: Any, name: str = "") -> None:
        """One row, unless it holds a table. `name` is put before the names of its fields."""
        if value is None:  # an empty line
            self.add_cells({}, self._section)
        elif not self._add_known_shape(value, name):
            self._add_row(value, name)

    def add_cells(self, cells: dict[str, list[str]], section: str | None = None) -> None:
        """One row, with each column's texts."""
        if section != self._section and self._turns_left and self._tables:
            self._turns_left -= 1
            self.flush()
        self._section = section
        if len(cells) > MOST_COLUMNS:
            self.flush()
            fields = ((f"{key}: {text}", text) for key, texts in cells.items() for text in texts)
            if self._has_lines:
                lines = (located(line, getattr(text, "line", 1)) for line, text in fields)
                report_located(self._document, lines, section)
            else:
                self._document.text((line + "\n" for line, _ in fields), section=section)
            return
        table = self._tables.get(section) or self._tables.setdefault(section, HeldRows(section))
        row, columns, size = table.count, table.columns, self._size
        for key, texts in cells.items():
            text = texts[0] if len(texts) == 1 else _joined(texts)
            column = columns.get(key)
            if column is None:
                column = columns[key] = []
            if len(column) < row:
                column.extend([None] * (row - len(column)))
            column.append(text)
            size += len(text)
        table.count, self._size = row + 1, size
        width = len(columns)
        if size > BLOCK_CHARS or width > MOST_COLUMNS or width * row > BLOCK_CELLS:
            self.flush()

    def add_lines(self, cells: LineCells, start: int, stop: int, section: str | None) -> int:
        """As `add` for each of these lines, up to one that would widen or end a block.

        Gives the first line that it did not take.
        """
        table = self._tables.get(section)
        if not table or not table.columns or (section != self._section and self._turns_left):
            return start
        stop = min(stop, start + BLOCK_CELLS // len(table.columns) - table.count)
        size = self._size - int(cells.sizes[start])
        if stop > start and size + cells.sizes[stop] > BLOCK_CHARS:
            stop = int(cells.sizes.searchsorted(BLOCK_CHARS - size, side="right")) - 1
        stop = table.add_lines(cells, start, max(start, stop))
        self._section, self._size = section, size + int(cells.sizes[stop])
        return stop

    def add_declared_row(self, value: Any, name: str) -> bool:
        """Whether this was a row of the table whose columns were declared before it."""
        declared, key = self.declared, name.rpartition(".")[2]
        if not declared or (name and key not in ROW_KEYS) or not (row := declared.cells(value)):
            return False
        cells = {column: [*texts] for column, texts in declared.owner.items()}
        for column, item in row:
            if " " in column:
                self._read_key(column)
            if not isinstance(item, str) or item.startswith(WRAPPED):
                self._flatten(item, column, cells)
            elif item:
                cells.setdefault(column, []).append(item)
        self.add_cells(cells, declared.title or key or "rows")
        return True

    def end_array(self) -> None:
        if self.declared and self.declared.has_rows:
            self.declared = None

    def _add_row(self, value: Any, name: str) -> None:
        if " " in name:
            self._read_key(name)
        cells: dict[str, list[str]] = {}
        self._flatten(value, name, cells)
        self.add_cells(cells)

    def _add_known_shape(self, value: Any, name: str) -> bool:
        if self.declared and self.add_declared_row(value, name):
            return True
        if not isinstance(value, OBJECT) or _TELLING_KEYS.isdisjoint(fields := dict(value)):
            return False
        if len(fields) < len(value):  # XML repeats its elements
            return self._add_resource(tuple(value), fields, name)
        return self._add_resource(value, fields, name) or self._add_declared(fields, name)

    def _add_resource(self, value: Any, fields: dict[str, Any], name: str) -> bool:
        """A FHIR resource is a row of its type's table, together with what it came wrapped in."""
        resource, around = value, []
        if "resourceType" not in fields:
            key = next((k for k in fields if k in RESOURCE_KEYS and resource_type(fields[k])), None)
            if key is None:
                return False
            resource = fields[key]
            around = [pair for pair in pairs_of(value) if pair[1] is not resource]
        if not (kind := resource_type(resource)):
            return False
        pairs = list(pairs_of(resource))
        entries = [item for key, item in pairs if key == "entry"] if kind == "Bundle" else []
        own = tuple(pair for pair in pairs if not (entries and pair[0] == "entry"))
        cells: dict[str, list[str]] = {}
        self._flatten(readable(self._document, own), kind, cells)
        self._flatten(tuple(around), name, cells)
        self.add_cells(cells, kind)
        for items in filter(None, entries):
            for entry in items if isinstance(items, list) else [items]:
                self.add(entry, "entry")
        return True

    def _add_declared(self, fields: dict[str, Any], name: str) -> bool:
        """Rows that are not here may follow: those of a long array, or one on each line."""
        if not (declared := columns_for_rows(fields)):
            return False
        key = rows_key(fields, declared)
        if key or "columns" in fields or any(fields.get(k, "") is None for k in ROW_KEYS):
            self.declared = declared
            owner = tuple(pair for pair in fields.items() if is_owner(*pair))
            self._flatten(owner, "", declared.owner)
        if key is None:
            return False
        self._add_row(tuple(pair for pair in fields.items() if pair[0] != key), name)
        for row in fields[key]:
            self.add(row, dotted(name, key))
        self.end_array()
        return True

    def add_document(self, value: Any, name: str = "") -> None:
        """A value of unknown shape: one record, a list of them, or a wrapper around such lists."""
        self._read_key(name)
        if isinstance(value, list):
            if name or not self.add_declared_row(value, name):
                self._add_list(value, name)
        elif not isinstance(value, OBJECT):
            self.add(value, name)
        elif table := as_table(pairs := list(pairs_of(value))):
            for row in zip(*table.values(), strict=True):
                self.add(tuple(zip(table, row, strict=True)), name)
        elif self._add_known_shape(value, name):
            return
        elif is_keyed_collection(pairs):
            for key, item in pairs:
                self.add((("key", key), *pairs_of(item)), name)
        elif is_one_record(pairs):
            self._add_row(value, name)
        else:
            if rest := tuple(pair for pair in pairs if not longest_list(pair[1])):
                self._add_row(rest, name)
            for key, item in pairs:
                if longest_list(item):
                    self._add_entry(key, item, name)

    def _add_entry(self, key: str, value: Any, name: str) -> None:
        if is_data_key(key):
            self.add(((key, value),), name)
        else:
            self.flush()
            self.add_document(value, dotted(name, key))
            self.flush()

    def _read_key(self, key: str) -> None:
        """A long key stays a column's name, as a survey's question must, and is text once too."""
        if not is_sentence(key) or key in self._sentences:
            return
        if len(self._sentences) > MOST_COLUMNS:
            self._sentences.clear()
        self._sentences.add(key)
        first = self._document.line
        self._document.line += sum(table.count for table in self._tables.values())
        self._document.text(key, section=self._section)
        self._document.line = first

    def flush(self) -> None:
        tables, self._tables, self._size = self._tables, {}, 0
        for section, table in tables.items():
            if table.columns:
                lines = lines_of_cells(table.padded()) if self._has_lines else None
                columns = table.arrays()
                self._document.table([*table.columns], columns, section=section, file_lines=lines)
            else:
                self._document.line += table.count

    def _add_list(self, items: list[Any], name: str) -> None:
        if items and not self._has_lines and all(map(is_flat_list, items)):
            self.flush()
            read_rows(self._document, items)
        elif fields := named_values(items):
            self._add_row(fields, name)
        elif len(items) == 1:
            self.add_document(items[0], name)
        else:
            for item in items:
                self.add(item, name)

    def _flatten(self, value: Any, name: str, cells: dict[str, list[str]], depth: int = 0) -> None:
        if depth > 100:
            cells.setdefault(name, []).extend(leaves(value))
        elif isinstance(value, list):
            for item in [fields] if (fields := named_values(value)) else value:
                if not isinstance(item, str) or item.startswith(WRAPPED):
                    self._flatten(item, name, cells, depth + 1)
                elif item:
                    cells.setdefault(name, []).append(item)
        elif isinstance(value, OBJECT):
            prefix, plain = name + "." if name else "", self._plain_keys
            for key, item in named_value(value) if len(value) == 2 else pairs_of(value):
                if key in plain:
                    column = prefix + key
                elif is_data_key(key):
                    cells.setdefault(prefix + "key", []).append(key)
                    self._flatten(item, name or "value", cells, depth + 1)
                    continue
                elif not key or (key in TYPE_KEYS and name and is_typed(value)):
                    column = name
                elif key in ROW_KEYS:
                    column, item = prefix + key, with_names(dict(value), item)
                else:
                    column = prefix + key
                    self._meet_key(key)
                if not isinstance(item, str) or item.startswith(WRAPPED):
                    self._flatten(item, column, cells, depth + 1)
                elif item:
                    cells.setdefault(column, []).append(item)
        elif inner := _json_inside(value):
            self._flatten(inner, name, cells, depth + 1)
        elif text := self._text(value):
            cells.setdefault(name, []).append(text)

    def _meet_key(self, key: str) -> None:
        self._read_key(key)
        if key not in TYPE_KEYS and len(self._plain_keys) < 4 * MOST_COLUMNS:
            self._plain_keys.add(key)

    def _text(self, value: object) -> str | None:
        if isinstance(value, bytes):
            return blob_text(self._document, value)
        return cell_text(value)


def dotted(name: str, key: str) -> str:
    return f"{name}.{key}" if name and key else name or key


def _joined(texts: list[str]) -> str:
    text = "\n".join(texts)
    return located(text, texts[0].line) if isinstance(texts[0], Located) else text


def _json_inside(value: object) -> Any:
    """Queues and loggers wrap a record in a string."""
    if isinstance(value, str) and value.startswith(WRAPPED):
        with contextlib.suppress(ValueError, RecursionError):
            if value[0] == "e" and len(value) <= _LONGEST_MESSAGE:
                value = base64.b64decode(value, validate=True).decode()
            return DECODER.decode(value)
    return None


def leaves(value: Any) -> Iterable[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, list | tuple | dict):
            pending.extend(reversed(list(item.items()) if isinstance(item, dict) else item))
        elif text := cell_text(item):
            yield text

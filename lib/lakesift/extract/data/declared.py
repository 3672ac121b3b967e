"""Tables that declare their columns once, and then give each row as an array.

So do Dataset-JSON, Socrata, pandas' `split` layout and the answers of many databases.
"""

from dataclasses import dataclass, field
from typing import Any

ROW_KEYS = frozenset(("data", "rows", "Rows", "values", "records", "results", "itemData"))
_LISTS = ("columns", "Columns", "fields", "cols", "headers", "header", "items", "ColumnInfo")
_MORE_LISTS = ("column_names", "columnNames", "columnHeaders", "meta")
_HOLDERS = ("meta", "view", "schema", "metadata", "ResultSetMetadata")
COLUMN_KEYS = frozenset((*_LISTS, *_MORE_LISTS, *_HOLDERS))
_NAME_KEYS = ("name", "Name", "fieldName", "field", "text", "title", "label", "id")


@dataclass(slots=True)
class DeclaredColumns:
    names: list[str]
    title: str | None
    has_rows: bool = False
    owner: dict[str, list[str]] = field(default_factory=dict)  # cells that say whose rows they are

    def cells(self, row: Any) -> list[tuple[str, Any]] | None:
        """None if this is no row of the table. The first must fit, and the others may be ragged."""
        if isinstance(row, tuple) and len(row) == 1 and row[0][0] in ("f", "c", "Data"):
            row = row[0][1]  # BigQuery, Google Charts and Athena wrap rows and cells
            if isinstance(row, list):
                row = [_unwrapped(cell) for cell in row]
        if not isinstance(row, list) or not (self.has_rows or len(row) == len(self.names)):
            return None
        self.has_rows = True
        extra = (f"column_{at + 1}" for at in range(len(self.names), len(row)))
        return list(zip((*self.names, *extra), row, strict=False))


def declared_columns(fields: dict[str, Any], depth: int = 0) -> DeclaredColumns | None:
    for key in (*_LISTS, *_MORE_LISTS):
        columns = fields.get(key)
        if isinstance(columns, list) and columns and all(map(_name, columns)):
            title = fields.get("label") or fields.get("name")
            return DeclaredColumns(
                list(map(_name, columns)), title if isinstance(title, str) else None
            )
    for key in _HOLDERS if depth < 2 else ():
        inner = fields.get(key)
        if isinstance(inner, tuple | dict) and (found := declared_columns(dict(inner), depth + 1)):
            return found
    return None


def columns_for_rows(fields: dict[str, Any]) -> DeclaredColumns | None:
    """The columns, if rows stand beside them or may follow."""
    is_likely = "columns" in fields or not ROW_KEYS.isdisjoint(fields)
    return declared_columns(fields) if is_likely else None


def rows_key(fields: dict[str, Any], columns: DeclaredColumns) -> str | None:
    for key, rows in fields.items():
        if key in ROW_KEYS and isinstance(rows, list) and rows and columns.cells(rows[0]):
            return key
    return None


def with_names(fields: dict[str, Any], rows: Any) -> Any:
    """The rows as objects, if `fields` declares their columns."""
    if not isinstance(rows, list) or COLUMN_KEYS.isdisjoint(fields):
        return rows
    columns = declared_columns(fields)
    return (
        [tuple(cells) if (cells := columns.cells(row)) else row for row in rows]
        if columns
        else rows
    )


def _name(column: Any) -> str:
    if isinstance(column, tuple | dict):
        column = next(filter(None, map(dict(column).get, _NAME_KEYS)), None)
    return column if isinstance(column, str) else ""


def _unwrapped(cell: Any) -> Any:
    is_wrapped = isinstance(cell, tuple) and len(cell) == 1 and cell[0][0] == "v"
    return cell[0][1] if is_wrapped else cell

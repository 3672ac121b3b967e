"""Objects that only wrap a value: with the name of its field, or with the name of its type.

An object is a dict, or a tuple of (key, value) pairs where keys may repeat. An array is a list.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lakesift.extract.tables.labels import is_label

Pair = tuple[str, Any]
OBJECT = (tuple, dict)  # `tuple | dict` would be built anew at each test

_TYPES = """
    S N B BOOL NULL M L SS NS BS
    $oid $date $numberInt $numberLong $numberDouble $numberDecimal $uuid $symbol
    string_value int_value float_value double_value bool_value
    stringValue intValue integerValue doubleValue boolValue booleanValue timestampValue nullValue
    referenceValue arrayValue mapValue kvlistValue VarCharValue
    string int long float double boolean
"""  # DynamoDB; MongoDB; GA4; Firestore, OpenTelemetry and Athena; Avro's unions
TYPE_KEYS = frozenset(_TYPES.split())

_VALUE_KEYS = ("value", "values", "answer", "val", "v", "")
_VALUE_KEY = re.compile(r"[a-z]*_?value")
# From the surest to the least sure. A "name" may be a person's, and an "id" a record's.
_KEYS = ("key", "k", "field", "property", "attribute", "trait_type", "question")
_NAMES = ("name", "label", "id")
_PREFIXED_KEY = re.compile(r"(param(eter)?|field|attr(ibute)?|property|tag|column)_?(key|name)")
_LONE_KEYS = frozenset(("name", "key", "label", "field", "question", "id"))
_CODE_NAME = re.compile(r"[$_]?[a-z]+([_.:-][a-z]+|[A-Z][a-z]+)+\d?")
_MOST_FIELDS = 200


def pairs_of(value: Any) -> Iterable[Pair]:
    return value.items() if isinstance(value, dict) else value


def is_typed(value: Any) -> bool:
    """{"S": "asthma"}, or {"string_value": "asthma", "int_value": null}."""
    if not isinstance(value, OBJECT):
        return False
    fields = dict(value)
    return TYPE_KEYS.issuperset(fields) and sum(v is not None for _, v in pairs_of(value)) == 1


def named_value(value: Any) -> Iterable[Pair]:
    """{"name": "Diagnosis", "value": "asthma"} is a field called Diagnosis."""
    (first, label), (second, item) = pairs = pairs_of(value)
    if _are_generic(first, second) and isinstance(label, str) and item and is_label(label):
        is_message = isinstance(item, OBJECT) or str(item).startswith("{")
        if not (is_message and any(map(str.isdigit, label))):  # as under a queue's key "user-17"
            return ((label, item),)
    return pairs


def named_values(items: list[Any]) -> tuple[Pair, ...] | None:
    """The object that a list of keys and values stands for, if its keys are names of fields."""
    if (roles := _roles_in(items)) is None:
        return None
    name_key, value_key, is_sure = roles
    fields: list[Pair] = []
    for item in items:
        found = dict(item) if isinstance(item, OBJECT) else {}
        label, value = found.get(name_key), found.get(value_key)
        if not label or not isinstance(label, str) or len(found) < len(item):
            return None
        rest = tuple(pair for pair in found.items() if pair[0] not in (name_key, value_key))
        if rest and isinstance(value, OBJECT) and not is_typed(value):
            return None  # a queue's message, with its key and offset
        if value is None or value == "":
            fields.append((name_key, label))  # as no column would bear its name
        fields.append((label, (("", value), *rest) if rest else value))
    labels = [dict(item)[name_key] for item in items]
    known = sum(_names_a_field(label, is_sure) for label in set(labels))
    return tuple(fields) if 2 * known >= len(labels) else None


def names_and_values(value: Any) -> tuple[list[Any], list[Any]]:
    """What the functions above may read as names, and what they test for being null or empty."""
    if isinstance(value, list) and (roles := _roles_in(value)):
        found = [dict(item) for item in value if isinstance(item, OBJECT)]
        return [item.get(roles[0]) for item in found], [item.get(roles[1]) for item in found]
    if isinstance(value, OBJECT):
        keys, items = [key for key, _ in pairs_of(value)], [item for _, item in pairs_of(value)]
        if len(keys) == 2 and _are_generic(*keys):
            return items[:1], items[1:]
        if TYPE_KEYS.issuperset(keys):
            return [], items
    return [], []


def _are_generic(first: str, second: str) -> bool:
    return first.lower() in _LONE_KEYS and second.lower() in ("value", "answer", "")


def _roles_in(items: list[Any]) -> tuple[str, str, bool] | None:
    if not 0 < len(items) <= _MOST_FIELDS or not isinstance(items[0], OBJECT):
        return None
    return _roles(tuple(dict(items[0]))) if 2 <= len(items[0]) <= 5 else None


@lru_cache(maxsize=1024)
def _roles(keys: tuple[str, ...]) -> tuple[str, str, bool] | None:
    """Which key holds the name, which the value, and whether the name is surely a field's."""
    small = {key.lower(): key for key in keys}
    value = next((k for k in small if k in _VALUE_KEYS or _VALUE_KEY.fullmatch(k)), None)
    sure = [*filter(_PREFIXED_KEY.fullmatch, small), *(key for key in _KEYS if key in small)]
    name = next(iter(sure or (key for key in _NAMES if key in small)), None)
    if value is None or name is None:
        return None
    # More than a word on the value's type makes it a record, which has a row of its own.
    if any(key not in (name, value) and not key.endswith("type") for key in small):
        return None
    return small[name], small[value], bool(sure)


@lru_cache(maxsize=4096)
def _names_a_field(label: str, is_sure: bool) -> bool:
    if sum(map(str.isdigit, label)) > label[-1].isdigit() or re.search(r"[\W_]\d", label):
        return False
    if is_label(label) or label.endswith("?"):
        return True
    return is_sure and bool(_CODE_NAME.fullmatch(label) or (label.isalpha() and label.islower()))

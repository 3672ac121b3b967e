"""The names that a table's columns are stored under. Nothing is stored unless it is a label.

A dotted name is a path, and each step is judged among its siblings: a table's headers, or the keys
of one object. A step that is not shown to be a label becomes `*`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import pyarrow as pa

from lakesift.detect.naming.spelling import (
    frame_of,
    has_field_word,
    is_latin,
    kind_of,
    stands_alone,
    stem_and_rest,
)
from lakesift.detect.naming.words import Kind
from lakesift.extract.tables.cells import as_text
from lakesift.extract.tables.labels import is_person_label, is_value

HIDDEN = "*"
_STEP = re.compile(r"(?<=[^\s.])\.(?=[^\s.])(?!(?<=\d\.)\d)")  # not in "No. 2" or "1.5"
_SAMPLE = 24  # values of a column
_RECORDS = 3  # a key that this many records have is part of their schema
_MOST_STEPS = 40
_SHARERS = 3  # headers that must start with a word for it to say what the rows are about
_IDENTITY = re.compile(r"id|key|(first|last|full)?[_ ]?name", re.IGNORECASE)


@dataclass
class _Step:
    name: str
    columns: list[pa.Array] = field(default_factory=list)  # those whose path ends here
    children: dict[str, "_Step"] = field(default_factory=dict)
    filled: int = 0  # rows of the fullest column at or below it
    stored: bool = False

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.name)

    @cached_property
    def values(self) -> list[str]:
        return as_text(self.columns[0].drop_null()[:_SAMPLE]).to_pylist() if self.columns else []

    @cached_property
    def shape(self) -> str:
        shapes = Counter(map(_shape, self.values))
        return max(shapes, key=shapes.__getitem__, default="")

    @property
    def is_like_its_values(self) -> bool:
        return self.name in self.values or _shape(self.name) == self.shape


def stored_names(names: Sequence[str], columns: Sequence[pa.Array]) -> list[str | None]:
    """None for a column that can only be known by its position."""
    root, paths = _Step(""), []
    for name, column in zip(names, columns, strict=True):
        path = [root]
        for part in _STEP.split(name, _MOST_STEPS) if name else ():
            step = path[-1].children.get(part) or path[-1].children.setdefault(part, _Step(part))
            step.filled = max(step.filled, len(column) - column.null_count)
            path.append(step)
        path[-1].columns.append(column)
        paths.append(path[1:])
    _judge_children(root, is_top=True)
    return list(map(_written, paths))


def stands_for(stored: str, name: str) -> bool:
    """Whether a column of this name may be the one that was stored so."""
    first, *others = stored.split(HIDDEN)
    if not others or not name.startswith(first):
        return stored == name
    at = len(first)
    for part in others[:-1]:
        if (at := name.find(part, at + 1)) < 0:
            return False
    return name[at + 1 :].endswith(others[-1])


def _written(path: list[_Step]) -> str | None:
    shown = [step.stored for step in path]
    for at, step in enumerate(path):
        # A key may have dots of its own: "j.okonkwo", "rose.okonkwo".
        beside = path[max(0, at - 1) : at + 2]
        if step.kind > Kind.LABEL and any(not s.stored for s in beside):
            leads_to_name = len(step.children) == 1 and step is not path[-1]
            if step.kind >= Kind.SHORT or (leads_to_name and not path[at + 1].stored):
                shown[at] = False
    if not any(shown):
        return None
    runs = groupby(zip(shown, path, strict=True), lambda pair: pair[0])
    return ".".join(".".join(s.name for _, s in run) if keep else HIDDEN for keep, run in runs)


def _judge_children(parent: _Step, is_top: bool = False) -> None:
    siblings = list(parent.children.values())
    leaves = [step for step in siblings if not step.children]
    for step in _fields_of_a_subject(leaves):
        step.kind = max(Kind.WORD, kind_of(stem_and_rest(step.name)[1]))
    labels = sum(step.kind <= Kind.SHORT or bool(frame_of(step.name)) for step in siblings)
    among_labels = labels >= 2 and 2 * labels > len(siblings)
    if not all(is_latin(step.name) for step in siblings):
        # The word list has few words in other scripts. Columns of several types are no pivot.
        among_labels |= len({step.shape for step in siblings}) >= 3
    by_person = is_person_label(parent.name.removesuffix("s")) and not among_labels
    for step in siblings:
        if step.kind >= Kind.BOTH:
            # An empty column is declared by a schema. A key that one record has may be its data.
            step.stored = step.kind < Kind.NAME and among_labels and step.filled != 1
        elif step.children and step.filled < _RECORDS:
            step.stored = stands_alone(step.name) and (step.kind == Kind.LABEL or not by_person)
        else:
            step.stored = True
    _hide(_keys_of_a_map([step for step in siblings if step.children]))
    if any(step.kind >= Kind.SHORT for step in leaves):
        _hide(_pivoted(leaves))
    if not is_top and _is_map_of_values(leaves):
        _hide(leaves)
    if is_top and _may_be_a_record(leaves):
        _hide(step for step in leaves if step.kind > Kind.LABEL or step.is_like_its_values)
    for step in siblings:
        if step.children:
            _judge_children(step)


def _hide(steps: Iterable[_Step]) -> None:
    for step in steps:
        step.stored = False


def _fields_of_a_subject(leaves: list[_Step]) -> list[_Step]:
    """BowlerID, BowlerCity, BowlerZip: a word with many IDs or names is a kind of thing.

    Sharing it is not enough, as Okonkwo_weight, Okonkwo_pulse and Okonkwo_dose show.
    """
    by_stem: defaultdict[str, dict[str, _Step]] = defaultdict(dict)
    for step in leaves:
        stem, rest = stem_and_rest(step.name)
        if step.kind >= Kind.BOTH and kind_of(stem) >= Kind.BOTH:
            by_stem[stem][rest] = step
    stems_with = Counter(rest for fields in by_stem.values() for rest in fields)
    return [
        step
        for fields in by_stem.values()
        if len(fields) >= _SHARERS
        and all(stems_with[rest] == 1 for rest in fields)  # else a pivot with several measures
        and any(_IDENTITY.fullmatch(rest) and len(set(s.values)) != 1 for rest, s in fields.items())
        for step in fields.values()
    ]


def _keys_of_a_map(objects: list[_Step]) -> list[_Step]:
    """Objects with fields in common are records under their keys, unless the keys are a schema."""
    fields = Counter(name for step in objects for name in step.children)
    alike = [step for step in objects if any(fields[name] > 1 for name in step.children)]
    if 2 * sum(s.kind == Kind.LABEL and stands_alone(s.name) for s in alike) > len(alike):
        return []  # billing and shipping
    recur = all(step.filled >= _RECORDS for step in alike)
    if recur and all(step.kind <= Kind.SHORT for step in alike):
        return []
    return [
        s for s in alike if not (s.kind == Kind.LABEL and s.name.isalpha() and s.name.islower())
    ]


def _is_map_of_values(leaves: list[_Step]) -> bool:
    """{"asthma": true, "epilepsy": true}: one type of value, under keys that no schema repeats."""
    if len(leaves) < 2 or any(s.filled >= _RECORDS or has_field_word(s.name) for s in leaves):
        return False
    return len({step.shape for step in leaves}) == 1


def _pivoted(leaves: list[_Step]) -> list[_Step]:
    """Columns of one type whose names differ only in a doubtful word, as in a rota."""
    groups = defaultdict(list)
    for step in leaves:
        if step.kind > Kind.LABEL:
            groups[step.shape, frame_of(step.name)].append(step)
    hidden = []
    for alike in groups.values():
        doubtful = [step for step in alike if step.kind >= Kind.BOTH]
        named = any(step.kind == Kind.NAME for step in doubtful)
        if named and len(doubtful) >= 2 and 2 * len(doubtful) >= len(alike):
            hidden += alike  # Kowal is a word, but not between Okonkwo and Penhaligon
        elif len(doubtful) >= 2 or named:
            hidden += doubtful
    return hidden


def _may_be_a_record(headers: list[_Step]) -> bool:
    """Whether the row that was taken for the header is too much like the rows below it."""
    labels = sum(step.kind == Kind.LABEL for step in headers)
    if 2 * labels >= len(headers):
        return False
    alike = sum(
        step.name in step.values
        or (step.kind >= Kind.BOTH and not frame_of(step.name) and _shape(step.name) == step.shape)
        for step in headers
    )
    unlike = sum(
        has_field_word(step.name)
        or (step.shape in ("number", "value") and _shape(step.name) != step.shape)
        for step in headers
    )
    return 2 * alike > unlike


def _shape(text: str) -> str:
    text = text[:80].strip()
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?", text):
        return "number"
    if is_value(text):
        return "value"
    if any(map(str.isdigit, text)):
        return "code"
    return "lower" if text.islower() else "upper" if text.isupper() else "words"

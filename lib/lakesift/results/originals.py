"""Rows of earlier runs that new files may turn out to be copies of."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import fields
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.audit.originals import Original, naming
from lakesift.audit.profile import FileProfile
from lakesift.audit.rows import Row
from lakesift.detect.decide.verdict import Finding, Probabilities, TaggedColumn, Verdict
from lakesift.extract.records import End
from lakesift.lakehouse.folders import partition_in
from lakesift.results.folder import Results
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.storage.records import Entry

_KEYS = ("path", "member", "size_bytes", "content_hash", "model_version", "table_view")
_MOST_LOOKED_AT = 256  # of one size
_MOST_CHOSEN = 8  # likewise
_MOST_BYTES = 256 << 20


def originals_by_size(
    results: Results, sizes: Collection[int], model_version: str
) -> dict[int, list[str]]:
    """A few paths for each size. They differ in their content, or in what else a verdict needs."""
    chosen: dict[int, dict[Hashable, str]] = defaultdict(dict)
    seen: Counter[int] = Counter()
    wanted = pa.array(sizes, pa.int64())
    for rows in results.batches("documents", _KEYS, "member = '' AND content_hash IS NOT NULL"):
        is_current = pc.starts_with(rows["model_version"], model_version)
        rows = rows.filter(pc.and_(is_current, pc.is_in(rows["size_bytes"], wanted)))
        full = set()
        for path, _, size, *rest in zip(*rows.to_pydict().values(), strict=True):
            seen[size] += 1
            if seen[size] > _MOST_LOOKED_AT or len(chosen[size]) >= _MOST_CHOSEN:
                full.add(size)
            else:
                chosen[size].setdefault((*rest, naming(path), *partition_in(path).items()), path)
        if full:
            wanted = wanted.filter(pc.invert(pc.is_in(wanted, pa.array(full, pa.int64()))))
    return {size: list(paths.values()) for size, paths in chosen.items()}


def rows_at(results: Results, paths: Iterable[str]) -> pa.Table:
    """With all their members, or else none at all."""
    wanted, batches, size = pa.array(paths, pa.string()), [], 0
    for rows in results.batches("documents"):
        batches.append(rows.filter(pc.is_in(rows["path"], wanted)))
        if (size := size + batches[-1].nbytes) > _MOST_BYTES:
            return DOCUMENTS.empty_table()
    return pa.Table.from_batches(batches, DOCUMENTS).combine_chunks()


class StoredOriginals:
    """From what `rows_at` gave."""

    def __init__(self, rows: pa.Table) -> None:
        self._rows = rows
        self._places: dict[str, list[int]] = defaultdict(list)
        self._paths: dict[str, list[str]] = defaultdict(list)
        self._contents: Counter[int] = Counter()
        self._made: dict[str, list[Original]] = {}
        keys = rows.select(_KEYS[:4]).to_pydict().values()
        for place, (path, member, size, content_hash) in enumerate(zip(*keys, strict=True)):
            self._places[path].append(place)
            if not member:
                self._contents[size] += content_hash not in self._paths
                self._paths[content_hash].append(path)

    def contents(self, size: int) -> int:
        return self._contents[size]

    def with_content(self, content_hash: str) -> list[Original]:
        if content_hash not in self._made:
            places = (self._places[path] for path in self._paths.get(content_hash, ()))
            families = (self._rows.take(own).sort_by("member").to_pylist() for own in places)
            self._made[content_hash] = [
                Original(list(map(_row, family)), family[0]["table_view"])
                for family in families
                if _is_one_read(family)
            ]
        return self._made[content_hash]


def _is_one_read(family: list[dict[str, Any]]) -> bool:
    """After a failed read, rows may keep what an earlier one found."""
    when = family[0]["scanned_at"]
    return not any(r["retryable"] or r["kept_status"] or r["scanned_at"] != when for r in family)


def _row(stored: Mapping[str, Any]) -> Row:
    """Undoes `Row.as_dict`, but for what is a file's own. No column says if it had tables."""
    end = _made_of(End, {**stored, "detail": stored["status_detail"], "has_tables": True})
    chances = stored["probabilities"]
    nested = {
        "tier": stored["tier"] or "non_personal",  # which its status hides again
        "probabilities": chances and Probabilities(**chances),
        "tag_counts": dict(stored["tag_counts"]),
        "columns": [TaggedColumn(**column) for column in stored["columns"]],
        "findings": [Finding(**finding) for finding in stored["findings"]],
    }
    profile = None if stored["table_rows"] is None else FileProfile(rows=stored["table_rows"])
    if stored["table_profile"]:
        profile = FileProfile.from_json(stored["table_profile"])
    verdict = _made_of(Verdict, {**stored, **nested})
    parts = {"entry": Entry(stored["path"]), "end": end, "verdict": verdict, "profile": profile}
    return _made_of(Row, {**stored, **parts})


def _made_of(kind: Any, values: Mapping[str, Any]) -> Any:
    return kind(*(values[field.name] for field in fields(kind)))

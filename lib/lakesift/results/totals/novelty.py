"""Tells what is newly sensitive, for `--fail-on new-sensitive`.

A ledger has a 64-bit key for each sensitive content, and for each sensitive tag of a dataset, with
the run that first saw it. A key stays for as long as some row has it, so renames, appends and
compaction add none. It is kept in shards, and no process holds more than one.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lakesift.errors import LakesiftError
from lakesift.results.folder import Results
from lakesift.results.run_counts import under
from lakesift.results.totals.shards import Each, Scattered, Shards, hashed
from lakesift.storage.paths import VERSION_SUFFIX, name_of
from lakesift.vocabulary import SENSITIVE_TAGS

_FOLDER = ("_lakesift", "sensitive")
_INDEX = "index.json"
_COLUMNS = ("content_hash", "dataset", "file_state", "format", "table_rows", "tags")
_ONLY_MEMBERS = r"^(zip|7z|tar|gz|bz2|xz|zst|lz4|snappy|mbox)(\.|$)"


@dataclass(frozen=True)
class NoveltyLedger:
    """The file of each shard that has keys. Only those that the saved index names count."""

    contents: list[str | None] = field(default_factory=list)
    tables: list[str | None] = field(default_factory=list)

    @classmethod
    def load(cls, results: Results) -> "NoveltyLedger":
        data = results.store.read(results.path(*_FOLDER, _INDEX))
        return cls(**json.loads(data)) if data else cls()

    def save(self, results: Results) -> None:
        results.store.write(results.path(*_FOLDER, _INDEX), json.dumps(asdict(self)).encode())
        kept = {_INDEX, *self.contents, *self.tables}
        files = list(results.store.files(results.path(*_FOLDER)))
        results.store.delete(file.path for file in files if name_of(file.path) not in kept)


class _Settled(NamedTuple):
    shard: int
    file: str
    new: int
    of_tables: Scattered


@dataclass(frozen=True)
class Novelty:
    """To be used while `datasets` is still the last run's."""

    results: Results
    shards: Shards
    earlier: NoveltyLedger
    sources: Sequence[str]
    run_ids: Sequence[str]

    @property
    def columns(self) -> tuple[str, ...]:
        # Results from before the ledger know only when a tier was given.
        return *_COLUMNS, "run_id" if self.earlier.contents else "tier_changed_run_id"

    def sightings(self, rows: pa.RecordBatch) -> list[pa.Table]:
        """One for being sensitive at all, and one for each sensitive tag, of each sensitive row.

        `rows` are as `current_rows` gives them.
        """
        rows = rows.filter(pc.equal(rows["tier"], "sensitive"))
        in_a_cell = pc.and_(rows["dataset"].is_valid(), pc.starts_with(rows["member"], "embedded-"))
        only_members = pc.match_substring_regex(rows["format"], _ONLY_MEMBERS).fill_null(False)
        rows = rows.filter(
            pc.and_(
                pc.or_(rows["table_rows"].is_valid(), pc.invert(pc.or_(in_a_cell, only_members))),
                pc.not_equal(rows["file_state"].fill_null(""), "metadata"),
            )
        )
        if not len(rows):
            return []
        is_table = rows["table_rows"].is_valid()
        place = pc.binary_join_element_wise(rows["path"], rows["member"], "\0")
        own = pc.replace_substring_regex(rows["path"], VERSION_SUFFIX, "")
        common = {
            "content": hashed(pc.coalesce(rows["content_hash"], place)),
            "dataset": hashed(pc.if_else(is_table, pc.coalesce(rows["dataset"], own), "")),
            "is_table": is_table,
            "in_sources": under(rows["path"], self.sources),
            "run_id": rows[self.columns[-1]].fill_null(""),
        }
        owners, tags = pc.list_parent_indices(rows["tags"]), rows["tags"].flatten()
        table = pa.table(common)
        tagged = (table.take(owners.filter(pc.equal(tags, tag))) for tag in SENSITIVE_TAGS)
        salts = (np.uint64(0), *hashed(pa.array(SENSITIVE_TAGS)))
        return [
            own.append_column("salt", [np.full(len(own), salt)])
            for own, salt in zip((table, *tagged), salts, strict=True)
        ]

    def scatter(self, sightings: list[pa.Table]) -> Scattered:
        if not sightings:
            return []
        table = pa.concat_tables(sightings).combine_chunks()
        return self.shards.scatter(table, table["content"].to_numpy())

    def count(self, sightings: Scattered, each: Each) -> tuple[int, NoveltyLedger]:
        """How many documents and datasets are new in `run_ids`, and the ledger to be saved."""
        contents = each(self._of_contents, self.shards.filled(sightings))
        tables = each(self._of_tables, self.shards.filled(s for c in contents for s in c.of_tables))
        by_shard = ({own.shard: own.file for own in kind} for kind in (contents, tables))
        ledger = NoveltyLedger(
            *([files.get(n) for n in range(self.shards.count)] for files in by_shard)
        )
        return sum(own.new for own in (*contents, *tables)), ledger

    def _of_contents(self, shard: tuple[int, list[str]]) -> _Settled:
        number, names = shard
        seen = self.shards.gather(names).to_pandas(use_threads=False)
        seen["key"] = seen["content"] ^ seen["salt"]
        seen["since"] = self._since(seen["key"], self.earlier.contents, number, seen["run_id"])
        oldest = self._oldest(seen)
        counts = seen["in_sources"] & ~seen["is_table"] & (seen["salt"] == 0)
        new = int(seen["key"][counts].map(oldest).isin(self.run_ids).sum())
        parts = seen.loc[seen["is_table"], ["dataset", "salt", "in_sources", "run_id", "since"]]
        tables = pa.Table.from_pandas(parts.drop_duplicates(), preserve_index=False, nthreads=1)
        of_tables = self.shards.scatter(tables, tables["dataset"].to_numpy())
        return _Settled(number, self._store(oldest), new, of_tables)

    def _of_tables(self, shard: tuple[int, list[str]]) -> _Settled:
        number, names = shard
        seen = self.shards.gather(names).to_pandas(use_threads=False)
        seen["key"] = seen["dataset"] ^ seen["salt"]
        seen["stored"] = self._since(seen["key"], self.earlier.tables, number, "")
        # A table under a new name is not new if its files are known.
        may_have_moved = (seen["stored"] == "") & (seen["since"] != seen["run_id"])
        is_known = seen["dataset"].isin(self._in_inventory(seen["dataset"][may_have_moved]))
        first = seen["run_id"].where(is_known, seen["since"])
        seen["since"] = seen["stored"].where(seen["stored"] != "", first)
        oldest = self._oldest(seen)
        is_new = seen["key"].map(oldest).isin(self.run_ids) & seen["in_sources"]
        return _Settled(number, self._store(oldest), seen["dataset"][is_new].nunique(), [])

    def _in_inventory(self, datasets: pd.Series) -> np.ndarray:
        found = [np.zeros(0, np.uint64)]
        for rows in self.results.batches("datasets", ["dataset"]) if len(datasets) else ():
            own = hashed(rows["dataset"])
            found.append(own[np.isin(own, datasets)])
        return np.concatenate(found)

    def _since(
        self, keys: pd.Series, files: list[str | None], number: int, otherwise: pd.Series | str
    ) -> pd.Series:
        """The run that the earlier ledger has for each key."""
        names = filter(None, (files[n] for n in self.shards.overlapping(number, len(files))))
        stored = pa.concat_tables([_entries([], []), *map(self._load, names)])
        runs = stored["run_id"].take(pc.index_in(keys.to_numpy(), stored["key"].combine_chunks()))
        return runs.to_pandas().where(runs.is_valid().to_numpy(), otherwise)

    def _oldest(self, seen: pd.DataFrame) -> pd.Series:
        """For each key a run, and one from before `run_ids` if it has any."""
        table = seen[["key", "since"]].assign(is_new=seen["since"].isin(self.run_ids))
        oldest = table.sort_values(["is_new", "since"]).drop_duplicates("key")
        return oldest.set_index("key")["since"].sort_index()

    def _load(self, name: str) -> pa.Table:
        data = self.results.store.read(self.results.path(*_FOLDER, name))
        if data is None:
            raise LakesiftError(
                f"A file is missing from {self.results.path(*_FOLDER)}. Delete that folder, and "
                "scan again."
            )
        return pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)

    def _store(self, oldest: pd.Series) -> str:
        """Named by its content, so a shard that has not changed is not written again."""
        sink = pa.BufferOutputStream()
        pq.write_table(_entries(oldest.index, oldest), sink, use_dictionary=["run_id"])
        data = sink.getvalue().to_pybytes()
        name = f"{hashlib.sha256(data).hexdigest()[:32]}.parquet"
        if name not in (*self.earlier.contents, *self.earlier.tables):
            self.results.store.write(self.results.path(*_FOLDER, name), data)
        return name


def _entries(keys: Sequence[int], run_ids: Sequence[str]) -> pa.Table:
    return pa.table({"key": pa.array(keys, pa.uint64()), "run_id": pa.array(run_ids, pa.string())})

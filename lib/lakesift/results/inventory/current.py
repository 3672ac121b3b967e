"""Rows of `datasets` and `columns` as the next scan will write them, for those who cannot wait."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.audit.profile import ColumnProfile, FileProfile
from lakesift.results.current import ReviewEffects, dataset_keys
from lakesift.results.folder import Results, TableName
from lakesift.results.inventory.datasets import DatasetSummary
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.inventory.making import INVENTORY, NEEDED
from lakesift.results.parts import whole_table
from lakesift.results.tables.reviews import Reviews
from lakesift.results.tables.schema import COLUMNS, DATASETS, SCHEMAS


def inventory_inputs(results: Results) -> list[int]:
    """With `inventory_versions`, what `KnownTables.inventory_of` is while the two are true."""
    return [results.table("documents").version(), results.table("reviews").count()]


def inventory_versions(results: Results) -> list[int]:
    return [results.table(name).version() for name in INVENTORY]


def stored_rows(results: Results, name: TableName, datasets: pa.Array) -> pa.Table:
    batches = results.batches(name) if len(datasets) and results.exists(name) else ()
    own = [rows.filter(pc.is_in(rows["dataset"], datasets)) for rows in batches]
    return pa.Table.from_batches(own, SCHEMAS[name])


def made_anew(results: Results, datasets: pa.Array) -> tuple[pa.Table, pa.Table]:
    """Their rows of `datasets` and `columns`, from the documents and reviews of this moment."""
    known = KnownTables.load(results)
    effects = ReviewEffects.of(whole_table(results), Reviews(results))
    summaries = {key: DatasetSummary(key, known.of(key)) for key in datasets.to_pylist()}
    names = (*NEEDED, "member", "columns", "lines")
    for rows in results.batches("documents", names, "row_type IN ('file', 'version')"):
        rows, _ = effects.stored(rows.filter(pc.is_in(dataset_keys(rows), datasets)))
        for row, key in zip(rows.to_pylist(), dataset_keys(rows).to_pylist(), strict=True):
            profile = row["table_profile"] or _profile_from(row["columns"] or (), row["lines"])
            summaries[key].add(row | {"table_profile": profile})
    earlier = defaultdict(list)
    for row in stored_rows(results, "columns", datasets).to_pylist():
        earlier[row["dataset"]].append(row)
    made = [summary.finish(earlier[key]) for key, summary in summaries.items()]
    return (
        pa.Table.from_pylist([dataset for dataset, _ in made if dataset], DATASETS),
        pa.Table.from_pylist([row for _, columns in made for row in columns], COLUMNS),
    )


def _profile_from(columns: Sequence[Mapping[str, Any]], lines: int | None) -> str:
    """A row that is older than profiles knows its tagged columns."""
    own = [
        ColumnProfile(c["section"] or "", c["name"], c["position"], tags=c["tags"]) for c in columns
    ]
    return FileProfile(own, lines or 0).to_json()

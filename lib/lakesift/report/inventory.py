"""The tables that a report leads with, from `datasets` and `columns`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.datasets import tag_rank
from lakesift.report.records import Dataset, Group, Residue
from lakesift.report.sums import groups
from lakesift.results.folder import Results
from lakesift.results.inventory.current import (
    inventory_inputs,
    inventory_versions,
    made_anew,
    stored_rows,
)
from lakesift.results.inventory.facts import KnownTables
from lakesift.results.tables.schema import COLUMNS

Record = Mapping[str, Any]

_MOST_COLUMNS = 60
_BY_RISK = ("sensitive", "personal", "unread", "non_personal")
_CLEAN = _BY_RISK.index("non_personal")
_AS_STORED = (
    *("layout", "tags", "review_reason", "team", "people"),
    *("live_rows", "live_files", "live_bytes", "unread_files"),
)


class Inventory:
    """A table counts as a whole, if any of its files is in the report."""

    def __init__(self, results: Results, totals: pa.Table) -> None:
        """`totals` come from `DatasetTotals`."""
        self._results, self._totals = results, totals
        rows = stored_rows(results, "datasets", totals["name"].combine_chunks())
        self._remade = _outdated(results, totals, rows["dataset"])
        self._remade_columns = COLUMNS.empty_table()
        if len(self._remade):
            fresh, self._remade_columns = made_anew(results, self._remade)
            kept = rows.filter(pc.invert(pc.is_in(rows["dataset"], self._remade)))
            rows = pa.concat_tables([kept, fresh])
        live, residue = _risks(rows["tier"]), _risks(rows["residual_tier"])
        # Without a tier, there is either no residue or one that was not read.
        is_left = pc.greater(pc.add(rows["dead_files"], rows["deleted_rows"]).fill_null(0), 0)
        is_none = pc.and_not(rows["residual_tier"].is_null(), is_left)
        residue = np.where(is_none.to_numpy(), _CLEAN, residue)
        risks = {"risk": np.minimum(live, residue), "live_risk": live, "residue_risk": residue}
        for name, values in risks.items():
            rows = rows.append_column(name, [values])
        self._rows = rows
        counts = np.bincount(live, minlength=len(_BY_RISK)).tolist()
        self.tiers = {tier: count for tier, count in zip(_BY_RISK, counts, strict=True) if count}
        self.with_residue = int((residue != _CLEAN).sum())

    def riskiest(self, limit: int, new_in: Collection[str]) -> list[Dataset]:
        """A column is new if it got a tag in one of the runs `new_in`."""
        order = [("risk", "ascending"), ("live_risk", "ascending"), ("people", "descending")]
        order += [("live_rows", "descending"), ("dataset", "ascending")]
        chosen = self._rows.take(pc.sort_indices(self._rows, order)[:limit])
        names = chosen["dataset"].combine_chunks()
        columns = self._tagged_columns(names)
        totals = self._totals.take(pc.index_in(names, self._totals["name"].combine_chunks()))
        return [
            _described(row, columns[row["dataset"]], new_in, parts, lines)
            for row, parts, lines in zip(
                chosen.to_pylist(), groups(totals), totals.to_pylist(), strict=True
            )
        ]

    def _tagged_columns(self, names: pa.Array) -> dict[str, list[Record]]:
        stored = names.filter(pc.invert(pc.is_in(names, self._remade)))
        fresh = self._remade_columns.filter(pc.is_in(self._remade_columns["dataset"], names))
        rows = pa.concat_tables([stored_rows(self._results, "columns", stored), fresh])
        rows = rows.filter(pc.greater(pc.list_value_length(rows["tags"]), 0))
        by_dataset: dict[str, list[Record]] = defaultdict(list)
        order = [(name, "ascending") for name in ("section", "position", "name")]
        for row in rows.sort_by(order).to_pylist():
            by_dataset[row["dataset"]].append(row)
        return by_dataset


def _outdated(results: Results, totals: pa.Table, stored: pa.ChunkedArray) -> pa.Array:
    """Only a scan writes the inventory, at its end. Reviews count at once all the same."""
    made_from = KnownTables.load(results).inventory_of
    is_true = made_from and made_from == inventory_inputs(results) + inventory_versions(results)
    if is_true or not len(totals):
        return pa.array([], pa.string())
    is_stored = pc.is_in(totals["name"], stored.combine_chunks())
    is_outdated = pc.greater(pc.if_else(is_stored, totals["reviews"], totals["part_rows"]), 0)
    return totals["name"].filter(is_outdated).combine_chunks()


def _risks(tiers: pa.ChunkedArray) -> np.ndarray:
    return pc.index_in(tiers.fill_null("unread"), pa.array(_BY_RISK)).to_numpy()


def _described(
    row: Record, columns: Sequence[Record], new_in: Collection[str], parts: Group, lines: Record
) -> Dataset:
    live = [column for column in columns if column["live"]]
    shown, residue = _tags_by_name(live), None
    if row["residue_risk"] != _CLEAN:
        residue = Residue(
            _BY_RISK[row["residue_risk"]],
            row["residual_tags"],
            **{name: row[name] for name in ("dead_files", "dead_bytes", "deleted_rows")},
            columns=_tags_by_name([column for column in columns if not column["live"]]),
        )
    new = {_name(column) for column in live if column["tagged_since_run_id"] in new_in}
    return Dataset(
        name=row["dataset"],
        tier=_BY_RISK[row["live_risk"]],
        **{name: row[name] for name in _AS_STORED},
        columns=shown,
        more_columns=0,
        new_columns=[name for name in shown if name in new],
        residue=residue,
        parts=parts,
        lines=lines["lines"],
        flagged_lines=lines["flagged_lines"],
    )


def abridged(dataset: Dataset) -> Dataset:
    """For the summary, which has no room for hundreds of columns."""
    shown, residue = _shown(dataset.columns), dataset.residue
    return replace(
        dataset,
        columns=shown,
        more_columns=len(dataset.columns) - len(shown),
        new_columns=[name for name in dataset.new_columns if name in shown],
        residue=residue and replace(residue, columns=_shown(residue.columns)),
    )


def _shown(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Where there are too many to show, the sensitive ones must not be those left out."""
    if len(columns) <= _MOST_COLUMNS:
        return columns
    ranked = sorted(columns, key=lambda name: -max(map(tag_rank, columns[name])))
    kept = {*ranked[:_MOST_COLUMNS]}
    return {name: tags for name, tags in columns.items() if name in kept}


def _tags_by_name(columns: Sequence[Record]) -> dict[str, list[str]]:
    return {_name(column): column["tags"] for column in columns}


def _name(column: Record) -> str:
    name = f"column {column['name']}" if column["name"].isdigit() else column["name"]
    return f"{column['section']}: {name}" if column["section"] else name

"""Makes a report in one pass over the table."""

from collections import Counter
from dataclasses import fields, replace
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.datasets import DatasetTotals
from lakesift.report.error_rates import SampleTally
from lakesift.report.folders import common_folder, folder_tree, folders_of
from lakesift.report.gaps import Gaps
from lakesift.report.inventory import Inventory, abridged
from lakesift.report.latest_runs import latest_runs
from lakesift.report.lists import MOST_ROWS, ListedRows
from lakesift.report.records import (
    Amount,
    Article,
    Changes,
    Coverage,
    Group,
    Lists,
    Report,
    ReportedRun,
    ReportFilters,
    TierTotal,
)
from lakesift.report.selection import ReportedRows
from lakesift.report.sums import BY_RISK, IGNORED, Breakdown, Ranking, groups, total
from lakesift.results.batches import is_among, places_in
from lakesift.results.current import UNREAD, as_mask, tier_codes
from lakesift.results.folder import Results
from lakesift.results.tables.reviews import sampled_contents
from lakesift.results.tables.runs import RunSummary
from lakesift.vocabulary import ARTICLE_9_TAGS, ARTICLE_10_TAGS, FULLY_READ, TAGS, TIERS

COLUMNS = (
    *("row_type", "dataset", "size_bytes", "owner", "format", "status", "status_detail"),
    *("previous_tier", "tier_changed_run_id", "needs_review", "tags"),
    *("lines", "flagged_lines", "partial_for_members", "author_only"),
    *("run_id", "table_rows", "file_state", "team", "modified_at"),
)
# These have few distinct values, and are asked about for every row.
_CODED = (
    *("row_type", "owner", "format", "status", "tier", "tags"),
    *("previous_tier", "tier_changed_run_id", "run_id"),
)
_CERTAINTIES = ("reviewed", "confident", "doubtful")
_ARTICLES = {9: ARTICLE_9_TAGS, 10: ARTICLE_10_TAGS}
_MOST_DOCUMENTS, _MOST_DATASETS, _MOST_GROUPS = 50, 100, 10
_MOST_LISTED_DATASETS = 20_000
_ROW_TYPES = ("file", "version", "member", "folder")


def make_report(
    results: Results, filters: ReportFilters | None = None, most_rows: int = MOST_ROWS
) -> Report:
    """`most_rows` limits the page's list of files. Without a page, 0 saves that work."""
    selection = ReportedRows(results, filters or ReportFilters())
    sampled = sampled_contents(results)
    sums = _Sums(selection, SampleTally(sampled), most_rows)
    for rows in selection.rows([*COLUMNS, "content_hash"] if sampled else COLUMNS, _CODED):
        sums.add(rows)
    return sums.report(results)


class _Sums:
    def __init__(self, selection: ReportedRows, sample: SampleTally, most_rows: int) -> None:
        self._selection, self._sample = selection, sample
        self._listed, self._raised = ListedRows(most_rows), Ranking(_MOST_DOCUMENTS)
        self._most_datasets = _MOST_LISTED_DATASETS if most_rows else _MOST_DATASETS
        self._checksums = self._files_read = 0
        self._row_types: Counter[str] = Counter()
        self._extreme_paths: list[str] = []
        self._by = {name: Breakdown() for name in ("status", "format", "owner")}
        self._folders, self._tags, self._changes = Breakdown(), Breakdown(), Breakdown()
        self._certainty = np.zeros((2, (UNREAD + 1) * len(_CERTAINTIES)))  # files, and bytes
        self._author_only = 0
        self._article_files: Counter[int] = Counter()
        self._article_documents = {article: Ranking(_MOST_DOCUMENTS) for article in _ARTICLES}
        self._documents, self._newly_sensitive = Ranking(_MOST_DOCUMENTS), Ranking(_MOST_DOCUMENTS)
        self._datasets, self._gaps = DatasetTotals(), Gaps()

    def add(self, rows: pa.RecordBatch) -> None:
        self._sample.add(rows)
        checksums = _checksums(rows)
        if checksums.any():
            self._checksums += int(checksums.sum())
            rows = rows.filter(~checksums)
            if not len(rows):
                return
        columns = {name: rows[name] for name in rows.schema.names}
        columns |= {
            name: rows[name].fill_null(0) for name in ("size_bytes", "lines", "flagged_lines")
        }
        certainty = np.where(as_mask(rows["reviewed"]), 0, 1 + as_mask(rows["needs_review"]))
        names = pa.DictionaryArray.from_arrays(certainty, pa.array(_CERTAINTIES))
        rows = pa.RecordBatch.from_pydict(columns | {"certainty": names})
        codes, row_types = tier_codes(rows["tier"]), places_in(rows["row_type"], _ROW_TYPES)
        is_file = row_types <= _ROW_TYPES.index("version")
        changed = self._selection.in_later_run(rows["tier_changed_run_id"])
        read = is_file & self._selection.in_later_run(rows["run_id"])
        self._files_read += int((read & ~is_among(rows["status"], ["pending"])).sum())
        self._row_types.update(dict(zip(_ROW_TYPES, np.bincount(row_types).tolist(), strict=False)))
        self._count_files(rows, codes, is_file, certainty)
        personal = is_file & (codes == TIERS.index("personal"))
        self._author_only += int((personal & as_mask(rows["author_only"])).sum())
        self._count_changes(rows, is_file & changed)
        self._rank(rows, codes, is_file, changed)
        self._datasets.add(rows, codes, is_file)
        self._gaps.add(rows)
        self._listed.add(rows, codes, changed)

    def _count_files(
        self, rows: pa.RecordBatch, codes: np.ndarray, is_file: np.ndarray, certainty: np.ndarray
    ) -> None:
        cells, count = codes * len(_CERTAINTIES) + certainty, self._certainty.shape[1]
        codes = np.where(is_file, codes, IGNORED)
        sizes = rows["size_bytes"].to_numpy() * is_file.astype(float)  # as `bincount` takes them
        self._certainty += [np.bincount(cells, weights, count) for weights in (is_file, sizes)]
        for name, breakdown in self._by.items():
            breakdown.add(rows[name], codes, sizes)
        folders = folders_of(rows["path"])
        self._folders.add(folders, codes, sizes)
        closed = pc.binary_join_element_wise(folders.dictionary, "", "/")
        self._extreme_paths += pc.min_max(closed).as_py().values()
        owners = pc.list_parent_indices(rows["tags"]).to_numpy()
        self._tags.add(rows["tags"].flatten(), codes[owners], sizes[owners])

    def _count_changes(self, rows: pa.RecordBatch, changed: np.ndarray) -> None:
        """These are the scan's doing, so they go by its own tier."""
        rows = rows.select(["previous_tier", "scanned_tier", "size_bytes"]).filter(changed)
        codes = tier_codes(rows["scanned_tier"])
        self._changes.add(rows["previous_tier"], codes, rows["size_bytes"].to_numpy())

    def _rank(
        self, rows: pa.RecordBatch, codes: np.ndarray, is_file: np.ndarray, changed: np.ndarray
    ) -> None:
        alone = as_mask(rows["dataset"].is_null())
        # An archive has its members' tags, and no lines: it is the members that are named.
        listed = alone & (rows["flagged_lines"].to_numpy() > 0)
        self._documents.offer(rows, listed & (codes > 0) & (codes < UNREAD))
        scanned = tier_codes(rows["scanned_tier"])
        # From no tier, any finding is a rise.
        is_higher = (codes > scanned * (scanned < UNREAD)) & (codes < UNREAD)
        self._raised.offer(rows, as_mask(rows["reviewed"]) & is_higher)
        sensitive = (codes == TIERS.index("sensitive")) & (scanned == codes)
        self._newly_sensitive.offer(rows, is_file & changed & sensitive)
        tags, owners = rows["tags"].flatten(), pc.list_parent_indices(rows["tags"]).to_numpy()
        for article, its_tags in _ARTICLES.items():
            tagged = np.zeros(len(rows), bool)
            tagged[owners[is_among(tags, its_tags)]] = True
            self._article_files[article] += int((tagged & is_file).sum())
            self._article_documents[article].offer(rows, tagged & listed)

    def report(self, results: Results) -> Report:
        selection = self._selection
        runs = [
            replace(_reported(run), sources=[*filter(selection.overlaps, run.sources)])
            for run in selection.runs
        ]
        datasets, folders, tags = (
            self._datasets.table(),
            self._folders.table(),
            self._tags.by_name(),
        )
        self._documents.add(self._datasets.documents(datasets, TAGS, _MOST_DOCUMENTS))
        articles = []
        for article, its_tags in _ARTICLES.items():
            ranking = self._article_documents[article]
            ranking.add(self._datasets.documents(datasets, its_tags, _MOST_DOCUMENTS))
            counts = [tags.pop(tag, Group(tag)) for tag in its_tags]
            counts.sort(key=lambda group: -group.files)
            articles.append(Article(self._article_files[article], counts, ranking.documents))
        risky = folders.filter(pc.greater(pc.add(folders["personal"], folders["sensitive"]), 0))
        if len(risky):
            order = [*BY_RISK[:2], ("name", "ascending")]
            risky = risky.take(pc.select_k_unstable(risky, _MOST_GROUPS, order)).sort_by(order)
        paths = self._extreme_paths or [""]
        inventory = Inventory(results, datasets)
        changes = self._changes_made()
        has_past = bool(changes and changes.since)  # or else every column is new
        new_in = {run.run_id for run in selection.later if has_past}
        riskiest = inventory.riskiest(self._most_datasets, new_in)
        return Report(
            results=results.root,
            made_at=datetime.now(UTC),
            filters=selection.filters,
            root=common_folder(min(paths), max(paths)),
            last_run=runs[-1] if runs else None,
            latest_runs=latest_runs(runs),
            coverage=self._coverage(),
            total=total(folders, "files"),
            tiers=self._tiers(),
            author_only=self._author_only,
            article_9=articles[0],
            article_10=articles[1],
            datasets=[abridged(dataset) for dataset in riskiest[:_MOST_DATASETS]],
            dataset_count=sum(inventory.tiers.values()),
            dataset_tiers=inventory.tiers,
            datasets_with_residue=inventory.with_residue,
            tree=folder_tree(folders),
            folders=groups(risky),
            tags=sorted(tags.values(), key=lambda group: (-group.files, group.name)),
            formats=self._by["format"].riskiest(_MOST_GROUPS, "other formats"),
            owners=self._by["owner"].riskiest(_MOST_GROUPS, "other owners"),
            documents=self._documents.documents,
            raised=self._raised.documents,
            lists=Lists(*self._listed.finish(), riskiest),
            gaps=self._gaps.gaps(),
            changes=changes,
            error_rates=self._sample.error_rates(),
        )

    def _coverage(self) -> Coverage:
        statuses = self._by["status"].by_name()

        def amount(names: set[str]) -> Amount:
            chosen = [group for name, group in statuses.items() if name in names]
            return Amount(sum(g.files for g in chosen), sum(g.size_bytes for g in chosen))

        return Coverage(
            listed=amount({*statuses}),
            read=amount({*FULLY_READ}),
            partly_read=amount({"partial"}),
            not_read=amount({*statuses} - {*FULLY_READ, "partial"}),
            members=self._row_types["member"],
            unlisted_folders=self._row_types["folder"],
            old_versions=self._row_types["version"],
            checksums=self._checksums,
        )

    def _tiers(self) -> list[TierTotal]:
        by_tier = self._certainty.T.astype(np.int64).reshape(UNREAD + 1, len(_CERTAINTIES), 2)
        return [
            TierTotal(tier, *(Amount(*pair) for pair in (own.sum(0).tolist(), *own.tolist())))
            for tier, own in reversed(list(zip(TIERS, by_tier, strict=False)))
        ]

    def _changes_made(self) -> Changes | None:
        selection = self._selection
        earlier, later, filters = selection.earlier, selection.later, selection.filters
        if filters.since is None:
            if not earlier:
                return None
            earlier = [run for run in earlier if run.sources == later[0].sources] or earlier
        is_whole = filters.under is None and filters.team is None
        before = self._changes.by_name()
        return Changes(
            since=_reported(earlier[-1]) if earlier else None,
            files_read=self._files_read,
            files_removed=sum(run.files_removed for run in later) if is_whole else None,
            other_models=len({run.model_version for run in (*earlier[-1:], *later)}) > 1,
            arrived=before.get("", Group("")),
            moved=[before[tier] for tier in reversed(TIERS) if tier in before],
            newly_sensitive=self._newly_sensitive.documents,
        )


def _reported(run: RunSummary) -> ReportedRun:
    return ReportedRun(*(getattr(run, field.name) for field in fields(ReportedRun)))


def _checksums(rows: pa.RecordBatch) -> np.ndarray:
    """Hadoop writes one beside every file. Those that no reader has confirmed go by their names."""
    chosen = as_mask(pc.ends_with(rows["path"], ".crc"))
    if chosen.any():
        own = rows.select(["path", "member", "format", "status"]).filter(chosen)
        confirmed = is_among(own["format"], ["crc"]) & is_among(own["status"], FULLY_READ)
        is_unknown = is_among(own["format"], ["binary"]) | as_mask(own["format"].is_null())
        named = is_unknown & as_mask(pc.match_substring_regex(own["path"], r"/\.[^/]+\.crc$"))
        is_file = as_mask(pc.equal(own["member"], ""))
        chosen[chosen.nonzero()] = is_file & (confirmed | named)
    return chosen

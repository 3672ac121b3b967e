"""Goes through `documents` part by part, with the same code on the driver and on workers.

What reviews make of a row depends on the other rows of its file, which may lie in other parts. So
the rows of files with a review are set aside, brought together, and counted in a later step.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.results.current import (
    REVIEWED_COLUMNS,
    ReviewEffects,
    as_in_force,
    in_groups,
    reviewed_paths,
)
from lakesift.results.in_force import FAMILY_COLUMNS
from lakesift.results.parts import DocumentsPart
from lakesift.results.run_counts import COUNTED, RunCounts, under
from lakesift.results.tables.reviews import Reviews
from lakesift.results.tables.schema import DOCUMENTS
from lakesift.results.totals.novelty import Novelty, NoveltyLedger
from lakesift.results.totals.shards import Each, Scattered, Scratch, Shards, hashed
from lakesift.results.totals.teams import TeamRules
from lakesift.settings.rules import Rule

CORRECTIONS = pa.schema([DOCUMENTS.field(name) for name in ("path", "member", *REVIEWED_COLUMNS)])
_PARTS_PER_SHARD = 4


@dataclass(frozen=True)
class CountTerms:
    """All that totals depend on, other than the tables and the runs that count as new."""

    sources: Sequence[str]
    exempt_formats: Sequence[str] = ()
    rules: Sequence[Rule] = ()


@dataclass
class Totals:
    """The lists name files in the scratch folder."""

    counts: RunCounts = field(default_factory=RunCounts)
    # Rows of the whole table whose REVIEWED_COLUMNS are out of date, with the right ones.
    corrections: list[str] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    sightings: Scattered = field(default_factory=list)
    set_aside: Scattered = field(default_factory=list)

    def add(self, others: Iterable["Totals"]) -> None:
        for other in others:
            self.counts.add(other.counts)
            self.corrections += other.corrections
            self.teams += other.teams
            self.sightings += other.sightings
            self.set_aside += other.set_aside


def add_up(
    parts: Sequence[DocumentsPart],
    reviews: Reviews,
    terms: CountTerms,
    run_ids: Sequence[str],
    scratch: Scratch,
    each: Each,
) -> tuple[Totals, NoveltyLedger]:
    """What is sensitive since one of `run_ids` counts as new, until the ledger is saved."""
    results, shards = parts[0].results, Shards(scratch, ceil(len(parts) / _PARTS_PER_SHARD))
    novelty = Novelty(results, shards, NoveltyLedger.load(results), terms.sources, run_ids)
    steps, totals = _Steps(terms, reviews, shards, novelty), Totals()
    found = each(steps.find_reviewed, parts) if reviews.all else []
    totals.add(each(partial(steps.count_part, [*filter(None, found)]), parts))
    totals.add(each(steps.count_reviewed, [names for _, names in shards.filled(totals.set_aside)]))
    totals.counts.fail_on["new-sensitive"], ledger = novelty.count(totals.sightings, each)
    return totals, ledger


@dataclass(frozen=True)
class _Steps:
    terms: CountTerms
    reviews: Reviews
    shards: Shards
    novelty: Novelty

    def find_reviewed(self, part: DocumentsPart) -> str | None:
        paths = reviewed_paths(part, self.reviews)
        return self.shards.scratch.put("shards", pa.table({"path": paths})) if len(paths) else None

    def count_part(self, reviewed: list[str], part: DocumentsPart) -> Totals:
        columns, no_effects = self._columns(), ReviewEffects([], self.reviews)
        if not reviewed:
            return self._count((rows, no_effects) for rows in part.batches(columns))
        paths = self.shards.gather(reviewed)["path"].combine_chunks()
        aside = part.rows_of(paths, self._columns(*FAMILY_COLUMNS))
        paths = aside["path"].unique()
        rest = (r.filter(pc.invert(pc.is_in(r["path"], paths))) for r in part.batches(columns))
        totals = self._count((rows, no_effects) for rows in rest)
        totals.set_aside = self.shards.scatter(aside, hashed(aside["path"]))
        return totals

    def count_reviewed(self, names: list[str]) -> Totals:
        def with_effects() -> Iterator[tuple[pa.RecordBatch, ReviewEffects]]:
            for families in in_groups(self.shards.gather(names)):
                effects = ReviewEffects([families], self.reviews)
                for batch in families.select(self._columns()).combine_chunks().to_batches():
                    yield batch, effects

        return self._count(with_effects())

    def _columns(self, *more: str) -> list[str]:
        names = ("path", "member", "team", *COUNTED, *self.novelty.columns, *more)
        return list(dict.fromkeys(names))

    def _count(self, batches: Iterable[tuple[pa.RecordBatch, ReviewEffects]]) -> Totals:
        terms, rules = self.terms, TeamRules(self.terms.rules)
        counts, corrections, teams, sightings = RunCounts(), [], [], []
        for batch, effects in batches:
            rows, outdated = effects.stored(batch)
            if outdated:
                corrections.append(pa.table(rows.select(CORRECTIONS.names).take(outdated)))
            sightings += self.novelty.sightings(as_in_force(rows))
            rows = rows.filter(under(rows["path"], terms.sources))
            counts.add(RunCounts.of(rows, terms.exempt_formats))
            teams.append(rules.changes(rows))
        stored = self._put("reviews", corrections), self._put("teams", teams)
        return Totals(counts, *stored, self.novelty.scatter(sightings))

    def _put(self, subfolder: str, tables: list[pa.Table]) -> list[str]:
        if not any(map(len, tables)):
            return []
        return [self.shards.scratch.put(subfolder, pa.concat_tables(tables))]

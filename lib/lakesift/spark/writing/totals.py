"""Counts a run's totals, and stores the teams and reviews that rows are found to lack."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lakesift.results.last_count import LastCount
from lakesift.results.lease import Lease
from lakesift.results.parts import parts_of
from lakesift.results.run_counts import RunCounts
from lakesift.results.tables.reviews import Reviews
from lakesift.results.totals.counting import CountTerms, add_up
from lakesift.results.totals.shards import in_this_process
from lakesift.spark.on_demand import SparkOnDemand
from lakesift.spark.work import Work
from lakesift.spark.workers import on_workers
from lakesift.spark.writing import commit

# So many are counted on the driver, sooner than Spark's jobs would get going.
DRIVER_ROWS = 250_000


class RunTotals:
    def __init__(self, spark: SparkOnDemand, work: Work, lease: Lease) -> None:
        self._spark, self._work, self._lease = spark, work, lease
        self._documents = work.results.table("documents")
        self._last = LastCount.load(work.results, self._documents)

    def count(self, terms: CountTerms, run_ids: Sequence[str], is_retry: bool) -> RunCounts:
        """`is_retry` says that this is not the first attempt with the run's id."""
        key = _digest(terms)
        # After an attempt that broke off, what that one found is still new.
        if key in self._last.counts and len(run_ids) == 1 and not is_retry:
            return RunCounts(**{name: Counter(n) for name, n in self._last.counts[key].items()})
        results, each = self._work.results, in_this_process
        # Where Spark has not been needed, the driver has gone through all rows once already.
        if self._spark.is_started and self._documents.count() > DRIVER_ROWS:
            each = partial(on_workers, self._spark())
        parts = parts_of(results, self._documents)
        totals, ledger = add_up(parts, Reviews(results), terms, run_ids, self._work, each)
        for store, names in (
            (commit.assign_teams, totals.teams),
            (commit.copy_reviews, totals.corrections),
        ):
            if names:
                spark = self._spark()
                self._lease.check()
                store(spark, self._work, names)
        self._lease.check()
        ledger.save(results)
        counts = totals.counts
        later = replace(counts, fail_on=Counter({**counts.fail_on, "new-sensitive": 0}))
        # Other sources, or other rules, may give the same files another team.
        kept = {} if totals.teams else self._last.counts
        self._last = replace(self._last, counts=kept | {key: vars(later)})
        return counts

    def remember(self) -> None:
        """To be called after the run's last commit to `documents`, which may be a compaction."""
        documents = self._work.results.table("documents")
        if documents.count() == self._documents.count():  # its owners may delete rows at any time
            self._lease.check()
            self._last.save(self._work.results, documents)


def _digest(terms: CountTerms) -> str:
    teams = [(rule.paths, rule.team) for rule in terms.rules if rule.team]
    asked = repr([sorted(terms.sources), sorted(terms.exempt_formats), teams])
    return hashlib.sha256(asked.encode()).hexdigest()

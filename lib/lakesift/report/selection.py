"""The rows that a report is about: `--since`, `--under` and `--team`."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.errors import UsageError
from lakesift.report.records import ReportFilters
from lakesift.results.batches import is_among
from lakesift.results.current import current_rows
from lakesift.results.folder import Results
from lakesift.results.run_counts import under
from lakesift.results.tables.runs import RunSummary, read_runs
from lakesift.storage import paths

_NEEDED = ("row_type", "team", "run_id", "tier_changed_run_id", "modified_at", "retryable")
_TEAMS_NAMED = 20


class ReportedRows:
    """Without filters it is every row, and what counts as a change is the last run's doing."""

    def __init__(self, results: Results, filters: ReportFilters) -> None:
        results.table("documents")
        self._results, self.filters = results, filters
        runs = read_runs(results) if results.exists("runs") else []
        self.roots = _roots(filters.under, runs) if filters.under is not None else []
        self.runs = [run for run in runs if any(map(self.overlaps, run.sources))]
        self.later = self.runs[-1:]
        if filters.since is not None:
            after = runs[_first_after(filters.since, runs) :]
            self.later = [run for run in after if any(map(self.overlaps, run.sources))]
        self.earlier = self.runs[: len(self.runs) - len(self.later)]

    def overlaps(self, path: str) -> bool:
        related = (paths.is_under(path, root) or paths.is_under(root, path) for root in self.roots)
        return not self.roots or any(related)

    def rows(self, columns: Sequence[str], coded: Sequence[str] = ()) -> Iterator[pa.RecordBatch]:
        """As `current_rows` gives them. A place or team without rows is refused: it looks clean."""
        if self.filters == ReportFilters():
            yield from current_rows(self._results, columns, coded)
            return
        teams: set[str] = set()
        has_place = False
        for rows in current_rows(self._results, [*columns, *_NEEDED], coded):
            if self.roots:
                rows = rows.filter(self._is_in_place(rows))
            has_place |= bool(len(rows))
            if self.filters.team is not None:
                teams.update(rows["team"].drop_null().unique().to_pylist())
                rows = rows.filter(pc.equal(rows["team"], self.filters.team))
            if self.filters.since is not None:
                rows = rows.filter(self._has_changed(rows))
            if len(rows):
                yield rows
        if self.roots and not has_place:
            scanned = ", ".join(
                sorted({s for run in read_runs(self._results) for s in run.sources})
            )
            raise UsageError(
                f"The results have no file under {self.roots[0]}. Give --under a path in what "
                f"was scanned: {scanned}."
            )
        if self.filters.team is not None and self.filters.team not in teams:
            known = f"Give one of: {', '.join(sorted(teams)[:_TEAMS_NAMED])}."
            cure = known if teams else "Name teams in the setting `rules`, and scan again."
            where = f" under {self.roots[0]}" if self.roots else ""
            raise UsageError(f"No file{where} has the team {self.filters.team!r}. {cure}")

    def in_later_run(self, run_ids: pa.Array) -> np.ndarray:
        return is_among(run_ids, [run.run_id for run in self.later])

    def _is_in_place(self, rows: pa.RecordBatch) -> pa.Array:
        """A folder further up that could not be listed may hide files of this place."""
        folders = rows["path"].filter(pc.equal(rows["row_type"], "folder")).to_pylist()
        above = pa.array([path for path in folders if self.overlaps(path.rstrip("/"))], pa.string())
        return pc.or_(under(rows["path"], self.roots), pc.is_in(rows["path"], above))

    def _has_changed(self, rows: pa.RecordBatch) -> pa.Array:
        """A file is read again when it has changed, but also by --full, new models and retries."""
        is_modified = pa.scalar(True)
        if self.earlier:
            looked = {source: run.started_at for run in self.earlier for source in run.sources}
            is_modified = pc.greater(rows["modified_at"], min(looked.values())).fill_null(False)
        runs = (*self.earlier[-1:], *self.later)
        if len({run.model_version for run in runs}) == 1 and not any(map(_is_full, runs)):
            is_modified = pc.or_(is_modified, pc.invert(rows["retryable"].fill_null(False)))
        is_unlisted = pc.equal(rows["row_type"], "folder")  # and so may hide any change
        return pc.or_(
            pc.or_(self.in_later_run(rows["tier_changed_run_id"]), is_unlisted),
            pc.and_(self.in_later_run(rows["run_id"]), is_modified),
        )


def _is_full(run: RunSummary) -> bool:
    return bool(json.loads(run.settings).get("run", {}).get("full"))


def _roots(place: str, runs: Sequence[RunSummary]) -> list[str]:
    """A relative path may also start at a source, as those in a report do."""
    own = paths.normalise(place)
    sources = sorted({source for run in runs for source in run.sources})
    if place.startswith("/") or "://" in place or any(paths.is_under(own, s) for s in sources):
        return [own]
    return [own, *(paths.normalise(paths.join(source, place)) for source in sources)]


def _first_after(since: str, runs: Sequence[RunSummary]) -> int:
    """The index of the first run that counts. A run's id wins, as it may look like a date."""
    ids = [run.run_id for run in runs]
    if since in ids:
        return ids.index(since) + 1
    try:
        moment = datetime.fromisoformat(since)
    except ValueError:
        example = f", such as {ids[-1]}" if ids else ""
        raise UsageError(
            f"--since {since!r} is neither a run nor a date. Give a run_id of the table `runs`"
            f"{example}, or a date like 2025-05-04 or 2025-05-04T18:00+02:00."
        ) from None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    later = (n for n, run in enumerate(runs) if (run.finished_at or run.started_at) >= moment)
    return next(later, len(runs))

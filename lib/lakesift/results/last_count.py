"""What scans have counted in the tables as they are, kept until either of them changes."""

import json
from dataclasses import dataclass

from deltalake import DeltaTable

from lakesift import __version__
from lakesift.results.folder import Results

_FILE = ("_lakesift", "totals.json")


@dataclass(frozen=True)
class LastCount:
    reviews: list[object]  # that table's state. Reviewers need no lease, so it is taken first.
    # By what was asked. If there are any, the rows' REVIEWED_COLUMNS are up to date.
    counts: dict[str, dict[str, dict[str, int]]]

    @classmethod
    def load(cls, results: Results, documents: DeltaTable) -> "LastCount":
        """Without counts, unless it was saved with the same documents and reviews."""
        reviews = _state(results.table("reviews")) if results.exists("reviews") else []
        try:
            stored = json.loads(results.store.read(results.path(*_FILE)) or "{}")
        except ValueError:  # it only saves time, and the next scan writes it anew
            stored = {}
        is_valid = stored.get("of") == [__version__, _state(documents), reviews]
        return cls(reviews, stored["counts"] if is_valid else {})

    def save(self, results: Results, documents: DeltaTable) -> None:
        """The caller has held the lease since it counted, and has stored the reviews' effects."""
        stored = {"counts": self.counts, "of": [__version__, _state(documents), self.reviews]}
        results.store.write(results.path(*_FILE), json.dumps(stored).encode())


def _state(table: DeltaTable) -> list[object]:
    """A table that was put back from a backup goes through the same version numbers again."""
    times = [commit.get("timestamp") for commit in table.history(1)]
    return [table.metadata().id, table.version(), *times]

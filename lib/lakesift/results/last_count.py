"""What scans have counted in the tables as they are, kept until either of them changes."""

import json
from dataclasses import dataclass, field

from deltalake import DeltaTable

from lakesift import __version__
from lakesift.results.folder import Results

_FILE = ("_lakesift", "totals.json")


@dataclass(frozen=True)
class LastCount:
    # By what was asked. If there are any, the rows' REVIEWED_COLUMNS are up to date.
    counts: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)

    @classmethod
    def load(cls, results: Results, documents: DeltaTable, reviews: int) -> "LastCount":
        """Empty, unless it was saved with that version of the table and that many reviews."""
        stored = json.loads(results.store.read(results.path(*_FILE)) or "{}")
        return cls(stored["counts"]) if stored.get("of") == _inputs(documents, reviews) else cls()

    def save(self, results: Results, reviews: int) -> None:
        """The caller has held the lease since it counted, and has stored the reviews' effects."""
        stored = {"counts": self.counts, "of": _inputs(results.table("documents"), reviews)}
        results.store.write(results.path(*_FILE), json.dumps(stored).encode())


def _inputs(documents: DeltaTable, reviews: int) -> list[object]:
    return [__version__, documents.metadata().id, documents.version(), reviews]

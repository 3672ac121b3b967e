"""What the review page can ask for and decide."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from lakesift.detect.verdict import Finding
from lakesift.display import place, plain, size
from lakesift.errors import LakesiftError, UsageError
from lakesift.results.explain.reason import reason_for
from lakesift.results.folder import Results
from lakesift.results.review.queue import Filters, Queue
from lakesift.results.review.viewer import Viewer
from lakesift.results.reviews import KEY_COLUMNS, Review, Reviews, append_reviews
from lakesift.settings import Settings
from lakesift.words import FULLY_READ, SENSITIVE_TAGS, TAGS, TIERS

_PAGE = 50
_ATTEMPTS = 4


class Desk:
    """Safe to share between threads. Raises UsageError for a request that makes no sense."""

    def __init__(self, results: Results, settings: Settings, reviewer: str) -> None:
        self._results, self._reviewer = results, reviewer
        self.queue = Queue(results)
        self._reviews = Reviews(results)
        self._viewer = Viewer(settings, results.stores)
        self._reader = ThreadPoolExecutor(1)  # the viewer's one thread
        self._lock = threading.Lock()
        # Whole rows are kept once fetched, so a decision is about the content that was shown,
        # whatever a scan does to the table meanwhile.
        self._rows: dict[int, dict[str, Any]] = {}
        self._changed: set[int] = set()
        self._undoable: list[tuple[int, Review, Review | None]] = []

    def close(self) -> None:
        """Waits for a decision that is being written."""
        with self._lock:
            self._reader.shutdown(wait=False, cancel_futures=True)
            self._viewer.close()

    def about(self) -> dict[str, Any]:
        return {
            "root": plain(self.queue.root),
            "reviewer": plain(self._reviewer),
            "folders": self.queue.folders(),
            "tags": TAGS,
            "sensitive_tags": SENSITIVE_TAGS,
        }

    def select(self, filters: Filters, skip: list[int]) -> dict[str, Any]:
        """The next documents. `skip` has those that the page lists already."""
        with self._lock:
            self._reviews = Reviews(self._results)  # others may be reviewing too
            known = {self._checked(number) for number in skip}
            selection = self.queue.select(filters, self._reviews, known, _PAGE)
            self._fetch(selection.numbers)
            return {
                "items": [self._item(number) for number in selection.numbers],
                "documents": selection.documents,
                "doubtful": selection.doubtful,
            }

    def document(self, number: int) -> dict[str, Any]:
        with self._lock:
            row = self._row(number)
        findings = [Finding(**finding) for finding in row["findings"] or ()]
        view = self._reader.submit(self._viewer.view, row, findings).result()
        (self._changed.add if view.changed else self._changed.discard)(number)
        counts = dict(row["tag_counts"] or ())
        facts = (row["format"], row["size_bytes"] and size(row["size_bytes"]), row["language"])
        return (
            self._item(number)
            | asdict(view)
            | {
                "reason": plain(reason_for(row, findings)),
                "facts": [plain(fact) for fact in (*facts, row["owner"]) if fact],
                "probabilities": row["probabilities"],
                "tags": [{"tag": tag, "count": counts.get(tag)} for tag in row["tags"] or ()],
                "line_count": row["lines"] or 0,
                "copies": self.queue.copies(row["content_hash"]),
                "members": [self._item(n) for n in self.queue.members(row["path"], row["member"])],
            }
        )

    def decide(self, number: int, tier: str, rejected_tags: list[str]) -> dict[str, Any]:
        with self._lock:
            row = self._row(number)
            own = row["tags"] or []
            if tier not in TIERS or not all(tag in own for tag in rejected_tags):
                raise UsageError(
                    "A decision needs a tier, and can reject only the document's tags."
                )
            if number in self._changed:
                raise UsageError("The file has changed since the scan. Scan again to review it.")
            if tier == "non_personal" and row["status"] not in FULLY_READ:
                raise UsageError(
                    "This document was not read to its end, so it cannot be called non-personal: "
                    "the rest may hold personal data. Mend the cause and scan again, or skip it."
                )
            keys, rejected = (
                [row[name] for name in KEY_COLUMNS],
                [t for t in own if t in rejected_tags],
            )
            earlier = self._reviews.of(*keys)
            review = Review(*keys, tier, rejected, self._reviewer, self._now())  # type: ignore[call-arg]
            self._write(review)
            self._undoable.append((number, review, earlier))
            return self._item(number)

    def undo(self) -> dict[str, Any]:
        """Takes back the last decision, and puts back the review that it had replaced."""
        with self._lock:
            if not self._undoable:
                raise UsageError("There is nothing to undo.")
            number, review, earlier = self._undoable[-1]
            restored = earlier or replace(review, tier=None, rejected_tags=[])
            self._write(replace(restored, reviewed_at=self._now()))
            self._undoable.pop()
            return self._item(number)

    def _item(self, number: int) -> dict[str, Any]:
        row = self._rows.get(number) or self.queue.row(number)
        review = self._reviews.of(*(row[name] for name in KEY_COLUMNS))
        return {
            "number": number,
            "place": plain(place(row["path"].removeprefix(self.queue.root), row["member"])),
            "tier": row["tier"],
            "confidence": row["confidence"],
            "doubtful": bool(row["needs_review"]),
            "review": review
            and {
                "tier": review.tier,
                "rejected_tags": review.rejected_tags or [],
                "reviewer": plain(review.reviewer or ""),
                "at": review.reviewed_at and review.reviewed_at.isoformat(),
            },
        }

    def _checked(self, number: object) -> int:
        if type(number) is not int or not 0 <= number < len(self.queue):
            raise UsageError("The table has no such document.")
        return number

    def _row(self, number: int) -> dict[str, Any]:
        self._fetch([self._checked(number)])
        if number not in self._rows:
            raise UsageError("A scan has removed this document from the table.")
        return self._rows[number]

    def _fetch(self, numbers: list[int]) -> None:
        """One pass over the table serves a whole page of the queue."""
        rows = ((number, self.queue.row(number)) for number in numbers if number not in self._rows)
        wanted = {(row["path"], row["member"]): number for number, row in rows}
        if wanted:
            paths, members = (
                ", ".join(map(_literal, set(side))) for side in zip(*wanted, strict=True)
            )
            where = f"path IN ({paths}) AND member IN ({members})"
            for row in self._results.read("documents", None, where).to_pylist():
                if (row["path"], row["member"]) in wanted:
                    self._rows[wanted[row["path"], row["member"]]] = row

    def _now(self) -> datetime:
        """The latest row wins, so this one must be it even if another's clock is ahead."""
        now = datetime.now(UTC)
        last = self._reviews.all[-1].reviewed_at if self._reviews.all else None
        return max(now, last + timedelta(microseconds=1)) if last else now

    def _write(self, review: Review) -> None:
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                append_reviews(self._results, [review])
                break
            except LakesiftError:  # a scan may have changed the table's properties just now
                if attempt == _ATTEMPTS:
                    raise
                time.sleep(0.1 * attempt)
        self._reviews.add(review)


def _literal(text: str) -> str:
    """In hexadecimal, so that no name can be taken for SQL."""
    return f"CAST(X'{text.encode().hex()}' AS VARCHAR)"

"""What could not be read, and why."""

from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.records import Cause, Gap
from lakesift.results.batches import is_among, with_column
from lakesift.results.current import as_mask
from lakesift.vocabulary import FULLY_READ

OTHER_CAUSES = "Other causes."
_MOST_CAUSES, _MOST_NAMED = 5, 50
_KEYS = ["status", "status_detail", "row_type"]


class Gaps:
    def __init__(self) -> None:
        self._parts: list[pa.Table] = []
        self._first: list[dict[str, str]] = []

    def add(self, rows: pa.RecordBatch) -> None:
        # A container that is partial only for its members' sake leaves the cause to their rows.
        unread = ~(is_among(rows["status"], FULLY_READ) | as_mask(rows["partial_for_members"]))
        rows = rows.select([*_KEYS, "path", "member"]).take(np.flatnonzero(unread))
        inside = pc.binary_join_element_wise(rows["path"], rows["member"], "!/")
        places = pc.if_else(pc.equal(rows["member"], ""), rows["path"], inside)
        table = pa.table(with_column(rows.select(_KEYS), "place", places))
        self._first += table[: _MOST_NAMED + 1 - len(self._first)].to_pylist()
        sums = [("place", "count"), ("place", "min")]
        self._parts.append(table.group_by(_KEYS, use_threads=False).aggregate(sums))

    def gaps(self) -> list[Gap]:
        """The commonest first."""
        types: dict[str, Counter[str]] = defaultdict(Counter)
        details: dict[str, Counter[str]] = defaultdict(Counter)
        examples: dict[tuple[str, str], str] = {}
        for row in (row for part in self._parts for row in part.to_pylist()):
            status, detail, example = row["status"], row["status_detail"] or "", row["place_min"]
            types[status][row["row_type"]] += row["place_count"]
            details[status][detail] += row["place_count"]
            examples[status, detail] = min(examples.get((status, detail), example), example)
        named = self._first if len(self._first) <= _MOST_NAMED else []

        def cause(status: str, wording: str, own: list[str]) -> Cause:
            rows = (r for r in named if r["status"] == status and (r["status_detail"] or "") in own)
            count = sum(details[status][detail] for detail in own)
            return Cause(wording, count, examples[status, own[0]], sorted(r["place"] for r in rows))

        gaps = []
        for status, counts in sorted(types.items(), key=lambda item: (-item[1].total(), item[0])):
            ranked = [d for _, d in sorted((-count, d) for d, count in details[status].items())]
            causes = [cause(status, detail, [detail]) for detail in ranked[:_MOST_CAUSES]]
            if rest := ranked[_MOST_CAUSES:]:
                causes.append(cause(status, OTHER_CAUSES, rest))
            files = counts["file"] + counts["version"]
            gaps.append(Gap(status, files, counts["member"], counts["folder"], causes))
        return gaps

"""Brings the column `team` up to date with the rules, which takes no file to be read."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.rule_book import RuleBook
from lakesift.settings.rules import Rule

TEAMS = pa.schema({"path": pa.string(), "team": pa.string()})


class TeamRules:
    def __init__(self, rules: Sequence[Rule]) -> None:
        own = [rule for rule in rules if rule.team]
        self._book = RuleBook(own) if own else None

    def changes(self, rows: pa.RecordBatch) -> pa.Table:
        """The files whose rows have another team than their rules, with the right one."""
        files = rows.select(TEAMS.names).filter(pc.equal(rows["member"], ""))
        right = pa.nulls(len(files), pa.string())
        if self._book:
            teams = [self._book.of(path).team for path in files["path"].to_pylist()]
            right = pa.array(teams, pa.string())
        differs = pc.not_equal(right.fill_null(""), files["team"].fill_null(""))
        return pa.table([files["path"], right], schema=TEAMS).filter(differs)

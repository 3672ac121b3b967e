"""Prints a scan's `documents` table, without Spark: python examples/show_table.py RESULTS."""

import os
import sys

from deltalake import DeltaTable
from rich.console import Console
from rich.table import Table
from rich.text import Text

columns = ["path", "member", "status", "tier", "confidence", "tags"]
rows = DeltaTable(f"{sys.argv[1]}/documents").to_pyarrow_table(columns=columns).to_pylist()
root = os.path.commonpath([row["path"] for row in rows])

table = Table("Document", "Status", "Tier", "Confidence", "Tags", box=None)
table.columns[0].overflow = "fold"
for row in sorted(rows, key=lambda row: (row["path"], row["member"])):
    name = "!/".join(filter(None, [os.path.relpath(row["path"], root), row["member"]]))
    confidence = "" if row["confidence"] is None else f"{row['confidence']:.2f}"
    tags = ", ".join(row["tags"] or [])
    table.add_row(Text(name), row["status"], row["tier"] or "", confidence, tags)
Console().print(table)

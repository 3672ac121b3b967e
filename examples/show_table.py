"""Prints a scan's `documents` table, without Spark: python examples/show_table.py RESULTS."""

import os
import sys

import pyarrow as pa
from deltalake import DeltaTable
from rich.console import Console
from rich.table import Table
from rich.text import Text

columns = ["path", "member", "status", "tier", "confidence", "tags"]
rows = pa.table(DeltaTable(f"{sys.argv[1]}/documents").scan(columns)).to_pylist()
root = os.path.commonpath([row["path"] for row in rows])

table = Table("Document", "Status", "Tier", "Sure", "Tags", box=None, padding=(0, 1, 0, 0))
for row in sorted(rows, key=lambda row: (row["path"], row["member"])):
    name = "!/".join(filter(None, [os.path.relpath(row["path"], root), row["member"]]))
    confidence = "" if row["confidence"] is None else f"{row['confidence']:.2f}"
    tags = ", ".join(row["tags"] or [])
    table.add_row(Text(name), row["status"], row["tier"] or "", confidence, tags)
console = Console()
console.width = max(console.width, 120)
console.print(table)

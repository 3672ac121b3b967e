"""Columns that keep their types up to the screen are judged like the same values as text."""

import datetime
import decimal
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lakesift import Settings
from lakesift.audit.check import check
from lakesift.extract.tables.cells import as_text

JUDGED = ("status", "tier", "confidence", "tag_counts", "columns", "findings", "people")


def members(rows):
    chance = random.Random(rows)

    def drawn(*values):
        return [chance.choice(values) for _ in range(rows)]

    born = [datetime.date(1950, 1, 1) + datetime.timedelta(9 * n) for n in range(2000)]
    return pa.table(
        {
            "customer_id": range(5000, 5000 + rows),
            "first_name": drawn("Ida", "Zoë", "Jonas", None),
            "last_name": drawn("Roth", "Wexler", "Anand"),
            "birth_date": drawn(*born, None),
            "age": pa.array(drawn(*range(18, 90)), pa.int8()),
            "smoker": drawn(True, False, None),
            "religion": drawn("Catholic", "Muslim", "n/a"),
            "salary": drawn(*(decimal.Decimal(n) / 4 for n in range(120_001, 300_000, 802))),
            "seen": drawn(*(datetime.datetime(2024, 5, 1, hour) for hour in range(24))),
            "amount": [*drawn(0.25, 3.0, None)[1:], 4539578763621486.0],
        }
    )


@pytest.mark.parametrize("rows", [30, 3000])
def test_typed_and_spelt_out_columns_get_one_verdict(tmp_path, rows):
    table = members(rows)
    texts = pa.table([as_text(own.chunk(0)) for own in table.columns], table.column_names)
    pq.write_table(table, tmp_path / "a.parquet")
    pq.write_table(texts, tmp_path / "b.parquet", use_dictionary=False)
    typed, spelt = (row.as_dict() for row in check(str(tmp_path), Settings(depth="fast")))
    assert [typed.get(key) for key in JUDGED] == [spelt.get(key) for key in JUDGED]
    assert typed["status"] == "ok"
    assert "id-number" in next(own["tags"] for own in typed["columns"] if own["name"] == "amount")


def test_extreme_and_missing_values_are_read(tmp_path):
    def extremes(kind, bits):
        values = [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1, 0, None] * 100
        return pa.array(values, f"int{bits}").view(kind)

    table = pa.table(
        {
            "birth_date": extremes(pa.date32(), 32),
            "seen": extremes(pa.timestamp("s", "Europe/Berlin"), 64),
            "created": extremes(pa.timestamp("ns"), 64),
            "customer_id": extremes(pa.uint64(), 64),
            "weight": pa.array([float("inf"), float("nan"), -0.0, 1e30] * 100, pa.float32()),
            "patient_id": pa.nulls(400, pa.int64()),
            "sex": pa.array(["f", None] * 200).cast(pa.dictionary(pa.uint8(), pa.string())),
        }
    )
    (part := tmp_path / "day=1").mkdir()
    with pa.ipc.new_file(part / "a.arrow", table.schema) as file:
        file.write(table)
    (row,) = check(str(tmp_path), Settings(depth="fast"))
    assert row.as_dict()["status"] == "ok"
    assert as_text(table["weight"].chunk(0))[2].as_py() == "0"
    assert all(len(as_text(column.chunk(0))) == 400 for column in table.columns)

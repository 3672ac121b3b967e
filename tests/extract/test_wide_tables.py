"""A wide table comes in blocks of many rows, and within the parser's memory."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from extract.reading import read_with
from lakesift.extract.sandbox.extractor import Extractor
from lakesift.settings import Settings


@pytest.mark.parametrize("write", [pyarrow.csv.write_csv, pq.write_table])
def test_blocks_have_many_rows_and_all_cells(write):
    values = np.random.default_rng(0).integers(10**4, 10**5, (3000, 300), np.int32)
    write(pa.table({f"gene_{n}": own for n, own in enumerate(values)}), file := io.BytesIO())
    with Extractor(Settings(limits={"memory_mb": 1024})) as extractor:
        read = read_with(extractor, file.getvalue(), "genes.csv")[""]
    (block,) = read.tables
    assert read.status == "ok"
    assert np.array_equal([column.cast(pa.int32()) for column in block.columns], values)

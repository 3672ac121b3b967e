"""A column skips the decoders only if they would have done nothing."""

import base64
import hashlib
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extract.wrappers import BYTES_AS_TEXT, TEXT_AS_TEXT
from lakesift.extract.decoding.escapes import UNESCAPERS, with_spaces
from lakesift.extract.decoding.plain_cells import are_plain
from lakesift.extract.decoding.runs import has_stray_uuencode, readings, uuencoded
from lakesift.extract.tables.cells import bytes_of, joined, offsets_of

PLAIN = ["ida.roth1234567@talwerk-pumpen.de", "Ida Roth-Weiß", "SKU-1234567890-AB", "a & b"]


def is_plain(cells):
    column = pa.array(["cut off", *cells])[1:]
    return are_plain(bytes_of(column), offsets_of(column))


@pytest.mark.parametrize("cell", PLAIN)
def test_neighbouring_cells_make_no_run(cell):
    assert is_plain([cell, None, cell, cell])


def test_no_decoder_has_work_in_plain_cells():
    chance, passed = random.Random(0), 0
    for _ in range(1500):
        text = "Zoë Roth has had asthma since May, says ida@web.de. " * 3
        text = text[chance.randrange(20) :][: chance.choice([5, 10, 11, 14, 40, 150])]
        cell = chance.choice(
            [
                chance.choice([*BYTES_AS_TEXT.values()])(text.encode(), chance),
                chance.choice([*TEXT_AS_TEXT.values()])(text, chance),
                hashlib.sha1(text.encode()).hexdigest()[: chance.randrange(10, 40)],
            ]
        )
        cells = [chance.choice(PLAIN), chance.choice([cell, cell.rstrip("=\n")])]
        if is_plain(cells):
            passed += 1
            data = joined(pa.array(cells), "\0")
            assert all(decode(data) == data for decode in (*UNESCAPERS, with_spaces))
            assert not [*readings(data, with_hashes=True), *uuencoded(data)]
            assert not has_stray_uuencode(data)
    assert passed > 50


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        ("open", "open"),
        ("", None),
        ("a\r\nb", "a\nb"),
        (base64.b64encode(b"mail ida.roth@web.de").decode(), "mail ida.roth@web.de"),
    ],
)
def test_a_dictionarys_values_are_read_like_any_cells(read_one, stored, read):
    pq.write_table(pa.table({"state": ["paid", None, stored] * 2000}), file := io.BytesIO())
    (block,) = read_one(file.getvalue()).tables
    assert block.columns[0].to_pylist() == ["paid", None, read] * 2000

"""Lakes full of copies, and which files an audit in this process really judges."""

import gzip
import io
import random
from contextlib import contextmanager
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq

from lakesift.audit import auditor
from support.lakes import PERSONAL, SENSITIVE, zipped

RULES = [
    {"paths": "hr/", "team": "People"},
    {"paths": "allowed/", "allow": ["imogen.thackeray@gmail.com", "t.quennell@gmail.com"]},
    {"paths": "coded/", "columns": {"code": "health"}},
]
TABLE = "customer_id,email,code\n" + "".join(f"{n},ada.lind{n}@gmail.com,x{n}\n" for n in range(30))
FOLDERS = ["a", "b", "hr", "allowed", "coded", "t/day=1", "t/diagnosis=cancer", "u/day=1"]
STEMS = ["x", "y", "part-00000", "embedded-1", "syslog", "Makefile", ".bashrc", "odd\x01"]
ENDINGS = ["", "", ".txt", ".CSV", ".sql", ".yml", ".py", ".log.1", ".ini"]


def parquet(table):
    pq.write_table(table, sink := io.BytesIO())
    return sink.getvalue()


def contents():
    """Each is judged differently under some name or in some folder."""
    texts = [
        PERSONAL,
        PERSONAL.replace("gmail", "gmaix"),
        TABLE,
        "name:city\n" + "Ada Lind:Malmo\nTobias Quennell:Leeds\n" * 3,
        "-- Tobias Quennell has diabetes\nSELECT 1;\n",
        'note: "Frau M\\xFCller"\nand then some words\n',
        "x = 1\nowner = Imogen Thackeray\n",
        "job 17 done for Tobias Quennell\njob 18 done in /var/run\n",
    ]
    archive = zipped({"a.csv": TABLE, "note": SENSITIVE, "program": b"\x7fELF\x02\x01\x01\0"})
    plain = [*(text.encode() for text in texts), archive]
    packed = [gzip.compress(content, mtime=0) for content in (*plain[2:5], archive)]
    empty = parquet(pa.table({"email": pa.array([], pa.string())}))
    return [*plain, *packed, gzip.compress(packed[0], mtime=0), empty]


def lake_of_copies(seed):
    """Seeds that differ by 4 give the same contents."""
    chance = random.Random(seed)
    lake = {}
    for content in contents()[seed % 4 :: 4]:
        for _ in range(30):
            name = chance.choice(STEMS[: chance.choice([2, 8])]) + chance.choice(ENDINGS)
            name += chance.choice(["", ".gz", ".gz.gz"]) if content[:1] == b"\x1f" else ""
            lake[f"{chance.choice(FOLDERS)}/{name}"] = content
    return lake


@contextmanager
def judgements():
    """Gives a list that grows by the path of each file that reaches the detectors."""
    paths, read_file = [], auditor.read_file

    def noting(entry, *rest):
        paths.append(entry.path)
        return read_file(entry, *rest)

    with patch.object(auditor, "read_file", noting):
        yield paths

"""Files that count as big under `SPLIT`. Their people are invented."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq

from support.filler import TOWNS

SPLIT = {"split_mb": 0.02}  # four to eight parts for each of these files
LONE_PERSON = "imogen.thackeray@gmail.com"
_REMARKS = ("ok", "größer", "寸法", "re-sent", 'a "b"', "x,y")
_LINE_BREAKS = ("x\ny", "x\n", "\n", 'a,b,c,d,e\nf,"g",h,i,j\n', "1,2,3,4,5\n" * 3)


def parcels(rng, count=3000, remarks=_REMARKS + _LINE_BREAKS):
    """Rows about nobody, but for one near the end."""
    rows = [
        {
            "parcel": f"{rng.getrandbits(128):032x}",
            "depot": rng.choice(TOWNS),
            "weight": rng.randrange(9999),
            "remark": rng.choice(remarks),
            "shelf": rng.choice("äöüß€") * 3,
        }
        for _ in range(count)
    ]
    rows[-rng.randint(1, 20)]["remark"] = LONE_PERSON
    return rows


def patients(rng, count=3000):
    """Some come twice."""
    given, family = ("Imogen", "Tobias", "Maren", "Yusuf"), ("Thackeray", "Quennell", "Öztürk")
    return [
        {
            "name": (name := f"{rng.choice(given)} {rng.choice(family)}"),
            "email": f"{name.split()[0].lower()}.q{rng.randrange(count)}@gmail.com",
            "diagnosis": rng.choice(("asthma", "type 2 diabetes", "depression", None)),
            "visit": f"{rng.getrandbits(128):032x}",
        }
        for _ in range(count)
    ]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO(newline="")
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def as_json_lines(rows, line_end="\n", encoding="utf-8"):
    return "".join(json.dumps(row, ensure_ascii=False) + line_end for row in rows).encode(encoding)


def as_log(rows, line_end="\n", encoding="utf-8"):
    fields = (" ".join(f"{key}={value!r}" for key, value in row.items()) for row in rows)
    lines = (f"2024-03-01 10:00:00,123 INFO {own}{line_end}" for own in fields)
    return "".join(lines).encode(encoding)


def as_parquet(rows, groups=7):
    table = pa.Table.from_pylist(rows).replace_schema_metadata({"author": "Maren Quennell"})
    file = io.BytesIO()
    pq.write_table(table, file, row_group_size=-(-len(rows) // groups), compression="none")
    return file.getvalue() if len(file.getvalue()) > 1 << 17 else as_parquet(rows * 2, groups)


def as_orc(rows):
    file = io.BytesIO()
    pyarrow.orc.write_table(pa.Table.from_pylist(rows * 2), file, stripe_size=1, batch_size=900)
    return file.getvalue()

"""A big file gives one row, whoever reads its parts, and that row is right."""

import base64
import gzip
import hashlib
import pickle
import quopri
import random
from dataclasses import dataclass

import pytest
from pyroaring import BitMap64

from lakesift import Settings
from lakesift.audit.auditor import Auditor
from lakesift.audit.listing import placed_entries
from lakesift.audit.parts import PartsRead
from lakesift.audit.profile import FileProfile
from lakesift.extract.parts.choosing import part_count
from lakesift.extract.parts.records import Share
from lakesift.lakehouse.records import FileView, with_view
from lakesift.models.bundle import load_bundle
from lakesift.storage.scope import scope_of
from lakesift.storage.stores import Stores
from support import big_files
from support.big_files import LONE_PERSON, SPLIT, as_csv, as_json_lines, as_log, parcels, patients
from support.filler import harmless
from support.lakes import ABOUT_THE_RUN, SENSITIVE, comparable, write_lake, zipped

SETTINGS = Settings(limits=SPLIT)
STORES = Stores(SETTINGS.s3)
FORMATS = ("csv", "jsonl", "log", "parquet", "orc")


@pytest.fixture(scope="module")
def auditor():
    with Auditor(load_bundle(None), SETTINGS) as auditor:
        yield auditor


@pytest.fixture(scope="module")
def in_one_piece():
    with Auditor(load_bundle(None), Settings()) as auditor:
        yield auditor


def saved(folder, name, content):
    source = write_lake(folder, {name: content}) / name
    [entry] = placed_entries(scope_of(source, SETTINGS), STORES)
    return entry


def written(rows, extension, rng):
    line_end, encoding = rng.choice(["\n", "\r\n"]), rng.choice(["utf-8", "utf-8-sig"])
    if extension == "csv":
        style = {"delimiter": rng.choice(",;\t"), "quoting": rng.randrange(2)}
        return as_csv(rows, encoding, lineterminator=line_end, **style)
    if extension in ("jsonl", "log"):
        return (as_log if extension == "log" else as_json_lines)(rows, line_end, encoding)
    return big_files.as_orc(rows) if extension == "orc" else big_files.as_parquet(rows)


def rows_of(auditor, entry, kept=None):
    auditor.kept = lambda _: kept or PartsRead()
    [family] = auditor.audit([entry])
    return {row.end.member: row.as_dict() for row in family}


def read_apart(auditor, entry):
    among = part_count(entry.size_bytes, SETTINGS)
    assert among >= 4
    so_far = PartsRead()
    for share in (Share((), among, True), *(Share((n,), among, False) for n in range(among)[::-1])):
        so_far.add(pickle.loads(pickle.dumps(auditor.screen_share(entry, share, STORES))))
    return so_far


def row_from_parts(auditor, entry):
    """Checks that it was split, and that a task for each part gives what one for all does."""
    so_far = read_apart(auditor, entry)
    assert len(so_far.parts) == part_count(entry.size_bytes, SETTINGS)
    split, whole = rows_of(auditor, entry, so_far)[""], rows_of(auditor, entry)[""]
    assert split | {"scanned_at": None} == whole | {"scanned_at": None}
    return split


def facts(row):
    """What does not depend on where blocks end."""
    names = ("status", "status_detail", "format", "tier", "lines", "table_rows", "content_hash")
    profile = FileProfile.from_json(row["table_profile"] or '{"columns": []}')
    return {name: row[name] for name in names} | {
        "emails": [f["line_start"] for f in row["findings"] if f["kind"] == "email"],
        "count": row["tag_counts"].get("online-id"),
        "columns": [(c.name, c.position, c.type, c.filled) for c in profile.columns],
        "people": profile.people,
        "deleted": profile.deleted_rows,
        "visible": profile.visible and profile.visible.tier,
    }


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.extended) for n in (1, 2))]
)
def test_a_lone_person_in_the_last_part(auditor, in_one_piece, tmp_path, extension, seed):
    rng = random.Random(f"{extension}{seed}")
    content = written(parcels(rng, 1200 if extension == "log" else 3000), extension, rng)
    entry = saved(tmp_path, f"a.{extension}", content)
    row = row_from_parts(auditor, entry)
    assert facts(row) == facts(rows_of(in_one_piece, entry)[""])
    assert (row["status"], row["tier"]) == ("ok", "personal")
    assert facts(row)["emails"][-1] > row["lines"] - 25
    assert row["content_hash"] == f"sha256:{hashlib.sha256(content).hexdigest()}"


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet", "orc"])
def test_a_table_of_people(auditor, in_one_piece, tmp_path, extension):
    rng = random.Random(extension)
    entry = saved(tmp_path, f"a.{extension}", written(patients(rng), extension, rng))
    row, usual = row_from_parts(auditor, entry), rows_of(in_one_piece, entry)[""]
    assert facts(row) == facts(usual)
    for column in ("tag_counts", "columns", "flagged_lines"):
        assert row[column] == usual[column]
    assert row["tier"] == "sensitive"


@pytest.mark.parametrize("seed", range(12))
def test_a_table_is_cut_between_rows_however_it_is_quoted(auditor, tmp_path, seed):
    rng = random.Random(seed)
    signs = ["1", "1", "2", ",", '"', "\n", "\r\n", "€"]
    cells = ["".join(rng.choices(signs, k=rng.randrange(6))) for _ in range(rng.choice([1, 3, 50]))]
    rows = [
        {"a": rng.choice(cells), "lot": f"{rng.getrandbits(256):064x}", "b": rng.choice(cells)}
        for _ in range(2000)
    ]
    entry = saved(tmp_path, "a.csv", as_csv(rows, quoting=seed % 2))
    so_far = read_apart(auditor, entry)
    assert not so_far.needs_one_piece
    assert sum(len(part.lines) for part in so_far.parts.values()) == 1 + len(rows)


def test_quotes_that_stand_for_inches_do_not_keep_a_table_in_one_piece(auditor, tmp_path):
    lines = (f'{n:064x},disk 3.5{chr(34) * (n % 401 == 9)},"a\nb"\n' for n in range(2500))
    entry = saved(tmp_path, "a.csv", "lot,article,remark\n" + "".join(lines))
    assert row_from_parts(auditor, entry)["table_rows"] == 2500


def test_a_table_with_tabs_has_a_profile_too(auditor, tmp_path):
    entry = saved(tmp_path, "a.tsv", as_csv(patients(random.Random(0)), delimiter="\t"))
    row = facts(row_from_parts(auditor, entry))
    assert (row["format"], row["table_rows"], len(row["columns"])) == ("tsv", 3000, 4)


def test_a_name_and_a_fact_in_different_parts(auditor, in_one_piece, tmp_path):
    name, fact = "Letter about Mr Tobias Quennell, t.quennell@gmail.com", SENSITIVE.split(". ")[-1]
    rows = parcels(random.Random(0), remarks=["The box is on the shelf by the door."])[:-20]
    rows[1500]["remark"], rows[-1]["remark"] = name, fact
    files = {"a.txt": f"{name}\n{harmless(2500)}{fact}", "a.csv": as_csv(rows)}
    for entry in (saved(tmp_path, *file) for file in files.items()):
        row, usual = row_from_parts(auditor, entry), rows_of(in_one_piece, entry)[""]
        assert (row["tier"], row["tags"]) == ("sensitive", usual["tags"])
        assert row["findings"][-1]["line_start"] == row["lines"]


ENCODINGS = {
    "base64": base64.encodebytes,
    "hex": lambda data: data.hex("\n", -30).encode() + b"\n",
    "quoted-printable": lambda data: (
        b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(data) + b"\n--x\n"
    ),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_no_cut_loses_encoded_lines(auditor, tmp_path, encoding):
    words = harmless(10).replace("\n", " ")
    bodies = (f"{words}ada.lind{n}@gmail.com {words}".encode() for n in range(150))
    log = b"".join(b"2024-03-01 10:00:00 INFO sent\n" + ENCODINGS[encoding](b) for b in bodies)
    row = row_from_parts(auditor, saved(tmp_path, "a.log", log))
    assert (row["status"], row["tag_counts"]["online-id"]) == ("ok", 150)


def test_prose_is_cut_between_paragraphs(auditor, tmp_path):
    entry = saved(tmp_path, "a.txt", (harmless(9) + "\n") * 400)
    assert {len(part.lines) % 10 for part in read_apart(auditor, entry).parts.values()} == {0}


def test_what_a_part_passes_over_makes_the_file_partial(auditor, in_one_piece, tmp_path):
    cipher = base64.b64encode(random.Random(0).randbytes(300)).decode()
    entry = saved(tmp_path, "a.txt", f"{harmless(2500)}ciphertext: {cipher}\n")
    row = row_from_parts(auditor, entry)
    assert facts(row) == facts(rows_of(in_one_piece, entry)[""])
    assert (row["status"], row["tier"]) == ("partial", None)


@dataclass
class RowsFrom:
    first: int
    stamp = "1"

    def positions(self, files, path):
        return BitMap64(range(self.first, 100_000))


@pytest.mark.parametrize("extension", ["parquet", "orc"])
def test_deleted_rows_keep_their_numbers(auditor, in_one_piece, tmp_path, extension):
    rows = parcels(random.Random(0), 4000)
    entry = saved(tmp_path, f"a.{extension}", written(rows, extension, random.Random(0)))
    view = FileView(str(tmp_path), "iceberg", "live", deletes=(RowsFrom(3900),), secret=b"s" * 16)
    entry = with_view(entry, view)
    row = row_from_parts(auditor, entry) if extension == "parquet" else rows_of(auditor, entry)[""]
    assert facts(row) == facts(rows_of(in_one_piece, entry)[""])
    assert facts(row)["deleted"] == row["table_rows"] - 3900
    visible = FileProfile.from_json(row["table_profile"]).visible
    assert "online-id" in {*row["tags"]} - {*visible.tags}


def _needing_one_piece():
    rng = random.Random(0)
    rows = parcels(rng, 2500)
    letter = base64.b64encode(zipped({"letter.txt": SENSITIVE})).decode()
    listing = "".join(f"{n},{n:040x},3,4,5\n" for n in range(1500))
    return {
        "wide.csv": as_csv(rows, "utf-16"),
        "packed.csv.gz": gzip.compress(as_csv(rows), 0),
        "two-tables.csv": as_csv(rows) + b"\n" + as_csv(patients(rng, 700)),
        "table-in-a-cell.csv": as_csv([*rows, rows[0] | {"remark": listing}, *rows[:99]]),
        "one-run.txt": b"note\n" + base64.encodebytes(harmless(4000).encode()),
        "member.jsonl": as_json_lines([*rows, {"file": letter}]),
        "cut-short.parquet": big_files.as_parquet(rows)[:-99],
    }


@pytest.mark.parametrize("name", _needing_one_piece())
def test_what_parts_cannot_stand_for_is_read_in_one_piece(auditor, in_one_piece, tmp_path, name):
    entry = saved(tmp_path, name, _needing_one_piece()[name])
    so_far = read_apart(auditor, entry)
    assert so_far.needs_one_piece
    ignored = (*ABOUT_THE_RUN, "model_version")
    usual = comparable(rows_of(in_one_piece, entry), ignored)
    assert comparable(rows_of(auditor, entry, so_far), ignored) == usual
    assert comparable(rows_of(auditor, entry), ignored) == usual


@pytest.mark.parametrize("lacks_a_part", [False, True])
def test_a_file_that_changes_between_parts(auditor, tmp_path, lacks_a_part):
    content = as_csv(parcels(random.Random(0)))
    entry = saved(tmp_path, "a.csv", content)
    so_far = read_apart(auditor, entry)
    if lacks_a_part:
        del so_far.parts[2]
    write_lake(tmp_path, {"a.csv": content + b"1,2,3,4,5\n"})
    row = rows_of(auditor, entry, so_far)[""]
    assert (row["status"], row["tier"], row["content_hash"]) == ("changed", None, None)


def test_a_screened_part_holds_no_text(auditor, tmp_path):
    rows = patients(random.Random(0), 2000)
    rows[-1]["visit"] = SENSITIVE + LONE_PERSON
    kept = pickle.dumps(read_apart(auditor, saved(tmp_path, "a.csv", as_csv(rows)))).lower()
    assert b"health" in kept
    for value in (b"quennell", b"thackeray", b"gmail", b"insulin", b"asthma"):
        assert value not in kept

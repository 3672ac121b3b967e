"""JSON, XML, SQL and the binary table formats."""

import base64
import datetime
import decimal
import json

import pandas
import pyarrow as pa
import pytest

from extract.samples import LETTER, PEOPLE, TABLES, as_parquet, as_sqlite, as_xml, as_zip

MANY = [{**PEOPLE[n % 3], "id": str(n)} for n in range(30_000)]


@pytest.mark.parametrize("name", TABLES)
def test_every_table_format_gives_the_same_rows(read_one, name):
    prefix = "person." if name == "xml" else ""
    assert read_one(TABLES[name]).rows == [{prefix + k: v for k, v in p.items()} for p in PEOPLE]


def test_nested_values_have_dotted_names_and_share_a_cell(read_one):
    record = {
        "name": "Ida Roth",
        "contact": {"phones": [{"number": 4930555012}, {"number": 4930555013}]},
        "tags": ["a", "b"],
    }
    row = {"name": "Ida Roth", "contact.phones.number": "4930555012\n4930555013", "tags": "a\nb"}
    assert read_one(json.dumps(record)).rows == [row]
    assert (
        read_one(as_parquet(pa.Table.from_pylist([{**record, "tags": None}, record]))).rows[1]
        == row
    )


@pytest.mark.parametrize("records", [PEOPLE, MANY], ids=["small", "streamed"])
def test_a_list_inside_a_wrapper_gives_a_row_for_each_record(read_one, records):
    found = read_one(json.dumps({"page": 1, "data": records, "next": "none"}))
    rows = [row for row in found.rows if "data.name" in row]
    assert rows == [{f"data.{key}": value for key, value in r.items()} for r in records]
    assert "next: none" in found.text


def test_keys_that_are_data_are_cells_and_never_names(read_one):
    keyed = {person["email"]: {"diagnosis": person["diagnosis"]} for person in PEOPLE}
    assert read_one(json.dumps(keyed)).rows[0] == {"key": PEOPLE[0]["email"], "diagnosis": "Asthma"}
    assert read_one('{"Ida Roth": "Asthma"}').rows == [{"key": "Ida Roth", "value": "Asthma"}]


def test_json_keeps_digits_and_repeated_keys(read_one):
    found = read_one('{"card": 4111111111111111111111, "x": 1.10, "x": 2}')
    assert found.rows == [{"card": "4111111111111111111111", "x": "1.10\n2"}]


def test_lists_of_lists_and_of_named_values(read_one):
    assert read_one('[["name", "city"], ["Ida", "Bonn"]]').rows == [{"name": "Ida", "city": "Bonn"}]
    fields = [{"name": "Patient", "value": "Ida"}, {"name": "Religion", "value": "none"}]
    assert read_one(json.dumps({"f": fields})).rows == [{"f.Patient": "Ida", "f.Religion": "none"}]


def test_a_bad_line_among_json_lines_is_text(read_one):
    found = read_one('{"a": "x"}\n{"a": "y"}\n\n{"a": "M\\u00fcller\n{"a": "z"}\n')
    assert [block.line_start for block in found.blocks] == [1, 4, 5]
    assert "Müller" in found.prose


def test_comments_and_trailing_commas_do_not_break_up_records(read_one):
    text = "// by Jan\n" + json.dumps(PEOPLE, indent=1).replace('"\n }', '", /* ok */\n }')
    found = read_one(text)
    assert (found.rows, found.prose[:10]) == (PEOPLE, "// by Jan\n")
    assert read_one("".join(json.dumps(person) + ",\n" for person in PEOPLE)).rows == PEOPLE


@pytest.mark.parametrize("layout", ["columns", "split", "lists"])
def test_data_frames_saved_by_column(read_one, layout):
    frame = pandas.DataFrame(PEOPLE)
    text = json.dumps(frame.to_dict("list")) if layout == "lists" else frame.to_json(orient=layout)
    assert read_one(text).rows == PEOPLE


def test_a_record_wrapped_in_a_string(read_one):
    text = json.dumps({"body": json.dumps({"name": "Jörg"})})
    assert read_one(text).rows == [{"body.name": "Jörg"}]


def test_xml_may_borrow_names_from_html(read_one):
    assert read_one("<body><name>Ida</name><dx>Gicht</dx></body>").end.format == "xml"
    assert read_one('<r><p name="Ida"/><p name="Jan"/></r>').rows[1] == {"p.name": "Jan"}


def test_a_large_object_of_records(read_one):
    found = read_one(json.dumps({f"u{record['id']}": record for record in MANY}))
    assert found.rows == [{"key": f"u{record['id']}", **record} for record in MANY]


def test_a_giant_cell_comes_as_pieces_of_its_line(read_one):
    found = read_one(as_parquet(pa.table({"note": ["a", "word " * 2_000_000 + "Ida Roth", "b"]})))
    assert max(len(cell) for row in found.rows for cell in row.values()) < 1000
    assert (found.blocks[-2].line_start, found.prose[-9:]) == (2, "Ida Roth\n")


def test_deep_nesting_and_giant_strings(read_one):
    assert "Roth" in read_one('{"a":' * 5000 + '"Ida Roth"' + "}" * 5000).text
    assert "Roth" in read_one("<a>" * 5000 + "Ida Roth" + "</a>" * 5000).text
    assert "Ida Roth" in read_one(json.dumps({"a": "word " * 900_000 + "Ida Roth"})).text


def test_files_in_fields_and_cells_become_members(read_all):
    archive = as_zip({"letter.txt": LETTER * 9, "other.txt": "x"})
    encoded = base64.b64encode(archive).decode()
    for data in (
        json.dumps({"scan": encoded}),
        f"<invoice><scan>{encoded}</scan></invoice>",
        f'<html><img src="data:application/zip;base64,{encoded}">',
        as_parquet(pa.table({"scan": [archive, None]})),
        as_sqlite(script=f"CREATE TABLE t (scan); INSERT INTO t VALUES (x'{archive.hex()}');"),
    ):
        assert read_all(data)["embedded-1!/letter.txt"].text == LETTER * 9


def test_unknown_binary_cells_are_owned_up_to(read_one):
    assert read_one(as_parquet(pa.table({"a": ["x"], "b": [bytes(range(16))]}))).status == "ok"
    assert read_one(as_parquet(pa.table({"b": [bytes(range(256)) * 4]}))).status == "partial"


def test_typed_columns_read_as_people_write_them(read_one):
    table = pa.table(
        {
            "card": [4111111111111111.0],
            "ratio": [0.25],
            "missing": [float("nan")],
            "born": pa.array([datetime.datetime(1980, 2, 1)], pa.timestamp("ns", "Europe/Berlin")),
            "seen": [datetime.datetime(2020, 2, 1, 10, 30)],
            "day": [datetime.date(1980, 2, 1)],
            "pay": [decimal.Decimal("10.50")],
            "kind": pa.array(["staff"]).dictionary_encode(),
            "old": ["Müller".encode("cp1252") * 12],
            "short": ["Müller".encode("cp1252")],
            "extra": pa.array([[("religion", "none")]], pa.map_(pa.string(), pa.string())),
            "by_mail": pa.array([[("ida@example.org", 1)]], pa.map_(pa.string(), pa.int8())),
        }
    )
    assert read_one(as_parquet(table)).rows == [
        {
            "card": "4111111111111111",
            "ratio": "0.25",
            "born": "1980-02-01",
            "seen": "2020-02-01 10:30:00",
            "day": "1980-02-01",
            "pay": "10.50",
            "kind": "staff",
            "old": "Müller" * 12,
            "short": "Müller",
            "extra.religion": "none",
            "by_mail.key": "ida@example.org",
            "by_mail.value": "1",
        }
    ]


def test_parquet_rows_are_numbered_across_row_groups(read_one):
    found = read_one(as_parquet(pa.Table.from_pylist(MANY), row_group_size=7_000))
    assert found.rows == MANY
    assert all(int(t.columns[3][0].as_py()) + 1 == t.line_start for t in found.tables)


def test_sqlite_tables_are_sections_and_views_are_not_run(read_one):
    script = """CREATE TABLE "odd ""name" (a); INSERT INTO "odd ""name" VALUES (1.0);
        CREATE VIEW endless AS WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c)
        SELECT x FROM c;"""
    assert [t.section for t in read_one(as_sqlite(script=script)).tables] == ["people", 'odd "name']


def test_large_xml_streams_as_rows(read_one):
    rows = read_one(as_xml(MANY)).rows
    assert [{k.removeprefix("person."): v for k, v in row.items()} for row in rows] == MANY


def test_xml_attributes_comments_and_running_text(read_one):
    found = read_one('<x:a xmlns:x="urn:x"><!-- ask Jan --><x:b id="7">Ida&nbsp;Roth</x:b></x:a>')
    assert found.rows == [{"b.id": "7", "b": "Ida\xa0Roth"}]
    assert found.prose == "ask Jan\n"
    found = read_one('<doc><para>Ms <who ref="ida@example.org">Ro</who>th is ill.</para></doc>')
    assert found.text == "Ms Roth is ill.\nref: ida@example.org\n"


def test_xml_entities_are_neither_fetched_nor_blown_up(read_one, tmp_path):
    (tmp_path / "secret").write_text("fetched")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read_one(entity + "<a>Ida &e;</a>").text == "a: Ida\n"
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    found = read_one(f'<!DOCTYPE a [<!ENTITY e0 "ha ">{laughs}]><a>&e12;<b>Ida Roth</b></a>')
    assert "Ida Roth" in found.text


def test_excel_s_xml_spreadsheet(read_one):
    rows = [PEOPLE[0], *(person.values() for person in PEOPLE)]
    cells = ("".join(f'<Cell><Data Type="String">{c}</Data></Cell>' for c in row) for row in rows)
    table = "".join(f"<Row>{row}</Row>" for row in cells)
    assert read_one(f"<Workbook><Table>{table}</Table></Workbook>").rows == PEOPLE


@pytest.mark.parametrize(
    "dump",
    [
        "-- MySQL dump\nCREATE TABLE `p` (\n `name` text COMMENT 'a, b',\n `pay` decimal(8,2),\n"
        " KEY `k` (`name`)\n);\nINSERT INTO `p` VALUES ('Ida O\\'Roth',1.5),('Jan (B)',NULL);\n",
        "SET x = 1;\nCOPY public.p (name, pay) FROM stdin;\nIda O'Roth\t1.5\nJan (B)\t\\N\n\\.\n",
        "INSERT INTO [dbo].[p] ([name], [pay]) VALUES (N'Ida O''Roth', 1.5)\nGO\n"
        "insert into p (name, pay)\nvalues\n  ('Jan (B)', null);\n",
    ],
)
def test_sql_dumps(read_one, dump):
    found = read_one(dump + "-- checked by Eva\n")
    assert found.rows == [{"name": "Ida O'Roth", "pay": "1.5"}, {"name": "Jan (B)"}]
    assert {table.section for table in found.tables} == {"p"}
    assert "checked by Eva" in found.prose

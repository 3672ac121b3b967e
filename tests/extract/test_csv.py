"""Delimited tables: dialects, headers, title rows, and prose that only looks like them."""

import csv
import random

import pytest

from extract.samples import PEOPLE, as_csv


@pytest.mark.parametrize("copies", [1, 100])  # Python parses small tables, Arrow large ones
@pytest.mark.parametrize(
    "dialect",
    [
        *({"delimiter": separator} for separator in ",;\t|\x01"),
        {"quoting": csv.QUOTE_ALL, "lineterminator": "\r\n"},
        {"quoting": csv.QUOTE_ALL, "quotechar": "'"},
    ],
)
def test_dialects(read_one, dialect, copies):
    found = read_one(as_csv(PEOPLE * copies, **dialect).encode("utf-16"))
    assert found.rows == PEOPLE * copies
    assert found.tables[0].line_start == 2


@pytest.mark.parametrize(
    "top",
    [
        "Liste der Station 4\n",
        "Liste der Station 4;;\n;;\n",
        "Station 4, Stand Mai\nErstellt;01.05.2024\n\n",
        "# Station 4\n# export\n",
    ],
)
def test_title_rows_are_text_and_count_as_lines(read_one, top):
    found = read_one(top + as_csv(delimiter=";"))
    assert found.rows == PEOPLE
    assert "Station 4" in found.prose
    assert found.tables[0].line_start == top.count("\n") + 2


def test_excel_s_separator_line(read_one):
    assert read_one("sep=;\n" + as_csv(delimiter=";")).rows == PEOPLE


@pytest.mark.parametrize(
    "text",
    [
        "Ida Roth,ida@example.org,Bonn\nJan Beck,jan@example.org,Kiel\nEva Lenz,,Ulm\n",
        "Ida Roth;Asthma;Bonn\nJan Beck;Gicht;Kiel\nEva Lenz;Migräne;Ulm\n",
        "Ida Roth;Patient;Bonn\nJan Beck;Patient;Kiel\nEva Lenz;Kunde;Ulm\n",
        "Ida Roth;Mitglied;1971\nJan Beck;Gast;1980\nEva Lenz;Gast;1964\n",
    ],
)
def test_a_first_row_of_data_is_no_header(read_one, text):
    found = read_one(text)
    assert len(found.rows) == 3
    assert found.rows[0][0] == "Ida Roth"


def test_a_doubtful_header_is_screened_as_text_too(read_one):
    found = read_one("Schicht;Ida Roth;Jan Beck\nfrüh;8;0\nspät;0;8\nnachts;4;4\n")
    assert found.rows[0] == {"Schicht": "früh", "Ida Roth": "8", "Jan Beck": "0"}
    assert "Ida Roth" in found.prose


@pytest.mark.parametrize(
    "header", ["NAME;KONFESSION", "c_nm;rel_cd", "Mitarbeiter;Bekenntnis", "Name;2024", "Pat;Rel"]
)
def test_headers(read_one, header):
    found = read_one(header + "\nIda Roth;ev\nJan Beck;rk\nEva Lenz;ev\n")
    assert found.tables[0].names == tuple(header.split(";"))


@pytest.mark.parametrize("separator", "\t;,")
def test_a_form_becomes_labelled_lines(read_one, separator):
    form = "Name: Ida Roth\nGeburtsdatum: 01.02.1980\nDiagnose: Asthma\nOrt: Bonn\n"
    assert read_one(form.replace(": ", separator)).text == form


def test_decimal_commas_do_not_make_the_separator(read_one):
    assert read_one("1,5;2,25\n3,5;4,75\n5,0;6,5\n").rows[0] == {0: "1,5", 1: "2,25"}


def test_a_tiny_table_with_one_known_label(read_one):
    assert read_one("Name,Bekenntnis\nIda Roth,ev\n").rows == [
        {"Name": "Ida Roth", "Bekenntnis": "ev"}
    ]


def test_one_column_under_a_label(read_one):
    assert read_one("Geburtsdatum\n01.02.1980\n", "a.csv").rows == [{"Geburtsdatum": "01.02.1980"}]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ms Roth, thank you for writing.\nAs agreed, the parcel left today.\nRegards, Jan\n",
        "Hello Ida,\nsee you soon,\nbest wishes,\n",
        "Roses are red, violets are blue,\nsugar is sweet, and so are you,\non it goes, and on,\n",
        "My name is Ida Roth, and my address is secret.\nI was born in Bonn, where I still live.\n",
        "On 1.2.2020, Ida fell ill.\nOn 3.2.2020, she saw a doctor.\nOn 9.2.2020, she was well.\n",
        "Name: Roth, Ida\nAdresse: Hauptstr. 1, 53111 Bonn\nDiagnose: Asthma, leicht\n",
        "Name:\tIda Roth\nOrt:\tBonn\nDiagnose:\tAsthma\n",
        "int a = 1;\nint b = 2;\nreturn a + b;\n",
        "2024-05-01 10:00:00,123 INFO start\n2024-05-01 10:00:01,456 INFO stop\n" * 3,
        "<ida> are you there?\n<jan> yes\n",
        "<!-- draft -->\n# Notes\n",
        "f(a=1, b=2, 7)\nf(a=3, b=4, 8)\nf(a=5, b=6, 9)\n",
        "[1] See above.\n[2] See below.\n",
    ],
)
def test_prose_is_not_a_table(read_one, text):
    found = read_one(text)
    assert (found.end.format, found.text) == ("text", text)


def test_ragged_rows_keep_their_cells_and_lines(read_one):
    rows = ["Ida Roth,Bonn\n"] * 1000
    rows[500:503] = ["Jan Beck\n", "\n", "Eva Lenz,Ulm,extra\n"]
    found = read_one("name,city\n" + "".join(rows))
    lines = found.text.split("\n")
    assert lines[500:503] == ["name: Jan Beck", "", "name: Eva Lenz | city: Ulm | extra"]


def test_any_cells_come_back_from_a_table_of_many_blocks(read_one):
    chance = random.Random(5)
    pieces = ["Ida", "ü", '"', ",", "\n", " x", ";", "'", "1" * 90]
    records = [
        {"id": str(n), "comment": "a" + "".join(chance.choices(pieces, k=8)), "city": "Bonn"}
        for n in range(45_000)
    ]
    found = read_one(as_csv(records))
    assert len(found.tables) > 1
    assert found.rows == records
    assert all(int(t.columns[0][0].as_py()) + 2 == t.line_start for t in found.tables)


def test_a_stray_quote_or_a_giant_cell_loses_nothing(read_one):
    filler = "Jan Beck,Kiel\n" * 100_000
    for odd in ('Eva,"open\n', "Eva," + "long " * 500_000 + "end\n"):
        found = read_one("name,city\n" + filler + odd + filler + "Ida Roth,Bonn\n")
        assert found.text.count("Jan Beck") == 200_000
        assert found.rows[-1] == {"name": "Ida Roth", "city": "Bonn"}

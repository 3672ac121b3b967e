import random
from functools import cache

import numpy as np
import pyarrow as pa
import pytest

from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.screen.features import PassageFeatures
from lakesift.detect.tables.cells import cells_of
from lakesift.detect.tables.headers import Headers
from lakesift.detect.tables.screen import TableScreen
from lakesift.extract.records import TableBlock
from lakesift.models.bundle import shipped_bundle
from lakesift.settings.detection import Detection

PEOPLE = ["Ida Roth", "Tomas Wexler", "Priya Anand"]


@cache
def shipped():
    return PassageFeatures(shipped_bundle(), Detection())


def screen(**detection):
    own = PassageFeatures(shipped_bundle(), Detection(**detection)) if detection else shipped()
    return TableScreen(own.finder, own.tables)


def block(columns, line_start=2):
    columns = list(columns.items()) if isinstance(columns, dict) else columns
    arrays = [v.split(";") if isinstance(v, str) else v for _, v in columns]
    names = tuple(name for name, _ in columns)
    return TableBlock(names, tuple(pa.array(v, pa.string()) for v in arrays), line_start)


def kinds(columns):
    return [hit.kind + "?" * (not hit.identifies) for hit in screen().feed(block(columns)).hits]


@pytest.mark.parametrize(
    ("header", "values", "kind"),
    [
        ("NACHNAME", "Kallweit;Özkan;de Wit", "person"),
        ("customer.firstName", "Zofia;Nnamdi;Bao", "person"),
        ("Prénom", "Maëlle;Loïc;Aude", "person"),
        ("Kundenname", PEOPLE, "person"),
        ("created_by", PEOPLE, "person"),
        ("", PEOPLE, "person"),
        ("Geb.-Datum", "03.05.1980;1.1.75;23.11.2001", "birth-date"),
        ("patientDOB", "1980-05-03 00:00:00;1975-01-01 00:00:00", "birth-date"),
        ("Pers.Nr.", "17;18;19", "staff-number"),
        ("patients.id", "a41;a42", "patient-number"),
        ("Patient", "P-001;P-002", "patient-number"),
        (
            "user_id",
            "9f1c2b7e-0a41-4c55-9d1e-7a1b2c3d4e5f;0b1c2b7e-0a41-4c55-9d1e-7a1b2c3d4e5f",
            "person-key",
        ),
        ("Handy", "1715553412;1605553413", "phone"),
        ("x", "+49 171 5553412;0160 5553413", "phone"),
        ("", "ida.roth@nordtal.de;t.wexler@nordtal.de", "email"),
        ("client_ip", "84.132.11.7;91.64.2.19", "ip-address"),
        ("home_address", "8 Orchard Close;12 Mill Lane", "address"),
        ("col7", "86095742719;47036892816;65929970489;57549285017;25768131411", "tax-id"),
        ("assignee", "tvogtherr;jpenhallow;mbrandl", "user-name"),
        ("username", "tvogtherr;kranich84;mo_b", "user-name"),
    ],
)
def test_columns_that_identify(header, values, kind):
    assert kinds({header: values}) == [kind]


@pytest.mark.parametrize(
    ("header", "values", "kind"),
    [
        ("address.zip", "48155;79114;04109", "postcode"),
        ("jobTitle", "Welder;Clerk;Cook", "job"),
        ("Bruttogehalt", "3.400,00;2.950,00;4100", "pay"),
        ("Groesse", "172;181;165", "body"),
        ("sex", "F;M;F", "sex"),
        ("status", "married;single;divorced", "marital-status"),
        ("STAATSANGEHOERIGKEIT", "DE;TR;IN", "nationality"),
        ("lieu_de_naissance", "Lyon;Oran;Lille", "birthplace"),
        ("KiSt", "rk;ev;rk", "denomination"),
        ("c3", "Catholic;Muslim;None", "denomination"),
        ("party", "Labour;Green;Conservative", "party"),
        ("", "SPD;CDU;Grüne", "party"),
        ("union", "yes;no;yes", "union-membership"),
        ("Abzug", "IG Metall;ver.di;IG Metall", "union-membership"),
        ("race", "White;Black;Asian", "ethnicity"),
        ("orientación sexual", "hetero;gay;bi", "orientation"),
        ("Vorstrafen", "nein;ja;nein", "criminal-record"),
        ("condition", "Asthma;Type 2 diabetes;Gout", "diagnosis"),
        ("diagnosis.code", "I10;E11;J45", "diagnosis"),
        ("code", "E11.9;F32.1;M54.5", "diagnosis"),
        ("Grund", "Urlaub;krank;Fortbildung", "sick-leave"),
        ("bloedgroep", "A+;0-;AB+", "blood-group"),
        ("is_pregnant", "true;false;false", "health-status"),
    ],
)
def test_columns_that_count_only_in_a_table_of_people(header, values, kind):
    assert kinds([("name", PEOPLE), (header, values)]) == ["person", f"{kind}?"]
    assert kinds([(header, values), ("total", "120;85;9")]) == []


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("condition", "new;used;refurbished"),
        ("Diagnose", "Lüfter defekt;Kabelbruch;kein Fehler"),
        ("party", "buyer;seller;buyer"),
        ("origin", "web;shop;phone"),
        ("race", "10 km;Marathon;5 km"),
        ("colour", "white;black;white"),
        ("code", "A10;B20;C30"),
        ("sign", "Cancer;Leo;Virgo"),
        ("Religion", [None, "", " "]),
        ("Religion", "-;n/a;k.A."),
        ("orientation", "portrait;landscape;portrait"),
    ],
)
def test_general_headers_need_fitting_values(header, values):
    assert kinds([("name", PEOPLE), (header, values)]) == ["person"]


@pytest.mark.parametrize(
    "columns",
    [
        {"name": "Hex bolt;Wing nut", "code": "A10.5;B20.1", "weight": "50;60"},
        {"product_name": PEOPLE, "sku": "SF-101;SF-102;CH-310", "price": "499;649;89"},
        {"name": [PEOPLE[0], "Hex bolt", "Wing nut"], "price": "4;5;6"},
        {"name": "Leeds;Bath", "lat": "53.8008;51.3811", "population": "812000;94000"},
        {"hostname": "web1;web2", "ip": "52.14.3.77;52.14.3.78", "address": "0x7ffe;0x7fff"},
        {
            "Firma": "Nordtal GmbH;Kessel AG",
            "Kundennummer": "1001;1002",
            "Straße": "Lindenweg 4;Ringstraße 9",
            "Telefon": "0341 558220;030 231250",
            "E-Mail": "info@nordtal.de;vertrieb@kessel.de",
            "IBAN": "DE89370400440532013000;NL91ABNA0417164300",
        },
        {"firstName": ["Vorname"], "lastName": ["Last name"], "dob": ["Date of birth"]},
        {
            "properties.surname.type": ["string"],
            "properties.surname.description": ["As on the card"],
        },
        {"phone_verified": "1;0", "has_passport": "1;0", "patient_count": "120;85"},
        {"Vorname": [None, None], "Geburtsdatum": [None, None]},
        {"ts": [str(1719394827103 + 977 * n) for n in range(300)]},
        {"key": [str(4539148803436400 + n) for n in range(300)]},
    ],
)
def test_tables_about_nobody(columns):
    assert kinds(columns) == []


@pytest.mark.parametrize(
    ("header", "values", "kind"),
    [
        ("Straße", "Erlenkamp 14;Am Bach 3;Hof 1", "address"),
        ("Telefon", "0341 5582271;030 23125418;089 5512340", "phone"),
    ],
)
def test_contacts_are_peoples_only_beside_them(header, values, kind):
    assert kinds([("name", PEOPLE), (header, values)]) == ["person", kind]
    assert kinds([("name", "Nordtal GmbH;Kessel AG;Altmann KG"), (header, values)]) == []


def test_a_doctors_specialty_is_no_illness():
    assert kinds([("name", PEOPLE), ("specialty", "Diabetes;Asthma;Epilepsy")]) == [
        "person",
        "job?",
    ]


def test_a_lone_identifier_is_found_and_makes_only_its_row_a_persons():
    misc = [f"x{row}-{row % 7}" for row in range(20_000)]
    misc[17_001], misc[19_002] = "ida.roth@\u200bnordtal.de", "4539 1488 0343 6467"
    hits = screen().feed(block({"misc": misc, "Konfession": ["ev"] * 20_000})).hits
    assert [(hit.kind, hit.position, hit.lines.tolist()) for hit in hits] == [
        ("email", 1, [17_003]),
        ("card", 1, [19_004]),
        ("denomination", 2, [17_003, 19_004]),
    ]


@pytest.mark.parametrize("rows", [20, 2000])
def test_a_placed_column_counts_fitting_cells_and_still_screens_the_rest(rows):
    mails = [f"ida.roth{row}@nordtal.de" for row in range(rows)]
    mails[3:7] = ["info@nordtal.de", None, "n/a", "+49 171 5553412"]
    email, phone = screen().feed(block({"email": mails})).hits
    assert email.lines.tolist() == [2, 3, 4, *range(9, rows + 2)]
    assert (phone.kind, phone.lines.tolist()) == ("phone", [8])


@pytest.mark.parametrize("hidden", ["4539148803436467", "ida.roth@nordtal.de"])
def test_a_long_column_of_figures_is_still_screened(hidden):
    figures = [f"{row}.50" for row in range(5000)]
    figures[4321] = hidden
    assert [hit.lines.tolist() for hit in screen().feed(block({"n": figures})).hits] == [[4323]]


def test_free_text_and_unplaced_categories_go_to_the_prose_path():
    note = "Off work since\nthe operation in May"
    columns = {
        "name": PEOPLE,
        "note": [None, note, note],
        "meal_plan": "x;x;x",
        "diet": "halal;;halal",
    }
    prose = screen().feed(block(columns)).prose
    assert [(p.position, p.name, p.text, p.lines.tolist()) for p in prose] == [
        (2, "note", "Off work since, the operation in May", [3]),
        (4, "diet", "diet: halal", [2]),
    ]
    assert screen().feed(block({"diet": "halal;vegan"})).prose == []


def test_a_lone_name_among_short_cells_goes_to_the_tagger():
    (prose,) = screen().feed(block({"misc": "shelf 4;ask Petra Kallweit;top row;bin 2"})).prose
    assert (prose.text, prose.lines.tolist()) == ("ask Petra Kallweit", [3])


def test_any_diagnosis_counts_in_a_table_of_patients():
    assert kinds({"PatientID": "11;12", "Diagnosis": "Gout;Acne"}) == [
        "patient-number",
        "diagnosis?",
    ]


def test_a_table_without_a_header_is_judged_by_its_values():
    columns = [("", PEOPLE), ("", "03.05.1980;12.11.1975;1.2.1990"), ("", "Sikh;Hindu;Sikh")]
    assert kinds(columns) == ["person", "birth-date", "denomination?"]


def test_a_form_on_its_side_becomes_labelled_lines():
    form = block({"Name": "Geburtsdatum:;Konfession", "Ida Roth": "03.05.1980;ev"})
    (prose,) = screen().feed(form).prose
    assert prose.text == "Name: Ida Roth\nGeburtsdatum: 03.05.1980\nKonfession: ev"
    assert (prose.name, prose.lines.tolist()) == (None, [1, 2, 3])


def test_later_blocks_belong_to_their_table_and_other_tables_do_not():
    tables = screen()
    tables.feed(block({"name": PEOPLE, "religion": [None] * 3}))
    later = tables.feed(block({"name": ["Zofia Brandl"], "religion": ["Sikh"]}, line_start=5))
    assert [(hit.kind, hit.lines.tolist()) for hit in later.hits] == [
        ("person", [5]),
        ("denomination", [5]),
    ]
    assert tables.feed(block({"religion": ["Sikh"], "n": ["12"]}, line_start=20)).hits == []


def test_a_table_goes_on_after_a_break_with_its_columns_in_another_order():
    tables = screen()
    tables.feed(block({"name": PEOPLE, "religion": "Sikh;Catholic;Muslim"}))
    judged = tables.shown_to_model(None)
    later = tables.feed(block({"religion": ["Sikh"], "name": ["Zofia Brandl"]}, line_start=9))
    assert [hit.kind for hit in later.hits] == ["denomination", "person"]
    assert tables.shown_to_model(None) is judged


def test_a_header_that_is_personal_data_is_a_hit_and_is_not_kept():
    columns = {"Ida Roth": ["t.wexler@nordtal.de"], "p.anand@nordtal.de": ["x"]}
    hits = screen().feed(block(columns)).hits
    assert [(hit.kind, hit.name, hit.lines.tolist()) for hit in hits] == [
        ("person", None, [1]),
        ("email", None, [1]),
        ("email", None, [2]),
    ]


def test_safe_labels():
    tables = screen()
    assert all(map(tables.safe_label, ["Tabelle1", "Q3 2024", "customer.email", "Geburtsdatum"]))
    unsafe = ["Ida Roth", "Gehalt Ida Roth", "users.ida_roth.age", "Lindenstraße 14", "03.05.1980"]
    assert not any(map(tables.safe_label, unsafe))


def test_user_rules_and_allow_lists_reach_cells():
    rule = {"kind": "locker", "regex": r"\d{3}", "context": ["Spind"]}
    tables = screen(patterns=[rule], allow=["Ida Roth"])
    hits = tables.feed(block({"name": PEOPLE, "Spind": "101;;103", "n": "101;102;103"})).hits
    assert [(hit.kind, hit.lines.tolist()) for hit in hits] == [
        ("person", [3, 4]),
        ("locker", [2, 4]),
    ]


def test_any_table_gives_lines_within_it():
    draw = random.Random(4)
    headers = [
        "",
        "name",
        "dob",
        "email",
        "phone",
        "religion",
        "ip",
        "card",
        "iban",
        "ssn",
        "age",
        "é.#",
    ]
    cells = [
        None,
        "",
        " ",
        "\n",
        "\r",
        "\u200b",
        "😀",
        "a\nb c d e",
        "1.2.3.4",
        "0171 5553412",
        *PEOPLE,
    ]
    cells += ["ida.roth@nordtal.de", "1980-05-03", "ev", "4539 1488 0343 6467", "Müller", "٣٤٥٦٧٨٩"]
    for _ in range(300):
        rows = draw.choice([0, 1, 3, 9])
        columns = [
            (draw.choice(headers), draw.choices(draw.sample(cells, 3), k=rows)) for _ in range(3)
        ]
        result = screen().feed(block(columns))
        for item in (*result.hits, *result.prose):
            assert len(item.lines) and item.lines.min() >= 1 and item.lines.max() <= rows + 1
        assert all(p.text.count("\n") + 1 == len(p.lines) for p in result.prose)


def test_excels_day_numbers_are_birth_dates_only_beside_people():
    days = "26006;31877;29410"
    assert kinds({"Nachname": "Roth;Wexler;Anand", "geboren": days}) == ["person", "birth-date?"]
    assert kinds({"Kreis": "Ulm;Fulda;Kiel", "geboren": days}) == []


def test_a_long_remark_after_an_address_is_prose():
    long = "2 Elm Road, she has cancer and is away until May"
    found = screen().feed(block({"home_address": ["8 Orchard Close", "12 Mill Lane", long]}))
    assert [column.text for column in found.prose] == [long]


@pytest.mark.parametrize("rows", [8, 400])
def test_short_and_long_columns_are_tidied_alike(rows):
    values = [" a\u00a0b ", None, "c\r\nd", "", "\ufb01n\u200b", "c\r\nd", "\u3000", "e\tf"]
    cells = cells_of(pa.array(values * (rows // len(values))))
    assert cells.text(cells.filled, "|") == "a b|c, d|fin|e\tf"
    assert cells.words[cells.filled].tolist() == [2, 2, 1, 1]
    assert cells.first_rows(cells.filled).tolist() == [0, 2, 4, 7]
    assert cells.rows(cells.filled).sum() == rows * 5 // 8


def test_harmless_headers_are_judged_once_and_only_for_the_same_rules():
    calls = []

    def counting(values):
        calls.append(values)
        return np.zeros(len(values))

    finder = IdentifierFinder(Detection())
    for _ in range(2):
        assert Headers(finder, counting).is_safe("Annual Expenses")
    assert len(calls) == 1
    assert not Headers(finder, lambda values: np.ones(len(values))).is_safe("Annual Expenses")

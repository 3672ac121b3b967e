"""Reading many JSON lines at once must give the very blocks that reading one by one gives."""

import json
import random
import re
from collections import Counter

import pytest

from lakesift.extract.data import json as json_reader
from lakesift.extract.data import nested
from lakesift.extract.plain import blocks_of_text
from support.standards import SAMPLES

# Among them all that the flattening gives a meaning.
KEYS = """
    a b c a.b _a name Name id key label value Value answer values type S N string_value int_value
    data rows columns items meta f v resourceType resource entry extension url div family given
    contentType ida@example.org 2024-01-02 größe
""".split()  # noqa: SIM905
KEYS += ["", "Ida Roth", 'say \\"a\\"', "\\u0069d", "were you ill in the last year"]
STRINGS = [
    *("", "", "x", "Ida Roth", "diagnosis", "name", "value", "S", "data", "user-17", "a: 1, [b]"),
    *("Patient", "Bundle", "http://example.org/race", "<b>ill</b>", "text/plain", "aGVsbG8="),
    *('\\"', "\\\\", '\\\\\\"', "a\\nb", "\\u00e9\\ud83d\\ude00", "Zoë 😀", "a\tb", "null", "e"),
    *('{\\"a\\": 1}', '\\u007b\\"b\\": 2}', '[{\\"c\\": null}]', "{}", "{oops", "eyJhIjoxfQ=="),
    *('{\\"name\\":\\"age\\",\\"value\\":[7]}\\n', '{\\"a\\":1},{\\"b\\":2}'),
]
BARE = ["null", "null", "true", "false", "0", "-0", "1.0", "1e5", "-2.50E-3", "9" * 20, "NaN"]
VALUES = [f'"{text}"' for text in STRINGS] + BARE
WRAPPERS = [
    '{"name": ~, "value": ~}',
    '[{"key": ~, "value": @}, {"key": ~, "value": ~}]',
    '[{"id": ~, "value": ~, "type": ~}]',
    '{"string_value": ~, "int_value": ~}',
    '{"columns": [~, ~], "rows": [[~, ~]]}',
    '{"resourceType": "Patient", "name": [{"family": ~, "given": [~]}], "a": @}',
    '{"resourceType": "Condition", "extension": [{"url": ~, "id": ~, "value": ~}], "div": ~}',
    '{"resource": {"resourceType": ~, "code": @}, "id": ~}',
]
OTHER_LINES = ["", " ", "null", "7", "Starting up", '{"a": 1', '{"a": 1}}', '{"a" 1}', '{1: "a"}']
OTHER_LINES += ['{"a": "b""c"}', '{"a": "b"c}', '["a": 1]', '{"columns": ["x", "y"]}', "[1, 2]"]
OTHER_LINES += [',"a": 1}', '{"a": 1, "b": 2, "c": 3', '{"a": 1, "b": 2} {"c": 3, "a": 4}']
TELLING_FIELDS = [
    [""],
    ['"resourceType":"Patient"'],
    ['"payload":{"resourceType":"Patient","id":"p"}'],
    ['"meta":["x"]', '"rows":[[1]]'],
    ['"name":"diagnosis"', '"value":"asthma"'],
    ['"a.b":1', '"a":{"b":2}'],
]
BROKEN_VALUES = ["01", "nope", "1.", "+1", '"\\x"', '"open', '"\\ud800"', '1"a"', "1 :"]


def pattern(rng, depth=0):
    """JSON with a ~ for each value."""
    choice = rng.random()
    if depth and choice < 0.3 + 0.15 * depth:
        return "~"
    if rng.random() < 0.25:
        return rng.choice(WRAPPERS).replace("@", pattern(rng, depth + 1))
    items = [pattern(rng, depth + 1) for _ in range(rng.randrange(5))]
    if choice > 0.85:
        return f"[{', '.join(items)}]"
    colon = rng.choice([":", ": ", " : "])
    return "{" + ",".join(f'"{rng.choice(KEYS)}"{colon}{item}' for item in items) + "}"


def random_fields(rng):
    """Objects that each have some of a few fields."""
    fields = [f'"{rng.choice(KEYS)}":{pattern(rng, 2)}' for _ in range(8)]
    fields = [re.sub("~", lambda _: rng.choice(VALUES), field) for field in fields]
    telling = rng.choice(TELLING_FIELDS) if rng.random() < 0.5 else []
    lines = [",".join(rng.sample(fields + telling, rng.randint(1, 4))) for _ in range(150)]
    lines.insert(120, ",".join(telling))
    return '{"a": 1}\n' + "".join(f"{{{line}}}\n" for line in lines)


def random_lines(rng):
    """A few shapes, in which each place has a few values to choose from."""
    shapes = [pattern(rng).split("~") for _ in range(rng.randint(1, 4))] + [["[", ",", "]"]]
    choices = [[rng.sample(VALUES, rng.choice([1, 1, 2, 3])) for _ in shape] for shape in shapes]
    lines, at = ['{"a": 1}', rng.choice(['{"a": 2}', '{"columns": ["x", "y"]}'])], 0
    while len(lines) < 150:
        at = rng.randrange(len(shapes)) if rng.random() < 0.3 else at
        values = [rng.choice(own) for own in choices[at][1:]]
        if values and rng.random() < 0.002:
            values[-1] = rng.choice(BROKEN_VALUES)
        line = "".join(map("".join, zip(shapes[at], [*values, ""], strict=True)))
        lines.append(rng.choice(OTHER_LINES) if rng.random() < 0.02 else line)
    return rng.choice(["\n", ",\n"]).join(lines)


@pytest.fixture
def read_both_ways(monkeypatch):
    """Checks that they agree, and gives the share of the lines that were taken at once."""
    taken, add_lines = Counter(), nested.Records.add_lines

    def counting(records, cells, start, *rest):
        stop = add_lines(records, cells, start, *rest)
        taken["lines"] += stop - start
        return stop

    monkeypatch.setattr(nested.Records, "add_lines", counting)

    def read(text):
        taken.clear()
        monkeypatch.setattr(json_reader, "_FEWEST_LINES", 8)
        at_once = list(blocks_of_text(text))
        monkeypatch.setattr(json_reader, "_FEWEST_LINES", len(text))
        assert at_once == list(blocks_of_text(text)), text
        return taken["lines"] / text.count("\n")

    return read


@pytest.mark.parametrize(
    ("write", "small_blocks"), [(random_lines, False), (random_lines, True), (random_fields, False)]
)
def test_random_lines_give_the_same_blocks(read_both_ways, monkeypatch, write, small_blocks):
    if small_blocks:
        monkeypatch.setattr("lakesift.extract.lines.BLOCK_CHARS", 4000)
        monkeypatch.setattr(nested, "BLOCK_CHARS", 2500)
        monkeypatch.setattr(nested, "BLOCK_CELLS", 900)
        monkeypatch.setattr(nested, "_MOST_TURNS", 3)
    shares = [read_both_ways(write(random.Random(seed))) for seed in range(30)]
    assert sum(shares) / len(shares) > 0.1


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith("json")])
def test_standards_give_the_same_blocks(read_both_ways, name):
    text = SAMPLES[name].text
    lines = [json.dumps(json.loads(text))] if name.endswith(".json") else text.splitlines()
    read_both_ways("\n".join(lines * 12))


@pytest.mark.parametrize("line", ["", "{}", "[]", '{"a":null}', "no JSON", "\\", '"', "{,,,}"])
def test_lines_without_cells_give_the_same_blocks(read_both_ways, line):
    read_both_ways('{"a": 1}\n{"a": 2}\n' + f"{line}\n" * 20)


def test_an_object_in_a_string_is_read_at_once(read_both_ways):
    records = ({"log": json.dumps({"user": f"u{number}"}) + "\n"} for number in range(100))
    text = "".join(json.dumps(record) + "\n" for record in records)
    (block,) = blocks_of_text(text)
    assert (block.names, block.columns[0][99].as_py()) == (("log.user",), "u99")
    assert read_both_ways(text) > 0.9


@pytest.mark.parametrize(
    "scrap", ['{"a":1},"b":{"c":2}', '{"a":1}},"k":{"b":{"c":1}', '{"a":{"b":1}', '{"a":1}}']
)
@pytest.mark.parametrize("beside", [{}, {"user": "ida", "ward": "7"}])
def test_a_scrap_of_json_in_a_string_stays_one_cell(read_both_ways, scrap, beside):
    record = {"log": scrap} | beside
    text = f"{json.dumps(record)}\n" * 100
    (block,) = blocks_of_text(text)
    assert [column.to_pylist() for column in block.columns] == [[v] * 100 for v in record.values()]
    read_both_ways(text)


def test_values_keep_their_spelling_and_empty_ones_make_no_new_shape(read_both_ways):
    rng = random.Random(0)
    rows = [[rng.choice([*BARE, '""', '"2024-01-02"']) for _ in range(9)] for _ in range(200)]
    text = "".join(
        "{" + ",".join(f'"k{at}":{value}' for at, value in enumerate(row)) + "}\n" for row in rows
    )
    (block,) = blocks_of_text(text)
    cells = dict(zip(block.names, block.columns, strict=True))
    expected = [None if row[3] in ("null", '""') else row[3].strip('"') for row in rows]
    assert cells["k3"].to_pylist() == expected
    assert read_both_ways(text) > 0.9

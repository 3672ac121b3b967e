"""Each shortcut for long columns gives what a look at every cell gives."""

import decimal
import random
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from lakesift.audit.people import DistinctValues
from lakesift.detect.detectors.rules import may_match
from lakesift.detect.evidence.hit_counts import HitCounts, HitKind, Place
from lakesift.detect.identifiers.fields import fields, is_blank
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.scanning import fold
from lakesift.detect.tables import selecting
from lakesift.detect.tables.cells import cells_of
from lakesift.settings.detection import Detection

ODD = [
    *("", None, " ", "n/a", "(unknown)", "--", "<none>", "Keine Angabe", "prefer not to", "王伟"),
    *("1 Jan", "1980", "3 May\n1975", "info@roth.example", "Zoë Weiß", " A_B ", "a\tb", "10.0.0.1"),
]
USUAL = {
    "email": lambda n: f"Ida.Roth{n}@web.de",
    "phone": lambda n: f"+49 171 {5550000 + n}",
    "birth-date": lambda n: f"{n % 28 + 1} March {1900 + n // 28}",
    "ip-address": lambda n: f"84.1.{n // 200}.{n % 200}",
}


def mixed(kind, share, rows=2000):
    rng = random.Random(share)
    odd = [value for value in ODD if share != 0.004 or (value or "").isascii()]
    return [rng.choice(odd) if rng.random() < share else USUAL[kind](n) for n in range(rows)]


@pytest.mark.parametrize("share", [0, 0.003, 0.004, 0.3])
@pytest.mark.parametrize("kind", USUAL)
def test_one_pass_over_a_column_finds_what_a_test_of_each_value_does(kind, share):
    cells = cells_of(pa.array(mixed(kind, share)))
    values = cells.take(np.arange(len(cells)))
    folded = list(map(fold, values))
    for scanner in (fields()[other].shape for other in (*USUAL, "card")):
        for where, test in (("whole", scanner.fits), ("anywhere", scanner.occurs)):
            assert cells.matching(scanner, where).tolist() == list(map(test, folded))
    roles = cells.matching(selecting._role_mailbox(), "start")
    assert roles.tolist() == [value.startswith("info@") for value in values]
    assert selecting.given(cells).tolist() == [not is_blank(value) for value in values]
    assert cells.words.tolist() == [value.count(" ") + bool(value) for value in values]


def test_whatever_a_rule_finds_is_suspected_from_its_shape():
    finder, found = IdentifierFinder(Detection()), 0
    for line in (Path(__file__).parent / "identifier_cases.txt").read_text("utf-8").splitlines():
        for text in filter(finder.find, {line, *re.split(r"[][{}|\t]", line)}):
            found += 1
            assert may_match(re.sub("[1-9]", "0", text)), text
    assert found > 150
    assert not may_match("SKU-00000\n\nWH-00")


def test_no_shape_can_run_from_one_cell_into_the_next():
    for field in fields().values():
        assert not field.shape or not re.search(r"\\[sDW]|\[\^|\(\?s", field.shape.pattern)


def test_a_rare_repeat_is_counted_where_it_first_stands():
    values = [f"value {n}" for n in range(5000)]
    values[4001] = values[17]
    cells = cells_of(pa.array(values))
    assert (len(cells), cells.counts[17], cells.counts[4001]) == (5000, 2, 0)
    assert cells.values_in(np.arange(5000) == 4001).nonzero()[0].tolist() == [17]


def test_the_rules_for_text_find_nothing_in_long_counts():
    rng = random.Random(0)
    numbers = [rng.randrange(10 ** (n - 1), 10**n) for n in (9, 10, 11, 12) for _ in range(500)]
    numbers += [rng.randrange(10**n, 2 * 10**n) for n in (12, 15, 18) for _ in range(500)]
    assert selecting.is_figures(pa.array(numbers))
    finder = IdentifierFinder(Detection())
    assert not [number for number in numbers if finder.find(str(number))]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (7, 4539578763621486),
        (0.5, 4539578763621486.0),
        (decimal.Decimal(7), decimal.Decimal(4539578763621486)),
        ("1234", "01715550123"),
        ("1.25", "8.8.4.4"),
        ("2024-01-31", "0171-55501"),
        ("1234567890", "0171555012"),
    ],
)
def test_one_cell_that_is_no_figure_has_its_column_searched(usual, other):
    column = [usual] * 1000 + [None]
    assert selecting.is_figures(pa.array(column))
    column[777] = other
    assert not selecting.is_figures(pa.array(column))


def test_sketches_keep_their_hashes():
    (sketch := DistinctValues()).add(pa.array([" Ida@Web.de", "ZOË", None, "17"]), bytes(range(16)))
    assert sketch.encoded() == "hcUPtUOup+KSUJg65"


def test_cells_count_as_if_added_one_by_one():
    rng, source = np.random.default_rng(0), HitKind("name", "person", "test", True, True)
    together, singly = HitCounts(3), HitCounts(3)
    for score in (0.6, 0.6, 0.3, 0.9, 0.9, 0.7):
        lines = np.unique(rng.integers(1, 40, rng.choice([2, 8, 400])))
        together.add_cells(source, Place(position=1), score, lines)
        for line in lines.tolist():
            singly.add(source, Place(position=1), score, line, line)
        assert together == singly


@pytest.mark.parametrize("rows", [5, 900])
@pytest.mark.parametrize("usual", ["{}", "${},000"])
def test_a_bound_or_an_amount_is_no_placeholder(usual, rows):
    amounts, blanks = ["<40", "< 0.5", "<=7", "$9.50"], ["<none>", "<1st name>", "$1", "${pay}"]
    column = [*(usual.format(n) for n in range(rows)), *amounts, *blanks * 2]
    cells = cells_of(pa.array(column))
    assert cells.rows(selecting.given(cells)).tolist() == [value not in blanks for value in column]


def test_a_rare_placeholder_is_one_wherever_it_stands():
    column = ["n/a" if n % 300 == 7 else f"{n}.5" for n in range(30_000)]
    cells = cells_of(pa.array(column))
    assert len(cells) == len(column)
    assert selecting.given(cells).tolist() == [value != "n/a" for value in column]

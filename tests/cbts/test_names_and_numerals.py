"""Columns' names, and numbers written as text."""

import random
import re

import pytest

from lakesift import UsageError
from lakesift.cbts.numerals import PATTERNS, Shape, settle_mark
from lakesift.cbts.roles import assign_roles
from lakesift.cbts.writing import distinct_names

NAMES = ["Id", "Salary", "Sc.Var.Max", "Sc.Var.max", "weight, kg", "Größe", "x", "x"]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("salary", {1}),
        ("Id, Salary,", {0, 1}),
        (["Sc.Var.max"], {3}),
        ("sc.var.max", {2, 3}),
        (["weight, kg", "GRO\u0308SSE"], {4, 5}),
        ("x", {6, 7}),
    ],
)
def test_names_are_found(wanted, found):
    assert assign_roles(NAMES, wanted).private == found


@pytest.mark.parametrize("role", ["private", "keep", "drop", "label"])
def test_an_unknown_column_is_refused_with_the_nearest_name(role):
    with pytest.raises(UsageError, match=r"no column 'Salery'.*nearest name is 'Salary'"):
        assign_roles(NAMES, **{role: "Salery"})


def test_a_private_column_cannot_pass_through():
    for other in ({"keep": "salary"}, {"label": "Salary"}):
        with pytest.raises(UsageError, match="'Salary' cannot be private"):
            assign_roles(NAMES, "Salary", **other)


def test_names_are_made_distinct_with_the_fewest_changes():
    assert distinct_names(["a", "A", "a_2", "b"]) == ["a", "A_3", "a_2", "b"]
    rng = random.Random(0)
    for _ in range(200):
        names = rng.choices(["a", "A", "a_2", "A_2", "a_3", "a_2_2"], k=6)
        assert len({name.lower() for name in distinct_names(names)}) == 6


def shape_of(*cells):
    shape = Shape.EMPTY
    for cell in cells:
        fitting = (kind for kind, pattern in PATTERNS.items() if re.fullmatch(pattern, cell))
        shape |= next(fitting, Shape.TEXT)
    return shape


@pytest.mark.parametrize(
    ("shape", "cells"),
    [
        (Shape.WHOLE, ["0", "-17", "123456789012345"]),
        (Shape.EITHER, ["1.234", "-52,000"]),
        (Shape.POINT, ["0.123", ".5", "5.", "1,234.5", "1,234,567", "1.5e-3", "1'234.50"]),
        (Shape.COMMA, ["0,123", "1,5", "1.234,5", "1.234.567", "1 234,5", "1234,567"]),
        (Shape.EMPTY, ["", "NA", "n/a", "NaN", "NULL", "?", "-", "\\N"]),
        (Shape.CODE, ["01234", "+4930555", "4111111111111111"]),
        (Shape.TEXT, ["1.2.2020", "038.9", "555 123 456", "1,2,3", "5 kg", "1d", "٣"]),
    ],
)
def test_shapes(shape, cells):
    assert {cell: shape_of(cell) for cell in cells} == dict.fromkeys(cells, shape)


def test_any_float_is_a_number_under_its_own_mark():
    rng = random.Random(0)
    for _ in range(500):
        value = rng.gauss(0, 1) * 10 ** rng.randint(-9, 11)
        text = format(value, rng.choice(["", ".2f", ",.1f", ",.0f", ".3e"]))
        assert not shape_of(text) & (Shape.TEXT | Shape.CODE | Shape.COMMA), text
        swapped = text.translate(str.maketrans(".,", ",."))
        assert not shape_of(swapped) & (Shape.TEXT | Shape.CODE | Shape.POINT), swapped


def test_one_column_shows_the_mark_for_the_others():
    shapes = {0: shape_of("52.000"), 1: shape_of("1,5"), 2: shape_of("1.5", "text")}
    numerals = settle_mark(shapes, None, likely=".")
    assert (numerals.mark, numerals.guessed) == (",", False)
    assert settle_mark({0: shapes[0]}, None, likely=",").guessed
    assert settle_mark(shapes, ".", likely=",").mark == "."
    assert not settle_mark({0: shape_of("1.5", "1,5")}, None, ".").are_numbers(0)

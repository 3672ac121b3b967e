"""Lines that differ only in their numbers. All texts are model-written, and all people invented."""

import random
import re
from pathlib import Path

import pytest

import lakesift
from lakesift import Settings
from lakesift.detect.identifiers import page
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.text.normalise import normalise
from lakesift.detect.text.shapes import shapes_of
from lakesift.settings.detection import Detection

FINDER = IdentifierFinder(Detection())
CASES = [
    normalise(re.sub("[«»]", "", line.partition(" :: ")[2]).replace("\\n", "\n"))
    for line in Path(__file__).with_name("identifier_cases.txt").read_text("utf-8").splitlines()
    if " :: " in line and line[0] != "#"
]


def log(inserted=None, count=600, stamp="2025-03-04 10:{:02}:{:02} INFO "):
    """`inserted` has messages by their line."""
    draw, lines = random.Random(0), []
    for line in range(1, count + 1):
        usual = [f"task {draw.getrandbits(48):012x} done", f"sent {draw.randrange(9999)} bytes"]
        message = (inserted or {}).get(line) or draw.choice(usual)
        lines.append(stamp.format(line // 60 % 60, line % 60) + message + "\n")
    return "".join(lines)


def verdict(text, **settings):
    assert shapes_of(normalise(text)), "nothing repeats"
    return lakesift.classify([text], settings=Settings(**settings))[0]


def lines_of(found, tag):
    return sorted(finding.line_start for finding in found.findings if finding.tag == tag)


@pytest.mark.parametrize("seed", range(6))
def test_the_rules_find_the_same_behind_lines_of_the_same_shape(seed, monkeypatch):
    draw, messages = random.Random(seed), []
    for case in draw.sample(CASES, 60):
        messages += [re.sub(r"\d", lambda _: draw.choice("0123456789"), case) for _ in range(4)]
        messages.append(case)
    text = log({3 * at + 1: message for at, message in enumerate(messages)}, 1000)
    assert shapes_of(text)
    found = FINDER.find(text)
    monkeypatch.setattr(page, "shapes_of", lambda _: None)
    assert len(found) > 40
    assert found == FINDER.find(text)


@pytest.mark.parametrize(
    ("harmless", "personal", "tag"),
    [
        ("paid with 4539148803436468", "paid with 4539148803436467", "id-number"),
        ("login from client 10.14.22.108", "login from client 84.14.22.108", "online-id"),
        ("call +49 000 0000000", "call +49 171 5550123", "phone"),
    ],
)
def test_one_identifier_is_found_after_its_harmless_twins(harmless, personal, tag):
    found = verdict(log({7: harmless, 90: harmless, 411: personal}))
    assert (found.tier, lines_of(found, tag)) == ("personal", [411])


@pytest.mark.parametrize("stamp", ["2025-03-04 10:{:02}:{:02} INFO ", "1741{:02}{:02} größe -- "])
def test_each_repeat_of_a_name_is_counted_on_its_own_line(stamp):
    lines = [5, 77, 300, 599]
    found = verdict(log({n: f"Ida Roth opened ticket {n}" for n in lines}, 900, stamp))
    assert (found.tag_counts, lines_of(found, "name")) == ({"name": 4}, lines)
    assert found.flagged_lines == 4


def test_hashes_share_a_shape_but_not_with_a_number_that_has_letters():
    values = ["3fa85f6457174562b3fc2c", "c0ffee00123456789abcde", "de89370400440532013000"]
    shapes = shapes_of(log({line: f"ref {value}" for line, value in enumerate(values, 1)}))
    assert shapes.shape_of[:3].tolist() == [0, 0, 1]


def test_a_fact_is_found_in_one_line_of_many():
    found = verdict(log({333: "note 12: Ida Roth was diagnosed with breast cancer last week"}))
    assert (found.tier, lines_of(found, "health")) == ("sensitive", [333])


def test_a_repeated_address_counts_only_near_a_person():
    address = "parcel for Lindenstraße {}, 24103 Kiel"
    inserted = {line: address.format(line % 90 + 10) for line in (20, 200, 402)}
    found = verdict(log(inserted | {400: "signed by ida.roth@nordtal.de"}))
    assert lines_of(found, "location") == [402]


def test_an_allowed_login_does_not_stand_in_for_one_with_other_digits():
    text = log({10: "session of user ida.roth1 ended", 20: "session of user ida.roth2 ended"})
    found = verdict(text, detection={"allow": ["ida.roth1"]})
    assert lines_of(found, "online-id") == [20]


def test_a_label_stays_with_the_line_below_it_in_a_list_of_forms():
    form = "Form {0} of 04.03.2025, 10:15\nName: Ida Roth\nReligion:\n{1}\n\n"
    answers = ["not given"] * 300 + ["Roman Catholic"]
    found = verdict("".join(form.format(*each) for each in enumerate(answers, 1000)))
    assert found.tier == "sensitive"
    assert 5 * 300 + 3 in lines_of(found, "religion")


def test_only_the_first_hop_of_each_mail_identifies():
    hop = "Received: from host{0} ([84.14.22.{0}])\n\tby relay with SMTP; 4 Mar 2025 10:15:00\n"
    text = "".join(hop.format(n) + hop.format(n + 1) + "Subject: 7\n\n" for n in range(100, 250))
    assert shapes_of(text)
    assert [match.identifies for match in FINDER.find(text)] == [False, True] * 150


@pytest.mark.parametrize("case", [case for case in CASES if "\n" in case])
def test_a_wrapped_value_is_found_though_each_of_its_lines_came_before(case, monkeypatch):
    apart = {5 * at: line for at, line in enumerate(re.sub(r"\d", "0", case).split("\n"), 1)}
    text = log(apart | {500: case}, 1500, stamp="")
    assert shapes_of(text)
    found = FINDER.find(text)
    monkeypatch.setattr(page, "shapes_of", lambda _: None)
    assert found == FINDER.find(text)


def test_an_account_is_found_after_a_hash_in_its_place():
    found = verdict(log({7: "login username=1a2b3c4d", 411: "login username=ab12cd34"}))
    assert lines_of(found, "online-id") == [411]


def test_a_hash_that_ends_where_an_address_began_is_no_address():
    text = log({7: "pulled 3fa85f-84.14.22.108", 411: "pulled 3fa85f-ab.14.22.108"})
    assert shapes_of(text)
    assert not FINDER.find(text)

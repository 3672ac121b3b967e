import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lakesift.detect.networks.tfidf import Vocabulary, rolling_windows
from lakesift.detect.text.passages import MAX_PASSAGE, passage_starts, split_passages
from lakesift.detect.text.tokens import tokenise

seeded = settings(derandomize=True, max_examples=150, deadline=None)
PARTS = ["Weber", "und", " ", " ", "\n", "\n\n", ". ", "Dr. ", ":", "é", "3", "-", "😀", "x" * 170]
texts = st.lists(st.sampled_from(PARTS), max_size=60).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. We left.", ["It rained.", "We left."]),
        ("Ask Dr. Roth or J. Amsel. Thanks.", ["Ask Dr. Roth or J. Amsel.", "Thanks."]),
        ("Am 12. Mai kam sie z. B. Nr. 4 holen.", ["Am 12. Mai kam sie z. B. Nr. 4 holen."]),
        ("Diagnose:\nAsthma\nTherapie folgt", ["Diagnose: Asthma", "Therapie folgt"]),
        ("# Plan\n- **one**\n- two", ["Plan", "one", "two"]),
        (
            "The meeting with the new supplier in Leeds has been moved to\nFriday morning.",
            ["The meeting with the new supplier in Leeds has been moved to Friday morning."],
        ),
    ],
)
def test_passages_are_sentences_and_fields(text, expected):
    assert split_passages(text) == expected


def test_cells_of_a_column_are_never_joined():
    cell = "the parcel was left with the neighbour on the second floor and\n"
    assert passage_starts(cell * 2, wrapped=False) == [0, len(cell)]


@seeded
@given(texts, st.booleans())
def test_passages_cover_the_text_and_are_bounded(text, wrapped):
    starts = passage_starts(text, wrapped)
    lengths = np.diff([*starts, len(text)])
    assert starts[0] == 0
    assert lengths.max() <= MAX_PASSAGE
    assert lengths.min() > 0 or not text


@seeded
@given(texts)
def test_tokens_point_at_their_own_text(text):
    tokens = tokenise(text)
    spans = zip(tokens.starts, tokens.ends, strict=True)
    assert tokens.spelt() == [text[a:b].replace("3", "0") for a, b in spans]


@seeded
@given(st.text("aB0é_-./@\\ \t\n,中→😀", max_size=30))
def test_tokens_are_words_with_what_joins_them_or_single_marks(text):
    token = r"\w+(?:-\w+|[./@\\]{1,2}[a-z0]\w*)*|[^ \t]"
    assert tokenise(text).spelt() == re.findall(token, text)


@seeded
@given(st.lists(st.lists(st.integers(0, 9), max_size=5), min_size=1, max_size=9), st.integers(1, 5))
def test_a_window_counts_exactly_its_own_lines(lines, size):
    vocabulary = Vocabulary(np.array([1, 3, 5, 7], np.uint32), np.ones(4, np.float32))
    terms = np.array([term for line in lines for term in line], np.uint32)
    counts = vocabulary.count(terms, np.repeat(range(len(lines)), [*map(len, lines)]), len(lines))
    members, marks = rolling_windows(np.arange(len(lines))[:, None], size)
    windows = [lines[i : i + size] for i in range(max(1, len(lines) - size + 1))]
    expected = [[sum(line.count(term) for line in w) for term in (1, 3, 5, 7)] for w in windows]
    assert (members @ counts).toarray().tolist() == expected
    assert marks[:, 0].tolist() == [i + len(w) - 1 for i, w in enumerate(windows)]

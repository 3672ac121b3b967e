"""Which candidates go to BERT. All texts are model-written."""

import random
from dataclasses import replace

import numpy as np
import pytest

import lakesift
from lakesift import Settings
from lakesift.detect.cascade import Cascade
from lakesift.detect.classify import screen_text
from lakesift.detect.decide.decision import PRIOR_BLENDS, load_decision
from lakesift.detect.decide.questions import tipping_point
from lakesift.detect.evidence.hit_counts import Place
from lakesift.detect.networks.bert import GRAPH, Bert
from lakesift.detect.networks.understudy import load_understudy
from lakesift.detect.select.candidate_reasons import bert_budget_for
from lakesift.detect.select.candidates import Candidate, Presence
from lakesift.detect.select.triage import Triage
from lakesift.models.bundle import make_bundle, shipped_bundle
from lakesift.models.labels import LABELS
from lakesift.vocabulary import SENSITIVE_TAGS

NOBODY, PERHAPS, SURELY = Presence(False, False), Presence(True, False), Presence(True, True)
NOTE = (
    "Name: Henrike Dallmann\nPhone: +49 171 5550123\n"
    "She has had severe asthma since she was a child.\nShe is being treated for leukaemia.\n"
    "She takes insulin for her diabetes.\nShe was diagnosed with epilepsy in May.\n"
)


class Scripted:
    """An understudy that gives these logits, as the window model does too."""

    def __init__(self, rows):
        self.rows = np.array([[row.get(label, -9) for label in LABELS] for row in rows], np.float32)

    def logits(self, texts):
        return self.rows


def triage_of(understudy, moved=None):
    decision = replace(load_decision(shipped_bundle(), "standard"), blends=PRIOR_BLENDS)
    return Triage(understudy, "linked", decision, moved or {})


def asked(rows, who, most=8, passages=10, moved=None):
    understudy = Scripted(rows)
    candidates = [
        Candidate("x", 1, 1, Place(), logits, row.get("names", ()), ())
        for row, logits in zip(rows, understudy.rows, strict=True)
    ]
    texts = ["x" * row.get("length", 100) for row in rows]
    return triage_of(understudy, moved).sort(candidates, texts, who, passages, most)[0]


def fact(logit, tag="health"):
    return {tag: logit, "fact": logit, f"topic:{tag}": 6}


def name(score, logit):
    return {"names": [(score, 1, 1)], "named": logit}


@pytest.mark.parametrize(
    ("rows", "who", "expected"),
    [
        ([fact(5), fact(7), fact(6)], SURELY, [1]),
        ([fact(-7), fact(-6)], SURELY, []),
        ([fact(-1.4), fact(-3.5), fact(-1.2)], SURELY, [0, 2]),
        ([fact(7), fact(-2, "religion"), fact(-7, "religion")], SURELY, [0, 1]),
        ([fact(7), fact(-0.7), {"professional": 6}, {"social": -1}], SURELY, [0, 1, 3]),
        ([fact(0), {"topic:religion": 0.5}, {"topic:religion": -0.5}], NOBODY, [1]),
        ([{"topic:religion": 5}, {"topic:religion": 0}], NOBODY, []),
        ([name(0.9, 1), name(0.01, -6)], PERHAPS, [0]),
        ([name(0.9, 1), name(0.999, 6)], PERHAPS, []),
        ([name(0.9, 1), name(0.5, 0)], SURELY, [1]),
        ([{"social": -1.5, "length": 40}, {"professional": -1.5, "length": 400}], SURELY, [0]),
    ],
)
def test_bert_reads_what_is_in_doubt_and_the_fact_that_decides(rows, who, expected):
    assert asked(rows, who) == expected


@pytest.mark.parametrize(
    ("setting", "passages", "most"), [(1, 9, 2), (24, 9, 12), (24, 10**6, 16), (500, 10**6, 250)]
)
def test_what_bert_reads_is_bounded_and_has_the_likeliest_fact(setting, passages, most):
    rng = random.Random(most)
    logits = [rng.uniform(-2, 1) for _ in range(300)]
    rows = asked([fact(logit) for logit in logits], SURELY, bert_budget_for(passages, setting))
    assert len(rows) == most
    assert np.argmax(logits) in rows


def test_a_faint_fact_is_read_where_it_alone_could_tip_the_tier():
    assert asked([fact(-2.2)], SURELY, passages=1) == [0]
    assert asked([fact(-2.2)], SURELY, passages=100) == []


@pytest.mark.parametrize(
    ("row", "kind"), [({"nationality": -1.5}, "nationality"), (name(0.3, -1), "name")]
)
def test_what_a_user_has_made_sensitive_is_worth_reading_as_a_fact_is(row, kind):
    rows = [row | {"length": 390}]
    assert asked(rows, SURELY) == []
    assert asked(rows, SURELY, moved={kind: "sensitive"}) == [0]


def test_a_rule_for_a_path_moves_tiers_for_the_triage_too():
    moved = dict.fromkeys(SENSITIVE_TAGS, "personal")
    cascade = Cascade(shipped_bundle(), Settings(rules=[{"paths": ["**"], "tiers": moved}]))
    assert screen_text(cascade, NOTE).passages
    assert not screen_text(cascade.for_file("/lake/note.txt"), NOTE).passages


def test_many_doubtful_facts_are_no_reason_to_read_none():
    assert len(asked([fact(-0.5)] * 50, SURELY)) == 8


def test_the_tipping_point_is_where_the_question_reaches_the_chance():
    assert tipping_point([-2, 1], 0.5, 1) == pytest.approx(2, abs=0.11)
    assert tipping_point([-2, 1, 0, 0, 0, -1], 0.5, 20) == pytest.approx(5, abs=0.11)


def test_berts_answer_does_not_depend_on_the_batch():
    rng, words, bert = random.Random(0), NOTE.split(), Bert(shipped_bundle())
    texts = [" ".join(rng.choices(words, k=rng.randrange(12))) for _ in range(30)] + [NOTE * 3]
    alone = np.concatenate([bert.logits([text]) for text in texts])
    assert np.abs(bert.logits(texts) - alone).max() < 0.0011  # the last digit's rounding


def test_clear_facts_keep_their_findings_when_bert_reads_only_some():
    (verdict,) = lakesift.classify([NOTE])
    found = {f.line_start: f.detector for f in verdict.findings if f.tag == "health"}
    assert sorted(found) == [3, 4, 5, 6]
    assert {*found.values()} == {"bert", "understudy"}


def test_bert_settles_what_the_window_model_sees_and_the_understudy_does_not():
    window = np.array([4 if label == "topic:health" else -8 for label in LABELS], np.float32)
    candidates = [Candidate("x", 1, 1, Place(), logits, (), ()) for logits in (window - 5, window)]
    assert triage_of(Scripted([{}, {}])).sort(candidates, ["x", "x"], NOBODY, 2, 4)[0] == [1]


def test_an_understudy_of_another_bert_is_not_used():
    files = shipped_bundle().files
    other = make_bundle(files | {GRAPH: files[GRAPH] + b"\0"})
    screened = screen_text(Cascade(other, Settings()), NOTE)
    assert screened.guesses is None
    assert len(screened.passages) == len(screened.candidates) >= 4


def test_the_understudy_sees_nothing_of_the_next_passage():
    understudy, lines = load_understudy(shipped_bundle()), [*NOTE.splitlines(), "", "a"]
    alone = np.concatenate([understudy.logits([line]) for line in lines])
    assert np.abs(understudy.logits(lines) - alone).max() < 0.01

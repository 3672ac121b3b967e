"""The data that the shipped bundle is built from."""

import gzip
from pathlib import Path

import pytest

from lakesift.training.recipe.data import HELD_OUT, training_rows
from lakesift.words import TIERS

CORPUS = Path(__file__).parents[2] / "corpus"


@pytest.fixture
def corpus():
    pytest.importorskip("faker")
    from lakesift.training.recipe import corpus

    return corpus


def test_the_passages_parse(corpus):
    examples = corpus.read_passages(CORPUS / "passages")
    assert len(examples) > 2000 and all(example.text.strip() for example in examples)
    assert {example.language for example in examples} == {"en", "de", "fr", "es", "it", "nl"}
    names = [e.text[start:end] for e in examples for start, end in e.names]
    assert names and all(name and "{" not in name for name in names)


@pytest.mark.parametrize("folder", ["documents", "test"])
def test_the_documents_parse(corpus, folder):
    documents = corpus.read_documents(CORPUS / folder)
    assert {document.tier for document in documents} == {*TIERS}
    assert [d.id for d in documents if d.text.count("\n") != len(d.line_labels)] == []


@pytest.mark.parametrize("name", [*(f"train/{source}_all" for source in HELD_OUT), "eval_only/x"])
def test_the_recipe_refuses_held_out_sources(tmp_path, name):
    for own in (name, "train/allowed"):
        (tmp_path / own).parent.mkdir(exist_ok=True)
        (tmp_path / f"{own}.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}\n'))
    assert training_rows(tmp_path, "train/allowed") == [{"text": "a"}]
    for pattern in (name, "*/*"):
        with pytest.raises(ValueError, match="test data"):
            training_rows(tmp_path, pattern)

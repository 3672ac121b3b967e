"""A test module that needs the `train` extra skips itself without it."""

import io
import random

import pytest
from typer.testing import CliRunner

from lakesift.models.bundle import make_bundle, shipped_bundle
from support.labelled import GENRES, letter, tiny_bert, tiny_vocabulary


@pytest.fixture(scope="session")
def base():
    """The shipped bundle without its BERT, which these tests would only wait for."""
    files = shipped_bundle().files
    return make_bundle({name: files[name] for name in files if not name.startswith("bert/")})


@pytest.fixture(scope="session")
def bert_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-bert")
    tiny_bert(len(tiny_vocabulary())).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(tiny_vocabulary()) + "\n")
    return folder


@pytest.fixture(scope="session")
def sentencepiece():
    from sentencepiece import SentencePieceTrainer

    rng, model = random.Random(0), io.BytesIO()
    lines = [line for genre in [*GENRES] * 10 for line in letter(genre, rng).splitlines()]
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=120,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


@pytest.fixture
def run():
    """Runs the command in this process, and lets lakesift's own errors through."""
    from lakesift.cli.main import app

    return lambda *words: CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)

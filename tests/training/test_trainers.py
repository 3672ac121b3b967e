# ruff: noqa: E402
"""What torch learned is what a scan computes without it."""

import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import onnxruntime

from lakesift.detect.names.tagger import _tag
from lakesift.detect.names.word_model import NAME_WIDTH, WordModel
from lakesift.detect.networks.bert import Bert
from lakesift.detect.networks.tfidf import load_net, net_files
from lakesift.detect.networks.understudy import load_understudy
from lakesift.detect.text.tokens import spell, stand_in, tokenise
from lakesift.models.bundle import make_bundle, shipped_bundle
from lakesift.models.labels import LABELS, NAMED
from lakesift.models.pieces import SENTENCEPIECE, WORDPIECE, load_tokenizer
from lakesift.training.examples import Example
from lakesift.training.fitting.berts import hierarchical_graph
from lakesift.training.networks import tfidf, word_model
from lakesift.training.networks.encoder import MAX_PIECES, PassageModel
from lakesift.training.networks.graph_parts import pooled_vectors
from lakesift.training.networks.onnx_graph import bert_files, export_onnx
from lakesift.training.networks.understudy import train_understudy
from support.labelled import FAMILY, GIVEN, prose, tiny_bert, tiny_vocabulary

TEXTS = ["the pump", "the doctor and the valve and the tulip", "dough", "the seal", "cargo " * 200]


@pytest.fixture(params=[WORDPIECE, SENTENCEPIECE])
def assets(request, sentencepiece):
    wordpiece = "\n".join(tiny_vocabulary()).encode()
    return {request.param: wordpiece if request.param == WORDPIECE else sentencepiece}


def model_for(assets, labels):
    return PassageModel(tiny_bert(128, load_tokenizer(assets).pad), labels).eval()


@torch.no_grad()
def torch_logits(model, assets):
    encoded = map(torch.tensor, load_tokenizer(assets).encode(TEXTS, MAX_PIECES))
    pooled = [model(ids[None], torch.ones(1, len(ids)))[-1] for ids in encoded]
    return model.head(torch.cat(pooled)).numpy()


def test_the_graph_agrees_with_torch(assets):
    model = model_for(assets, len(LABELS))
    bert = Bert(make_bundle(bert_files(export_onnx(model, assets), LABELS, assets)))
    wanted = torch_logits(model, assets)
    assert wanted.std(axis=0).mean() > 0.15  # or any constant would pass
    assert np.abs(bert.logits(TEXTS) - wanted).max() < 0.06


def test_the_graph_depends_on_neither_batch_nor_padding(assets):
    tokenizer = load_tokenizer(assets)
    session = onnxruntime.InferenceSession(export_onnx(model_for(assets, 3), assets))

    def logits(rows):
        width = max(map(len, rows))
        ids = np.array([row + [tokenizer.pad] * (width - len(row)) for row in rows])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(["logits"], feed)[0]

    encoded = tokenizer.encode(TEXTS, MAX_PIECES)
    alone = np.concatenate([logits([row]) for row in encoded])
    assert np.abs(logits(encoded) - alone).max() < 0.005
    assert np.abs(logits([encoded[1], encoded[1][::-1]])[0] - alone[1]).max() < 1e-5


def test_the_hierarchical_graph_gives_the_likeliest_topic_the_binary_logit(assets):
    binary, classes = model_for(assets, 1), model_for(assets, 4)
    graph = hierarchical_graph(binary, classes, load_tokenizer(assets).pad)
    logits = Bert(make_bundle(bert_files(graph, LABELS[:4], assets))).logits(TEXTS)
    assert np.isnan(logits[:, 4:]).all()
    best, topics = logits[:, :4].max(axis=1), torch_logits(classes, assets)
    assert best == pytest.approx(torch_logits(binary, assets)[:, 0], abs=0.06)
    others = topics < topics.max(axis=1, keepdims=True) - 0.1
    assert others.any() and (logits[:, :4][others] < 0).all()


def test_the_tfidf_net_is_the_same_in_numpy_and_in_a_bundle(monkeypatch):
    rng, seen, fit_layers = np.random.default_rng(0), {}, tfidf.fit_layers

    def watched(x, *rest):
        seen.update(x=x, layers=fit_layers(x, *rest))
        return list(seen["layers"])

    monkeypatch.setattr(tfidf, "fit_layers", watched)
    classes = np.arange(90) % 3
    texts = [rng.integers(10 * c, 10 * c + 15, 12).astype(np.uint32) for c in classes]
    marks = rng.random((90, 2), np.float32)
    shape = tfidf.NetShape(components=8, epochs=30)
    net = tfidf.fit_net(texts, marks, np.eye(3)[classes], "abc", shape, exclusive=True)
    x = torch.from_numpy(seen["x"])
    for number, (weight, bias) in enumerate(seen["layers"]):
        x = (x.relu() if number else x) @ torch.from_numpy(weight) + torch.from_numpy(bias)
    stored = load_net(make_bundle(net_files(net, "net")), "net")
    for model, tolerance in ((net, 1e-3), (stored, 0.1)):
        logits = model.logits(tfidf.count_terms(model.vocabulary, texts), marks)
        assert np.abs(logits - x.numpy()).max() < tolerance
        assert (logits.argmax(axis=1) == classes).mean() > 0.95


def test_the_word_model_is_the_same_in_numpy(sentencepiece, monkeypatch):
    from sentencepiece import SentencePieceProcessor

    rng, examples, nets, weights = random.Random(0), [], [], word_model._weights
    for _ in range(128):
        name = f"{rng.choice(GIVEN)} {rng.choice(FAMILY)}"
        examples.append(Example(f"Ask {name} today.", {NAMED: 1.0}, ((4, 4 + len(name)),)))
        examples.append(Example(prose("pumps", rng, 1).strip(), {NAMED: 0.0}, ()))
    monkeypatch.setattr(word_model, "_weights", lambda net: nets.append(net) or weights(net))
    embeddings = np.random.default_rng(0).normal(size=(128, 16)).astype(np.float32)
    files = word_model.train_word_model(examples, embeddings, sentencepiece, {"anna": 1}, epochs=15)
    text = "Check the pump and the seal. Ask Anna Novak today. The valve needs a new shaft."
    model = WordModel(make_bundle(files))
    words, tokens = model.read(text), [stand_in(token) for token in tokenise(text).spelt()]
    spelled = spell(tokens, SentencePieceProcessor(model_proto=sentencepiece), {"anna": 1})
    monkeypatch.setattr(torch, "rand", torch.ones)  # withhold nothing, as a scan does not
    with torch.no_grad():
        arrays = spelled.title_pieces, spelled.lower_pieces, spelled.features
        vectors = nets[0].words(*map(torch.from_numpy, arrays))
        wanted = nets[0].names(vectors[:, :NAME_WIDTH]).numpy()
    ours = np.hstack([words.name_vectors, words.cues])[words.index]
    assert np.abs(ours - vectors.numpy()).max() < 0.02 * vectors.abs().max()
    places = np.array([tokens.index(token) for token in ("Anna", "Novak", "today", "valve")])
    logits = _tag(words, places, model.weights, np.matmul)
    assert logits == pytest.approx(wanted[places], abs=0.1, rel=0.02)
    assert (logits > 0).tolist() == [True, True, False, False]


def test_an_understudy_learns_berts_answers_and_gives_them_in_numpy():
    texts = ["She has asthma.", "He is a Buddhist.", "The pump is checked.", "Dear Ida Roth,"]
    bundle = shipped_bundle()
    files = train_understudy(bundle, texts, pooled_vectors(bundle, texts), epochs=400)
    guesses = load_understudy(make_bundle(bundle.files | files)).logits(texts)
    answers = Bert(bundle).logits(texts)
    assert np.abs(guesses - answers).mean() < 0.3 < np.abs(answers - answers.mean(axis=0)).mean()

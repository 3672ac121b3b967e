"""Trains the word model and the name tagger on top of a BERT's frozen piece embeddings."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch import nn
from torch.nn import functional

from lakesift.detect.names import word_model
from lakesift.detect.names.tagger import REACH
from lakesift.detect.names.word_model import CUE_WIDTH, NAME_WIDTH
from lakesift.detect.text.tokens import LEXICON_COLUMNS, SPELLING_WIDTH, spell, stand_in, tokenise
from lakesift.models.bundle import array_bytes
from lakesift.models.labels import COLUMN, LABELS, NAMED
from lakesift.training.examples import Example, target_matrix
from lakesift.training.networks.encoder import masked_loss

log = logging.getLogger(__name__)
_PIECE_WIDTH, _HIDDEN, _CONTEXT, _BATCH = 80, 192, 96, 128


@dataclass(frozen=True)
class _Tokens:
    words: np.ndarray
    is_name: np.ndarray  # NaN where unknown


class _WordNetwork(nn.Module):
    """The torch twin of `WordModel` and `name_logits`."""

    def __init__(self, embeddings: np.ndarray) -> None:
        super().__init__()
        table = torch.from_numpy(embeddings)
        self.embeddings = (table - table.mean(0)) / table.std()
        self.project = nn.Linear(table.shape[1], _PIECE_WIDTH, bias=False)
        self.word1 = nn.Linear(4 * _PIECE_WIDTH + SPELLING_WIDTH, _HIDDEN)
        self.word2 = nn.Linear(_HIDDEN, NAME_WIDTH + CUE_WIDTH)
        self.name1 = nn.Linear((2 * REACH + 1) * NAME_WIDTH, _CONTEXT)
        self.name2 = nn.Linear(_CONTEXT, 1)
        self.passage = nn.Sequential(
            nn.Linear(CUE_WIDTH, 96), nn.ReLU(), nn.Linear(96, len(LABELS))
        )

    def words(
        self, title: torch.Tensor, lower: torch.Tensor, spelling: torch.Tensor
    ) -> torch.Tensor:
        used, places = torch.unique(torch.stack([title, lower]), return_inverse=True)
        table = self.project(self.embeddings[used]) * (used > 0)[:, None]
        counts = [(ids > 0).sum(1, keepdim=True) for ids in (title, lower)]
        sums = [functional.embedding_bag(ids, table, mode="sum") for ids in places]
        ends = [places[0][:, 0], places[0].gather(1, counts[0] - 1)[:, 0]]
        x = torch.cat(
            [table.index_select(0, end) for end in ends]
            + [total / count.sqrt() for total, count in zip(sums, counts, strict=True)],
            dim=1,
        )
        # Real names are often in no list and in no vocabulary, so each is sometimes withheld.
        x = x * (torch.rand(len(x), 1) > 0.03)
        spelling = spelling.clone()
        spelling[:, LEXICON_COLUMNS.start : LEXICON_COLUMNS.start + 2] *= (
            torch.rand(len(x), 1) > 0.35
        )
        return self.word2(self.word1(torch.cat([x, spelling], dim=1)).relu())

    def names(self, vectors: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(vectors, (0, 0, REACH, REACH))
        windows = torch.cat([padded[i : i + len(vectors)] for i in range(2 * REACH + 1)], dim=1)
        return self.name2(self.name1(windows).relu())[:, 0]


def train_word_model(
    examples: Sequence[Example],
    embeddings: np.ndarray,
    pieces: bytes,
    lexicon: Mapping[str, int],
    epochs: int = 4,
) -> dict[str, bytes]:
    """The bundle's `words/` files."""
    torch.manual_seed(0)
    rng, vocabulary = random.Random(0), {"\n": 0}
    tokens = [_tokens(example, vocabulary, rng) for example in examples]
    targets = torch.from_numpy(target_matrix(examples))
    spellings = spell(list(vocabulary), SentencePieceProcessor(model_proto=pieces), lexicon)
    inputs = [
        torch.from_numpy(array)
        for array in (spellings.title_pieces, spellings.lower_pieces, spellings.features)
    ]
    net = _WordNetwork(embeddings)
    steps = epochs * -(-len(tokens) // _BATCH)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.08, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    for epoch in range(epochs):
        order, losses = rng.sample(range(len(tokens)), len(tokens)), []
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            loss = _loss(net, inputs, [tokens[i] for i in batch], targets[batch])
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            losses.append(loss.item())
        log.info("word model: epoch %d, loss %.3f", epoch + 1, np.mean(losses))
    return {
        word_model.PIECES: pieces,
        word_model.LEXICON: "".join(f"{w}\t{b}\n" for w, b in sorted(lexicon.items())).encode(),
        word_model.WEIGHTS: array_bytes(_weights(net)),
    }


def _tokens(example: Example, vocabulary: dict[str, int], rng: random.Random) -> _Tokens:
    tokens = tokenise(example.text)
    found, starts, ends = tokens.spelt(), tokens.starts, tokens.ends
    is_name = np.full(len(found), np.nan if example.names is None else 0.0, np.float32)
    for start, end in example.names or ():
        is_name[(starts < end) & (ends > start)] = 1
    is_name[[i for i, token in enumerate(found) if not token[0].isalpha()]] = 0
    # In a batch, one passage follows the other as in a document: on the same line, or a later one.
    breaks = rng.choice((0, 1, 1, 2) if example.text.endswith((".", "!", "?")) else (1, 1, 2, 4))
    words = [vocabulary.setdefault(stand_in(token), len(vocabulary)) for token in found]
    return _Tokens(np.array(words + [0] * breaks, np.int64), np.pad(is_name, (0, breaks)))


def _loss(
    net: _WordNetwork, inputs: list[torch.Tensor], batch: list[_Tokens], targets: torch.Tensor
) -> torch.Tensor:
    used, places = np.unique(np.concatenate([t.words for t in batch]), return_inverse=True)
    vectors = net.words(*(table[used] for table in inputs)).index_select(
        0, torch.from_numpy(places)
    )
    lengths = torch.tensor([len(t.words) for t in batch])
    logits = net.names(vectors[:, :NAME_WIDTH])
    is_name = torch.from_numpy(np.concatenate([t.is_name for t in batch]))
    by_token = masked_loss(logits[None], is_name[None]) / len(batch)
    # Where only the passage is labelled, its likeliest name must agree.
    best = _greatest(logits[:, None], lengths)
    by_passage = masked_loss(best, targets[:, COLUMN[NAMED], None])
    cues = _greatest(vectors[:, NAME_WIDTH:], lengths)
    return by_token + by_passage + masked_loss(net.passage(cues), targets)


def _greatest(values: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
    """Each passage's maximum. torch.segment_reduce gives wrong gradients where values tie."""
    owners = torch.repeat_interleave(lengths)[:, None].expand_as(values)
    empty = values.new_zeros(len(lengths), values.shape[1])
    return empty.scatter_reduce(0, owners, values, "amax", include_self=False)


def _weights(net: _WordNetwork) -> dict[str, np.ndarray]:
    table = net.project(net.embeddings).detach().numpy()
    scales = np.abs(table).max(axis=1) / 127
    layers = {k: v.numpy() for k, v in net.state_dict().items() if k.startswith(("word", "name"))}
    return layers | {
        "pieces": np.round(table / scales[:, None]).astype(np.int8),
        "piece_scales": scales,
    }

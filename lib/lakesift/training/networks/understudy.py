"""Trains an understudy for a bundle's BERT, from what that says of many passages."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lakesift.detect.networks import understudy
from lakesift.detect.networks.bert import PieceEncoder
from lakesift.models.bundle import Bundle, array_bytes, json_bytes
from lakesift.models.labels import LABELS
from lakesift.training.networks.graph_parts import weights_of

log = logging.getLogger(__name__)
_PIECE_WIDTH, _WIDTH, _HIDDEN = 96, 128, 256
_IMITATED = 48  # principal components of BERT's pooled vector, which says more than its answers
_TEMPERATURE = 2.0  # so that the difference between "no" and "surely not" is learned too
_BATCH, _RATE = 128, 3e-3
_BLANKED = 0.03  # the share of pieces hidden in training


class _UnderstudyNet(nn.Module):
    """As `Understudy`, but its table of pieces is still a function of BERT's embeddings."""

    embeddings: torch.Tensor

    def __init__(self, embeddings: np.ndarray) -> None:
        super().__init__()
        width = embeddings.shape[1]
        self.embeddings = torch.from_numpy((embeddings - embeddings.mean(0)) / embeddings.std())
        self.projection = nn.Linear(width, _PIECE_WIDTH)
        self.bend = nn.Sequential(nn.Linear(width, 256), nn.ReLU(), nn.Linear(256, _PIECE_WIDTH))
        self.first, self.second = nn.Linear(3 * _PIECE_WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.context, self.hidden = nn.Linear(_WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _HIDDEN)
        self.head, self.imitation = nn.Linear(_HIDDEN, len(LABELS)), nn.Linear(_HIDDEN, _IMITATED)
        nn.init.constant_(self.head.bias, -5.0)  # most answers are no

    def table(self, ids: torch.Tensor) -> torch.Tensor:
        rows = self.embeddings[ids]
        return self.projection(rows) + self.bend(rows)

    def forward(self, encoded: Sequence[list[int]]) -> torch.Tensor:
        ids, _, lengths, inner = map(torch.from_numpy, understudy.packed(encoded))
        distinct, index = ids.unique(return_inverse=True)
        shown = inner * (torch.rand(len(ids)) >= _BLANKED * self.training)
        x = self.table(distinct).index_select(0, index) * shown[:, None]
        first = self.first(_taps(x, understudy.STRIDES[0])).relu() * inner[:, None]
        gist = _peaks(first, lengths)
        owners = torch.repeat_interleave(lengths)
        context = self.context(gist).index_select(0, owners)
        second = (self.second(_taps(first, understudy.STRIDES[1])) + context).relu()
        second = second * inner[:, None]
        mean = torch.zeros_like(gist).index_add(0, owners, second) / lengths[:, None]
        return self.hidden(torch.cat([gist, _peaks(second, lengths), mean], 1)).relu()


def _taps(x: torch.Tensor, stride: int) -> torch.Tensor:
    padded = functional.pad(x, (0, 0, stride, stride))
    return torch.cat([padded[: -2 * stride], x, padded[2 * stride :]], 1)


def _peaks(x: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
    """Each passage's maxima. Found apart from the gradient, this takes a fraction of the time."""
    ends = lengths.cumsum(0)[:, None]
    rows = torch.minimum(ends - lengths[:, None] + torch.arange(int(lengths.max())), ends - 1)
    with torch.no_grad():
        padded = x.index_select(0, rows.flatten()).view(*rows.shape, -1)
        best = rows.gather(1, padded.max(1).indices)
    return x.gather(0, best)


def train_understudy(
    bundle: Bundle, texts: Sequence[str], vectors: np.ndarray, epochs: int = 8
) -> dict[str, bytes]:
    """The files of `understudy/`. `vectors` are BERT's pooled ones, and it must have all LABELS."""
    torch.manual_seed(0)
    rng, weights = np.random.default_rng(0), weights_of(bundle)
    name = "body.embeddings.word_embeddings"
    net = _UnderstudyNet(weights[f"{name}.weight"] * weights[f"{name}.scale"])
    logits = torch.from_numpy(vectors @ weights["head.weight"].T + weights["head.bias"])
    wanted, components = (logits / _TEMPERATURE).sigmoid(), _components(vectors)
    encoded = PieceEncoder(bundle)(texts)
    batches = [batch for _ in range(epochs) for batch in _batches(len(encoded), rng)]
    optimiser = torch.optim.AdamW(net.parameters(), _RATE, weight_decay=0.05, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 200, 1 - step / len(batches))
    )
    losses = []
    for step, batch in enumerate(batches, 1):
        hidden = net([encoded[row] for row in batch])
        guesses = net.head(hidden) / _TEMPERATURE
        loss = functional.binary_cross_entropy_with_logits(guesses, wanted[batch]) * len(LABELS)
        losses.append(loss.item())
        (loss + functional.mse_loss(net.imitation(hidden), components[batch])).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        if step % 500 == 0:
            log.info("step %d of %d, loss %.4f", step, len(batches), np.mean(losses[-500:]))
    return {
        understudy.WEIGHTS: array_bytes(_arrays(net)),
        understudy.CONFIG: json_bytes({"bert": understudy.digest_of(bundle)}),
    }


def _components(vectors: np.ndarray) -> torch.Tensor:
    centred = vectors - vectors.mean(axis=0)
    components = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_IMITATED:]
    return torch.from_numpy(components / components.std())


def _batches(count: int, rng: np.random.Generator) -> list[np.ndarray]:
    order = rng.permutation(count)
    return [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]


@torch.no_grad()
def _arrays(net: _UnderstudyNet) -> dict[str, np.ndarray]:
    table = net.table(torch.arange(len(net.embeddings))).numpy()
    scales = np.abs(table).max(axis=1) / 127
    arrays = {"pieces": np.round(table / scales[:, None]).astype(np.int8), "piece_scales": scales}
    for name in ("first", "context", "second", "hidden", "head"):
        layer = getattr(net, name)
        arrays[f"{name}.weight"] = np.ascontiguousarray(layer.weight.numpy().T)
        arrays[f"{name}.bias"] = layer.bias.numpy()
    return arrays

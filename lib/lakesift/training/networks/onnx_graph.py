"""Writes a fine-tuned BERT as an ONNX graph with 8-bit weights.

The graph is built by hand, not traced, for three properties that exporters do not give:

- Activations are scaled token by token, so a passage's score does not depend on its batch.
- Weights use 7 bits, so processors without VNNI, which saturate at 8, give the same scores.
- The mask is derived from the ids, because Spark NLP's XLM-R path masks the wrong one.

ONNX Runtime's `SkipLayerNormalization` and `MultiHeadAttention` are slower here than plain nodes.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from lakesift.detect.networks import bert
from lakesift.models.bundle import json_bytes
from lakesift.models.pieces import load_tokenizer
from lakesift.training.networks.encoder import MAX_PIECES, PassageModel

_OPSET, _IR_VERSION = 17, 8  # old enough for the ONNX Runtime inside Spark NLP
_ORT = "com.microsoft"  # the domain of ONNX Runtime's own operators
_GELU_DIP = 0.17  # GELU never falls further below 0
# Padding has the key of a real piece, and so a share of e^-25 of that one's attention. A lower
# value would give denormal numbers, which are slow.
_MASKED = -25.0


class Graph:
    """Collects nodes. Calling it adds one and returns the name of its output."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def __call__(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, dtype: Any = np.float32, name: str | None = None) -> str:
        name = name or f"c{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def serialise(self, logits: str, labels: int) -> bytes:
        # Only the ids are used. Spark NLP feeds two or all three, depending on the annotator.
        inputs = ["input_ids", "attention_mask", "token_type_ids"]
        one_more_column = self.integers(0, 0, 0, 1)  # see bert.ZERO
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Pad", [logits, one_more_column], ["logits"])],
            "lakesift",
            [
                helper.make_tensor_value_info(n, TensorProto.INT64, ["batch", "pieces"])
                for n in inputs
            ],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", labels + 1])],
            self.weights,
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_ORT, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()


def export_onnx(model: PassageModel, assets: Mapping[str, bytes]) -> bytes:
    """`assets` holds the vocabulary's file."""
    graph = Graph()
    logits = add_model(graph, model, load_tokenizer(assets).pad)
    return graph.serialise(logits, model.head.out_features)


def bert_files(
    graph: bytes, labels: Sequence[str], assets: Mapping[str, bytes], lowercase: bool = False
) -> dict[str, bytes]:
    """The bundle's `bert/` folder."""
    return {
        bert.GRAPH: graph,
        bert.CONFIG: json_bytes({"lowercase": lowercase, "max_pieces": MAX_PIECES}),
        bert.LABEL_LIST: "\n".join([*labels, bert.ZERO]).encode(),
    } | {bert.ASSETS + name: data for name, data in assets.items()}


class _Rows:
    """A batch as one matrix with a row for each real piece. Only attention sees the padding."""

    def __init__(self, g: Graph, pad: int, heads: int, width: int) -> None:
        self._g, self._by_head = g, g.integers(-1, width // heads)
        self._joined = g.integers(-1, width)
        real = g("Not", g("Equal", "input_ids", g.constant(pad, np.int64)))
        cells = g("Transpose", g("NonZero", real))
        self.ids = g("GatherND", "input_ids", cells)
        self.places = g("Gather", cells, g.constant(1, np.int64), axis=1)

        # The row for each cell of the batch. Padding repeats the piece before it.
        counts = g("Cast", g("Reshape", real, g.integers(-1)), to=TensorProto.INT64)
        rows = g("Sub", g("CumSum", counts, g.constant(0, np.int64)), g.integers(1))
        self._rows = g("Reshape", rows, g("Shape", "input_ids"))
        count, each = g.integers(heads), np.arange(heads)
        firsts = g("Unsqueeze", g("Mul", self._rows, count), g.integers(1))
        self._to_heads = g("Add", firsts, g.constant(each[:, None], np.int64))
        passages, places = (g("Gather", cells, g.integers(i), axis=1) for i in (0, 1))
        blocks = g("Add", g("Mul", passages, count), g.constant(each, np.int64))
        self._from_heads = g("Add", g("Mul", blocks, g("Shape", "input_ids", start=1)), places)

        mask = g("Where", real, g.constant(0.0), g.constant(_MASKED))
        self.mask = g("Unsqueeze", mask, g.integers(1, 2))
        weights = g("Cast", real, to=TensorProto.FLOAT)
        shares = g("Div", weights, g("ReduceSum", weights, g.integers(1)))
        self._shares = g("Unsqueeze", shares, g.integers(1))

    def split(self, x: str) -> str:
        """To passages x heads x pieces x a head's width."""
        return self._g("Gather", self._g("Reshape", x, self._by_head), self._to_heads)

    def join(self, x: str) -> str:
        g = self._g
        rows = g("Gather", g("Reshape", x, self._by_head), self._from_heads)
        return g("Reshape", rows, self._joined)

    def means(self, x: str) -> str:
        """One row a passage."""
        g = self._g
        return g("Squeeze", g("MatMul", self._shares, g("Gather", x, self._rows)), g.integers(1))


def add_model(g: Graph, model: PassageModel, pad: int, prefix: str = "") -> str:
    """Add the model's nodes, with weights named as in its state dict, and return its logits."""
    names = {module: prefix + name for name, module in model.named_modules()}
    config, embeddings = model.body.config, model.body.embeddings
    heads, width = config.num_attention_heads, config.hidden_size
    rows, middle = _Rows(g, pad, heads, width), g.constant(128, np.uint8)
    middles = g("Expand", middle, g("Shape", rows.ids))
    tiny, step, flat = g.constant(1e-6), g.constant(1 / 127), g.integers(-1)

    def weight(module: nn.Module, part: str) -> str:
        return g.constant(_array(getattr(module, part)), name=f"{names[module]}.{part}")

    def norm(x: str, module: Any) -> str:
        scale, bias = weight(module, "weight"), weight(module, "bias")
        return g("LayerNormalization", x, scale, bias, epsilon=module.eps)

    def quantise(x: str, after_gelu: bool = False) -> tuple[str, str]:
        if after_gelu:
            peaks = g("Max", g("ReduceMax", x, axes=[-1]), g.constant(_GELU_DIP))
        else:
            peaks = g("ReduceMax", g("Abs", x), axes=[-1])
        peaks = g("Add", peaks, tiny)
        steps = g("Reshape", g("Mul", peaks, step), flat)
        return g("QuantizeLinear", x, steps, middles, axis=0), peaks

    def dense(x: tuple[str, str], module: Any, add: str = "Add") -> str:
        values, scales = _to_int8(_array(module.weight), 63)
        values_name = g.constant(values.T, np.int8, f"{names[module]}.weight")
        steps = g("Mul", g.constant(scales, name=f"{names[module]}.scale"), step)
        product = g("MatMulIntegerToFloat", x[0], values_name, x[1], steps, middle, domain=_ORT)
        return g(add, product, weight(module, "bias"))

    table, scales = _to_int8(_array(embeddings.word_embeddings.weight), 127)
    name = names[embeddings.word_embeddings]
    x = g("Gather", g.constant(table, np.int8, f"{name}.weight"), rows.ids)
    scale = g("Gather", g.constant(scales[:, None], name=f"{name}.scale"), rows.ids)
    x = g("Mul", g("Cast", x, to=TensorProto.FLOAT), scale)
    places = g("Gather", weight(embeddings.position_embeddings, "weight"), rows.places)
    kind = g("Gather", weight(embeddings.token_type_embeddings, "weight"), g.integers(0))
    x = norm(g("Add", x, g("Add", places, kind)), embeddings.LayerNorm)

    for layer in model.body.encoder.layer:
        attention, packed = layer.attention, quantise(x)
        query, key, value = (
            rows.split(dense(packed, module))
            for module in (attention.self.query, attention.self.key, attention.self.value)
        )
        scores = g("FusedMatMul", query, key, transB=1, alpha=(width // heads) ** -0.5, domain=_ORT)
        mixed = rows.join(g("MatMul", g("Softmax", g("Add", scores, rows.mask), axis=-1), value))
        x = g("Add", dense(quantise(mixed), attention.output.dense), x)
        x = norm(x, attention.output.LayerNorm)
        # The runtime would fuse `Add` and `Gelu` into `BiasGelu`, which is slower than the two.
        inner = g("Gelu", dense(quantise(x), layer.intermediate.dense, add="Sum"), domain=_ORT)
        x = g("Add", dense(quantise(inner, after_gelu=True), layer.output.dense), x)
        x = norm(x, layer.output.LayerNorm)

    head = weight(model.head, "weight"), weight(model.head, "bias")
    return g("Gemm", rows.means(x), *head, transB=1)


def _array(parameter: Any) -> np.ndarray:
    return parameter.detach().cpu().float().numpy()


def _to_int8(matrix: np.ndarray, peak: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `peak`, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / peak
    return np.round(matrix / scales[:, None]).astype(np.int8), scales

"""Looks inside a bundle's BERT: its weights, and the vectors that its last layer reads."""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import numpy_helper

from lakesift.detect.networks.bert import GRAPH, PieceEncoder, open_session, run_graph
from lakesift.models.bundle import Bundle


def weights_of(bundle: Bundle) -> dict[str, np.ndarray]:
    """By their names in the torch model. An 8-bit matrix comes with a `.scale`."""
    graph = onnx.load_from_string(bundle.files[GRAPH]).graph
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def pooled_vectors(bundle: Bundle, passages: Sequence[str]) -> np.ndarray:
    """The graph must have one last layer, called `head`."""
    model = onnx.load_from_string(bundle.files[GRAPH])
    pooled = next(node.input[0] for node in model.graph.node if "head.weight" in node.input)
    model.graph.output.add(name=pooled)
    session, encode = open_session(model.SerializeToString()), PieceEncoder(bundle)
    return run_graph(session, pooled, encode(passages), encode.pad)

"""The cascade's middle step: BERT in ONNX Runtime."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from lakesift.detect.networks.tfidf import columns_of
from lakesift.models.bundle import Bundle
from lakesift.models.labels import LABELS
from lakesift.models.pieces import load_tokenizer

# The folder is laid out as Spark NLP's `loadSavedModel` wants it.
GRAPH, CONFIG, ASSETS = "bert/model.onnx", "bert/config.json", "bert/assets/"
LABEL_LIST = f"{ASSETS}labels.txt"
# The graph's last logit is always 0. Spark NLP returns every label's score only as a softmax, and
# against this column the logits can be read back from that.
ZERO = "zero"
_BATCH_PIECES = 256  # more would only fall out of the processor's cache
_WIDTH_STEP = 8  # passages are padded to a multiple of this, so that a few can share a batch


class Bert:
    def __init__(self, bundle: Bundle) -> None:
        self._session, self._encode = open_session(bundle.files[GRAPH]), PieceEncoder(bundle)
        self._own, self._ours = columns_of(bundle.lines(LABEL_LIST), LABELS)

    def logits(self, passages: Sequence[str]) -> np.ndarray:
        """One row a passage and one column for each of LABELS; NaN for a label it does not have."""
        logits = run_graph(self._session, "logits", self._encode(passages), self._encode.pad)
        result = np.full((len(passages), len(LABELS)), np.nan, np.float32)
        result[:, self._ours] = logits[:, self._own].round(3)
        return result


class PieceEncoder:
    """From passages to the piece ids that the bundle's BERT reads."""

    def __init__(self, bundle: Bundle) -> None:
        config = bundle.json(CONFIG)
        assets = {name.removeprefix(ASSETS): data for name, data in bundle.files.items()}
        self._tokenizer = load_tokenizer(assets, config["lowercase"])
        self._max_pieces, self.pad = config["max_pieces"], self._tokenizer.pad

    def __call__(self, passages: Sequence[str]) -> list[list[int]]:
        return self._tokenizer.encode(passages, self._max_pieces)


def open_session(graph: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # a Spark task has one core
    options.enable_mem_pattern = False  # a plan for each shape of batch leaves the cache cold
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def run_graph(session: Any, output: str, encoded: Sequence[list[int]], pad: int) -> np.ndarray:
    """A row of this output for each passage. There must be at least one."""
    # A passage's own length decides its padding, so its score cannot depend on the others.
    by_width = defaultdict(list)
    for row, pieces in enumerate(encoded):
        by_width[len(pieces) + -len(pieces) % _WIDTH_STEP].append(row)
    inputs, order, results = [declared.name for declared in session.get_inputs()], [], []
    for width, rows in by_width.items():
        order += rows
        padded = [encoded[row] + [pad] * (width - len(encoded[row])) for row in rows]
        batches = min(len(rows), ceil(len(rows) * width / _BATCH_PIECES))
        for ids in np.array_split(np.array(padded, np.int64), batches):
            feed = {
                "input_ids": ids,
                "attention_mask": (ids != pad).astype(np.int64),
                "token_type_ids": np.zeros_like(ids),
            }
            results += session.run([output], {name: feed[name] for name in inputs})
    return np.concatenate(results)[np.argsort(order)]

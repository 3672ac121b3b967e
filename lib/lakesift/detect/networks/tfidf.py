"""TF-IDF, then PCA, then a feed-forward network: the model for windows and for documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from lakesift.detect.networks.exact import exact_product
from lakesift.detect.text.arrays import numbered
from lakesift.models.bundle import Bundle, array_bytes, json_bytes

WINDOWS, DOCUMENTS = "windows", "documents"  # the two folders of a bundle


@dataclass(frozen=True)
class Vocabulary:
    terms: np.ndarray  # sorted hashes
    idf: np.ndarray

    def look_up(self, terms: np.ndarray) -> np.ndarray:
        """Each term's column, or -1."""
        firsts, rows = numbered(terms)
        columns = np.minimum(np.searchsorted(self.terms, terms[firsts]), len(self.terms) - 1)
        return np.where(self.terms[columns] == terms[firsts], columns, -1)[rows]

    def count(self, terms: np.ndarray, rows: np.ndarray, height: int) -> csr_matrix:
        """Term counts, given the row that each token belongs to."""
        columns, width = self.look_up(terms), len(self.terms)
        cells, counts = np.unique((rows * width + columns)[columns >= 0], return_counts=True)
        offsets = np.searchsorted(cells, np.arange(height + 1) * width).astype(np.int32)
        parts = counts.astype(np.float32), (cells % width).astype(np.int32), offsets
        return csr_matrix(parts, shape=(height, width))

    def rows(self, terms: Sequence[np.ndarray], counts: Sequence[np.ndarray]) -> csr_matrix:
        """A row of counts for each text, given its distinct terms in order."""
        columns = self.look_up(np.concatenate(terms))
        known = np.flatnonzero(columns >= 0)
        offsets = np.searchsorted(known, np.cumsum([0, *map(len, terms)])).astype(np.int32)
        values = np.concatenate(counts)[known].astype(np.float32)
        parts = values, columns[known].astype(np.int32), offsets
        return csr_matrix(parts, shape=(len(terms), len(self.terms)))

    def weigh(self, counts: csr_matrix) -> csr_matrix:
        """Turn counts, in place, into sublinear TF-IDF rows of length 1."""
        values = (1 + np.log(counts.data)) * self.idf[counts.indices]
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        counts.data = (values / np.sqrt(np.bincount(rows, values**2))[rows]).astype(np.float32)
        return counts


@dataclass(frozen=True)
class TfidfNet:
    labels: tuple[str, ...]
    vocabulary: Vocabulary
    components: np.ndarray  # terms x components
    # The first layer reads the components and then the marks. Centring and scaling are in it.
    layers: tuple[tuple[np.ndarray, np.ndarray], ...]
    window_lines: tuple[int, ...] = (1,)  # the sizes of the rolling windows, in passages

    def logits(self, counts: csr_matrix, marks: np.ndarray) -> np.ndarray:
        x = np.hstack([self.vocabulary.weigh(counts) @ self.components, marks], dtype=np.float32)
        for weight, bias in self.layers[:-1]:
            x = np.maximum(exact_product(x, weight) + bias, 0)
        return exact_product(x, self.layers[-1][0]) + self.layers[-1][1]

    def rolling_logits(self, counts: csr_matrix, marks: np.ndarray) -> np.ndarray:
        """For each row of one text, the mean over all the windows that cover it."""
        totals, covering = np.zeros((len(marks), len(self.labels))), np.zeros((len(marks), 1))
        for size in self.window_lines:
            members, window_marks = rolling_windows(marks, size)
            totals += members.T @ self.logits(members @ counts, window_marks)
            covering += members.sum(axis=0).T
        return (totals / covering).astype(np.float32)


def rolling_windows(marks: np.ndarray, size: int) -> tuple[csr_matrix, np.ndarray]:
    """Which rows each window holds, and its marks. A text shorter than `size` is one window."""
    size = min(size, len(marks))
    rows = np.lib.stride_tricks.sliding_window_view(np.arange(len(marks)), size)
    parts = np.ones(rows.size, np.float32), rows.flatten(), np.arange(len(rows) + 1) * size
    return csr_matrix(parts, shape=(len(rows), len(marks))), marks[rows].max(axis=1)


def load_net(bundle: Bundle, folder: str) -> TfidfNet:
    config, arrays = bundle.json(f"{folder}/config.json"), bundle.arrays(f"{folder}/weights.npz")
    return TfidfNet(
        tuple(config["labels"]),
        Vocabulary(arrays["terms"], arrays["idf"]),
        np.ascontiguousarray(arrays["components"] * arrays["component_scales"][:, None]),
        tuple((arrays[f"weight{i}"], arrays[f"bias{i}"]) for i in range(config["layers"])),
        tuple(config["window_lines"]),
    )


def net_files(net: TfidfNet, folder: str) -> dict[str, bytes]:
    scales = np.maximum(np.abs(net.components).max(axis=1), 1e-12).astype(np.float32) / 127
    arrays = {
        "terms": net.vocabulary.terms,
        "idf": net.vocabulary.idf,
        "components": np.round(net.components / scales[:, None]).astype(np.int8),
        "component_scales": scales,
    }
    for index, (weight, bias) in enumerate(net.layers):
        arrays |= {f"weight{index}": weight, f"bias{index}": bias}
    config = {"labels": net.labels, "layers": len(net.layers), "window_lines": net.window_lines}
    return {
        f"{folder}/config.json": json_bytes(config),
        f"{folder}/weights.npz": array_bytes(arrays),
    }


def columns_of(labels: Sequence[str], wanted: Sequence[str]) -> tuple[list[int], list[int]]:
    """Where the labels that both have stand in each."""
    shared = [label for label in labels if label in wanted]
    return [labels.index(label) for label in shared], [wanted.index(label) for label in shared]

"""The word model: a vector for each distinct word, computed once and then looked up.

The first part of a vector feeds the name tagger; the rest are cues to what a passage is about.
"""

import zlib
from dataclasses import dataclass

import numpy as np
from sentencepiece import SentencePieceProcessor

from lakesift.detect.names.numbered import stands_for_name, stem_of
from lakesift.detect.names.word_kinds import kind_of
from lakesift.detect.networks.exact import exact_product
from lakesift.detect.text.tokens import CAPITALISED_CODE, Spellings, spell, stand_in, tokenise
from lakesift.models.bundle import Bundle

PIECES, LEXICON, WEIGHTS = "words/pieces.model", "words/lexicon.tsv", "words/weights.npz"
NAME_WIDTH, CUE_WIDTH = 32, 48
_CAPACITY = 400_000  # tokens remembered; a worker that lives for days must not grow
_AT_ONCE = 256  # words; their pieces fit the processor's cache


@dataclass(frozen=True, slots=True)
class Words:
    """A text's tokens. `index` leads from each token to its row in the other fields."""

    index: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    name_vectors: np.ndarray
    cues: np.ndarray
    kinds: np.ndarray
    terms: np.ndarray  # a hash of the lower-cased word, so that no bundle lists its users' words


class WordModel:
    def __init__(self, bundle: Bundle) -> None:
        self.weights = bundle.arrays(WEIGHTS)
        self._pieces = SentencePieceProcessor(model_proto=bundle.files[PIECES])
        entries = (line.split("\t") for line in bundle.lines(LEXICON))
        self._lexicon = {word: int(bits) for word, bits in entries}
        self._table = self.weights["pieces"] * self.weights["piece_scales"][:, None]
        self._table[0] = 0  # padding
        self._layers = [
            (self.weights[f"word{i}.weight"].T.astype(np.float64), self.weights[f"word{i}.bias"])
            for i in (1, 2)
        ]
        self._forget()

    def read(self, text: str) -> Words:
        tokens = tokenise(text)
        if len(self._rows) > _CAPACITY:
            self._forget()
        if new := {*tokens.distinct}.difference(self._rows):
            self._learn(new)
        rows = np.fromiter(map(self._rows.__getitem__, tokens.distinct), np.int64)[tokens.rows]
        for place in np.flatnonzero(rows == self._rows.get(CAPITALISED_CODE, -1)).tolist():
            if stem := self._stems.get(tokens.distinct[tokens.rows[place]]):
                first = max(0, place - 2)
                if stands_for_name(tokens.spelt(first, place + 3), place - first, self.lexicon):
                    rows[place] = self._rows[stem]
        return Words(rows, tokens.starts, tokens.ends, *self._columns)

    def lexicon(self, word: str) -> int:
        """What the lexicon knows of a word, as bits."""
        return self._lexicon.get(word.lower(), 0)

    def _forget(self) -> None:
        self._rows: dict[str, int] = {}
        self._words: list[str] = []
        self._stems: dict[str, str] = {}  # of the tokens that may be names with digits
        self._columns = [np.empty(0)] * 4  # as in Words, with room to grow
        self._learn({"\n"})  # row 0, which pads the tagger's window

    def _learn(self, tokens: set[str]) -> None:
        first = len(self._words)
        stems = {token: stem for token in tokens if (stem := stem_of(token))}
        self._stems |= stems
        for token in tokens.union(stems.values()):
            word = stand_in(token)
            if word not in self._rows:
                self._rows[word] = len(self._words)
                self._words.append(word)
            self._rows[token] = self._rows[word]
        if words := self._words[first:]:
            spellings = spell(words, self._pieces, self._lexicon)
            parts = (slice(start, start + _AT_ONCE) for start in range(0, len(words), _AT_ONCE))
            vectors = np.concatenate([self._encode(spellings, part) for part in parts])
            smalls = [word.lower() for word in words]
            known = [self._lexicon.get(small, 0) for small in smalls]
            fresh = (
                vectors[:, :NAME_WIDTH],
                vectors[:, NAME_WIDTH:],
                np.array(list(map(kind_of, words, known)), np.int32),
                np.array([zlib.crc32(small.encode()) for small in smalls], np.uint32),
            )
            self._columns = [_put(c, first, f) for c, f in zip(self._columns, fresh, strict=True)]

    def _encode(self, spellings: Spellings, part: slice) -> np.ndarray:
        title, lower = spellings.title_pieces[part], spellings.lower_pieces[part]
        last = title[np.arange(len(title)), np.count_nonzero(title, axis=1) - 1]
        ends = self._table[title[:, 0]], self._table[last]
        x = np.hstack([*ends, self._pooled(title), self._pooled(lower), spellings.features[part]])
        hidden = np.maximum(exact_product(x, self._layers[0][0]) + self._layers[0][1], 0)
        return exact_product(hidden, self._layers[1][0]) + self._layers[1][1]

    def _pooled(self, pieces: np.ndarray) -> np.ndarray:
        counts = np.count_nonzero(pieces, axis=1).astype(np.float32)
        return self._table.take(pieces.T, axis=0).sum(axis=0) / np.sqrt(counts)[:, None]


def _put(store: np.ndarray, start: int, rows: np.ndarray) -> np.ndarray:
    if start + len(rows) > len(store):
        grown = np.empty((2 * (start + len(rows)), *rows.shape[1:]), rows.dtype)
        if start:
            grown[:start] = store[:start]
        store = grown
    store[start : start + len(rows)] = rows
    return store

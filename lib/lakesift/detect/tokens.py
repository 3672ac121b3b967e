"""Splits text into words and marks, and describes a word by its spelling."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sentencepiece import SentencePieceProcessor

# A hyphenated word is one token, and so is a path, an address or a dotted name from code.
_TOKEN = re.compile(r"(\w+(?:-\w+|[./@\\]{1,2}[a-z0]\w*){0,12}|[^\w \t])")
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_NOT_A_WORD = re.compile(r"[0_./@\\]")
_LONGEST = 48

# What the lexicon knows of a lower-cased word, as bits.
GIVEN, FAMILY, ORDINARY, VERY_ORDINARY, NOUN = (1 << bit for bit in range(5))
_LEXICON_BITS = 5
_SHAPES = ("lower", "title", "upper", "initial", "mixed", "number", "code", "mark", "newline")
SPELLING_WIDTH = len(_SHAPES) + 3 + _LEXICON_BITS
LEXICON_COLUMNS = slice(SPELLING_WIDTH - _LEXICON_BITS, SPELLING_WIDTH)
MAX_WORD_PIECES = 6


@dataclass(frozen=True, slots=True)
class Spellings:
    """Words as the word model reads them. Piece ids are padded with zeros."""

    title_pieces: np.ndarray  # of the word with a capital first, however it was written
    lower_pieces: np.ndarray
    features: np.ndarray


def tokenise(text: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Tokens, with every digit as 0, and where each starts and ends."""
    parts = _TOKEN.split(text.encode("utf-8", "replace").translate(_ZEROED).decode())
    edges = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    return parts[1::2], edges[:-1:2], edges[1::2]


def stand_in(token: str) -> str:
    """The token itself, or one example of its kind where the spelling tells nothing."""
    if len(token) <= _LONGEST and (len(token) == 1 or not _NOT_A_WORD.search(token)):
        return token
    if token.isdigit():
        return token[:6]
    if "@" in token:
        return "a@a.de"
    if token[0] == "0":
        word = token.partition("-")[2]  # as in "54-year-old"
        return f"00-{word}" if word.replace("-", "").isalpha() and len(word) < 20 else "00.00"
    return "A00" if token[0].isupper() else "a.a"


def spell(
    words: Sequence[str], pieces: SentencePieceProcessor, lexicon: Mapping[str, int]
) -> Spellings:
    title, lower, features = [], [], []
    for word in words:
        small = word.lower()
        title.append(_piece_ids(pieces, small.title()))
        lower.append(_piece_ids(pieces, small))
        known = lexicon.get(small) or lexicon.get(small.rpartition("-")[2], 0)
        row = [0.0] * len(_SHAPES)
        row[_SHAPES.index(_shape(word))] = 1.0
        row += ("-" in word[1:], title[-1][1] == 0, min(len(word), 16) / 8)
        row += (known >> bit & 1 for bit in range(_LEXICON_BITS))
        features.append(row)
    return Spellings(np.array(title), np.array(lower), np.array(features, np.float32))


def _piece_ids(pieces: SentencePieceProcessor, word: str) -> list[int]:
    ids = [i + 1 if i else 3 for i in pieces.encode(word)] or [2]  # as in XLM-R; 2 is a line break
    if len(ids) > MAX_WORD_PIECES:  # a compound's meaning is at both of its ends
        return ids[: MAX_WORD_PIECES // 2] + ids[-MAX_WORD_PIECES // 2 :]
    return ids + [0] * (MAX_WORD_PIECES - len(ids))


def _shape(word: str) -> str:
    if word == "\n":
        return "newline"
    if word[0] == "0":
        return "number"
    if not word[0].isalpha():
        return "mark"
    if _NOT_A_WORD.search(word):
        return "code"
    if word.islower():
        return "lower"
    if word.isupper():
        return "initial" if len(word) == 1 else "upper"
    return "title" if word[0].isupper() else "mixed"

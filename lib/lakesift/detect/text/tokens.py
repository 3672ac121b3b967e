"""Splits text into words and marks, and describes a word by its spelling."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor

from lakesift.detect.text.arrays import ZEROED, code_points, numbered, slices_of

_WORD, _SMALL, _HYPHEN, _JOINS, _SPACE = (1 << bit for bit in range(5))
_TABLED = 0x2200  # Europe's scripts and punctuation
_NOT_A_WORD = re.compile(r"[0_./@\\]")
_LONGEST = 48
CAPITALISED_CODE = "A00"  # stands in for "B52", "Sheet1" and their like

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


class Tokens(NamedTuple):
    distinct: list[str]  # with every digit as 0
    rows: np.ndarray  # which of them each token is
    starts: np.ndarray
    ends: np.ndarray

    def spelt(self, first: int = 0, end: int | None = None) -> list[str]:
        return [self.distinct[row] for row in self.rows[first:end].tolist()]


def tokenise(text: str) -> Tokens:
    """A hyphenated word is one token, and so is a path, an address or a dotted name from code."""
    text = text.encode("utf-8", "replace").translate(ZEROED).decode()
    codes = code_points(text)
    sorts = np.concatenate([_MARGIN, _sorts(codes), _MARGIN])
    word, small, hyphen, joins = (sorts & sort > 0 for sort in (_WORD, _SMALL, _HYPHEN, _JOINS))
    joined = word[:-2] & (hyphen[1:-1] & word[2:] | joins[1:-1] & small[2:])
    doubled = word[:-3] & joins[1:-2] & joins[2:-1] & small[3:]
    word[1:-1] |= joined
    word[1:-2] |= doubled
    word[2:-1] |= doubled
    shown, goes_on = sorts[1:-1] != _SPACE, word[:-1] & word[1:]
    starts = np.flatnonzero(shown & ~goes_on[:-1])
    ends = np.flatnonzero(shown & ~goes_on[1:]) + 1
    bounds = np.concatenate([[0], np.cumsum(ends - starts)])
    firsts, rows = numbered(slices_of(codes.compress(shown), bounds))
    distinct = [
        text[a:b] for a, b in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    ]
    return Tokens(distinct, rows, starts, ends)


def _sort_of(code: int) -> int:
    character = chr(code)
    if character.isalnum() or character == "_":
        return _WORD | _SMALL * (character == "0" or "a" <= character <= "z")
    return (
        _HYPHEN * (character == "-")
        | _JOINS * (character in "./@\\")
        | _SPACE * (character in " \t")
    )


_SORTS = np.fromiter(map(_sort_of, range(_TABLED)), np.uint8)
_MARGIN = np.array([_SPACE], np.uint8)


def _sorts(codes: np.ndarray) -> np.ndarray:
    sorts = _SORTS.take(codes, mode="clip")
    if len(rare := np.flatnonzero(codes >= _TABLED)):
        distinct, rows = np.unique(codes[rare], return_inverse=True)
        sorts[rare] = np.fromiter(map(_sort_of, distinct.tolist()), np.uint8)[rows]
    return sorts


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
    return CAPITALISED_CODE if token[0].isupper() else "a.a"


def spell(
    words: Sequence[str], pieces: SentencePieceProcessor, lexicon: Mapping[str, int]
) -> Spellings:
    smalls = [word.lower() for word in words]
    title, lower = _piece_ids(pieces, [s.title() for s in smalls]), _piece_ids(pieces, smalls)
    known = np.array([lexicon.get(s) or lexicon.get(s.rpartition("-")[2], 0) for s in smalls])
    features = [
        np.eye(len(_SHAPES))[[_SHAPES.index(_shape(word)) for word in words]],
        ["-" in word[1:] for word in words],
        title[:, 1] == 0,
        np.minimum([len(word) for word in words], 16) / 8,
        known[:, None] >> np.arange(_LEXICON_BITS) & 1,
    ]
    return Spellings(title, lower, np.column_stack(features).astype(np.float32))


def _piece_ids(pieces: SentencePieceProcessor, words: list[str]) -> np.ndarray:
    half = MAX_WORD_PIECES // 2
    rows = [
        # A compound's meaning is at both of its ends. A line break has no piece, and becomes 1.
        ids[:half] + ids[-half:] if len(ids) > MAX_WORD_PIECES else ids or [1]
        for ids in pieces.encode(words, num_threads=1)
    ]
    ids = np.fromiter(chain.from_iterable(rows), np.int64)
    padded = np.zeros((len(rows), MAX_WORD_PIECES), np.int64)
    filled = np.arange(MAX_WORD_PIECES) < np.fromiter(map(len, rows), np.int64)[:, None]
    padded[filled] = np.where(ids, ids + 1, 3)  # as in XLM-R
    return padded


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

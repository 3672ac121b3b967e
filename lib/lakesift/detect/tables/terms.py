"""Splits headers and values into words, and those into the hashed terms that the model weighs."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

_CAMEL = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|[#%]")
_PATH_STEP = re.compile(r"(?<=\w)\.(?=[^\W\d]\w)")
_MARKS = re.compile("[\u0300-\u036f]")
_LONG_RUN = re.compile(r"(.)\1{4,}")
_LETTER_RUN = re.compile(r"([aA])\1+")
_SHAPES = dict.fromkeys(range(48, 58), "9") | {
    code: "A" if chr(code).isupper() else "a" for code in range(0x530) if chr(code).isalpha()
}
_ZEROED = str.maketrans("123456789", "0" * 9)  # no term tells digits apart
_LONGEST = 120  # characters of a header or a value


def words_of(text: str) -> list[str]:
    """In small letters, however the text joins them: `birthDate`, `BIRTH_DATE`, `Birth date`."""
    return _WORD.findall(_CAMEL.sub(" ", text[:_LONGEST]).lower())


def without_accents(word: str) -> str:
    return word if word.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", word))


def path_of(header: str) -> tuple[list[str], list[str]]:
    """The words of a dotted header's last step, and those of the steps before it."""
    *parents, own = _PATH_STEP.split(header[-_LONGEST:])
    return words_of(own), words_of(" ".join(parents))


def header_terms(header: str) -> list[str]:
    own, parents = (
        ["0" if word.isdigit() and len(word) > 2 else without_accents(word) for word in words]
        for words in path_of(header)
    )
    terms = [f"whole {''.join(own)}", *(f"last {word}" for word in own[-1:])]
    terms += [f"word {word}" for word in own] + [f"parent {word}" for word in parents]
    terms += [f"pair {first} {second}" for first, second in pairwise(parents[-1:] + own)]
    # Runs of letters carry a word over to its compounds, inflections and abbreviations.
    for word in own + parents[-2:]:
        marked = f"<{word}>"
        terms += [marked[at : at + size] for size in (3, 5) for at in range(len(marked) - size + 1)]
    return terms


def value_terms(values: Sequence[str]) -> list[str]:
    terms = []
    for value in dict.fromkeys(value.translate(_ZEROED) for value in values):
        shape = _LONG_RUN.sub(r"\1+", _LETTER_RUN.sub(r"\1\1", value[:40].translate(_SHAPES)))
        words = [without_accents(word) for word in words_of(value)[:6] if not word.isdigit()]
        terms.append(f"shape {shape[:14]}")
        terms += [f"value {word}" for word in words]
        terms += [f"ending {word[-4:]}" for word in words if len(word) > 5]
    return list(dict.fromkeys(terms))


def hashes(terms: Iterable[str]) -> np.ndarray:
    return np.array([zlib.crc32(term.encode(errors="replace")) for term in terms], np.uint32)

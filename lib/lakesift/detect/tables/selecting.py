"""Masks over a column's distinct values: which fit, which are prose, which need a closer look."""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.identifiers.fields import Field, is_blank, is_label
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import any_of, cue, entries, load, whole_words
from lakesift.detect.tables.cells import Cells, spread
from lakesift.detect.tables.digits import only_value, zeroed
from lakesift.detect.tables.lines import all_fit, lines_of
from lakesift.extract.tables.cells import as_text, bytes_of, offsets_of, signs_of
from lakesift.vocabulary import IDENTIFYING_TAGS

_MOST_CATEGORIES = 200
_BLANK_SUSPECTS, _MOST_CAPTIONS = 64, 30
_MOST_ADDRESS_WORDS = 9  # a longer cell may go on with a remark
_MOST_IDENTIFIER_WORDS = 7  # an IBAN in groups of four
_MOST_NAME_WORDS, _NAMES_DRAWN = 7, 20
_SMALL_WORD = re.compile(r"^[a-zß-ÿ]|\s[a-zß-ÿ]{4}")
_MANY_ROWS = 50
_FIGURE_DIGITS = 8
# No number that the rules for text know is a bare one of these lengths. Most are times or keys.
_LONG_COUNT = r"[1-9]\d{8,11}|1\d{12}(?:\d{3}){0,2}"
_FRACTION = r"-?\d{1,12}[.,]\d{1,20}(?:e[+-]?\d{1,3})?"
_FIGURES = Scanner(
    rf"-?\d{{0,8}}(?:[.,]\d{{1,8}})?|{_FRACTION}|{_LONG_COUNT}"
    r"|\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.+Z-]{0,16})?"
)
_HARMLESS = Scanner(
    r".{0,5}|-?\d{1,8}|[a-z? ]{1,80}"
    r"|\d{4}-\d\d-\d\d(?:[t ][\d:.+z-]{5,24})?"
    r"|\{?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?|[0-9a-f]{32,}"
    f"|{_FRACTION}|{_LONG_COUNT}"
)
_MAY_BE_MOBILE = Scanner(r"\(?(?:(?:\+|00) ?(?:49|4[134]|3[1349])[ (0)-]{0,5}|0)(?:1[5-7]|[367])")
_PRIVATE_IP = Scanner(r"(?:10|127|0|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.")
_MORE_THAN_AN_ADDRESS = Scanner(r"@|\d{7}|\d{3}[ /-]\d{3}[ -]?\d\d")
_TWO_WORDS = Scanner(r"[a-z?]{2}[,.:;]? (?:\S{1,20} )?[a-z?]{2}")
_CATEGORY = Scanner(r"[a-z?][a-z? ,.'()/&+-]{1,80}(?:\d[a-z ]{0,12})?")


@cache
def _role_mailbox() -> Scanner:
    return Scanner(f"{any_of(entries(load('online')['roles']))}@")


@cache
def _may_be_blank() -> Scanner:
    return Scanner(rf"[ .?*/()-]*(?:[<\[{{$%]|{cue('blank').pattern}).*|[ -/:-`{{-~\t]*")


@cache
def _signs_of_a_name(given_names: bool) -> Scanner:
    names = entries(load("online")["given_names"]) if given_names else []
    return Scanner(whole_words(entries(load("cues")["salutation"]) + names))


def allowed(cells: Cells, finder: IdentifierFinder) -> np.ndarray:
    return np.fromiter(map(finder.allowed, cells.take(np.arange(len(cells)))), bool, len(cells))


def _blank(cells: Cells) -> np.ndarray:
    short = cells.lengths <= 24
    if np.count_nonzero(short) > _BLANK_SUSPECTS:
        short &= cells.matching(_may_be_blank())
    suspects = short.nonzero()[0]
    if are_many := len(suspects) > _BLANK_SUSPECTS:
        # Ways of saying "not given" repeat, so they are among the commonest values.
        suspects = suspects[np.argsort(-cells.counts[suspects], kind="stable")[:_BLANK_SUSPECTS]]
    mask = np.zeros(len(cells), bool)
    if len(suspects):
        mask[suspects] = list(map(is_blank, cells.take(suspects)))
    return cells.with_repeats(mask) if are_many else mask


def given(cells: Cells) -> np.ndarray:
    return cells.filled & ~_blank(cells)


def fitting(cells: Cells, field: Field) -> np.ndarray:
    """The values that count as this kind, in a column that holds it."""
    if field.tag in IDENTIFYING_TAGS and _are_captions(cells):
        return np.zeros(len(cells), bool)
    if field.kind == "email":
        return _shaped(cells, field) & ~cells.matching(_role_mailbox(), "start")
    if field.kind == "ip-address":
        return _shaped(cells, field) & ~cells.matching(_PRIVATE_IP, "start")
    if field.kind == "sick-leave" and field.values:  # the other absences may be holidays
        mask = cells.matching(field.values, "anywhere")
        if mask.any():
            return mask
    elif field.shape and field.tag in IDENTIFYING_TAGS:
        mask = cells.matching(field.shape)
        if 2 * mask.sum() >= cells.filled.sum():
            return mask & ~_blank(cells)
    return given(cells)


def _are_captions(cells: Cells) -> bool:
    """Schemas and translation files have `firstName` too, with "Vorname" under it."""
    filled = cells.filled.nonzero()[0]
    return len(filled) <= _MOST_CAPTIONS and all(map(is_label, cells.take(filled)))


def _shaped(cells: Cells, field: Field) -> np.ndarray:
    """Where none has the usual shape, they are hashed or masked, and still stand for people."""
    mask = cells.matching(field.shape) if field.shape else cells.filled
    return mask if mask.any() else given(cells)


def settled(cells: Cells, field: Field, counts: bool) -> np.ndarray:
    """Of the fitting values, those that can hide nothing else. `counts`: the hit is reported."""
    if field.kind == "phone" and not counts:
        return ~cells.matching(_MAY_BE_MOBILE, "start")
    if field.kind == "address":
        short = cells.words <= _MOST_ADDRESS_WORDS
        return short & ~cells.matching(_MORE_THAN_AN_ADDRESS, "anywhere")
    if field.tag in IDENTIFYING_TAGS:
        return cells.words <= _MOST_IDENTIFIER_WORDS
    return (cells.words < 5) & ~may_hold_identifier(cells)


def is_figures(column: pa.Array) -> bool:
    """Whether a long column has only short numbers and dates, which can hide nothing."""
    kind = column.type
    if len(column) < _MANY_ROWS or pa.types.is_boolean(kind) or pa.types.is_dictionary(kind):
        return False
    if pa.types.is_temporal(kind):
        return True
    if kind != pa.string():
        least, most = pc.min_max(column).as_py().values()
        if max(-least, most) < 10**_FIGURE_DIGITS:
            return True
    texts = as_text(column)
    if not _FIGURES.fits(bytes_of(texts[:1]).partition(b"\n")[0]):
        return False
    return _are_plainly_figures(texts) or all_fit(_FIGURES, lines_of(texts))


def _are_plainly_figures(texts: pa.Array) -> bool:
    """Short whole numbers, or one date or amount but for its digits: that needs no pass of RE2."""
    if np.diff(offsets_of(texts)).max() <= _FIGURE_DIGITS:
        digits = signs_of(texts) - np.uint8(ord("0"))
        if digits.max(initial=0) < 10:
            return True
    shape = only_value(zeroed(texts))
    return shape is not None and _FIGURES.fits(shape)


def may_hold_identifier(cells: Cells) -> np.ndarray:
    return ~cells.matching(_HARMLESS)


def free_text(cells: Cells, among: np.ndarray, with_names: bool) -> np.ndarray:
    """Sentences, and in a column that is mostly sentences, the short remarks between them.

    Short cells that may name somebody go along, so that the tagger sees a lone name too.
    """
    several = among & (cells.words >= 2)
    if not several.any():
        return several
    wordy = several & cells.matching(_TWO_WORDS, "anywhere")
    long = wordy & (cells.words >= 4)
    if long.sum() >= 0.25 * among.sum():
        return among
    return long | (wordy & cells.matching(_signs_of_a_name(with_names), "anywhere"))


def names_of_things(cells: Cells, among: np.ndarray) -> np.ndarray:
    """In a column of proper names, such as brands or streets, the short ones without a title.

    The table model has judged that column as a whole, and the tagger would find people in it.
    """
    short = among & (cells.words <= _MOST_NAME_WORDS)
    drawn = short.nonzero()[0]
    values = cells.take(drawn[spread(len(drawn), _NAMES_DRAWN)])
    proper = sum(not _SMALL_WORD.search(value) for value in values)
    if 2 * short.sum() < among.sum() or proper < 0.7 * len(values):
        return np.zeros(len(cells), bool)
    return short & ~cells.matching(_signs_of_a_name(given_names=False), "anywhere")


def categories(cells: Cells, among: np.ndarray) -> np.ndarray:
    """Words that rows share, or the few of a short table: the models may know what they say."""
    worded = among & cells.matching(_CATEGORY)
    if worded.sum() < 0.5 * among.sum():
        return np.zeros(len(cells), bool)
    worded &= cells.counts > 0
    if worded.sum() > _MOST_CATEGORIES:
        commonest = np.argsort(-cells.counts * worded, kind="stable")[:_MOST_CATEGORIES]
        worded = np.isin(np.arange(len(cells)), commonest) & (cells.counts > 1)
    return worded

"""A column as its distinct values, so that work is done once a value."""

import re
from abc import ABC, abstractmethod
from functools import cache, cached_property, lru_cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.tables.digits import only_value, takes_any_digit, zeroed
from lakesift.detect.tables.lines import FoldedLines, Where, lines_of
from lakesift.detect.text.arrays import numbered
from lakesift.detect.text.normalise import normalise
from lakesift.extract.decoding.search import holds
from lakesift.extract.tables.cells import as_text, joined, offsets_of, signs_of

_FEW_ROWS = 150  # up to here, lists are quicker than calls of Arrow
_FEW_VALUES = 150  # up to here, testing each value is quicker than one pass over all
_DRAWN = 256  # rows that tell whether a column's values repeat
_FEW_SHAPES = 32
_LONGEST_TEMPLATE = 4096  # characters
_GOLDEN = 0.6180339887498949
_LINE_BREAK = re.compile(r"\r?\n")


@lru_cache(maxsize=256)
def spread(count: int, size: int) -> np.ndarray:
    """Up to `size` of `count` indices: always the same, and in step with no period in the data."""
    if count <= size:
        return np.arange(count)
    return np.unique((np.arange(size) * _GOLDEN % 1 * count).astype(np.int64))


class Cells(ABC):
    """Masks here have one entry for each distinct value.

    Each value is normalised, trimmed and on one line. They are in order of first appearance.
    """

    template = ""  # the few shapes that the values have, if known, with a blank line between them

    def __init__(self, codes: np.ndarray, lengths: np.ndarray) -> None:
        self._codes = codes
        self.lengths = lengths
        self.filled = lengths > 0

    def __len__(self) -> int:
        return len(self.lengths)

    @abstractmethod
    def take(self, indices: np.ndarray) -> list[str]: ...

    @abstractmethod
    def text(self, mask: np.ndarray, separator: str) -> str: ...

    @abstractmethod
    def _spaces(self) -> np.ndarray: ...

    @abstractmethod
    def _joined(self) -> str:
        """All values, one to a line."""

    @cached_property
    def _folded(self) -> list[bytes]:
        return fold(self._joined()).split(b"\n")

    @property
    def _firsts(self) -> np.ndarray:
        """For each row, the place where its value first stands."""
        return self._codes

    @cached_property
    def counts(self) -> np.ndarray:
        """Of rows. Where a value stands more than once, all but the first have none."""
        return np.bincount(self._firsts, minlength=len(self))

    @cached_property
    def words(self) -> np.ndarray:
        return self._spaces() + self.filled

    def sample(self, size: int) -> list[str]:
        """Filled cells from all over. Where they repeat, rarer values take the place of some."""
        codes = self._codes[self.filled[self._codes]]
        drawn = codes[spread(len(codes), size)]
        if len(codes) > size and (repeats := len(drawn) - len(np.unique(drawn))) > 1:
            others = self.filled.copy()
            others[drawn] = False
            rare = others.nonzero()[0]
            rare = rare[spread(len(rare), repeats // 2)]
            spare = np.delete(np.arange(len(drawn)), np.unique(drawn, return_index=True)[1])
            drawn[spare[: len(rare)]] = rare
        return self.take(drawn)

    def matching(self, scanner: Scanner, where: Where = "whole") -> np.ndarray:
        """The values in whose folded form the pattern is found."""
        test = scanner.fits if where == "whole" else _anchored(scanner, where).occurs
        return np.fromiter(map(test, self._folded), bool, len(self)) & self.filled

    def rows(self, mask: np.ndarray) -> np.ndarray:
        """A mask of rows from a mask of values."""
        is_even = mask.all() or not mask.any()
        return np.full(len(self._codes), mask[0]) if is_even else mask.take(self._codes)

    def values_in(self, rows: np.ndarray) -> np.ndarray:
        """A mask of values from a mask of rows."""
        return np.bincount(self._firsts[rows], minlength=len(self)) > 0

    def with_repeats(self, mask: np.ndarray) -> np.ndarray:
        """What holds for a value where it first stands, for wherever else it does."""
        return mask

    def first_rows(self, mask: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(self._codes).searchsorted(mask.nonzero()[0])


def cells_of(column: pa.Array) -> Cells:
    if len(column) <= _FEW_ROWS or pa.types.is_null(column.type):
        return _ListCells(as_text(column))
    if pa.types.is_dictionary(column.type):
        codes, used = _encoded(column.indices)
        return _ArrowCells(codes, column.dictionary.take(used))
    if not seldom_repeats(column):
        return _ArrowCells(*_encoded(column))
    texts = as_text(column)
    if len(pc.unique(zeroed(texts[:_DRAWN]))) <= _FEW_SHAPES and signs_of(texts).max() < 128:
        return _ShapedCells(texts)
    return _RowCells(texts)


def seldom_repeats(column: pa.Array) -> bool:
    drawn = column.take(spread(len(column), _DRAWN)).drop_null()
    return len(pc.unique(drawn)) + 2 >= len(drawn) > 0.9 * _DRAWN


def _encoded(column: pa.Array) -> tuple[np.ndarray, pa.Array]:
    encoded = pc.dictionary_encode(column, null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary


@cache
def _anchored(scanner: Scanner, where: Where) -> Scanner:
    return Scanner(f"^(?:{scanner.pattern})") if where == "start" else scanner


class _ListCells(Cells):
    def __init__(self, column: pa.Array) -> None:
        distinct: dict[str, int] = {}
        codes = [distinct.setdefault(cell or "", len(distinct)) for cell in column.to_pylist()]
        text = "\n".join(distinct)
        if text.count("\n") >= len(distinct):
            text = "\n".join(_LINE_BREAK.sub(", ", value) for value in distinct)
        self._values = [value.strip() for value in normalise(text).split("\n")]
        super().__init__(np.array(codes), np.array([len(value) for value in self._values]))

    def take(self, indices: np.ndarray) -> list[str]:
        return [self._values[index] for index in indices.tolist()]

    def text(self, mask: np.ndarray, separator: str) -> str:
        return separator.join(compress(self._values, mask.tolist()))

    def _spaces(self) -> np.ndarray:
        return np.array([value.count(" ") for value in self._values])

    def _joined(self) -> str:
        return "\n".join(self._values)


class _ArrowCells(Cells):
    def __init__(self, codes: np.ndarray, values: pa.Array) -> None:
        self._given = values
        if self._lines.isascii():
            super().__init__(codes, np.diff(offsets_of(self._values)))
        else:
            super().__init__(codes, pc.utf8_length(self._values).to_numpy())

    @cached_property
    def _tidied(self) -> tuple[pa.Array, bytes]:
        return _tidy(as_text(self._given))

    @property
    def _values(self) -> pa.Array:
        return self._tidied[0]

    @property
    def _lines(self) -> bytes:
        return self._tidied[1]

    def take(self, indices: np.ndarray) -> list[str]:
        return self._values.take(indices).to_pylist()

    def text(self, mask: np.ndarray, separator: str) -> str:
        values = self._values if mask.all() else self._values.filter(pa.array(mask))
        return joined(values, separator).decode()

    def _spaces(self) -> np.ndarray:
        if b" " not in self._lines:
            return np.zeros(len(self), np.int64)
        signs = np.frombuffer(self._lines, np.uint8)
        gaps = signs.compress((signs == ord(" ")) | (signs == ord("\n")))
        return np.diff(np.flatnonzero(gaps == ord("\n"))) - 1

    def _joined(self) -> str:
        return self._lines[1:-1].decode()

    @cached_property
    def _folded_lines(self) -> FoldedLines:
        lines = self._lines
        return FoldedLines(
            _fold_ascii(lines) if lines.isascii() else fold(lines.decode()), self.lengths
        )

    def matching(self, scanner: Scanner, where: Where = "whole") -> np.ndarray:
        if len(self) <= _FEW_VALUES:
            return super().matching(scanner, where)
        return self._folded_lines.matching(scanner, where) & self.filled


class _RowCells(_ArrowCells):
    """Where nearly all values differ, each row is one: finding the repeats would save nothing."""

    def __init__(self, column: pa.Array) -> None:
        super().__init__(np.arange(len(column)), column)

    @cached_property
    def _firsts(self) -> np.ndarray:
        firsts, codes = numbered(self._given)
        return firsts[codes]

    def with_repeats(self, mask: np.ndarray) -> np.ndarray:
        return mask[self._firsts]


class _ShapedCells(_RowCells):
    """Rows that differ mainly in their digits. Their shapes answer most questions."""

    def __init__(self, column: pa.Array) -> None:
        self._given, shapes = column, zeroed(column)
        if np.diff(offsets_of(shapes)).all() and only_value(shapes):
            self._shape_of, shapes = np.zeros(len(column), np.int32), shapes[:1]
        else:
            self._shape_of, shapes = _encoded(shapes)
        self._shapes = _ArrowCells(self._shape_of, shapes)
        if self._shapes.lengths.sum() <= _LONGEST_TEMPLATE:
            self.template = self._shapes.text(self._shapes.filled, "\n\n")
        Cells.__init__(self, np.arange(len(column)), self._shapes.lengths.take(self._shape_of))

    def _spaces(self) -> np.ndarray:
        return self._shapes._spaces().take(self._shape_of)

    def matching(self, scanner: Scanner, where: Where = "whole") -> np.ndarray:
        is_sure = takes_any_digit(scanner)
        shapes = self._shapes.matching(scanner if is_sure else scanner.for_zeros, where)
        if is_sure or not shapes.any():
            return self._shapes.rows(shapes)
        return super().matching(scanner, where)


def _fold_ascii(data: bytes) -> bytes:
    """What `fold` gives, several times as fast."""
    signs = np.frombuffer(data := data.replace(b"_", b" "), np.uint8)
    capitals = signs - np.uint8(ord("A")) < 26
    return (signs | capitals.view(np.uint8) * np.uint8(32)).tobytes() if capitals.any() else data


def _tidy(values: pa.Array) -> tuple[pa.Array, bytes]:
    """The values, and the same as lines, with a line break before the first and after the last."""
    values = values.fill_null("") if values.null_count else values
    lines = lines_of(values)
    signs = np.frombuffer(lines, np.uint8)
    if signs.max() < 127 and np.count_nonzero(signs < ord(" ")) == len(values) + 1:
        if not holds(lines, b"\n ", b" \n"):
            return values, lines
    else:
        if lines.count(b"\n") > len(values) + 1:
            values = pc.replace_substring_regex(values, _LINE_BREAK.pattern, ", ")
            lines = lines_of(values)
        text = lines.decode()
        if (normal := normalise(text)) != text:
            values = pc.split_pattern(pa.array([normal[1:-1]], pa.string()), "\n").values
            lines = b""
    trimmed = pc.utf8_trim_whitespace(values)
    return trimmed, lines if lines and trimmed.equals(values) else lines_of(trimmed)

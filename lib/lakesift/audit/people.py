"""Counts distinct people: exactly up to a thousand, and beyond with a standard error of 1.2%."""

import base64
import math
import zlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lakesift.detect.tables.cells import seldom_repeats
from lakesift.extract.tables.cells import as_text, signs_of

PERSON_KEYS = ("person-key", "staff-number", "patient-number", "customer-number", "member-number")
# Kinds of column, by how nearly one value is one person.
_RANKS = (
    PERSON_KEYS,
    (
        *("national-id", "social-security", "tax-id", "health-insurance", "passport"),
        *("driving-licence", "professional-number", "email", "user-name"),
    ),
    ("phone", "iban", "bank-account", "card", "insurance-number", "handle", "profile-url"),
    ("person",),
)
RANK_OF_KIND = {kind: rank for rank, kinds in enumerate(_RANKS) for kind in kinds}
_OTHER_PEOPLE = 1.5  # so many more mailboxes than staff numbers are not the staff's

_MOST_EXACT = 1024
_INDEX_BITS, _REST_BITS = 13, 19
_REGISTERS = 1 << _INDEX_BITS


class DistinctValues:
    """A HyperLogLog sketch. Without the secret that it was made with, it tells of no value."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()
        self._registers: np.ndarray | None = None

    def add(self, values: pa.Array, secret: bytes) -> None:
        from pandas.util import hash_array  # SipHash

        # A repeat does nothing to a register, but might count as a value before there are any.
        if self._registers is None or not seldom_repeats(values):
            values = pc.unique(values)
        texts = as_text(values.drop_null())
        signs = signs_of(texts)
        is_ascii = signs.max(initial=0) < 128
        if not is_ascii or signs.min(initial=255) <= ord(" "):
            texts = pc.utf8_trim_whitespace(texts)
        texts = pc.ascii_lower(texts) if is_ascii else pc.utf8_lower(texts)
        key = base64.b85encode(secret).decode()[:16]
        data = texts.view(pa.binary()).to_numpy(zero_copy_only=False)
        hashes = hash_array(data, hash_key=key, categorize=False)
        self._add_hashes(hashes.astype("<u4"))

    def merge(self, encoded: str) -> None:
        data = base64.b64decode(encoded[1:])
        if encoded[0] == "h":
            self._add_hashes(np.frombuffer(data, "<u4"))
        else:
            registers = self._as_registers()
            np.maximum(registers, np.frombuffer(zlib.decompress(data), np.uint8), out=registers)

    def encoded(self) -> str:
        if self._registers is None:
            return "h" + base64.b64encode(np.array(sorted(self._hashes), "<u4").tobytes()).decode()
        return "r" + base64.b64encode(zlib.compress(self._registers.tobytes())).decode()

    def count(self) -> int:
        """By Ertl's estimator (2017), which has no bias at any size."""
        if self._registers is None:
            return len(self._hashes)
        counts = np.bincount(self._registers, minlength=_REST_BITS + 2).tolist()
        total = _REGISTERS * _tau(1 - counts[-1] / _REGISTERS)
        for count in reversed(counts[1:-1]):
            total = (total + count) / 2
        total += _REGISTERS * _sigma(counts[0] / _REGISTERS)
        return round(_REGISTERS**2 / (2 * math.log(2) * total)) if total else 2**32

    def _add_hashes(self, hashes: np.ndarray) -> None:
        if self._registers is None and len(hashes) <= _MOST_EXACT:
            self._hashes.update(hashes.tolist())
            if len(self._hashes) > _MOST_EXACT:
                self._as_registers()
        else:
            _enter(self._as_registers(), hashes)

    def _as_registers(self) -> np.ndarray:
        if self._registers is None:
            self._registers = np.zeros(_REGISTERS, np.uint8)
            _enter(self._registers, np.fromiter(self._hashes, "<u4"))
            self._hashes = set()
        return self._registers


def people_among(counts: Iterable[tuple[str, int]]) -> int | None:
    """From the kind and the distinct values of each column that tells persons apart."""
    best: dict[int, int] = {}
    for kind, count in counts:
        if (rank := RANK_OF_KIND.get(kind)) is not None:
            best[rank] = max(count, best.get(rank, 0))
    people = None
    for _, count in sorted(best.items()):
        if people is None or count > _OTHER_PEOPLE * people:
            people = count
    return people


def _enter(registers: np.ndarray, hashes: np.ndarray) -> None:
    _, lengths = np.frexp((hashes >> _INDEX_BITS).astype(np.float32))
    np.maximum.at(registers, hashes & (_REGISTERS - 1), (_REST_BITS + 1 - lengths).astype(np.uint8))


def _sigma(share: float) -> float:
    return share + sum(share ** (2**k) * 2 ** (k - 1) for k in range(1, 32))


def _tau(share: float) -> float:
    return (1 - share - sum((1 - share ** (2**-k)) ** 2 * 2**-k for k in range(1, 32))) / 3

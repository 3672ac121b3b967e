"""Encrypts and signs what workers leave in the results' folder."""

import hashlib
import hmac

import numpy as np

_TAG_BYTES = 32


def sealed(key: bytes, plain: bytes) -> bytes:
    tag = hmac.digest(key, plain, "sha256")
    return tag + _masked(key, tag, plain)


def unsealed(key: bytes, data: bytes) -> bytes | None:
    """None if it was sealed with another key, or has been changed."""
    tag = data[:_TAG_BYTES]
    plain = _masked(key, tag, data[_TAG_BYTES:])
    return plain if hmac.compare_digest(tag, hmac.digest(key, plain, "sha256")) else None


def _masked(key: bytes, tag: bytes, data: bytes) -> bytes:
    mask = hashlib.shake_256(key + tag).digest(len(data))
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(mask, np.uint8)).tobytes()

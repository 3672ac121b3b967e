"""Tells from a column's buffer that no decoder has anything to do in it, as in most columns."""

import numpy as np

from lakesift.extract.decoding.runs import SHORTEST_BASE32, SHORTEST_RUN
from lakesift.extract.decoding.search import holds

_ESCAPE_SIGNS = b"=\\%\x1b#^+"
_OF_UUENCODE = (b"gin ", b"\nM")


def are_plain(data: bytes, offsets: np.ndarray) -> bool:
    """`data` is all cells run together, and `offsets` has their edges. False if in doubt."""
    if any(sign in data for sign in _ESCAPE_SIGNS) or (b"&" in data and b";" in data):
        return False
    longest = np.diff(offsets).max(initial=0)
    if longest < SHORTEST_RUN:
        return True
    if holds(data, *_OF_UUENCODE):
        return False
    signs = np.frombuffer(data, np.uint8)
    letters, inside = (signs | 32) - np.uint8(ord("a")), signs - np.uint8(ord("0")) < 10
    has_capitals = (signs - np.uint8(ord("A"))).min() < 26
    if has_capitals and (longest >= SHORTEST_BASE32 or (signs - np.uint8(ord("a"))).min() < 26):
        inside |= (letters < 26) | (signs == ord("/")) | (signs == ord("-")) | (signs == ord("_"))
    else:  # in letters of one case, only hex is sought
        inside |= letters < 6
    goes_on = np.zeros(len(signs) + 1, bool)
    np.logical_and(inside[:-1], inside[1:], out=goes_on[1:-1])
    goes_on[offsets - offsets[0]] = False
    for step in (1, 2, 4, SHORTEST_RUN - 9):
        goes_on = goes_on[:-step] & goes_on[step:]
    return not goes_on.any()

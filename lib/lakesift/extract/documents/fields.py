"""Codes that Word and Excel put between the words."""

import re

_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?(?:mailto:)?([^"\\\s][^"]*)', re.I)
# Font, colour, size, and the letters for sections, styles and page numbers.
_HEADER_CODE = re.compile(r'&("[^"]*"|K[0-9A-F]{6}|K\d\d[+-]\d{3}|\d{1,3}|.)', re.DOTALL)


def field_text(code: str) -> str:
    """The address in a Word field's code. Other fields show what they hold."""
    found = _HYPERLINK.match(code)
    return found[1] if found else ""


def header_text(code: str) -> str:
    """The words in a sheet's header or footer."""
    signs = {"&": "&", "L": "\n", "C": "\n", "R": "\n"}
    return _HEADER_CODE.sub(lambda found: signs.get(found[1], ""), code)

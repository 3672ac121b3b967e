"""Tells text from binary data, and decodes it."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Control characters, without those that lay out text, colour logs or separate fields.
_CONTROLS = bytes([*range(4, 7), *range(14, 26), 127])
# The letters that one language uses together. The first code page wins a tie.
_WESTERN = ("äöüßé", "éèêëàâçîïôùûœ", "áéíóúñü¿¡", "àèéìòù", "ãõáàâçéêíóôú", "åäöæøé", "ðþáéíóúýæö")
_LATIN_PAGES = (
    ("cp1252", _WESTERN),
    ("cp1250", ("ąćęłńóśźż", "áčďéěíňóřšťúůýžľ", "áéíóöőúüű", "čćđšž", "ăâîşţ")),
    ("iso8859-2", ("ąćęłńóśźż", "áčďéěíňóřšťúůýžľ")),
    ("cp1254", ("çğıöşüİ",)),
    ("cp850", _WESTERN[:4]),
    ("mac-roman", _WESTERN[:4]),
)
_OTHER_SCRIPTS = [
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
    *("cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"),
]
_PUNCTUATION = "€£§°«»–—‘’“”„…•·©®™´²³½×µºª\xa0"
_ASCII = bytes(range(128))
# What two bytes of ASCII text turn into when they are read as one character of UTF-16.
_PAIR = "".join(
    f"\\u{high:02x}0a\\u{high:02x}0d\\u{high:02x}20-\\u{high:02x}7e"
    for high in (10, 13, *range(32, 127))
)
_PAIRS = re.compile(f"[{_PAIR}]{{8,}}")
_NO_CJK = re.compile("[^\u2026\u3000-\u30ff\u4e00-\u9fff]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Files that start as ASCII or UTF-8 often go on with lines that Windows wrote."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("lakesift-1252", _as_windows_1252)


def detect_encoding(head: bytes) -> str | None:
    """The encoding of a file that starts with these bytes, or None if it is not text."""
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    encoding = encoding or _wide_encoding(head)
    if encoding:
        return None if is_binary(head.decode(encoding, "ignore").encode()) else encoding
    if is_binary(head):
        return None
    if head.isascii():
        return "iso2022_jp" if b"\x1b$B" in head else "utf-8"
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    wrong = as_utf8.count("\ufffd")
    right = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - wrong
    return "utf-8" if right >= wrong else _legacy_encoding(head)


def is_binary(data: bytes) -> bool:
    """Runs of zeros are padding, which crashed programs leave in logs too."""
    if b"\0" in data:
        data = re.sub(rb"\0{16,}", b"\0", data)
    odd = len(data) - len(data.translate(None, _CONTROLS + b"\0"))
    return odd > 0.02 * len(data) + 2 or (odd > 0 and odd * 4 >= len(data))


def has_narrow_text(text: str) -> bool:
    """Whether text decoded from UTF-16 has 8-bit lines in it, as a second program appends them.

    They look like Chinese, but with signs from many blocks that Chinese and Japanese do not use.
    """
    return not text.isascii() and any(
        len(set(_NO_CJK.findall(run))) >= 2 and len({ord(sign) >> 8 for sign in run}) >= 5
        for run in _PAIRS.findall(text)
    )


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 and UTF-32 without a mark show in where their zero bytes lie."""
    if b"\0" not in head or len(head) < 4:
        return None
    zeros = [head[i::4].count(0) / len(head[i::4]) for i in range(4)]
    if min(zeros[2:]) > 0.95 and zeros[0] < 0.1:
        return "utf-32-le"
    if min(zeros[:2]) > 0.95 and zeros[3] < 0.1:
        return "utf-32-be"
    even, odd = (zeros[0] + zeros[2]) / 2, (zeros[1] + zeros[3]) / 2
    if max(even, odd) > 0.1 and min(even, odd) < 0.05 * max(even, odd):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        # Arrays of small numbers have the same zeros, but no words.
        text = head[:4096].decode(encoding, "replace")
        plain = sum(c.isascii() and (c.isprintable() or c.isspace()) for c in text)
        return encoding if plain >= 0.9 * text.encode(encoding).count(0) else None
    return None


def _legacy_encoding(head: bytes) -> str:
    high = head.translate(None, _ASCII)
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", head)))
    if in_runs > 0.4 * len(high) and len(high) >= 8:
        from charset_normalizer import from_bytes

        whole_lines = head[: head.rfind(b"\n") + 1] or head
        if best := from_bytes(whole_lines, cp_isolation=_OTHER_SCRIPTS).best():
            return best.encoding
    # Statistical detectors guess wildly when a few accented names are all the evidence.
    return max(_LATIN_PAGES, key=lambda page: _plausibility(high, *page))[0]


def _plausibility(high: bytes, encoding: str, alphabets: tuple[str, ...]) -> float:
    text = high.decode(encoding, "replace")
    marks = sum(map(text.count, _PUNCTUATION))
    letters = max(
        sum(map(text.count, alphabet)) + 0.9 * sum(map(text.count, set(alphabet.upper()) - {"S"}))
        for alphabet in alphabets
    )
    if encoding != "cp1252":
        return letters + 0.7 * marks
    # A list of names mixes the western languages.
    western = set("".join(_WESTERN))
    mixed = sum(letter in western for letter in text.lower())
    return 0.1 * letters + 0.9 * mixed + 0.7 * marks + 0.25


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode a whole value. A declared charset counts only if the bytes agree with it."""
    try:
        name = codecs.lookup(declared or "ascii").name
        if name not in ("ascii", "iso8859-1", "cp1252"):  # what programs declare without looking
            return data.decode(name)
    except (LookupError, ValueError):
        pass
    encoding = detect_encoding(data[:65536]) or "utf-8"
    return data.decode(encoding, _errors(encoding))


def decode_stream(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Chunks of text, none of which ends between the two halves of a CRLF."""
    decoder = codecs.getincrementaldecoder(encoding)(_errors(encoding))
    held = ""
    while data := stream.read(1 << 18):
        text = held + decoder.decode(data)
        # The last character waits: a line feed or a combining accent may follow it.
        keep = 0 if text.endswith("\n") else 1 + (text[-1:] >= "\u0300")
        text, held = text[: max(0, len(text) - keep)], text[max(0, len(text) - keep) :]
        yield text
    yield held + decoder.decode(b"", final=True)


def _errors(encoding: str) -> str:
    return "lakesift-1252" if encoding == "utf-8" else "replace"

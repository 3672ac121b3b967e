"""Tells text from binary data, and decodes it."""

import codecs
import io
import re
import string
from collections.abc import Callable, Iterator
from typing import IO

from lakesift.extract.lines import is_latin_1
from lakesift.extract.source import HEAD_BYTES

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Control characters, without those that lay out text, colour logs or separate fields.
_CONTROLS = bytes([*range(4, 7), *range(14, 26), 127])
_CODE_PAGES = (
    *("cp1252", "cp1250", "iso8859-2", "cp1254", "cp850", "mac-roman"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
    *("cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"),
)
_NOISE = 0.02  # chardet's confidence where it has nothing to go on, as in one accent among numbers
_LONG_ASCII = re.compile(rb"(?<![\0-\x7f])([\0-\x7f]{60})[\0-\x7f]+([\0-\x7f]{60})")
# While it is decoded, a text holds a lone surrogate for each byte that its encoding lacks.
_AS_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(256)}
_UNDECODED = re.compile("[\udc00-\udcff]+")
_MUCH_UNDECODED = 16  # bytes in runs, which are whole words, and not the accents of Windows
# What two bytes of ASCII text turn into when they are read as one character of UTF-16.
_PAIR = "".join(
    f"\\u{high:02x}0a\\u{high:02x}0d\\u{high:02x}20-\\u{high:02x}7e"
    for high in (10, 13, *range(32, 127))
)
_PAIRS = re.compile(f"[{_PAIR}]{{8,}}")
_NO_CJK = re.compile("[^\u2026\u3000-\u30ff\u4e00-\u9fff]")
EBCDIC_PAGES = ("cp037", "cp273")
_EBCDIC_PLAIN = (string.ascii_letters + string.digits + " .,;|-/:@\n\x85").encode("cp037")
_FIXED_FIELD = re.compile(
    r"[\x01-\x08\x0e-\x19\x1b-\x1f\x7f-\x84\x86-\x9f]|\w {6,200}+\w|\d{6}[A-Z]{3}|[A-Z]{3}\d{6}"
)
_WORD_WITH_ACCENT = re.compile("[A-Za-z][äöüß][a-z]|[A-Z][ÄÖÜ][A-Z]|[a-z]@[a-z]")


def _as_surrogates(error: UnicodeError) -> tuple[str, int]:
    """Python's own `surrogateescape` refuses the bytes of ASCII, which wide encodings hold."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("lakesift", _as_surrogates)


def detect_encoding(head: bytes) -> str | None:
    """The encoding of a file that starts with these bytes, or None if it is not text."""
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    encoding = encoding or _wide_encoding(head)
    if encoding:
        return None if is_binary(head.decode(encoding, "ignore").encode()) else encoding
    if _is_ebcdic(head):
        return _ebcdic_page(head)
    if is_binary(head):
        return None
    if head.isascii():
        return "iso2022_jp" if b"\x1b$B" in head else "utf-8"
    return _narrow_encoding(head)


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


def _is_ebcdic(head: bytes) -> bool:
    """Letters, digits and blanks where EBCDIC has them, and hardly any of ASCII's blanks."""
    if head.isascii() or len(head) < 16 or 50 * head.count(b" ") > len(head):
        return False
    plain = len(head) - len(head.translate(None, _EBCDIC_PLAIN))
    gaps = sum(map(head.count, b"\x40\x6b\x5e\x4f\x05"))  # blank, comma, semicolon, bar, tab
    return plain >= 0.7 * len(head) and 25 * gaps >= len(head) and not is_utf8(head[:1024])


def _ebcdic_page(head: bytes) -> str:
    """The national pages put their letters where the American one has brackets and bars."""
    texts = {page: head.decode(page) for page in EBCDIC_PAGES}
    return max(texts, key=lambda page: len(_WORD_WITH_ACCENT.findall(texts[page])))


def is_utf8(start: bytes) -> bool:
    return "\ufffd" not in codecs.getincrementaldecoder("utf-8")("replace").decode(start)


def has_fixed_fields(text: str) -> bool:
    """Whether text from EBCDIC has fields that are packed, padded or run together."""
    return _FIXED_FIELD.search(text) is not None


def _narrow_encoding(data: bytes) -> str:
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    wrong = as_utf8.count("\ufffd")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - wrong >= wrong:
        return "utf-8"
    import chardet  # most parser processes never need it

    # chardet weighs only the first kilobytes, and refuses what has zeros in it.
    telling = _LONG_ASCII.sub(rb"\1 \2", data.translate(None, _CONTROLS + b"\0"))
    found = chardet.detect(telling, include_encodings=_CODE_PAGES, compat_names=False)
    return found["encoding"] if found["encoding"] and found["confidence"] >= _NOISE else "cp1252"


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode a whole value. A declared charset counts only if the bytes agree with it."""
    try:
        name = codecs.lookup(declared or "ascii").name
        if name not in ("ascii", "iso8859-1", "cp1252"):  # what programs declare without looking
            return data.decode(name)
    except (LookupError, ValueError):
        pass
    return "".join(decode_stream(io.BytesIO(data), detect_encoding(data[:HEAD_BYTES]) or "utf-8"))


def decode_stream(
    stream: IO[bytes], encoding: str, on_loss: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Chunks of text, none of which ends between the two halves of a CRLF.

    Stray bytes are read as Windows-1252, as programs append such lines to files of UTF-8.
    """
    decoder = codecs.getincrementaldecoder(encoding)("lakesift")
    held, lost, data = "", 0, stream.read(1 << 18)
    undecided = encoding == "utf-8" and data[:HEAD_BYTES].isascii()
    while data:
        if undecided and not data.isascii():  # ASCII, however long, tells no encoding
            undecided = False
            if not is_binary(data):
                decoder = codecs.getincrementaldecoder(_narrow_encoding(data))("lakesift")
        text = held + decoder.decode(data)
        if not is_latin_1(text) and len(text.encode("utf-32-le", "ignore")) < 4 * len(text):
            lost += sum(len(run) for run in _UNDECODED.findall(text) if len(run) > 2)
            text = text.translate(_AS_WINDOWS)
            if lost >= _MUCH_UNDECODED:
                on_loss()
        # The last character waits: a line feed or a combining accent may follow it.
        keep = 0 if text.endswith("\n") else 1 + (text[-1:] >= "\u0300")
        text, held = text[: max(0, len(text) - keep)], text[max(0, len(text) - keep) :]
        yield text
        data = stream.read(1 << 18)
    yield held + decoder.decode(b"", final=True).translate(_AS_WINDOWS)

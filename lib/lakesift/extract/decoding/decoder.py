"""Takes one document's text and cells through the decoders, layer by layer."""

import re
import unicodedata
import weakref
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from lakesift.errors import ReadError
from lakesift.extract.decoding.escapes import UNESCAPERS, inline, with_spaces, without_mime_headers
from lakesift.extract.decoding.noise import noisy_length
from lakesift.extract.decoding.payloads import (
    SHORTEST_FILE,
    addresses_in,
    inflated,
    is_decoration,
    open_payload,
    strings_in,
)
from lakesift.extract.decoding.plain_cells import are_plain
from lakesift.extract.decoding.runs import (
    Run,
    has_stray_uuencode,
    is_open,
    readings,
    uuencoded,
    uuencoded_in_strings,
)
from lakesift.extract.decoding.search import holds
from lakesift.extract.limits import MB, past_limit
from lakesift.extract.lines import clean
from lakesift.extract.sniff import sniff_text
from lakesift.extract.tables.cells import bytes_of, is_typed, joined, needs_cleaning, offsets_of

if TYPE_CHECKING:
    from lakesift.extract.document import Document

_PIECE_CHARS = 1 << 18  # decoded at once, unless a run goes on
_LONGEST_INLINE = 1 << 16  # a longer text is a member
_LONGEST_INLINE_JSON = 1 << 10
_MOST_MEMBERS = 100  # for short texts; a log with a message in each line must not give a row each
_SHORTEST_CIPHERTEXT = 16
_LONGEST_HASH = 64
_LABEL_BYTES = 120
_IN_NUMBERS = b"0123456789.,:-+ TZe"

_ENCRYPTED = ReadError("encrypted", "The text holds ciphertext, which needs a key.")
_UNDECODED = ReadError("unsupported", "The text holds encoded data of an unknown kind.")
_NOISE = ReadError("unsupported", "Some of the text is neither language nor a known structure.")

# What stands before a value, or heads its column.
_SAYS_ENCRYPTED = re.compile(
    rb"(?:encrypted|cipher_?text|(?<![a-z])enc\[aes|vault:v\d+:|begin pgp message)"
    rb"[^\n]{0,24}\s*(?:^\w+: .*\s+)*\Z",
    re.M,
)
_CIPHER_MARKS = (b"ncrypt", b"CRYPTE", b"ipher", b"ENC[", b"lt:v", b"PGP M")
_SAYS_SECRET = re.compile(
    rb"(?:token|sig(?:n|\b)|key|secret|passw|hash|digest|sha\d|cert|cookie|session|bearer|nonce"
    rb"|authoriz|viewstate|validation|cursor|captcha|modulus|bloom|checksum|\"[nd]\")"
    rb"[^\n]{0,40}\s*(?:^\w+: .*\s+)*\Z|://[^\s\"']*\Z|[\w-]{16}\.\Z",
    re.M,
)
_DIGEST = re.compile(rb"(?:sha|blake)\w{1,6}-")
_MEDIA_TYPE = re.compile(rb"data:([\w/+.;=-]{1,100}),\Z")
_TOKEN_HEADER = re.compile(r'\{\s*"(?:alg|typ|kid|enc|zip|cty|x5t)"')
# Mail's headers and links' targets carry other systems' tracking codes.
_SECTIONS_OF_CODES = ("header", "link")


class Decoder:
    """One for each document. Call `finish` at its end."""

    def __init__(self, document: "Document") -> None:
        self._document: Document = weakref.proxy(document)  # a cycle would keep its bytes alive
        self._label = b""  # the column's name
        self._expects_codes = False
        self._size = 0
        self._noise = 0  # how much of that is too short or too doubtful to count by itself

    def text(self, chunks: Iterable[str], section: str | None = None) -> Iterator[str]:
        """The same lines of clean text, decoded. Files in them become members."""
        limits = self._document.limits
        longest = min(limits.document_mb, limits.memory_mb / 64) * MB
        for piece in _pieces(chunks, longest):
            data = piece.encode()
            decoded = self._read(data, "", section in _SECTIONS_OF_CODES)
            piece = piece if decoded == data else clean(decoded.replace(b"\r", b" ").decode())
            self._listen(piece)
            yield piece

    def column(self, name: str, cells: pa.Array) -> pa.Array:
        """The same for a column of clean strings, which is decoded as one text."""
        raw = bytes_of(cells)
        if not any(part.translate(None, _IN_NUMBERS) for part in (raw[:64], raw)):
            self._size += len(raw)
            return cells
        is_long = len(raw) + len(cells) > _LONGEST_HASH * (len(cells) - cells.null_count)
        if not is_long and are_plain(raw, offsets_of(cells)):
            self._size += len(raw) + len(cells)
            return cells
        data = joined(cells, "\0")
        decoded = self._read(data, name, False)
        if len(decoded) > _LONGEST_HASH * (len(cells) - cells.null_count):
            self._listen(decoded.replace(b"\0", b"").decode())
        if decoded == data:
            return cells
        texts = unicodedata.normalize("NFC", decoded.replace(b"\r", b"\n").decode()).split("\0")
        return pa.array([text if text.strip("\n") else None for text in texts], pa.string())

    def passes(self, column: pa.Array) -> bool:
        """Whether a typed or dictionary column can go on as it is: all its values are plain."""
        if is_typed(column):
            self._size += column.nbytes
            return True
        if not pa.types.is_dictionary(column.type):
            return False
        values = column.dictionary
        offsets = offsets_of(values)
        if np.diff(offsets).max() >= _LONGEST_HASH:
            return False
        if not are_plain(raw := bytes_of(values), offsets) or needs_cleaning(raw):
            return False
        self._size += (len(column) - column.null_count) * len(raw) // len(values)
        return True

    def takes(self, value: str) -> bool:
        """Make a member of a value that is nothing but a file in base64 or hex."""
        data = value.encode()
        run = next((run for ways in readings(data) for run in ways), None)
        if run is None or run.end - run.start < len(data.strip()):
            return False
        if open_payload(run.content).kind not in ("file", "text"):
            return False
        self._document.embedded(run.content)
        return True

    def finish(self) -> None:
        if 2 * self._noise > self._size:
            self._document.incomplete(_NOISE)

    def _read(self, data: bytes, label: str, expects_codes: bool) -> bytes:
        self._size += len(data)
        self._label, self._expects_codes = label.encode(), expects_codes
        return self._decode(data, 0)

    def _listen(self, text: str) -> None:
        length, is_plain_to_see = noisy_length(text)
        self._noise += length
        if is_plain_to_see:
            self._document.incomplete(_NOISE)

    def _decode(self, data: bytes, depth: int) -> bytes:
        """Nothing here makes a text longer, except inflating, which the file's budget pays for."""
        limits = self._document.limits
        before, rounds = None, depth
        while data != before:
            if rounds > limits.nesting + 1:
                self._document.incomplete(past_limit(limits, "nesting"))
                return data
            before, rounds = data, rounds + 1
            # Uuencode has every sign that an escape starts with, so it is sought after each layer.
            data = self._uudecode(data, depth)
            for unescape in UNESCAPERS:
                if (plain := unescape(data)) != data:
                    data = self._uudecode(plain, depth)
        if has_stray_uuencode(data):
            self._document.incomplete(_UNDECODED)
        with_hashes = holds(self._label, *_CIPHER_MARKS) or holds(data, *_CIPHER_MARKS)
        data = self._replace(data, readings(data, with_hashes), depth)
        return with_spaces(without_mime_headers(data))

    def _uudecode(self, data: bytes, depth: int) -> bytes:
        for find in (uuencoded, uuencoded_in_strings):
            data = self._replace(data, ([run] for run in find(data)), depth)
        return data

    def _replace(self, data: bytes, places: Iterable[Iterable[Run]], depth: int) -> bytes:
        parts: list[bytes] = []
        done = 0
        for ways in places:
            unknown = None
            for run in ways:
                if run.start < done:
                    break
                if (text := self._text_of(run, data, depth)) is not None:
                    lines = b"\n" * data.count(b"\n", run.start, run.end)
                    parts += (data[done : run.start], text, lines)
                    done, unknown = run.end, None
                    break
                unknown = (
                    run if unknown is None or len(run.content) > len(unknown.content) else unknown
                )
            if unknown and (stays := self._rest_of(unknown, data)) is not None:
                parts += (data[done : unknown.start], stays)
                done = unknown.end
        return b"".join([*parts, data[done:]]) if parts else data

    def _text_of(self, run: Run, data: bytes, depth: int) -> bytes | None:
        """What is to stand in the run's place, or None if its bytes mean nothing."""
        content = run.content
        payload = open_payload(content)
        if payload.kind == "unknown" and (larger := inflated(content)):
            self._document.job.budget.spend(len(larger))
            payload = open_payload(content := larger)
        if payload.kind == "unknown":
            return None
        if payload.kind == "ciphertext":
            self._document.incomplete(_ENCRYPTED)
            return b""
        if payload.kind == "known":
            return inline(payload.text)
        media = _MEDIA_TYPE.search(data, max(0, run.start - 110), run.start)
        if media and is_decoration(media[1].decode().lower(), content):
            return b""
        if payload.kind == "file" or self._is_document(payload.text):
            self._add_member(content)
            return b""
        if _TOKEN_HEADER.match(payload.text) and '"enc"' in payload.text:
            self._document.incomplete(_ENCRYPTED)
        return self._decode(inline(payload.text), depth + 1)

    def _is_document(self, text: str) -> bool:
        """Prose stays in its line, or in its row with the person whom it is about."""
        if len(text) > _LONGEST_INLINE:
            return True
        if len(text) < 24 or len(self._document.member_names) >= _MOST_MEMBERS:
            return False
        kind = sniff_text(clean(text), "").name
        return kind != "text" and (kind != "json" or len(text) > _LONGEST_INLINE_JSON)

    def _add_member(self, content: bytes) -> None:
        try:
            self._document.embedded(content)
        except ReadError as error:  # past a limit, but the rest of the text still counts
            self._document.incomplete(error)

    def _rest_of(self, run: Run, data: bytes) -> bytes | None:
        """What is to stand for bytes of no known kind, or None to leave their run alone."""
        if strings := strings_in(run.content):
            if len(run.content) > SHORTEST_FILE and not self._is_secret(run, data):
                self._document.incomplete(_UNDECODED)
            return inline(strings) + b"\n" * data.count(b"\n", run.start, run.end)
        return self._own_up(run, data) if run.is_surely_encoded else None

    def _label_of(self, run: Run, data: bytes) -> bytes:
        _, cell, before = data[max(0, run.start - _LABEL_BYTES) : run.start].rpartition(b"\0")
        return (self._label + before if cell or run.start == len(before) else before).lower()

    def _is_secret(self, run: Run, data: bytes) -> bool:
        return bool(
            _DIGEST.match(data, run.start) or _SAYS_SECRET.search(self._label_of(run, data))
        )

    def _own_up(self, run: Run, data: bytes) -> bytes:
        """Random bytes are a hash or a key if they are few or their label says so."""
        text, size = data[run.start : run.end], len(run.content)
        if size < _SHORTEST_CIPHERTEXT:
            return text
        label = self._label_of(run, data)
        if _SAYS_ENCRYPTED.search(label) and not self._is_secret(run, data):
            self._document.incomplete(_ENCRYPTED)
        elif size <= _LONGEST_HASH or self._expects_codes:
            return text
        elif self._is_secret(run, data):
            return b" ".join(filter(None, (inline(addresses_in(run.content)), text)))
        elif size > SHORTEST_FILE:
            self._document.incomplete(_UNDECODED)
        else:
            self._noise += len(text)
            return text
        return b"\n" * text.count(b"\n")


def _pieces(chunks: Iterable[str], longest: float) -> Iterator[str]:
    """Regroup text so that no piece ends inside an escape or, up to `longest`, inside a run."""
    held: list[str] = []
    size, enough = 0, _PIECE_CHARS
    for chunk in chunks:
        for start in range(0, len(chunk), _PIECE_CHARS):
            held.append(chunk[start : start + _PIECE_CHARS])
            size += len(held[-1])
            if size < enough:
                continue
            text = "".join(held)
            if size < longest and is_open(text):
                held, enough = [text], size + size // 2
                continue
            end = text.rfind("\n", size // 2) + 1 or text.rfind(" ", size // 2) + 1
            end = end or text.rfind('"', size // 2) + 1 or size
            yield text[:end]
            held, size, enough = [text[end:]], size - end, _PIECE_CHARS
    if size:
        yield "".join(held)

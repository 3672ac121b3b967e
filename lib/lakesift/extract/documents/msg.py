"""Outlook items (MS-OXMSG): mail, contacts, appointments, tasks and notes."""

import datetime
import html
import re
import struct
from collections.abc import Iterator

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.documents import embedded, ole
from lakesift.extract.documents.output import Output, attempt
from lakesift.extract.documents.rtf import read_rtf
from lakesift.extract.encoding import decode
from lakesift.extract.limits import past_limit
from lakesift.extract.texts.html import read_html

_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})(-[0-9A-F]{8})?", re.I)
_CLASS, _BODY, _RTF, _HTML, _INTERNET_HEADERS = 0x001A, 0x1000, 0x1009, 0x1013, 0x007D
_NAME, _RECIPIENT_KIND, _CONTENT, _INNER = 0x3001, 0x0C15, 0x3701, "__substg1.0_3701000D"
_LABELS = {
    0x0037: "Subject",
    0x0050: "Reply-To",
    0x3001: "Name",
    0x3A06: "First name",
    0x3A11: "Last name",
    0x3A44: "Middle name",
    0x3A4F: "Nickname",
    0x3A48: "Spouse's name",
    0x3A58: "Children's names",
    0x3A4E: "Manager",
    0x3A30: "Assistant",
    0x3A16: "Company",
    0x3A17: "Job title",
    0x3A46: "Profession",
    0x3A18: "Department",
    0x3A07: "ID number",
    0x3A10: "Employee number",
    0x3A4A: "Customer number",
    0x3A15: "Address",
    **dict.fromkeys((0x3A08, 0x3A09, 0x3A1A, 0x3A1B, 0x3A1C, 0x3A1E, 0x3A1F, 0x3A2F), "Phone"),
    **dict.fromkeys((0x3A23, 0x3A24, 0x3A25), "Fax"),
    **dict.fromkeys((0x3A29, 0x3A5D, 0x3A63), "Street"),
    **dict.fromkeys((0x3A2A, 0x3A5B, 0x3A61), "Postcode"),
    **dict.fromkeys((0x3A27, 0x3A59, 0x3A5F), "City"),
}
_DATES = {0x3A42: "Date of birth", 0x3A41: "Wedding anniversary"}
_CONTACT, _NAMED = range(0x3A00, 0x3B00), range(0x8000, 0x10000)
_PERSONAL_HEADERS = re.compile(
    r"^(?:from|to|cc|bcc|reply-to|sender|x-originating-ip):.*(?:\n[ \t].*)*", re.I | re.M
)


class _Properties:
    def __init__(self, storage: ole.Storage, header: int, encoding: str | None = None) -> None:
        self.storage = storage
        table = storage.read("__properties_version1.0")[header:]
        entries = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = dict(entries)
        page = self.numbers.get(0x3FFD, 0) & 0xFFFF
        self.encoding = ole.codec(page) if page else encoding
        self.streams: dict[int, list[tuple[int, str]]] = {}  # with their types
        for name in sorted(storage.streams()):
            if (found := _STREAM.fullmatch(name)) and (found[3] or found[2][0] == "0"):
                kind = int(found[2], 16) & 0xFFF
                self.streams.setdefault(int(found[1], 16), []).append((kind, name))

    def data(self, key: int) -> bytes:
        return b"".join(self.storage.read(name) for _, name in self.streams.get(key, ()))

    def text(self, *keys: int) -> str:
        """The first of these properties that has a value."""
        for key in keys:
            values = [
                data.decode("utf-16-le", "replace") if kind == 0x1F else decode(data, self.encoding)
                for kind, name in self.streams.get(key, ())
                if kind in (0x1E, 0x1F) and (data := self.storage.read(name))
            ]
            if text := ", ".join(values).replace("\0", "").strip():
                return text
        return ""


def read(document: Document) -> None:
    _read_item(ole.open_storage(document), 32, None)


def _read_item(storage: ole.Storage, header: int, section: str | None) -> None:
    document, item = storage.document, _Properties(storage, header)
    if not item.numbers:
        document.incomplete(ReadError("corrupt", "The item is damaged or cut short."))
    folders = sorted(storage.folders(), key=lambda folder: folder.name)
    with attempt(document), Output(document, None, "header") as output:
        for line in _header_lines(item, [f for f in folders if f.name.startswith("__recip")]):
            output.add(line)
    with attempt(document):
        _read_body(document, item, section)
    for folder in folders:
        if folder.name.startswith("__attach"):
            with attempt(document):
                _read_attachment(_Properties(folder, 8, item.encoding))


def _header_lines(item: _Properties, recipients: list[ole.Storage]) -> Iterator[str]:
    lines = [
        _mailbox("From", item.text(0x0042), item.text(0x5D02, 0x0065)),
        _mailbox("From", item.text(0x0C1A), item.text(0x5D01, 0x0C1F)),
    ]
    for storage in recipients:
        person = _Properties(storage, 8, item.encoding)
        label = {2: "Cc", 3: "Bcc"}.get(person.numbers.get(_RECIPIENT_KIND, 1) & 0xF, "To")
        lines.append(_mailbox(label, person.text(_NAME), person.text(0x39FE, 0x3003)))
    if not recipients:
        lines += [_mailbox("To", item.text(key), "") for key in (0x0E04, 0x0E03, 0x0E02)]
    yield from dict.fromkeys(lines)
    known = "\n".join(lines).lower()
    for line in _PERSONAL_HEADERS.findall(item.text(_INTERNET_HEADERS)):
        if any(word not in known for word in re.findall(r"[\w.+-]+[@.][\w.-]+", line.lower())):
            yield " ".join(line.split())
    # A mail's named properties are its servers' notes. Other items keep their details there.
    is_mail = item.text(_CLASS).lower().startswith(("ipm.note", "report."))
    seen = set()
    for key in sorted(item.streams, key=lambda key: (key not in _LABELS, key)):
        wanted = key in _LABELS or key in _CONTACT or (key in _NAMED and not is_mail)
        if wanted and (value := item.text(key)) and value not in seen:
            seen.add(value)
            yield f"{_LABELS[key]}: {value}" if key in _LABELS else value
    for key, label in _DATES.items():
        seconds = item.numbers.get(key, 0) // 10**7
        if 0 < seconds < 2e10:  # Outlook writes the year 4501 for none
            # Stored as the writer's midnight in UTC, so the nearest day is meant.
            day = datetime.datetime(1601, 1, 1, 12) + datetime.timedelta(seconds=seconds)
            yield f"{label}: {day.date()}"


def _mailbox(label: str, name: str, address: str) -> str:
    address = f"<{address}>" if "@" in address and address != name else ""
    return f"{label}: {name} {address}".strip() if name or address else ""


def _read_body(document: Document, item: _Properties, section: str | None) -> None:
    """The three forms of the body say the same, so the others count only if they say more."""
    plain = item.text(_BODY)
    page = item.text(_HTML) or decode(item.data(_HTML))
    if page:
        words = set(re.findall(r"\w+", html.unescape(re.sub(r"<[^<>]*>", " ", page))))
        if not words.issuperset(re.findall(r"\w+", re.sub(r"<[^<>\s]*>", " ", plain))):
            document.text(plain, section=section)
        read_html(document, [page], section)
    elif plain:
        document.text(plain, section=section)
    elif packed := item.data(_RTF):
        from compressed_rtf import decompress

        read_rtf(document, packed[16:] if packed[8:12] == b"MELA" else decompress(packed))
    if "-----BEGIN PGP MESSAGE-----" in plain:
        raise ReadError("encrypted", "The message's body is encrypted.")


def _read_attachment(attachment: _Properties) -> None:
    storage, document = attachment.storage, attachment.storage.document
    name = attachment.text(0x3707, 0x3704, _NAME) or "attachment"
    if _INNER not in storage:
        data = attachment.data(_CONTENT)
        if name.lower().endswith((".p7m", ".rpmsg")) and data[:1] in (b"\x30", b"\x76"):
            document.incomplete(ReadError("encrypted", "The message's body is encrypted."))
        elif _CONTENT in attachment.streams:
            document.member(name, data)
        elif attachment.numbers.get(0x3705, 1) & 0xF == 1:  # the others are links
            raise ReadError("corrupt", "An attachment is missing from the item.")
    elif "__properties_version1.0" not in storage.folder(_INNER):
        embedded.read_objects([storage.folder(_INNER)])
    elif document.depth >= document.limits.nesting:
        raise past_limit(document.limits, "nesting")
    else:  # a message in a message has no bytes of its own to be a member
        document.depth += 1
        try:
            _read_item(storage.folder(_INNER), 24, "attached message")
        finally:
            document.depth -= 1

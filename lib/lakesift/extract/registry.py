"""Every format: how it is recognised, and which function reads it.

To add one, write a module with a function that takes a `Document`, and add a line here. Readers
are imported on first use. The first match wins; a format without a reader is `unsupported`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    reader: str | None = None  # "module:function", within lakesift.extract
    magic: bytes | None = None  # a pattern for the first bytes
    zip_part: str | None = None  # a pattern for a part of a zip file, or its "mimetype=..."
    ole_stream: str | None = None  # a pattern for a top-level stream of an OLE file
    text: str | None = None  # a pattern for the start of the decoded text
    test: str | None = None  # "module:function" of the decoded start and the file's name
    streams: bool = False  # read in constant memory, so limits.document_mb does not apply


_ODF = r"mimetype=application/vnd\.(oasis\.opendocument|sun\.xml)\."

DOCUMENTS = (
    Format(
        "pdf",
        "documents.pdf:read",
        magic=rb"\s*(\xef\xbb\xbf)?%PDF-|.{1,1024}?%PDF-\d\.\d\s+%[\x80-\xff]",
    ),
    Format("rtf", "documents.rtf:read", magic=rb"\s*(\xef\xbb\xbf)?\{\\rtf"),
    Format("docx", "documents.docx:read", zip_part=r"word/document\d*\.xml"),
    Format("xlsx", "documents.xlsx:read", zip_part=r"xl/workbook\.xml"),
    Format("xlsb", "documents.xlsb:read", zip_part=r"xl/workbook\.bin"),
    Format("pptx", "documents.pptx:read", zip_part=r"ppt/presentation\.xml"),
    Format("odt", "documents.odf:read", zip_part=_ODF + "(text|writer).*"),
    Format("ods", "documents.odf:read", zip_part=_ODF + "(spreadsheet|calc).*"),
    Format("odp", "documents.odf:read", zip_part=_ODF + "(presentation|impress).*"),
    Format("odg", "documents.odf:read", zip_part=_ODF + "(graphics|draw).*"),
    Format("epub", "documents.epub:read", zip_part=r"mimetype=application/epub\+zip"),
    Format("ooxml", "documents.ooxml:refuse_encrypted", ole_stream="EncryptedPackage"),
    Format("doc", "documents.doc:read", ole_stream="WordDocument"),
    Format("xls", "documents.xls:read", ole_stream="Workbook|Book"),
    Format("ppt", "documents.ppt:read", ole_stream="PowerPoint Document"),
    Format("msg", "documents.msg:read", ole_stream=r"__substg1\.0_.*|__properties_version1\.0"),
    Format("png", "documents.images:read", magic=rb"\x89PNG\r\n\x1a\n"),
    Format("jpeg", "documents.images:read", magic=rb"\xff\xd8\xff"),
    Format("tiff", "documents.images:read", magic=rb"II[*+]\0|MM\0[*+]"),
    Format("webp", "documents.images:read", magic=rb"RIFF....WEBP"),
    Format("bmp", "documents.images:read", magic=rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"),
    Format("gif", "documents.images:read", magic=rb"GIF8[79]a"),
)

DATA = (
    Format("parquet", "data.columnar:read_parquet", magic=rb"PAR[1E][\0-\x1f]", streams=True),
    Format("orc", "data.columnar:read_orc", magic=rb"ORC.{0,200}[\0-\x08]", streams=True),
    Format("arrow", "data.columnar:read_arrow", magic=rb"ARROW1\0\0", streams=True),
    Format("avro", "data.avro:read", magic=rb"Obj\x01", streams=True),
    Format("sqlite", "data.sqlite:read", magic=rb"SQLite format 3\0", streams=True),
)

ARCHIVES = (
    Format("tar", "archives.tar:read", magic=rb".{257}ustar(\0|  \0)", streams=True),
    Format("zip", "archives.zip:read", magic=rb"(PK00)?PK\x03\x04|PK\x05\x06", streams=True),
    Format("7z", "archives.libarchive:read_7z", magic=rb"7z\xbc\xaf\x27\x1c", streams=True),
    Format("gz", "archives.compressed:read", magic=rb"\x1f\x8b\x08", streams=True),
    Format("bz2", "archives.compressed:read", magic=rb"BZh[1-9](1AY&SY|\x17rE8P)", streams=True),
    Format("xz", "archives.compressed:read", magic=rb"\xfd7zXZ\0", streams=True),
    Format("zst", "archives.compressed:read", magic=rb"\x28\xb5\x2f\xfd|P\*M\x18", streams=True),
    Format("lz4", "archives.compressed:read", magic=rb"\x04\x22\x4d\x18", streams=True),
    Format("snappy", "archives.compressed:read", magic=rb"\xff\x06\0\0sNaPpY", streams=True),
)

UNREAD = (
    Format("heic", magic=rb"\0...ftyp(hei[cxms]|mif1|msf1)"),
    Format("avif", magic=rb"\0...ftypavi[fs]"),
    Format("m4a", magic=rb"\0...ftypM4[AB] "),
    Format("mov", magic=rb"\0...(ftypqt  |moov|mdat|wide)"),
    Format("mp4", magic=rb"\0...(ftyp|styp|moof)"),
    Format("webm", magic=rb"\x1a\x45\xdf\xa3.{0,40}webm"),
    Format("mkv", magic=rb"\x1a\x45\xdf\xa3"),
    Format("avi", magic=rb"RIFF....AVI "),
    Format("wmv", magic=rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11"),
    Format("flv", magic=rb"FLV\x01"),
    Format("mpeg", magic=rb"\0\0\x01[\xb3\xba]|G[\0\x40][\0-\x1f].{185}(G.{187}){3}"),
    Format("wav", magic=rb"(RIFF|RF64)....WAVE"),
    Format("aiff", magic=rb"FORM....AIF[FC]"),
    Format("mp3", magic=rb"ID3[\x02-\x04]\0|\xff[\xfb\xfa\xf3\xf2\xe3]"),
    Format("aac", magic=rb"\xff[\xf1\xf9]"),
    Format("flac", magic=rb"fLaC[\0\x80]"),
    Format("ogg", magic=rb"OggS\0"),
    Format("amr", magic=rb"#!AMR(-WB)?\n"),
    Format("exe", magic=rb"MZ.{0,62}\0"),
    Format("elf", magic=rb"\x7fELF"),
    Format("class", magic=rb"\xca\xfe\xba\xbe..\0[\x2d-\xff]"),
    Format("macho", magic=rb"[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]|\xca\xfe\xba\xbe"),
    Format("wasm", magic=rb"\0asm"),
    Format("pst", magic=rb"!BDN"),
    Format("rar", magic=rb"Rar!\x1a\x07"),
    Format("cab", magic=rb"MSCF\0\0\0\0"),
    Format("dicom", magic=rb".{128}DICM[\0-\x08]\0"),
    Format("mdb", magic=rb"\0\x01\0\0Standard (Jet|ACE) DB"),
    Format("hdf5", magic=rb"\x89HDF\r\n"),
    Format("tnef", magic=rb"\x78\x9f\x3e\x22"),
    Format("appledouble", magic=rb"\0\x05\x16\x07"),
    Format("ds_store", magic=rb"\0\0\0\x01Bud1"),
    Format("crc", magic=rb"crc\0"),
    Format("psd", magic=rb"8BPS\0"),
    Format("ole", magic=rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
)

_MARKUP = r"\s*<([?!]|[^\W\d][\w:.-]*[\s/>])"
_JSON_COMMENTS = r"\s*((//|```).*\n\s*|/\*[^*]*\*/\s*){0,20}"
_JSON = _JSON_COMMENTS + r"""(\{\s*["}]|\[\s*([\[{"\]]|-?\d+\s*,))"""
MBOX_SEPARATOR = (
    r"From (\S*) +\w{3},? +(\w{3} +\d\d?|\d\d? \w{3} \d{4}) \d\d?:\d\d[\w :+-]{0,24}\r?\n"
)
BARE_MBOX_SEPARATOR = r"From (-?) *\r?\n"
_CALENDAR = r"\s*BEGIN:V(CALENDAR|EVENT|TODO|JOURNAL|FREEBUSY|TIMEZONE|ALARM|NOTE|MSG)\s"
_MBOX = rf"{MBOX_SEPARATOR}|{BARE_MBOX_SEPARATOR}[\w-]+:"

TEXTS = (
    Format("pgp", "texts.plain:refuse_encrypted", text=r"\s*-----BEGIN PGP MESSAGE-----"),
    Format("mbox", "texts.mbox:read", text=_MBOX, streams=True),
    Format("eml", "texts.mail:read", text=r"(\d+ *\n)?\s*[\w-]+:", test="texts.mail:is_mail"),
    Format("vcard", "texts.cards:read", text=r"\s*BEGIN:VCARD", streams=True),
    Format("icalendar", "texts.cards:read", text=_CALENDAR, streams=True),
    Format("html", "texts.html:read", text=_MARKUP, test="texts.html:is_html"),
    Format("xml", "data.xml:read", text=_MARKUP, test="data.xml:is_xml", streams=True),
    Format("ipynb", "texts.notebook:read", text=r'\s*\{\s*"(cells"\s*:\s*\[\s*\{|nbformat")'),
    Format("jsonl", "data.json:read_lines", text=_JSON, test="data.json:is_lines", streams=True),
    Format("json", "data.json:read", text=_JSON, streams=True),
    Format("sql", "data.sql:read", test="data.sql:is_dump", streams=True),
    Format("yaml", "texts.plain:read_yaml", test="texts.plain:is_yaml", streams=True),
    Format("csv", "data.csv:read", test="data.dialect:is_csv", streams=True),
)

TEXT = Format("text", "texts.plain:read", streams=True)
BINARY = Format("binary")

FORMATS = (*ARCHIVES, *DOCUMENTS, *DATA, *UNREAD, *TEXTS, TEXT, BINARY)


@cache
def load_reader(reference: str) -> Callable[..., Any]:
    module, _, function = reference.partition(":")
    return getattr(import_module(f"lakesift.extract.{module}"), function)

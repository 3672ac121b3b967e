"""Which of Tesseract's languages a picture is read with. Each one costs time."""

from collections.abc import Sequence

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.version import installed_languages

_MOST_AT_ONCE = 6
# By Tesseract's names for scripts, the most used first.
_BY_SCRIPT = {
    "Latin": "eng deu fra spa ita nld por pol",
    "Cyrillic": "rus ukr bul srp",
    "Greek": "ell",
    "Arabic": "ara fas urd",
    "Hebrew": "heb",
    "Han": "chi_sim chi_tra",
    **dict.fromkeys(("Japanese", "Hiragana", "Katakana"), "jpn"),
    **dict.fromkeys(("Korean", "Hangul"), "kor"),
    "Devanagari": "hin mar nep",
    "Bengali": "ben",
    "Tamil": "tam",
    "Telugu": "tel",
    "Kannada": "kan",
    "Malayalam": "mal",
    "Thai": "tha",
    "Fraktur": "frk deu_latf",
}


def languages_for(document: Document) -> tuple[str, ...]:
    """All that may be used. Raises ReadError if no picture can be read."""
    if not document.settings.ocr.enabled:
        raise ReadError("unsupported", "Pictures were not read. Set ocr.enabled to true.")
    installed = installed_languages()
    if not installed:
        detail = "Pictures need OCR. Install Tesseract (the package tesseract-ocr)."
        raise ReadError("missing_tool", detail, retryable=True)
    wanted = document.settings.ocr.languages or installed
    if missing := ", ".join(name for name in wanted if name not in installed):
        detail = f"Tesseract lacks the language {missing}. Install it, or change ocr.languages."
        raise ReadError("missing_tool", detail, retryable=True)
    return wanted


def goes_by_script(document: Document) -> bool:
    return not document.settings.ocr.languages and len(installed_languages()) > _MOST_AT_ONCE


def of_script(document: Document, script: str) -> Sequence[str]:
    """With English, in which addresses and numbers are written everywhere."""
    installed = languages_for(document)
    if not goes_by_script(document):
        return installed
    own = [name for name in _BY_SCRIPT.get(script, "").split() if name in installed][:4]
    chosen = dict.fromkeys(name for name in (*own, "eng") if name in installed)
    return list(chosen or installed[:_MOST_AT_ONCE])

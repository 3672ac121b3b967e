"""Decides, page by page, what of a PDF page has to go to OCR."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.documents.pdf_versions import PdfOutput
from lakesift.extract.pictures.languages import languages_for

Box = tuple[float, float, float, float]  # left, bottom, right, top, in points

_PRINT_SCALE = 300 / 72
_MEANINGLESS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_FILLER = re.compile(r"[\s._\-–—=*|+·•…\u2500-\u25ff]+")
_LATIN_WORD = re.compile(r"(?<![^\W\d])[A-Za-z]{4,}(?![^\W\d])")
_UNSPEAKABLE = re.compile(r"^[^aeiouyAEIOUY]+$|(?i:[^aeiouyhrls]{4}|q[^u])|[a-z][A-Z]+[a-z]?[A-Z]")
_ACCENTED_RUN = re.compile("[\xa1-\xff]{4,}")
_ENOUGH_OCR_LAYER = 200  # characters
_BARCODE_SCALE = 200 / 72
_BARCODE_CORNERS = 300  # the smallest QR code has more, however it is drawn


@dataclass(slots=True)
class _Contents:
    pictures: list[tuple[Box, int, int]] = field(default_factory=list)  # with their pixels
    images: list[Any] = field(default_factory=list)  # the pictures' objects
    others: list[Any] = field(default_factory=list)  # text and paths
    hidden_text: int = 0  # objects, as earlier OCR leaves them
    shown_text: int = 0
    curve_segments: int = 0
    corners: int = 0  # of small filled shapes, and of tiny pictures, as in a barcode
    known: list[Box] = field(default_factory=list)  # where earlier OCR has read the pictures


def _is_garbled(text: str, layer: pdfium.PdfTextPage) -> bool:
    """Whether the fonts' codes are not the letters that the page shows."""
    signs = _FILLER.sub("", text)
    if len(signs) < 8:
        return False
    odd = len(_MEANINGLESS.findall(signs)) + sum(map(len, _ACCENTED_RUN.findall(signs)))
    if odd > max(4, 0.1 * len(signs)) or sum(map(str.isalnum, signs)) < 0.5 * len(signs):
        return True
    sample = range(0, layer.count_chars(), 1 + len(text) // 200)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(layer, index) == 1 for index in sample)
    if unmapped > max(4, 0.1 * len(sample)):
        return True
    words = set(_LATIN_WORD.findall(text))
    letters = "".join(words).lower()
    # Ten letters make up some two thirds of a European language, and less of a shuffled alphabet.
    if len(letters) >= 40 and sum(map(letters.count, "aeiounrstl")) < 0.48 * len(letters):
        return True
    return len(words) >= 5 and sum(bool(_UNSPEAKABLE.search(w)) for w in words) > 0.35 * len(words)


def read_unwritten(
    output: PdfOutput, page: pdfium.PdfPage, layer: pdfium.PdfTextPage, text: str, stamps: list[Box]
) -> str:
    """The lines that the page shows and its text layer lacks."""
    document, contents = output.document, _survey(page)
    sizes = [raw.FPDFImageObj_GetImageDataRaw(image, None, 0) for image in contents.images]
    if not output.history.is_news(
        (text, len(contents.others), *contents.pictures, *sizes, *stamps)
    ):
        return ""
    characters = len("".join(text.split()))
    # Letters that were turned into outlines have a dozen segments or more each.
    if _is_garbled(text, layer) or contents.curve_segments > 60 + 4 * characters:
        seen = _recognise(document, page, contents, _PRINT_SCALE, annotations=True)
    else:
        seen = _read_drawn_barcodes(document, page) if contents.corners >= _BARCODE_CORNERS else ""
        is_scan = contents.hidden_text > 4 * contents.shown_text
        if is_scan and characters >= _ENOUGH_OCR_LAYER and not stamps:
            contents.known = [layer.get_rect(index) for index in range(layer.count_rects())]
        seen += _read_pictures(document, page, contents, stamps)
    known = "".join(text.split())
    return "".join(line for line in seen.splitlines(True) if "".join(line.split()) not in known)


def _read_drawn_barcodes(document: Document, page: pdfium.PdfPage) -> str:
    from lakesift.extract.pictures import barcodes, ocr

    width, height = page.get_size()
    scale = min(_BARCODE_SCALE, math.sqrt(ocr.PAGE_PIXELS / max(1, width * height)))
    with closing(page.render(scale, grayscale=True)) as bitmap:
        return barcodes.read_barcodes(document, bitmap.to_pil())


def _read_pictures(
    document: Document, page: pdfium.PdfPage, contents: _Contents, stamps: list[Box]
) -> str:
    """They are drawn together, since scanners cut a page into strips and layers."""
    pictures = contents.pictures
    if not pictures and not stamps:
        return ""
    boxes = [box for box, _, _ in pictures] + stamps
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    around = (min(lefts), min(bottoms), max(rights), max(tops))
    scales = [math.sqrt(width * height / _area(box)) for box, width, height in pictures]
    for other in contents.others:  # the text is known, and a black bar hides nothing from a copy
        raw.FPDFPageObj_SetIsActive(other, False)
    page.set_mediabox(*around)
    page.set_cropbox(*around)
    scale = max(scales + [_PRINT_SCALE] * bool(stamps))
    return _recognise(document, page, contents, scale, annotations=bool(stamps))


def _recognise(
    document: Document, page: pdfium.PdfPage, contents: _Contents, scale: float, annotations: bool
) -> str:
    from lakesift.extract.pictures import ocr

    width, height = page.get_size()
    fitting = math.sqrt(ocr.PAGE_PIXELS / max(1, width * height))
    # A poster or a plan gets more pixels than a page, but not 300 to the inch.
    scale = min(scale, max(fitting, min(_PRINT_SCALE / 2, 3 * fitting)))
    if not ocr.may_hold_text(width * scale, height * scale):
        return ""
    if not contents.known:
        languages_for(document)  # rendering would be in vain
    for _, across, down in contents.pictures:
        document.check_pixels(across, down)
    if not all(map(_decodes, contents.images)):
        document.incomplete(ReadError("corrupt", "A picture in the PDF is damaged."))
    scale *= 1 - 1e-5  # sides are rounded up, and one pixel more would blur all the others
    sides = sorted([math.ceil(width * scale), math.ceil(height * scale)])
    is_one_to_one = [sorted(pixels) for _, *pixels in contents.pictures] == [sides]
    extras = {"draw_annots": annotations, "may_draw_forms": annotations}
    bitmap = page.render(scale, grayscale=True, no_smoothimage=is_one_to_one, **extras)
    with closing(bitmap):
        place = bitmap.get_posconv(page).to_bitmap
        corners = (zip(place(*box[:2]), place(*box[2:]), strict=True) for box in contents.known)
        known = [(min(xs), min(ys), max(xs), max(ys)) for xs, ys in corners]
        return ocr.recognise(document, bitmap.to_pil(), known)


def _decodes(image: Any) -> bool:
    """PDFium draws nothing for a picture that it cannot decode, and does not say so."""
    if bitmap := raw.FPDFImageObj_GetBitmap(image):
        raw.FPDFBitmap_Destroy(bitmap)
    return bool(bitmap)


def _survey(page: pdfium.PdfPage) -> _Contents:
    contents = _Contents()
    top_level = (raw.FPDFPage_GetObject(page, i) for i in range(raw.FPDFPage_CountObjects(page)))
    _add(contents, top_level, pdfium.PdfMatrix())
    return contents


def _add(contents: _Contents, objects: Iterator[Any], to_page: pdfium.PdfMatrix) -> None:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, matrix)
            count = raw.FPDFFormObj_CountObjects(item)
            inner = (raw.FPDFFormObj_GetObject(item, i) for i in range(count))
            _add(contents, inner, pdfium.PdfMatrix.from_raw(matrix).multiply(to_page))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            width, height = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(item, width, height)
            box = to_page.on_rect(*_bounds(item))
            if max(width.value, height.value) > 32 and _area(box) > 1:  # not a bullet or a fill
                contents.pictures.append((box, width.value, height.value))
                contents.images.append(item)
            if 21 <= width.value == height.value <= 64 and _area(box) > 900:
                contents.corners += _BARCODE_CORNERS
        else:
            contents.others.append(item)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                segments = raw.FPDFPath_CountSegments(item)
                if _is_filled(item):
                    contents.curve_segments += segments if segments > 8 else 0
                    contents.corners += segments if segments > 8 or _is_small(item) else 0
            elif raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                contents.hidden_text += 1
            else:
                contents.shown_text += 1


def _bounds(item: Any) -> Box:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(item, *edges)
    return left.value, bottom.value, right.value, top.value


def _is_small(path: Any) -> bool:
    """And no hairline, of which a table's borders are made."""
    left, bottom, right, top = _bounds(path)
    return 0.7 < min(right - left, top - bottom) < 10


def _is_filled(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    return bool(fill.value)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])

"""Prepares a picture, and reads its writing and barcodes once."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.pictures.barcodes import SMALLEST_CODE, read_barcodes
from lakesift.extract.pictures.ink import shows_blurred_page
from lakesift.extract.pictures.languages import languages_for
from lakesift.extract.pictures.patches import Box
from lakesift.extract.pictures.writing import Writing, has_writing_outside, read_writing

PAGE_PIXELS = 9e6  # an A4 page at 300 dpi
_SCREEN_PIXELS = 1.5e6  # up to here, letters are usually too small for Tesseract
_TILE, _TILE_OVERLAP = 6000, 300  # Tesseract refuses more than 32,767 pixels a side
_MARGIN = 20  # of paper around a tile
_CACHED_PICTURES = 256

_seen: WeakKeyDictionary[Document, set[bytes]] = WeakKeyDictionary()
# The same letterhead comes with thousands of files.
_cache: OrderedDict[bytes, Writing] = OrderedDict()


def may_hold_text(width: float, height: float) -> bool:
    """Bullets, rules and icons are too small for a word."""
    return max(width, height) > 64 and min(width, height) >= 10


def recognise(document: Document, picture: Image.Image, known: Sequence[Box] = ()) -> str:
    """The text of a picture; none if the document has shown the same picture before.

    `known` are the places whose text the document gives by itself. If that is all, OCR is spared.
    Without Tesseract, or past the limit on pages, the document is marked as incomplete.
    """
    if not may_hold_text(*picture.size) and min(picture.size) < SMALLEST_CODE:
        return ""
    grey = _grey(picture)
    darkest, lightest = np.asarray(grey.getextrema())
    digest = hashlib.sha256(grey.tobytes() + repr(grey.size).encode()).digest()
    seen = _seen.setdefault(document, set())
    if lightest - darkest < 8 or digest in seen:
        return ""
    seen.add(digest)
    texts: list[str] = []
    coded = [grey]  # where a barcode can be
    if may_hold_text(*picture.size) and (not known or has_writing_outside(grey, known)):
        try:
            patches = _read_tiles(document, grey, digest, texts)
            if patches is not None and grey.width * grey.height > _SCREEN_PIXELS:
                coded = patches
        except ReadError as error:
            document.incomplete(error)
    return "".join([*dict.fromkeys(read_barcodes(document, part) for part in coded), *texts])


def _read_tiles(
    document: Document, grey: Image.Image, digest: bytes, texts: list[str]
) -> list[Image.Image] | None:
    """Adds to `texts`. Of a plain page, returns the patches that are not words."""
    languages_for(document)
    document.count_ocr_page()
    patches: list[Image.Image] = []
    is_plain = True
    for number, tile in enumerate(_tiles(_scaled(_evenly_lit(grey)))):
        writing = _read_cached(document, tile, digest + b"%d" % number)
        texts.append(writing.text)
        is_plain &= writing.patches is not None
        patches += map(tile.crop, writing.patches or ())
        is_blank = writing.read_letters < 20
        if not writing.is_whole or (is_blank and shows_blurred_page(tile, _MARGIN)):
            detail = "A picture holds writing that OCR could not make out."
            document.incomplete(ReadError("unsupported", detail))
    return patches if is_plain else None


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip 16-bit values instead of scaling
        values = np.nan_to_num(np.asarray(picture, np.float32))
        values -= values.min()
        return Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.getchannel("L") if picture.mode == "LAB" else picture.convert("L")
    ink, alpha = picture.convert("RGBA").convert("LA").split()
    shades = ink.histogram(alpha)
    grey = Image.new("L", picture.size, 255 if sum(shades[:200]) * 20 > sum(shades) else 0)
    grey.paste(ink, mask=alpha)
    return grey


def _evenly_lit(grey: Image.Image) -> Image.Image:
    """Tesseract has one threshold for a page, and would lose all that a photo has in shadow."""
    shades = grey.histogram()
    if max(shades) > 0.3 * sum(shades) or min(grey.size) < 200:  # drawn, or scanned on white
        return grey
    step = max(8, max(grey.size) // 150)
    paper = grey.reduce(step).filter(ImageFilter.MaxFilter(3)).filter(ImageFilter.BoxBlur(1))
    dimmest, brightest = np.asarray(paper.getextrema())
    if dimmest > max(160, 0.85 * brightest):
        return grey
    light = np.maximum(np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR)), 64)
    levelled = np.asarray(grey, np.uint16) * 240 // light
    return Image.fromarray(np.minimum(levelled, 255).astype(np.uint8))


def _scaled(grey: Image.Image) -> Image.Image:
    pixels = grey.width * grey.height
    if pixels <= _SCREEN_PIXELS:
        scale = 2.0
    elif pixels > 1.5 * PAGE_PIXELS and min(grey.size) > 3000:
        scale = max(0.5, math.sqrt(PAGE_PIXELS / pixels))
    else:
        return grey
    size = (round(grey.width * scale), round(grey.height * scale))
    return grey.resize(size, Image.Resampling.BICUBIC)


def _tiles(grey: Image.Image) -> Iterator[Image.Image]:
    step = _TILE - _TILE_OVERLAP
    for top in range(0, max(1, grey.height - _TILE_OVERLAP), step):
        for left in range(0, max(1, grey.width - _TILE_OVERLAP), step):
            right, bottom = min(left + _TILE, grey.width), min(top + _TILE, grey.height)
            tile = grey.crop((left, top, right, bottom))
            shades = tile.histogram()
            paper = shades.index(max(shades))
            if inked := tile.point([int(abs(shade - paper) > 6) for shade in range(256)]).getbbox():
                # Blank margins cost time, but Tesseract drops letters that touch the edge.
                yield ImageOps.expand(tile.crop(inked), _MARGIN, paper)


def _read_cached(document: Document, tile: Image.Image, key: bytes) -> Writing:
    key += repr(document.settings.ocr.languages).encode()
    writing = _cache.pop(key, None) or read_writing(document, tile)
    _cache[key] = writing
    if len(_cache) > _CACHED_PICTURES:
        _cache.popitem(last=False)
    return writing

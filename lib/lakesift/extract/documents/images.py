"""Pictures, as files of their own and inside documents."""

import io
from collections.abc import Iterator
from typing import IO

from PIL import ExifTags, Image, ImageOps

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.documents import metafile
from lakesift.extract.documents.markup import EVERYTHING, read_markup
from lakesift.extract.documents.output import Output, attempt, wants_properties
from lakesift.extract.ocr import languages_for, may_hold_text, recognise

Image.MAX_IMAGE_PIXELS = None  # limits.megapixels decides
# Pillow knows others, and hands some of them to outside programs.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "DIB")
_TEXT_TAGS = (
    *("Artist", "Copyright", "ImageDescription", "DocumentName", "HostComputer", "UserComment"),
    *("CameraOwnerName", "BodySerialNumber", "XPTitle", "XPComment", "XPAuthor", "XPKeywords"),
    "XPSubject",
)


def read(document: Document) -> None:
    _read_raster(document, document.seekable(), None, None)


def read_picture(document: Document, data: bytes, name: str, page: int | None = None) -> None:
    """A picture inside a document. Whatever turns out to be none becomes a member."""
    with attempt(document):
        if metafile.is_metafile(data):
            text, bitmaps = metafile.contents(document, data)
            document.text(text, page=page, section="picture")
            for bitmap in bitmaps:
                _read_raster(document, io.BytesIO(bitmap), page, "picture")
        elif b"<svg" in data[:2048]:
            with Output(document, page, "picture") as output:
                read_markup([data], EVERYTHING, output)
        elif _is_raster(data):
            _read_raster(document, io.BytesIO(data), page, "picture")
        elif data:
            document.member(name, data)


def _is_raster(data: bytes) -> bool:
    try:
        Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.UnidentifiedImageError:
        return False
    return True


def _read_raster(
    document: Document, file: IO[bytes], page: int | None, section: str | None
) -> None:
    picture = Image.open(file, formats=_FORMATS)
    if wants_properties(document):
        with attempt(document):
            document.check_pixels(*picture.size)  # a PNG is decoded to get at its properties
            _read_properties(document, picture)
    # The further pictures of a JPEG are previews and depth maps.
    frames = 1 if picture.format == "MPO" else getattr(picture, "n_frames", 1)
    for frame in range(frames):
        picture.seek(frame)
        document.check_pixels(*picture.size)
        if may_hold_text(*picture.size):
            languages_for(document)  # decoding would be in vain
        with attempt(document):
            text = recognise(document, _as_shown(picture))
            document.text(text, page=page if section else frame + 1, section=section)
        if document.gap and document.ocr_pages >= document.limits.ocr_pages:
            break
        document.progress()
    if picture.format == "PNG":  # decoding stops before the checksums
        file.seek(0)
        try:
            Image.open(file, formats=["PNG"]).verify()
        except (OSError, SyntaxError):
            raise ReadError("corrupt", "A picture is damaged or cut short.") from None


def _as_shown(picture: Image.Image) -> Image.Image:
    picture.draft("L", picture.size)
    picture.load()
    across, down = (float(value) for value in picture.info.get("dpi", (1, 1)))
    if down and 1.5 < across / down < 2.5:  # a fax has half as many lines as it seems to
        return picture.convert("L").resize((picture.width, 2 * picture.height))
    try:
        return ImageOps.exif_transpose(picture) or picture
    except Exception:  # damaged EXIF: OCR finds the way up by itself
        return picture


def _read_properties(document: Document, picture: Image.Image) -> None:
    with Output(document, None, "properties") as output:
        for line in _exif_lines(picture.getexif()):
            output.add(line)
        for key, value in picture.info.items():
            if key == "comment" and isinstance(value, bytes):
                output.add(value.decode(errors="replace"))
            elif isinstance(value, str) and not str(key).startswith(("XML:", "Raw profile")):
                output.add(f"{key}: {value}")
        if xmp := picture.info.get("xmp"):
            read_markup([xmp.rstrip(b"\0")], EVERYTHING, output)


def _exif_lines(exif: Image.Exif) -> Iterator[str]:
    tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    for name in _TEXT_TAGS:
        value = tags.get(ExifTags.Base[name])
        if isinstance(value, bytes):
            value = value[8:] if name == "UserComment" else value  # the name of its encoding
            value = value.decode("utf-16-le" if name.startswith("XP") else "utf-8", "replace")
        if isinstance(value, str) and value.strip("\0 "):
            yield f"{name.removeprefix('XP')}: {value}"
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
    if 2 in gps and 4 in gps:
        latitude, longitude = (
            sum(float(part) / 60**i for i, part in enumerate(gps[tag]))
            * (-1 if gps.get(tag - 1) in ("S", "W") else 1)
            for tag in (2, 4)
        )
        yield f"GPS position: {latitude:.6f}, {longitude:.6f}"

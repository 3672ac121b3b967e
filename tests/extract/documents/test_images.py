import base64
import os
import re
import shutil
import signal
import struct
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from extract.documents.build import (
    LINES,
    barcode,
    docx,
    image_object,
    pdf,
    picture,
    read_under,
    saved,
)
from extract.documents.old_formats import emf
from extract.reading import read_with
from lakesift.extract.pictures import tesseract
from lakesift.extract.pictures.letters import measure_print
from lakesift.extract.pictures.patches import set_aside, turned_box
from lakesift.extract.sandbox.extractor import Extractor
from lakesift.settings import Settings


@pytest.mark.parametrize("kind", ["png", "jpeg", "tiff", "webp", "bmp", "gif"])
def test_every_format(read_one, kind):
    found = read_one(saved(picture(), kind))
    assert (found.end.format, found.status, found.end.ocr_pages) == (kind, "ok", 1)
    assert found.text.splitlines() == list(LINES)


def test_every_page_of_a_tiff(read_one):
    pages = [picture([f"This is the {word} page"]) for word in ("first", "second")]
    found = read_one(saved(pages[0], "TIFF", save_all=True, append_images=pages[1:]))
    assert [(block.page, block.text) for block in found.blocks] == [
        (1, "This is the first page\n"),
        (2, "This is the second page\n"),
    ]


def test_the_pages_before_a_cut_are_read(read_one):
    options = {"save_all": True, "append_images": [picture()], "compression": "tiff_lzw"}
    data = saved(picture(), "TIFF", **options)
    found = read_one(data[: len(data) * 3 // 4])
    assert (found.status, found.text.splitlines()) == ("partial", list(LINES))
    (first,) = struct.unpack_from("<I", data, 4)
    pointer_to_second = first + 2 + 12 * data[first]
    assert read_one(data[: pointer_to_second + 2]).status in ("partial", "corrupt")


def test_text_and_pictures_in_an_svg(read_one):
    inline = base64.b64encode(saved(picture())).decode()
    svg = f'<svg><text>Ida Roth</text><image href="data:image/png;base64,{inline}"/></svg>'
    assert read_one(docx("", {"word/media/a.svg": svg})).text.splitlines() == ["Ida Roth", *LINES]


def in_shadow(image):
    light = np.linspace(0.3, 1, image.width)
    noise = np.random.default_rng(0).normal(0, 3, (image.height, image.width))
    return Image.fromarray((np.asarray(image) * light + noise).clip(0, 255).astype(np.uint8))


def long_strip():
    strip = Image.new("L", (760, 33_000), 255)
    strip.paste(picture(), (0, 32_700))
    return strip


def tilted(image, angle, around=255):
    return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=around)


def on_a_desk():
    grain = np.random.default_rng(1).integers(20, 120, (200, 9), np.uint8)
    desk = Image.fromarray(grain).resize((700, 500), Image.Resampling.BICUBIC)
    card = tilted(picture(ink=30, paper=215).reduce(2).convert("LA"), -24, (0, 0))
    desk.paste(card.getchannel("L"), (200, 120), card.getchannel("A"))
    return desk


HARD = {
    **{f"turned {a}": lambda a=a: picture().rotate(a, expand=True) for a in (90, 180)},
    "one line, sideways": lambda: picture(LINES[1:2], (760, 100)).rotate(90, expand=True),
    **{f"tilted {a}": lambda a=a: tilted(picture(), a) for a in (4, -40, 200)},
    "a card on a desk": on_a_desk,
    "light on dark": lambda: picture(ink=230, paper=30),
    "black on nothing": lambda: picture(ink="black", paper=(0, 0, 0, 0), mode="RGBA"),
    "white on nothing": lambda: picture(ink="white", paper=(0, 0, 0, 0), mode="RGBA"),
    "16 bits": lambda: Image.fromarray(np.asarray(picture(), np.uint16) * 200 + 900),
    "screen size": lambda: picture().reduce(3),
    "in shadow": lambda: in_shadow(picture(ink=40, paper=230)),
    "too long for Tesseract": long_strip,
}


@pytest.mark.parametrize("name", HARD)
def test_hard_pictures(read_one, name):
    found = read_one(saved(HARD[name]()))
    assert found.status == "ok"
    assert "treated for asthma" in found.text


def test_a_tilted_page_keeps_its_columns(read_one):
    page = Image.new("L", (1600, 500), 255)
    page.paste(picture(["The pump is checked every spring and"] * 7, (760, 480)))
    page.paste(picture(["She was treated for asthma in March"] * 7, (760, 480)), (820, 0))
    lines = read_one(saved(tilted(page.reduce(2), 194))).text.splitlines()
    assert ["asthma" in line for line in lines] == [False] * 7 + [True] * 7


def letter_with(extra):
    page = Image.new("L", (1500, 1200), 255)
    page.paste(picture(["The pump is checked every spring and"] * 5, (760, 360)))
    page.paste(picture(["Yours sincerely"], (760, 100)), (740, 1100))
    ImageDraw.Draw(page).rectangle((20, 400, 1480, 1080), outline=0, width=3)
    page.paste(extra, (600, 520))
    return page


NOTE = ["treated for asthma"]
BESIDE_A_LETTER = {
    "a tilted stamp": lambda: tilted(picture(NOTE, (420, 100)), 35),
    "pencil": lambda: picture(NOTE, (420, 100), ink=205),
    "dark on grey": lambda: picture(NOTE, (420, 100), ink=0, paper=90),
    "a QR code": lambda: barcode(NOTE[0], "QRCode", 4),
    "bars": lambda: barcode(NOTE[0], "Code128", 3),
}


@pytest.mark.parametrize("name", BESIDE_A_LETTER)
def test_what_stands_beside_a_page_that_reads_well(read_one, name):
    found = read_one(saved(letter_with(BESIDE_A_LETTER[name]())))
    assert (found.status, found.text.count(NOTE[0])) == ("ok", 1)


@pytest.mark.parametrize("angle", [90, 180, 267])
def test_a_barcode_on_a_turned_page(read_one, angle):
    found = read_one(saved(tilted(letter_with(BESIDE_A_LETTER["a QR code"]()), angle)))
    assert (found.status, found.text.count(NOTE[0]), found.text.count("pump")) == ("ok", 1, 5)


def test_a_box_turns_with_its_picture():
    image, box = Image.new("L", (50, 30)), (4, 7, 15, 12)
    image.paste(255, box)
    for angle in range(-270, 360, 90):
        assert turned_box(box, image.size, angle) == image.rotate(angle, expand=True).getbbox()


@pytest.mark.parametrize("seed", range(8))
def test_direction_and_slant_are_told_from_the_ink(seed):
    chance = np.random.default_rng(seed)
    slant, (ink, paper) = chance.uniform(-5, 5), chance.permutation([30, 220]).tolist()
    found = measure_print(
        tilted(picture(LINES * 2, (760, 420), ink, paper), 90 * seed - slant, paper)
    )
    assert (found.is_sideways, found.slant) == (seed % 2, pytest.approx(slant, abs=1))


def test_small_print_under_large_is_read(read_one):
    page = picture(["The pump is checked every spring and"] * 6, (760, 520))
    page.paste(picture(LINES).reduce(2), (20, 390))
    assert measure_print(page).least_height <= 16
    assert "treated for asthma" in read_one(saved(page)).text


def test_rules_and_grain_call_for_no_search():
    page = np.asarray(tilted(letter_with(Image.new("L", (4, 4))), 0.4)) * 0.9
    page = Image.fromarray(np.random.default_rng(3).normal(page, 5).clip(0, 255).astype(np.uint8))
    assert set_aside(page, [(0, 0, 760, 360), (740, 1100, 1500, 1200)])[1] == []


def test_curves_and_patterns_are_no_writing(read_one):
    chart, house = Image.new("L", (400, 300), 255), Image.new("L", (400, 300), 200)
    noise = np.random.default_rng(2)
    for top in range(30, 280, 45):
        ImageDraw.Draw(chart).line([(x, top + noise.normal(0, 5)) for x in range(9, 390, 4)], 0, 2)
        for left in range(20, 380, 20):
            ImageDraw.Draw(house).rectangle((left, top, left + 12, top + 18), left * top % 90)
    assert [read_one(saved(image)).status for image in (chart, house)] == ["ok", "ok"]


def test_writing_that_cannot_be_read_is_not_ok(read_one):
    for image in on_a_desk().filter(ImageFilter.GaussianBlur(2.2)), ImageOps.mirror(picture()):
        found = read_one(saved(image))
        assert found.status != "ok"
        assert "could not make out" in found.end.detail


@pytest.mark.parametrize(
    ("kind", "scale", "angle"), [("QRCode", 1, 0), ("QRCode", 5, 30), ("DataMatrix", 2, 90)]
)
def test_barcodes(read_one, kind, scale, angle):
    code = tilted(barcode("mailto:ida.roth%40example.org", kind, scale), angle)
    found = read_one(saved(code))
    assert (found.status, found.text) == ("ok", "ida.roth@example.org\n")


def test_a_card_in_a_barcode_is_a_member(read_all):
    card = "BEGIN:VCARD\r\nFN:Ida Roth\r\nEND:VCARD\r\n"
    assert "Ida Roth" in read_all(saved(barcode(card)))["barcode"].text


def test_a_damaged_qr_code_is_not_ok(read_one):
    code = barcode("Ida Roth, Mill Lane 7, born 7 March 1984", scale=6)
    code.paste(255, (80, 80, 160, 160))
    assert "QR code" in read_one(saved(code)).end.detail


def test_among_many_languages_the_script_chooses(monkeypatch, tmp_path):
    calls, wrapper = tmp_path / "calls", tmp_path / "tesseract"
    wrapper.write_text(
        f"""#!/bin/sh
        echo "$*" >> {calls}
        case "$*" in
            --list-langs) printf '%s\\n' Languages afr ara ell eng hin jpn rus ukr;;
            *"--psm 0"*) echo "Script: Cyrillic";;
            *) exec {shutil.which("tesseract")} "$@";;
        esac"""
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    read_under(saved(ImageOps.mirror(picture(LINES[1:2], (760, 100)))))
    used = re.findall(r" -l (\S+)", calls.read_text())
    assert set(used) == {"rus+ukr+eng"}


def test_blank_and_tiny_pictures_cost_no_ocr(read_one):
    for image in Image.new("L", (900, 900), 255), picture().resize((32, 32)):
        found = read_one(saved(image))
        assert (found.status, found.end.ocr_pages) == ("ok", 0)


def test_too_many_pixels_are_refused_before_decoding(read_one):
    data = bytearray(saved(picture(), "BMP"))
    data[18:26] = struct.pack("<ii", 60_000, 60_000)
    found = read_one(bytes(data))
    assert found.status == "too_large"
    assert "limits.megapixels" in found.end.detail


def test_without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    letter = docx("<w:p><w:t>Text</w:t></w:p>", {"word/media/a.png": saved(picture())})
    scan = pdf("380 0 0 120 50 400 cm /X4 Do", objects=[image_object(picture())])
    with Extractor(Settings()) as extractor:
        ends = [read_with(extractor, data)[""].end for data in (saved(picture()), scan, letter)]
    assert [end.status for end in ends] == ["missing_tool", "missing_tool", "partial"]
    assert all(end.retryable and "Install Tesseract" in end.detail for end in ends)


def test_a_language_that_is_not_installed():
    found = read_under(saved(picture()), ocr={"languages": "eng+xyz"})
    assert found.status == "missing_tool"
    assert "xyz" in found.end.detail


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """A file with a line for each start of Tesseract: its threads, process and arguments."""
    calls, wrapper = tmp_path / "calls", tmp_path / "tesseract"
    real = shutil.which("tesseract")
    wrapper.write_text(f'#!/bin/sh\necho "$OMP_THREAD_LIMIT $$ $*" >> {calls}\nexec {real} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return calls


def readers(calls):
    return [int(line.split()[1]) for line in calls.read_text().splitlines() if " -l " in line]


def test_one_tesseract_reads_pages_any_way_up_and_ends_with_the_parser(calls):
    with Extractor(Settings()) as extractor:
        for angle in 0, 90, 180, 270, 93:
            found = read_with(extractor, saved(tilted(picture(LINES * 2, (760, 420)), angle)))[""]
            assert (found.status, found.text.splitlines()) == ("ok", list(LINES * 2))
    (process,) = readers(calls)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_tesseract_that_dies_is_replaced(calls):
    with Extractor(Settings()) as extractor:
        read_with(extractor, saved(picture()))
        os.kill(readers(calls)[0], signal.SIGKILL)
        first, second = (read_with(extractor, saved(picture(ink=ink)))[""] for ink in (10, 20))
    assert first.text == second.text or first.end.retryable  # if it was still dying
    assert (second.status, second.text.splitlines()) == ("ok", list(LINES))


def test_the_words_of_a_picture_that_ran_out_of_memory_do_not_reach_the_next(monkeypatch):
    def words(lines):
        document, grey = SimpleNamespace(progress=lambda: None), picture(lines).convert("L")
        return [w.text for w in tesseract.read_words(document, grey, tesseract.BLOCK, ["eng"])]

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(tesseract, "Word", Mock(side_effect=MemoryError))
        words(LINES)
    assert words(["Check the pump"]) == ["Check", "the", "pump"]
    tesseract._stop(*tesseract._running)


def test_tesseract_gets_one_thread_and_the_chosen_languages(monkeypatch, calls):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "8")
    assert "Paula Bild" in read_under(saved(picture()), ocr={"languages": "eng"}).text
    last = calls.read_text().splitlines()[-1]
    assert last.startswith("1 ")
    assert " -l eng " in last


def test_text_and_bitmaps_in_a_metafile(read_one):
    found = read_one(docx("", {"word/media/a.emf": emf(saved(picture(), "DIB"))}))
    assert found.text.splitlines() == ["Name Ida Roth", "Next", *LINES]

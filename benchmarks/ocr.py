"""OCR speed and word recall on made-up A4 scans: `python benchmarks/ocr.py [--pages 3]`.

CPU time covers the parser process and Tesseract, less what starting the parser takes.
"""

import argparse
import io
import os
import random
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from lakesift.extract.records import End, TextBlock
from lakesift.extract.sandbox.extractor import Extractor
from lakesift.settings import Settings

WORDS = """the patient was seen in our clinic on Monday and has been treated since March please send
    your answer with a copy of this letter to Berlin invoice number 4711 sehr geehrte Frau Roth wir
    danken Ihnen und bitten um eine Antwort bis Ende des Monats Vertrag Termin Unterlagen""".split()  # noqa: SIM905

# Name, dots per inch, rotation, languages (none: the installed ones).
CASES = (
    ("300 dpi", 300, 0, ""),
    ("300 dpi, English only", 300, 0, "eng"),
    ("150 dpi", 150, 0, ""),
    ("300 dpi, sideways", 300, 90, ""),
    ("300 dpi, upside down", 300, 180, ""),
)


def scan(chance: random.Random, dpi: int, angle: int) -> tuple[Image.Image, list[str]]:
    """35 lines of 11-point type, a little skewed, blurred and grainy."""
    lines = [" ".join(chance.choices(WORDS, k=10)) for _ in range(35)]
    page = Image.new("L", (2480, 3508), 240)
    font = ImageFont.load_default(46)
    ImageDraw.Draw(page).multiline_text((250, 300), "\n".join(lines), 30, font, spacing=36)
    page = page.rotate(0.5, Image.Resampling.BILINEAR, fillcolor=240)
    page = page.filter(ImageFilter.GaussianBlur(0.8)).reduce(300 // dpi)
    grain = np.random.default_rng(chance.getrandbits(32)).normal(0, 5, page.size[::-1])
    page = Image.fromarray((np.asarray(page) + grain).clip(0, 255).astype(np.uint8))
    return page.rotate(angle, expand=True), " ".join(lines).split()


def read(data: bytes, languages: str) -> tuple[str, float]:
    before = os.times()
    with Extractor(Settings(ocr={"languages": languages})) as extractor:
        events = list(extractor.read(partial(io.BytesIO, data), "scan.pdf", len(data)))
    after = os.times()
    if isinstance(events[-1], End) and events[-1].detail:
        raise SystemExit(events[-1].detail)
    text = "".join(event.text for event in events if isinstance(event, TextBlock))
    return text, sum(after[2:4]) - sum(before[2:4])


def as_pdf(pages: list[Image.Image], dpi: int) -> bytes:
    file = io.BytesIO()
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], resolution=dpi)
    return file.getvalue()


def write_scan(path: Path, pages: int, dpi: int = 300, angle: int = 0) -> list[str]:
    """Writes a scanned PDF, the same each time, and returns its words."""
    chance = random.Random(0)
    scans = [scan(chance, dpi, angle) for _ in range(pages)]
    path.write_bytes(as_pdf([page for page, _ in scans], dpi))
    return [word for _, words in scans for word in words]


def share_found(words: list[str], text: str) -> float:
    return (Counter(words) & Counter(text.split())).total() / len(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=3)
    count = parser.parse_args().pages
    _, start_up = read(as_pdf([Image.new("L", (100, 100), 255)], 72), "")
    print("| Scan | Pages a CPU-second | Words found |\n| --- | --- | --- |")
    for name, dpi, angle, languages in CASES:
        with NamedTemporaryFile() as file:
            words = write_scan(Path(file.name), count, dpi, angle)
            text, seconds = read(file.read(), languages)
        speed = count / (seconds - start_up)
        print(f"| {name} | {speed:.2f} | {share_found(words, text):.1%} |", flush=True)


if __name__ == "__main__":
    main()

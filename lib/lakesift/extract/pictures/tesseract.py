"""Runs Tesseract on a picture."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import NamedTemporaryFile

from PIL import Image, TiffImagePlugin

from lakesift.errors import ReadError
from lakesift.extract.document import Document
from lakesift.extract.pictures.languages import goes_by_script
from lakesift.extract.pictures.recognised import Word

# How Tesseract is to divide the picture into lines, and what it takes for a speck.
PAGE = ("--psm", "3", "--dpi", "300")
SHRUNK_PAGE = (
    *("--psm", "3", "--dpi", "200"),
    *("-c", "textord_all_prop=1", "-c", "paragraph_text_based=0"),  # they change no word
)
BLOCK = ("--psm", "6", "--dpi", "300")

_SERVING = (
    *("-c", "stream_filelist=1", "-c", "tessedit_create_tsv=1"),
    # What it makes of a picture must not depend on those before.
    *("-c", "classify_enable_learning=0", "-c", "tessedit_enable_doc_dict=0"),
)
_MOST_RUNNING = 3
_PICTURES_IN_A_LIFE = 500  # bounds what it leaks
_BLANK = Image.new("L", (8, 8), 255)


class _Tesseract:
    """A process that waits for the names of pictures, and so loads its models only once."""

    def __init__(self, options: Sequence[str]) -> None:
        self._pictures = 0
        # It answers on a terminal. Version 4 holds back what goes to a pipe, and on a full disk it
        # would cut a file short, and still succeed.
        ours, theirs = os.openpty()
        self._table = os.fdopen(ours, "rb")
        with os.fdopen(theirs, "wb") as terminal:
            self._process = subprocess.Popen(
                ["tesseract", "stdin", "stdout", *options, *_SERVING],
                stdin=subprocess.PIPE,
                stdout=terminal,
                stderr=subprocess.DEVNULL,
                env=_environment(),
            )

    @property
    def is_spent(self) -> bool:
        return self._pictures >= _PICTURES_IN_A_LIFE or self._process.poll() is not None

    def read(self, path: str, blank: str) -> list[Word]:
        """Nothing marks the end of a picture's table, but the start of the next one's."""
        names = self._process.stdin
        assert names
        self._pictures += 1
        names.write(os.fsencode(f"{path}\n{blank}\n"))
        names.flush()
        words: list[Word] = []
        pages = 0
        for line in self._table:
            level, _, *place, _, left, top, width, height, confidence, text = line.split(b"\t")
            pages += level == b"1"
            if pages == 2:
                return words
            if level == b"5" and (word := text.decode().strip()):
                box = float(left), float(top), float(width), float(height)
                words.append(Word(word, float(confidence), b" ".join(place), *box))
        raise EOFError

    def close(self) -> None:
        with suppress(BrokenPipeError), self._table, self._process:
            self._process.kill()


_running: dict[tuple[str, ...], _Tesseract] = {}  # by options, the last used last


def read_words(
    document: Document, picture: Image.Image, layout: Sequence[str], languages: Sequence[str]
) -> list[Word]:
    options = ("-l", "+".join(languages), *layout)
    with _saved(picture) as path, _saved(_BLANK) as blank:
        try:
            return _tesseract_for(options).read(path, blank)
        except (EOFError, OSError, ValueError):
            _stop(options)
            detail = "Tesseract failed on a picture. Check it with `lakesift doctor`."
            raise ReadError("unreadable", detail, retryable=True) from None
        except BaseException:  # such as MemoryError; its unread words would pass for the next ones
            _stop(options)
            raise
        finally:
            document.progress()


def _tesseract_for(options: tuple[str, ...]) -> _Tesseract:
    if options in _running and _running[options].is_spent:
        _stop(options)
    _running[options] = _running.pop(options) if options in _running else _Tesseract(options)
    if len(_running) > _MOST_RUNNING:
        _stop(next(iter(_running)))
    return _running[options]


def _stop(options: tuple[str, ...]) -> None:
    if tesseract := _running.pop(options, None):
        tesseract.close()


def script_of(document: Document, picture: Image.Image) -> str:
    """Tesseract's guess, where it matters. It fails on a word or two."""
    if not goes_by_script(document):
        return "Latin"
    options = ("--dpi", "300", "--psm", "0", "-c", "min_characters_to_try=10")
    report = b""
    with _saved(picture) as path, suppress(FileNotFoundError):  # reading its words will say so
        command = ["tesseract", path, "stdout", *options]
        report = subprocess.run(command, capture_output=True, env=_environment()).stdout
    document.progress()
    found = re.search(rb"Script: (\w+)", report)
    return found[1].decode() if found else "Latin"


@contextmanager
def _saved(picture: Image.Image) -> Iterator[str]:
    """Tesseract reads a PNM byte by byte, and a PNG takes a while to compress."""
    with NamedTemporaryFile(suffix=".tif") as file:
        bare = Image.frombytes("L", picture.size, picture.tobytes())  # without tags and compression
        bare.save(file, TiffImagePlugin.TiffImageFile.format)
        file.flush()
        yield file.name


def _environment() -> dict[str, str]:
    """Several Tesseracts with several threads each run many times slower than with one."""
    return os.environ | {"OMP_THREAD_LIMIT": "1"}

"""`lakesift text`: what the detectors see."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lakesift.errors import UsageError

# A document must not be able to steer the terminal.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def text(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The file to read.")],
    config: Annotated[
        Path | None, typer.Option("--config", metavar="FILE", help="Settings, as YAML.")
    ] = None,
) -> None:
    """Print the text that the detectors see, members included."""
    from lakesift.extract.extractor import Extractor
    from lakesift.extract.records import Begin, End
    from lakesift.extract.render import render
    from lakesift.settings import Settings
    from lakesift.words import FULLY_READ

    settings = Settings.from_yaml(config) if config else Settings()
    if not os.path.isfile(file):
        raise UsageError(f"{file} is not a file. Give the path of one regular file.")
    opener = partial(open, os.path.abspath(file), "rb")
    with Extractor(settings) as extractor:
        for event in extractor.read(opener, file, os.path.getsize(file)):
            if isinstance(event, Begin):
                _print(f"==> {event.member} <==\n" if event.member else "")
            elif not isinstance(event, End):
                _print(render(event))
            elif event.status not in FULLY_READ:
                note = f"{event.member or file}: {event.status}. {event.detail}"
                print(_CONTROLS.sub("\ufffd", note), file=sys.stderr)


def _print(lines: str) -> None:
    sys.stdout.buffer.write(_CONTROLS.sub("\ufffd", lines).encode())
    sys.stdout.buffer.flush()

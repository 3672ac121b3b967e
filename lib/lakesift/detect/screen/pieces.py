"""A piece of text, and what of it the models are to read."""

from typing import NamedTuple

import numpy as np

from lakesift.detect.evidence.hit_counts import Place
from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.finder import IdentifierFinder
from lakesift.detect.machine.kinds import machine_kind
from lakesift.detect.machine.wording import Wording, wording_as, wording_of
from lakesift.detect.screen.repeats import Repeats, without_repeats
from lakesift.detect.text.passages import passage_starts
from lakesift.detect.text.shapes import shapes_of


class TextChunk(NamedTuple):
    text: str  # normalised
    lines: np.ndarray  # the document's line number for each line of the text
    place: Place
    wrapped: bool  # a sentence may run on over the end of its line
    file_name: str = ""  # a hint at the kind of text


class ModelInput(NamedTuple):
    """A piece that the rules have read, less the lines that only repeat others."""

    text: str
    wording: Wording
    passage_starts: list[int]
    matches: list[Match]
    repeats: Repeats | None = None


def model_input(piece: TextChunk, finder: IdentifierFinder) -> ModelInput:
    text, matches = piece.text, finder.find(piece.text)
    if shapes := shapes_of(text):
        kind = machine_kind(text, piece.file_name) if piece.wrapped else None
        # In code, and between the fences of Markdown, a line's meaning depends on those above.
        if kind == "log" or not piece.wrapped or (kind != "code" and "```" not in text):
            entries = kind == "log" or not piece.wrapped
            text, matches, repeats = without_repeats(text, shapes, matches, finder, entries)
            wording = wording_as(text, kind)
            starts = passage_starts(wording.text, piece.wrapped and wording.wrapped, repeats.cuts)
            return ModelInput(text, wording, starts, matches, repeats)
    wording = wording_of(text, piece.file_name) if piece.wrapped else Wording(text, [], False)
    return ModelInput(text, wording, passage_starts(wording.text, wording.wrapped), matches)

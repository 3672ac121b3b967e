"""Cuts text into passages: the sentences, fields and headings that the models read."""

import re
from collections.abc import Container

MAX_PASSAGE = 400  # characters; about 100 of BERT's pieces

_ABBREVIATIONS = (  # noqa: SIM905
    "Mr Ms Dr St Hr Fr Nr No Az vs ca gg wg lt Sr Jr Dª Av Tel Mrs Mme Sra Dra Sig Dhr Abs Art Str "
    "geb gem vgl bzw ggf med Mag Ing Rev Hon Inc Ltd Hrn gez Prof Dott Dipl Mevr inkl evtl Mlle "
    "Rep Reps Sen Sens Gov Gen Lt Col Sgt Capt Det Amb dr prof mr hr fr nr ul ks Mgr MUDr JUDr Bc "
    "dl dna Dl Dna ing doc проф"
).split()
_SMALL, _CAPITALS = (
    "".join(filter(is_case, map(chr, range(0x500)))) for is_case in (str.islower, str.isupper)
)  # Latin, Greek and Cyrillic
_NOT_ABBREVIATION = "".join(
    rf"(?<!\b(?:{'|'.join(word for word in _ABBREVIATIONS if len(word) == length)})\.)"
    for length in (2, 3, 4)
)
# Every match starts at one of a few characters, which lets the engine skip the rest quickly.
_BREAK = re.compile(
    r"[.!?\n](?:(?<=\n)|"
    r"(?<!\b\w\.)(?<!\b\d\d\.)"  # an initial, or a German ordinal
    + _NOT_ABBREVIATION
    + rf"[\"”“’»)]? +(?=[\"„“«(¿¡]?[{_CAPITALS}]))"
)
_OPENS_ITEM = re.compile(r"[ \t>]{0,12}(?:[-*•#|]|\(?\w{1,2}[.)] |[^\n:.,]{1,30}:\s)")
_ENDS_IN_WORD = re.compile(rf"(?:\b[{_SMALL}]+|[,-]|\b(?:Herrn?|Frau|Mrs?|Ms|Dr)\.?) ?$")
_FIRST_LETTER = re.compile(r"[ \t>]{0,12}([^\W\d_]|[\d(§])")
_WRAPPED_FROM = 45  # a shorter line ended because its writer wanted it to


def passage_starts(text: str, wrapped: bool = True, cuts: Container[int] = ()) -> list[int]:
    """Where each passage begins. Together they cover the text, and none exceeds MAX_PASSAGE.

    With `wrapped`, a sentence may run on over the end of its line, but not at the `cuts`.
    """
    starts = [0]
    line_start = 0
    for match in _BREAK.finditer(text):
        end = match.end()
        if wrapped and text[end - 1] == "\n":
            has_room = end - starts[-1] < MAX_PASSAGE and end not in cuts
            goes_on = has_room and _continues(text, line_start, end)
            line_start = end
            if goes_on:
                continue
        if end - starts[-1] > MAX_PASSAGE:
            _cut_long(text, starts, end)
        starts.append(end)
    _cut_long(text, starts, len(text))
    if len(starts) > 1 and starts[-1] == len(text):
        starts.pop()
    return starts


def split_passages(text: str) -> list[str]:
    starts = passage_starts(text)
    pieces = (tidy(text[a:b]) for a, b in zip(starts, [*starts[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]


def tidy(passage: str) -> str:
    """A passage as BERT reads it: on one line, without the marks of lists and Markdown."""
    return " ".join(passage.replace("**", "").split()).lstrip("#>*•-| ")


def _continues(text: str, line_start: int, end: int) -> bool:
    """Whether the line that ends here runs on: it was wrapped, or it is a label for the next."""
    length = end - 1 - line_start
    if length == 0 or text[end : end + 1] in ("", "\n"):
        return False
    last = text[end - 2]
    if last == ":":
        return length < _WRAPPED_FROM
    if length < _WRAPPED_FROM or last in ".!?":
        return False
    first = _FIRST_LETTER.match(text, end)
    if first is None or _OPENS_ITEM.match(text, end):
        return False
    return first[1].islower() or _ENDS_IN_WORD.search(text, end - 14, end - 1) is not None


def _cut_long(text: str, starts: list[int], end: int) -> None:
    while end - starts[-1] > MAX_PASSAGE:
        start = starts[-1]
        limit = start + min(MAX_PASSAGE, (end - start) * 2 // 3)  # leave no stump
        low = (start + limit) // 2
        clause = max(text.rfind(mark, low, limit) for mark in (". ", "; ", ", "))
        space = clause + 1 if clause >= 0 else text.rfind(" ", low, limit)
        starts.append(space + 1 if space >= 0 else limit)

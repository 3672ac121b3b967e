"""Sensitive facts that a form states by a ticked box, under or after its question."""

import re
from collections.abc import Iterator
from functools import cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.fields import Field, fields, is_blank, meanings
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.identifiers.vocabulary import cue, whole_words
from lakesift.vocabulary import SENSITIVE_TAGS

_SIGNS, CROSSES = "☒☑⊠", Scanner(r"\[[xX]\]")
_TICK = re.compile(f"[{_SIGNS}]|{CROSSES.pattern}")
_BOX = re.compile(rf"{_TICK.pattern}|[☐□❏]|\[ ?\]")
_LINE_REACH, _LIST_REACH = 400, 1500  # characters


@cache
def _sensitive() -> list[tuple[Field, Scanner, Scanner]]:
    """Each field with its sure labels, and with all of them."""
    return [
        (field, Scanner(whole_words(field.sure)), Scanner(whole_words(field.sure + field.weak)))
        for field in fields().values()
        if field.tag in SENSITIVE_TAGS and field.sure
    ]


def find_ticked(page: FoldedText) -> Iterator[Match]:
    if not (any(page.in_plain(CROSSES)) or any(sign in page.text for sign in _SIGNS)):
        return
    for tick in _TICK.finditer(page.text):
        start, end, lead = _option(page, *tick.span())
        option = page.text[start:end]
        if len(option) > 100 or is_blank(option):
            continue
        first = page.line_before(tick.start(), _LINE_REACH)
        question, others = (lead, "") if lead.strip() else _question_above(page.text, first)
        others += page.text[first : page.line_after(end, _LINE_REACH)] + _list_below(page, end)
        if field := _field_of(option, question, fold(others)):
            yield Match(start, end, field.tag, field.kind, "label", 0.9, False)


def _option(page: FoldedText, start: int, end: int) -> tuple[int, int, str]:
    """Where the box's words are, and what its line says before the first choice."""
    first, last = page.line_before(start, _LINE_REACH), page.line_after(end, _LINE_REACH)
    boxes = list(_BOX.finditer(page.text, first, last))
    lead = page.text[first : boxes[0].start()]
    if page.text[boxes[-1].end() : last].strip():
        start, end = end, next((box.start() for box in boxes if box.start() >= end), last)
    else:  # each box comes after its words
        lead = re.sub(r"[^:?\t]*$", "", lead.rstrip(": \t"))
        before = (box.end() for box in boxes if box.end() <= start)
        start, end = max(before, default=first + len(lead)), start
    words = page.text[start:end]
    start += len(words) - len(words.lstrip(": \t"))
    return start, start + len(words.strip(": \t")), lead


def _question_above(text: str, at: int) -> tuple[str, str]:
    """The two lines over the list, as one may only say how to tick, and the choices between."""
    lines = [line for line in text[max(0, at - _LIST_REACH) : at].split("\n") if line.strip()]
    choices = []
    while lines and (box := _BOX.search(lines[-1])):
        choices.append(lines.pop())
        lead = choices[-1][: box.start()].rstrip()
        if (
            lead.endswith((":", "?")) and choices[-1][box.end() :].strip()
        ):  # on the list's first line
            return lead, "\n".join(choices)
    asks = lines and (lines[-1].rstrip().endswith("?") or len(lines) < 2 or _BOX.search(lines[-2]))
    return "\n".join(lines[-1 if asks else -2 :]), "\n".join(choices)


def _list_below(page: FoldedText, at: int) -> str:
    choices = []
    for line in page.text[at : at + _LINE_REACH].split("\n")[1:]:
        if not _BOX.search(line):
            break
        choices.append(line)
    return "\n" + "\n".join(choices)


def _is(name: str, text: bytes) -> bool:
    """Not where a policy or a rate is meant."""
    return cue(name).occurs(text) and not cue("about_the_label").occurs(text)


def _field_of(option: str, question: str, choices: bytes) -> Field | None:
    low, asked = fold(option), fold(question)
    is_asked_of_a_person, is_said_of_oneself = _is("addressed", asked), _is("oneself", low)
    named = {m.field for m in meanings(question.rpartition("\n")[2]) if m.sure and m.exact}
    stated = {m.field for m in meanings(option) if m.sure and m.exact and m.field.answers}
    for field, sure, any_label in _sensitive():
        if field in stated or (field.values and field.values.fits(low)):
            return field
        if field.has_word(low) and any_label.occurs(asked):
            return field
        if field in named or (is_asked_of_a_person and sure.occurs(asked)):
            # A faith that no list has is still one where it stands among others.
            if field.is_answer(low) or (field.open and field.has_word(choices)):
                return field
        elif field.answers and is_said_of_oneself and sure.occurs(low):
            return field
    return None

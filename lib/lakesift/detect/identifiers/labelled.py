"""Values that a label announces: "Label: value", "key": "value", key=value, "born on ..."."""

import re
from collections.abc import Iterator
from functools import cache, partial

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers import labelled_numbers
from lakesift.detect.identifiers.accounts import holder_of, is_system_account
from lakesift.detect.identifiers.fields import Meaning, fields, is_blank, is_label, meanings
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner, fold
from lakesift.detect.identifiers.vocabulary import any_of, whole_words
from lakesift.vocabulary import SENSITIVE_TAGS

# Names are the tagger's, and the rest is found as well without its label.
_NOT_BY_LABEL = ("person", "email", "ip-address", "iban", "coordinates")
_ACCOUNT_KINDS = ("user-name", "handle")
_SEPARATOR = r"""(?: ?\d)?(?: \([a-z ./%]{1,20}\))?[."'*\]]{0,3} {0,3}[:=\t|>]"""
_KEY_REVERSED = re.compile(r"""[\]*"' ]{0,6}(?:\)[^()\n]{1,20}\( )?([\w.'#/ -]{1,60})""")
_VALUE = re.compile(
    r"""[ \t*>]{0,40}(?:\[?"([^"\n]{0,160})"|'([^'\n]{0,160})'|([^\n\t|<;]{0,160}))"""
)
_NEXT_LABEL = re.compile(r"[,.]? [^\W\d][\w./-]{1,30}[:=]|\. [A-Z]|  ")
_TICKED = re.compile(r"(?:[☒☑✓✔]|[\[(][xX][\])]) ?([^☐☒☑□○\[(]{1,60})")
_OPTIONS = re.compile(
    r"[☐□○◯❏]|\[ ?\]|\( \)|___|\.{4}|\?$| / |\b(?:ja|yes|oui|m|male|männlich)(?:/| o[dr]e?r? )",
    re.I,
)
_ACCOUNT = re.compile(r"@?(?:\w{1,20}\\)?([^\W\d][\w.-]{1,30}\w)(?![\w(\[@/:])")
_MAY_BE_A_HASH = re.compile(rb"""[ \t*>\["'@]{0,40}[\w.\\-]{0,50}?\d[a-f][\da-f-]""")


@cache
def _keys() -> Scanner:
    labels = [
        label
        for field in fields().values()
        if field.kind not in _NOT_BY_LABEL
        for label in field.sure + field.weak
    ]
    # Short labels are the ends of too many words; long ones may end a camelCase key.
    short = any_of(label for label in labels if len(label) < 5)
    return Scanner(rf"(?:\b{short}|{any_of(x for x in labels if len(x) >= 5)})s?{_SEPARATOR}")


@cache
def _mentions() -> Scanner:
    numbered = [field for field in fields().values() if labelled_numbers.reads(field.kind)]
    labels = [label for field in numbered for label in field.sure]
    weak = whole_words(label for field in numbered for label in field.weak)
    # A general word is a label only with a number straight after it.
    return Scanner(rf"{whole_words(labels)}|{weak} #?(?:[a-z]{{1,4}}-?)?\d{{4}}")


def find_labelled(page: FoldedText) -> Iterator[Match]:
    read: set[int] = set()
    for start, end in page.in_low(_keys(), partial(_may_announce, page)):
        for meaning in _meanings_of_key(page, start, end):
            if match := _after_key(page, meaning, end):
                read.add(start)
                yield match
                break

    for start, end in page.in_low(_mentions()):
        if start not in read:
            yield from labelled_numbers.after_mention(page, start, end)
    yield from labelled_numbers.birth_dates_in_other_words(page)


def _meanings_of_key(page: FoldedText, start: int, end: int) -> tuple[Meaning, ...]:
    key = _KEY_REVERSED.match(page.text[max(0, end - 80) : end - 1][::-1])
    if key is None or page.low[end : end + 1] in (b":", b"="):
        return ()
    # Of a sentence before a colon, only the last words can be the label.
    words = key[1][::-1].split()[-4:]
    before = end - 1 - key.end()
    if page.low[before - 1 : before] == b":":  # the previous field's value runs up to the label
        words = words[-len(page.low[start : end - 1].split()) :]
    return meanings(" ".join(word for word in words if not word[0].isdigit()))


def _may_announce(page: FoldedText, start: int, end: int) -> bool:
    """With other digits after it, too. Those do not make an account a person's.

    An account such as "ab12cd34" has the shape of any hash as long, so a hash tells nothing.
    """
    return any(
        _MAY_BE_A_HASH.match(page.plain, end) or _after_key(page, meaning, end)
        if kind in _ACCOUNT_KINDS
        else kind not in _NOT_BY_LABEL
        for meaning in _meanings_of_key(page, start, end)
        for kind in [meaning.field.kind]
    )


def _after_key(page: FoldedText, meaning: Meaning, at: int) -> Match | None:
    field = meaning.field
    found = _VALUE.match(page.text, at)
    if field.kind in _NOT_BY_LABEL or found is None or found.lastindex is None:
        return None
    start, end = found.span(found.lastindex)
    if labelled_numbers.reads(field.kind):
        return labelled_numbers.value_at(page, meaning, start, at)
    if found.lastindex == 3:
        if page.text[at - 2 : at] == " =":
            return None  # an assignment in code
        if page.text[at - 1] == "=":
            end = start + len(re.split(r"[ ,&)]", found[3], maxsplit=1)[0])
        elif cut := _NEXT_LABEL.search(page.text, start, end):
            end = cut.start()
    if ticked := _TICKED.search(found[found.lastindex]):
        start, end = start + ticked.start(1), start + ticked.end(1)
    elif _OPTIONS.search(page.text[start:end]):
        return None
    value = page.text[start:end].rstrip(" ,.}*")
    if not value or is_blank(value):
        return None
    if field.kind in _ACCOUNT_KINDS:
        return _account(page, meaning, start, value)
    if not _fits(meaning, value):
        return None
    identifies = field.kind == "address" and meaning.sure
    score = 0.9 if meaning.sure else 0.8 if field.tag != "location" else 0.5
    return Match(start, start + len(value), field.tag, field.kind, "label", score, identifies)


def _fits(meaning: Meaning, value: str) -> bool:
    field, low = meaning.field, fold(value)
    if field.tag in SENSITIVE_TAGS:
        # Anything less plain is left to the models: "Religion: an introduction" is a heading.
        if meaning.sure and (field.is_answer(low) or field.has_shape(low)):
            return meaning.exact
        short = len(low.split()) <= (12 if field.tag == "health" else 5)
        if field.tag != "health" and field.values and len(list(field.values.spans(low))) > 2:
            return False  # the choices of a form
        if meaning.sure and meaning.exact:
            return short and field.has_word(low)
        known = field.values is not None and field.values.occurs(low)
        return short and meaning.exact and (known or field.has_shape(low))
    if not meaning.exact or is_label(value):
        return False
    if meaning.sure:
        return field.has_shape(low) or field.has_word(low) or (field.open and len(low.split()) <= 8)
    if field.kind == "address":
        return meaning.owner == "person" and field.has_shape(low)
    if field.kind == "body":
        return field.has_shape(low) and low.endswith((b"cm", b"kg", b" m", b"lbs"))
    return field.has_word(low)


def _account(page: FoldedText, meaning: Meaning, start: int, value: str) -> Match | None:
    found = _ACCOUNT.match(value)
    if found is None or is_system_account(found[1]) or is_label(found[1]):
        return None
    # A sentence after "User:" is a turn in a chat.
    if value[found.end() :].strip()[:1].isalpha() or is_example(page, start):
        return None
    personal = holder_of(found[1].lower()) == "person"
    numbered = found[1][-1].isdigit() and meaning.sure
    identifies = personal or (meaning.field.kind == "user-name" and numbered)
    if not (identifies or meaning.sure or found[1][-1].isdigit()):
        return None
    kind, score = meaning.field.kind, 0.9 if identifies else 0.6
    return Match(start, start + found.end(), "online-id", kind, "label", score, identifies)

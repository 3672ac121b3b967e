"""Which of the tagger's names are names, in text that is full of words that are none.

The tagger learned from prose, where a strange word is likely somebody. In code it is likely a
variable, a product, or the mathematician whom a method is called after.
"""

import re
from collections.abc import Callable

from lakesift.detect.identifiers.accounts import is_system_account
from lakesift.detect.identifiers.fields import meanings, owner_of
from lakesift.detect.machine.kinds import COMMENT_MARKS, MachineKind
from lakesift.detect.text.tokens import FAMILY, GIVEN, NOUN, ORDINARY, VERY_ORDINARY

Lexicon = Callable[[str], int]

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PREFIX = re.compile(r"^(?:Ma?c|D[aei]|L[ae]|Van)(?=[A-Z])")
_METHOD = re.compile(
    r"(?:'s?)?[ -](?:[\w-]+ )?(?:algorithm|theorem|method|formula|equation|law|rule|lemma|function"
    r"|identity|inequality|triangle|matrix|graph|distance|distribution|transform|polynomial|series"
    r"|decomposition|kernel|constant|coefficient|compiler|language)s?\b",
    re.I,
)
_TITLE_OR_INITIAL = re.compile(
    r"\b(?:Mrs?|Ms|Miss|Dr|Prof|Herrn?|Frau|Mme|Sra?|Sig|Dhr|Mevr)\.? $"
    r"|(?<![\w.])(?:[A-Z]\. ?){1,3}$"
)
_INITIAL_AFTER = re.compile(r", [A-Z]\.| [A-Z]\. [A-Z]| et al")
_KEY_REVERSED = re.compile(
    r"""[\["']{0,2} {0,8}(?:>=|=:|-<|[:=(])? {0,8}["'\]]{0,2}([\w.-]{0,40}[A-Za-z])"""
)
_REACH = 60


def is_name(text: str, start: int, end: int, kind: MachineKind, lexicon: Lexicon) -> bool:
    """Whether the words at this place of the original text name a person by themselves."""
    known = {word: lexicon(word) for word in _WORD.findall(text, start, end) if len(word) > 1}
    if not known:
        return False
    if is_listed_name(list(known.values())):
        return True
    if kind == "code" and _METHOD.match(text, end):
        return False
    line = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    titled = [bits for word, bits in known.items() if _has_name_shape(word)]
    if len(titled) > 1 and (not all(map(_is_ordinary, titled)) or titled[0] & GIVEN):
        return True
    if titled and (_TITLE_OR_INITIAL.search(line) or _INITIAL_AFTER.match(text, end)):
        return True
    in_field = kind != "code" and not line.lstrip().startswith(COMMENT_MARKS)
    if (in_field or line.endswith(("'", '"'))) and _is_announced(line, known, in_field):
        return True
    return any(_is_name_alone(word, bits, in_field) for word, bits in known.items())


def is_listed_name(known: list[int]) -> bool:
    """A given name and a family name, in either order and any case."""
    ends = (known[0], known[-1]), (known[-1], known[0])
    return len(known) > 1 and any(
        given & GIVEN and family & FAMILY and not (_is_ordinary(given) and _is_ordinary(family))
        for given, family in ends
    )


def _is_announced(line: str, known: dict[str, int], in_field: bool) -> bool:
    """Whether the line, up to a value, says that a person follows."""
    if all(_is_ordinary(bits) or is_system_account(word) for word, bits in known.items()):
        return False
    found = _KEY_REVERSED.match(line[::-1])
    key = found[1][::-1] if found else ""
    # Things have names and stand in lists too, but mostly in small letters.
    if line.strip() == "-" or key.lower() in ("name", "names"):
        is_listed = any(bits & (GIVEN | FAMILY) for bits in known.values())
        return (len(known) > 1 or (in_field and is_listed)) and not any(map(str.islower, known))
    if not key:
        return False
    is_part_of_name = any(m.field.kind == "person" and m.sure for m in meanings(key))
    return is_part_of_name or owner_of(key) == "person"


def may_be_surname(words: str) -> bool:
    return any(map(_has_name_shape, _WORD.findall(words)))


def _has_name_shape(word: str) -> bool:
    return len(word) > 1 and _PREFIX.sub("", word).istitle()


def _is_name_alone(word: str, known: int, in_field: bool) -> bool:
    if known & ORDINARY or len(word) < 3:
        return False
    if _has_name_shape(word):
        return bool(known & GIVEN or (in_field and known & FAMILY))
    return in_field and bool(known & GIVEN) and len(word) > 3


def _is_ordinary(known: int) -> bool:
    return bool(known & (VERY_ORDINARY if known & (GIVEN | FAMILY) else ORDINARY | NOUN))

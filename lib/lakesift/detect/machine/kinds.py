"""Whether a text is code, a log or configuration."""

import re
from collections import Counter
from typing import Literal

from lakesift.extract.hints import CONFIGURATION_NAME, LOG_NAME
from lakesift.extract.texts.code import is_code, is_sentence, sample_lines

MachineKind = Literal["code", "log", "configuration"]

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,:]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT| CES?T)?"
_DAY = rf"(?:\d{{2,4}}[-/.]\d\d(?:[-/.]\d{{2,4}})?|\d\d[-/ ]{_MONTH}[-/ ]\d{{4}}|[IWEF]\d{{4}})"
_LEVEL = (
    r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL|LOG"
    r"|trace|debug|verbose|info|notice|warn(?:ing)?|error)\b"
)
_PROCESS = r"(?: [\w.-]{1,64} [a-zA-Z][\w./()-]{0,64}\[\d{1,9}\]:| [a-z][\w.-]{0,64} kernel:)"
_STAMP = (
    rf"\[?(?:{_DAY}[ T:_]{{1,2}}{_CLOCK}"
    rf"|(?:[A-Z][a-z]{{2}} )?{_MONTH} {{1,2}}\d\d? {_CLOCK}(?: \d{{4}})?)\]?"
)
# What a logger writes before the message: a visitor, the time, the host and process, the level.
LOG_HEAD = re.compile(
    rf"^(?:[\da-f.:]{{3,45}} - - )?{_STAMP}{_PROCESS}?(?:[ |-]{{1,4}}\[?{_LEVEL}\]?:?)?", re.M
)
_LOG_MARK = re.compile(
    rf"(?:\S{{1,40}} +){{0,5}}?(?:\[|level=)?{_LEVEL}|{_STAMP}{_PROCESS}"
    rf"|\S+ \S+ \S+ \[{_DAY}:|\[ *\d+\.\d{{6}}\] "
)
_TIME = re.compile(r"\d\d:\d\d:\d\d|^\[ *\d+\.\d{6}\]|^\[?[A-Z]{4,8}[\]:]|^\d+ [a-z]{4,7} ")
_TRACE = re.compile(
    r'at [\w.$<>/]+ ?\(|File ".*", line \d|Traceback \(|Caused by: |\.\.\. \d+ more'
)
_SPEAKER = re.compile(r"[ -]*(?:<[^>]{1,30}>|[^:=]{1,30}:) ")
_NUMBER_OR_PATH = re.compile(r"\d|\w/\w")
_COMMAND = re.compile(r"[a-z][a-z+-]{2,30}")  # with no colon, which would make it a speaker
_FEWEST_PRINTED_LINES = 30

_SETTING = re.compile(
    r"(?:export |- )?[\w.\"/@-]+ ?=|(?:- )?[a-z_][\w./-]*:(?: |$)|\[\[?[\w .:\"/-]+\]\]?$|---$"
    r"|[a-z_]+\s.*[;{]$|[\]}],?$"
)
_ITEM = re.compile(r"- |[\"'].*,$")
_COMMENT_BLOCK = re.compile(r"(?:#[^\n]*\n){3}")  # unlike the headings of Markdown
COMMENT_MARKS = ("#", ";", "//")


def machine_kind(text: str, name: str = "") -> MachineKind | None:
    """None for prose, and for all else that people write. The name is only a hint."""
    lines = sample_lines(text)
    if _is_log(lines):
        return "log"
    if is_code(text, name):
        return "code"
    if _is_configuration(lines, name) or _is_commented_list(text, lines):
        return "configuration"
    return "log" if _is_output(lines, name) else None


def _is_log(lines: list[str]) -> bool:
    timed = [line for line in lines if _TIME.search(line, 0, 80)]
    if not timed:
        return False
    entries = sum(map(_is_entry, timed))
    traces = sum(bool(_TRACE.match(line)) for line in lines)
    return entries > 0 and entries + traces >= 0.6 * len(lines)


def _is_entry(line: str) -> bool:
    """Chats and diaries have a time on each line too, and then a speaker or a sentence."""
    if _LOG_MARK.match(line):
        return True
    head = LOG_HEAD.match(line)
    message = line[head.end() :].lstrip() if head else ""
    return message[:1].islower() and not (_SPEAKER.match(message) or is_sentence(message))


def _is_output(lines: list[str], name: str) -> bool:
    """What a build or an installer prints has no times, but says the same few things."""
    if LOG_NAME.search(name):
        printed = sum(bool(_NUMBER_OR_PATH.search(line)) for line in lines)
        if 2 * printed > len(lines) and sum(map(is_sentence, lines)) <= 0.25 * len(lines):
            return True
    if len(lines) < _FEWEST_PRINTED_LINES:
        return False
    openings = Counter(line.partition(" ")[0] for line in lines if line[0].islower())
    usual = sum(count for word, count in openings.most_common(5) if _COMMAND.fullmatch(word))
    return usual >= 0.6 * len(lines)


def _is_configuration(lines: list[str], name: str) -> bool:
    own = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    commented = len(lines) - len(own) >= max(5, len(own))
    if not (commented or CONFIGURATION_NAME.search(name)):
        settings = sum(bool(_SETTING.match(line)) for line in own)
        if settings < max(3, 0.5 * len(own)):
            return False
        if settings + sum(bool(_ITEM.match(line)) for line in own) < 0.85 * len(own):
            return False
    # The turns of a chat look like settings, but have sentences for values.
    return sum(map(is_sentence, own)) <= 0.25 * len(own)


def _is_commented_list(text: str, lines: list[str]) -> bool:
    """Such as /etc/services: some lines of comment, and then entries in small letters."""
    if not _COMMENT_BLOCK.match(text):
        return False
    entries = [entry for line in lines if (entry := line.partition("#")[0])]
    return sum(entry[0].isupper() or is_sentence(entry) for entry in entries) <= 0.1 * len(entries)

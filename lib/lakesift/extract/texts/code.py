"""Tells source code from other text, and its comments and strings from the rest.

One grammar serves every language. A lexer for each would need the language to be known, which a
snippet or a wrong extension does not tell. In doubt this one takes too much for a comment, which
hides nothing. Every pattern runs in linear time: what opens and is never closed runs to the end.
"""

import re
from collections.abc import Iterator

from lakesift.extract.hints import CODE_NAME

_DIRECTIVE = r"(?:include|define|undef|ifn?def|if|elif|else|endif|pragma|import)\b"
_QUOTED = re.compile(
    r"(?=[\"'`/#<({;%!=R-])(?:"  # the look-ahead only saves time
    r'"""(?P<a>.*?)(?:"""|\Z)'
    r"|'''(?P<b>.*?)(?:'''|\Z)"
    r'|(?P<c>"(?:[^"\\\n]|\\.)*+"?)'
    r"|(?<![&<])(?!(?<=\w)'(?:[stdm]|ll|[rv]e) )"  # neither Rust's lifetimes nor "she's"
    r"(?P<d>'(?:[^'\\\n]|\\.)*+'?)"
    r"|(?P<e>`[^`]*+`?)"
    r"|/\*+(?P<f>.*?)(?:\*/|\Z)"
    r"|<!--(?P<g>.*?)(?:-->|\Z)"
    r"|(?:\(\*|\{-|<#)\s(?P<h>.*?)(?:\*\)|-\}|#>|\Z)"
    r"|^=(?:begin|pod|head\d)(?P<i>.*?)(?:^=(?:end|cut)|\Z)"
    r"|(?<![\w)\]])<<<?[-~]?['\"]?(?P<mark>[A-Z][A-Z_]{1,20})\b['\"]?"
    r"(?P<j>.*?)(?:^[ \t]{0,40}(?P=mark)\b|\Z)"
    rf"|(?://+|#(?!{_DIRECTIVE}|\[|(?<=\n#) {{1,8}}(?:define|include|ifn?def|endif)\b)#*"
    r"|(?<!\S)(?:--(?= )|;;+|REM )|(?<![^\n])[;%!]+|(?<=  )[;%!](?= ))(?P<k>[^\n]*+))",
    re.S | re.M,
)
_STRINGS = frozenset("abcde")  # the groups above that are no comments
# Lines that only a program has, once its comments and strings are gone.
_STATEMENT = re.compile(
    r"(?:package|import|using|use) (?:static )?[\w.:*]+(?: as \w+|, [\w.]+)*;?$"
    r"|import [({\"*]|from [\w.]+ import [\w(*]"
    rf"|# *{_DIRECTIVE}(?: *[<\"(!]| +\w+_|$)|#(?:define|ifn?def)\s"
    r"|(?:(?:async|pub|export|public|private|static|local) )*"
    r"(?:def|func|fn|fun|function|sub|Sub|Function) ?[\w.]* ?[(<\[]"
    r"|class \w+(?:[(:]| ?\{| extends| <)|type \w+ (?:= )?\S+$"
    r"|(?:const|let|var|val|my) (?:[\w$@{(][^=]{0,60}=|\($)"
    r"|[a-z_$][\w.$:>-]*\(.*[(),;]$|[\w.$\[\]]+ (?::=|[-+|]=|<-) "
    r"|[a-z_][\w.\[\]]* = (?:[\w.]+\(|[({]|\[$|iota)|__\w+__ =|(?:if|for|while|with) .*[=(.\[].*:$"
    r"|.*(?:[\w)>] ?\{|\) ?;|; then|; do)$|[)\]]*\}[)\];,]*$|(?:fi|esac|elif .*:|else:|try:)$"
    r"|(?:SELECT|FROM|WHERE|GROUP BY|ORDER BY|(?:LEFT|INNER) JOIN) .*[a-z]"
)
_SYNTAX = re.compile(r"[=(){}\[\]_$\"]|\w(?:\.|::|->)[a-zA-Z]|[a-z][A-Z]|;$|^[#@]\w|^[a-z].*,$")
_KEYWORDS = (
    r"(?:if|elif|else|for|in|is|not|and|or|as|while|return|assert|import|from|except|raise|yield"
    r"|with|case|public|private|protected|static|final|typedef|extern|export|unsigned|long|int"
    r"|const|struct|var|func|type|del|global|class|new|await|async|lambda|None|inline|virtual)\b"
)
_WORD = r"[^\W\d_][^\W\d_A-Z]*+(?:['-][^\W\d_]++)?"
_FOUR_WORDS = re.compile(rf"(?<![^\s(\"]){_WORD},? {_WORD} {_WORD},? {_WORD}(?![\w(\[=]|\.\w)")
_FIVE_PLAIN_WORDS = re.compile(rf"(?<!\S)(?:(?!{_KEYWORDS}){_WORD} ){{4}}{_WORD}")
_PROGRAM_LINE = re.compile(rf"^{_KEYWORDS}|[={{}}_\[]|\w\(|[a-z]\.[a-z]{{2}}|[;(]$")
_MARKS = ("{", "=", ");", "):", "<-", "; then", "import ", "#i", "#d", "FROM ", "package ")
_LINE_START = 240  # characters that are enough to tell what a line is
_SAMPLED_LINES = 120


def quoted_spans(code: str) -> Iterator[tuple[int, int]]:
    """Comments without their marks, and strings."""
    for match in _QUOTED.finditer(code):
        yield match.span(str(match.lastgroup))


def sample_lines(text: str) -> list[str]:
    """The starts of some lines from all over the text, unindented and not empty."""
    if len(text) > 1 << 15:
        parts = (text[at : at + 2048] for at in range(0, len(text), len(text) // 8))
        text = "\n".join(part[part.find("\n") + 1 :] for part in parts)
    lines = text.split("\n")
    step = len(lines) // _SAMPLED_LINES + 1
    return [start for line in lines[::step] if (start := _shortened(line.strip()))]


def _shortened(line: str) -> str:
    return line if len(line) <= _LINE_START else line[: _LINE_START - 20] + line[-20:]


def is_sentence(line: str) -> bool:
    """Whether a line, without its indent, has words in a row as no program has them."""
    line = line[:_LINE_START]
    if line.count(" ") < 3 or not _FOUR_WORDS.search(line):
        return False
    return not _PROGRAM_LINE.search(line) or bool(_FIVE_PLAIN_WORDS.search(line))


def is_code(text: str, name: str = "") -> bool:
    """The name only lowers the bar: prose that is called `notes.py` is still prose."""
    named = text.startswith("#!") or bool(CODE_NAME.search(name))
    if not named and not _has_statement(text):
        return False
    bare = _QUOTED.sub(_placeholder, text)
    lines = [line for line in sample_lines(bare) if line not in ('""', ",")]
    statements = sum(bool(_STATEMENT.match(line)) for line in lines)
    sentences = [line for line in lines if is_sentence(line)]
    if sum(map(len, sentences)) > 0.25 * sum(map(len, lines)):
        return False
    syntax = sum(bool(_SYNTAX.search(line) or _STATEMENT.match(line)) for line in lines)
    if named:
        return statements >= 0.05 * len(lines) or (statements > 0 and syntax >= 0.5 * len(lines))
    # A long list of constants has statements only at its top.
    opening = sum(bool(_STATEMENT.match(line)) for line in sample_lines(bare[:600])[:6])
    enough = opening >= 2 or statements >= max(1 if len(lines) <= 3 else 2, 0.08 * len(lines))
    return (enough or _is_minified(bare)) and syntax >= 0.5 * len(lines)


def _has_statement(text: str) -> bool:
    """A quick look, which spares prose the rest."""
    if not any(mark in text for mark in _MARKS):
        return False
    lines = sample_lines(text[:600]) + sample_lines(text)
    return any(map(_STATEMENT.match, lines)) or _is_minified(text)


def _is_minified(text: str) -> bool:
    return text.count("){", 0, 1 << 15) > 8


def _placeholder(match: re.Match[str]) -> str:
    return '""' if match.lastgroup in _STRINGS else ""

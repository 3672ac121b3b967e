"""Where a text is cut. In a delimited table that is a guess, which the part before has to prove."""

import csv
import io
from collections import Counter, deque
from itertools import accumulate, chain, pairwise
from typing import IO, Any

import numpy as np

from lakesift.extract.data.csv import dialect_of
from lakesift.extract.decoding.runs import is_open
from lakesift.extract.document import Document
from lakesift.extract.limits import MB

_LONGEST_LINE = 16 * MB
_WINDOW = 1 << 17  # bytes in which a row's start is sought
_PROVING_ROWS = 4
_LAST_LINE = "end"


class LineCuts:
    def __init__(self, document: Document) -> None:
        self._document = document

    def after(self, position: int) -> int | None:
        """The start of a row soon after this byte, or the file's end. None if there is none."""
        file = self._document.stream()
        file.seek(position)
        if len(file.readline(_LONGEST_LINE)) == _LONGEST_LINE:
            return None
        start, rest = file.tell(), self._rest_of_row(file)
        return None if rest is None else start + rest

    def observe(self, data: memoryview) -> None:
        """Is shown all bytes of a stretch that starts with a row, before `ends_a_row` is asked."""

    def ends_a_row(self, stretch: io.RawIOBase) -> bool:
        return True

    def _rest_of_row(self, file: IO[bytes]) -> int | None:
        return 0


class ParagraphCuts(LineCuts):
    """A sentence may go on in the next line, and so may base64 or quoted-printable."""

    def _rest_of_row(self, file: IO[bytes]) -> int | None:
        lines = file.readlines(_WINDOW)
        if sum(map(len, lines)) < _WINDOW:
            lines += [b""] * 2  # the file's end will do
        are_open = (is_open(line.decode("latin-1").rstrip("\r\n") + "\n") for line in lines)
        ends = zip(accumulate(map(len, lines)), lines, pairwise(are_open), strict=False)
        cuts = [(not line.isspace(), end) for end, line, around in ends if not any(around)]
        return min(cuts)[1] if cuts else None


class RowCuts(LineCuts):
    """A line may start inside a quoted cell."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._dialect = dialect_of(document)
        rows = self._dialect.reader(io.StringIO(self._decoded(document.head), newline=None))
        self._width = Counter(map(len, rows)).most_common(1)[0][0]
        self._quotes = 0

    def observe(self, data: memoryview) -> None:
        quotes = np.frombuffer(data, np.uint8) == ord(self._dialect.quote)
        self._quotes += int(np.count_nonzero(quotes))

    def ends_a_row(self, stretch: io.RawIOBase) -> bool:
        """Counting is enough, unless a quote is escaped or stands for inches. Parsing is slow."""
        quotes, self._quotes = self._quotes, 0
        if quotes % 2 == 0:
            return True
        text = io.TextIOWrapper(io.BufferedReader(stretch), self._document.encoding, "replace")
        lines: Any = chain(text, [_LAST_LINE])
        return deque(self._dialect.reader(lines), 1)[0] == [_LAST_LINE]

    def _rest_of_row(self, file: IO[bytes]) -> int:
        """A parser that starts inside a cell soon meets another width, or falls in step."""
        lines = file.readlines(_WINDOW)
        texts = list(map(self._decoded, lines))
        dialect, start = self._dialect.reader(io.StringIO()).dialect, 0
        while start < len(texts):
            rest = (texts[at] for at in range(start, len(texts)))
            rows, good, proven = csv.reader(rest, dialect, strict=True), 0, 0
            try:
                while good < _PROVING_ROWS and len(next(rows, ())) == self._width:
                    good, proven = good + 1, rows.line_num
            except csv.Error:
                pass
            if good == _PROVING_ROWS:
                return sum(map(len, lines[: start + proven]))
            start += proven + 1
        return 0

    def _decoded(self, data: bytes) -> str:
        return data.decode(self._document.encoding, "replace")

"""What the user has declared of columns, by their names as people write them."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from lakesift.extract.records import TableBlock
from lakesift.extract.tables.cells import as_text
from lakesift.settings.rules import column_key


class ColumnRules:
    """A later mapping overrules an earlier. Within one, the more exact name wins."""

    def __init__(self, mappings: Iterable[Mapping[str, str]] = ()) -> None:
        keyed = [{column_key(name): label for name, label in own.items()} for own in mappings]
        self._mappings = [(own, _patterns(own)) for own in reversed(keyed) if own]

    def labels_in(self, block: TableBlock) -> dict[int, str]:
        """By position, from 1."""
        if not self._mappings:
            return {}
        headers = block.names
        if block.line_start == 1 and not any(headers):  # a header of codes can pass for data
            firsts = (as_text(own[:1]).to_pylist() or [""] for own in block.columns)
            headers = tuple(first or "" for (first,) in firsts)
        section, labels = column_key(block.section or ""), {}
        taken = set(block.names)
        for position, header in enumerate(headers, 1):
            number = "" if str(position) in taken else str(position)
            if label := self._label([*_names(column_key(header), section)], number):
                labels[position] = label
        return labels

    def _label(self, names: list[str], number: str) -> str | None:
        for labels, patterns in self._mappings:
            matching = (p for p, glob in patterns if any(fnmatchcase(n, glob) for n in names))
            for name in (*names[:2], number, next(matching, ""), *names[2:]):
                if name in labels:
                    return labels[name]
        return None


def _names(header: str, section: str) -> Iterator[str]:
    """With its table's name and without; then the same for each struct that it lies in."""
    while header:
        yield from (f"{section}.{header}" if section else header, header)
        header = header.rpartition(".")[0]


def _patterns(names: Iterable[str]) -> list[tuple[str, str]]:
    starred = sorted((name for name in names if "*" in name), key=lambda name: (-len(name), name))
    return [(name, name.replace("?", "[?]")) for name in starred]

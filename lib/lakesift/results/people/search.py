"""Which files to reopen for a search, and searching some of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.errors import ReadError
from lakesift.extract.extractor import Extractor
from lakesift.extract.records import End
from lakesift.results.current import current_rows
from lakesift.results.folder import Results
from lakesift.results.people.matching import Matcher, Mention
from lakesift.results.people.terms import Term
from lakesift.results.reopening import contents, entry_now
from lakesift.storage.paths import as_prefix, name_of
from lakesift.storage.stores import Stores
from lakesift.words import FULLY_READ

_FILES = pa.schema([("path", pa.string()), ("size_bytes", pa.int64())])


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    member: str
    mentions: list[Mention]


@dataclass(frozen=True, slots=True)
class Unsearched:
    """A document that was not read to its end, or a folder that was not listed."""

    path: str
    member: str
    status: str
    detail: str | None


@dataclass(slots=True)
class Outcome:
    found: list[Found] = field(default_factory=list)
    unsearched: list[Unsearched] = field(default_factory=list)
    documents_searched: int = 0  # to their end
    files_skipped: int = 0  # as non_personal

    def add(self, other: "Outcome") -> None:
        self.found += other.found
        self.unsearched += other.unsearched
        self.documents_searched += other.documents_searched


def files_to_search(results: Results, everything: bool) -> tuple[pa.Table, Outcome]:
    """Their paths and sizes, and what is known before any is opened.

    A file is searched with all its members if any of its rows is not `non_personal`, or was not
    read to its end.
    """
    files, outcome = [_FILES.empty_table()], Outcome()
    wanted: list[pa.Array] = []
    for rows in current_rows(results, ["row_type", "size_bytes", "status", "status_detail"]):
        files.append(pa.table(rows.filter(pc.equal(rows["row_type"], "file")).select(_FILES.names)))
        clean = pc.equal(rows["tier"].fill_null(""), "non_personal")
        read = pc.is_in(rows["status"], pa.array(FULLY_READ))
        wanted.append(rows["path"].filter(pc.invert(pc.and_(clean, read))))
        outcome.unsearched += (
            Unsearched(row["path"], "", row["status"], row["status_detail"])
            for row in rows.filter(pc.equal(rows["row_type"], "folder")).to_pylist()
        )
    listed = pa.concat_tables(table.cast(_FILES) for table in files)
    chosen = listed
    if wanted and not everything:
        chosen = listed.filter(pc.is_in(listed["path"], pa.concat_arrays(wanted)))
    outcome.files_skipped = len(listed) - len(chosen)
    return chosen, outcome


def search_files(
    extractor: Extractor,
    stores: Stores,
    terms: Sequence[Term],
    sources: Sequence[str],
    paths: Iterable[str],
) -> Outcome:
    """Searches each file as it is now, which may not be as it was scanned."""
    outcome = Outcome()
    for path in paths:
        for end, matcher in _documents(extractor, stores, terms, path):
            matcher.name(end.member.rpartition("!/")[2] or _below(path, sources))
            if mentions := matcher.mentions:
                outcome.found.append(Found(path, end.member, mentions))
            if end.status in FULLY_READ:
                outcome.documents_searched += 1
            else:
                outcome.unsearched.append(Unsearched(path, end.member, end.status, end.detail))
    return outcome


def _documents(
    extractor: Extractor, stores: Stores, terms: Sequence[Term], path: str
) -> Iterator[tuple[End, Matcher]]:
    try:
        entry = entry_now(stores, path)
    except ReadError as error:
        yield End("", error.status, detail=error.detail), Matcher(terms)
        return
    matchers: dict[str, Matcher] = {}
    for member, event in contents(extractor, stores, entry):
        matcher = matchers.setdefault(member, Matcher(terms))
        if isinstance(event, End):
            yield event, matchers.pop(member)
        else:
            matcher.feed(event)


def _below(path: str, sources: Sequence[str]) -> str:
    """A lake that lies in somebody's home folder does not mention them in every file."""
    if path in sources:
        return name_of(path)
    return min((path.removeprefix(as_prefix(source)) for source in sources), key=len, default=path)

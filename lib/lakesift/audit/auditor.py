"""Listed entries in, rows out."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from lakesift.audit.copies import JudgedOnce, Opened
from lakesift.audit.joining import joined
from lakesift.audit.originals import Originals
from lakesift.audit.parts import PartsRead, screen_parts
from lakesift.audit.reading import Read, ScreenedDocument, failed_detection, finish_all, read_file
from lakesift.audit.rows import Judged, Row, rows_of
from lakesift.detect.cascade import Cascade
from lakesift.detect.rule_book import RuleBook
from lakesift.errors import ReadError
from lakesift.extract.parts.choosing import part_count
from lakesift.extract.parts.records import Share
from lakesift.extract.sandbox.extractor import Extractor
from lakesift.extract.version import extraction_fingerprint
from lakesift.lakehouse.lake import Lake
from lakesift.models.bundle import Bundle
from lakesift.settings import Settings
from lakesift.storage.paths import name_of
from lakesift.storage.records import Entry
from lakesift.storage.stores import Stores

# The models read many documents at once, until one of these is reached.
_BATCH_DOCUMENTS = 256
_BATCH_PASSAGES = 4096
_BATCH_BYTES = 4 << 20
_BATCH_SECONDS = 2.0  # so that slow files, such as scans, do not hold up the progress

Held = TypeVar("Held", Read, ScreenedDocument)


class Auditor:
    """Holds the models and the parsers' process, so make one and use it for many files."""

    def __init__(self, bundle: Bundle, settings: Settings, context: str | None = None) -> None:
        """`context` is the extraction fingerprint, where another machine has to agree on it."""
        self.detector = Cascade(bundle, settings, context or extraction_fingerprint(settings))
        # What other tasks have read of a big file.
        self.kept: Callable[[Entry], PartsRead] = lambda _: PartsRead()
        self._settings = settings
        self._resources = ExitStack()
        self._extractor = self._resources.enter_context(Extractor(settings, keeps_types=True))

    def __enter__(self) -> "Auditor":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def audit(
        self, entries: Iterable[Entry], originals: Originals | None = None
    ) -> Iterator[list[Row]]:
        """For each entry, in order: its own row, then its members'.

        Copies are judged once in a call, or in all calls that share `originals`.
        """
        version, book = self.detector.model_version, self.detector.rule_book
        stores = Stores(self._settings.s3)

        def rows(files: Iterable[Opened]) -> Iterator[list[Row]]:
            return assemble(self.judge(self._screen(files, stores)), version, book)

        return JudgedOnce(entries, rows, originals or Originals(version, book), stores).rows()

    def screen(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, ScreenedDocument]]:
        stores = Stores(self._settings.s3)
        return self._screen(stores.openers(entries), stores)

    def _screen(
        self, files: Iterable[Opened], stores: Stores
    ) -> Iterator[tuple[Entry, ScreenedDocument]]:
        for batch in _batches(self._read(files, stores)):
            documents = finish_all([read for _, read in batch])
            yield from zip((entry for entry, _ in batch), documents, strict=True)

    def judge(
        self, documents: Iterable[tuple[Entry, ScreenedDocument]]
    ) -> Iterator[tuple[Entry, Judged]]:
        for batch in _batches(documents):
            for cascade, alike in groupby(batch, lambda own: self.detector.for_file(own[0].path)):
                yield from self._judge_batch(cascade, list(alike))

    def screen_share(self, entry: Entry, share: Share, stores: Stores) -> PartsRead:
        """Some parts of a big file, for `kept` to give back."""
        store, lake = stores.of(entry.path), Lake(stores, self._settings.follow_symlinks)
        file = store.opener(entry), name_of(entry.path), entry.size_bytes
        events = self._extractor.read_share(*file, share)
        so_far = screen_parts(entry, events, self.detector.for_file(entry.path), lake)
        try:
            store.verify(entry)
        except ReadError:
            return PartsRead()
        return so_far

    def _read(self, opened: Iterable[Opened], stores: Stores) -> Iterator[tuple[Entry, Read]]:
        lake = Lake(stores, self._settings.follow_symlinks)
        files = (
            (e, opener if self._parts(e) == 1 else None, name_of(e.path), e.size_bytes or 0)
            for e, opener in opened
        )
        for entry, events in self._extractor.read_each(files):
            store, cascade = stores.of(entry.path), self.detector.for_file(entry.path)
            reads = []
            if self._parts(entry) > 1 and not (reads := self._read_in_parts(entry, stores)):
                file = store.opener(entry), name_of(entry.path), entry.size_bytes
                events = self._extractor.read(*file)
            for read in reads or read_file(entry, events, store, cascade, lake):
                yield entry, read

    def _parts(self, entry: Entry) -> int:
        return part_count(entry.size_bytes, self._settings) if entry.kind == "file" else 0

    def _read_in_parts(self, entry: Entry, stores: Stores) -> list[Read]:
        """Nothing if they cannot stand for the file."""
        so_far, among = self.kept(entry), self._parts(entry)
        everything = Share(tuple(range(among)), among, hashes=True)
        if share := so_far.lacking(everything):
            so_far.add(self.screen_share(entry, share, stores))
        if so_far.needs_one_piece or so_far.lacking(everything):
            return []
        return joined(entry, so_far, stores.of(entry.path))

    def _judge_batch(
        self, cascade: Cascade, batch: list[tuple[Entry, ScreenedDocument]]
    ) -> list[tuple[Entry, Judged]]:
        screened = [document.screened for _, document in batch if document.screened is not None]
        try:
            verdicts = iter(cascade.judge(screened) if screened else ())
        except Exception as fault:  # find the one document that is to blame
            if len(batch) > 1:
                return [judged for one in batch for judged in self._judge_batch(cascade, [one])]
            entry, document = batch[0]
            return [(entry, Judged(failed_detection(document.end, fault), document.depth))]
        return [
            (entry, Judged(d.end, d.depth, None if d.screened is None else next(verdicts)))
            for entry, d in batch
        ]


def collect_garbage_rarely() -> None:
    """For a process that is lakesift's own. A batch is many small objects, and has no cycles."""
    gc.set_threshold(50_000)


def _batches(documents: Iterable[tuple[Entry, Held]]) -> Iterator[list[tuple[Entry, Held]]]:
    batch: list[tuple[Entry, Held]] = []
    passages, size, started = 0, 0, time.monotonic()
    for entry, document in documents:
        batch.append((entry, document))
        passages += document.passages_held
        size += document.end.size_bytes or 0
        full = len(batch) >= _BATCH_DOCUMENTS or passages >= _BATCH_PASSAGES or size > _BATCH_BYTES
        if full or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, passages, size, started = [], 0, 0, time.monotonic()
    if batch:
        yield batch


def assemble(
    documents: Iterable[tuple[Entry, Judged]], model_version: str, book: RuleBook
) -> Iterator[list[Row]]:
    """Gathers each file's documents into its rows. Needs no models."""
    family: list[Judged] = []
    for entry, document in documents:
        family.append(document)
        if document.depth:
            continue
        changed = next((d.end for d in reversed(family) if d.end.status == "changed"), None)
        if changed:  # what was read may be a mix of two versions
            end = replace(changed, member="", format=document.end.format, content_hash=None)
            family = [Judged(end)]
        rules = book.of(entry.path)
        yield rows_of(entry, family, model_version + rules.stamp, rules.team)
        family = []

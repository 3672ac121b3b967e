"""The parts of big files that have been read. They are kept, past a kill, until the file has a row.

They hold no text. But they count words, and people by their hashes, so each is sealed with a key
that takes the file's first bytes. It also takes all that a part rests on, so any change voids it.
"""

import hashlib
import hmac
import io
import pickle
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lakesift.audit.parts import PartsRead
from lakesift.detect.rule_book import RuleBook
from lakesift.errors import ReadError
from lakesift.extract.parts.records import Share
from lakesift.extract.source import HEAD_BYTES
from lakesift.lakehouse.records import view_in
from lakesift.results.folder import Results
from lakesift.settings.rules import Rule
from lakesift.spark.sealing import sealed, unsealed
from lakesift.storage import paths
from lakesift.storage.records import Entry
from lakesift.storage.scope import Scope
from lakesift.storage.stores import Stores

_ONE_PIECE = "one-piece"  # which tells the file's other tasks that they need not start
_PATH = "path"  # of the file, as the folder has only its hash
_RECORDS = frozenset(
    (
        *("PartsRead", "ScreenedPart", "End", "FileProfile", "ColumnProfile", "PartEvidence"),
        *("Screened", "HitCounts", "HitKind", "Hits", "Finding", "TableChances"),
    )
)
_OF_LIBRARIES = {
    "builtins": ("range",),
    "collections": ("Counter",),
    "numpy": ("dtype", "ndarray", "_reconstruct", "scalar"),
    "pyroaring": ("BitMap64",),
}


@dataclass(frozen=True)
class KeptParts:
    results: Results
    model_version: str
    rules: Sequence[Rule]

    def of(self, entry: Entry) -> PartsRead:
        files = self.results.store.files(self._folder(entry))
        names = [paths.name_of(file.path) for file in files]
        key = names and self.key_for(entry)
        return self._load(entry, key, names) if key else PartsRead()

    def lacking(self, entry: Entry, key: bytes, share: Share) -> Share | None:
        return self._load(entry, key, [_ONE_PIECE, _name(share)]).lacking(share)

    def keep(self, entry: Entry, key: bytes, share: Share, so_far: PartsRead) -> None:
        store, folder = self.results.store, self._folder(entry)
        name = _ONE_PIECE if so_far.needs_one_piece else _name(share)
        store.write(paths.join(folder, _PATH), entry.path.encode())
        store.write(paths.join(folder, name), sealed(key, pickle.dumps(so_far, protocol=4)))

    def discard(self, entry: Entry) -> None:
        self.results.store.remove_folder(self._folder(entry))

    def key_for(self, entry: Entry) -> bytes | None:
        """None if the listed version cannot be read."""
        head, view = head_of(entry, self.results.stores), view_in(entry)
        version = self.model_version + RuleBook(self.rules).of(entry.path).stamp
        facts = entry.path, entry.version, entry.size_bytes, version, view and view.stamp(True)
        return hmac.digest(head, ascii(facts).encode(), "sha256") if head else None

    def _load(self, entry: Entry, key: bytes, names: Iterable[str]) -> PartsRead:
        so_far = PartsRead()
        for name in names:
            data = self.results.store.read(paths.join(self._folder(entry), name))
            if data and (plain := unsealed(key, data)):
                with suppress(Exception):  # its records have changed since, so it is read again
                    so_far.add(_RecordsOnly(io.BytesIO(plain)).load())
        return so_far

    def _folder(self, entry: Entry) -> str:
        name = hashlib.sha256(ascii(entry.path).encode()).hexdigest()[:32]
        return self.results.path("_lakesift", "parts", name)


def discard_parts_within(results: Results, scope: Scope) -> None:
    """After a run that left nothing pending. Files outside its scope may still need theirs."""
    files = results.store.files(results.path("_lakesift", "parts"))
    for folder in {file.path.rpartition("/")[0] for file in files}:
        path = (results.store.read(paths.join(folder, _PATH)) or b"").decode(errors="replace")
        if not path or ((source := scope.source_of(path)) and source.admits(path)):
            results.store.remove_folder(folder)


def head_of(entry: Entry, stores: Stores) -> bytes:
    """Empty if it cannot be read. The file's row will say why."""
    with suppress(ReadError, OSError), stores.of(entry.path).opener(entry)() as file:
        return file.read(HEAD_BYTES)
    return b""


def _name(share: Share) -> str:
    return "-".join(map(str, share.numbers)) or "hash"


class _RecordsOnly(pickle.Unpickler):
    """Whoever can read a file can seal for it, and must not be able to run code by that."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if name not in (_RECORDS if package == "lakesift" else _OF_LIBRARIES.get(package, ())):
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)

"""What the files that are due would take of S3."""

from collections import Counter
from dataclasses import dataclass, field

from lakesift.extract.parts.choosing import part_count
from lakesift.settings import Settings
from lakesift.storage.records import ARCHIVE_CLASSES, Entry

# A plan opens no file, so it goes by the name.
_WITH_PARTS = (".parquet", ".orc", ".csv", ".tsv", ".jsonl", ".ndjson", ".txt", ".log")
_REQUESTS_PER_PART = 12  # for the file's first rows and the part's cuts


@dataclass(slots=True)
class S3Reads:
    files: Counter[str] = field(default_factory=Counter)  # by storage class
    size_bytes: Counter[str] = field(default_factory=Counter)
    archived_files: Counter[str] = field(default_factory=Counter)  # by extension
    archived_bytes: Counter[str] = field(default_factory=Counter)
    requests: int = 0

    def take(self, entry: Entry, extension: str, settings: Settings) -> None:
        if not entry.storage_class:
            return
        from lakesift.storage.s3.reader import requests_to_read  # boto3 is slow to import

        size = entry.size_bytes or 0
        self.files[entry.storage_class] += 1
        self.size_bytes[entry.storage_class] += size
        if size and entry.storage_class in ARCHIVE_CLASSES:
            self.archived_files[extension] += 1
            self.archived_bytes[extension] += size
            self.requests += 1  # which is refused
        else:
            self.requests += requests_to_read(settings.s3, size)
            if extension in _WITH_PARTS and (parts := part_count(size, settings)) > 1:
                each = requests_to_read(settings.s3, size // parts) + _REQUESTS_PER_PART
                self.requests += parts * each  # the one pass is then for the hash
                self.size_bytes[entry.storage_class] += size

    def add(self, other: "S3Reads") -> None:
        self.files += other.files
        self.size_bytes += other.size_bytes
        self.archived_files += other.archived_files
        self.archived_bytes += other.archived_bytes
        self.requests += other.requests

"""Settings for storage, Spark and the results tables."""

import re
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from lakesift.settings.base import OptionalPath, Section

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)\s*([smhd])\s*")


def _web_address(value: str | None) -> str | None:
    if value is None:
        return None
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give an address that starts with https:// or http://")
    return value.rstrip("/")


class S3(Section):
    """Credentials are no setting: they come from boto3's standard chain."""

    endpoint_url: str | None = None
    """For a store other than AWS. Also `AWS_ENDPOINT_URL`."""
    region: str | None = None
    """Null: boto3's."""
    attempts: int = Field(default=6, ge=1)
    """Tries for one request, with back-off."""
    timeout_seconds: float = Field(default=30, gt=0)
    """For connecting, and for silence on a connection."""
    prefetch_bytes: int = Field(default=1 << 20, ge=0)
    """Objects up to this size are fetched ahead."""
    prefetch_objects: int = Field(default=8, ge=1)
    """How many at a time, for each task."""
    old_versions: bool = True
    """In a versioned bucket, a scan also reads what was overwritten or deleted."""
    requester_pays: bool = False
    """Accept the charges for requests to requester-pays buckets, which refuse them otherwise."""

    _endpoint = field_validator("endpoint_url")(_web_address)


class Spark(Section):
    """For a session that lakesift starts. One that the caller provides is used as it is."""

    master: str | None = None
    """Such as `spark://host:7077`. Null: all local cores, and no Spark for a small scan."""
    conf: dict[str, str] = Field(default_factory=dict)
    """Spark's properties, such as `{spark.driver.memory: 8g}`."""
    jars_folder: OptionalPath = None
    """Take the jars from here, and fetch none. Also `LAKESIFT_JARS`."""
    maven_repository: str | None = None
    """A mirror of Maven Central that needs no login. Also `LAKESIFT_MAVEN_REPOSITORY`."""
    log_level: Literal["ERROR", "WARN", "INFO", "DEBUG"] | None = None
    """ERROR, WARN, INFO or DEBUG shows Spark's log on standard error."""

    _repository = field_validator("maven_repository")(_web_address)

    @field_validator("conf", mode="before")
    @classmethod
    def _values_as_text(cls, conf: Any) -> Any:
        if not isinstance(conf, dict):
            return conf
        return {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in conf.items()}

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.upper() if isinstance(value, str) else value


class RunSettings(Section):
    """How one scan goes about its work. Nothing here can change a verdict."""

    id: str | None = Field(default=None, min_length=1, max_length=250)
    """Retries of one run share it. Null: a new one."""
    full: bool = False
    """Read unchanged files again."""
    max_time: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """Take up no more files after this long, such as `90m` or `6h`."""
    sample: int | None = Field(default=None, ge=1)
    """Read at most this many more files of each dataset, and of each folder outside datasets."""
    allow_empty_source: bool = False
    """Remove the rows of a source that is now empty or gone."""
    batch_seconds: float = Field(default=300, gt=0)
    """The work between two commits, which is what a crash may cost."""
    batch_files: int = Field(default=2_000_000, ge=1)
    """The most files in one commit."""
    lease_seconds: float = Field(default=60, ge=1)
    """How long a silent scan keeps the lock."""
    retention_days: int = Field(default=7, ge=0)
    """How long the tables' old versions are kept."""
    compact_after_files: int = Field(default=32, ge=2)
    """A table with this many data files under 32 MB is compacted."""

    @field_validator("max_time", mode="before")
    @classmethod
    def _duration(cls, value: Any) -> Any:
        if isinstance(value, timedelta):
            return value.total_seconds()
        if not isinstance(value, str) or re.fullmatch(r"\s*[\d.]+\s*", value):
            return value
        text = value.strip().lower()
        if not text or _DURATION_PART.sub("", text):
            raise ValueError("give a duration such as 90s, 45m, 6h or 1h30m")
        return sum(float(n) * _SECONDS[unit] for n, unit in _DURATION_PART.findall(text))

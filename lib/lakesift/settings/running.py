"""Settings for storage, Spark and the results tables."""

from lakesift.settings.base import Section


class S3(Section):
    endpoint_url: str | None = None
    region: str | None = None


class Spark(Section):
    master: str | None = None


class Run(Section):
    """How one scan goes about its work. Nothing here can change a verdict."""

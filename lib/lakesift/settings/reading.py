"""Settings for reading files."""

from lakesift.settings.base import Section


class Limits(Section):
    """How far one file may go before it is refused."""


class Ocr(Section):
    enabled: bool = True
    languages: tuple[str, ...] = ()  # empty: the installed ones


class Formats(Section):
    document_properties: bool = False
    exempt_from_unread: tuple[str, ...] = ()

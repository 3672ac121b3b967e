"""Runs every rule over a text, and settles overlaps."""

from collections.abc import Iterable

from lakesift.detect.identifiers.addresses import find_addresses
from lakesift.detect.identifiers.custom import AllowList, CustomRules
from lakesift.detect.identifiers.labelled import find_labelled
from lakesift.detect.identifiers.network import find_network_addresses
from lakesift.detect.identifiers.numbers import find_ibans, find_numbers
from lakesift.detect.identifiers.online import find_emails, find_logins, find_profiles
from lakesift.detect.identifiers.phones import find_phones
from lakesift.detect.identifiers.scanning import Page
from lakesift.detect.match import Match
from lakesift.settings.detection import Detection

# Of two matches that overlap, one that identifies stays, and else that of the earlier detector.
_DETECTORS = (
    find_emails,
    find_ibans,
    find_profiles,
    find_logins,
    find_network_addresses,
    find_addresses,
    find_labelled,
    find_numbers,
    find_phones,
)


class IdentifierFinder:
    """Finds identifiers, and facts that a label announces, in normalised text."""

    def __init__(self, detection: Detection) -> None:
        self._allow = AllowList(detection.allow)
        self._custom = CustomRules(detection)

    @property
    def has_allow_list(self) -> bool:
        return bool(self._allow)

    @property
    def has_user_rules(self) -> bool:
        return bool(self._custom)

    def allowed(self, value: str) -> bool:
        """Whether the user's allow list holds this value."""
        return bool(self._allow) and value in self._allow

    def find(self, text: str, header: str = "") -> list[Match]:
        """Matches in order, none overlapping. `header` is context for the user's rules."""
        page = Page(text)
        matches = [match for detector in _DETECTORS for match in detector(page)]
        matches.sort(key=lambda match: not match.identifies)
        if self._custom:
            matches[:0] = self._custom.find(text, header)
        return self._settle(text, matches)

    def find_by_user_rules(self, text: str, header: str = "") -> list[Match]:
        return self._settle(text, self._custom.find(text, header))

    def _settle(self, text: str, matches: Iterable[Match]) -> list[Match]:
        taken = bytearray(len(text))
        kept = []
        for match in matches:
            start, end = match.start, match.end
            if taken.find(1, start, end) < 0:
                # An allowed value keeps its place, so that no other rule reports a part of it.
                taken[start:end] = b"\1" * (end - start)
                if not self.allowed(text[start:end]):
                    kept.append(match)
        return sorted(kept)

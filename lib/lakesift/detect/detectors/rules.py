"""lakesift's own rules for identifiers, and for facts that a label announces."""

from functools import cache, lru_cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers import (
    addresses,
    ibans,
    labelled_numbers,
    logins,
    network,
    numbers,
    online,
    phones,
    spoken,
    travel_documents,
)
from lakesift.detect.identifiers.labelled import find_labelled
from lakesift.detect.identifiers.page import FoldedText, Template
from lakesift.detect.identifiers.scanning import Sieve
from lakesift.detect.identifiers.ticked import CROSSES, find_ticked
from lakesift.plugins import Detector
from lakesift.settings.kinds import TAG_OF_KIND

# Of two matches that overlap, one that identifies stays, and else that of the earlier rule.
_RULES = (
    online.find_emails,
    ibans.find_ibans,
    online.find_profiles,
    logins.find_logins,
    travel_documents.find_machine_readable_lines,
    network.find_network_addresses,
    addresses.find_addresses,
    find_labelled,
    find_ticked,
    numbers.find_numbers,
    phones.find_phones,
    spoken.find_spoken_phones,
)


@cache
def _sieves() -> tuple[list[Sieve], list[Sieve]]:
    """For a page's plain and its low form. In most texts, most scanners find nothing.

    The states of a sieve's automaton multiply with its patterns, so there are several. Labels,
    phones and national numbers are in none: they have many states, and occur too often.
    """
    low = Sieve(
        ibans.iban_scanner(),
        network.ADDRESSES,
        labelled_numbers.birth_signs(),
        spoken.spoken_scanner(),
        addresses.residence_scanner(),
    )
    return [Sieve(*online.scanners(), logins.LOGINS, CROSSES), Sieve(*addresses.scanners())], [low]


def find_by_rules(text: str, header: str) -> list[Match]:
    """One detector, as the rules share a folded page. Its matches name the rule that fired."""
    page = FoldedText(text, *_sieves())
    return [match for rule in _RULES for match in rule(page)]


@lru_cache(maxsize=256)  # a column has the same few shapes in block after block
def may_match(template: str) -> bool:
    """Whether a rule might find something in this text, if it had any other digits."""
    page = Template(template, *_sieves())
    return any(match for rule in _RULES for match in rule(page)) or page.is_suspect


DETECTORS = (Detector("rules", TAG_OF_KIND, find_by_rules),)

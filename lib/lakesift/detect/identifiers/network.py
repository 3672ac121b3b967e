"""IP and MAC addresses. Only a client's or a mail sender's public address identifies."""

import ipaddress
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import (
    cue,
    word_set,
)

ADDRESSES = Scanner(
    r"\b\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}\b"
    r"|\b\d[0-9a-f]{3}:[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,6}"
    r"|\b[0-9a-f]{2}(?::[0-9a-f]{2}){5}\b"
)
_RESERVED = re.compile(
    rb"(?:0|10|127|22[4-9]|2[3-9]\d|[3-9]\d\d|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168"
    rb"|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|192\.0\.[02]|198\.1[89]|198\.51\.100|203\.0\.113)\."
)
_ACCESS_LOG = re.compile(rb" \S{1,40} \S{1,40} \[")
_PART_OF_MORE = re.compile(rb"[.-][0-9a-z]|/\d\d?\b")
_NAME_BEFORE = re.compile(rb"(?:[0-9a-z][./-]|[=<>~]=|@)$")
# A hop of a mail's route, up to the server that took the mail. Folded lines belong to it.
_HOP = re.compile(rb"received: {1,9}from\b((?:(?!\s{1,12}by\s)(?:.|\n[ \t])){0,240})")
_ROUTE = Scanner(r"received: |-ip:")
_ORIGIN = re.compile(rb"x-(?:originating|sender|source)-ip:\s{0,9}\[?$")
_MAIL_SERVER = re.compile(rb"\b(?:mail|smtp|relay|mx|mta|outbound)")
_SURE, _DOUBTFUL, _NEAR_A_PERSON = 0.85, 0.7, 0.5


@lru_cache(maxsize=4096)
def is_public_ip(address: bytes) -> bool:
    if b"." in address:
        parts = address.split(b".")
        return (
            not _RESERVED.match(address)
            and all(map(bytes.isdigit, parts))  # a line of the same shape may have a hash here
            and all(int(part) < 256 and (part == b"0" or part[:1] != b"0") for part in parts)
            and parts[3] != b"0"
            and address.decode() not in word_set("online", "well_known_ips")
        )
    if address[0] not in b"23" or address.endswith(b"::"):
        return False
    try:
        return ipaddress.IPv6Address(address.decode()).is_global
    except ValueError:
        return False


def find_network_addresses(page: FoldedText) -> Iterator[Match]:
    low, has_routes = page.low, cache(lambda: any(page.in_low(_ROUTE)))
    for starts, size in page.alike_in_low(ADDRESSES):
        if low[starts[0] + 2] == ord(":"):
            for at in starts:
                if _is_mac(low, at, at + size):
                    yield Match(
                        at, at + size, "online-id", "mac-address", "mac-address", 0.5, False
                    )
            continue
        addresses = ((at, low[at : at + size]) for at in starts)
        public = [at for at, own in addresses if not _RESERVED.match(own) and is_public_ip(own)]
        score = None
        for at in public:
            # Lines of one shape say the same of their addresses, unless they are a mail's hops.
            if at == public[0] or has_routes():
                score = _score_of_ip(page, at, at + size)
            if score:
                kind, identifies = "ip-address", score > _NEAR_A_PERSON
                yield Match(at, at + size, "online-id", kind, kind, score, identifies)


def _is_mac(low: bytes, start: int, end: int) -> bool:
    return b":" not in (low[start - 1 : start], low[end : end + 1]) and len({*low[start:end]}) > 4


def _score_of_ip(page: FoldedText, start: int, end: int) -> float | None:
    """None for a version, a section number, a network or a server."""
    low = page.low
    if _PART_OF_MORE.match(low, end) or _NAME_BEFORE.search(low[max(0, start - 2) : start]):
        return None
    if _ACCESS_LOG.match(low, end):
        return _SURE
    # A mail starts at its sender's own line, or at a firm's gateway or a proxy.
    floor = page.before(start, 260)
    if low.find(b"-ip:", floor, start) >= 0 and _ORIGIN.search(low, floor, start):
        return _DOUBTFUL
    header = low.rfind(b"received:", floor, start)
    if header >= 0 and (hop := _HOP.match(low, header)):
        if start < hop.end():
            return _DOUBTFUL if _is_first_hop(page, hop) else _NEAR_A_PERSON
        if not re.search(rb"\n\S", low[header:start]):
            return _NEAR_A_PERSON  # the server that took the mail
    return _ip_after(
        low[page.line_before(start, 40) : start].translate(None, b"0123456789"), end - start <= 10
    )


def _is_first_hop(page: FoldedText, hop: re.Match[bytes]) -> bool:
    """Each server writes above the last, so the sender's hop is the lowest public one."""
    earlier = _HOP.finditer(page.low, hop.end(), page.after(hop.end(), 4000))
    return not _MAIL_SERVER.search(hop[1]) and not any(
        is_public_ip(other[1][start:end])
        for other in earlier
        for start, end in ADDRESSES.spans(other[1])
    )


@lru_cache(maxsize=4096)
def _ip_after(lead: bytes, short: bool) -> float | None:
    """Lines of a log differ in little but their digits, so the answer is worth keeping."""
    if cue("version").occurs(lead[-16:]) or (short and cue("version").occurs(lead)):
        return None
    server = max((end for _, end in cue("server").spans(lead[-24:])), default=None)
    if server is not None and not cue("client").occurs(lead[-24:][server:].replace(b"ip", b"")):
        return None
    if lead.endswith(b"://") or cue("example").occurs(lead):
        return None
    if cue("client").occurs(lead):
        return _SURE
    return None if short else _NEAR_A_PERSON

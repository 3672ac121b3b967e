"""IBANs, and whether an account is a person's."""

import re
from collections.abc import Iterator
from functools import cache

from lakesift.detect.evidence.match import Match
from lakesift.detect.identifiers import checks
from lakesift.detect.identifiers.number_rules import compact
from lakesift.detect.identifiers.numbers import is_example
from lakesift.detect.identifiers.page import FoldedText
from lakesift.detect.identifiers.scanning import Scanner
from lakesift.detect.identifiers.vocabulary import cue, load

# After a hexadecimal country code, a letter in the account is a hash's, or misread from print.
_HEXADECIMAL = re.compile(rb"(?![A-F]{2} ?\d\d )(?i:[a-f]{2}[\d\s-]*[a-z])")
_WORDS = re.compile(rb" [a-z]{5,30} [a-z]")  # "do 30 milijonov ..." is no Dominican account
_NEXT_WORD = re.compile(rb"BIC|SWIFT|[A-Z][a-z]{2,20}\b")  # a PDF's text may lack the space


@cache
def _iban_lengths() -> dict[str, int]:
    return {entry[:2]: int(entry[2:]) for entry in load("countries")["iban_lengths"].split()}


@cache
def iban_scanner() -> Scanner:
    countries = "|".join(_iban_lengths()).lower()
    return Scanner(rf"\b(?:{countries}) ?\d\d[ \n-]{{0,2}}(?:[a-z]{{4}}|[a-z]?\d{{3}})")


@cache
def _iban_body(length: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?:(?: ?\n|[ -]|  )?[A-Za-z0-9]){%d}(?![0-9])" % length)


def find_ibans(page: FoldedText) -> Iterator[Match]:
    for start, _ in page.in_low(iban_scanner()):
        # The country fixes the length, so a word that follows is never taken in.
        body = _iban_body(_iban_lengths()[page.plain[start : start + 2].decode().upper()])
        found = body.match(page.plain, start)
        if not found or _is_of_a_token(page, start, found.end()):
            continue
        number = compact(found[0].decode())
        valid = checks.iban(number)
        # A mistyped or misread IBAN is still somebody's account.
        mistyped = b"iban" in page.low[max(0, start - 30) : start] and len(set(number[4:])) > 3
        mistyped = mistyped and "XX" not in number and page.stands_alone(start, found.end())
        if (valid or mistyped) and not is_example(page, start):
            personal = is_personal_account(page, start, found.end())
            score = (0.95 if personal else 0.6) - (0 if valid else 0.15)
            yield Match(start, found.end(), "id-number", "iban", "iban", score, personal)


def _is_of_a_token(page: FoldedText, start: int, end: int) -> bool:
    """One in 97 pieces of a key, a hash, encoded data or a sentence passes the check."""
    written = page.plain[start:end]
    if _HEXADECIMAL.match(written) or page.in_hash(start, end):
        return True
    if b" " in written:
        return bool(_WORDS.search(written))
    account = written[2:]
    if page.plain[end : end + 1].isalpha() and not (
        account[-6:].isdigit() and _NEXT_WORD.match(page.plain, end)
    ):
        return True
    return account not in (account.upper(), account.lower()) or page.among_hashes(start, end)


def is_personal_account(page: FoldedText, start: int, end: int) -> bool:
    if cue("own").occurs(page.low, page.before(start, 70), start):
        return True
    around = page.low[max(0, start - 300) : end + 200]
    return not any(
        cue(name).occurs(around) for name in ("legal_form", "business_account", "organisation")
    )

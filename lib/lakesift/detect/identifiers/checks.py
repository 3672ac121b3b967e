"""Check digits. Each function takes a number of the right shape, in capitals, without spaces."""

from collections.abc import Callable, Iterable
from itertools import cycle

_DOUBLED = str.maketrans("0123456789", "0246813579")
_LETTERS_AS_NUMBERS = {code: str(code - 55) for code in range(65, 91)}
_FISCAL_ODD = [ord(letter) - 65 for letter in "BAFHJNPRTVCESULDGIMOQKWZYX"]


def _weighted(characters: str, weights: Iterable[int]) -> int:
    return sum(int(c, 36) * weight for c, weight in zip(characters, weights, strict=False))


def _cross_sums(digits: str, weights: Iterable[int]) -> int:
    return sum(sum(divmod(int(d) * w, 10)) for d, w in zip(digits, weights, strict=False))


def luhn(number: str) -> bool:
    digits = number[-1::-2] + number[-2::-2].translate(_DOUBLED)
    return (sum(digits.encode()) - 48 * len(digits)) % 10 == 0


def iban(number: str) -> bool:
    return int((number[4:] + number[:4]).translate(_LETTERS_AS_NUMBERS)) % 97 == 1


def de_tax_id(number: str) -> bool:
    """ISO 7064 MOD 11,10. Of the first ten digits, exactly one occurs twice or three times."""
    repeats = [count for count in map(number[:10].count, set(number[:10])) if count > 1]
    if repeats not in ([2], [3]):
        return False
    product = 10
    for digit in number[:10]:
        product = ((int(digit) + product) % 10 or 10) * 2 % 11
    return (11 - product) % 10 == int(number[10])


def de_pension(number: str) -> bool:
    digits = f"{number[:8]}{ord(number[8]) - 64:02}{number[9:11]}"
    return _cross_sums(digits, (2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1)) % 10 == int(number[11])


def de_health(number: str) -> bool:
    digits = f"{ord(number[0]) - 64:02}{number[1:9]}"
    return _cross_sums(digits, cycle((1, 2))) % 10 == int(number[9])


def icao(number: str) -> bool:
    """The check digit of travel documents, which German identity cards share."""
    return _weighted(number[:-1], cycle((7, 3, 1))) % 10 == int(number[-1])


def at_social(number: str) -> bool:
    return _weighted(number, (3, 7, 9, 0, 5, 8, 4, 2, 1, 6)) % 11 == int(number[3])


def ean(number: str) -> bool:
    return _weighted(number[::-1], cycle((1, 3))) % 10 == 0


def fr_nir(number: str) -> bool:
    body = number[:13].replace("2A", "19").replace("2B", "18")  # Corsica
    return body.isdigit() and 97 - int(body) % 97 == int(number[13:])


def fr_tax(number: str) -> bool:
    return int(number[:10]) % 511 == int(number[10:])


def it_fiscal(number: str) -> bool:
    values = [int(c) if c.isdigit() else ord(c) - 65 for c in number[:15]]
    total = sum(_FISCAL_ODD[value] for value in values[::2]) + sum(values[1::2])
    return chr(65 + total % 26) == number[15]


def es_dni(number: str) -> bool:
    digits = number[:-1].translate(str.maketrans("XYZ", "012"))  # foreigners' numbers
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(digits) % 23] == number[-1]


def es_social(number: str) -> bool:
    province, serial = int(number[:2]), int(number[2:10])
    body = province * 10**7 + serial if serial < 10**7 else int(number[:10])
    return body % 97 == int(number[10:])


def nl_bsn(number: str) -> bool:
    return _weighted(number, (9, 8, 7, 6, 5, 4, 3, 2, -1)) % 11 == 0


def be_national(number: str) -> bool:
    return int(number[9:]) in (97 - int(century + number[:9]) % 97 for century in ("", "2"))


def uk_nhs(number: str) -> bool:
    return _weighted(number, range(10, 0, -1)) % 11 == 0


def uk_utr(number: str) -> bool:
    return "21987654321"[_weighted(number[1:], (6, 7, 8, 9, 10, 5, 4, 3, 2)) % 11] == number[0]


def uk_nino(number: str) -> bool:
    return number[:2] not in ("BG", "GB", "KN", "NK", "NT", "TN", "ZZ")


def us_ssn(number: str) -> bool:
    return number[:3] not in ("000", "666") and number[3:5] != "00" and number[5:] != "0000"


CHECKS: dict[str, Callable[[str], bool]] = {
    check.__name__: check
    for check in (
        *(luhn, icao, ean, de_tax_id, de_pension, de_health, at_social, fr_nir, fr_tax),
        *(it_fiscal, es_dni, es_social, nl_bsn, be_national, uk_nhs, uk_utr, uk_nino, us_ssn),
    )
}

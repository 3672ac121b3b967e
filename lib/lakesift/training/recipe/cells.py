"""Short texts with nothing around them, as in a table's cell: names, and what looks like one."""

import random

from faker import Faker

from lakesift.models.labels import NAMED
from lakesift.training.examples import NO_DESCRIPTION, NO_FACT, NO_TOPIC, Example
from lakesift.training.recipe.people import draw_name

_LOCALES = (
    "de_DE",
    "de_DE",
    "de_AT",
    "de_CH",
    "en_US",
    "en_GB",
    "en_GB",
    "fr_FR",
    "es_ES",
    "nl_NL",
)
_NAME_FORMS = ("{g} {l}",) * 5 + ("{l}, {g}", "{l} {g}", "{g} {h} {l}", "{g:.1}. {l}", "{g}")
_THINGS = ("city", "city", "street_address", "country", "language_name", "catch_phrase", "company")
_NOTHING = NO_TOPIC | NO_FACT | NO_DESCRIPTION


def cell_examples(count: int, seed: int = 0) -> list[Example]:
    rng = random.Random(seed)
    fakers = {locale: Faker(locale) for locale in _LOCALES}
    for faker in fakers.values():
        faker.seed_instance(seed)
    examples = []
    for number in range(count):
        locale = rng.choice(_LOCALES)
        named = rng.random() < 0.4
        text = _name(locale[:2], rng) if named else _thing(fakers[locale], rng)
        names = ((0, len(text)),) if named else ()
        targets = _NOTHING | {NAMED: float(named)}
        examples.append(Example(text, targets, names, locale[:2], "cells", f"cell:{number}"))
    return examples


def _name(language: str, rng: random.Random) -> str:
    sex = rng.choice("fm")
    given, second, last = (draw_name(slot, language, rng) for slot in (sex, sex, "l"))
    return rng.choice(_NAME_FORMS).format(g=given, h=second, l=last)


def _thing(faker: Faker, rng: random.Random) -> str:
    kind = rng.choice(_THINGS)
    if kind == "company":  # without its legal form, an invented company is a surname
        return f"{faker.last_name()} {faker.company_suffix()}"
    text = getattr(faker, kind)()
    if kind == "city" and not faker.locales[0].startswith(("de", "es", "nl")):
        return faker.country()  # other locales make up their towns from surnames
    return text

"""Whole documents with tiers: some to train the document model, others to calibrate on."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lakesift.models.labels import FACT, NAMED
from lakesift.training.examples import Example
from lakesift.training.recipe.corpus import read_documents, read_passages
from lakesift.training.recipe.data import sample, training_rows
from lakesift.training.recipe.mix import in_validation
from lakesift.training.recipe.people import draw_name

_SOURCES = [
    "gesetze",
    "medquad",
    "site_policy",
    "tldr",
    "fivethirtyeight_tables",
    "workbench",
    "contextual_anonymizer",
    "pii_anon",
    "asq_phi",
    "meddocan",
]
# Their `personal` means only that a keyword list found nothing, and their texts are templates.
_TEMPLATED = ("workbench", "contextual_anonymizer", "pii_anon", "asq_phi")


@dataclass(frozen=True)
class Tiered:
    text: str
    tier: str
    source: str
    weight: float = 1.0


def training_documents(data: Path, corpus: Path, public: Sequence[Example]) -> list[Tiered]:
    """Each public source is nearly one tier, so most are mixtures in which genre tells nothing."""
    rng = random.Random(0)
    written = [e for e in read_passages(corpus / "passages", 7) if not in_validation(e.group)]
    filler = [e for e in public if e.names == () and e.targets.get(FACT) == 0]
    mixtures = []
    for language in ("en", "de", "en", "de", "fr", "es", "it", "nl"):
        own = [e for e in written if e.language == language]
        harmless = [e for e in own if not e.targets[FACT]]
        nobody = [e for e in harmless if not e.targets[NAMED]]
        nobody += sample([e for e in filler if e.language == language], 3 * len(nobody))
        named = [e for e in harmless if e.targets[NAMED]]
        facts = [e for e in own if e.targets[FACT]]
        for _ in range(750 if language in ("en", "de") else 120):
            tier = rng.choice(("non_personal", "personal", "sensitive"))
            size = int(rng.lognormvariate(2, 0.9)) + 1
            parts = rng.choices(nobody, k=size)
            if tier != "non_personal":
                parts += rng.choices(named, k=rng.randint(1, 1 + size // 3))
            if tier == "sensitive":
                parts += rng.choices(facts, k=rng.choice((1, 1, 2, 1 + size // 3)))
            rng.shuffle(parts)
            mixtures.append(Tiered("\n".join(part.text for part in parts), tier, "mixture"))
    return mixtures + _public(data, validation=False, count=120)


def calibration_documents(data: Path, corpus: Path) -> list[Tiered]:
    written = read_documents(corpus / "documents")
    own = [Tiered(document.text, document.tier, "model-written") for document in written]
    whole, notes = own + _public(data, validation=True, count=60), _notes(corpus)
    return whole + notes + _lone_mentions(whole, notes)


def _lone_mentions(documents: Sequence[Tiered], notes: Sequence[Tiered]) -> list[Tiered]:
    """Each document about nobody again, with one person in it: in a line alone, or a sentence.

    Most documents name their people several times, which would teach that once is not enough.
    """
    rng, named = random.Random(0), [note for note in notes if note.tier != "non_personal"]
    mentions = []
    # The templates tell of anonymous patients, whom any name would identify.
    for document in (
        d for d in documents if d.tier == "non_personal" and d.source not in _TEMPLATED
    ):
        lines, language = document.text.split("\n"), rng.choice(("en", "de"))
        name = " ".join(draw_name(slot, language, rng) for slot in (rng.choice("fm"), "l"))
        byline = Tiered(
            rng.choice((name, name.upper(), f"# {name}", f"**{name}**")), "personal", ""
        )
        for added in (byline, rng.choice(named)):
            at = rng.choice((0, rng.randrange(len(lines)), len(lines)))
            text = "\n".join([*lines[:at], added.text, *lines[at:]])
            mentions.append(Tiered(text, added.tier, "mention", 0.5))
    return mentions


def _notes(corpus: Path) -> list[Tiered]:
    """Single passages. Without them, a lone name would seem to be a firm's more often than not."""
    notes = []
    for example in read_passages(corpus / "passages", 9):
        # With no name, a passage may still hold an identifier, and those are not labelled.
        if in_validation(example.group) and (
            example.names or not re.search(r"\d{4}|@", example.text)
        ):
            tier = "sensitive" if example.targets[FACT] else "personal"
            notes.append(
                Tiered(example.text, tier if example.names else "non_personal", "note", 0.4)
            )
    return notes


def _public(data: Path, validation: bool, count: int) -> list[Tiered]:
    documents = []
    for source in _SOURCES:
        rows = training_rows(data, f"documents/train/{source}_*")
        rows = [row for row in rows if row["tier"] and in_validation(row["id"]) == validation]
        weight = 0.25 if source in _TEMPLATED else 1.0
        documents += [Tiered(r["text"], r["tier"], source, weight) for r in sample(rows, count)]
    return documents

"""How much of each source the models see, and in which spellings."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lakesift.training.examples import Example, fold_of
from lakesift.training.recipe.cells import cell_examples
from lakesift.training.recipe.corpus import read_passages
from lakesift.training.recipe.data import sample
from lakesift.training.recipe.relabelled import RELABELLED

# Sized so that the teacher trains in under an hour on one core with bfloat16.
SHARES = {
    "reddit": 17_000,
    "germeval2014": 5000,
    "broad_twitter": 1800,
    "wnut17": 1800,
    "wikigold": 1300,
    "presidio_synth": 600,
    "contextual_anonymizer": 2000,
    "pii_anon": 1200,
    "meddocan": 700,
    "asq_phi": 200,
    "gesetze": 1200,
    "medquad": 2200,
    "site_policy": 400,
    "tldr": 600,
    "hardneg": 3500,
    "german_statutes": 500,
    "customer_requests": 800,
    "mts_dialog_notes": 800,
    "criminal_keyword_selected": 800,
    "sib200": 1400,
    "holisticbias": 500,
}


def in_validation(group: str) -> bool:
    return fold_of(group, 16) == 0


def labelled_mix(
    public: Sequence[Example], corpus: Path, copies: int, scale: float = 1.0, seed: int = 0
) -> list[Example]:
    """`copies` of the written passages, each with other names, and `scale` times the shares.

    The relabelled sentences are few and real, so all of them are used.
    """
    by_source = defaultdict(list)
    for example in public:
        if not in_validation(example.group) and len(example.text) <= 400:
            by_source[example.source].append(example)
    mixed = cell_examples(int(1500 * scale), seed) + by_source[RELABELLED]
    for source, share in SHARES.items():
        mixed += sample(by_source[source], int(share * scale), seed)
    for copy in range(copies):
        written = read_passages(corpus / "passages", seed * 100 + copy)
        mixed += [example for example in written if not in_validation(example.group)]
    return respelled(mixed, seed)


def respelled(examples: Iterable[Example], seed: int) -> list[Example]:
    """Some in capitals, in lower case or without punctuation. Offsets stay valid."""
    rng, result = random.Random(seed), []
    for example in examples:
        text, draw = example.text, rng.random()
        if draw < 0.025:
            text = text.upper()
        elif draw < 0.09:
            text = text.lower()
        # Otherwise punctuation would be a clue to the source, and so to the label.
        if rng.random() < (0.25 if example.names is None else 0.04):
            text = re.sub(r"[^\w\s]", " ", text)
        usable = len(text) == len(example.text) and text.strip()
        result.append(replace(example, text=text) if usable else example)
    return result

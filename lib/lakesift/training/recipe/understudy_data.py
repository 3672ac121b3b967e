"""Passages on which the understudy learns to answer as BERT does. They need no labels."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from lakesift.detect.cascade import Cascade
from lakesift.detect.screen.features import NAME_MARK, window_logits
from lakesift.detect.select.candidate_reasons import candidate_reasons
from lakesift.detect.text.normalise import normalise
from lakesift.detect.text.passages import MAX_PASSAGE, split_passages, tidy
from lakesift.training.examples import Example
from lakesift.training.recipe.cells import cell_examples
from lakesift.training.recipe.corpus import read_passages
from lakesift.training.recipe.data import sample, training_rows
from lakesift.training.recipe.mix import in_validation, respelled
from lakesift.training.recipe.real import is_held_out, real_rows

# The most passages of each source. BERT reads them all in ten to twenty minutes of one core.
_LABELLED = {
    **dict.fromkeys(("germeval2014", "contextual_anonymizer", "hardneg", "medquad"), 4500),
    **dict.fromkeys(("gesetze", "pii_anon", "meddocan", "criminal_keyword_selected"), 2500),
    **dict.fromkeys(("broad_twitter", "wnut17", "wikigold", "presidio_synth", "tldr"), 1500),
    **dict.fromkeys(("site_policy", "customer_requests", "mts_dialog_notes", "sib200"), 2500),
    **dict.fromkeys(("asq_phi", "holisticbias", "german_statutes"), 1000),
}
_UNLABELLED = {
    "train/reddit2013_sentences": 12_000,
    "train/reddit2013_titles": 5000,
    "unlabelled/reddit2013_general": 4000,
    "unlabelled/german_court_sentences": 4000,
    "unlabelled/common_voice_sentences": 6000,
    "unlabelled/english_web_treebank_sa": 3000,
    "unlabelled/parallel_sa": 5000,
    "unlabelled/synthetic_persona_chat": 2500,
}
_MOST = 200_000
_REAL, _SPLICED, _CELLS = 40_000, 15_000, 2500


def drills(
    cascade: Cascade, public: Sequence[Example], real: Sequence[Example], data: Path, corpus: Path
) -> list[str]:
    """Distinct passages that the screen would put forward, in random order."""
    rng, by_source = random.Random(0), defaultdict(list)
    for example in public:
        if not in_validation(example.group):
            by_source[example.source].append(example.text)
    pools = [(by_source[source], most) for source, most in _LABELLED.items()]
    for name, most in _UNLABELLED.items():
        rows = sample(training_rows(data, f"topics/{name}"), 3 * most)
        pools.append(([passage for row in rows for passage in split_passages(row["text"])], most))
    written = [e for e in read_passages(corpus / "passages", 11) if not in_validation(e.group)]
    others = [e for e in read_passages(corpus / "passages", 12) if not in_validation(e.group)]
    rows = [row for row in real_rows(data) if not is_held_out(row["group"])]
    unlabelled = [p for row in sample(rows, _REAL // 4) for p in split_passages(row["text"])]
    pools += [
        ([example.text for example in real], len(real)),
        (unlabelled, _REAL),
        ([example.text for example in written], len(written)),
        (_spliced(others, 2 * _SPLICED, rng), _SPLICED),
        ([example.text for example in cell_examples(2 * _CELLS, 3)], _CELLS),
    ]
    texts = [t for pool, most in pools for t in _chosen(cascade, sample(pool, 3 * most))[:most]]
    varied = respelled((Example(text, {}, (), "", "") for text in texts), 0)
    distinct = sorted({tidy(example.text) for example in varied} - {""})
    return sample(distinct, _MOST)


def _spliced(examples: Sequence[Example], count: int, rng: random.Random) -> list[str]:
    """The start of one passage with the end of another: the same words, said of somebody else."""
    by_language = defaultdict(list)
    for example in examples:
        by_language[example.language].append(example.text.split())
    texts = []
    for example in rng.choices(examples, k=count):
        first, second = example.text.split(), rng.choice(by_language[example.language])
        share = rng.uniform(0.15, 0.85)
        start, end = first[: round(share * len(first))], second[round(share * len(second)) :]
        texts.append(" ".join(rng.choice((start + end, start + end, start + end, start, end))))
    return texts


def _chosen(cascade: Cascade, texts: Sequence[str]) -> list[str]:
    distinct = [t for t in dict.fromkeys(map(normalise, texts)) if 0 < len(t) <= MAX_PASSAGE]
    chosen = []
    for first in range(0, len(distinct), 1000):
        some = distinct[first : first + 1000]
        reading = cascade.reader.read_all(some, [[0]] * len(some))
        reasons = candidate_reasons(
            window_logits(cascade.windows, reading),
            reading.marks[:, NAME_MARK],
            reading.text_of(reading.starts),
        )
        chosen += [some[row // 2] for row in reasons]  # every other row is a gap
    return chosen

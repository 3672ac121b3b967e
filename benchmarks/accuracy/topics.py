"""Topics of single sentences, as `classify` reports them."""

from collections import Counter

import numpy as np
from benchmarks.accuracy.common import Bench, print_table, share

from lakesift.training.recipe.data import sample

_MOST = 3000  # sentences of a source


def topics(bench: Bench) -> None:
    table = []
    for source in (
        *("petrolini_half", "sib200_dev_test_sa", "gptnermed", "wahlomat_party_statements"),
        *("enron_aeslc", "loghub"),
    ):
        rows = sample(bench.rows(f"topics/eval_only/{source}"), _MOST)
        verdicts = bench.verdicts(row["text"] for row in rows)
        wanted = np.array([row["topic"] for row in rows])
        # None of these sources has a class for crime.
        found = np.array(
            [next((t for t in v.topics if t != "criminal"), "other") for v in verdicts]
        )
        neutral = [bool(v.topics) for v, t in zip(verdicts, wanted, strict=True) if t == "other"]
        f1 = _weighted_f1(wanted, found) if len({*wanted}) > 1 else ""
        recall = share((found == wanted)[wanted != "other"]) if len(neutral) < len(rows) else ""
        table.append([f"`{source}`", len(rows), f1, recall, share(neutral) if neutral else ""])
    print_table(
        "Topics", ["Source", "Sentences", "Weighted F1", "Topic found", "False topics"], table
    )


def _weighted_f1(wanted: np.ndarray, found: np.ndarray) -> float:
    total = 0.0
    for topic, count in Counter(wanted).items():
        hits = ((wanted == topic) & (found == topic)).sum()
        total += count * 2 * hits / (count + (found == topic).sum())
    return total / len(wanted)

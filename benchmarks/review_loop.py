"""What 50 and 100 reviews are worth, the least confident first against at random.

    python -m benchmarks.review_loop DATA

The lake is made of the sources that the shipped bundle never saw, and their labels stand in for
the reviewer. One half of it can be reviewed. Only the other half is scored, as taking the hardest
documents out of the score would flatter the queue.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from benchmarks.accuracy.common import Bench, print_table
from benchmarks.accuracy.tiers import SOURCES, held_out

from lakesift import Settings
from lakesift.models.bundle import load_bundle
from lakesift.training.fitting.adapt import with_precedents
from lakesift.training.fitting.judge import Judge
from lakesift.training.labelled.records import labelled_text

STEPS = (50, 100)
ORDERS = ("Least confident first", "At random")


class Lake:
    def __init__(self, rows: list[dict], settings: Settings) -> None:
        self._settings, self._shipped = settings, load_bundle(settings.model)
        judge = Judge(self._shipped, settings)
        self.tiers = np.array([row["tier"] for row in rows])
        self._screened = [judge.decisive_part(labelled_text("", row["text"])) for row in rows]
        judge.confirm([passage for part in self._screened for passage in part.passages])
        self._chances = np.array([judge.chances_of(part) for part in self._screened])

    def scan(self, reviewed: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Trains as `lakesift train` does. Which verdicts are then right, and how sure each is."""
        bundle = self._shipped
        if reviewed:
            parts, tiers = [self._screened[i] for i in reviewed], self.tiers[reviewed].tolist()
            bundle = with_precedents(
                bundle, parts, self._chances[reviewed], tiers, self._settings, 0
            )
        verdicts = Judge(bundle, self._settings).judge(self._screened)
        right = np.array([verdict.tier for verdict in verdicts]) == self.tiers
        return right, np.array([verdict.confidence for verdict in verdicts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--per-source", type=int, default=100, help="documents at most")
    parser.add_argument("--splits", type=int, default=5)
    arguments = parser.parse_args()
    settings = Settings(model=arguments.model)
    everything, rows = held_out(Bench(arguments.data, settings, None, None)), []
    for source in SOURCES:
        own = [row for row in everything if row["source"] == source]
        rows += random.Random(0).sample(own, min(len(own), arguments.per_source))
    lake, sources = Lake(rows, settings), np.array([row["source"] for row in rows])
    at_first, first_confidence = lake.scan([])

    scored, corrected = (
        defaultdict(list),
        defaultdict(list),
    )  # by order and step; one for each split
    for split in range(arguments.splits):
        pool, held = np.array_split(np.random.default_rng(split).permutation(len(rows)), 2)
        for order in ORDERS:
            right, confidence, reviewed, errors = at_first, first_confidence, [], 0
            scored[order, 0].append((sources[held], right[held]))
            for step in STEPS:
                queue = [int(index) for index in pool if index not in reviewed]
                if order == ORDERS[0]:
                    queue.sort(key=confidence.__getitem__)
                chosen = queue[: step - len(reviewed)]
                reviewed, errors = reviewed + chosen, errors + (~right[chosen]).sum()
                right, confidence = lake.scan(reviewed)
                scored[order, step].append((sources[held], right[held]))
                corrected[order, step].append(errors)

    def accuracy(order: str, step: int) -> str:
        shares = [100 * right.mean() for _, right in scored[order, step]]
        return f"{np.mean(shares):.1f}% ± {np.std(shares):.1f}"

    def of_source(source: str, order: str, step: int) -> str:
        own = np.concatenate([right[names == source] for names, right in scored[order, step]])
        return f"{own.mean():.1%}"

    last = STEPS[-1]
    print_table(
        f"Right tiers in the unreviewed half of {len(rows)} documents, {arguments.splits} splits",
        ["Order", *(f"{step} reviews" for step in (0, *STEPS)), f"Errors met in {last} reviews"],
        (
            [o, *(accuracy(o, step) for step in (0, *STEPS)), f"{np.mean(corrected[o, last]):.0f}"]
            for o in ORDERS
        ),
    )
    print_table(
        "By source",
        ["Source", "0 reviews", *(f"{last}, {order.lower()}" for order in ORDERS)],
        (
            [f"`{s}`", of_source(s, ORDERS[0], 0), *(of_source(s, o, last) for o in ORDERS)]
            for s in dict.fromkeys(sources)
        ),
    )


if __name__ == "__main__":
    main()

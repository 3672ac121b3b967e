"""The papers' comparisons: flat against hierarchical BERT, and the six classical models.

python -m benchmarks.papers DATA berts [--bert NAME] [--rows N]
python -m benchmarks.papers DATA classical [--rows N] [--search grid]
"""

import argparse
import logging
import re
import time
from pathlib import Path

import numpy as np
from benchmarks.accuracy.common import print_table
from sklearn.metrics import f1_score

from lakesift.detect.confirm import GRAPH, Bert
from lakesift.models.bundle import make_bundle
from lakesift.models.labels import COLUMN
from lakesift.training.fitting.berts import train_bert
from lakesift.training.fitting.plan import FLAT, HIERARCHICAL, PAPERS_BERT, Plan
from lakesift.training.labelled.passages import passage_examples
from lakesift.training.labelled.records import labelled_text
from lakesift.training.recipe.data import read_rows, sample, training_rows

TOPICS = ("politics", "health", "religion", "sexuality")


def berts(arguments: argparse.Namespace) -> None:
    """Both learn from the same Reddit titles, labelled by their subreddit."""
    titles = training_rows(arguments.data, "topics/train/reddit2013_titles")
    titles = [row for row in titles if 30 <= len(row["text"]) <= 160]
    documents = []
    for topic in (*TOPICS, "other"):
        # Half are neutral, so that the binary model sees even classes.
        count = arguments.rows // (2 if topic == "other" else 2 * len(TOPICS))
        for row in sample([row for row in titles if row["topic"] == topic], count):
            # The test set has only letters and spaces, since its punctuation gives the label away.
            text = " ".join(re.sub(r"[^A-Za-z ]", " ", row["text"]).split())
            documents.append(labelled_text("title", text, topics={topic} - {"other"}))
    test = read_rows(arguments.data / "topics/eval_only/petrolini_half.jsonl.gz")
    wanted, table = np.array([row["topic"] for row in test]), []
    for preset in (FLAT, HIERARCHICAL):
        plan = Plan(preset=preset, bert=arguments.bert, learning_rate=arguments.learning_rate)
        started = time.process_time()
        files = train_bert(passage_examples(documents), plan)
        training, bert = time.process_time() - started, Bert(make_bundle(files))
        started = time.process_time()
        logits = bert.logits([row["text"] for row in test])
        reading = (time.process_time() - started) / len(test)
        logits = logits[:, [COLUMN[f"topic:{topic}"] for topic in TOPICS]]
        found = np.where(logits.max(axis=1) > 0, np.take(TOPICS, logits.argmax(axis=1)), "other")
        table.append(
            [
                f"`{preset}`",
                f1_score(wanted, found, average="weighted"),
                f1_score(wanted != "other", found != "other"),
                *f1_score(wanted, found, labels=[*TOPICS, "other"], average=None),
                f"{training:.0f}",
                f"{reading * 1000:.1f}",
                f"{len(files[GRAPH]) / 1e6:.0f}",
            ]
        )
    header = ["Preset", "Weighted F1", "Binary F1", *TOPICS, "other"]
    header += ["Training, CPU s", "A sentence, CPU ms", "MB"]
    print_table(f"{arguments.bert}, {len(documents)} titles, {len(test)} tests", header, table)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("data", type=Path, help="the public data folder")
    tables = parser.add_subparsers(required=True)
    first = tables.add_parser("berts")
    first.add_argument("--bert", default=PAPERS_BERT)
    first.add_argument("--rows", type=int, default=48_000, help="titles to train on")
    first.add_argument("--learning-rate", type=float, help="the paper's, unless given")
    first.set_defaults(run=berts)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("lakesift").setLevel(logging.INFO)
    arguments.run(arguments)


if __name__ == "__main__":
    main()

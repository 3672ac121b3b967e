"""Rebuilds the shipped bundle: python -m lakesift.training.recipe DATA --out BUNDLE."""

import argparse
import logging
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lakesift.detect.detector import Detector
from lakesift.errors import LakesiftError
from lakesift.models.bundle import CARD, check_bundle_target, save_bundle
from lakesift.models.labels import LABELS
from lakesift.settings import Settings
from lakesift.training.graph_parts import pooled_vectors
from lakesift.training.onnx_graph import bert_files, export_onnx
from lakesift.training.recipe import assemble, distil
from lakesift.training.recipe.base import load_base
from lakesift.training.recipe.documents import calibration_documents, training_documents
from lakesift.training.recipe.drills import drills
from lakesift.training.recipe.lexicon import build_lexicon
from lakesift.training.recipe.public import public_examples
from lakesift.training.recipe.reddit import cleaned_reddit
from lakesift.training.recipe.relabelled import relabelled
from lakesift.training.understudy import train_understudy
from lakesift.training.wordnet import train_word_model

T = TypeVar("T")
log = logging.getLogger(__name__)


def build(data: Path, corpus: Path, work: Path, out: Path) -> None:
    def stage(name: str, make: Callable[[], T]) -> T:
        """Checkpoints are this program's own scratch files, and never part of a bundle."""
        path = work / f"{name}.pkl"
        if not path.exists():
            log.info("%s", name)
            path.with_suffix(".part").write_bytes(pickle.dumps(make()))
            path.with_suffix(".part").rename(path)
        return pickle.loads(path.read_bytes())

    check_bundle_target(out)
    work.mkdir(parents=True, exist_ok=True)
    public = stage(
        "public", lambda: public_examples(data) + stage("reddit", lambda: cleaned_reddit(data))
    )
    public += stage("relabelled", lambda: relabelled(data, corpus))
    base = stage("base", lambda: load_base(data, corpus))
    teacher = stage("teacher", lambda: distil.train_teacher(base, public, corpus))
    lessons = stage("lessons", lambda: distil.teach(teacher, public, data, corpus))
    student = stage("student", lambda: distil.train_student(teacher, lessons))
    bert = bert_files(export_onnx(student.model, student.assets), LABELS, student.assets)
    passages = stage("passages", lambda: lessons.examples + assemble.more_passages(public, corpus))
    embeddings = base.model.body.embeddings.word_embeddings.weight.detach().numpy()
    lexicon = stage("lexicon", lambda: build_lexicon(data))
    words = stage("words", lambda: train_word_model(passages, embeddings, base.pieces, lexicon))
    screen = stage(
        "screen",
        lambda: assemble.screen_files(words, passages, training_documents(data, corpus, public)),
    )
    bundle = assemble.uncalibrated(screen | bert)
    texts = stage("drills", lambda: drills(Detector(bundle, Settings()), public, data, corpus))
    vectors = stage("answers", lambda: pooled_vectors(bundle, texts))
    understudy = stage("understudy", lambda: train_understudy(bundle, texts, vectors))
    card = {CARD: (Path(__file__).parent / CARD).read_bytes()}
    files = screen | bert | understudy | card
    save_bundle(assemble.calibrated(files, calibration_documents(data, corpus)), out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lakesift.training.recipe", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with documents/ and topics/")
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="for checkpoints")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    for name in ("lakesift", __name__):
        logging.getLogger(name).setLevel(logging.INFO)
    try:
        build(arguments.data, arguments.corpus, arguments.work, arguments.out)
    except LakesiftError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()

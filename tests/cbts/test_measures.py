"""Utility and disclosure, on tables whose answers are known."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lakesift.cbts import disclosure, utility
from lakesift.cbts.evaluation import make_sample


def test_entropy_is_in_bits_and_ignores_scale_and_empty_cells():
    four = np.array([0, 1, 2, 3, np.nan] * 5)
    assert utility.entropy(four) == utility.entropy(0.1 * four - 7) == 2
    assert utility.entropy(np.ones(9)) == utility.entropy(np.array([np.nan])) == 0


def test_misclassification_does_not_depend_on_the_clusters_numbers():
    before = np.array([0, 0, 1, 1, 2, 2, 2, 2])
    assert utility.misclassification(before, (before + 1) % 3) == 0
    assert utility.misclassification(before, np.array([1, 1, 2, 2, 0, 0, 1, 2])) == 0.25


def test_accuracy_is_that_of_unseen_rows():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 2))
    classes = (features[:, 0] > 0).astype(int)
    classes[:10] = -1
    assert min(utility.accuracies(features, classes, 0).values()) > 0.9
    assert max(utility.accuracies(features, rng.permutation(classes), 0).values()) < 0.65


@pytest.mark.parametrize("classes", [[0] * 50, list(range(50)), [0, 1] * 4, [-1] * 50])
def test_a_label_needs_classes_that_repeat(classes):
    assert not utility.can_classify(np.array(classes))


def test_the_forest_finds_what_a_line_misses():
    x = np.random.default_rng(0).normal(size=(500, 1))
    assert disclosure.linear_r2(x, x[:, 0] ** 2, 0) < 0.05
    assert disclosure.forest_r2(x, x[:, 0] ** 2, 0) > 0.7
    assert disclosure.linear_r2(x, 1e9 + x[:, 0], 0) == pytest.approx(1)


def test_a_sample_does_not_depend_on_the_order_of_its_rows():
    values, labels = np.array([[2, np.nan], [1, 5], [1, 5.0]]), ["b", None, "a"]
    one, other = (
        make_sample([3, 4], values, labels),
        make_sample([3, 4], values[::-1], labels[::-1]),
    )
    np.testing.assert_equal((one.columns, one.classes), (other.columns, other.classes))
    assert list(one.classes) == [-1, 0, 1]


@pytest.mark.extended
def test_the_papers_tables_meet_their_targets():
    if "LAKESIFT_DATA" not in os.environ:
        pytest.skip("LAKESIFT_DATA is not set")
    script = Path(__file__).parents[2] / "benchmarks" / "transform_paper.py"
    tables = Path(os.environ["LAKESIFT_DATA"], "tables")
    command = [sys.executable, script, tables, "--only", "breast_cancer", "--check"]
    subprocess.run(command, check=True, timeout=900, env=os.environ | {"OMP_NUM_THREADS": "1"})

"""The four stages, without Spark."""

import numpy as np
import pytest

from lakesift import UsageError
from lakesift.cbts import components
from lakesift.cbts.disclosure import linear_r2
from lakesift.cbts.options import METHODS, Options
from lakesift.cbts.plan import make_plan
from lakesift.cbts.statistics import ArrayStatistics, scores_of


def related(*loadings, rows=2000, seed=0):
    """Column 0, and columns that correlate with it by about these loadings."""
    rng = np.random.default_rng(seed)
    base = rng.normal(size=rows)
    others = [r * base + np.sqrt(1 - r * r) * rng.normal(size=rows) for r in loadings]
    return {0: 50_000 + 9_000 * base} | {i: 3 * i * v - i for i, v in enumerate(others, 1)}


def planned(table, private=(0,), **options):
    statistics = ArrayStatistics(table)
    public = [key for key in table if key not in private]
    recipes = make_plan(statistics, private, public, table, Options(**options))
    release = table | {r.column: r.apply(table, statistics.moments) for r in recipes}
    return recipes, release


def predictability(release, truth):
    return linear_r2(scores_of(release, list(release), ArrayStatistics(release).moments), truth, 0)


def test_the_subset_is_what_correlates_above_the_threshold_with_either_sign():
    (recipe,), _ = planned(related(0.85, -0.8, 0.5, 0.0))
    assert (recipe.method, recipe.threshold, list(recipe.weights)) == ("pca", 0.7, [1, 2])


def test_the_threshold_is_lowered_in_steps_until_the_subset_is_not_empty():
    (recipe,), _ = planned(related(0.45, 0.46, 0.33))
    assert (recipe.threshold, list(recipe.weights)) == (0.4, [1, 2])
    (recipe,), _ = planned(related(0.0, 0.0), threshold=0.95)
    assert recipe.threshold == 0


def test_a_very_highly_correlated_column_stands_in_directly():
    table = related(0.8, -0.98)
    (recipe,), release = planned(table)
    assert (recipe.method, list(recipe.weights)) == ("direct", [2])
    assert np.corrcoef(release[0], table[2])[0, 1] == pytest.approx(-1)


def test_the_most_similar_component_wins_and_not_the_largest():
    rng = np.random.default_rng(1)
    shared, small = rng.normal(size=(2, 2000))
    table = {0: small, 1: 2 * shared + small, 2: 2 * shared - small}
    _, release = planned(table, threshold=0.3)
    assert np.corrcoef(release[0], small)[0, 1] > 0.99


def test_pca_and_svd_are_those_of_the_table_itself():
    table = related(0.8, 0.7, -0.5)
    statistics = ArrayStatistics(table)
    keys = [1, 2, 3]
    scaled = np.column_stack([table[key] / table[key].std(ddof=1) for key in keys])
    covariances = statistics.covariances(keys)
    for found, matrix in (
        (components.pca(covariances), scaled - scaled.mean(0)),
        (components.svd(covariances, scaled.mean(0)), scaled),
    ):
        expected = np.linalg.svd(matrix, full_matrices=False).Vh
        assert np.abs(found @ expected.T) == pytest.approx(np.eye(3), abs=1e-3)


def test_the_methods_differ():
    table = related(0.85, -0.8, 0.75, 0.8)
    assert len({planned(table, method=method)[1][0][0].round() for method in METHODS}) == 3


def test_empty_private_cells_do_not_weaken_a_correlation():
    table = related(0.98, 0.3)
    table[0][table[1] > 0] = np.nan
    filled = np.isfinite(table[0])
    expected = [np.corrcoef(table[0][filled], table[key][filled])[0, 1] for key in (1, 2)]
    assert ArrayStatistics(table).correlations([0], [1, 2])[0] == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(12))
def test_any_table_gets_scaled_substitutes_that_disclose_nothing_new(method, seed):
    rng = np.random.default_rng(seed)
    table = related(*rng.uniform(-0.99, 0.99, rng.integers(2, 8)), rows=300, seed=seed)
    table[len(table)] = 2 * table[2] + 1  # collinear
    table[len(table)] = (table[2] > 0) * 1.0
    for values in table.values():
        values[rng.random(300) < rng.choice([0, 0.2])] = np.nan
    recipes, release = planned(table, (0, 1), method=method, threshold=rng.random())
    others = {key: values for key, values in table.items() if key > 1}
    for recipe in recipes:
        truth, substitute = table[recipe.column], release[recipe.column]
        assert recipe.weights.keys() <= others.keys()
        assert substitute.mean() == pytest.approx(np.nanmean(truth))
        assert substitute.std(ddof=1) == pytest.approx(np.nanstd(truth, ddof=1))
        assert predictability(release, truth) == pytest.approx(predictability(others, truth))


@pytest.mark.parametrize("method", METHODS)
def test_a_private_ingredient_is_recovered_exactly(method):
    table = related(0.8, 0.75)
    (recipe,), release = planned(table, method=method, include_private=True)
    assert 0 in recipe.weights
    assert predictability(release, table[0]) == pytest.approx(1)


def test_a_private_column_never_stands_in_for_another():
    recipes, _ = planned(related(0.99, 0.3), (0, 1), include_private=True)
    assert [recipe.method for recipe in recipes] == ["pca", "pca"]


def test_nmf_copes_with_a_sample_that_misses_all_variation():
    table = related(0.8, 0.8)
    sample = {key: np.full(5, values.min()) for key, values in table.items()}
    (recipe,) = make_plan(ArrayStatistics(table), [0], [1, 2], sample, Options("nmf"))
    assert all(weight > 0 for weight in recipe.weights.values())


@pytest.mark.parametrize(
    "wrong", [{"method": "ica"}, {"threshold": 1.5}, {"threshold": np.nan}, {"seed": -1}]
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Options(**wrong)

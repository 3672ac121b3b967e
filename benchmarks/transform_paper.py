"""The CBTS paper's three tables, with each numeric column in turn as the private one.

    python benchmarks/transform_paper.py TABLES

TABLES is a folder with the four UCI data sets as CSV. This runs the plan and the measures of
`lakesift transform` on tables in memory, so it needs no Spark. It prints Markdown.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from lakesift.cbts import components, disclosure, utility
from lakesift.cbts.evaluation import SAMPLE_ROWS
from lakesift.cbts.options import METHODS, Options
from lakesift.cbts.plan import make_plan
from lakesift.cbts.statistics import ArrayStatistics, scores_of

LABELS = {"ionosphere": "Class", "breast_cancer": "Class", "vehicle": "Class", "letter": "lettr"}
KEYS = ["Id"]
SEED = 0
MOST_LOSS, MOST_GAIN = 0.02, 0.02

Columns = dict[int, np.ndarray]


class DataSet:
    def __init__(self, path: Path) -> None:
        frame = pd.read_csv(path)
        labels = frame.pop(LABELS[path.stem])
        values = frame.drop(columns=KEYS, errors="ignore").astype(float)
        values = values.loc[:, values.nunique() > 1]  # a constant private column is just dropped
        columns = dict(enumerate(values.to_numpy().T))
        self.statistics = ArrayStatistics(columns)
        rows = np.random.default_rng(SEED).permutation(len(frame))[:SAMPLE_ROWS]
        self.sample = {key: column[rows] for key, column in columns.items()}
        self.classes = pd.factorize(labels, sort=True)[0][rows]
        self._clusters = utility.clusterings(self.scores(self.sample), SEED)
        self._measured: dict[bytes, dict[str, float]] = {}

    def scores(self, table: Columns) -> np.ndarray:
        return scores_of(table, list(table), self.statistics.moments)

    def without(self, private: int) -> Columns:
        return {key: column for key, column in self.sample.items() if key != private}

    def released(self, private: int, options: Options) -> Columns:
        public = list(self.without(private))
        (recipe,) = make_plan(self.statistics, [private], public, self.sample, options)
        return self.sample | {private: recipe.apply(self.sample, self.statistics.moments)}

    def wholly_transformed(self, method: str) -> Columns:
        """All columns, rebuilt from half as many components."""
        keys, moments = list(self.sample), self.statistics.moments
        mean, spread, low = np.array([(m.mean, m.spread, m.low) for m in moments.values()]).T
        origin = {"pca": mean, "svd": 0 * mean, "nmf": low}[method]
        scaled = (self.scores(self.sample) + (mean - origin) / spread).clip((low - origin) / spread)
        covariances = self.statistics.covariances(keys)
        if method == "nmf":
            basis = components.nmf_basis(scaled, SEED)
        elif method == "svd":
            basis = components.svd(covariances, mean / spread)[: (len(keys) + 1) // 2]
        else:
            basis = components.pca(covariances)[: (len(keys) + 1) // 2]
        rebuilt = scaled @ np.linalg.pinv(basis) @ basis * spread + origin
        return dict(zip(keys, rebuilt.T, strict=True))

    def utility(self, table: Columns) -> dict[str, float]:
        features = self.scores(table)
        # The methods often agree, as on a subset of one column.
        if (key := (features.round(6) + 0.0).tobytes()) not in self._measured:
            clusters = utility.clusterings(features, SEED)
            self._measured[key] = {
                "entropy": sum(map(utility.entropy, table.values())),
                **utility.accuracies(features, self.classes, SEED),
                **{
                    f"k = {k}": utility.misclassification(self._clusters[k], found)
                    for k, found in clusters.items()
                },
            }
        return self._measured[key]

    def r2(self, model, table: Columns, private: int) -> float:
        labels = self.classes[:, None] == np.arange(self.classes.max() + 1)
        return model(np.hstack([self.scores(table), labels]), self.sample[private], SEED)


@cache
def load(path: Path) -> DataSet:
    return DataSet(path)


def measure(path: Path, private: int | None) -> list[dict]:
    """The releases for one private column; for None, the original and the whole table's."""
    data = load(path)
    if private is None:
        tables = {f"whole {method}": data.wholly_transformed(method) for method in METHODS}
        found = [(name, data.utility(t)) for name, t in {"original": data.sample, **tables}.items()]
    else:
        found = list(_with_private(data, private))
    return [{"Data": path.stem, "release": name, **figures} for name, figures in found]


def _with_private(data: DataSet, private: int) -> Iterator[tuple[str, dict[str, float]]]:
    others = data.without(private)
    linear = data.r2(disclosure.linear_r2, others, private)
    for method in METHODS:
        release = data.released(private, Options(method))
        unsafe = data.released(private, Options(method, include_private=True))
        found = {
            "r": pd.Series(data.sample[private]).corr(pd.Series(release[private])),
            "others": linear,
            "gain": data.r2(disclosure.linear_r2, release, private) - linear,
            "unsafe": data.r2(disclosure.linear_r2, unsafe, private),
        }
        if method == "pca":
            forests = [data.r2(disclosure.forest_r2, t, private) for t in (release, others)]
            found["forest gain"] = forests[0] - forests[1]
        yield f"CBTS {method}", data.utility(release) | found
    yield "drop", data.utility(others)


def print_table(title: str, cells: pd.DataFrame) -> None:
    print(f"\n{title}\n")
    rows = [[*cells.index.names, *cells.columns]]
    rows.append(["---"] * len(rows[0]))
    for key, row in cells.iterrows():
        rows.append([*(key if isinstance(key, tuple) else [key]), *row])
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


def report(runs: pd.DataFrame) -> bool:
    """Prints the tables, and says whether the targets are met."""
    means = runs.groupby(["Data", "release"], sort=False).mean()

    def by_release(measures: list[str], style: str) -> pd.DataFrame:
        long = means[measures].rename_axis(columns="Measure").melt(ignore_index=False).reset_index()
        wide = long.pivot_table("value", ["Data", "Measure"], "release", sort=False)
        return wide.loc[runs.Data.unique()].map(lambda value: format(value, style))

    classifiers = ["decision_tree", "multilayer_perceptron", "naive_bayes"]
    clusters = [name for name in means if name.startswith("k = ")]
    print_table("Entropy in bits", by_release(["entropy"], ".1f").droplevel("Measure"))
    print_table("Accuracy", by_release(classifiers, ".1%"))
    print_table("k-means misclassification", by_release(clusters, ".1%").drop(columns="original"))

    original = means.xs("original", level="release")[classifiers]
    losses = runs.set_index(["Data", "release"])[classifiers].rsub(original, level="Data")
    mean_loss = losses.groupby(["Data", "release"], sort=False).mean().mean(axis=1)
    summary = {
        "Mean loss": mean_loss.groupby("release", sort=False).mean(),
        "Worst data set": mean_loss.groupby("release", sort=False).max(),
        "Worst single case": losses.max(axis=1).groupby("release", sort=False).max(),
    }
    points = pd.DataFrame(summary).drop("original").map(lambda loss: f"{100 * loss:.1f}")
    print_table("Accuracy lost, in points", points)

    cbts = runs.dropna(subset="gain")
    rows = {}
    for name, of_data in cbts.groupby("Data", sort=False):
        pca = of_data[of_data.release == "CBTS pca"]
        rows[name] = {
            "Mean r": f"{pca.r.mean():.2f}",
            "r above 0.9": f"{(pca.r > 0.9).sum()} of {len(pca)}",
            "Linear R², others": f"{pca.others.mean():.2f}",
            "Largest linear gain": f"{of_data.gain.abs().max():.3f}",
            "Forest gain: mean, largest": "{:.3f}, {:.3f}".format(
                *pca["forest gain"].agg(["mean", "max"])
            ),
            "Lowest R², `--include-private`": f"{of_data.unsafe.min():.3f}",
        }
    print_table("Disclosure", pd.DataFrame(rows).T.rename_axis("Data"))
    worst = summary["Worst data set"].filter(like="CBTS").max()
    return bool(worst <= MOST_LOSS and cbts.gain.max() <= MOST_GAIN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", type=Path)
    parser.add_argument("--only", nargs="+", choices=LABELS, default=list(LABELS))
    parser.add_argument("--save", type=Path, help="write every single figure to this CSV file")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    parser.add_argument("--check", action="store_true", help="fail if a target is missed")
    arguments = parser.parse_args()
    paths = [arguments.tables / f"{name}.csv" for name in arguments.only]
    tasks = [(path, private) for path in paths for private in (None, *load(path).sample)]
    rows = []
    # A forked process hangs in k-means once its parent has used OpenMP.
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn")) as pool:
        for measured in pool.map(measure, *zip(*tasks, strict=True)):
            rows += measured
            if arguments.save:
                pd.DataFrame(rows).to_csv(arguments.save, index=False)
    runs = pd.DataFrame(rows)
    if not report(runs) and arguments.check:
        sys.exit("The mean accuracy loss is above 2 points, or a linear R² rose by over 0.02.")


if __name__ == "__main__":
    main()

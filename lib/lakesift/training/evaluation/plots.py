"""A report as PNG files. Figures are drawn without pyplot, and so without a display."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lakesift.training.evaluation.measures import Scores

_BLUE = "#2b6cb0"


def save_plots(report: Scores, folder: Path) -> list[Path]:
    """One for each section that the report has."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for name, section, draw in _PLOTS:
        if section in report:
            figure = Figure(figsize=(6.4, 4.4), layout="constrained")
            FigureCanvasAgg(figure)
            draw(figure.add_subplot(), report[section])
            written.append(folder / f"{name}.png")
            figure.savefig(written[-1], dpi=130)
    return written


def _bars(axes: Axes, title: str, values: dict[str, float | None]) -> None:
    bars = axes.barh(list(values), [value or 0 for value in values.values()], color=_BLUE)
    axes.bar_label(bars, ["-" if v is None else f"{v:.3f}" for v in values.values()], padding=3)
    axes.set(title=title, xlim=(0, 1.12), xticks=np.linspace(0, 1, 6))
    axes.invert_yaxis()


def _tiers(axes: Axes, tiers: Scores) -> None:
    _bars(axes, "F2 by tier", {tier: scores["f2"] for tier, scores in tiers["classes"].items()})


def _confusion(axes: Axes, tiers: Scores) -> None:
    names = list(tiers["confusion"])
    counts = np.array([list(row.values()) for row in tiers["confusion"].values()])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, str(count), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), names)
    axes.set(title="Confusion", xlabel="Verdict", ylabel="Label")


def _calibration(axes: Axes, calibration: Scores) -> None:
    bins = calibration["bins"]
    points = [(b["confidence"], b["accuracy"]) for b in bins]
    axes.plot((0, 1), (0, 1), ":", color="grey")
    axes.plot(*zip(*points, strict=True), "o-", color=_BLUE)
    for point, b in zip(points, bins, strict=True):
        axes.annotate(str(b["count"]), point, (0, 7), textcoords="offset points", ha="center")
    title = f"Calibration, with documents in each bin (error {calibration['error']:.3f})"
    axes.set(title=title, xlabel="Confidence", ylabel="Accuracy", ylim=(-0.03, 1.1))


def _confidence(axes: Axes, steps: list[Scores]) -> None:
    axes.plot([100 * s["share"] for s in steps], [s["accuracy"] for s in steps], "o-", color=_BLUE)
    axes.set(title="Accuracy against confidence", ylabel="Accuracy")
    axes.set_xlabel("The most confident documents, in per cent")


def _tags(axes: Axes, tags: Scores) -> None:
    _bars(axes, "F2 by tag, on lines", {tag: scores["lines"]["f2"] for tag, scores in tags.items()})


def _windows(axes: Axes, windows: Scores) -> None:
    _bars(axes, "F2 of windows with any tag", {f"{n} lines": s["f2"] for n, s in windows.items()})


def _topics(axes: Axes, topics: Scores) -> None:
    _bars(axes, "F1 by topic", {topic: scores["f1"] for topic, scores in topics["classes"].items()})


def _comparison(axes: Axes, comparison: Scores) -> None:
    values = {row["model"]: row["mean_f2"] for row in comparison["models"]}
    _bars(axes, f"Mean F2 on {comparison['task']}", values)


_PLOTS: tuple[tuple[str, str, Callable], ...] = (
    ("tiers", "tiers", _tiers),
    ("confusion", "tiers", _confusion),
    ("calibration", "calibration", _calibration),
    ("accuracy-by-confidence", "accuracy_by_confidence", _confidence),
    ("tags", "tags", _tags),
    ("windows", "windows", _windows),
    ("topics", "topics", _topics),
    ("comparison", "comparison", _comparison),
)

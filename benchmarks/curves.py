"""Learning curves of the default estimators, beside scikit-learn's."""

from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score

import linmod
from benchmarks import inputs, pages
from benchmarks.jobs import COUNTERPARTS
from linmod.palette import CLASS_COLORS

ESTIMATORS = (
    "LogisticRegression",
    "FisherDiscriminant",
    "LeastSquaresClassifier",
)
SETS = {
    name: partial(inputs.bundled, name)
    for name in ("iris", "penguins", "wine", "breast_cancer", "digits")
} | {
    name: getattr(inputs, name)
    for name in ("images", "election", "survey", "health")
}
SIZES = (15, 30, 60, 120, 250, 500, 1000, 2000)
SPLITS = 20


def measure() -> pd.DataFrame:
    """Return the mean held-out accuracy at each size of training set."""
    rows = []
    for name, load in SETS.items():
        X, y = load()
        sizes = [N for N in SIZES if 3 * (y.max() + 1) <= N <= 0.75 * len(y)]
        for N, estimator in product(sizes, ESTIMATORS):
            splits = StratifiedShuffleSplit(
                SPLITS,
                train_size=N,
                test_size=min(len(y) - N, 2000),
                random_state=1,
            )
            pair = getattr(linmod, estimator)(), COUNTERPARTS[estimator]
            scores = [cross_val_score(m, X, y, cv=splits).mean() for m in pair]
            rows.append([name, estimator, N, *scores])
    names = ["data", "estimator", "rows", "linmod", "scikit-learn"]
    return pd.DataFrame(rows, columns=names)


def table(results: pd.DataFrame) -> str:
    """Format each curve's mean accuracy: linmod's, then scikit-learn's."""
    curves = results.groupby(["estimator", "data"]).mean()
    means = curves.groupby("estimator").mean()

    def cell(row: pd.Series) -> str:
        return "{linmod:.3f} / {scikit-learn:.3f}".format(**row)

    lines = [
        [
            name,
            *(cell(curves.loc[estimator, name]) for estimator in ESTIMATORS),
        ]
        for name in SETS
    ]
    lines.append(["**mean**", *(cell(means.loc[e]) for e in ESTIMATORS)])
    return pages.table(["data", *(f"`{e}`" for e in ESTIMATORS)], lines)


def write(page: Path, results: pd.DataFrame) -> None:
    """Put the table and the curves in the page."""
    figure = Figure((9, 1.55 * len(SETS)), layout="constrained")
    grid = figure.subplots(len(SETS), 3, sharex=True, sharey="row")
    for ax, (name, estimator) in zip(
        grid.flat, product(SETS, ESTIMATORS), strict=True
    ):
        curve = results.groupby(["data", "estimator"]).get_group(
            (name, estimator)
        )
        for k, library in enumerate(("linmod", "scikit-learn")):
            style = {"color": CLASS_COLORS[k], "label": library, "ms": 4}
            ax.semilogx(
                curve["rows"], curve[library], ("o-", "s--")[k], **style
            )
        ax.set_xticks(SIZES, map(str, SIZES), size=8)
        ax.minorticks_off()
        ax.set(ylabel=name, xlabel="training rows")
        ax.label_outer()
    for ax, estimator in zip(grid[0], ESTIMATORS, strict=True):
        ax.set_title(estimator)
    figure.supylabel("held-out accuracy")
    legend = grid[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(chart := page.with_suffix(".png"), dpi=100)
    picture = f"![Held-out accuracy against training rows]({chart.name})"
    pages.rewrite(page, table(results), picture)

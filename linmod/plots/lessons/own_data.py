"""Your own data: example files, and the scores of a comparison."""

import atexit
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from linmod import datasets, palette, plots
from linmod.language import tr


def example_folder() -> Path:
    """Save the penguins as ``birds.csv``, and three of them as ``new.csv``.

    One Chinstrap in three is kept, to make that class rare.
    """
    birds = datasets.penguins_frame()[["species", "bill_length_mm", "sex"]]
    birds = birds.dropna().reset_index(drop=True)
    birds = birds[(birds["species"] != "Chinstrap") | (birds.index % 3 == 0)]
    new = ~birds.duplicated("species")
    words = {"female": tr("female"), "male": tr("male")}
    birds = birds.replace(words | {s: tr(s) for s in set(birds["species"])})
    birds.columns = [tr("species"), tr("bill length (mm)"), tr("sex")]
    folder = Path(mkdtemp())
    atexit.register(rmtree, folder, ignore_errors=True)
    birds[~new].to_csv(folder / "birds.csv", index=False)
    birds[new].iloc[:, 1:].to_csv(folder / "new.csv", index=False)
    return folder


def recordings(patients: int, seed: int) -> StringIO:
    """Return a file of six recordings of each patient's voice.

    Of twenty features, five shift a little with illness. All differ more
    between patients than between the recordings of one.
    """
    rng = np.random.default_rng(seed)
    ill = np.arange(patients) % 2
    voices = rng.normal(size=(patients, 20))
    voices[:, :5] += 0.7 * ill[:, None]
    X = voices.repeat(6, axis=0) + rng.normal(0, 0.4, (6 * patients, 20))
    table = pd.DataFrame(X.round(4)).add_prefix("x")
    table["patient"], table["ill"] = table.index // 6, ill.repeat(6)
    return StringIO(table.to_csv(index=False))


def rare_class(
    y: Any,
    predicted: Mapping[str, Any],
    scores: Mapping[str, Any],
    folds: list[tuple[Any, Any]],
) -> plots.Table:
    """Tabulate each method's error, and its recall and AUC for the rarest.

    ``scores`` has a column for each class, or just one for the second of two.
    The AUC is a mean over the folds, since each has a model of its own.
    """
    classes, counts = np.unique(y, return_counts=True)
    k = counts.argmin()
    rare, name = y == classes[k], classes[k]
    columns = (np.c_[-s, s] if np.ndim(s) == 1 else s for s in scores.values())
    mixed = [held for _, held in folds if 0 < rare[held].mean() < 1]
    return plots.Table(
        {
            tr("method compared"): predicted,
            tr("error rate"): [np.mean(p != y) for p in predicted.values()],
            tr("recall of {name}", name=name): [
                np.mean(p[rare] == name) for p in predicted.values()
            ],
            tr("AUC for {name}", name=name): [
                np.mean([roc_auc_score(rare[n], s[n, k]) for n in mixed])
                for s in columns
            ],
        },
        digits=2,
    )


def penalties(search: Any) -> None:
    """Draw the held-out cross-entropy of a search over ``alpha``."""
    results = search.cv_results_
    alphas = [alpha for p in results["params"] for alpha in p.values()]
    losses, best = -results["mean_test_score"], search.best_index_
    ax = plots.figure(height=2.8)
    color = palette.METHOD_COLORS["logistic regression"]
    ax.semilogx(alphas, losses, "o-", color=color)
    ax.plot(alphas[best], losses[best], "o", ms=15, mfc="none", mec=color)
    ax.set_xlabel(tr("penalty $\\alpha$"))
    ax.set_ylabel(tr("held-out cross-entropy"))


def frame_table(frame: pd.DataFrame, digits: int = 3) -> plots.Table:
    """Show a DataFrame, index included, with all its text as plain text."""
    flat = frame.reset_index(allow_duplicates=True)
    headings = {
        "row": tr("row of the file"),
        "prediction": tr("predicted class"),
        "feature": tr("term of the model"),
    }
    if frame.columns.name:  # whose odds a table of coefficients gives
        headings[flat.columns[0]] = frame.columns.name
    flat = flat.replace({"feature": {"intercept": tr("intercept")}})
    flat = flat.rename(columns=headings)
    return plots.Table(dict(flat.items()), digits)


def three_tests(runs: Any) -> plots.Table:
    """Tabulate errors on random rows, whole patients and new patients."""
    ways = [
        tr("rows dealt at random"),
        tr("whole patients held out"),
        tr("new patients"),
    ]
    return plots.Table(
        {
            tr("tested on"): ways,
            tr("mean error over runs"): np.mean(runs, axis=0),
            tr("standard deviation over runs"): np.std(runs, axis=0, ddof=1),
        },
        digits=2,
    )

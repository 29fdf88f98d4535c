"""Chapter 11: error bars, calibration, and a look at a reader's table."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.stats import binomtest

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.own_data.categories import counting_order
from linmod.own_data.prepared import column_table


def wilson(events: Any) -> tuple[float, float]:
    """Return the 95% Wilson interval for the chance of a true entry."""
    test = binomtest(int(np.sum(events)), len(events))
    return tuple(test.proportion_ci(method="wilson"))


def error_bars(mistakes: Mapping[str, Any], ax: Axes) -> None:
    """Draw each method's error rate; its entry flags the wrong examples."""
    colors = {tr(name): color for name, color in palette.METHOD_COLORS.items()}
    for row, (name, wrong) in enumerate(mistakes.items()):
        color = colors.get(name, palette.MUTED)
        ax.plot(wilson(wrong), [row, row], color=color)
        ax.plot(np.mean(wrong), row, "o", color=color, clip_on=False)
    _rates_by_method(list(mistakes), ax)


def league(mistakes: Mapping[str, Mapping[str, Any]]) -> None:
    """Draw `error_bars` side by side, a panel for each data set."""
    axes = plots.figure(len(mistakes), height=3.7, sharey=True)
    for ax, (name, results) in zip(axes, mistakes.items(), strict=True):
        error_bars(results, ax)
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
        ax.set_title(name)


def before_and_after(
    raw: Mapping[str, Any], scaled: Mapping[str, Any]
) -> None:
    """Join each method's error on raw features to that on scaled ones."""
    ax, rows = plots.figure(height=3.3), range(len(raw))
    before, after = ([np.mean(m[name]) for name in raw] for m in (raw, scaled))
    ax.hlines(rows, before, after, color=palette.MUTED, linewidth=1)
    look: dict[str, Any] = {"ms": 11, "mfc": "white", "mew": 2}
    ax.plot(before, rows, "o", label=tr("original units"), **look)
    ax.plot(after, rows, "o", label=tr("standardised features"))
    _rates_by_method(list(raw), ax)
    plots.legend()


def reliability(probabilities: Mapping[str, Floats], y: Ints) -> None:
    """Plot how often each model is right against how sure it said it was.

    The models are two logistic regressions, then Fisher's discriminant.
    """
    logistic = palette.METHOD_COLORS["logistic regression"]
    styles: list[dict[str, Any]] = [
        {"color": logistic, "marker": "o"},
        {"color": logistic, "marker": "^", "ls": ":", "mfc": "white"},
        {"color": palette.METHOD_COLORS["Fisher"], "marker": "s"},
    ]
    ax = plots.figure(height=4.1)
    ax.plot([0.4, 1], [0.4, 1], "--", color=palette.MUTED, linewidth=1)
    for (name, P), style in zip(probabilities.items(), styles, strict=True):
        sure, right = P.max(axis=1), P.argmax(axis=1) == y
        bins = np.digitize(sure, [0.6, 0.8, 0.95])
        groups = [bins == k for k in np.unique(bins)]
        said = [sure[group].mean() for group in groups]
        rates = [right[group].mean() for group in groups]
        low, high = np.transpose([wilson(right[group]) for group in groups])
        ax.plot(said, rates, label=name, **style)
        ax.vlines(said, low, high, color=style["color"], linewidth=1)
    ax.text(0.85, 0.35, tr("too sure"), ha="center", color=palette.MUTED)
    ax.text(0.4, 0.95, tr("too timid"), color=palette.MUTED)
    ax.set_xlabel(tr("probability given to the predicted class"))
    ax.set_ylabel(tr("share that is right"))
    plots.legend()


def columns(X: Any) -> plots.Table:
    """Tabulate how each column of a DataFrame was read."""
    return column_table(X)


def confusion(y: Any, predicted: Any) -> None:
    """Draw a confusion matrix with room for many labels, or long ones."""
    labels = sorted(np.unique(y).astype(str).tolist(), key=counting_order)
    names = [fill(label, 24 if label.isascii() else 12) for label in labels]
    y, predicted = (
        [labels.index(str(label)) for label in column]
        for column in (y, predicted)
    )
    lines = max(name.count("\n") for name in names) + 1
    side = max(2.6, 0.24 * lines * len(names))
    margin = 0.8 + min(0.12 * max(map(len, names)), 1.8)
    ax = plots.figure(height=side + margin)
    ax.figure.set_figwidth(max(plots.theme.WIDTH, side + margin))
    plots.confusion(y, predicted, ax, names=names)
    if lines > 1 or len(names) > 10:
        for label in ax.get_xticklabels():
            label.set(rotation=90, ha="center")
    for count in ax.texts:
        count.set_fontsize(10 if len(names) < 8 else 8)


def _rates_by_method(names: list[str], ax: Axes) -> None:
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=tr("error rate"), xlim=0, ylim=(len(names) - 0.5, -0.5))
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5]))
    ax.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")

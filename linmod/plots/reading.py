"""Charts that read a fitted model: its ranking, and its weights."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from linmod import palette, ranking
from linmod.arrays import Ints
from linmod.language import tr
from linmod.plots.theme import verbatim

GUIDE: dict[str, Any] = {"color": palette.MUTED, "lw": 1, "ls": "--"}


def roc(
    s: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
    *,
    threshold: float | None = None,
    **style: Any,
) -> None:
    """Draw the ROC curve of scores s, over the diagonal of a blind guess.

    Of the two labels in y, the later in sorted order is the positive one.
    A dot marks the ``threshold``, if one is given. ``style`` goes to the line.

    >>> roc([2.0, 1.0, 1.0, -1.0], ["yes", "yes", "no", "no"], threshold=0)
    """
    ax = ax or plt.gca()
    fpr, tpr, thresholds = ranking.roc_curve(s, _signs(y))
    ax.plot([0, 1], [0, 1], zorder=1, **GUIDE)
    ax.plot(fpr, tpr, **_marked(thresholds, threshold) | style)
    _unit_square(ax, tr("false positive rate"), tr("true positive rate"))


def precision_recall(
    s: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
    *,
    threshold: float | None = None,
    **style: Any,
) -> None:
    """Draw precision against recall, over the share of positives.

    The area under the steps is the average precision. The arguments are
    those of :func:`roc`; a threshold that flags nothing has no dot.

    >>> precision_recall([2.0, 1.0, 1.0, -1.0], [1, 1, -1, -1])
    """
    ax = ax or plt.gca()
    p, r, thresholds = ranking.precision_recall_curve(s, _signs(y))
    ax.plot([0, 1], [p[-1], p[-1]], zorder=1, **GUIDE)
    (line,) = ax.step(np.append(0, r), np.append(p[0], p), **style)
    if threshold is not None and threshold < np.max(np.asarray(s)):
        dot = _marked(thresholds, threshold)
        ax.plot(r, p, ls="", color=line.get_color(), **dot)
    _unit_square(ax, tr("recall"), tr("precision"))


def coefficients(
    summary: pd.DataFrame,
    ax: Axes | None = None,
    *,
    odds: bool = False,
    intercept: bool = False,
) -> None:
    """Draw each weight of a ``summary()`` as a dot on its interval.

    The dot is hollow if the interval holds 0. With ``odds``, the axis shows
    odds ratios, on a log scale. Several classes share a row, in their own
    colours and labelled for :func:`legend`. Any table will do that has the
    columns ``coef``, ``lower`` and ``upper``.

    >>> table = {"coef": [0.5], "lower": [0.1], "upper": [0.9]}
    >>> coefficients(pd.DataFrame(table, index=["age"]))
    """
    ax = ax or plt.gca()
    if not intercept:
        summary = summary[summary.index.get_level_values(-1) != "intercept"]
    features = summary.index.get_level_values(-1).unique()
    many = summary.index.nlevels > 1
    groups = list(summary.groupby(level=0, sort=False)) if many else []
    shown = np.exp if odds else np.asarray
    for k, (name, table) in enumerate(groups or [(None, summary)]):
        rows = features.get_indexer(table.index.get_level_values(-1)) * 1.0
        color, marker = palette.LINE_COLORS[0], "o"
        if many:  # the first class is the reference, and has no row
            rows += 0.7 * ((k + 0.5) / len(groups) - 0.5)
            own = (k + 1) % len(palette.CLASS_COLORS)
            color, marker = (
                palette.CLASS_COLORS[own],
                palette.CLASS_MARKERS[own],
            )
            ax.plot([], [], color=color, marker=marker, label=verbatim(name))
        coef, lower, upper = table[["coef", "lower", "upper"]].to_numpy().T
        faces = np.where((lower > 0) | (upper < 0), color, "white")
        ax.hlines(rows, shown(lower), shown(upper), color=color)
        style: dict[str, Any] = {"marker": marker, "edgecolors": color}
        ax.scatter(shown(coef), rows, c=faces, zorder=3, **style)
    ax.axvline(float(odds), zorder=1, **GUIDE)
    if odds:
        _ratio_axis(ax)
    ax.set_xlabel(tr("odds ratio") if odds else tr("weight (log-odds)"))
    names = [tr("intercept") if n == "intercept" else n for n in features]
    ax.set_yticks(range(len(names)), [verbatim(name) for name in names])
    ax.set_ylim(len(features) - 0.5, -0.5)
    ax.grid(False, axis="y")


def _ratio_axis(ax: Axes) -> None:
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    if high / low < 300:  # too few powers of ten to read it by
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    if high / low < 10:
        ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())


def _signs(y: ArrayLike) -> Ints:
    classes, indices = np.unique(y, return_inverse=True)
    if len(classes) != 2:
        raise ValueError(
            tr(
                "This curve needs two classes, but y has {count}. For one "
                "class against the rest, pass y == that class.",
                count=len(classes),
            )
        )
    return 2 * indices - 1


def _marked(thresholds: Any, threshold: float | None) -> dict[str, Any]:
    """Return the style that puts a dot on one point of a curve."""
    if threshold is None:
        return {}
    place = int(np.argmax(thresholds <= threshold))
    return {"marker": "o", "markersize": 8, "markevery": [place]}


def _unit_square(ax: Axes, xlabel: str, ylabel: str) -> None:
    limits, ticks = (-0.03, 1.03), np.linspace(0, 1, 6)
    ax.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks)
    ax.set(xlabel=xlabel, ylabel=ylabel, aspect="equal")

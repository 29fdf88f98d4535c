"""Chapter 12: odds, intervals, penalties and thresholds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linmod import palette, plots, ranking
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.losses import sigmoid
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

DASHES = ("-", "--", "-.", ":")
RULE_COLORS = (palette.MUTED, palette.INK, *palette.LINE_COLORS[3:1:-1])


def probability_and_odds(model: Any, X: pd.DataFrame, groups: Any) -> None:
    """Draw the model along the first column of X, for each species."""
    left, right = plots.figure(2, height=3.4, sharex=True)
    for k, (name, rows) in enumerate(X.groupby(np.asarray(groups))):
        ends = np.linspace(rows.min(), rows.max(), 100)
        s = model.decision_function(pd.DataFrame(ends, columns=X.columns))
        look = {"color": palette.CLASS_COLORS[k], "ls": DASHES[k]}
        left.plot(ends[:, 0], sigmoid(s), label=tr(name), **look)
        right.semilogy(ends[:, 0], np.exp(s), **look)
    left.set(xlabel=X.columns[0], ylabel=tr("probability of a male"))
    right.set(xlabel=X.columns[0], ylabel=tr("odds of a male"))
    right.yaxis.set_major_formatter("{x:g}")
    plots.legend()


def ladders(runs: Mapping[str, Floats], truth: float) -> None:
    """Stack each sample's interval; a run's rows are (weight, its error)."""
    axes = plots.figure(len(runs), height=4.2, sharex=True, sharey=True)
    kinds = {
        tr("holds the true weight"): (False, palette.MUTED, "o"),
        tr("misses the true weight"): (True, palette.LINE_COLORS[3], "X"),
    }
    for ax, (title, run) in zip(axes, runs.items(), strict=True):
        w, reach = run[:, 0], 1.96 * run[:, 1]
        for name, (misses, color, marker) in kinds.items():
            (n,) = np.nonzero((np.abs(w - truth) > reach) == misses)
            ax.hlines(n + 1, (w - reach)[n], (w + reach)[n], color, lw=1.3)
            ax.plot(w[n], n + 1, marker, color=color, ms=4.5, label=name)
        ax.axvline(truth, color=palette.INK, lw=1.2)
        ax.set(title=title, xlabel=tr("fitted weight $w_1$"))
        ax.grid(False, axis="y")
    axes[0].set_ylabel(tr("number of the sample"))
    plots.legend()


def changing_sign(X: pd.DataFrame, y: Ints, model: Any, rows: Any) -> None:
    """Draw a model of two columns, over one weight's interval in several."""
    top, bottom = plots.figure(rows=2, height=2.7, height_ratios=[3, 1.1])
    names = [tr("female"), tr("male")]
    plots.points(X.to_numpy(), y, top, names=names, equal=False, size=20)
    plots.boundary(Linear(model.coef_[0], model.intercept_[0]), top)
    top.set(xlabel=X.columns[0], ylabel=X.columns[1])
    plots.coefficients(rows, bottom)
    bottom.set_xlabel(tr("weight of flipper length (per mm)"))
    top.legend(loc="upper left")  # no bird is light with long flippers


def penalty_paths(
    alphas: Floats, paths: Mapping[str, Floats], names: Sequence[str]
) -> None:
    """Draw each weight against the strength, a panel for each penalty."""
    axes = plots.figure(len(paths), height=3.8, sharey=True)
    for ax, (title, path) in zip(axes, paths.items(), strict=True):
        ax.axhline(0, color=palette.MUTED, lw=1)
        for w, name, dashes in zip(path.T, names, DASHES, strict=True):
            ax.semilogx(alphas, w, dashes, label=name)
        ax.set(title=title, xlabel=tr(r"penalty $\alpha$"))
        ax.xaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel(tr("weight per standard deviation"))
    plots.legend(columns=2)


def threshold_explorer(s: Floats, y: Ints) -> Explorer:
    """Slide a threshold along the scores, and a ring along the ROC curve."""
    edge = float(np.ceil(np.abs(s).max()))
    box = (-edge - 0.2, edge + 0.2, -0.15, 2.0)
    strip = Panel(box, tr("score s"), "", equal=False, yticks={})
    square = (-0.04, 1.04, -0.04, 1.04)
    plane = Panel(square, tr("false positive rate"), tr("true positive rate"))
    heights = (y > 0) + np.random.default_rng(0).uniform(0, 0.8, len(y))
    fpr, tpr, _ = ranking.roc_curve(s, y)
    curve = plane.line([[0, 0], [1, 1]], palette.MUTED, width=1, dashed=True)
    curve += plane.line(np.c_[fpr, tpr], palette.LINE_COLORS[0])
    thresholds = np.linspace(-edge, edge, 41)
    return Explorer(
        tr("threshold"),
        [(strip, strip.points(np.c_[s, heights], y)), (plane, curve)],
        [_threshold_frame(s, y, c, strip, plane) for c in thresholds],
        start=len(thresholds) // 2,
        key={
            tr("benign"): palette.CLASS_COLORS[0],
            tr("malignant"): palette.CLASS_COLORS[1],
        },
    )


def _threshold_frame(
    s: Floats, y: Ints, c: float, strip: Panel, plane: Panel
) -> Frame:
    _, right, bottom, top = strip.box
    corners = [[c, bottom], [c, top], [right, top], [right, bottom]]
    cut = strip.polygon(corners, palette.INK, 0.1) + strip.line(corners[:2])
    alarms, hits = (s[y == label] > c for label in (-1, 1))
    precision = ranking.precision(s, y, c)
    caption = tr(
        "Threshold {c}: TP = {tp}, FP = {fp}, FN = {fn}.\n"
        "Precision {p}, recall {r}, F₁ {f}.",
        c=rounded(c, 2),
        tp=hits.sum(),
        fp=alarms.sum(),
        fn=np.sum(~hits),
        p="—" if np.isnan(precision) else rounded(precision, 2),
        r=rounded(hits.mean(), 2),
        f=rounded(ranking.f1(s, y, c), 2),
    )
    return Frame([cut, plane.highlight([alarms.mean(), hits.mean()])], caption)


def two_curves(rankings: Mapping[str, tuple[Floats, Ints]]) -> None:
    """Draw each ranking's ROC curve, and its precision against recall."""
    left, right = plots.figure(2, height=3.7)
    for k, (name, (s, y)) in enumerate(rankings.items()):
        look: dict[str, Any] = {"color": palette.LINE_COLORS[k]}
        look |= {"ls": DASHES[k], "lw": 3 - k}
        plots.roc(s, y, left, label=name, **look)
        plots.precision_recall(s, y, right, **look)
    plots.legend(left)


def remedies(
    worlds: Mapping[str, tuple[Floats, Ints, Mapping[str, Linear]]],
) -> None:
    """Draw each world's sample, with the boundary of each rule."""
    axes = plots.figure(len(worlds), height=3.9, sharey=True)
    looks = [
        {"color": color, "ls": dashes, "lw": 2.2, "zorder": 5}
        for color, dashes in zip(RULE_COLORS, np.roll(DASHES, 1), strict=True)
    ]
    names = [tr("common class"), tr("rare class")]
    for ax, (title, (X, y, rules)) in zip(axes, worlds.items(), strict=True):
        plots.points(X, y, ax, names=names, box=(-4, 6, -4, 5), size=9)
        ax.collections[0].set_alpha(0.35)
        for (name, rule), look in zip(rules.items(), looks, strict=True):
            plots.boundary(rule, ax, label=name, **look)
        ax.set_title(title)
    axes[1].set_ylabel("")
    plots.legend(columns=3)


def costs(trials: Mapping[str, Floats], names: Sequence[str]) -> None:
    """Draw each world's costs (trials, rules), a row for each rule."""
    axes = plots.figure(len(trials), height=2.9, sharex=True, sharey=True)
    for ax, (title, cost) in zip(axes, trials.items(), strict=True):
        plots.distributions(dict(zip(names, cost.T, strict=True)), ax)
        for dots, color in zip(ax.collections, RULE_COLORS, strict=True):
            dots.set_color(color)
        ax.set(title=title, xlabel=tr("cost per example"))
    axes[0].set_xlim(left=0)

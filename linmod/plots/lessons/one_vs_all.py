"""Chapter 5: each class against the rest, and a sliding threshold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm

from linmod import geometry, palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.losses import sigmoid
from linmod.multiclass import CONTESTED, UNCLAIMED, claims, unstack
from linmod.plots.classes import class_styles
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel

BOX = (-2.8, 3.2, -2.5, 2.7)


def birds(
    X: Floats, y: Ints, names: Sequence[str], ax: Axes, size: float = 16
) -> None:
    """Scatter the standardised bills, in the view that the chapter keeps."""
    plots.points(X, y, ax, names=names, box=BOX, size=size)
    _label_bills(ax)


def questions(model: Linear, X: Floats, y: Ints, names: Sequence[str]) -> None:
    """Draw each class against the rest, with the side that says yes."""
    axes = plots.figure(len(names), height=2.7, sharey=True)
    for ax, line, style in zip(
        axes, unstack(model), class_styles(y), strict=True
    ):
        own = y == style.label
        ax.scatter(*X[~own].T, s=6, color=palette.MUTED, alpha=0.6, lw=0)
        plots.points(X[own], y[own], ax, box=BOX, size=12)
        yes = geometry.clip(geometry.rectangle(BOX), line)
        ax.fill(*yes.T, color=style.color, alpha=0.16, linewidth=0)
        plots.boundary(line, ax)
        title = tr("{name} or not?", name=names[style.index])
        ax.set(title=title, xlabel="", ylabel="", xticks=[-2, 0, 2])
    axes[0].set_ylabel(tr("bill depth"))
    axes[1].set_xlabel(tr("bill length"))


def hard_rule(model: Linear, ax: Axes) -> None:
    """Shade the regions of hard one-vs-all."""
    plots.ambiguous_regions(model, _verdicts(model), ax)


def verdict_marks(
    panel: Panel, lines: Linear, rule: Callable[[Floats], Ints]
) -> str:
    """Draw `plots.ambiguous_regions` in a panel; unclaimed stays white."""
    cells = geometry.cells(lines, panel.box)
    verdicts = rule(np.array([cell.mean(axis=0) for cell in cells]))
    tints = (
        panel.polygon(cell, palette.CONTESTED_COLOR, 0.4)
        if verdict == CONTESTED
        else panel.polygon(cell, palette.CLASS_COLORS[verdict])
        for cell, verdict in zip(cells, verdicts, strict=True)
        if verdict != UNCLAIMED
    )
    edges = (
        panel.boundary(line, palette.MUTED, width=1) for line in unstack(lines)
    )
    return "".join([*tints, *edges])


def threshold_explorer(
    model: Linear, X: Floats, y: Ints, names: Sequence[str], thresholds: Floats
) -> Explorer:
    """Change the probability at which a classifier claims a point."""
    moved = [
        Linear(model.w, model.b - np.log(p / (1 - p))) for p in thresholds
    ]
    verdicts = np.array([_verdicts(lines)(X) for lines in moved])
    unclaimed, contested = (
        np.sum(verdicts == kind, axis=1) for kind in (UNCLAIMED, CONTESTED)
    )
    top = 1.1 * max(unclaimed.max(), contested.max())
    plane = Panel(BOX, tr("bill length"), tr("bill depth"))
    chart = Panel(
        (0, 1, -0.04 * top, top),
        tr("threshold"),
        tr("birds"),
        equal=False,
    )
    curves = ""
    for counts, name, color, across in (
        (contested, tr("contested"), palette.CONTESTED_COLOR, 0.28),
        (unclaimed, tr("unclaimed"), palette.LINE_COLORS[3], 0.72),
    ):
        curves += chart.line(np.c_[thresholds, counts], color)
        curves += chart.text([across, 0.7 * top], name, color)
    frames = [
        Frame(
            [
                verdict_marks(plane, lines, _verdicts(lines)),
                chart.highlight([[p, none], [p, several]]),
            ],
            tr(
                "Threshold {p:.2f}. Unclaimed birds: {none}. "
                "Contested birds: {several}.",
                p=p,
                none=none,
                several=several,
            ),
        )
        for p, lines, none, several in zip(
            thresholds, moved, unclaimed, contested, strict=True
        )
    ]
    return Explorer(
        tr("threshold"),
        [(plane, plane.points(X, y)), (chart, curves)],
        frames,
        start=len(frames) // 2,
        key=dict(zip(names, palette.CLASS_COLORS, strict=False)),
    )


def total_probability(model: Linear, X: Floats, ax: Axes) -> None:
    """Shade the sum of the K classifiers' probabilities, under the data."""
    x1, x2 = np.meshgrid(
        np.linspace(*BOX[:2], 200), np.linspace(*BOX[2:], 200)
    )
    total = sigmoid(model.decision_function(np.dstack([x1, x2]))).sum(axis=-1)
    levels = np.arange(0.1, 2.2, 0.2)
    shades = ax.contourf(
        x1, x2, total, levels, cmap="PuOr", norm=CenteredNorm(1, 1.8)
    )
    ax.scatter(X[:, 0], X[:, 1], s=5, color=palette.INK, linewidths=0)
    ax.set_aspect("equal")
    ax.grid(False)
    _label_bills(ax)
    ax.figure.colorbar(
        shades, label=tr("sum of the probabilities"), ticks=[0.5, 1, 1.5, 2]
    )


def probability_curves(
    x: Floats, probabilities: Mapping[str, Floats], X: Floats, y: Ints
) -> None:
    """Plot each method's K probabilities along one feature, over the data."""
    axes = plots.figure(1, len(probabilities), height=2.3, sharex=True)
    for ax, (title, P) in zip(axes, probabilities.items(), strict=True):
        for style in class_styles(y):
            own = X[y == style.label, 0]
            ax.plot(x, P[:, style.index], color=style.color, label=style.name)
            ax.plot(own, np.full(len(own), -0.1), "|", color=style.color)
        ax.set(title=title, ylabel=tr("probability"), yticks=[0, 0.5, 1])
    axes[-1].set_xlabel("$x$")
    plots.legend(columns=5)


def _label_bills(ax: Axes) -> None:
    ax.set_xlabel(tr("bill length (standardised)"))
    ax.set_ylabel(tr("bill depth (standardised)"))


def _verdicts(model: Linear) -> Callable[[Floats], Ints]:
    return lambda X: claims(model.decision_function(X))

"""Chapter 2: the errors of one score, and the labellings of a few points."""

from collections.abc import Sequence

import numpy as np

from linmod import losses, palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

# An error has the colour of the method that minimises it.
SQUARED, ZERO_ONE, NATURAL, SCALED = palette.LINE_COLORS[:4]


def natural_and_scaled() -> None:
    """Show where the cross-entropy dips under the step, and its repair."""
    ys, crossing = np.linspace(-1.5, 1.5, 301), -np.log(np.e - 1)
    ax = plots.figure()
    ax.plot([-1.5, 0, 0, 1.5], [1, 1, 0, 0], color=ZERO_ONE, label="0/1")
    ax.plot(
        ys,
        losses.cross_entropy(ys),
        color=NATURAL,
        label=r"$\ln(1 + e^{-ys})$",
    )
    ax.plot(
        ys,
        losses.scaled_cross_entropy(ys),
        color=SCALED,
        label=r"$\log_2(1 + e^{-ys})$",
    )
    short = np.linspace(crossing, 0, 50)
    ax.fill_between(
        short, losses.cross_entropy(short), 1, color=NATURAL, alpha=0.35, lw=0
    )
    ax.annotate(
        tr("a mistake costs less than 1"),
        (-0.13, 0.88),
        (-1.45, 0.35),
        arrowprops={
            "arrowstyle": "->",
            "color": palette.INK,
            "relpos": (1, 1),
        },
    )
    ax.plot(0, 1, "o", color=SCALED)
    ax.set(xlabel="$ys$", ylabel=tr("error of one example"), ylim=(-0.1, 2))
    plots.legend()


def score_explorer() -> Explorer:
    """Move one score along the 0/1 error and its bounds, for each label."""
    errors = {
        ZERO_ONE: losses.zero_one,
        SQUARED: losses.squared,
        SCALED: losses.scaled_cross_entropy,
    }
    box, grid = (-3.2, 3.2, -0.3, 5), np.linspace(-3.2, 3.2, 33)
    labels = {1: "y = +1", -1: "y = −1"}
    panels = []
    for y, title in labels.items():
        panel = Panel(
            box, tr("score s"), tr("error of one example"), title, equal=False
        )
        step = np.c_[y * np.array([-4, 0, 0, 4]), [1, 1, 0, 0]]
        curves = panel.line(step, ZERO_ONE) + "".join(
            panel.line(np.c_[grid, errors[color](grid, y)], color)
            for color in (SQUARED, SCALED)
        )
        panels.append((panel, curves))

    frames = []
    for s in np.arange(-12, 13) / 4:
        marks, readings = [], []
        for (panel, _), y in zip(panels, labels, strict=True):
            values = {color: float(f(s, y)) for color, f in errors.items()}
            cursor = [[s, box[2]], [s, box[3]]]
            marks.append(
                panel.line(cursor, palette.MUTED, width=1, dashed=True)
                + "".join(
                    panel.highlight([s, value], color)
                    for color, value in values.items()
                )
            )
            readings.append(rounded(list(values.values()), 2))
        caption = tr(
            "s = {s}. The three errors are {positive} if y = +1, "
            "and {negative} if y = −1.",
            s=rounded(s, 2),
            positive=readings[0],
            negative=readings[1],
        )
        frames.append(Frame(marks, caption))
    names = "0/1", tr("squared error"), tr("scaled cross-entropy")
    key = dict(zip(names, errors, strict=True))
    return Explorer(tr("score s"), panels, frames, start=15, key=key)


def labellings(
    X: Floats, possible: Sequence[tuple[Ints, Linear]], impossible: Ints
) -> None:
    """Tile the labellings of points near the origin, each with its line."""
    box, count = (-1.9, 1.9, -1.9, 1.9), len(possible) + len(impossible)
    axes = plots.figure(6, -(-count // 6), height=1.22)
    for ax, (y, model) in zip(axes, possible, strict=False):
        plots.decision(model, X, y, ax, box=box, size=55)
    for ax, y in zip(axes[-len(impossible) :], impossible, strict=True):
        plots.points(X, y, ax, box=box, size=55)
        ax.text(0, 0, tr("no line"), ha="center", va="center")
    for ax in axes:
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
        ax.spines[:].set_visible(True)
    for ax in axes[len(possible) : -len(impossible)]:
        ax.set_axis_off()
    plots.legend()

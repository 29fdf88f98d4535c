"""Chapter 3: a line fitted to labels, and PLA from two starts."""

from collections.abc import Mapping, Sequence

import numpy as np

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear, Path
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel

BOX = (-1.1, 1.1, -1.1, 1.1)


def line_through_labels(
    model: Linear, X: Floats, y: Ints, names: Sequence[str]
) -> None:
    """Plot labels against one feature, with the score and its zero."""
    ax = plots.figure()
    plots.points(np.c_[X, y], y, ax, names=names, equal=False)
    ends = np.array([X.min(axis=0), X.max(axis=0)])
    ax.plot(ends, model.decision_function(ends), label=tr("score $s$"))
    ax.axhline(0, color=palette.MUTED, linewidth=0.8)
    ax.axvline(
        -model.b / model.w[0],
        color=palette.INK,
        linewidth=1.2,
        linestyle="--",
        label="$s = 0$",
    )
    ax.set(xlabel=tr("bill length (mm)"), ylabel=tr("label and score"))
    ax.set_yticks([-2, -1, 0, 1, 2])
    plots.legend()


def with_mistakes(models: Mapping[str, Linear], X: Floats, y: Ints) -> None:
    """Draw each model on the same data, and ring what it gets wrong."""
    axes = plots.figure(len(models), height=3.8, sharey=True)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        plots.decision(model, X, y, ax, box=BOX, title=name, size=20)
        plots.highlight(X[model.predict(X) != y], ax, tr("misclassified"))
        ax.label_outer()
    plots.legend()


def starts_explorer(paths: Mapping[str, Path], X: Floats, y: Ints) -> Explorer:
    """Step two runs of PLA side by side; one that has finished waits."""
    panels = [Panel(BOX, title=name) for name in paths]
    frames = []
    for t in range(max(map(len, paths.values()))):
        marks, wrong = [], []
        for panel, path in zip(panels, paths.values(), strict=True):
            model = path[min(t, len(path) - 1)]
            marks.append(panel.regions(model) + panel.boundary(model))
            wrong.append(np.sum(model.predict(X) != y))
        caption = tr(
            "Updates: {t}. Mistakes: {first} in the first run, "
            "{second} in the second.",
            t=t,
            first=wrong[0],
            second=wrong[1],
        )
        frames.append(Frame(marks, caption))
    backgrounds = [
        (
            panel,
            panel.points(X, y)
            + panel.boundary(path[0], palette.MUTED, dashed=True),
        )
        for panel, path in zip(panels, paths.values(), strict=True)
    ]
    return Explorer(tr("updates"), backgrounds, frames, start=1)

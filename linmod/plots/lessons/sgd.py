"""Chapter 4: noisy gradients, soft updates and the length of a step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear, Path
from linmod.logistic import mean_cross_entropy
from linmod.losses import sigmoid
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

BOX = (-2.0, 5.0, -2.0, 5.0)
DESCENT: dict[str, Any] = {
    "color": palette.METHOD_COLORS["logistic regression"]
}
SGD: dict[str, Any] = {"color": palette.METHOD_COLORS["SGD"]}


def gradient_cloud(gradients: Floats, ax: Axes) -> None:
    """Draw each example's gradient (N, 2) as a dot, the mean as an arrow."""
    ax.scatter(
        gradients[:, 0],
        gradients[:, 1],
        s=8,
        color=palette.MUTED,
        alpha=0.35,
        linewidths=0,
        label=tr("one example"),
    )
    ax.axhline(0, color=palette.MUTED, linewidth=0.8)
    ax.axvline(0, color=palette.MUTED, linewidth=0.8)
    plots.arrow([0, 0], gradients.mean(axis=0), ax, text=r"$\nabla E$")
    ax.texts[-1].set_bbox({"facecolor": "white", "linewidth": 0, "pad": 1})
    ax.set(
        xlabel=tr("slope along $w_1$"),
        ylabel=tr("slope along $w_2$"),
        aspect="equal",
        xlim=(-1.6, 1),
        ylim=(-1.6, 1),
    )
    ax.grid(False)


def update_strengths() -> None:
    """Plot the strength of PLA's update and of SGD's against ys."""
    ys = np.linspace(-7, 7, 281)
    ax = plots.figure(height=3.2)
    ax.axvspan(-3, 3, color=palette.FAINT, alpha=0.6, linewidth=0)
    step = [-7, 0, np.nan, 0, 7], [1, 1, np.nan, 0, 0]
    ax.plot(*step, "--", color=palette.METHOD_COLORS["PLA"], label=tr("PLA"))
    ax.plot(ys, sigmoid(-ys), label=tr("SGD"), **SGD)
    ax.plot(0, 0.5, "o", **SGD)
    ax.text(-5, 0.5, tr("clearly wrong"), ha="center", va="center")
    ax.text(5, 0.5, tr("clearly right"), ha="center", va="center")
    ax.set(xlabel="$ys$", ylabel=tr("strength of the update"), xlim=(-7, 7))
    ax.set_yticks([0, 0.5, 1])
    ax.grid(False)
    plots.legend()


def valley(walks: Mapping[float, Path], X: Floats, y: Ints) -> None:
    """Draw walks of one weight on its error curve, keyed by their ηh."""
    every = np.concatenate([path.w for path in walks.values()])
    grid = np.linspace(every.min() - 0.1, every.max() + 0.1, 80)
    curve = [mean_cross_entropy(Linear(np.array([w])), X, y) for w in grid]
    axes = plots.figure(len(walks), height=2.9, sharey=True)
    for ax, (product, path) in zip(axes, walks.items(), strict=True):
        errors = [mean_cross_entropy(model, X, y) for model in path]
        ax.plot(grid, curve, color=palette.MUTED, linewidth=1.2)
        ax.plot(path.w, errors, "o-", linewidth=1.3, ms=4, **DESCENT)
        plots.highlight([path.w[0, 0], errors[0]], ax, tr("starting point"))
        ax.set(title=rf"$\eta h = {product}$", xlabel="$w$")
        ax.grid(False)
    axes[0].set_ylabel(tr("cross-entropy"))
    plots.legend()


def rate_explorer(
    walks: Mapping[float, tuple[Path, Path]], best: Linear, X: Floats, y: Ints
) -> Explorer:
    """Show the walks of gradient descent and of SGD for each rate."""
    lowest = mean_cross_entropy(best, X, y)
    grid = np.linspace(*BOX[:2], 36)
    heights = [
        [mean_cross_entropy(Linear(np.array([a, b])), X, y) for a in grid]
        for b in grid
    ]
    contours = contour_generator(grid, grid, np.array(heights) - lowest)
    panels = [
        Panel(BOX, "w₁", "w₂", title)
        for title in (tr("gradient descent"), tr("SGD"))
    ]
    plane = panels[0]
    ground = plane.dots(best.w, palette.INK, shape=3) + "".join(
        plane.line(np.asarray(line), palette.MUTED, width=0.6)
        for level in (0.02, 0.08, 0.2, 0.5, 1.0)
        for line in contours.lines(level)
    )
    frames = []
    for eta, paths in walks.items():
        marks = [
            plane.line(path.w, look["color"], width=1.6)
            + plane.highlight(path.w[-1])
            for path, look in zip(paths, (DESCENT, SGD), strict=True)
        ]
        full, sampled = (
            rounded(mean_cross_entropy(path[-1], X, y) - lowest)
            for path in paths
        )
        caption = tr(
            "η = {eta}. Excess error at the end: {full} for gradient "
            "descent, {sampled} for SGD.",
            eta=eta,
            full=full,
            sampled=sampled,
        )
        frames.append(Frame(marks, caption))
    shared = [(panel, ground) for panel in panels]
    return Explorer("η", shared, frames, start=list(walks).index(1))

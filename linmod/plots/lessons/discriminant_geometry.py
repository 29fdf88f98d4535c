"""Chapter 7: the parts of a hyperplane, and the regions of K scores."""

import numpy as np
from matplotlib.axes import Axes

from linmod import geometry, multiclass, palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.plane import TINT
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

OFFSET_COLOR, DISTANCE_COLOR = palette.LINE_COLORS[0], palette.LINE_COLORS[3]


def anatomy(line: Linear, x: Floats) -> None:
    """Draw a line with its normal, its offset and the distance to x."""
    ax = _bare_plane((-2, 9, -2.4, 4), "$x_1$", "$x_2$")
    plots.regions(line, ax)
    origin, normal = np.zeros(2), line.w / np.linalg.norm(line.w)
    nearest, foot = geometry.project(line, [origin, x])
    base = 0.65 * nearest + 0.35 * foot
    plots.arrow(origin, nearest, ax, color=OFFSET_COLOR)
    plots.arrow(foot, x, ax, color=DISTANCE_COLOR)
    plots.arrow(base, base + normal, ax)
    square = 0.25 * np.array([[0, 1], [1, 1], [1, 0]])
    for corner, side in ((nearest, -1), (base, 1), (foot, 1)):
        sides = np.array([side * normal, [-normal[1], normal[0]]])
        ax.plot(*(corner + square @ sides).T, color=palette.INK, linewidth=0.8)
    ax.plot(*np.c_[origin, foot, x], "o", color=palette.INK, ms=5, zorder=6)
    norm = r"\Vert\mathbf{w}\Vert"
    _name(ax, nearest / 2, rf"$-b/{norm}$", (-30, 12), OFFSET_COLOR)
    distance = rf"$r = s(\mathbf{{x}})/{norm}$"
    _name(ax, (foot + x) / 2, distance, (52, -10), DISTANCE_COLOR)
    _name(ax, base + normal, rf"$\mathbf{{w}}/{norm}$", (12, 12))
    _name(ax, origin, r"$\mathbf{0}$", (-9, -11))
    _name(ax, x, r"$\mathbf{x}$", (8, 8))
    _name(ax, foot, r"$\mathbf{x}_\perp$", (-12, -10))
    _name(ax, np.array([7, 3]), "$s > 0$")
    _name(ax, np.array([1.5, -1.5]), "$s < 0$")


def lifted(model: Linear, x: Floats) -> None:
    """Draw inputs x (N,) of one feature in the plane of (x, 1)."""
    ax = _bare_plane((-2, 5, -1.9, 2.2), "$x_1$", "$x_0$")
    through_origin = Linear(np.r_[model.w, model.b])
    plots.regions(through_origin, ax)
    ax.axhline(1, color=palette.INK, linewidth=1, linestyle="--")
    plots.points(np.c_[x, np.ones(len(x))], model.predict(x[:, None]), ax)
    ax.set(ylabel=tr("constant feature $x_0$"), yticks=[-1, 0, 1, 2])
    plots.arrow([0, 0], through_origin.w, ax, text=r"$\tilde{\mathbf{w}}$")
    crossing = np.array([-model.b / model.w[0], 1])
    plots.highlight(crossing, ax, tr("boundary among the inputs"))
    plots.legend()


def ambiguity(
    rest: Linear, tournament: multiclass.Tournament, X: Floats, y: Ints
) -> None:
    """Draw the verdicts of K - 1 classifiers, and those of all the pairs."""

    def last_by_default(points: Floats) -> Ints:
        verdict = multiclass.claims(rest.decision_function(points))
        return np.where(verdict == multiclass.UNCLAIMED, len(rest.b), verdict)

    left, right = plots.figure(2, height=4, sharey=True)
    for ax in (left, right):
        plots.points(X, y, ax, box=(-4.5, 4.5, -4.5, 4.5), size=18)
    plots.ambiguous_regions(rest, last_by_default, left)
    plots.ambiguous_regions(
        tournament.duels, tournament.hard_predict, right, votes=True
    )
    left.set_title(tr("$K - 1$ against the rest"))
    right.set(title=tr("every pair votes"), ylabel="")
    plots.legend(columns=5)


def ties(model: Linear, X: Floats, y: Ints) -> None:
    """Draw the regions, and each whole line on which two scores are equal."""
    ax = plots.figure(height=4.6)
    plots.decision(model, X, y, ax, box=(-7.5, 7.5, -5.8, 5), size=22)
    for k, j in multiclass.pairs(len(model.b)):
        lead = Linear(model.w[:, k] - model.w[:, j], model.b[k] - model.b[j])
        plots.boundary(
            lead, ax, linestyle=":", linewidth=1.2, label=tr("tie for second")
        )
        ends = geometry.boundary(lead, (-6, 6, -5.1, 4.2))
        on_top = np.isin(model.predict(ends), [k, j])
        plate = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        ax.annotate(
            f"$s_{k} = s_{j}$",
            ends[on_top.argmax()],
            bbox=plate,
            ha="center",
            va="center",
            fontsize=13,
        )
    plots.legend()


def clumps(
    by_class: Linear, by_clump: Linear, X: Floats, clump: Ints, owner: Ints
) -> None:
    """Set a score for each class beside a score for each clump."""
    left, right = plots.figure(2, height=3.6, sharey=True)
    box, y = (-5, 5, -3, 5), owner[clump]
    plots.decision(by_class, X, y, left, box=box, size=18)
    plots.points(X, y, right, box=box, size=18)
    for region, k in zip(geometry.regions(by_clump, box), owner, strict=True):
        color = palette.CLASS_COLORS[k]
        right.fill(*region.T, color=color, alpha=TINT, linewidth=0)
    plots.boundary(by_clump, right, linewidth=1.2)
    left.set_title(tr("a score for each class"))
    right.set(title=tr("a score for each clump"), ylabel="")
    plots.legend()


def bias_explorer(W: Floats, biases: Floats) -> Explorer:
    """Slide the last class's bias, while the other biases stay at zero."""
    plane = Panel((-3, 3, -3, 3), title=tr("decision regions"))
    chart = Panel(
        (-3, 3, -4, 8),
        ylabel=tr("score"),
        title=tr("scores along the dashed line"),
        equal=False,
    )
    cut, K = np.array([[-3.0, 0.0], [3.0, 0.0]]), W.shape[1]
    colors = palette.CLASS_COLORS[:K]
    frames = []
    for bias in biases:
        model = Linear(W, np.r_[np.zeros(K - 1), bias])
        polygons = geometry.regions(model, plane.box)
        marks = plane.regions(model) + plane.line(cut, width=1, dashed=True)
        for polygon in polygons:
            marks += plane.line(np.r_[polygon, polygon[:1]], width=1)
        scores = model.decision_function(cut).T
        lines = "".join(
            chart.line(np.c_[cut[:, 0], s], color)
            for s, color in zip(scores, colors, strict=True)
        )
        caption = tr(
            "Bias of class {k}: {bias}. Area of its region: {area}.",
            k=K - 1,
            bias=rounded(bias, 2),
            area=rounded(geometry.area(polygons[-1]), 2),
        )
        frames.append(Frame([marks, lines], caption))
    return Explorer(
        tr("bias of class {k}", k=K - 1),
        [(plane, ""), (chart, "")],
        frames,
        start=3 * len(frames) // 4,
        key={tr("class {k}", k=k): color for k, color in enumerate(colors)},
    )


def _bare_plane(box: geometry.Box, xlabel: str, ylabel: str) -> Axes:
    ax: Axes = plots.figure(height=4.1)
    ax.axis(box)
    ax.set(xlabel=xlabel, ylabel=ylabel, aspect="equal")
    ax.grid(False)
    ax.axhline(0, color=palette.MUTED, linewidth=0.6)
    ax.axvline(0, color=palette.MUTED, linewidth=0.6)
    return ax


def _name(
    ax: Axes,
    at: Floats,
    formula: str,
    shift: tuple[float, float] = (0, 0),
    color: str = palette.INK,
) -> None:
    ax.annotate(
        formula,
        (at[0], at[1]),
        shift,
        textcoords="offset points",
        color=color,
        fontsize=15,
        ha="center",
        va="center",
    )

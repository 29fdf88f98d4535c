"""Chapter 13: margins, their strips, and the errors that produce them."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from linmod import losses, palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.plots import strips
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded
from linmod.svm import support_vectors

PLA = palette.METHOD_COLORS["PLA"]
LOGISTIC = palette.METHOD_COLORS["logistic regression"]
SQUARED, ZERO_ONE = palette.LINE_COLORS[:2]
HINGE = palette.LINE_COLORS[4]


def many_lines(lines: Sequence[Linear], X: Floats, y: Ints) -> None:
    """Draw several separators of the Adelie and the Gentoo penguins."""
    ax = plots.figure(height=3.3)
    _penguins(X, y, ax)
    for line in lines:
        plots.boundary(line, ax, color=PLA, lw=1, label=tr("one run of PLA"))
    plots.legend()


def widest_strip(model: Linear, X: Floats, y: Ints) -> None:
    """Draw the penguins' widest margin, whole and close up."""
    whole, near = plots.figure(rows=2, height=2.9)
    supports = X[support_vectors(model, X, y)]
    x1, x2 = supports.mean(axis=0)
    box = x1 - 4.2, x1 + 4.2, x2 - 1.5, x2 + 1.5
    _penguins(X, y, whole)
    _penguins(X, y, near, box=box, size=45)
    for ax in whole, near:
        inside = strips.polygon(model, ax.axis())
        plots.boundary(model, ax)
        ax.fill(*inside.T, color=palette.MUTED, alpha=0.2, linewidth=0)
        plots.highlight(supports, ax, tr("support vectors"))
    for edge in strips.edges(model):
        plots.boundary(edge, near, ls="--", lw=1)
    corners = np.array(box)[[[0, 1, 1, 0, 0], [2, 2, 3, 3, 2]]]
    whole.plot(*corners, color=palette.MUTED, linewidth=0.8)
    plots.legend()


def turning_explorer(
    lines: Mapping[int, Linear], X: Floats, y: Ints
) -> Explorer:
    """Turn a separator, whose tightest ys is 1, through the given degrees."""
    margins = [1 / np.linalg.norm(line.w) for line in lines.values()]
    curve = np.c_[list(lines), margins]
    plane = Panel((-1.1, 1.1, -1.1, 1.1))
    chart = Panel(
        (min(lines) - 2, max(lines) + 2, 0, 1.15 * max(margins)),
        tr("direction of w (degrees)"),
        tr("geometric margin γ"),
        equal=False,
    )
    frames = []
    for point, (degrees, line) in zip(curve, lines.items(), strict=True):
        rings = plane.highlight(X[support_vectors(line, X, y)])
        caption = tr(
            "Direction: {degrees}°. Geometric margin: {margin}.",
            degrees=degrees,
            margin=rounded(point[1]),
        )
        marks = strips.marks(plane, line) + rings, chart.highlight(point)
        frames.append(Frame(marks, caption))
    panels = [(plane, plane.points(X, y)), (chart, chart.line(curve, HINGE))]
    label = tr("direction of w (degrees)")
    return Explorer(label, panels, frames, start=len(frames) // 5)


def penalty_explorer(
    models: Mapping[float, Linear], X: Floats, y: Ints
) -> Explorer:
    """Show the soft margin for each alpha, beside two counts of examples."""
    supports = [support_vectors(model, X, y) for model in models.values()]
    wrong = [np.sum(model.predict(X) != y) for model in models.values()]
    powers = np.log10(list(models))
    counts = np.c_[powers, [len(rows) for rows in supports]]
    half = 1.1 * np.abs(X).max()
    plane = Panel((-half, half, -half, half))
    chart = Panel(
        (powers[0] - 0.2, powers[-1] + 0.2, -1, len(y) + 1),
        tr("penalty α"),
        tr("count"),
        equal=False,
        xticks={p: f"{10**p:g}" for p in np.unique(np.round(powers))},
    )
    frames = []
    for t, (alpha, model) in enumerate(models.items()):
        caption = tr(
            "α = {alpha}. Half-width of the strip: {width}. "
            "Support vectors: {supports}. Mistakes: {wrong}.",
            alpha=f"{alpha:g}",
            width=rounded(1 / np.linalg.norm(model.w), 2),
            supports=len(supports[t]),
            wrong=wrong[t],
        )
        marks = strips.marks(plane, model) + plane.highlight(X[supports[t]])
        frames.append(Frame([marks, chart.highlight(counts[t])], caption))
    curves = chart.line(counts, HINGE)
    curves += chart.line(np.c_[powers, wrong], ZERO_ONE)
    return Explorer(
        tr("penalty α"),
        [(plane, plane.points(X, y)), (chart, curves)],
        frames,
        start=len(frames) // 2,
        key={tr("support vectors"): HINGE, tr("mistakes"): ZERO_ONE},
    )


def four_errors() -> None:
    """Plot the hinge beside the step, the cross-entropy and PLA's error."""
    ys = np.linspace(-2, 3, 501)
    ax = plots.figure(height=3.8)
    ax.plot([-2, 0, 0, 3], [1, 1, 0, 0], color=ZERO_ONE, lw=4, label="0/1")
    ax.plot(ys, losses.hinge(ys), color=HINGE, lw=3, label=tr("hinge error"))
    scaled = losses.scaled_cross_entropy(ys)
    ax.plot(ys, scaled, color=LOGISTIC, label=tr("scaled cross-entropy"))
    shifted = losses.hinge(ys + 1)
    ax.plot(ys, shifted, "--", color=PLA, label=tr("perceptron error"))
    ax.set(xlabel="$ys$", ylabel=tr("error of one example"), ylim=(-0.2, 3))
    plots.legend(columns=2)


def errors_and_bound(sizes: Sequence[int], trials: Floats) -> None:
    """Plot the means of trials (M, len(sizes), 3), with their uncertainty."""
    ax = plots.figure(height=3.8)
    looks = (
        (tr("test error of PLA"), PLA, "s-"),
        (tr("test error of the widest margin"), HINGE, "o-"),
        (tr("share of support vectors"), palette.INK, ".--"),
    )
    means = trials.mean(axis=0).T
    bars = 2 * trials.std(axis=0, ddof=1).T / np.sqrt(len(trials))
    for mean, bar, (name, color, style) in zip(
        means, bars, looks, strict=True
    ):
        ax.errorbar(sizes, mean, bar, fmt=style, color=color, label=name)
    ax.set(xscale="log", yscale="log", xlabel=tr("examples $N$"))
    ax.set_xticks(sizes, list(map(str, sizes)))
    ax.set_xticks([], minor=True)
    ax.set_ylabel(tr("error rate"))
    plots.legend(columns=2)


def towards_the_widest(
    alphas: Floats, shares: Floats, lengths: Floats
) -> None:
    """Plot logistic regression's margin and length as the penalty falls."""
    left, right = plots.figure(2, height=3.3, sharex=True)
    plots.band(alphas, shares, left, color=LOGISTIC)
    left.axhline(1, color=palette.MUTED, ls="--", linewidth=1)
    left.set(ylabel=r"$\gamma_\alpha / \gamma_*$", ylim=(0, 1.05))
    plots.band(alphas, lengths, right, color=LOGISTIC)
    right.set(ylabel=tr(r"length $\|\mathbf{w}\|$"), ylim=0)
    for ax in left, right:
        ax.set(xscale="log", xlabel=tr(r"penalty $\alpha$"))
    left.set_xlim(alphas.max(), alphas.min())
    left.set_xticks(alphas[::4])


def best_scores(q: Floats, scores: Floats) -> None:
    """Plot fitted scores (M, 3, len(q)) over the three theoretical curves."""
    fine = np.linspace(0.02, 0.98, 481)
    step = np.where(np.isclose(fine, 0.5), np.nan, np.sign(fine - 0.5))
    curves = 2 * fine - 1, np.log(fine / (1 - fine)), step
    titles = tr("squared error"), tr("cross-entropy"), tr("hinge error")
    axes = plots.figure(3, height=3.2, sharey=True)
    for i, color in enumerate((SQUARED, LOGISTIC, HINGE)):
        axes[i].plot(fine, curves[i], color=palette.INK, linewidth=1)
        axes[i].plot(q, scores[:, i].T, "o", color=color, ms=5, alpha=0.3)
        axes[i].set(title=titles[i], xlabel=tr("posterior $q$"), xlim=(0, 1))
        axes[i].set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes[0].set_ylabel(tr("score $s$"))


def _penguins(
    X: Floats,
    y: Ints,
    ax: Axes,
    box: tuple[float, float, float, float] | None = None,
    size: float = 18,
) -> None:
    # Gentoo keeps the colour that it has as the third species.
    names = [tr("Adelie"), tr("Chinstrap"), tr("Gentoo")]
    plots.points(X, y + 1, ax, names=names, box=box, equal=True, size=size)
    ax.set(xlabel=tr("bill length (mm)"), ylabel=tr("bill depth (mm)"))

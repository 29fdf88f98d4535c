"""Chapter 8: what the squared error does to a classifier."""

from collections.abc import Mapping, Sequence

import numpy as np

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

METHOD_COLORS = (
    palette.METHOD_COLORS["least squares"],
    palette.METHOD_COLORS["logistic regression"],
)
Sample = tuple[Floats, Ints]
Pair = tuple[Linear, Linear]


def stretches(*matrices: Floats) -> None:
    """Map the unit circle by each matrix (2, 2), then its pseudoinverse."""
    turns = np.linspace(0, 2 * np.pi, 121)
    circle = np.array([np.cos(turns), np.sin(turns)])
    axes = plots.figure(3, len(matrices), height=2.4).reshape(-1, 3)
    given = [r"$\mathbf{v}_1$", r"$\mathbf{v}_2$"]
    images = [r"$\sigma_1 \mathbf{u}_1$", r"$\sigma_2 \mathbf{u}_2$"]
    for row, A in zip(axes, matrices, strict=True):
        Vt = np.linalg.svd(A)[2]
        directions = Vt * np.sign(Vt[:, :1])
        maps = np.eye(2), A, np.linalg.pinv(A, rtol=1e-10) @ A
        for ax, M, names, reach in zip(
            row, maps, (given, images, given), (1.6, 3.8, 1.6), strict=True
        ):
            ax.plot(*circle, color=palette.MUTED, ls=":", lw=1)
            ax.plot(*M @ circle, color=palette.MUTED, lw=1.5)
            for v, name, color in zip(
                directions, names, palette.LINE_COLORS, strict=False
            ):
                if np.allclose(M @ v, 0):
                    ax.plot(0, 0, "o", color=color, zorder=6)
                else:
                    plots.arrow([0, 0], M @ v, ax, text=name, color=color)
            ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    titles = (
        tr("unit circle"),
        tr(r"times $\tilde{\mathbf{X}}$"),
        tr(r"then times $\tilde{\mathbf{X}}^\dagger$"),
    )
    for ax, title in zip(axes[0], titles, strict=True):
        ax.set_title(title)
    weights, scores = ("$b$", "$w$"), (tr("first score"), tr("second score"))
    for column, (across, up) in zip(
        axes.T, (weights, scores, weights), strict=True
    ):
        for ax in column:
            ax.set(xlabel=across, ylabel=up)


def line_and_posterior(
    model: Linear, x: Floats, t: Floats, grid: Floats, posterior: Floats
) -> None:
    """Draw targets t at x, the fitted score, and the truth along a grid."""
    ax = plots.figure(height=3.8)
    plots.points(np.c_[x, t], t, ax, equal=False, size=22)
    ax.plot(grid, model.decision_function(grid[:, None]), label=_methods()[0])
    ax.plot(grid, posterior, "--", color=palette.INK, label=tr("posterior"))
    for band in ((-1, 0), (1, 2)):
        ax.axhspan(*band, color=palette.FAINT, linewidth=0, zorder=0)
    ax.set(xlabel="$x$", ylabel=tr("target and score"), ylim=(-0.6, 1.6))
    ax.set(xlim=(grid[0], grid[-1]), yticks=[-0.5, 0, 0.5, 1, 1.5])
    plots.legend()


def before_and_after(samples: Sequence[Sample], fits: Sequence[Pair]) -> None:
    """Draw both methods' boundaries, without and with the outliers."""
    axes = plots.figure(2, height=3.6, sharey=True)
    titles = tr("without the outliers"), tr("with the outliers")
    for i, ax in enumerate(axes):
        plots.points(*samples[i], ax, box=(-3.6, 9.8, -5.4, 5), size=14)
        for model, color, dashes, name in zip(
            fits[i], METHOD_COLORS, ("-", "--"), _methods(), strict=True
        ):
            plots.boundary(model, ax, color=color, ls=dashes, lw=2, label=name)
        ax.set_title(titles[i])
    axes[1].set_ylabel("")
    plots.legend()


def outlier_explorer(
    distances: Floats, samples: Sequence[Sample], fits: Sequence[Pair]
) -> Explorer:
    """Move the outliers away, beside a curve of each method's mistakes."""
    wrong = np.array(
        [
            [np.sum(model.predict(X) != y) for model in pair]
            for (X, y), pair in zip(samples, fits, strict=True)
        ]
    )
    plane = Panel((-3.6, 13.9, -8, 6))
    chart = Panel(
        (-0.5, distances[-1] + 0.5, -1, wrong.max() + 2),
        tr("distance of the outliers"),
        tr("mistakes"),
        equal=False,
    )
    frames, curves = [], ""
    for i, color in enumerate(METHOD_COLORS):
        curves += chart.line(
            np.c_[distances, wrong[:, i]], color, dashed=i > 0
        )
    for t, distance in enumerate(distances):
        marks = plane.points(*samples[t])
        for i, color in enumerate(METHOD_COLORS):
            marks += plane.boundary(fits[t][i], color, dashed=i > 0)
        caption = tr(
            "Distance {distance}. Mistakes: least squares {squares}, "
            "logistic regression {logistic}.",
            distance=rounded(distance, 1),
            squares=wrong[t, 0],
            logistic=wrong[t, 1],
        )
        rings = chart.highlight(np.c_[[distance] * 2, wrong[t]])
        frames.append(Frame([marks, rings], caption))
    return Explorer(
        tr("distance of the outliers"),
        [(plane, ""), (chart, curves)],
        frames,
        start=3 * len(frames) // 4,
        key=dict(zip(_methods(), METHOD_COLORS, strict=True)),
    )


def maps(models: Mapping[str, Linear], X: Floats, y: Ints) -> None:
    """Draw two models' regions over the same data, and ring the mean."""
    axes = plots.figure(2, height=4, sharey=True)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        box = (-4.8, 4.8, -4.8, 4.8)
        plots.decision(model, X, y, ax, title=title, box=box, size=16)
        plots.highlight(X.mean(axis=0), ax, tr("mean of the data"))
    axes[1].set_ylabel("")
    plots.legend()


def profiles(models: Mapping[str, Linear], X: Floats) -> None:
    """Plot two models' scores along the diagonal through the mean of X."""
    u = np.array([-4.5, 4.5])
    ends = X.mean(axis=0) + np.outer(u, np.sqrt([0.5, 0.5]))
    axes = plots.figure(2, height=3.5)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        for k, s in enumerate(model.decision_function(ends).T):
            look = {
                "color": palette.CLASS_COLORS[k],
                "ls": ("--", "-", "-.")[k],
            }
            ax.plot(u, s, label=tr("class {k}", k=k), **look)
        ax.set(title=title, xlabel=tr("position along the diagonal"))
    axes[0].set_ylabel(tr("score $s$"))
    plots.legend()


def bells(
    scores: Sequence[float], chances: Sequence[float], sd: float
) -> None:
    """Set a Gaussian about each of two scores beside a 0/1 target's law."""
    t = np.linspace(-0.8, 2.3, 300)
    axes = plots.figure(2, height=3.3, sharey=True)
    titles = tr("near the boundary"), tr("far from the boundary")
    for ax, s, p, title in zip(axes, scores, chances, titles, strict=True):
        density = np.exp(-(((t - s) / sd) ** 2) / 2) / sd / np.sqrt(2 * np.pi)
        ax.plot(t, density, label=tr("assumed density"))
        ax.fill_between(t, density, alpha=0.12, linewidth=0)
        ax.vlines([0, 1], 0, [1 - p, p], color=palette.INK, linewidth=2.5)
        ax.plot(
            [0, 1],
            [1 - p, p],
            "o",
            color=palette.INK,
            clip_on=False,
            label=tr("true probabilities"),
        )
        ax.set(title=title, xlabel=tr("target $t$"), xticks=[0, 1, 2])
    axes[0].set(ylabel=tr("density or probability"), ylim=(0, None))
    plots.legend()


def _methods() -> tuple[str, str]:
    return tr("least squares"), tr("logistic regression")

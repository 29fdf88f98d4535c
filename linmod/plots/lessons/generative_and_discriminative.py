"""Chapter 10: Gaussian classes, their posteriors, and new features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator
from matplotlib.ticker import StrMethodFormatter

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.losses import sigmoid
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded
from linmod.scatter import class_statistics

BOX = (-7.0, 7.0, -7.0, 7.0)
MEANS = np.array([[-1.5, 0.0], [1.5, 0.0]])
SPREADS = 2 ** (np.arange(-8, 9) / 5)
STYLES = (
    {"color": palette.METHOD_COLORS["Fisher"], "marker": "o", "ls": "--"},
    {"color": palette.METHOD_COLORS["logistic regression"], "marker": "s"},
)


@dataclass(frozen=True)
class OnFeatures:
    """A linear model of ``phi(X)``, drawn as a classifier of X."""

    model: Linear
    phi: Callable[[Floats], Floats]

    def decision_function(self, X: Floats) -> Floats:
        return self.model.decision_function(self.phi(X))

    def predict(self, X: Floats) -> Ints:
        return self.model.predict(self.phi(X))


def two_fits(
    X: Floats, y: Ints, models: Mapping[str, Linear], names: Sequence[str]
) -> None:
    """Draw a model of the penguins' classes beside one of their posterior."""
    axes = plots.figure(2, height=3.7, sharey=True)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        plots.points(X, y, ax, names=names, equal=False, size=14)
        plots.boundary(model, ax)
        ax.set(title=title, xlabel=tr("bill length (mm)"), ylabel="")
    stats = class_statistics(X, y)
    shape = np.linalg.cholesky(stats.within / stats.degrees_of_freedom)
    for mean, color in zip(stats.means, palette.CLASS_COLORS, strict=False):
        for radius in (1, 2):
            outline = mean + radius * _circle() @ shape.T
            axes[0].fill(*outline.T, color=color, alpha=0.14)
            axes[0].plot(*outline.T, color=color, linewidth=1.2)
    generative, discriminative = models.values()
    plots.probability(discriminative, axes[1])
    plots.boundary(generative, axes[1], linestyle="--", linewidth=1.1)
    axes[0].set_ylabel(tr("bill depth (mm)"))
    plots.legend()


def learning_curves(
    sizes: Sequence[int], excess: Mapping[str, Floats]
) -> None:
    """Plot Fisher's, then logistic regression's, errors (trials, sizes)."""
    ax = plots.figure()
    for (name, trials), style in zip(excess.items(), STYLES, strict=True):
        plots.band(sizes, trials, ax, label=name, **style)
    ax.set(xscale="log", yscale="log", ylim=(5e-5, 0.2))
    ax.set(xlabel=tr("examples $N$"), ylabel=tr("excess error"))
    ax.set_xticks(sizes, map(str, sizes))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.minorticks_off()
    plots.legend()


def spread_explorer(
    log_density: Callable[[Floats, Floats, Floats], Floats],
) -> Explorer:
    """Widen one of two equally likely classes; compare the two posteriors.

    ``log_density(X, mean, covariance)`` is that of a Gaussian.
    """

    def log_densities(X: Floats, covariances: Sequence[Floats]) -> Floats:
        pairs = zip(MEANS, covariances, strict=True)
        return np.array([log_density(X, *pair) for pair in pairs])

    plane = Panel(BOX)
    chart = Panel(
        (*BOX[:2], -0.04, 1.04),
        tr("x₁, along the line x₂ = 0"),
        tr("probability of y = +1"),
        equal=False,
    )
    ticks = np.linspace(-13, 13, 200)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    section = np.linspace([BOX[0], 0], [BOX[1], 0], 141)
    true_color, shared_color = palette.INK, palette.METHOD_COLORS["Fisher"]
    frames = []
    for spread in SPREADS:
        true = [np.eye(2), spread**2 * np.eye(2)]
        shared = [np.mean(true, axis=0)] * 2
        mass = np.exp(log_densities(grid, true))
        left = plane.polygon(
            MEANS[1] + 2 * spread * _circle(), palette.CLASS_COLORS[1], 0.3
        )
        right, errors = "", []
        for covariances, color in (true, true_color), (shared, shared_color):
            dashed = covariances is shared
            s = np.diff(log_densities(grid, covariances), axis=0)[0]
            errors.append(np.where(s > 0, mass[0], mass[1]).sum() / mass.sum())
            contours = contour_generator(
                ticks, ticks, s.reshape(len(ticks), -1)
            )
            for line in contours.lines(0):
                left += plane.line(np.asarray(line), color, dashed=dashed)
            s = np.diff(log_densities(section, covariances), axis=0)[0]
            curve = np.c_[section[:, 0], sigmoid(s)]
            right += chart.line(curve, color, dashed=dashed)
        caption = tr(
            "σ = {spread}. Error of the Bayes rule: {bayes}; "
            "of the linear rule: {linear}.",
            spread=rounded(spread, 2),
            bayes=rounded(errors[0]),
            linear=rounded(errors[1]),
        )
        frames.append(Frame([left, right], caption))
    fixed = plane.polygon(
        MEANS[0] + 2 * _circle(), palette.CLASS_COLORS[0], 0.3
    )
    return Explorer(
        tr("standard deviation σ of the class y = +1"),
        [(plane, fixed), (chart, "")],
        frames,
        start=13,
        key={
            "y = −1": palette.CLASS_COLORS[0],
            "y = +1": palette.CLASS_COLORS[1],
            tr("true posterior"): true_color,
            tr("shared covariance"): shared_color,
        },
    )


def _circle() -> Floats:
    turn = np.linspace(0, 2 * np.pi, 61)
    return np.c_[np.cos(turn), np.sin(turn)]

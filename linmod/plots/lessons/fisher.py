"""Chapter 9: classes projected on a direction, and weights as pictures."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from linmod import fisher, palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.plots.classes import class_styles
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded
from linmod.scatter import class_statistics

BOX = (-4.6, 4.6, -4.0, 4.0)
BINS = np.linspace(-5.1, 5.1, 35)
DASHES = ("--", ":", "-")


def histograms(z: Floats, y: Ints, ax: Axes, bins: Floats = BINS) -> None:
    """Count each class's projections z (N,) in the same bins."""
    for style in class_styles(y):
        counts, _ = np.histogram(z[y == style.label], bins)
        ax.stairs(
            counts,
            bins,
            fill=True,
            facecolor=(style.color, 0.35),
            edgecolor=style.color,
            linewidth=1.4,
            label=style.name,
        )
    ax.set_ylabel(tr("count"))
    ax.grid(False)


def cuts(positions: Mapping[str, float], *axes: Axes) -> None:
    """Mark up to three named thresholds on each of the axes."""
    for ax in axes:
        for (name, c), dashes in zip(positions.items(), DASHES, strict=False):
            ax.axvline(c, color=palette.INK, ls=dashes, lw=1.5, label=name)


def projections(X: Floats, y: Ints, directions: Mapping[str, Floats]) -> None:
    """Draw two unit directions over the data, and what each one sees."""
    axes = plots.figure(2, 2, height=2.7, height_ratios=[2, 1], sharey="row")
    for plane, below, (name, w) in zip(
        axes[:2], axes[2:], directions.items(), strict=True
    ):
        plots.points(X, y, plane, box=BOX, size=16)
        plane.plot(*np.outer(w, [-7, 3]), color=palette.MUTED, ls="--", lw=1)
        plots.arrow([0, 0], 3.4 * w, plane, text=r"$\mathbf{w}$")
        plane.set_title(name)
        histograms(X @ w, y, below)
        midpoint = class_statistics(X, y).means.mean(axis=0)
        below.axvline(midpoint @ w, color=palette.INK, lw=1.2)
        below.set_xlabel(tr("projection $z$"))
    for ax in axes[1::2]:
        ax.set_ylabel("")
    plots.legend()


def whitening(X: Floats, whitened: Floats, y: Ints) -> None:
    """Draw the data before and after whitening, with their means joined."""
    axes = plots.figure(2, height=3.6)
    titles = tr("as measured"), tr("whitened")
    for ax, data, title in zip(axes, (X, whitened), titles, strict=True):
        plots.points(data, y, ax, size=16)
        reach = 1.08 * np.abs(data).max()
        ax.axis((-reach, reach, -reach, reach))
        m1, m2 = class_statistics(data, y).means
        plots.arrow(m1, m2, ax)
        ax.set_title(title)
    axes[1].set(xlabel="$x_1'$", ylabel="$x_2'$")
    plots.legend()


def weight_images(
    directions: Mapping[str, Floats], X: Floats, y: Ints
) -> None:
    """Show three weight vectors below the two digits that they tell apart."""
    digits, classes = np.unique(y, return_inverse=True)
    stats = class_statistics(X, classes)
    pictures = {
        tr("average {digit}", digit=digit): mean
        for digit, mean in zip(digits, stats.means, strict=True)
    }
    pictures[tr("spread of each pixel")] = np.sqrt(np.diag(stats.within))
    axes = plots.figure(3, 2, height=2.5)
    for ax, picture in zip(axes[:3], pictures.values(), strict=True):
        ax.imshow(picture.reshape(8, 8), cmap="Greys")
    largest = max(np.abs(w).max() for w in directions.values())
    for ax, w in zip(axes[3:], directions.values(), strict=True):
        image = ax.imshow(
            w.reshape(8, 8), cmap="PRGn", vmin=-largest, vmax=largest
        )
    for ax, name in zip(axes, [*pictures, *directions], strict=True):
        ax.set(title=name, xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
    axes[0].figure.colorbar(
        image, ax=axes, location="bottom", label=tr("pixel weight"), aspect=35
    )


def direction_explorer(X: Floats, y: Ints) -> Explorer:
    """Turn a direction, beside the histograms of the projected classes."""
    plane = Panel(BOX)
    chart = Panel(
        (BINS[0], BINS[-1], 0, 36),
        tr("projection z"),
        tr("count"),
        equal=False,
    )
    angles, frames = range(-90, 91, 3), []
    for angle in angles:
        w = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        axis = plane.line([-7 * w, 7 * w], palette.MUTED, width=1, dashed=True)
        bars = ""
        for style in class_styles(y):
            counts, _ = np.histogram(X[y == style.label] @ w, BINS)
            steps = np.c_[BINS.repeat(2), np.r_[0, counts.repeat(2), 0]]
            bars += chart.polygon(steps, style.color, 0.55)
        caption = tr(
            "Angle of w: {angle}°. J = {J}.",
            angle=rounded(float(angle), 0),
            J=rounded(fisher.criterion(w, X, y)),
        )
        frames.append(
            Frame([axis + plane.arrow([0, 0], 3 * w), bars], caption)
        )
    panels = [(plane, plane.points(X, y)), (chart, "")]
    key = {style.name: style.color for style in class_styles(y)}
    return Explorer(tr("angle of w"), panels, frames, angles.index(-24), key)

"""Chapter 1: the three hypotheses, PLA step by step, and a race."""

from collections.abc import Mapping, Sequence

import numpy as np

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Path, sign
from linmod.losses import sigmoid
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

BOX = (-1.1, 1.1, -1.1, 1.1)


def hypotheses() -> None:
    """Plot sign(s), s and θ(s) side by side."""
    s = np.linspace(-4, 4, 401)
    axes = plots.figure(3, height=2.7, sharey=True)
    titles = tr("class"), tr("number"), tr("probability")
    formulas = r"$\mathrm{sign}(s)$", "$s$", r"$\theta(s)$"
    curves = np.where(s == 0, np.nan, sign(s)), s, sigmoid(s)
    methods = "pocket", "least squares", "logistic regression"
    colors = [palette.METHOD_COLORS[name] for name in methods]
    for i, ax in enumerate(axes):
        ax.axhline(0, color=palette.MUTED, linewidth=0.8)
        ax.plot(s, curves[i], color=colors[i], linewidth=2.5)
        ax.set(
            title=f"{titles[i]}  {formulas[i]}",
            xlabel=tr("score $s$"),
            ylim=(-1.6, 1.6),
            yticks=[-1, 0, 1],
        )
    axes[0].plot(0, -1, "o", color=colors[0])
    axes[0].plot(0, 1, "o", color=colors[0], mfc="white")
    axes[0].set_ylabel(r"$h(\mathbf{x})$")


def one_update(path: Path, X: Floats, y: Ints, t: int) -> None:
    """Draw a PLA model before and after its update number t + 1."""
    assert path.examples is not None
    n = path.examples[t]
    axes = plots.figure(2, height=3.8, sharey=True)
    titles = tr("before: {ys}"), tr("after: {ys}")
    for ax, model, title in zip(
        axes, (path[t], path[t + 1]), titles, strict=True
    ):
        ys = f"$y_n s_n = {y[n] * model.decision_function(X[n]):.2f}$"
        plots.decision(model, X, y, ax, box=BOX, title=title.format(ys=ys))
        plots.highlight(X[n], ax, tr("example $n$"))
    plots.boundary(
        path[t],
        axes[1],
        color=palette.MUTED,
        ls="--",
        label=tr("old boundary"),
    )
    axes[1].set_ylabel("")
    plots.legend()


def pla_explorer(path: Path, X: Floats, y: Ints) -> Explorer:
    """Step through PLA, beside the count of mistakes that remain."""
    assert path.examples is not None
    wrong = [int(np.sum(model.predict(X) != y)) for model in path]
    curve = np.c_[np.arange(len(path)), wrong]
    plane = Panel(BOX)
    chart = Panel(
        (-1.5, len(path) + 0.5, -1, max(wrong) + 1),
        tr("updates"),
        tr("mistakes"),
        equal=False,
    )
    frames = []
    for t, model in enumerate(path):
        marks = plane.regions(model) + plane.boundary(model)
        marks += plane.points(X, y)
        if t < len(path.examples):
            marks += plane.highlight(X[path.examples[t]])
        caption = tr(
            "Updates: {t}. w = {w}, b = {b}. Mistakes: {wrong}.",
            t=t,
            w=rounded(model.w, 2),
            b=rounded(model.b, 0),
            wrong=wrong[t],
        )
        frames.append(Frame([marks, chart.highlight(curve[t])], caption))
    history = chart.line(curve, palette.METHOD_COLORS["PLA"])
    panels = [(plane, ""), (chart, history)]
    return Explorer(tr("updates"), panels, frames, start=1)


def race(curves: Mapping[str, Sequence[float]], lowest: float) -> None:
    """Plot how far each run's cross-entropy is above the minimum."""
    ax = plots.figure()
    for name, curve in curves.items():
        # The floor, far below the axis, keeps rounding noise out of sight.
        ax.plot(np.maximum(np.subtract(curve, lowest), 1e-9), label=name)
    ax.axhline(0.01 * lowest, color=palette.MUTED, ls="--", linewidth=1)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set(xlabel=tr("steps"), xlim=0, yscale="log", ylim=(1e-5, 1))
    ax.set_ylabel(tr("distance above the minimum"))
    plots.legend()

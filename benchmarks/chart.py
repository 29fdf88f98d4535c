"""The chart of speed-ups."""

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from benchmarks.inputs import INPUTS
from benchmarks.jobs import JOBS


def draw(results: pd.DataFrame) -> Figure:
    """Draw a cell for each job and input, shaded by its speed-up."""
    grid = results.pivot(index="job", columns="input", values="over_all")
    ratios = grid.reindex(index=list(JOBS), columns=INPUTS).to_numpy()
    figure = Figure((9, 5.6), layout="constrained")
    ax = figure.subplots()
    ax.imshow(ratios, cmap="PuOr", norm=LogNorm(1 / 30, 30), aspect="auto")
    for row, column in np.argwhere(np.isfinite(ratios)):
        ratio = ratios[row, column]
        text = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2g}"
        color = "white" if ratio > 6 else "black"
        ax.text(column, row, text, ha="center", va="center", color=color)
    ax.set_xticks(range(len(INPUTS)), INPUTS, rotation=40, ha="right")
    ax.set_yticks(range(len(JOBS)), JOBS)
    ax.set_title("Speed-up over the fastest of all peers (below 1 is a loss)")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return figure

"""Charts of results: spread over trials, and confusion matrices."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from linmod import palette
from linmod.language import tr
from linmod.plots.classes import class_names
from linmod.plots.theme import verbatim


def band(
    x: ArrayLike, trials: ArrayLike, ax: Axes | None = None, **style: Any
) -> None:
    """Plot the median of trials (M, len(x)); shade percentiles 10 to 90.

    >>> band([1, 2], [[3.0, 2.0], [5.0, 1.0], [4.0, 3.0]])
    """
    ax = ax or plt.gca()
    low, median, high = np.percentile(np.asarray(trials), [10, 50, 90], axis=0)
    (line,) = ax.plot(x, median, **style)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=0.16, lw=0)


def distributions(
    samples: Mapping[str, ArrayLike], ax: Axes | None = None
) -> None:
    """Draw each sample as a row of dots, with its median and quartiles.

    >>> distributions({"PLA": [3, 9, 4, 7], "SGD": [2, 3, 3, 4]})
    """
    ax = ax or plt.gca()
    for row, sample in enumerate(map(np.asarray, samples.values())):
        jitter = np.random.default_rng(0).uniform(-0.26, 0.26, len(sample))
        size, alpha = (14, 0.35) if len(sample) > 30 else (30, 0.7)
        ax.scatter(sample, row + jitter, s=size, alpha=alpha, linewidths=0)
        low, median, high = np.percentile(sample, [25, 50, 75])
        ax.plot([low, high], [row, row], color=palette.INK)
        ax.plot(median, row, "o", color=palette.INK, markerfacecolor="white")
    ax.set_yticks(range(len(samples)), list(samples))
    ax.set_ylim(len(samples) - 0.5, -0.5)
    ax.grid(False, axis="y")


def confusion(
    y: ArrayLike,
    predicted: ArrayLike,
    ax: Axes | None = None,
    *,
    names: Sequence[str] | None = None,
    classes: ArrayLike | None = None,
) -> None:
    """Count examples by true class (rows) and predicted class (columns).

    A cell's shade is its share of the row; empty cells are left blank.
    ``names`` and ``classes`` are as in :func:`points`. A class that is named
    but absent keeps its row and its column.

    >>> confusion(["a", "a", "b"], ["a", "b", "b"])
    """
    ax = ax or plt.gca()
    known = np.union1d(y, predicted)
    if classes is not None:
        known = np.union1d(known, classes)
    named = class_names(known, known.tolist() if names is None else names)
    place = {label: k for k, label in enumerate(named)}
    counts = np.zeros((len(named), len(named)), dtype=int)
    rows, columns = (
        [place[label] for label in np.asarray(v, known.dtype).ravel().tolist()]
        for v in (y, predicted)
    )
    np.add.at(counts, (rows, columns), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    ax.imshow(np.sqrt(shares), cmap="Purples", vmin=0, vmax=1)
    size = min(12, 100 / len(named))
    for row, column in np.argwhere(counts):
        color = "white" if shares[row, column] > 0.4 else palette.INK
        count = str(counts[row, column])
        ax.text(
            column,
            row,
            count,
            color=color,
            size=size,
            ha="center",
            va="center",
        )
    labels = [verbatim(name) for name in named.values()]
    ax.set_xticks(range(len(named)), labels)
    ax.set_yticks(range(len(named)), labels)
    if max(map(len, labels)) * len(labels) > 16:
        plt.setp(ax.get_xticklabels(), rotation=35, ha="right")
    ax.set(xlabel=tr("predicted class"), ylabel=tr("true class"))
    ax.grid(False)

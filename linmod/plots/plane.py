"""Points, boundaries and regions in the plane of two features.

Draw the points first: the other functions fill the view that they find, and
match a classifier's features by name to the columns of a pandas frame.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from numpy.typing import ArrayLike

from linmod import geometry, palette
from linmod.arrays import Floats
from linmod.language import tr
from linmod.linear import Linear
from linmod.losses import sigmoid
from linmod.multiclass import CONTESTED, UNCLAIMED
from linmod.plots import columns
from linmod.plots.classes import (
    ClassStyle,
    class_names,
    class_styles,
    classes_of,
)
from linmod.plots.theme import verbatim

TINT = 0.16
_GRID = 400
# The widths, in heights, of a view that is usable at one scale.
_NARROWEST, _WIDEST = 1 / 3, 5


def points(
    X: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
    *,
    names: Sequence[str] | None = None,
    box: geometry.Box | None = None,
    equal: bool | None = None,
    size: float = 30,
    classes: ArrayLike | None = None,
) -> None:
    """Scatter X (N, 2), with a colour and a marker for each label in y.

    Parameters
    ----------
    names : sequence of str, optional
        The legend's names for the classes, in sorted order. If y lacks
        some, label k takes ``names[k]``, unless ``classes`` says otherwise.
    box : (left, right, bottom, top), optional
        The view; by default it fits the points.
    equal : bool, optional
        Whether both axes have one scale, so that angles are true. By default
        they do, unless the view would be over 5 times as wide as it is tall,
        or over 3 times as tall as it is wide.
    size : float
        The area of a marker.
    classes : array, optional
        All the labels, where y lacks some.

    Examples
    --------
    >>> points([[0, 0], [1, 1]], ["no", "yes"])
    """
    ax = ax or plt.gca()
    X = columns.aligned(X, ax)
    features = list(getattr(X, "columns", ()))
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.shape != (len(y), 2):
        raise ValueError(
            tr(
                "A plane needs X of shape ({n_labels}, 2), a row for each "
                "label, not {found}.",
                n_labels=len(y),
                found=X.shape,
            )
        )
    labels = y if classes is None else np.union1d(classes, y)
    named = {} if names is None else class_names(labels, names)
    for style in class_styles(labels):
        drawn = ax.scatter(
            X[y == style.label, 0],
            X[y == style.label, 1],
            # A triangle or a cross fills less of its square than a disc.
            s=size if style.marker in "osD" else 1.5 * size,
            color=style.color,
            marker=style.marker,
            edgecolors="white",
            linewidths=size / 60,
            label=verbatim(named.get(style.label, style.name)),
            zorder=3,
        )
        columns.remember(drawn, features)
    xlabel, ylabel = list(map(verbatim, features)) or ("$x_1$", "$x_2$")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid(False)
    ax.margins(0.07)
    if box is not None:
        ax.axis(box)
    if equal is None:
        equal = _NARROWEST <= 1 / ax.get_data_ratio() <= _WIDEST
    ax.set_aspect("equal" if equal else "auto")


def boundary(classifier: Any, ax: Axes | None = None, **style: Any) -> None:
    """Draw the decision boundary; ``style`` sets the line's properties.

    >>> boundary(Linear(np.array([1.0, -1.0])), linestyle="--")
    """
    ax = ax or plt.gca()
    box, classifier = _view(ax), _as_linear(classifier, ax)
    if isinstance(classifier, Linear) and np.ndim(classifier.w) == 1:
        pieces = [geometry.boundary(classifier, box)]
    else:
        pieces = _inner_edges(classifier, ax)
    gap = np.full((1, 2), np.nan)
    line = np.concatenate([gap, *(np.r_[piece, gap] for piece in pieces)])
    (drawn,) = ax.plot(*line.T, color=palette.INK, linewidth=1.6, zorder=2.5)
    drawn.set(**style)


def regions(classifier: Any, ax: Axes | None = None) -> None:
    """Tint each class's decision region, and draw the boundary.

    The regions of this package's linear models are exact; any other
    classifier is asked for its prediction on a fine grid.

    >>> regions(Linear(np.array([[1.0, 0, -1], [0, 1, 0]])))
    """
    ax = ax or plt.gca()
    box, styles = _view(ax), class_styles(classes_of(classifier))
    if isinstance(classifier := _as_linear(classifier, ax), Linear):
        polygons = geometry.regions(classifier, box)
        for style, polygon in zip(styles, polygons, strict=True):
            ax.fill(*polygon.T, color=style.color, alpha=TINT, linewidth=0)
    else:
        x1, x2, labels = _on_grid(classifier, classifier.predict, ax)
        for style in styles:
            tint = [to_rgba(style.color, TINT)]
            ax.contourf(x1, x2, labels == style.label, [0.5, 2], colors=tint)
    boundary(classifier, ax, linewidth=1.2)


def decision(
    classifier: Any,
    X: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
    *,
    title: str = "",
    **options: Any,
) -> None:
    """Draw the data over the regions; ``options`` go to :func:`points`.

    >>> decision(Linear(np.ones(2), -1.0), [[0, 0], [1, 1]], [-1, 1])
    """
    ax = ax or plt.gca()
    points(X, y, ax, classes=classes_of(classifier), **options)
    regions(classifier, ax)
    ax.set_title(title)


def ambiguous_regions(
    lines: Linear,
    rule: Callable[[Floats], Any],
    ax: Axes | None = None,
    *,
    votes: bool = False,
) -> None:
    """Draw exactly the regions of a rule that counts the signs of scores.

    Parameters
    ----------
    lines : Linear
        The binary classifiers, one in each column.
    rule : function
        Maps points (N, 2) to a class index, ``UNCLAIMED`` or ``CONTESTED``.
    votes : bool
        Whether the lines are duels, so that ``CONTESTED`` means cyclic votes.

    Examples
    --------
    >>> from linmod.multiclass import claims
    >>> model = Linear(np.eye(2), -0.5)
    >>> ambiguous_regions(model, lambda X: claims(model.decision_function(X)))
    """
    ax = ax or plt.gca()
    cells = geometry.cells(lines, _view(ax))
    verdicts = rule(np.array([cell.mean(axis=0) for cell in cells]))
    ambiguous: dict[int, dict[str, Any]] = {
        UNCLAIMED: {
            "facecolor": palette.UNCLAIMED_COLOR,
            "hatch": "...",
            "label": tr("unclaimed"),
        },
        CONTESTED: {
            "facecolor": to_rgba(palette.CONTESTED_COLOR, 0.3),
            "hatch": "xxx" if votes else "///",
            "label": tr("Cyclic votes").lower() if votes else tr("contested"),
        },
    }
    for cell, verdict in zip(cells, verdicts, strict=True):
        look = ambiguous.get(verdict) or {
            "facecolor": to_rgba(ClassStyle(verdict, "", verdict).color, TINT)
        }
        ax.fill(*cell.T, edgecolor=palette.MUTED, linewidth=0.7, **look)


def probability(classifier: Any, ax: Axes | None = None) -> Any:
    """Shade the positive class's probability; return a colour bar's input.

    The classifier must have two classes. A `Linear`'s score is taken as the
    log-odds; any other classifier needs ``predict_proba``.

    >>> _ = plt.colorbar(probability(Linear(np.array([4.0, 0.0]), -2.0)))
    """
    ax = ax or plt.gca()
    styles = class_styles(classes_of(classifier))
    if len(styles) != 2:
        raise ValueError(
            tr(
                "probability shades 2 classes, not {count}. Use regions for "
                "any number.",
                count=len(styles),
            )
        )

    def positive(X: Floats) -> Floats:
        if isinstance(classifier, Linear):
            s = classifier.decision_function(X)
            return sigmoid(s if s.ndim == 1 else s[:, 1] - s[:, 0])
        return classifier.predict_proba(X)[:, 1]

    negative_color, positive_color = (style.color for style in styles)
    shades = LinearSegmentedColormap.from_list(
        "", [negative_color, "white", positive_color]
    )
    grid = _on_grid(classifier, positive, ax)
    return ax.contourf(*grid, np.arange(11) / 10, cmap=shades, alpha=0.45)


def arrow(
    start: ArrayLike,
    end: ArrayLike,
    ax: Axes | None = None,
    *,
    text: str = "",
    color: str = palette.INK,
) -> None:
    """Draw a vector from ``start`` to ``end``, with ``text`` past its tip.

    >>> arrow([0, 0], [0.5, 0.5], text="$w$")
    """
    ax = ax or plt.gca()
    start, end = columns.aligned(start, ax), columns.aligned(end, ax)
    step = np.asarray(end) - np.asarray(start)
    tail, tip = tuple(np.asarray(start)), tuple(np.asarray(end))
    look = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "linewidth": 1.8}
    ax.annotate("", tip, tail, arrowprops=look | {"color": color}, zorder=5)
    ax.annotate(
        text,
        tip,
        tuple(12 * step / (np.linalg.norm(step) or 1)),
        textcoords="offset points",
        color=color,
        fontsize=13,
        ha="center",
        va="center",
        zorder=5,
    )


def highlight(X: ArrayLike, ax: Axes | None = None, label: str = "") -> None:
    """Ring one point (2,) or several (N, 2).

    >>> highlight([0.5, 0.5])
    """
    ax = ax or plt.gca()
    x1, x2 = np.asarray(columns.aligned(X, ax)).reshape(-1, 2).T
    ax.scatter(
        x1,
        x2,
        s=150,
        facecolors="none",
        edgecolors=palette.INK,
        linewidths=1.2,
        label=label,
        zorder=4,
    )


def _as_linear(classifier: Any, ax: Axes) -> Any:
    """Unwrap our own estimators; others' ``coef_`` can mean other things."""
    ours = type(classifier).__module__.startswith("linmod.estimators")
    if not (ours and hasattr(classifier, "coef_")):
        return classifier
    # Not at the top: scikit-learn takes longer to load than all the rest.
    base = import_module("linmod.estimators.base")
    # Through the class, since OneVsAll has coef_ but does not inherit this.
    model = base.LinearClassifier._model(classifier)
    if not np.isfinite(model.b).all():  # a stream has not yet shown a class
        return classifier
    return Linear(model.w[columns.feature_order(classifier, ax)], model.b)


def _view(ax: Axes) -> geometry.Box:
    """Freeze the view, so that filling it does not widen it."""
    box = ax.axis()
    ax.axis(box)
    return box


def _on_grid(
    classifier: Any, function: Callable[[Any], Any], ax: Axes
) -> tuple[Floats, Floats, Any]:
    box = _view(ax)
    x1, x2 = np.meshgrid(
        np.linspace(*box[:2], _GRID), np.linspace(*box[2:], _GRID)
    )
    X = np.c_[x1.ravel(), x2.ravel()][:, columns.feature_order(classifier, ax)]
    if hasattr(classifier, "feature_names_in_"):
        X = pd.DataFrame(X, columns=classifier.feature_names_in_)
    return x1, x2, np.reshape(function(X), x1.shape)


def _inner_edges(classifier: Any, ax: Axes) -> list[Any]:
    if not isinstance(classifier, Linear):
        x1, x2, labels = _on_grid(classifier, classifier.predict, ax)
        return [
            line
            for label in np.unique(labels)[1:]
            for line in contour_generator(x1, x2, labels == label).lines(0.5)
        ]
    # Each inner edge is a side of two regions; the box's sides are not.
    box = _view(ax)
    frame, edges = np.reshape(box, (2, 2)).T, {}
    for region in geometry.regions(classifier, box):
        for edge in np.stack([region, np.roll(region, -1, axis=0)], axis=1):
            if not (edge[:, None] == frame).all(axis=0).any():
                edges[frozenset(map(tuple, edge.round(9)))] = edge
    return list(edges.values())

"""Which named feature each axis of a plane shows."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from linmod.language import tr

# By the points rather than their axes, so that clearing the axes forgets.
_COLUMNS: WeakKeyDictionary[Artist, list[Any]] = WeakKeyDictionary()


def remember(points: Artist, columns: list[Any]) -> None:
    """Record the names of the features that these points show, if any."""
    _COLUMNS[points] = columns


def shown(ax: Axes) -> list[Any]:
    """Return the names of the features on ``ax``; none for an array."""
    return next(filter(None, map(_COLUMNS.get, ax.collections)), [])


def aligned(X: Any, ax: Axes) -> Any:
    """Put a frame, or one of its rows, in the order that ``ax`` shows."""
    if isinstance(X, pd.DataFrame | pd.Series):
        names, columns = list(X.keys()), shown(ax)
        if names != columns and names == columns[::-1]:
            return X[columns]
    return X


def feature_order(classifier: Any, ax: Axes) -> list[int]:
    """Return the axis, 0 or 1, of each feature of the classifier.

    Features are matched by name where the points and the classifier both
    have names, and otherwise by position.
    """
    if (count := getattr(classifier, "n_features_in_", 2)) != 2:
        raise ValueError(
            tr(
                "A plane needs a classifier of 2 features, not {count}.",
                count=count,
            )
        )
    fitted = np.asarray(getattr(classifier, "feature_names_in_", [])).tolist()
    columns = shown(ax)
    named = any(isinstance(name, str) for name in columns)
    if not (fitted and named) or fitted == columns:
        return [0, 1]
    if fitted == columns[::-1]:
        return [1, 0]
    raise ValueError(
        tr(
            "The points show the columns {columns}, but the classifier was "
            "fitted on {fitted}.",
            columns=columns,
            fitted=fitted,
        )
    )

"""The strip between the scores -1 and +1, without matplotlib."""

from linmod import geometry, palette
from linmod.arrays import Floats
from linmod.linear import Linear
from linmod.plots.svg import Panel


def edges(model: Linear) -> tuple[Linear, Linear]:
    """Return the lines s = -1 and s = +1, each positive on the strip."""
    return Linear(model.w, model.b + 1), Linear(-model.w, 1 - model.b)


def polygon(model: Linear, box: geometry.Box) -> Floats:
    """Return the vertices (V, 2) of the strip's part within the box.

    >>> import numpy as np
    >>> strip = polygon(Linear(np.array([2.0, 0.0])), (-3, 3, 0, 1))
    >>> float(geometry.area(strip))
    1.0
    """
    lower, upper = edges(model)
    return geometry.clip(geometry.clip(geometry.rectangle(box), lower), upper)


def marks(panel: Panel, model: Linear) -> str:
    """Draw the strip in grey, with the boundary along its middle."""
    grey = panel.polygon(polygon(model, panel.box), palette.MUTED, 0.22)
    return grey + panel.boundary(model)

"""Tell a minimum of the cross-entropy from a slope that never ends.

If a hyperplane separates some examples and harms none, the error levels
off, yet each of Newton's steps still adds about 1 to their leads. Near a
true minimum the steps vanish instead. Weights here are augmented.
"""

import numpy as np

from linmod.algebra import typical_size
from linmod.arrays import Floats, Labels
from linmod.linear import Linear

# Beyond this lead, an example's error and its slope are exactly zero.
DECISIVE_LEAD = 750.0


def leads(X: Floats, y: Labels, w: Floats) -> Floats:
    """Return by how much each example's own class outscores each rival.

    >>> leads(np.ones((1, 1)), np.array([1]), np.array([[0, 0, 0], [1, 5, 2]]))
    array([[4., 0., 3.]])
    """
    s = Linear.from_augmented(w).decision_function(X)
    if s.ndim == 1:
        return (y * s)[:, None]
    return s[np.arange(len(s)), y, None] - s


def is_settled(lead: Floats, growth: Floats) -> bool:
    """Say whether a step adds little to every lead that still matters."""
    return not np.any((growth > 0.25) & (lead <= DECISIVE_LEAD))


def widens(X: Floats, y: Labels, step: Floats) -> bool:
    """Say whether the step narrows no lead, and so could go on for ever.

    X must be centred on its medians. A loss counts as rounding if it is a
    billionth of the step's length times the row's, in typical deviations.
    """
    unit = typical_size(X)
    length = np.abs(step.T * np.append(1, unit)).max()
    rounding = 1e-9 * length * (1 + np.abs(X / unit).max(axis=1))
    return bool(np.all(leads(X, y, step) >= -rounding[:, None]))

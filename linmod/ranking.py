"""Judge scores s as a ranking of examples with labels y of +1 or -1.

An example is *flagged* when its score is above the threshold.
"""

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.arrays import Floats
from linmod.language import tr


def precision(s: ArrayLike, y: ArrayLike, threshold: float = 0.0) -> float:
    """Return the share of the flagged that are positive; NaN if none is."""
    s, y = _checked(s, y)
    flagged = s > threshold
    return float(np.mean(y[flagged] == 1)) if flagged.any() else np.nan


def recall(s: ArrayLike, y: ArrayLike, threshold: float = 0.0) -> float:
    """Return the share of the positives that are flagged."""
    s, y = _checked(s, y, needs=(1,))
    return float(np.mean(s[y == 1] > threshold))


def roc_curve(s: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Return the false and true positive rates, and their thresholds."""
    s, y = _checked(s, y, needs=(1, -1))
    # Tied scores pass a threshold together, which makes a slanted step.
    thresholds = np.append(np.unique(s)[::-1], -np.inf)
    fpr = share_above(s[y == -1], thresholds)
    tpr = share_above(s[y == 1], thresholds)
    return fpr, tpr, thresholds


def auc(s: ArrayLike, y: ArrayLike) -> float:
    """Return the area under the ROC curve, as a sum of trapezoids."""
    fpr, tpr, _ = roc_curve(s, y)
    return float(np.sum(np.diff(fpr) * (tpr[:-1] + tpr[1:]) / 2))


def share_above(s: Floats, thresholds: Floats) -> Floats:
    """Return the share of the scores s that lie above each threshold.

    >>> share_above(np.array([3.0, 1.0, 2.0, 2.0]), np.array([2.0, 1.0]))
    array([0.25, 0.75])
    """
    return 1 - np.searchsorted(np.sort(s), thresholds, "right") / len(s)


def f1(s: ArrayLike, y: ArrayLike, threshold: float = 0.0) -> float:
    """Return the harmonic mean of `precision` and `recall`, or 0 if no hit.

    >>> s, y = [2.0, 1.0, 1.0, -1.0], [1, 1, -1, -1]
    >>> round(precision(s, y), 3), recall(s, y), f1(s, y), auc(s, y)
    (0.667, 1.0, 0.8, 0.875)
    """
    p, r = precision(s, y, threshold), recall(s, y, threshold)
    return 2 * p * r / (p + r) if r else 0.0


def precision_recall_curve(
    s: ArrayLike, y: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """Return precision and recall, at each threshold that flags something.

    The thresholds come third, falling as in `roc_curve`.

    >>> precision_recall_curve([2.0, 1.0], [1, -1])
    (array([1. , 0.5]), array([1., 1.]), array([  1., -inf]))
    """
    s, y = _checked(s, y, needs=(1, -1))
    fpr, tpr, thresholds = (part[1:] for part in roc_curve(s, y))
    hits, false_alarms = tpr * np.sum(y == 1), fpr * np.sum(y == -1)
    return hits / (hits + false_alarms), tpr, thresholds


def average_precision(s: ArrayLike, y: ArrayLike) -> float:
    """Return the mean precision at the moments when a positive is flagged.

    >>> average_precision([4.0, 3.0, 2.0, 1.0], [1, -1, -1, 1])
    0.75
    """
    p, r, _ = precision_recall_curve(s, y)
    return float(p @ np.diff(r, prepend=0))


def _checked(
    s: ArrayLike, y: ArrayLike, needs: tuple[int, ...] = ()
) -> tuple[Floats, Floats]:
    s, y = inputs.real_array("s", s), inputs.signs(y)
    if s.ndim != 1 or s.shape != y.shape:
        raise ValueError(
            tr(
                "s and y must both have shape (N,), a score and a label for "
                "each example, not {s} and {found}",
                s=s.shape,
                found=y.shape,
            )
        )
    inputs.check_finite("s", s)
    for label in needs:
        if label not in y:
            raise ValueError(
                tr("y has no example with the label {label:+}", label=label)
            )
    return s, y

"""Fisher's discriminant: the directions that best separate the classes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.algebra import ROUNDING, well_conditioned
from linmod.arrays import Floats
from linmod.fisher_axes import NO_CORRELATION, Axes, find_axes, shrunk
from linmod.language import tr
from linmod.language.relayed import retelling
from linmod.linear import Linear
from linmod.scatter import ClassStatistics, class_statistics


def direction(X: ArrayLike, y: ArrayLike, *, shrinkage: float = 0.0) -> Floats:
    r"""Return the unit vector :math:`w \propto S_W^{-1} (m_2 - m_1)`.

    It maximises the `criterion`, and points towards the second of two
    classes. The arguments are those of `discriminant`.
    """
    stats = _statistics(X, y, two_classes=True)
    m1, m2 = stats.means
    w = solve_within(stats, m2 - m1, shrinkage)
    if stats.counts.sum() * w @ (m2 - m1) < NO_CORRELATION**2:
        raise ValueError("the class means are equal: no direction is best")
    return w / np.linalg.norm(w)


def gaussian_rule(
    stats: ClassStatistics,
    priors: Floats,
    solve: Callable[[Floats], Floats],
) -> Linear:
    r"""Return the K scores of `discriminant`; ``solve`` divides by S_W."""
    m = stats.mean
    offsets = (stats.means - m).T * (priors > 0)
    w = stats.degrees_of_freedom * solve(offsets)
    with np.errstate(divide="ignore"):  # a class not yet seen has prior 0
        b = np.log(priors) - m @ w - (offsets * w).sum(axis=0) / 2
    return Linear(w, b)


# Not a decorator, which the chapter's listing would show.
direction = retelling(direction)


def solve_within(
    stats: ClassStatistics, differences: Floats, shrinkage: float = 0.0
) -> Floats:
    r"""Multiply differences (d,) or (d, M) of means by :math:`S_W^{-1}`.

    Where :math:`S_W` has no inverse, Fisher's axes stand in for it.

    >>> stats = class_statistics([[0], [2], [5], [9]], [0, 0, 1, 1])
    >>> solve_within(stats, stats.means[1] - stats.means[0]).round(9)
    array([0.6])
    """
    R, ridge = shrunk(stats, shrinkage)
    if stats.n_rows > len(differences):
        S_W = R.T @ R + ridge * np.eye(len(differences))
        if _invertible(S_W, stats):
            return np.asarray(np.linalg.solve(S_W, differences), float)
    return solve_by_axes(stats, find_axes(stats, shrinkage), differences)


def solve_by_axes(
    stats: ClassStatistics, found: Axes, differences: Floats
) -> Floats:
    r"""Do `solve_within`, given the axes A.

    On differences of means, :math:`A A^\top` acts as
    :math:`(N - K) S_W^{-1}`.
    """
    A = found.scalings
    return A @ (A.T @ differences) / stats.degrees_of_freedom


def criterion(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> float | Floats:
    r"""Measure how well the direction w separates two classes.

    .. math:: J(w) = \frac{(w^\top (m_2 - m_1))^2}{w^\top S_W w}

    J is 0 if the projected means coincide, and otherwise infinite if the
    projected classes have no spread.

    Parameters
    ----------
    w : array of shape (d,), or (d, M) for M directions at once
    X : array of shape (N, d)
    y : array of shape (N,), with labels ±1, or 0 and 1

    Examples
    --------
    >>> round(criterion([1.0], [[0], [2], [5], [9]], [0, 0, 1, 1]), 9)
    3.6
    """
    stats = _statistics(X, y, two_classes=True)
    w, d = inputs.real_array("w", w), stats.means.shape[1]
    if w.ndim not in (1, 2) or len(w) != d:
        raise ValueError(
            tr("w must have shape ({d},) or ({d}, M): {w}", d=d, w=w.shape)
        )
    inputs.check_finite("w", w)
    gap = (stats.means[1] - stats.means[0]) @ w
    spread = np.sum((stats.within_root @ w) ** 2, axis=0)
    with np.errstate(divide="ignore"):
        J = gap**2 / np.where(gap == 0, 1.0, spread)
    return J if w.ndim == 2 else float(J)


def axes(X: ArrayLike, y: ArrayLike, *, shrinkage: float = 0.0) -> Axes:
    r"""Solve :math:`S_B w = \lambda S_W w` for Fisher's axes.

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,), with labels ±1 or 0..K-1
    shrinkage : float, as for `discriminant`

    Examples
    --------
    >>> found = axes([[0], [2], [4], [6], [8], [10]], [0, 0, 1, 1, 2, 2])
    >>> found.eigenvalues.round(3), found.transform([[5], [7]]).round(3)[1]
    (array([10.667]), array([1.414]))
    """
    return find_axes(_statistics(X, y), shrinkage)


def discriminant(
    X: ArrayLike,
    y: ArrayLike,
    *,
    shrinkage: float = 0.0,
    priors: ArrayLike | None = None,
) -> Linear:
    r"""Classify as if the classes were Gaussians with one covariance.

    With :math:`\Sigma = S_W / (N - K)` and the mean m of all the data,

    .. math:: s_k(x) = (m_k - m)^\top \Sigma^{-1}
              \left(x - \frac{m_k + m}{2}\right) + \ln \pi_k.

    The softmax of these scores is the posterior probability. For labels
    ±1 the model has one score, the log-odds :math:`s_2 - s_1`.

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,), with labels ±1 or 0..K-1
    shrinkage : float between 0 and 1
        :math:`\gamma`, which replaces :math:`S_W` with
        :math:`(1 - \gamma) S_W + \gamma \operatorname{tr}(S_W) I / d`.
    priors : array of shape (K,), optional
        The probabilities :math:`\pi_k`; by default :math:`N_k / N`.

    Examples
    --------
    >>> model = discriminant([[0], [2], [4], [6]], [-1, -1, 1, 1])
    >>> print(model.w.round(9), round(model.b, 9))
    [2.] -6.0
    """
    stats = _statistics(X, y)
    solve = partial(solve_within, stats, shrinkage=shrinkage)
    model = gaussian_rule(stats, class_priors(stats, priors), solve)
    return log_odds(model) if np.min(y) < 0 else model


def log_odds(model: Linear) -> Linear:
    """Turn the scores of two classes into one, the second minus the first.

    >>> log_odds(Linear(np.array([[1.0, 4.0]]), np.array([2.0, 1.0])))
    Linear(w=array([3.]), b=-1.0)
    """
    return Linear(
        model.w[:, 1] - model.w[:, 0], float(model.b[1] - model.b[0])
    )


def class_priors(stats: ClassStatistics, priors: ArrayLike | None) -> Floats:
    """Check the given priors (K,), or return the classes' frequencies.

    A class with no example has no mean to score by, so its prior is 0.

    >>> stats = class_statistics([[0], [1], [2], [3]], [0, 1, 1, 1])
    >>> class_priors(stats, None)
    array([0.25, 0.75])
    """
    if priors is None:
        return stats.counts / stats.counts.sum()
    priors = inputs.real_array("priors", priors)
    if (
        priors.shape != stats.counts.shape
        or not (priors > 0).all()
        or abs(priors.sum() - 1) > 1e-6
    ):
        raise ValueError(
            tr(
                "priors must be {count} positive numbers, one for each "
                "class, that sum to 1, not {priors}",
                count=len(stats.counts),
                priors=priors.tolist(),
            )
        )
    priors = priors * (stats.counts > 0)
    return priors / priors.sum()


def _invertible(S_W: Floats, stats: ClassStatistics) -> bool:
    """Tell whether S_W stands clear of rounding, and of zero beside S_B."""
    offsets = stats.means - stats.mean
    floor = 1e-6 * offsets**2 + (ROUNDING * stats.means) ** 2
    return well_conditioned(S_W, stats.counts @ floor + inputs.TINY**2)


def _statistics(
    X: ArrayLike, y: ArrayLike, *, two_classes: bool = False
) -> ClassStatistics:
    stats = class_statistics(X, y)
    inputs.check_every_class(stats.counts)
    if two_classes and len(stats.counts) != 2:
        raise ValueError(
            tr(
                "y must have two classes, not {count}; see `axes`",
                count=len(stats.counts),
            )
        )
    return stats

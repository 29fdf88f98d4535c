"""Least squares: fit the scores to targets that stand for the classes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.algebra import ROUNDING, centre, column_lengths
from linmod.arrays import Floats
from linmod.linear import Linear


def regress(
    X: Floats, T: Floats, v: Floats, alpha: float, fit_intercept: bool
) -> Linear:
    """Fit the targets T, with the weight v for each row."""
    x_mean, X = centre(X, v, fit_intercept)
    t_mean, T = centre(T, v, fit_intercept)
    removed = np.sqrt(v.sum()) * np.abs(x_mean)  # to judge rounding by
    W = shortest_solution(X, T, alpha, removed)
    return Linear(W, b=t_mean - x_mean @ W)


def pseudoinverse_solution(
    X: Floats, T: Floats, alpha: float, noise: Floats
) -> Floats:
    r"""Return :math:`X^\dagger T`; with a penalty, the ridge solution."""
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    stretched = sigma > np.linalg.norm(Vt * noise, axis=1)
    U, sigma, V = U[:, stretched], sigma[stretched], Vt[stretched].T
    undo = sigma / (sigma**2 + alpha)  # 1 / sigma without a penalty
    return (V * undo) @ (U.T @ T)


def least_squares(
    X: ArrayLike,
    targets: ArrayLike,
    *,
    alpha: float = 0.0,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
) -> Linear:
    r"""Find the scores that are closest to the targets.

    .. math:: \min_{W, b} \sum_n v_n \|W^\top x_n + b - t_n\|^2
              + \alpha \|W\|^2

    If the minimiser is not unique, this is the pseudoinverse solution on
    standardised features, with weight 0 on a constant column.

    Parameters
    ----------
    X : array of shape (N, d)
    targets : array of shape (N,) or (N, K)
        Any real numbers: labels ±1, say, or `one_hot` rows.
    alpha : float
        The ridge penalty, which spares the intercept.
    fit_intercept : bool
        If false, b = 0.
    sample_weight : array of shape (N,), optional
        The weights v.

    Examples
    --------
    >>> model = least_squares([[0], [1], [2], [3]], [-1, -1, 1, 1])
    >>> print(model.w.round(9), round(model.b, 9))
    [0.8] -1.2
    """
    X, T = inputs.regression_data(X, targets)
    inputs.check_number("alpha", alpha)
    inputs.check_choice("fit_intercept", fit_intercept, (True, False))
    X, T, v = inputs.weighted_rows(X, T, sample_weight)
    v = np.ones(len(X)) if v is None else v
    return regress(X, T, v, alpha, fit_intercept)


def shortest_solution(
    X: Floats,
    T: Floats,
    alpha: float,
    removed: Floats,
    solve: Callable[..., Floats] = pseudoinverse_solution,
) -> Floats:
    r"""Minimise :math:`\|XW - T\|^2 + \alpha \|W\|^2`.

    Where many W do so, the result is the shortest once the columns of X are
    scaled to length 1, so it does not depend on their units. ``removed`` (d,)
    is the length that centring took from each column: its rounding error is
    still in X, and must not be fitted.

    >>> X, T = np.array([[1.0, 1.0], [2.0, 2.0]]), np.array([2.0, 4.0])
    >>> shortest_solution(X, T, 0.0, np.zeros(2)).round(9)
    array([1., 1.])
    """
    length = column_lengths(X)
    if not alpha:
        inputs.check_no_underflow(X, length)
    noise = ROUNDING * (length + removed)
    varies = length > noise
    unit = 1.0 if alpha else length[varies]  # a penalty needs the true units
    X, noise = X[:, varies] / unit, noise[varies] / unit
    W = np.zeros((len(length), *T.shape[1:]))
    W[varies] = (solve(X, T, alpha, noise).T / unit).T
    return W


def one_hot(y: ArrayLike, n_classes: int | None = None) -> Floats:
    r"""Turn labels 0..K-1 (N,) into targets :math:`t_{nk} = [y_n = k]`.

    >>> one_hot([2, 0])
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    y, K = inputs.class_indices(y, n_classes)
    return np.eye(K)[y]

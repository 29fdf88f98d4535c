"""The growth function of the perceptron, and the VC bound."""

import math
from itertools import combinations, product
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import augment

MAX_CANDIDATES = 200_000
_FLAT = 1e-9


def growth_function(N: int, d: int) -> int:
    r"""Return how many ways hyperplanes can label N points in d dimensions.

    Cover's formula, :math:`m(N) = 2 \sum_{i=0}^{d} \binom{N-1}{i}`, is
    exact for points in general position and a bound for all others.

    >>> [growth_function(N, 2) for N in range(1, 7)]
    [2, 4, 8, 14, 22, 32]
    """
    N, d = _count("N", N), _count("d", d)
    return 2 * sum(math.comb(N - 1, i) for i in range(min(d, N - 1) + 1))


def dichotomies(X: ArrayLike) -> Ints:
    """List each labelling of the rows of X that a hyperplane gives.

    Parameters
    ----------
    X : array of shape (N, d)
        Any points, in general position or not.

    Returns
    -------
    array of shape (M, N)
        One labelling by +1 and -1 in each row, in lexicographic order.

    Examples
    --------
    >>> len(dichotomies([[0, 0], [0, 1], [1, 0], [1, 1]]))
    14
    """
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError(tr("X must be a finite array of shape (N, d)."))
    N, d = X.shape
    dimension = min(d, N - 1)
    if math.comb(N, dimension) * 2 ** (dimension + 1) > MAX_CANDIDATES:
        raise ValueError(
            tr(
                "Listing the dichotomies of {N} points in {d} dimensions "
                "passes the limit of {limit:,} candidate labellings. "
                "growth_function(N, d) counts them without listing them.",
                N=N,
                d=d,
                limit=MAX_CANDIDATES,
            )
        )
    spread = np.ptp(X, axis=0)
    scaled = (X - X[0]) / np.where(spread > 0, spread, 1.0)
    return np.array(sorted(_sign_patterns(augment(scaled))))


def _sign_patterns(points: Floats) -> set[tuple[int, ...]]:
    # Any separating plane can be turned until it rests on rank - 1 points.
    # A nudge then labels the points on it: the same problem, one rank lower.
    _, singular, basis = np.linalg.svd(points, full_matrices=False)
    rank = int(np.sum(singular > _FLAT))
    if rank == len(points):
        return set(product((-1, 1), repeat=rank))
    if rank == 1:
        return {(-1,) * len(points), (1,) * len(points)}
    points = points @ basis[:rank].T
    patterns, planes = set(), set()
    for support in combinations(points, rank - 1):
        _, singular, basis = np.linalg.svd(np.array(support))
        side = points @ basis[-1]
        on_plane = np.abs(side) <= _FLAT
        if singular[-1] <= _FLAT or on_plane.tobytes() in planes:
            continue
        planes.add(on_plane.tobytes())
        labels = np.where(side > 0, 1, -1)
        for nudge in _sign_patterns(points[on_plane]):
            labels[on_plane] = nudge
            patterns |= {tuple(labels.tolist()), tuple((-labels).tolist())}
    return patterns


def vc_bound(N: ArrayLike, d_vc: int, delta: float = 0.05) -> Floats:
    r"""Return the VC bound on :math:`|E_{out} - E_{in}|`.

    It holds with probability :math:`1 - \delta`, and uses the polynomial
    bound on the growth function:

    .. math:: \Omega = \sqrt{\frac{8}{N}
              \ln\frac{4\,((2N)^{d_{VC}} + 1)}{\delta}}

    Parameters
    ----------
    N : number or array
        The number of examples; the result has the same shape.
    d_vc : int
        The VC dimension, d + 1 for a perceptron on d features.
    delta : float
        The probability with which the bound may fail.

    Examples
    --------
    >>> vc_bound([1000, 10**9], d_vc=3, delta=0.1).round(4)
    array([0.4604, 0.0007])
    """
    N = np.asarray(N, dtype=float)
    if not np.all(np.isfinite(N) & (N >= 1)):
        raise ValueError(tr("N must be finite and at least 1."))
    if not 0 < delta < 1:
        raise ValueError(
            tr("delta must lie between 0 and 1, not {delta}.", delta=delta)
        )
    log_growth = np.logaddexp(_count("d_vc", d_vc) * np.log(2 * N), 0.0)
    return np.sqrt(8 / N * (np.log(4 / delta) + log_growth))


def sample_complexity(d_vc: int, epsilon: float, delta: float = 0.05) -> int:
    r"""Return the least N for which :func:`vc_bound` is at most epsilon.

    It is the fixed point of :math:`N \mapsto N\,\Omega(N)^2/\epsilon^2`.

    >>> sample_complexity(d_vc=3, epsilon=0.1, delta=0.1)
    29300
    """
    if not 0 < epsilon <= 1:
        raise ValueError(
            tr("epsilon must lie in (0, 1], not {epsilon}.", epsilon=epsilon)
        )
    N, needed = 0, 1
    while needed > N:
        N = needed
        needed = math.ceil(N * (vc_bound(N, d_vc, delta) / epsilon) ** 2)
    return N


def _count(name: str, value: float) -> int:
    if not (isinstance(value, Real) and value >= 1 and value % 1 == 0):
        raise ValueError(
            tr(
                "{name} must be a whole number from 1, not {value}.",
                name=name,
                value=value,
            )
        )
    return int(value)

"""Generators of ``X`` (N, d) and ``y`` (N,), the same for the same seed.

Two-class generators label with +1 and -1, the others with 0 to K - 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear, Seed, sign

Sample = tuple[Floats, Ints]


def target(d: int = 2) -> Linear:
    """Return the hyperplane, with unit normal, that labels `separable`.

    >>> target().w.round(3)
    array([0.447, 0.894])
    """
    w = np.arange(1.0, d + 1)
    return Linear(w / np.linalg.norm(w), -0.15)


def separable(
    n: int = 100,
    *,
    d: int = 2,
    margin: float = 0.05,
    flip: float = 0.0,
    seed: Seed = 0,
) -> Sample:
    """Draw n points uniformly from the cube [-1, 1]^d, labelled by `target`.

    No point lies within ``margin`` of the target. Each label is then
    flipped with probability ``flip``, so that the best possible
    out-of-sample error is ``flip``.

    >>> X, y = separable(50)
    >>> target().error(X, y)
    0.0
    """
    if not (0 <= margin < 1 and 0 <= flip <= 1):
        raise ValueError(tr("margin must lie in [0, 1), and flip in [0, 1]."))
    rng, truth = np.random.default_rng(seed), target(d)
    X = np.empty((0, d))
    while len(X) < n:
        drawn = rng.uniform(-1, 1, (n, d))
        X = np.r_[X, drawn[np.abs(truth.decision_function(drawn)) > margin]]
    y = truth.predict(X[:n])
    return X[:n], np.where(rng.random(n) < flip, -y, y)


def gaussians(
    means: ArrayLike,
    n: ArrayLike = 50,
    *,
    covariance: ArrayLike = 1.0,
    seed: Seed = 0,
) -> Sample:
    r"""Draw class k from :math:`\mathcal N(m_k, \Sigma_k)`, in random order.

    Parameters
    ----------
    means : array of shape (K, d)
    n : int or array of shape (K,)
        The number of points in each class.
    covariance : float, or array of shape (d, d) or (K, d, d)
        A number stands for that multiple of the identity.

    Examples
    --------
    >>> X, y = gaussians([[0, 0], [4, 0], [0, 4]], n=[5, 10, 15])
    >>> X.shape, np.bincount(y).tolist()
    ((30, 2), [5, 10, 15])
    """
    rng, means = np.random.default_rng(seed), np.asarray(means, dtype=float)
    K, d = means.shape
    y = rng.permutation(np.repeat(np.arange(K), np.asarray(n)))
    if np.ndim(covariance) == 0:
        covariance = np.asarray(covariance) * np.eye(d)
    # Cholesky factors are unique, so every machine draws the same points.
    factors = np.linalg.cholesky(np.asarray(covariance, dtype=float))
    X = rng.standard_normal((len(y), d))
    for k, factor in enumerate(np.broadcast_to(factors, (K, d, d))):
        X[y == k] = X[y == k] @ factor.T + means[k]
    return X, y


def two_gaussians(
    n: int = 100, *, d: int = 2, distance: float = 2.0, seed: Seed = 0
) -> Sample:
    r"""Draw n independent examples from two unit Gaussians.

    Each label is +1 or -1 with equal chance, and the class means are
    :math:`\pm` ``distance / 2`` along the diagonal. The best possible
    error is :math:`\Phi(-\text{distance}/2)`.

    >>> two_gaussians(10, d=3)[0].shape
    (10, 3)
    """
    rng = np.random.default_rng(seed)
    y = sign(rng.standard_normal(n))
    shift = distance / 2 / np.sqrt(d)
    return rng.standard_normal((n, d)) + shift * y[:, None], y


def ring(
    n_classes: int = 4, n: int = 40, *, spread: float = 0.7, seed: Seed = 0
) -> Sample:
    """Draw n points a class round centres on a circle of radius 3.

    >>> ring(5, 10)[0].shape
    (50, 2)
    """
    centres = 3 * _directions(n_classes)
    return gaussians(centres, n, covariance=spread**2, seed=seed)


def cyclic_votes(n: int = 40, *, seed: Seed = 0) -> Sample:
    """Draw three long classes in a pinwheel, whose pairwise votes cycle.

    >>> cyclic_votes(10)[0].shape
    (30, 2)
    """
    shapes = [_ellipse(90 + 120 * k + 50, 1.1, 0.25) for k in range(3)]
    return gaussians(2.2 * _directions(3), n, covariance=shapes, seed=seed)


def masking(n: ArrayLike = 50, *, seed: Seed = 0) -> Sample:
    """Draw three classes in a row; least squares loses the middle one.

    >>> masking(10)[0].shape
    (30, 2)
    """
    centres = [[-2.5, -2.5], [0.0, 0.0], [2.5, 2.5]]
    return gaussians(centres, n, covariance=0.3, seed=seed)


def outliers(
    n: int = 40, n_outliers: int = 12, *, distance: float = 8.0, seed: Seed = 0
) -> Sample:
    """Draw two classes of n, then extra +1 points far on the correct side.

    The extra points are the last rows, and ``distance`` moves only them.

    >>> outliers(10, 3)[1][-3:].tolist()
    [1, 1, 1]
    """
    rng, centre = np.random.default_rng(seed), np.array([0.9, -0.9])
    shape = _ellipse(45, 1.1, 0.55)
    X, y = gaussians([-centre, centre], n, covariance=shape, seed=rng)
    far = centre + distance * np.array([0.96, -0.28])
    extra = far + 0.4 * rng.standard_normal((n_outliers, 2))
    return np.r_[X, extra], np.r_[2 * y - 1, np.ones(n_outliers, dtype=int)]


def tilted(n: ArrayLike = 80, *, seed: Seed = 0) -> Sample:
    """Draw two long classes that lean across the line between their means.

    >>> tilted([10, 30])[0].shape
    (40, 2)
    """
    shape = _ellipse(40, 1.6, 0.35)
    X, y = gaussians([[-1.2, 0], [1.2, 0]], n, covariance=shape, seed=seed)
    return X, 2 * y - 1


def circles(n: int = 200, *, noise: float = 0.15, seed: Seed = 0) -> Sample:
    """Draw n points near radius 1 (label -1) or radius 2 (label +1).

    >>> circles(10)[0].shape
    (10, 2)
    """
    rng = np.random.default_rng(seed)
    y, turn = sign(rng.standard_normal(n)), rng.uniform(0, 2 * np.pi, n)
    radius = 1.5 + y / 2 + noise * rng.standard_normal(n)
    return radius[:, None] * np.c_[np.cos(turn), np.sin(turn)], y


def _directions(count: int) -> Floats:
    turn = np.pi / 2 + 2 * np.pi * np.arange(count) / count
    return np.c_[np.cos(turn), np.sin(turn)]


def _ellipse(degrees: float, long: float, short: float) -> Floats:
    axis = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return short**2 * np.eye(2) + (long**2 - short**2) * np.outer(axis, axis)

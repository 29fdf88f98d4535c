"""What the problems of several chapters use."""

import numpy as np
from numpy.random import Generator

from linmod import geometry
from linmod.arrays import Floats, Ints
from linmod.least_squares import one_hot
from linmod.linear import Linear

_FAR = 1000.0
PLANE = (-_FAR, _FAR, -_FAR, _FAR)


def model_with(w: Ints | Floats) -> Linear:
    """Return the model of these augmented weights, which may be integers."""
    return Linear.from_augmented(w.astype(float))


def zero_of(line: Linear) -> float:
    """Return the value of the only feature at which the score is zero."""
    return float(geometry.project(line, [0])[0])


def stretches(
    model: Linear, left: float = -_FAR, right: float = _FAR
) -> list[Floats]:
    """Return the ends of each class's region on one feature, if it has one."""
    flat = Linear(np.vstack([model.w, np.zeros_like(model.w)]), model.b)
    return [
        np.sort(strip[:, 0])[[0, -1]] if len(strip) else np.empty(0)
        for strip in geometry.regions(flat, (left, right, 0, 1))
    ]


def examples_with(
    counts: Ints, means: Ints | Floats, S_W: Ints | Floats
) -> tuple[Floats, Ints]:
    """Make examples with these statistics, for the library to fit."""
    K, d = means.shape
    y = np.repeat(np.arange(K), counts)
    # Past the first K, these orthonormal columns sum to 0 in every class.
    Q = np.linalg.qr(one_hot(y), mode="complete")[0][:, K : K + d]
    return means[y] + Q @ np.linalg.cholesky(S_W).T, y


def leaning_matrix(rng: Generator, low: int, high: int) -> Ints:
    """Draw a scatter or covariance of two clearly correlated features."""
    a, c = rng.integers(low, high + 1, 2)
    b = round(rng.choice([-1, 1]) * rng.uniform(0.4, 0.7) * np.sqrt(a * c))
    return np.array([[a, b], [b, c]])

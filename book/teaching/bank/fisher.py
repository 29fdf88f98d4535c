"""Chapter 9: the discriminant, shrinkage, the axes, and least squares."""

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import examples_with, leaning_matrix
from linmod import fisher, geometry
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares
from linmod.scatter import class_statistics


def published_covariances(
    counts: Ints, means: Ints, cov_1: Ints, cov_2: Ints
) -> Values:
    S_W = (counts[0] - 1.0) * cov_1 + (counts[1] - 1.0) * cov_2
    X, y = examples_with(counts, means, S_W)
    return {
        "S_W": S_W,
        "direction": fisher.direction(X, y),
        "threshold": geometry.offset(fisher.discriminant(X, 2 * y - 1)),
    }


def _draw_covariances(rng: Generator) -> Values | None:
    counts = rng.permutation([rng.integers(4, 8), rng.integers(13, 22)])
    means = rng.integers(-3, 5, (2, 2))
    cov_1, cov_2 = leaning_matrix(rng, 2, 6), leaning_matrix(rng, 2, 6)
    delta = means[1] - means[0]
    if cov_1[0, 1] * cov_2[0, 1] > 0 or not delta.all() or delta @ delta < 8:
        return None
    return {"counts": counts, "means": means, "cov_1": cov_1, "cov_2": cov_2}


def shrunk_to_one_feature(S_W: Ints, delta: Ints, gamma: float) -> Values:
    means = np.outer([0.0, 1.0], delta)
    X, y = examples_with(np.array([3, 3]), means, S_W)
    best, shrunk = (fisher.direction(X, y, shrinkage=g) for g in (0, gamma))
    return {
        "direction": shrunk,
        "kept": fisher.criterion(shrunk, X, y) / fisher.criterion(best, X, y),
        "gamma_zero": _gamma_zero(S_W, delta),
    }


def _gamma_zero(S_W: Ints, delta: Ints) -> float:
    plain, rounded = _second_weights(S_W, delta)
    return plain / (plain - rounded)


def _second_weights(S_W: Ints, delta: Ints) -> tuple[float, float]:
    """Return the second weight times the determinant, at gamma = 0 and 1.

    That product is affine in gamma.
    """
    plain = S_W[0, 0] * delta[1] - S_W[0, 1] * delta[0]
    return float(plain), float(np.trace(S_W) / 2 * delta[1])


def _draw_shrinkage(rng: Generator) -> Values | None:
    S_W = leaning_matrix(rng, 5, 30)
    delta = rng.choice([-1, 1], 2) * rng.integers([3, 1], [10, 4])
    plain, rounded = _second_weights(S_W, delta)
    if plain / rounded > -0.15:
        return None
    gamma = rng.choice([0.4, 0.6, 0.7, 0.8])
    if abs(gamma - _gamma_zero(S_W, delta)) < 0.1:
        return None
    return {"S_W": S_W, "delta": delta, "gamma": gamma}


def axes_from_total_scatter(counts: Ints, means: Ints, S_T: Ints) -> Values:
    S_W = S_T - _between(counts, means)
    found = fisher.axes(*examples_with(counts, means, S_W))
    w = found.scalings[:, 0]
    return {
        "S_W": S_W,
        "eigenvalues": found.eigenvalues,
        "first_axis": w / np.linalg.norm(w) * np.sign(w[0]),
    }


def _between(counts: Ints, means: Ints) -> Floats:
    return class_statistics(means, [0, 1, 2], sample_weight=counts).between


def _draw_total_scatter(rng: Generator) -> Values | None:
    counts = rng.permutation(rng.choice([[2, 3, 5], [2, 4, 4], [3, 3, 4]]))
    means = rng.integers(-2, 4, (3, 2))
    S_B = _between(counts, means)
    S_T = S_B.round().astype(int) + leaning_matrix(rng, 6, 16)
    values, vectors = np.linalg.eig(np.linalg.solve(S_T - S_B, S_B))
    low, high = np.sort(values.real)
    if low < 0.2 or high < 2 * low or np.abs(vectors).min() < 0.15:
        return None
    return {"counts": counts, "means": means, "S_T": S_T}


def fisher_from_a_regression(counts: Ints, means: Ints, w: Floats) -> Values:
    z_means, nu = means @ w, counts.prod() / counts.sum()
    gap = z_means[1] - z_means[0]
    # The one scatter at which regressing on the projections has the slope 1.
    scatter = np.array([[nu * gap * (2 - gap)]])
    z, y = examples_with(counts, z_means[:, None], scatter)
    lda = fisher.discriminant(z, 2 * y - 1)
    return {
        "b_squares": least_squares(z, 2 * y - 1).b,
        "J_best": fisher.criterion([1.0], z, y),
        "log_odds": np.append(lda.b, lda.w * w),
    }


def _draw_regression(rng: Generator) -> Values | None:
    counts = rng.permutation([rng.integers(3, 6), rng.integers(9, 16)])
    means, w = rng.integers(-3, 5, (2, 2)), rng.integers(-45, 46, 2) / 100
    gap = (means[1] - means[0]) @ w
    if not 1.1 <= gap <= 1.7 or np.abs(w).min() < 0.05:
        return None
    return {"counts": counts, "means": means, "w": w}


PROBLEMS = [
    Problem(published_covariances, _draw_covariances),
    Problem(shrunk_to_one_feature, _draw_shrinkage),
    Problem(axes_from_total_scatter, _draw_total_scatter),
    Problem(fisher_from_a_regression, _draw_regression),
]

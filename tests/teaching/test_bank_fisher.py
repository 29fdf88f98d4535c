"""Chapter 9's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def unit(w):
    return on_paper(w / np.sqrt(w @ w))


def gaussian_threshold(counts, z_means, scatter):
    variance = on_paper(scatter / (sum(counts) - 2))
    shift = variance / (z_means[1] - z_means[0])
    return z_means.mean() + shift * on_paper(np.log(counts[0] / counts[1]))


def published_covariances(counts, means, cov_1, cov_2):
    S_W = (counts[0] - 1) * cov_1 + (counts[1] - 1) * cov_2
    w = unit(np.linalg.solve(S_W, means[1] - means[0]))
    threshold = gaussian_threshold(counts, means @ w, w @ S_W @ w)
    return {"S_W": S_W, "direction": w, "threshold": threshold}


def shrunk_to_one_feature(S_W, delta, gamma):
    def shrunk(gamma):
        return (1 - gamma) * S_W + gamma * np.trace(S_W) / 2 * np.eye(2)

    w = unit(np.linalg.solve(shrunk(gamma), delta))
    J = on_paper((w @ delta) ** 2 / (w @ S_W @ w))
    grid = np.linspace(0, 1, 2001)
    second = np.linalg.solve(shrunk(grid[:, None, None]), delta)[:, 1]
    (change,) = np.flatnonzero(np.diff(second > 0))
    return {
        "direction": w,
        "kept": J / on_paper(delta @ np.linalg.solve(S_W, delta)),
        "gamma_zero": grid[change],
    }


def axes_from_total_scatter(counts, means, S_T):
    offsets = means - counts @ means / sum(counts)
    B = on_paper(offsets.T * counts @ offsets)
    W = S_T - B
    mixed = B[0, 0] * W[1, 1] + B[1, 1] * W[0, 0] - 2 * B[0, 1] * W[0, 1]
    roots = np.roots([np.linalg.det(W), -mixed, np.linalg.det(B)])
    values = on_paper(np.sort(roots)[::-1])
    p, q = max(B - values[0] * W, key=np.linalg.norm)
    axis = unit(np.array([1, -p / q]))
    return {"S_W": W, "eigenvalues": values, "first_axis": axis}


def fisher_from_a_regression(counts, means, w):
    N, z_means = sum(counts), means @ w
    nu, gap = on_paper(np.prod(counts) / N), z_means[1] - z_means[0]
    kappa = on_paper(nu * (2 - gap))
    v = on_paper((N - 2) * w / kappa)
    J = on_paper(gap / kappa)
    c = gaussian_threshold(counts, means @ v, (N - 2) ** 2 * gap / kappa)
    return {
        "b_squares": (counts[1] - counts[0] - counts @ z_means) / N,
        "J_best": J,
        "log_odds": [-c, *v],
    }


BY_HAND = [
    published_covariances,
    shrunk_to_one_feature,
    axes_from_total_scatter,
    fisher_from_a_regression,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("09-fisher", by_hand)

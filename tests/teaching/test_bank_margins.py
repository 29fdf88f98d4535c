"""Chapter 13's problems, solved from their text and without the library."""

from itertools import combinations

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def two_logged_steps(log, eta, N):
    assert log[2, 0] == log[1, 0], "the second step only shrinks"
    shrink = on_paper(log[2, 2] / log[1, 2])
    y = (log[1, 0] - log[0, 0]) / eta
    x = on_paper((log[1, 1:] - shrink * log[0, 1:]) / (eta * y))
    return {
        "alpha": (1 - shrink) * N / eta,
        "x": x,
        "hinges": np.maximum(0, 1 - y * (log[:2] @ [1, *x])),
    }


def widest(X, y):
    """The strip runs along a pair of examples, or squarely between a pair."""
    steps = np.array([p - q for p, q in combinations(X, 2)])
    normals = np.r_[steps, steps[:, ::-1] * [1, -1]]
    models = []
    for w in np.r_[normals, -normals]:
        low, high = max(X[y == -1] @ w), min(X[y == 1] @ w)
        if low < high:
            models.append(np.r_[-low - high, 2 * w] / (high - low))
    return on_paper(min(models, key=lambda w: w[1:] @ w[1:]))


def widest_without_one(X, y, left_out):
    whole = widest(X, y)
    rest = widest(np.delete(X, left_out, axis=0), np.delete(y, left_out))
    return {
        "w": whole,
        "margins": [1 / np.hypot(*w[1:]) for w in (whole, rest)],
        "held_out": rest @ [1, *X[left_out]],
    }


def scores_of_a_free_model(s_squared, power):
    q, s = (1 + s_squared) / 2, np.linspace(-3, 3, 6001)

    def expected(error):
        return q * error(s) + (1 - q) * error(-s)

    surrogates = [
        lambda ys: (1 - ys) ** 2,
        lambda ys: np.log(1 + np.exp(-ys)),
        lambda ys: np.maximum(0, 1 - ys),
    ]
    powered = expected(lambda ys: np.maximum(0, 1 - ys) ** power)
    return {
        "least": [expected(error).min() for error in surrogates],
        "r_flip": (1 - q) / q,
        "s_power": s[powered.argmin()],
    }


def best_width_of_a_strip(X, y, w, alpha):
    ys, squared_length = y * (w[0] + X @ w[1:]), w[1:] @ w[1:]
    assert sum(ys <= 0) == 1

    def L(c):
        hinges = np.maximum(0, 1 - np.multiply.outer(c, ys))
        return hinges.sum(axis=-1) + alpha / 2 * c**2 * squared_length

    factors = np.linspace(0, 3, 3001)
    return {
        "margin": min(ys) / on_paper(np.sqrt(squared_length)),
        "L": L(1),
        "factor": factors[L(factors).argmin()],
    }


BY_HAND = [
    two_logged_steps,
    widest_without_one,
    scores_of_a_free_model,
    best_width_of_a_strip,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("13-margins", by_hand)

"""Chapter 4's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def _theta(s):
    return on_paper(1 / (1 + np.exp(-s)))


def where_a_batch_lands(X, y, w, eta, B, share):
    X = np.c_[np.ones(len(X)), X]
    g = -(_theta(-y * (X @ w)) * y)[:, None] * X
    mean = on_paper(g.mean(axis=0))
    variance = on_paper(np.sum((g - mean) ** 2) / len(y))
    return {
        "w_mean": w - eta * mean,
        "spread": np.sqrt(eta**2 * variance / B),
        "B_needed": np.ceil(variance / on_paper(mean @ mean) / share**2),
    }


def step_read_backwards(w_before, w_after, t, gamma, x_next, y_next):
    step = on_paper(w_after - w_before)
    x, y = step / step[0], 1 if step[0] > 0 else -1
    eta = on_paper(abs(step[0]) / _theta(-y * (w_before @ x)))
    eta_0 = on_paper(eta * (1 + gamma * t))
    eta_next = on_paper(eta_0 / (1 + gamma * (t + 1)))
    signed = y_next * np.append(1, x_next)
    return {
        "x": x[1:],
        "eta_0": eta_0,
        "w_next": w_after + eta_next * _theta(-w_after @ signed) * signed,
    }


def rates_near_the_minimum(X, y, w_star, eta, B, excess):
    x = X.ravel()
    wrong = _theta(-y * w_star * x)
    h = on_paper(np.mean(wrong * (1 - wrong) * x**2))
    variance = on_paper(np.mean((wrong * x) ** 2))
    return {
        "eta_limit": 2 / h,
        "c_limit": np.sqrt(2 / (h * eta)),
        "eta_quiet": 4 * B * excess / variance,
    }


BY_HAND = [where_a_batch_lands, step_read_backwards, rates_near_the_minimum]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("04-sgd", by_hand)

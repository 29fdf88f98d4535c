"""Chapter 2's problems, solved from their text and without the library."""

from math import comb, erfc

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def tightest_squared_bound(s, y):
    c = on_paper((y @ s) / (s @ s))
    ys = on_paper(c * y * s)
    return {
        "c": c,
        "squared_bound": on_paper((ys - 1) ** 2).mean(),
        "entropy_bound": on_paper(np.log2(1 + np.exp(-ys))).mean(),
    }


def true_error_of_a_line(mu, w, b):
    def tail(z):
        return on_paper(erfc(on_paper(z) / np.sqrt(2)) / 2)

    def error(b):
        length = on_paper(np.sqrt(w @ w))
        return (tail((w @ mu + b) / length) + tail((w @ mu - b) / length)) / 2

    return {
        "error": error(b),
        "best_bias_error": min(map(error, np.linspace(-4, 4, 17))),
        "bayes_error": tail(np.sqrt(mu @ mu)),
    }


def features_within_a_guarantee(N, d, E_ce, E_sqr, delta, goal):
    each, fixed = on_paper(np.log([2 * N, 4 / delta]))
    omega = on_paper(np.sqrt(8 / N * ((d + 1) * each + fixed)))
    scaled = on_paper(E_ce / np.log(2))
    d_vc = (N / 8 * (goal - scaled) ** 2 - fixed) / each
    return {
        "logistic_limit": scaled + omega,
        "linear_limit": E_sqr + omega,
        "most_features": int(d_vc) - 1,
    }


def separable_by_luck(N, d, level):
    def cover(N, d):
        return 2 * sum(comb(N - 1, i) for i in range(d + 1))

    needed = 1
    while on_paper(cover(needed, d) / 2**needed) >= level:
        needed += 1
    return {
        "chance": cover(N, d) / 2**N,
        "undecided": cover(N, d - 1),
        "N_needed": needed,
    }


BY_HAND = [
    tightest_squared_bound,
    true_error_of_a_line,
    features_within_a_guarantee,
    separable_by_luck,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("02-error-bounds", by_hand)

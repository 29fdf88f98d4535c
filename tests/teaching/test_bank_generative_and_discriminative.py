"""Chapter 10's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def inherited_rule(chances, rule, prior):
    joint = chances * [[1 - prior], [prior]]
    q = on_paper(joint[1] / joint.sum(axis=0))
    differs = (q > 0.5) != (rule == 1)
    grid = np.linspace(0, 1, 2001)[:, None]
    healthy, ill = (1 - grid) * chances[0], grid * chances[1]
    agreeing = grid[((ill > healthy) == (rule == 1)).all(axis=1)]
    return {
        "excess": np.sum(joint.sum(axis=0) * abs(2 * q - 1) * differs),
        "priors": [agreeing.min(), agreeing.max()],
        "hardest": grid[np.minimum(healthy, ill).sum(axis=1).argmax(), 0],
    }


def classes_behind_a_score(w, b, mu_1, Sigma, x_1):
    mu_2 = mu_1 + Sigma @ w
    prior = on_paper(1 / (1 + np.exp(-b - w @ (mu_1 + mu_2) / 2)))
    squares = (x_1 - np.array([mu_1[0], mu_2[0]])) ** 2
    joint = np.exp(on_paper(-squares / (2 * Sigma[0, 0]))) * [1 - prior, prior]
    return {"mu_2": mu_2, "prior": prior, "posterior": joint[1] / sum(joint)}


def bells_for_waiting_times(tau, prior):
    def error(c):
        above = on_paper(np.exp(-c / tau))
        return (1 - prior) * above[0] + prior * (1 - above[1])

    odds, gap = (1 - prior) / prior, tau[1] - tau[0]
    bayes = on_paper(np.log(odds * tau[1] / tau[0])) * np.prod(tau) / gap
    variance = (1 - prior) * tau[0] ** 2 + prior * tau[1] ** 2
    lda = tau.mean() + on_paper(variance / gap) * on_paper(np.log(odds))
    return {
        "bayes_cut": bayes,
        "lda_cut": lda,
        "errors": [error(bayes), error(lda)],
    }


def circular_boundary(means, variances, prior):
    def log_ratio(x):
        squares = np.sum((x - means) ** 2, axis=1)
        first, second = -squares / (2 * variances) - np.log(variances)
        return on_paper(second - first)

    points = np.array([[0, 0], [1, 0], [-1, 0], [0, 1]])
    phi = np.c_[np.ones(4), points, np.sum(points**2, axis=1)]
    s = [log_ratio(x) + np.log(prior / (1 - prior)) for x in points]
    b, *w, bend = on_paper(np.linalg.solve(phi, s))
    centre = on_paper(-np.array(w) / (2 * bend))
    return {
        "weights": [b, *w, bend],
        "circle": [*centre, np.sqrt(centre @ centre - b / bend)],
        "ratio": np.exp(log_ratio(centre)),
    }


BY_HAND = [
    inherited_rule,
    classes_behind_a_score,
    bells_for_waiting_times,
    circular_boundary,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("10-generative-and-discriminative", by_hand)

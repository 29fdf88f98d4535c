"""Chapter 8's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def lost_biases(counts, means, w_0, w_1, x_new):
    mean = on_paper(counts @ means / sum(counts))
    b = on_paper(counts[:2] / sum(counts) - [w_0 @ mean, w_1 @ mean])
    s = b + [w_0 @ x_new, w_1 @ x_new]
    return {"biases": [*b, 1 - sum(b)], "scores": [*s, 1 - sum(s)]}


def redundant_column(w, c):
    old, flat = np.append(w, 0), np.append(c, -1)
    return {
        "w_without": old - on_paper(w[1] / c[1]) * flat,
        "w_shortest": old - on_paper(old @ flat / (flat @ flat)) * flat,
    }


def squeezed_middle(counts, means, squares):
    total = counts @ means
    left = [[sum(counts), total], [total, squares]]
    b, w = on_paper(np.linalg.solve(left, [counts, counts * means]))
    ends = [(b[k] - b[1]) / (w[1] - w[k]) for k in (0, 2)]
    assert w[0] < w[1] < w[2]
    assert ends[0] < ends[1]
    return {"W": [b, w], "interval": ends}


def runaway_example(negatives, positives, far):
    def threshold(x, y):
        mean = on_paper(x.mean())
        slope = on_paper((x - mean) @ y) / on_paper(np.sum((x - mean) ** 2))
        return mean - on_paper(y.mean()) / slope

    x, y = np.r_[negatives, positives], np.repeat([-1, 1], 3)
    # Measure from the leftmost positive, and ask that the bias be zero:
    # sum(z**2) sum(y) = sum(z) sum(z y), in which the square of u cancels.
    z = x - min(positives)
    u = (z @ z - sum(z) * (z @ y)) / (sum(z) + z @ y) + min(positives)
    assert u > max(x)
    assert threshold(np.append(x, u + 5), np.append(y, 1)) > min(positives)
    return {
        "before": threshold(x, y),
        "after": threshold(np.append(x, far), np.append(y, 1)),
        "critical": u,
    }


BY_HAND = [lost_biases, redundant_column, squeezed_middle, runaway_example]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("08-least-squares", by_hand)

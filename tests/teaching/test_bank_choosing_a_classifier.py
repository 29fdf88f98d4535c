"""Chapter 11's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def pipeline_in_plain_units(known, gaps, w):
    median = sorted(known)[2]
    column = np.append(known, np.full(gaps, median))
    mean, deviation = on_paper([np.mean(column), np.std(column)])
    slope = on_paper(w[1] / deviation)
    s = w[0] + w[3] + slope * (median - mean)
    return {
        "slope": slope,
        "cuts": mean - (w[0] + w[2:]) / slope,
        "p_gap": 1 / (1 + np.exp(-s)),
    }


def costs_of_trusting(stated, sizes, positives, miss, fee):
    flagged, negatives = stated > on_paper(1 / (1 + miss)), sizes - positives
    cheaper = np.minimum(miss * positives, negatives)
    return {
        "confusion": [
            [sum(truth[~flagged]), sum(truth[flagged])]
            for truth in (negatives, positives)
        ],
        "least_cost": sum(cheaper),
        "with_expert": sum(np.minimum(cheaper, fee * sizes)),
    }


def enough_evidence(N, wrong, promise):
    p, a = np.arange(N) / N, 4 / N
    upper = (p + a / 2 + np.sqrt(a * p * (1 - p) + a**2 / 4)) / (1 + a)
    both = np.arange(min(wrong) + 1)
    n_1, n_2 = wrong[0] - both, wrong[1] - both
    shown = abs(n_1 - n_2) > on_paper(2 * np.sqrt(n_1 + n_2))
    only = on_paper(wrong - np.prod(wrong) / N)
    return {
        "allowed": np.flatnonzero(on_paper(upper) <= promise).max(),
        "shared": both[shown].min(),
        "size": N * 4 * sum(only) / (only[0] - only[1]) ** 2,
    }


def penalty_by_three_folds(folds, alpha):
    y, numerators = np.array([-1, 1]), []
    for k in range(3):
        train = np.delete(folds, k, axis=0)
        z = on_paper((folds - train.mean()) / on_paper(train.std()))
        numerators.append(z[k] * np.sum(np.delete(z, k, axis=0) * y))
    numerators = on_paper(numerators)
    scores = on_paper(numerators / (4 + alpha))
    return {
        "scores": scores,
        "error": np.mean((scores - y) ** 2),
        "best_alpha": np.sum(numerators**2) / np.sum(numerators * y) - 4,
    }


BY_HAND = [
    pipeline_in_plain_units,
    costs_of_trusting,
    enough_evidence,
    penalty_by_three_folds,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("11-choosing-a-classifier", by_hand)

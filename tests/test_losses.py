import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from linmod import losses

SCORES = np.array([-5000, -40, -2.5, -1e-9, 0, 0.3, 40, 5000])
ERRORS = [
    losses.zero_one,
    losses.squared,
    losses.cross_entropy,
    losses.scaled_cross_entropy,
]


def test_errors_of_a_hand_worked_score():
    s, y = np.log(3), -1
    expected = [1, (np.log(3) + 1) ** 2, np.log(4), 2]
    assert_allclose([error(s, y) for error in ERRORS], expected)


def test_a_zero_score_predicts_the_negative_class():
    assert losses.zero_one(0.0, [1, -1]).tolist() == [1, 0]


def test_sigmoid_and_cross_entropy_match_scipy_in_the_tails():
    assert_allclose(losses.sigmoid(SCORES), special.expit(SCORES))
    assert_allclose(
        losses.cross_entropy(SCORES, -1), -special.log_expit(-SCORES)
    )


def test_softmax_matches_scipy_on_huge_scores():
    S = SCORES.reshape(4, 2)
    assert_allclose(losses.softmax(S), special.softmax(S, axis=1))
    assert_allclose(losses.log_softmax(S), special.log_softmax(S, axis=1))


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("y", [[0, 1], ["a", "b"], [1, np.nan]])
def test_other_labels_are_refused(error, y):
    with pytest.raises(ValueError, match=r"must be \+1 or -1"):
        error([0.5, 0.5], y)


def test_the_hinge_bounds_the_zero_one_error_and_ends_at_one():
    s = np.linspace(-3, 3, 25)
    for y in (-1, 1):
        assert np.all(losses.hinge(s, y) >= losses.zero_one(s, y))
        assert np.array_equal(losses.hinge(s, y) == 0, y * s >= 1)

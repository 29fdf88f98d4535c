import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from linmod import ranking

rng = np.random.default_rng(0)
y = rng.choice([-1, 1], 300, p=[0.8, 0.2])
SMOOTH = y / 2 + rng.normal(size=300)
scores = pytest.mark.parametrize(
    "s", [SMOOTH, SMOOTH.round(), 0 * SMOOTH], ids=["smooth", "ties", "equal"]
)


@scores
def test_the_curves_are_those_of_scikit_learn(s):
    expected = metrics.roc_curve(y, s, drop_intermediate=False)
    assert_allclose(ranking.roc_curve(s, y)[:2], expected[:2], atol=1e-15)
    p, r, _ = metrics.precision_recall_curve(y, s)
    found = ranking.precision_recall_curve(s, y)
    assert_allclose(found[:2], [p[-2::-1], r[-2::-1]], atol=1e-15)
    assert_allclose(
        ranking.average_precision(s, y), metrics.average_precision_score(y, s)
    )


@scores
def test_the_area_is_the_chance_of_ordering_a_pair_rightly(s):
    leads = s[y == 1, None] - s[y == -1]
    assert_allclose(ranking.auc(s, y), np.mean((np.sign(leads) + 1) / 2))


@scores
def test_each_threshold_gives_its_own_point(s):
    for p, r, t in zip(*ranking.precision_recall_curve(s, y), strict=True):
        assert_allclose(ranking.precision(s, y, t), p)
        assert_allclose(ranking.recall(s, y, t), r)
    flagged = np.where(s > -0.5, 1, -1)
    assert_allclose(ranking.f1(s, y, -0.5), metrics.f1_score(y, flagged))


def test_flagging_nothing_has_no_precision():
    assert np.isnan(ranking.precision(SMOOTH, y, 99))
    assert ranking.recall(SMOOTH, y, 99) == ranking.f1(SMOOTH, y, 99) == 0


@pytest.mark.parametrize(
    ("s", "y", "cause"),
    [
        ([0.2, 0.7], [0, 1], r"2 \* y - 1"),
        ([[0.8, 0.2], [0.3, 0.7]], [-1, 1], r"shape \(N,\)"),
        ([0.2, np.nan], [-1, 1], "NaN"),
        ([0.2, 0.7], [1, 1], "no example with the label -1"),
    ],
)
def test_slips_are_named(s, y, cause):
    with pytest.raises(ValueError, match=cause):
        ranking.auc(s, y)

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.linear_model import RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from linmod.least_squares import least_squares
from linmod.linear import Linear
from linmod.multiclass import (
    CONTESTED,
    Tournament,
    one_vs_all,
    one_vs_one,
    pairs,
    sides,
    standings,
    vote,
)

X, y = make_blobs(300, centers=6, cluster_std=4, random_state=0)
GRID = np.random.default_rng(0).uniform(-30, 30, (30_000, 2))


def test_one_vs_all_agrees_with_scikit_learn():
    peer = OneVsRestClassifier(RidgeClassifier(alpha=0)).fit(X, y)
    model = one_vs_all(least_squares, X, y)
    assert_allclose(model.decision_function(X), peer.decision_function(X))


def test_one_vs_one_agrees_with_scikit_learn_on_ties_too():
    peer = OneVsOneClassifier(RidgeClassifier(alpha=0)).fit(X, y)
    model = one_vs_one(least_squares, X, y)
    tied = model.hard_predict(GRID) == CONTESTED
    assert tied.any()
    assert_array_equal(model.predict(GRID), peer.predict(GRID))
    assert_array_equal(model.votes(GRID), peer.decision_function(GRID).round())
    assert_array_equal(
        model.hard_predict(GRID)[~tied], peer.predict(GRID)[~tied]
    )
    assert model.error(X, y) == pytest.approx(1 - peer.score(X, y))


def test_a_score_of_zero_votes_for_the_first_of_the_pair():
    assert vote(np.zeros((1, 3)), sides(3)).tolist() == [[2, 1, 0]]
    assert standings(np.zeros((1, 3)), sides(3)).tolist() == [[2, 1, 0]]


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
def test_scores_of_any_size_break_ties_and_never_outweigh_a_vote(scale):
    cycle, landslide = [-1, 4, -2], [-1e-3, -1e-3, -1e3]
    ranks = standings(scale * np.array([cycle, landslide]), sides(3))
    assert ranks.argmax(axis=1).tolist() == [2, 0]


def test_a_tournament_takes_one_point_or_a_mesh():
    model = Tournament(Linear(np.ones((1, 3)), np.zeros(3)), 3)
    assert model.predict([1.0]) == 2
    assert model.predict([[[1.0], [-1.0]]]).tolist() == [[2, 0]]


def test_too_many_pairs_are_refused():
    assert len(pairs(200)) == 19_900
    with pytest.raises(ValueError, match="20,100 classifiers.*limit is 200"):
        pairs(201)


@pytest.mark.parametrize("labels", [y[:, None], y + 1])
def test_a_tournament_refuses_labels_that_are_not_its_classes(labels):
    with pytest.raises(ValueError, match="y must"):
        one_vs_one(least_squares, X, y).error(X, labels)

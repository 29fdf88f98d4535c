"""Chapter 6's lab builds the library's tournament, and its text is true."""

import numpy as np
import pytest

from linmod import multiclass
from linmod.exercises import exercises
from linmod.least_squares import least_squares
from tests.exercises.test_lab_linear_models import showcase


def test_the_steps_make_the_librarys_tournament():
    steps = exercises()
    X, y, K = steps["fit_all_duels"].cases()[1]
    W = steps["fit_all_duels"].solution(X, y, K)
    model = multiclass.one_vs_one(least_squares, X[:, 1:], y)
    assert np.allclose(W, model.duels.augmented())
    new = np.c_[np.ones(500), np.random.default_rng(0).normal(size=(500, 3))]
    assert (model.hard_predict(new[:, 1:]) == multiclass.CONTESTED).any()
    votes = steps["vote_table"].solution(W, new, K)
    assert (votes == model.votes(new[:, 1:])).all()
    winners = steps["hold_tournament"].solution(W, new, K)
    assert (winners == model.predict(new[:, 1:])).all()


def test_the_tie_rule_shares_the_grey_triangle_among_three_classes():
    case, _, winners = showcase("hold_tournament")
    step = exercises()["vote_table"]
    votes = step.view(step.solution, *case)
    grey = votes.steps == multiclass.CONTESTED
    assert set(winners.steps[grey]) == {0, 1, 2}
    assert votes.wrong.any(), "no point of the picture needs the tie rule"


def by_normal_equations(X, y, first, second):
    A = np.r_[X[y == first], X[y == second]]
    pull = X[y == second].sum(axis=0) - X[y == first].sum(axis=0)
    return np.linalg.solve(A.T @ A, pull)


def by_nested_loops(X, y, K):
    pairs = [(j, k) for j in range(K) for k in range(j + 1, K)]
    return np.array([by_normal_equations(X, y, *pair) for pair in pairs]).T


def input_by_input(name):
    return lambda W, X, K: [exercises()[name].solution(s, K) for s in X @ W]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("fit_duel", by_normal_equations),
        ("fit_all_duels", by_nested_loops),
        ("vote_table", input_by_input("count_votes")),
        ("hold_tournament", input_by_input("tournament_winner")),
    ],
)
def test_another_right_answer_passes(name, answer):
    assert exercises()[name].grade(answer).status == "passed"

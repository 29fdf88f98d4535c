"""The benchmark may only compare with a peer that reaches our result."""

from dataclasses import replace

import pytest

from benchmarks.inputs import load
from benchmarks.jobs import JOBS, SKLEARN
from benchmarks.peers import fastest_settings
from linmod import LinearSVM, LogisticRegression

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)


@pytest.fixture
def race(monkeypatch):
    monkeypatch.setattr("benchmarks.jobs.find_spec", lambda name: None)
    X, y = load("iris", True, 150)
    contest = JOBS["logistic"].contest(X)
    lbfgs = [
        p for p in contest.peers if (p.library, p.name) == (SKLEARN, "lbfgs")
    ]
    return replace(contest, peers=lbfgs), X, y


def test_the_peer_gets_the_loosest_tolerance_that_agrees(race):
    contest, X, y = race
    (found,) = fastest_settings(contest, X, y)
    looser = replace(found, digits=found.digits - 1)
    ours = contest.ours.fit(X, y)
    assert contest.agree(ours, found.estimator().fit(X, y), X, y)
    assert not contest.agree(ours, looser.estimator().fit(X, y), X, y)


def test_a_peer_with_a_better_objective_is_an_error(race):
    contest, X, y = race
    hasty = replace(contest, ours=LogisticRegression(1.0, max_iter=1))
    with pytest.raises(AssertionError, match="reached"):
        fastest_settings(hasty, X, y)


def test_the_svms_peers_solve_the_same_problem():
    X, y = load("iris", True, 150)
    contest = JOBS["svm"].contest(X)
    svc = replace(contest, peers=contest.peers[:1])
    (found,) = fastest_settings(svc, X, y)
    assert found.agrees
    ours = contest.ours.fit(X, y)
    assert not contest.agree(ours, LinearSVM(1.5).fit(X, y), X, y)

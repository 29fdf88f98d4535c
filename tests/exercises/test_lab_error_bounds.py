"""Chapter 2's lab agrees with the library, and its text is true."""

from itertools import permutations

import numpy as np
import pytest

from linmod import bounds, losses
from linmod.exercises import exercises


def showcase(name):
    step = exercises()[name]
    case = step.cases()[-1]
    return case, step.solution(*case), step.view(step.solution, *case)


def test_the_errors_are_the_librarys_and_only_the_bounds_move():
    (w, X, y), errors, view = showcase("measure_errors")
    kinds = losses.zero_one, losses.squared, losses.scaled_cross_entropy
    assert np.allclose(errors, [f(X @ w, y).mean() for f in kinds])
    zero_one, squared, scaled = view.values
    assert np.ptp(zero_one) == 0
    assert (np.minimum(squared, scaled) > zero_one).all()
    assert 0 < squared.argmin() < len(squared) - 1
    assert (np.diff(scaled) < 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_labellings_are_the_librarys(seed):
    step = exercises()["list_labellings"]
    for (X,) in step.cases(seed):
        assert np.array_equal(step.solution(X), bounds.dichotomies(X[:, 1:]))
        assert len(step.solution(X)) == len(X) ** 2 - len(X) + 2


def test_the_fitted_lines_gap_falls_and_the_fixed_lines_is_near_zero():
    *_, view = showcase("gaps_on_noise")
    fitted, fixed = view.values
    assert fitted[0] == 0.5 and (np.diff(fitted) < 0).all()
    assert np.abs(fixed).max() < 0.1 < 0.2 < fitted[-1]
    assert (bounds.vc_bound(view.x, 3, 0.1) > 1).all()


def test_the_guesses_reach_the_sample_complexity():
    case, guesses, _ = showcase("guess_sample_size")
    needed = bounds.sample_complexity(*case[:3])
    assert guesses[-1] == pytest.approx(needed, abs=1)
    assert guesses[3] == pytest.approx(needed, rel=0.01)


def test_labellings_pass_in_any_order_and_container():
    def by_sorting(X):
        found = set()
        for p, q in permutations(X[:, 1:], 2):
            for turn in (-1e-6, 1e-6):
                along = q - p
                normal = np.array([-along[1], along[0]]) + turn * along
                ranks = np.argsort(np.argsort(X[:, 1:] @ normal))
                for cut in range(len(X) + 1):
                    found.add(tuple(np.where(ranks < cut, -1.0, 1.0)))
        return found

    step = exercises()["list_labellings"]
    assert step.grade(by_sorting).status == "passed"
    assert step.grade(lambda X: step.solution(X)[::-1]).status == "passed"


def test_gaps_from_inner_products_pass():
    def answer(X, Y):
        agreement = bounds.dichotomies(X[:, 1:]) @ Y.T
        return list(agreement.max(axis=0) / (2 * len(X)))

    assert exercises()["gaps_on_noise"].grade(answer).status == "passed"


def test_guesses_from_the_bound_itself_pass():
    def answer(d_vc, epsilon, delta, N, T):
        for _ in range(T + 1):
            yield N
            N = N * (bounds.vc_bound(N, d_vc, delta) / epsilon) ** 2

    assert exercises()["guess_sample_size"].grade(answer).status == "passed"

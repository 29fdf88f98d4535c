"""Chapter 8's lab builds the library's least squares, and its text is true."""

import numpy as np
import pytest

from linmod.exercises import exercises
from linmod.least_squares import least_squares, one_hot


def term_by_term(A, T, tolerance=1e-10):
    U, sigma, Vt = np.linalg.svd(A)
    return sum(
        np.outer(Vt[i], U[:, i] @ T) / s
        for i, s in enumerate(sigma)
        if s >= tolerance * sigma[0]
    )


def by_library(X, y, X_new, degree=1):
    def powers(X):
        return (X[..., None] ** np.arange(degree + 1)).reshape(len(X), -1)

    model = least_squares(powers(X), one_hot(y))
    return model.decision_function(powers(X_new)).tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("solve_by_svd", term_by_term),
        ("solve_by_svd", lambda A, T: np.linalg.lstsq(A, T, 1e-10)[0]),
        ("least_squares_scores", by_library),
        ("scores_with_powers", by_library),
    ],
)
def test_other_right_answers_pass(name, answer, seed):
    step = exercises()[name]
    assert step.grade(answer, step.cases(seed)).status == "passed"


def test_a_missing_tolerance_is_named_whatever_the_rounding():
    step = exercises()["solve_by_svd"]
    verdict = step.grade(lambda A, T: term_by_term(A, T, tolerance=0))
    assert verdict.message.endswith("below the tolerance.")


def test_classes_round_their_mean_are_separated():
    step = exercises()["solve_by_svd"]
    A, T = step.cases()[-1]
    assert ((A @ step.solution(A, T)).argmax(axis=1) == T.argmax(axis=1)).all()


def test_the_middle_class_is_masked_where_the_scores_cross():
    step = exercises()["least_squares_scores"]
    regions, curves = step.view(step.solution, *step.cases()[-1])
    assert regions.wrong[regions.y == 1].mean() > 0.5
    at_origin = curves.values[:, np.abs(curves.x).argmin()]
    assert np.allclose(at_origin, 1 / 3, atol=0.03)


def test_cubes_cure_what_lines_mask():
    step = exercises()["scores_with_powers"]
    *data, degree = step.cases()[-1]
    lines, cubes = (step.view(step.solution, *data, p)[0] for p in (1, degree))
    assert lines.wrong.mean() > 0.25 and cubes.wrong.mean() < 0.03

"""Chapter 7's lab builds the library's geometry, and its text is true."""

import numpy as np
import pytest

from linmod import geometry
from linmod.exercises import exercises
from linmod.exercises.solved import cut_polygon
from linmod.linear import Linear


def by_library(W, b, k, j, X):
    tie = Linear(W[:, k] - W[:, j], b[k] - b[j])
    return [geometry.signed_distance(tie, X), geometry.project(tie, X)]


def with_repeated_corners(P, w, b):
    corners = []
    for u, v in zip(np.roll(P, 1, axis=0), P, strict=True):
        s, t = u @ w + b, v @ w + b
        if (s >= 0) != (t >= 0):
            corners.append((s * v - t * u) / (s - t))
        if t >= 0:
            corners.append(v)
    return corners[::-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("highest_scoring", lambda W, b, X: list(Linear(W, b).predict(X))),
        ("project_on_tie", by_library),
        ("cut_polygon", lambda P, w, b: geometry.clip(P, Linear(w, b))),
        ("cut_polygon", with_repeated_corners),
        (
            "decision_region",
            lambda W, b, k, P: geometry.regions(Linear(W, b), (-4, 4) * 2)[k],
        ),
    ],
)
def test_other_right_answers_pass(name, answer, seed):
    step = exercises()[name]
    assert step.grade(answer, step.cases(seed)).status == "passed"


def test_corners_out_of_order_fail():
    def sorted_corners(*case):
        return sorted(cut_polygon(*case).tolist())

    assert exercises()["cut_polygon"].grade(sorted_corners).status == "failed"


def test_five_of_six_classes_share_the_last_map():
    step = exercises()["decision_region"]
    view = step.view(step.solution, *step.cases()[-1])
    areas = [geometry.area(piece) for piece in view.pieces]
    assert np.flatnonzero(areas).tolist() == [0, 1, 2, 3, 4]
    assert len(areas) == 6 and np.isclose(sum(areas), 64)

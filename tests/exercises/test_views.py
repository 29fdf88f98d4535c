"""The ready comparisons, on answers whose pictures are known."""

import re

import numpy as np
import pytest
from matplotlib.ticker import MaxNLocator

from linmod import datasets
from linmod.exercises import exercises
from linmod.exercises.grading import Exercise
from linmod.exercises.pictures import MAX_FRAMES, MAX_NUMBERS, compare
from linmod.exercises.views import Boundaries, Curves, Regions, Scatter
from linmod.plots.svg import Panel, _ticks

X, y = datasets.ring(3, 10)
W = np.array([X[y == k].mean(axis=0) for k in range(3)]).T
VIEWS = {
    "classes": lambda f, W: Boundaries(X, y, [np.r_[[[0, 0, 0]], f(W)]]),
    "regions": lambda f, W: Regions(X, y, lambda G: (G @ f(W)).argmax(1)),
    "plane": lambda f, W: Scatter(X @ f(W)[:, :2], y, lines=[f(W).T]),
    "line": lambda f, W: Scatter(X @ f(W)[:, 0], y),
    "log": lambda f, W: Curves({"a": 2 ** f(W)[0]}, "x", "y", log=True),
}


def shown(exercise, function):
    picture = compare(exercise, function, exercise.grade(function))[0]
    return picture, picture.frames[picture.start]


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_the_two_sides_agree_just_when_the_answers_do(view):
    exercise = Exercise(lambda W: W, lambda: [(W,)], view=view)
    picture, frame = shown(exercise, lambda W: W)
    assert frame.marks[1].startswith(frame.marks[0])
    assert 'class="controls" style="display:none"' in picture._repr_html_()
    for factor in -1, np.nan, -np.inf, -1e307:
        _, frame = shown(exercise, lambda W, c=factor: c * W)
        assert not frame.marks[1].startswith(frame.marks[0])
        assert "nothing" not in frame.caption
    assert "nothing" in shown(exercise, lambda W: "text")[1].caption


def test_a_million_steps_are_thinned_round_the_first_difference():
    def walk():
        return np.c_[np.arange(500), np.ones((500, 2))]

    def astray():
        return np.r_[walk()[:333], np.ones((10**6, 3))]

    exercise = Exercise(
        walk, lambda: [()], view=lambda f: Boundaries(X, np.sign(y - 0.5), f())
    )
    picture, frame = shown(exercise, astray)
    assert len(picture.frames) <= MAX_FRAMES
    assert frame.caption.startswith("Step 333: the first that differs.")
    assert "ended at step 499" in picture.frames[-1].caption
    assert "at index 333" in exercise.grade(astray).message


def test_a_failure_that_cannot_be_drawn_is_not_shown_as_a_pass():
    step = exercises()["train_pla"]
    _, frame = shown(step, lambda X, *rest: step.solution(X[:, :3], *rest))
    assert "not on every input" in frame.caption


def test_the_axes_make_room_for_a_wrong_curve_but_not_without_limit():
    exercise = Exercise(
        lambda: [1, 0], lambda: [()], view=lambda f: Curves({"a": f()}, "", "")
    )
    for last, lowest_top in (2, 2), (1e300, 4):
        picture, _ = shown(exercise, lambda end=last: [1, end])
        assert lowest_top < picture.panels[1][0].box[3] < 5


def test_grading_draws_nothing():
    exercise = Exercise(abs, lambda: [(1,)], view=lambda *_: 1 / 0)
    assert exercise.grade(abs).status == "passed"


def test_cells_are_joined_along_each_row():
    mark = Panel((0, 1, 0, 1)).cells([[1, 1, 0], [1, 0, 1]], "red")
    runs = re.findall(r"M(\d) (\d)H(\d)", mark)
    assert runs == [("0", "0", "2"), ("0", "1", "1"), ("2", "1", "3")]


def test_ticks_are_those_of_the_figures():
    ends = np.sort(np.random.default_rng(0).normal(size=(200, 2)) * 30)
    for low, high in [
        *ends,
        (0, 1),
        (-5, 5),
        (0, 0.5),
        (-0.25, 0.25),
        (0, 25),
    ]:
        values = MaxNLocator(5, steps=[1, 2, 5]).tick_values(low, high)
        inside = [v for v in values.round(10) if low <= v <= high]
        assert list(_ticks(None, low, high)) == inside


def test_no_view_is_given_an_answer_of_too_many_numbers():
    given = []

    def view(function):
        given.append(len(function()))
        return Curves({"a": [1, 2]}, "x", "y")

    row = np.zeros(MAX_NUMBERS // 100)
    exercise = Exercise(lambda: [row], lambda: [()], view=view)
    assert "nothing" not in shown(exercise, lambda: [row] * 100)[1].caption
    assert "nothing" in shown(exercise, lambda: [row] * 101)[1].caption
    assert given == [1, 100, 1]

"""What holds for every exercise."""

import re

import pytest

from linmod.exercises import check, grade
from linmod.exercises.registry import known
from linmod.language import set_language, tr
from tests.exercises.remembered import remembered

every_exercise = pytest.mark.parametrize("name", known())


@every_exercise
def test_the_solution_passes(name):
    assert grade(known()[name].solution).status == "passed"


@every_exercise
@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_slip_fails_with_its_own_advice(name, language):
    set_language(language)
    exercise = known()[name]
    assert len(exercise.slips) >= 3
    for advice, slip in exercise.slips.items():
        verdict = remembered(name).grade(slip)
        assert verdict.status == "failed", advice
        assert verdict.message.endswith(tr(advice))
        assert (language == "zh") == bool(re.search("期望", verdict.message))


@every_exercise
@pytest.mark.parametrize(
    "junk", [None, "text", 0, [], [[1], [2, 3]], object()]
)
def test_junk_fails_without_an_error(name, junk):
    assert remembered(name).grade(lambda *_: junk).status == "failed"


def test_a_failure_shows_input_expectation_and_answer(capsys):
    def pla_update(w, b, x, y):
        w += x
        return w, 7

    check(pla_update)
    assert capsys.readouterr().out.splitlines() == [
        "✗ pla_update: not right yet.",
        "Input:",
        "    w = [ 1., -1.]",
        "    b = 0.",
        "    x = [1., 2.]",
        "    y = 1",
        "Expected:",
        "    ([2., 1.], 1.)",
        "Your function gave:",
        "    ([2., 1.], 7)",
    ]


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda w, X, y: 1 / 0, "ZeroDivisionError"),
        (lambda w, X, y: None, "return missing"),
        (lambda w, X, y: y, r"shape should be \(2,\), not \(3,\)"),
    ],
)
def test_general_advice(answer, advice):
    verdict = known()["mean_gradient"].grade(answer)
    assert re.search(advice, verdict.message)


def test_a_renamed_function_is_explained():
    with pytest.raises(ValueError, match="Keep the name"):
        check(lambda: None)
    with pytest.raises(TypeError, match="the function itself"):
        check(3)


def test_an_array_in_place_of_a_number_is_explained():
    verdict = known()["mean_scaled_error"].grade(lambda *_: [1.0, 2.0])
    assert verdict.message.endswith("Return one number, not an array.")

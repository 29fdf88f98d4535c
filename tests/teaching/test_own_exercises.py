"""A teacher's exercises, in check and on their way into an assignment."""

import json
import re

import numpy as np
import pytest

from book.authoring import notebooks
from book.teaching import own
from linmod.exercises import Exercise, check, exercises, handout, load
from linmod.exercises.recorded import record, replay
from tests.teaching.examples import teachers_file

ADVICE = {"en": "never negative", "zh": "不会是负数"}


def hinge_error(w, X, y):
    return np.mean(1 - y * (X @ w))


@pytest.mark.parametrize("language", ADVICE)
def test_the_pages_example_runs(language, tmp_path, monkeypatch, capsys):
    teachers_file(tmp_path, language)
    monkeypatch.chdir(tmp_path)
    text = "".join(
        c.source for c in notebooks.read("teachers", language).cells
    )
    exec(re.findall(r"```python\n(.*?)```", text, re.S)[-1], {"np": np})
    assert ADVICE[language] in capsys.readouterr().out


@pytest.mark.parametrize("language", ADVICE)
def test_a_handout_gives_the_same_verdict_without_the_solution(
    language, tmp_path, capsys
):
    file = teachers_file(tmp_path, language)
    load(file)
    check(hinge_error)
    verdict = capsys.readouterr().out
    assignment = own.assignment(file)
    data = json.dumps(assignment.handout)
    assert "maximum" not in data + json.dumps(assignment.notebook)
    assert ("学号" in assignment.notebook.cells[0].source) == (
        language == "zh"
    )
    (tmp_path / "data.json").write_text(data, "ascii")
    handout.load_exercises(str(tmp_path / "data.json"))
    assert exercises()["hinge_error"].solution.__doc__ is None
    check(hinge_error)
    assert capsys.readouterr().out == verdict


def test_recording_keeps_types_and_shapes():
    case = (
        np.zeros((0, 2)),
        np.int32(3),
        [(1, "a", None)],
        np.inf,
        np.eye(2) > 0,
    )
    exercise = Exercise(lambda a, b, c, d, e: 0, lambda: [case])
    data = json.loads(json.dumps(record(exercise, [case])))
    assert repr(replay(data).cases()) == repr([case])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hinge_error", "train_pla", "train_pla is taken"),
        ("EXERCISES = [", "EXERCISES = 2 * [", "hinge_error is taken"),
        ("EXERCISES", "EXERCISE", "must set EXERCISES"),
        ("cases(seed=0)", "cases()", r"cases\(seed=0\) must return"),
        ("cases(seed=0)", "cases(seed)", r"cases\(seed=0\) must return"),
        ("cases, advice)", "cases, list(advice))", "advice as a dict"),
        ("[by_hand, ", "[by_hand[0], ", "list of tuples"),
        ("default_rng(seed)", "default_rng(1)", "other cases for another"),
        ("default_rng(seed)", "default_rng()", "the same cases"),
        ("return np.max", "np.max", "returns nothing"),
        (" * len(y)", "", "That is the sum.* passes"),
        ('    r"""Return', "    # ", "solution's docstring"),
        ('r"""Return the mean of $\\max', '"""$\\frac', "begin a docstring"),
        ("cases, advice)", "cases, advice, np.allclose)", "close or parallel"),
        (").mean()\n", ").mean() + 0j\n", "not complex128"),
        ("import numpy", 'LANGUAGE = "cn"\nimport numpy', "language must be"),
    ],
)
def test_a_fault_in_the_file_is_named(old, new, message, tmp_path):
    file = teachers_file(tmp_path, "en")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=message):
        own.assignment(file)


@pytest.mark.parametrize("name", ["week [3]", "en-01-lab", "01-homework"])
def test_the_files_name_must_suit_an_assignment(name, tmp_path):
    with pytest.raises(ValueError, match="names its assignment"):
        own.assignment(tmp_path / f"{name}.py")

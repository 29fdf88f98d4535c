"""The exercise runner of the browser, tried here without a browser."""

import json
import sys

import pytest

from book.site.runtime import exercise
from linmod.exercises import check
from linmod.exercises.printout import MAX_CHARACTERS, MAX_LINES

RIGHT = "from linmod.exercises.solved import pla_update\ncheck(pla_update)\n"


def run(source, language="en", name="pla_update"):
    return json.loads(json.dumps(exercise.run(source, language, name)))


def with_body(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def pla_update(w, b, x, y):\n{body}check(pla_update)"


def test_only_a_clean_pass_of_this_very_exercise_counts():
    assert run(RIGHT)["passed"] is True
    assert run("from linmod.exercises import check\n" + RIGHT)["passed"]
    assert not run(RIGHT + "1 / 0")["passed"]
    assert not run(RIGHT + with_body("return 0"))["passed"]
    other = run(RIGHT, name="mean_gradient")
    assert (other["passed"], other["status"]) == (False, "unchecked")
    assert "check(mean_gradient)" in other["text"]


def test_an_error_quotes_the_readers_line_and_none_of_ours():
    result = run("print('before')\nx = 1 / 0")
    assert (result["status"], result["printed"]) == ("error", "before")
    assert "line 2:\n    x = 1 / 0" in result["text"]
    assert "runtime" not in result["text"]


@pytest.mark.parametrize(
    ("language", "words"), [("en", "line 3"), ("zh", "第 3 行")]
)
def test_an_error_inside_numpy_names_the_readers_line(language, words):
    text = run(with_body("v = w", "np.linalg.inv(v)"), language)["text"]
    assert words in text and text.endswith("\n    np.linalg.inv(v)")


@pytest.mark.parametrize(
    "source", ["def f(:", "raise SystemExit", "check(1)", "x = '\0'"]
)
def test_any_failure_is_a_result(source):
    assert run(source)["status"] == "error"


def test_each_run_starts_from_nothing():
    assert run("x = 1")["status"] == "unchecked"
    assert "NameError" in run("x")["text"]


@pytest.mark.parametrize(
    ("source", "english", "chinese"),
    [
        ("import scipy", "JupyterLab", "只有 NumPy"),
        (with_body("import scipy"), "JupyterLab", "只有 NumPy"),
        ("def mine(): ...\ncheck(pla_update)", "Keep that name", "请保留"),
        ("def mine(): ...\ncheck(mine)", "Keep the name", "请保留"),
        (with_body("count_votes()"), "solved import count_votes", "另一个"),
        ("print（1)", "type ( in", "半角的 ("),
        ("x = 1，2", "type , in", "半角的 ,"),
        ("x = np。pi", "type . in", "半角的 ."),
        ("x = “a”", 'type " in', '半角的 "'),
        ("x = −1", "type - in", "半角的 -"),
        ("x =\u30001", "ordinary spaces", "全角空格"),
    ],
)
def test_usual_errors_get_advice(source, english, chinese, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert english in run(source, "en")["text"]
    assert chinese in run(source, "zh")["text"]


@pytest.mark.parametrize("flood", ["'x' * 10**5", "'x\\n' * 10**5", "w"])
def test_a_flood_of_output_is_cut_but_the_verdict_stays(flood, capsys):
    source = with_body(f"for _ in range(9): print({flood})")
    exec(source, {"check": check})
    in_notebook, _, verdict = capsys.readouterr().out.partition("✗")
    result = run(source)
    assert result["text"] == f"✗{verdict}".strip()
    for printed in in_notebook, result["printed"]:
        assert len(printed) < MAX_CHARACTERS + 100
        assert len(printed.splitlines()) <= MAX_LINES + 1
        assert printed.count("left out") == 1

"""The exercise runner of the browser, tried here without a browser."""

import pytest

from book.site.runtime.exercise import MAX_CHARACTERS, run


def test_an_error_quotes_the_readers_line_and_none_of_ours():
    result = run("print('before')\nx = 1 / 0", "en")
    assert result["status"] == "error"
    assert result["text"].startswith("before\n")
    assert "line 2" in result["text"] and "x = 1 / 0" in result["text"]
    assert "runtime" not in result["text"]


@pytest.mark.parametrize("source", ["def f(:", "raise SystemExit", "check(1)"])
def test_any_failure_is_a_result(source):
    assert run(source, "en")["status"] == "error"


def test_each_run_starts_from_nothing():
    assert run("x = 1", "en") == {"status": "unchecked", "text": ""}
    assert "NameError" in run("x", "en")["text"]


def test_a_flood_of_output_is_cut_but_the_verdict_stays():
    source = "def pla_update(*_): print('x' * 10**5)\ncheck(pla_update)"
    result = run(source, "zh")
    assert result["status"] == "failed"
    assert len(result["text"]) < MAX_CHARACTERS + 1000
    assert "✗ pla_update" in result["text"] and "输入" in result["text"]

"""A student who opens a module meets its algorithm, and little else runs."""

import ast
import inspect
import sys
from functools import partial
from pathlib import Path
from traceback import walk_stack

import numpy as np
import pytest

from linmod import (
    datasets,
    fisher,
    least_squares,
    logistic,
    multiclass,
    perceptron,
    ranking,
    scatter,
    sgd,
    svm,
    uncertainty,
)
from linmod.linear import Linear

PACKAGE = Path(logistic.__file__).parent
SCREEN = 56
X, y = datasets.two_gaussians(60)


def any_fit(X, y):
    return Linear(np.ones(X.shape[1]))


CALLS = {
    perceptron.pla_pass: partial(perceptron.pla, X, y, max_epochs=3),
    perceptron.pocket_steps: partial(perceptron.pocket, X, y, max_updates=9),
    logistic.descent_steps: partial(
        logistic.gradient_descent, X, y, max_iter=9
    ),
    logistic.newton_steps: partial(logistic.newton, X, y),
    sgd.sgd_pass: partial(sgd.sgd, X, y, max_epochs=1),
    least_squares.regress: partial(least_squares.least_squares, X, y),
    least_squares.pseudoinverse_solution: partial(
        least_squares.least_squares, X, y
    ),
    multiclass.one_vs_all: partial(multiclass.one_vs_all, any_fit, X, y > 0),
    multiclass.one_vs_one: partial(multiclass.one_vs_one, any_fit, X, y > 0),
    scatter.summarise: partial(scatter.class_statistics, X, y),
    fisher.direction: partial(fisher.direction, X, y),
    fisher.gaussian_rule: partial(fisher.discriminant, X, y),
    svm.rounded_hinge: partial(svm.svm, X, y),
    svm.sharpening_steps: partial(svm.svm, X, y),
    svm.newton_minimum: partial(svm.svm, X, y),
    uncertainty.standard_errors: partial(
        uncertainty.standard_errors, any_fit(X, y), X
    ),
    ranking.roc_curve: partial(ranking.auc, X[:, 0], y),
}
algorithms = pytest.mark.parametrize("algorithm", CALLS)


def lines_run(call):
    """Return the package's lines that a call runs, input checks aside."""
    seen = set()

    def trace(frame, event, _):
        path = Path(frame.f_code.co_filename)
        files = (f.f_code.co_filename for f, _ in walk_stack(frame))
        checking = any(name.endswith("inputs.py") for name in files)
        if checking or not path.is_relative_to(PACKAGE):
            return None
        if event == "line":
            seen.add((path, frame.f_lineno, frame.f_code.co_name))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    finally:
        sys.settrace(before)
    return {
        (path, n, name)
        for path, n, name in seen
        if "inputs." not in path.read_text("utf-8").splitlines()[n - 1]
    }


@algorithms
def test_the_algorithm_is_short_and_on_the_first_screen(algorithm):
    lines, first = inspect.getsourcelines(algorithm)
    docstring, *_, last = ast.parse("".join(lines)).body[0].body
    assert last.end_lineno - docstring.end_lineno <= 15
    assert first + len(lines) - 1 <= SCREEN


@algorithms
def test_a_call_runs_that_algorithm_and_few_other_lines(algorithm):
    lines = lines_run(CALLS[algorithm])
    assert algorithm.__name__ in {name for *_, name in lines}
    # Newton's method also has to tell a minimum from separation.
    limit = 72 if algorithm is logistic.newton_steps else 60
    assert len({(path, n) for path, n, _ in lines}) <= limit


def test_newton_calls_the_gradient_and_the_hessian():
    names = {name for *_, name in lines_run(CALLS[logistic.newton_steps])}
    assert {"slopes", "gradient", "curvatures", "hessian"} <= names

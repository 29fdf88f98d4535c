"""Estimators that a release pickled still open, and answer the same.

Each file in ``stored`` is named after the commit that wrote it. It holds
estimators fitted to scikit-learn's wine data or to noise, with their answers.
"""

import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_wine

import linmod
from linmod.scatter import ClassStatistics

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)
releases = pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("stored").glob("*.pickle"))
)
X, y = load_wine(return_X_y=True)


def cases(path):
    return pickle.loads(path.read_bytes())


@releases
def test_they_answer_the_same_and_pickle_again(path):
    kinds = set()
    for case in cases(path):
        kinds.add(type(case["model"]).__name__)
        for model in (
            case["model"],
            pickle.loads(pickle.dumps(case["model"])),
        ):
            for method, expected in case["answers"].items():
                assert_allclose(getattr(model, method)(case["X"]), expected)
            if getattr(model, "alpha", None) == "auto":
                assert model.regularized_ == model.alpha_.any()
            elif isinstance(model, linmod.LinearSVM):
                assert len(model.support_)
            elif hasattr(model, "class_weight"):
                assert model.regularized_ == bool(getattr(model, "alpha", 0))
            assert repr(clone(model)) == repr(model)
    assert kinds >= set(linmod._ESTIMATORS) - {"LinearSVM"}  # it is newer


@releases
def test_they_open_in_a_process_that_has_imported_nothing(path):
    code = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=path.read_bytes()
    )
    assert int(printed) == len(cases(path))


@releases
def test_their_streams_go_on(path):
    for case in cases(path):
        model = case["model"]
        if hasattr(model, "statistics_"):
            assert len(model.statistics_.within_root) <= X.shape[1]
            twice = clone(model).fit(np.r_[X, X], np.r_[y, y])
            assert_allclose(model.partial_fit(X, y).coef_, twice.coef_)
        elif getattr(model, "_spread", ()):
            rows = case["X"]
            labels = model.predict(rows)
            if rows.shape[1] == X.shape[1] and model.fit_intercept:
                within, scatter = model._spread[0].within, 177 * np.cov(X.T)
                kept = within != 0  # after one fit, only the variances
                assert kept.all() or path.stem != "dff87d2"
                assert_allclose(within.diagonal(), scatter.diagonal())
                assert_allclose(within[kept], scatter[kept])
            assert model.partial_fit(rows, labels).score(rows, labels) == 1


def test_an_earlier_logistic_regression_needs_its_rows_for_a_summary():
    stored = cases(Path(__file__).with_name("stored") / "e6cf7e9.pickle")
    model = stored[-1]["model"]
    with pytest.raises(ValueError, match=r"earlier release.*summary\(X\)"):
        model.summary()
    expected = clone(model).fit(X[:, :2], y).summary()
    assert_allclose(model.summary(X[:, :2]), expected, rtol=1e-5)
    with pytest.raises(ValueError, match="has a penalty"):
        stored[3]["model"].summary(X)


def test_a_stored_logistic_regression_keeps_its_summary():
    stored = cases(Path(__file__).with_name("stored") / "f0fba68.pickle")
    model = stored[-1]["model"]
    expected = clone(model).fit(X[:, :2], y).summary()
    assert_allclose(model.summary(), expected, rtol=1e-5)


def test_a_new_pickle_names_only_public_classes(estimator):
    names = {
        argument
        for _, argument, _ in pickletools.genops(
            pickle.dumps(estimator.fit(X, y), protocol=2)
        )
        if str(argument).startswith("linmod")
    }
    public = [
        ClassStatistics,
        *(getattr(linmod, n) for n in linmod._ESTIMATORS),
    ]
    assert names
    assert names <= {f"{kind.__module__} {kind.__name__}" for kind in public}

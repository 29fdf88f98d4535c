"""All the estimators behave as scikit-learn expects."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import linmod

# Small data is often separable, or not, and each upsets some estimator.
pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)

X, y = load_wine(return_X_y=True, as_frame=True)
y = y.map({0: "barolo", 1: "grignolino", 2: "barbera"})
GRIDS = {
    "Perceptron": ("max_updates", [1, 1000]),
    "Pocket": ("max_updates", [1, 200]),
    "LeastSquaresClassifier": ("alpha", [1e9, 1.0]),
    "LogisticRegression": ("alpha", [1e9, 1.0]),
    "SGDLogisticRegression": ("alpha", [1e9, 1.0]),
    "FisherDiscriminant": ("priors", [(1e-50, 1e-50, 1), None]),
    "LinearSVM": ("alpha", [1e9, 1.0]),
    "OneVsAll": ("estimator__alpha", [1e9, 1.0]),
    "OneVsOne": ("estimator__alpha", [1e9, 1.0]),
}


def failed_checks(estimator):
    results = estimator_checks.check_estimator(
        estimator, on_fail=None, on_skip=None
    )
    assert sum(result["status"] == "passed" for result in results) > 50
    return {
        result["check_name"]: result["exception"]
        for result in results
        if result["status"] not in ("passed", "skipped")
    }


def test_check_estimator(estimator):
    assert failed_checks(estimator) == {}


@pytest.mark.parametrize(
    "wrapper",
    [
        linmod.OneVsAll(linmod.Pocket(max_updates=100, random_state=0)),
        linmod.OneVsAll(linmod.FisherDiscriminant()),
        linmod.OneVsOne(linmod.LogisticRegression()),
    ],
    ids=repr,
)
def test_check_estimator_around_other_classifiers(wrapper):
    assert failed_checks(wrapper) == {}


def test_column_names_are_checked(estimator):
    estimator_checks.check_dataframe_column_names_consistency("", estimator)
    estimator.fit(X, y)
    assert estimator.feature_names_in_.tolist() == X.columns.tolist()
    with pytest.raises(ValueError, match="same order"):
        estimator.predict(X[X.columns[::-1]])


def test_grid_search_over_a_pipeline_finds_the_good_setting(estimator):
    name = type(estimator).__name__
    parameter, (bad, good) = GRIDS[name]
    key = f"{name.lower()}__{parameter}"
    if name == "Pocket":  # its default start needs no update to be good
        estimator.set_params(init="zeros")
    pipeline = make_pipeline(StandardScaler(), estimator)
    search = GridSearchCV(pipeline, {key: [bad, good]}, cv=3).fit(X, y)
    assert search.best_params_ == {key: good}
    assert search.best_score_ > 0.85


def test_pickle_keeps_the_fit_and_clone_drops_it(estimator):
    scores = estimator.fit(X, y).decision_function(X)
    restored = pickle.loads(pickle.dumps(estimator))
    assert_array_equal(restored.decision_function(X), scores)
    with pytest.raises(NotFittedError):
        clone(estimator).decision_function(X)
    assert_allclose(clone(estimator).fit(X, y).decision_function(X), scores)


def test_a_second_fit_forgets_the_first(estimator):
    other = X.iloc[:130, :3], y[:130]
    expected = clone(estimator).fit(*other).decision_function(other[0])
    estimator.fit(X, y).fit(*other)
    assert_allclose(estimator.decision_function(other[0]), expected)


def test_pandas_output_flows_through_a_pipeline(estimator):
    pipeline = make_pipeline(linmod.FisherDiscriminant(), estimator)
    pipeline.set_output(transform="pandas").fit(X[::-1], y[::-1])
    axes = pipeline[0].transform(X[::-1])
    assert isinstance(axes, pd.DataFrame)
    assert_array_equal(axes.index, X.index[::-1])
    names = ["fisherdiscriminant0", "fisherdiscriminant1"]
    assert pipeline[-1].feature_names_in_.tolist() == names
    assert np.mean(cross_val_score(pipeline, X, y, cv=3)) > 0.9

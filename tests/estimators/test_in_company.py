"""The estimators get on with threads, signals and other meta-estimators."""

import os
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from linmod import (
    LeastSquaresClassifier,
    LinearSVM,
    LogisticRegression,
    OneVsAll,
    OneVsOne,
    Perceptron,
    Pocket,
    SGDLogisticRegression,
)

X, y = make_blobs(150, centers=3, cluster_std=3, random_state=0)
WEIGHTS = 1.0 + 5 * (np.arange(150) % 3)
wrappers = pytest.mark.parametrize("wrapper", [OneVsAll, OneVsOne])


def test_fits_in_threads_each_warn_once_and_leave_later_warnings_alone():
    model = OneVsAll(Perceptron(max_epochs=20))
    with warnings.catch_warnings(record=True, action="always") as caught:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: clone(model).fit(X, y), range(24)))
        warnings.warn("later", stacklevel=1)
    messages = [str(warning.message)[:5] for warning in caught]
    assert messages == ["PLA s"] * 24 + ["later"]


@pytest.fixture
def ctrl_c():
    """Restore Python's handler, which a background job starts without."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.skipif(os.name == "nt", reason="there, kill ends the process")
@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        Perceptron(max_epochs=2000),
        Pocket(max_updates=2000),
        SGDLogisticRegression(max_epochs=2000),
        LinearSVM(),
    ],
    ids=repr,
)
def test_ctrl_c_stops_every_class_within_a_few_epochs(model, K, monkeypatch):
    epochs = []

    def update(bar):
        epochs.append(bar)
        if len(epochs) == 10:
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr("tqdm.tqdm.update", update)
    X = np.random.default_rng(0).normal(size=(20_000, 50))
    model = clone(model).set_params(verbose=True)
    with threadpool_limits(2), pytest.raises(KeyboardInterrupt):
        model.fit(X, np.arange(len(X)) % K)
    assert len(epochs) < 500
    assert not hasattr(model, "coef_")


@wrappers
def test_weights_show_only_where_the_wrapped_classifier_takes_them(wrapper):
    assert has_fit_parameter(wrapper(LogisticRegression()), "sample_weight")
    assert not has_fit_parameter(wrapper(Pocket()), "sample_weight")


@wrappers
def test_adaboost_reweights_the_rows(wrapper):
    boosted = AdaBoostClassifier(
        wrapper(LeastSquaresClassifier()), n_estimators=2
    )
    first, second = boosted.fit(X, y).estimators_
    assert not np.allclose(
        first.estimators_[0].coef_, second.estimators_[0].coef_
    )


@wrappers
def test_calibration_passes_the_weights_on(wrapper):
    model = wrapper(LeastSquaresClassifier())
    calibrated = CalibratedClassifierCV(model, ensemble=False).fit(
        X, y, WEIGHTS
    )
    assert_allclose(
        calibrated.calibrated_classifiers_[0].estimator.decision_function(X),
        model.fit(X, y, WEIGHTS).decision_function(X),
    )


@wrappers
def test_the_wrapped_classifiers_request_for_weights_is_routed(wrapper):
    expected = wrapper(LogisticRegression()).fit(X, y, WEIGHTS)
    with sklearn.config_context(enable_metadata_routing=True):
        binary = LogisticRegression().set_fit_request(sample_weight=True)
        pipeline = make_pipeline(wrapper(binary))
        pipeline.fit(X, y, sample_weight=WEIGHTS)
    assert_allclose(
        pipeline.decision_function(X), expected.decision_function(X)
    )


@wrappers
@pytest.mark.parametrize("weights", [None, np.arange(150) % 4])
def test_a_precomputed_kernel_is_cut_in_rows_and_columns(wrapper, weights):
    by_kernel, by_features = (
        cross_val_predict(
            wrapper(SVC(kernel=kernel)),
            A,
            y,
            params={"sample_weight": weights},
        )
        for kernel, A in (("precomputed", X @ X.T), ("linear", X))
    )
    assert_array_equal(by_kernel, by_features)

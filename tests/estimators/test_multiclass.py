import numpy as np
import pytest
import sklearn
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    LogisticRegression,
    OneVsAll,
    OneVsOne,
    Perceptron,
    Pocket,
)

X, y = make_blobs([40, 60, 50, 30, 70], cluster_std=4, random_state=0)
GRID = np.random.default_rng(0).uniform(-15, 15, (2000, 2))

wrappers = pytest.mark.parametrize("wrapper", [OneVsAll, OneVsOne])
shared_work = pytest.mark.parametrize(
    "binary",
    [
        LeastSquaresClassifier(),
        LeastSquaresClassifier(30.0, fit_intercept=False),
        FisherDiscriminant(),
        FisherDiscriminant(shrinkage=0.3, priors=[0.4, 0.6]),
        LogisticRegression(1.0, tol=1e-14),
    ],
    ids=repr,
)


def assert_same_classifiers(model, peer):
    for ours, theirs in zip(model.estimators_, peer.estimators_, strict=True):
        assert_allclose(ours.coef_, theirs.coef_, atol=1e-5)
        assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-5)
        assert vars(ours).keys() - {"statistics_"} == (
            vars(theirs).keys() - {"statistics_"}
        )


@shared_work
@pytest.mark.parametrize(
    ("wrapper", "peer"),
    [(OneVsAll, OneVsRestClassifier), (OneVsOne, OneVsOneClassifier)],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_fitting_at_once_equals_one_by_one(binary, wrapper, peer, weighted):
    repeats = np.arange(len(X)) % 3 if weighted else np.ones(len(X), int)
    peer = peer(binary).fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    weights = repeats if weighted else None
    model = wrapper(binary).fit(X, y, sample_weight=weights)
    assert_same_classifiers(model, peer)
    assert_array_equal(model.predict(GRID), peer.predict(GRID))
    with parallel_config("threading"):
        model.set_params(n_jobs=2).fit(X, y, sample_weight=weights)
    assert_same_classifiers(model, peer)


@pytest.mark.parametrize(
    "binary", [SVC(), GaussianNB(), make_pipeline(StandardScaler(), SVC())]
)
@pytest.mark.parametrize("K", [2, 5])
def test_any_classifier_can_be_wrapped(binary, K):
    labels = np.array(list("edcba"))[y % K]
    assert_array_equal(
        OneVsAll(binary).fit(X, labels).predict(GRID),
        OneVsRestClassifier(binary).fit(X, labels).predict(GRID),
    )
    assert_array_equal(
        OneVsOne(binary).fit(X, labels).predict(GRID),
        OneVsOneClassifier(binary).fit(X, labels).predict(GRID),
    )


@pytest.mark.parametrize("binary", [LogisticRegression(1.0), GaussianNB()])
@pytest.mark.parametrize("K", [2, 5])
def test_probabilities_are_rescaled(binary, K):
    assert_allclose(
        OneVsAll(binary).fit(X, y % K).predict_proba(GRID),
        OneVsRestClassifier(binary).fit(X, y % K).predict_proba(GRID),
        atol=1e-4,
    )
    assert not hasattr(OneVsAll(Perceptron()), "predict_proba")


class Nearest(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.X_, self.y_ = X, y
        return self

    def predict(self, X):
        distances = np.linalg.norm(X[:, None] - self.X_, axis=2)
        return self.y_[distances.argmin(axis=1)]


@wrappers
def test_a_classifier_without_scores(wrapper):
    assert_array_equal(
        wrapper(Nearest()).fit(X, y).predict(GRID),
        Nearest().fit(X, y).predict(GRID),
    )


class Squared(LeastSquaresClassifier):
    def fit(self, X, y):
        return super().fit(np.c_[X, X**2], y)

    def decision_function(self, X):
        return super().decision_function(np.c_[X, X**2])


@wrappers
def test_a_subclass_keeps_its_own_methods(wrapper):
    plain = wrapper(LeastSquaresClassifier()).fit(np.c_[X, X**2], y)
    assert_allclose(
        wrapper(Squared()).fit(X, y).decision_function(X),
        plain.decision_function(np.c_[X, X**2]),
    )


def test_worker_processes_give_the_same_model_and_one_warning():
    alone = OneVsOne(Perceptron(max_epochs=3))
    shared = clone(alone).set_params(n_jobs=2)
    for model in (alone, shared):
        with pytest.warns(ConvergenceWarning) as caught:
            model.fit(X, y)
        # Under make test, joblib's own files are reported too.
        ours = [w for w in caught if w.category is not EncodingWarning]
        assert [warning.filename for warning in ours] == [__file__]
    assert_same_classifiers(shared, alone)


@wrappers
def test_weights_are_routed_through_a_pipeline(wrapper):
    weights = 1 + np.arange(len(X)) % 3
    model = wrapper(LeastSquaresClassifier())
    expected = clone(model).fit(X, y, sample_weight=weights)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(model.set_fit_request(sample_weight=True))
        pipeline.fit(X, y, sample_weight=weights)
    assert_same_classifiers(model, expected)


def test_verbose_counts_the_classifiers(capsys):
    OneVsOne(GaussianNB()).fit(X, y)
    assert not capsys.readouterr().err
    OneVsOne(GaussianNB(), verbose=True).fit(X, y)
    assert "10/10" in capsys.readouterr().err


@wrappers
def test_refusals(wrapper):
    with pytest.raises(ValueError, match="Pocket takes no sample_weight"):
        wrapper(Pocket()).fit(X, y, sample_weight=y + 1)
    with pytest.raises(
        TypeError, match="unexpected keyword argument .weights"
    ):
        wrapper(SVC()).fit(X, y, weights=y)
    with pytest.raises(ValueError, match="not the regressor"):
        wrapper(LinearRegression()).fit(X, y)
    with pytest.raises(ValueError, match="such as LogisticRegression"):
        wrapper(Pocket).fit(X, y)

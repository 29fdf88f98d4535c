"""On awkward data every estimator is right, or says what is wrong."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import qr, solve_triangular
from scipy.special import softmax
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss

from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    LogisticRegression,
    OneVsAll,
    OneVsOne,
    Perceptron,
    Pocket,
    SGDLogisticRegression,
)
from linmod.linear import augment


def each(name, *estimators):
    return pytest.mark.parametrize(name, estimators, ids=repr)


two_and_three_classes = pytest.mark.parametrize("K", [2, 3])
unit_free = each(
    "model",
    LeastSquaresClassifier(),
    LogisticRegression(),
    FisherDiscriminant(),
    OneVsAll(LeastSquaresClassifier()),
    OneVsAll(LogisticRegression()),
    OneVsOne(LogisticRegression()),
    OneVsOne(FisherDiscriminant()),
)
streaming = each(
    "model",
    Perceptron(),
    LeastSquaresClassifier(),
    SGDLogisticRegression(),
    FisherDiscriminant(),
)
probabilistic = each(
    "model",
    LogisticRegression(),
    SGDLogisticRegression(random_state=0),
    FisherDiscriminant(),
    OneVsAll(LogisticRegression()),
)
may_not_converge = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)


def blobs(K, N=300, d=4, gap=1.5):
    """Unit Gaussians, that of class k moved by ``gap`` along feature k."""
    y = np.arange(N) % K
    noise = np.random.default_rng(N).normal(size=(N, d))
    return noise + gap * np.eye(K, d)[y], y


def scores(model, X, y):
    return clone(model).fit(X, y).decision_function(X)


def only_warning(model, X, y):
    with pytest.warns(ConvergenceWarning) as caught:
        model.fit(X, y)
    assert len(caught) == 1
    return str(caught[0].message)


LABELS = {
    "signs": lambda y: 2 * y - 1,
    "one and two": lambda y: y + 1,
    "far apart": lambda y: y.astype(np.int64) * 2**62,
    "int8 extremes": lambda y: np.int8([-128, 127])[y],
    "floats": lambda y: y * 1.0,
    "booleans": lambda y: y == 1,
    "text": lambda y: np.array(["否", "是"])[y],
    "list": lambda y: ["ab"[k] for k in y],
    "pandas text": lambda y: pd.Series(["ab"[k] for k in y]),
    "nullable booleans": lambda y: pd.Series(y == 1, dtype="boolean"),
    "nullable integers": lambda y: pd.Series(y, dtype="Int64"),
    "categorical": lambda y: pd.Categorical.from_codes(
        2 - y, ["unused", "b", "a"]
    ),
}


@may_not_converge
def test_labels_of_any_kind_give_one_model_and_come_back(estimator):
    X, y = blobs(2, N=40, gap=4)
    expected = scores(estimator, X, y)
    for kind, relabel in LABELS.items():
        estimator.fit(X, relabel(y))
        assert_array_equal(estimator.decision_function(X), expected, kind)
        labels = np.asarray(relabel((expected > 0).astype(int)))
        assert_array_equal(estimator.predict(X), labels, kind, strict=True)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


FEATURES = {
    "int8": lambda X: X.astype(np.int8),
    "uint8": lambda X: X.astype(np.uint8),
    "float32": lambda X: X.astype(np.float32),
    "float64": np.copy,
    "Fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X[::-1], 2, axis=1)[::-1, ::2],
    "read-only": read_only,
    "list": lambda X: X.tolist(),
    "mixed frame": lambda X: pd.DataFrame(X).astype(
        {0: "Int64", 1: np.float32, 2: object, 3: bool}
    ),
}


@may_not_converge
@two_and_three_classes
def test_features_of_any_type_are_float64_and_untouched(estimator, K):
    X, y = blobs(K, N=45, gap=6)
    X = np.round(8 * X + 32)
    X[:, 3] = X[:, 3] > 32
    expected = scores(estimator, X, y)
    for kind, convert in FEATURES.items():
        given, labels = convert(X), read_only(y)
        found = scores(estimator, given, labels)
        assert found.dtype == np.float64
        assert_allclose(found, expected, rtol=1e-7, atol=1e-9, err_msg=kind)
        assert_array_equal(np.asarray(given, dtype=float), X, kind)


@may_not_converge
def test_boolean_features(estimator):
    X, y = blobs(2, N=40, gap=6)
    expected = scores(estimator, (X > 3) * 1.0, y)
    assert_array_equal(scores(estimator, X > 3, y), expected)


X4, Y4 = np.array([[0.0, 1], [1, 0], [2, 3], [4, 2]]), [0, 0, 1, 1]
BAD_DATA = [
    (np.where(X4 == 3, np.nan, X4), Y4, r"X contains NaN at index \[2, 1\]"),
    (np.where(X4 == 3, np.inf, X4), Y4, "X contains infinity"),
    (X4 * 1e200, Y4, "overflow"),
    (pd.DataFrame({"城市": list("abcd")}), Y4, "column '城市'"),
    (pd.DataFrame({"day": pd.date_range("2020", periods=4)}), Y4, "'day'"),
    (pd.DataFrame({"n": [1, pd.NA, 3, 4]}), Y4, "column 'n'"),
    ([["a"], ["b"], ["c"], ["d"]], Y4, "could not convert string"),
    (X4[:0], [], "0 sample"),
    (X4[:, :0], Y4, "0 feature"),
    (X4[:, 0], Y4, "Expected 2D array"),
    (X4, Y4[:3], "X has 4 rows"),
    (X4, ["a"] * 4, "only one class, 'a'"),
    (X4, [0.1, 0.2, 0.3, 0.4], "continuous"),
    (X4, [0, 1, np.nan, 1], "missing label .* row 2"),
    (X4, ["a", "b", np.nan, "b"], "missing label .* row 2"),
    (X4, ["a", "b", None, "b"], "missing label .* row 2"),
    (X4, pd.Series(["a", "b", None, "b"], dtype="string"), "missing label"),
    (X4, ["a", "b", 1, "b"], "all text or all numbers"),
    (X4, np.eye(2)[Y4], "1d array"),
]


@may_not_converge
def test_bad_data_is_refused_by_its_cause_and_changes_nothing(estimator):
    for X, y, cause in BAD_DATA:
        with pytest.raises(ValueError, match=cause):
            estimator.fit(X, y)
    with pytest.raises(NotFittedError):
        estimator.predict(X4)
    before = pickle.dumps(estimator.fit(X4, Y4))
    for X, y, cause in BAD_DATA:
        with pytest.raises(ValueError, match=cause):
            estimator.fit(X, y)
    for X, _, cause in BAD_DATA[:3]:
        with pytest.raises(ValueError, match=cause):
            estimator.predict(X)
    assert pickle.dumps(estimator) == before


@pytest.mark.parametrize("value", ["nonsense", -2.5, np.nan, [[1, 2, 3]] * 5])
@two_and_three_classes
def test_every_bad_parameter_is_named(estimator, value, K):
    X, y = blobs(K, N=30)
    for name in estimator.get_params():
        if name == "estimator":
            model = type(estimator)(value)
        else:
            model = clone(estimator).set_params(**{name: value})
        with pytest.raises(ValueError, match=name.removeprefix("estimator__")):
            model.fit(X, y)


def test_an_id_column_is_refused_as_labels(estimator):
    X = np.zeros((50_000, 2))
    with pytest.raises(ValueError, match="limit is 1,000; is it an ID"):
        estimator.fit(X, [f"user {n}" for n in range(len(X))])
    with pytest.raises(ValueError, match="ID column.*every two rows"):
        estimator.fit(X[:150], np.arange(150))


@pytest.mark.parametrize("K", [201, 1000])
def test_one_vs_one_refuses_too_many_classes(K):
    with pytest.raises(ValueError, match="the limit is 200 classes"):
        OneVsOne(Pocket()).fit(np.zeros((3 * K, 1)), np.arange(3 * K) % K)


REDUNDANT = {
    "constant": lambda X: np.full(len(X), 0.1),
    "zero": lambda X: np.zeros(len(X)),
    "ones": lambda X: np.ones(len(X)),
    "constant but for rounding": lambda X: (X[:, 0] + 0.3 * 64) - X[:, 0],
    "repeated": lambda X: X[:, 1],
    "collinear": lambda X: 0.3 * X[:, 0] - 7 * X[:, 2] + 5,
    "several": lambda X: X @ np.linspace(-1, 1, 24).reshape(4, 6),
}


@unit_free
@two_and_three_classes
@pytest.mark.parametrize("N", [120, 4500])
def test_redundant_columns_change_nothing(model, K, N):
    X, y = blobs(K, 2 * N)
    expected = clone(model).fit(X[:N], y[:N]).decision_function(X)
    for kind, column in REDUNDANT.items():
        wider = np.c_[X, column(X)]
        found = clone(model).fit(wider[:N], y[:N]).decision_function(wider)
        assert_allclose(found, expected, atol=2e-3, err_msg=kind)


UNITS = {
    "scales": lambda X: X * [1e-6, 1e6, 1e-2, 1e3],
    "mean": lambda X: X + 1e8,
    "both": lambda X: (X + [1e8, -1e8, 0, 1e4]) * [1e-6, 1e6, 1e-2, 1e3],
    "collinear": lambda X: np.c_[X + 1e8, (X[:, 0] + 1e8) + (X[:, 1] + 1e8)],
}


@unit_free
@two_and_three_classes
@pytest.mark.parametrize("N", [120, 4500])
def test_units_change_nothing(model, K, N):
    X, y = blobs(K, N)
    expected = scores(model, X, y)
    for kind, convert in UNITS.items():
        found = scores(model, convert(X), y)
        assert_allclose(found, expected, atol=2e-3, err_msg=kind)


@two_and_three_classes
@pytest.mark.parametrize("convert", UNITS.values(), ids=UNITS)
def test_default_sgd_is_within_a_point_of_the_optimum(K, convert):
    X, y = blobs(K, 3000)
    best = LogisticRegression().fit(X, y).score(X, y)
    sgd = SGDLogisticRegression(random_state=0).fit(convert(X), y)
    assert sgd.score(convert(X), y) > best - 0.01


@pytest.mark.parametrize("N", [200, 6000])
@pytest.mark.parametrize("gap", [1e-5, 1e-8, 1e-10, 1e-12])
def test_nearly_collinear_columns_are_as_accurate_as_qr(N, gap):
    """All that is known of the class lies in the gap between two columns."""
    Z, y = blobs(2, N)
    X = np.c_[Z[:, 2], Z[:, 2] + gap * Z[:, 0], Z[:, 3]]
    exact = np.c_[X[:, 0], (X[:, 1] - X[:, 0]) / gap, X[:, 2]]

    def by_qr(X):
        Q, R = qr(augment(X), mode="economic")
        return augment(X) @ solve_triangular(R, Q.T @ (2 * y - 1))

    allowed = 10 * np.abs(by_qr(X) - by_qr(exact)).max()
    streamed = LeastSquaresClassifier()
    for rows in np.array_split(np.arange(N), 5):
        streamed.partial_fit(X[rows], y[rows], classes=[0, 1])
    for model in (streamed, LeastSquaresClassifier().fit(X, y)):
        assert_allclose(model.decision_function(X), by_qr(exact), atol=allowed)
    fisher = FisherDiscriminant()
    assert_allclose(
        scores(fisher, X, y), scores(fisher, exact, y), atol=1e-14 / gap
    )


@may_not_converge
@two_and_three_classes
def test_more_features_than_rows(estimator, K):
    X, y = blobs(K, N=18, d=4000)
    clone(estimator).fit(X, y)  # so that imports and compilers are not traced
    tracemalloc.start()
    estimator.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000**2 * 8 / 10
    found = estimator.decision_function(X)
    assert found.dtype == np.float64
    assert np.isfinite(found).all()
    assert estimator.score(X, y) == 1


def test_wide_data_has_at_most_k_minus_one_fisher_axes():
    X, y = blobs(3, N=18, d=400)
    Z = FisherDiscriminant().fit_transform(X, y)
    assert Z.shape == (18, 2)
    assert np.linalg.matrix_rank(Z) == 2
    backwards = FisherDiscriminant().fit(X[::-1], y[::-1])
    assert_allclose(backwards.transform(X), Z, rtol=1e-6)


@pytest.mark.parametrize("N", [60, 6000])
@pytest.mark.parametrize("shift", [0, 1e8])
@pytest.mark.parametrize("jitter", [0, 1e-10])
@pytest.mark.parametrize("mixing", [np.eye(3), np.tri(3).T @ np.tri(3)])
def test_fisher_uses_a_direction_with_no_spread(N, shift, jitter, mixing):
    """One column picks out class 0 exactly; noisy ones tell 1 from 2."""
    X, y = blobs(3, N, d=3)
    X[:, 0] = (y == 0) + jitter * X[:, 0]
    given = X @ mixing + shift
    exact = FisherDiscriminant(shrinkage=0)
    predicted = exact.fit(given, y).predict(given)
    assert_array_equal(predicted == 0, y == 0)
    noisy = FisherDiscriminant().fit(X[:, 1:], y).decision_function(X[:, 1:])
    margin = noisy[:, 2] - noisy[:, 1]
    clear = (y > 0) & (np.abs(margin) > 0.05)
    assert_array_equal(predicted[clear] == 2, margin[clear] > 0)
    assert exact.fit(given, y == 0).score(given, y == 0) == 1


@unit_free
@pytest.mark.parametrize("spread", [0, 1])
def test_with_equal_means_the_largest_class_wins(model, spread):
    star = spread * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    X = np.vstack([star, 2 * star, 3 * star, 0.7 * star]) + 0.1
    y = np.repeat(["a", "b", "b", "c"], 4)
    assert set(clone(model).fit(X, y).predict(X)) == {"b"}
    assert set(clone(model).fit(X[:12], y[:12]).predict(X)) == {"b"}


def test_with_equal_means_fishers_posterior_is_the_prior():
    X, y = [[-1], [1], [-2], [2], [-3], [3]], [0, 0, 1, 1, 1, 1]
    for priors, expected in ((None, [1 / 3, 2 / 3]), ([0.9, 0.1],) * 2):
        model = FisherDiscriminant(priors=priors).fit(X, y)
        assert_allclose(model.predict_proba([[5]]), [expected])


@may_not_converge
def test_a_class_with_one_row(estimator):
    X, y = blobs(2, N=20, gap=12)
    X, y = np.vstack([X, [0, 0, 12, 0]]), np.append(y, 2)
    assert estimator.fit(X, y).score(X, y) == 1
    assert estimator.fit(X[-3:], y[-3:]).score(X[-3:], y[-3:]) == 1


@each(
    "model",
    LogisticRegression(0),
    LogisticRegression(0, solver="newton"),
    OneVsAll(LogisticRegression(0)),
    OneVsOne(LogisticRegression(0)),
)
@pytest.mark.parametrize("case", ["two", "three", "one class", "one column"])
def test_separation_stops_quickly_with_one_warning(model, case):
    X, y = blobs(2 if case in ("two", "one column") else 3, gap=12)
    sure = np.ones(len(y), dtype=bool)
    if case == "one class":
        X[:, 1:], sure = blobs(3)[0][:, 1:], y == 0
    elif case == "one column":
        sure = (y == 1) & (np.arange(len(y)) < 30)
        X = np.c_[blobs(2)[0], sure]
    model = clone(model)
    message = only_warning(model, X, y)
    assert "separat" in message
    assert "alpha" in message
    assert_array_equal(model.predict(X)[sure], y[sure])
    for one in getattr(model, "estimators_", [model]):
        assert np.isfinite(one.coef_).all()
        assert one.n_iter_ < 100


def test_pla_on_inseparable_data_stops_and_says_what_to_do():
    model = Perceptron()
    assert "Pocket" in only_warning(model, *blobs(3, N=60))
    assert not model.converged_


@each(
    "model",
    LogisticRegression(solver="gd", learning_rate=1e3),
    LogisticRegression(1.0, solver="gd", learning_rate=1e6),
    SGDLogisticRegression(learning_rate=1e3, random_state=0),
    SGDLogisticRegression(learning_rate=1e6, alpha=1.0, random_state=0),
)
@two_and_three_classes
def test_a_step_that_diverges_stops_and_says_what_to_do(model, K):
    X, y = blobs(K)
    model = clone(model)
    assert "learning_rate" in only_warning(model, X, y)
    assert not model.converged_
    assert np.isfinite(model.decision_function(X)).all()


@probabilistic
@two_and_three_classes
def test_huge_scores_give_probabilities(model, K):
    X, y = blobs(K)
    model = clone(model).fit(X, y)
    P, s = model.predict_proba(1e4 * X), model.decision_function(1e4 * X)
    assert np.abs(s).max() > 5000
    assert_allclose(P.sum(axis=1), 1)
    assert_array_equal(P[range(300), model.predict(1e4 * X)], P.max(axis=1))
    assert np.isfinite(log_loss(y, P))


@each("model", SGDLogisticRegression(), OneVsAll(LogisticRegression()))
def test_when_every_score_is_hugely_negative_the_least_so_leads(model):
    X, y = blobs(3)
    model = clone(model).fit(X, y)
    wanted = np.array([-5001.0, -5000.0, -5002.0])
    x = np.linalg.lstsq(model.coef_, wanted - model.intercept_)[0]
    assert_allclose(model.predict_proba([x]), [softmax(wanted)], rtol=1e-4)


@may_not_converge
@two_and_three_classes
def test_tied_scores_go_to_the_first_class(estimator, K):
    X, y = blobs(K, N=30)
    estimator.fit(X, y)
    for one in getattr(estimator, "estimators_", [estimator]):
        one.coef_, one.intercept_ = 0 * one.coef_, 0 * one.intercept_
    assert set(estimator.predict(X)) == {0}


@may_not_converge
def test_a_rows_result_does_not_depend_on_the_others(estimator):
    X, y = blobs(4, N=80, gap=0.5)
    estimator.fit(X, y)
    together = estimator.decision_function(np.vstack([X, 1e9 * X]))[:80]
    alone = np.vstack([estimator.decision_function([x]) for x in X])
    assert_allclose(together, alone, atol=1e-9)
    assert_array_equal(estimator.predict(X), alone.argmax(axis=1))


@streaming
@two_and_three_classes
def test_a_batch_may_lack_classes(model, K):
    X, y = blobs(K, gap=10)
    model = clone(model)
    model.partial_fit(X[y == 1], y[y == 1], classes=range(K))
    assert model.classes_.tolist() == list(range(K))
    assert set(model.predict(X[y == 1])) == {1}
    assert not np.isnan(model.decision_function(X)).any()
    for n in range(len(X)):
        model.partial_fit(X[n : n + 1], y[n : n + 1])
    assert model.score(X, y) == 1


@streaming
def test_a_refused_batch_leaves_the_model_as_it_was(model):
    X, y = blobs(3, N=30)
    model = clone(model)
    with pytest.raises(ValueError, match="classes must be passed"):
        model.partial_fit(X, y)
    with pytest.raises(ValueError, match=r"labels \[2\] that are not among"):
        model.partial_fit(X, y, classes=[0, 1])
    assert vars(model) == vars(clone(model))
    before = pickle.dumps(model.partial_fit(X, y, classes=[2, 0, 1]))
    for batch, cause in [
        ((X, np.append(y[:-1], 7)), r"labels \[7\] that are not among"),
        ((X, y.astype(str)), "not among"),
        ((np.vstack([X[:-1], [np.nan] * 4]), y), "NaN"),
        ((X[:, :3], y), "3 features"),
        ((X, y[:-1]), "30 rows"),
        ((X, y, [0, 1, 2, 3]), "not the same as on the first call"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.partial_fit(*batch)
        assert pickle.dumps(model) == before

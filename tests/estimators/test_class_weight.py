import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.utils.class_weight import compute_class_weight

from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    LinearSVM,
    LogisticRegression,
    OneVsAll,
)

rng = np.random.default_rng(0)
INDICES = rng.choice(3, 300, p=[0.7, 0.2, 0.1])
X = rng.normal(size=(300, 3)) + np.eye(3)[INDICES]
y = np.array(list("abc"))[INDICES]

weighted = pytest.mark.parametrize(
    "model",
    [
        LeastSquaresClassifier(),
        FisherDiscriminant(),
        LogisticRegression(),
        LinearSVM(),
    ],
    ids=repr,
)


@weighted
@pytest.mark.parametrize(
    "class_weight", ["balanced", {"c": 5}, {"a": 0.5, "b": 2}]
)
@pytest.mark.parametrize("v", [np.ones(300), 1.0 + np.arange(300) % 3])
def test_it_multiplies_the_weights_as_in_scikit_learn(model, class_weight, v):
    factors = compute_class_weight(
        class_weight, classes=np.unique(y), y=y, sample_weight=v
    )
    expected = clone(model).fit(X, y, v * factors[INDICES])
    found = clone(model).set_params(class_weight=class_weight).fit(X, y, v)
    assert_allclose(found.decision_function(X), expected.decision_function(X))


@weighted
@pytest.mark.parametrize(
    ("class_weight", "cause"),
    [
        ({"C": 5}, r"names \['C'\], but the classes are"),
        ({"a": -1}, r"class_weight\['a'\] must be a finite number"),
        ([1, 2, 3], "None, 'balanced' or a dict"),
    ],
)
def test_slips_are_named(model, class_weight, cause):
    with pytest.raises(ValueError, match=cause):
        clone(model).set_params(class_weight=class_weight).fit(X, y)


def test_a_wrapped_classifier_balances_its_own_problem():
    binary = LeastSquaresClassifier(class_weight="balanced")
    wrapped = OneVsAll(binary).fit(X, y).estimators_[2]
    assert_allclose(wrapped.coef_, binary.fit(X, y == "c").coef_)


@pytest.mark.parametrize("kind", [LeastSquaresClassifier, FisherDiscriminant])
def test_a_stream_takes_a_dict_but_cannot_balance(kind):
    stream = kind(class_weight={"c": 5})
    for label in "abc":
        stream.partial_fit(X[y == label], y[y == label], classes=list("abc"))
    assert_allclose(stream.coef_, clone(stream).fit(X, y).coef_)
    with pytest.raises(ValueError, match="must be a dict"):
        kind(class_weight="balanced").partial_fit(X, y, classes=list("abc"))

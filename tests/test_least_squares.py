import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import qr, solve_triangular
from sklearn.linear_model import Ridge

from linmod._fast.statistics import regression
from linmod.least_squares import least_squares, one_hot
from linmod.linear import augment
from linmod.scatter import class_statistics


@pytest.mark.parametrize("shape", [(40, 4), (10, 25), (5000, 3)])
@pytest.mark.parametrize("alpha", [1e-3, 7.0])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
def test_ridge_agrees_with_scikit_learn(shape, alpha, fit_intercept, weighted):
    rng = np.random.default_rng(0)
    X, y = rng.normal(2, 1, shape), np.arange(shape[0]) % 3
    v = rng.uniform(0.1, 3, len(X)) if weighted else None
    options = {"alpha": alpha, "fit_intercept": fit_intercept}
    expected = Ridge(solver="svd", **options).fit(X, one_hot(y), v)
    stats = class_statistics(X, y, sample_weight=v)
    for model in (
        least_squares(X, one_hot(y), sample_weight=v, **options),
        regression(stats, np.eye(3), **options),
    ):
        assert_allclose(model.w, expected.coef_.T, atol=1e-9)
        assert_allclose(model.b, expected.intercept_, atol=1e-9)


def test_real_targets_solve_the_normal_equations():
    rng = np.random.default_rng(1)
    X, t = rng.normal(size=(30, 3)), rng.normal(size=30)
    model, A = least_squares(X, t), augment(X)
    assert_allclose([model.b, *model.w], np.linalg.solve(A.T @ A, A.T @ t))


def test_a_repeated_column_shares_its_weight():
    model = least_squares([[0, 0, 5], [1, 1, 5], [2, 2, 5]], [1, 3, 5])
    assert_allclose([model.b, *model.w], [1, 1, 1, 0])


def test_one_row_gives_its_target():
    model = least_squares([[3.0, 4.0]], [7.0])
    assert (model.w.tolist(), model.b) == ([0, 0], 7)


@pytest.mark.parametrize("condition", [1e3, 1e5, 1e8, 1e10, 1e12])
def test_nearly_collinear_columns_are_as_accurate_as_qr(condition):
    rng = np.random.default_rng(2)
    U, V = qr(rng.normal(size=(500, 6)), mode="economic")[0], qr(np.tri(6))[0]
    X = U * np.geomspace(1, 1 / condition, 6) @ V
    w = rng.normal(size=6)
    Q, R = qr(augment(X), mode="economic")
    by_qr = solve_triangular(R, Q.T @ (X @ w))[1:]
    error = np.linalg.norm(least_squares(X, X @ w).w - w)
    assert error < max(30 * np.linalg.norm(by_qr - w), 1e-8)


def test_a_label_beyond_the_declared_classes_is_refused():
    assert one_hot([1], 3).tolist() == [[0, 1, 0]]
    with pytest.raises(ValueError, match=r"0\.\.2, but one is 3"):
        one_hot([3], 3)

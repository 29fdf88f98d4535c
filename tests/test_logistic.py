import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.jobs import penalty
from linmod.linear import Linear
from linmod.logistic import (
    gradient,
    gradient_descent,
    hessian,
    logistic_regression,
    mean_cross_entropy,
    newton,
)
from linmod.losses import softmax


def overlapping(K=2, N=120):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, 3))
    y = np.argmax(X[:, :K] + rng.gumbel(size=(N, K)) + np.arange(K) / 2, 1)
    return X, 2 * y - 1 if K == 2 else y


def flat(model):
    return np.append(model.b, model.w)


def shaped(v, K):
    return (
        Linear(v[1:], v[0]) if K == 2 else Linear(v[K:].reshape(3, K), v[:K])
    )


def test_mean_cross_entropy_is_the_log_loss():
    X, y = overlapping(3)
    model = shaped(np.sin(np.arange(12.0)), 3)
    expected = log_loss(y, softmax(model.decision_function(X)))
    assert mean_cross_entropy(model, X, y) == pytest.approx(expected)


@pytest.mark.parametrize(("K", "size"), [(2, 4), (3, 12)])
def test_the_gradient_matches_finite_differences(K, size):
    X, y = overlapping(K)
    v = np.sin(np.arange(size) + 1.0)
    slope = approx_fprime(v, lambda v: mean_cross_entropy(shaped(v, K), X, y))
    assert_allclose(flat(gradient(shaped(v, K), X, y)), slope, atol=1e-6)


@pytest.mark.parametrize(("K", "size"), [(2, 4), (3, 12)])
def test_the_hessian_matches_finite_differences(K, size):
    X, y = overlapping(K)
    v, weights = np.sin(np.arange(size) + 1.0), np.arange(len(y)) % 4
    bend = approx_fprime(
        v, lambda v: flat(gradient(shaped(v, K), X, y, weights))
    )
    assert_allclose(hessian(shaped(v, K), X, weights), bend, atol=1e-6)


@pytest.mark.parametrize(
    "measure", [Linear.error, gradient, mean_cross_entropy]
)
@pytest.mark.parametrize(
    ("w", "y", "cause"),
    [
        ([1.0], [0, 1], r"\+1 or -1, but y holds 0"),
        ([1.0], [[-1], [1]], r"shape \(2,\).*not \(2, 1\)"),
        ([1.0], [1], r"shape \(2,\)"),
        ([[1.0, 2.0]], [-1, 1], r"0\.\.1, but one is -1"),
        ([[1.0, 2.0]], [1, 2], r"0\.\.1, but one is 2"),
        ([[1.0, 2.0]], [[0], [1]], r"shape \(2,\)"),
    ],
)
def test_labels_that_do_not_suit_the_model_are_refused(measure, w, y, cause):
    with pytest.raises(ValueError, match=cause):
        measure(Linear(np.array(w)), [[-1], [1]], y)


def test_one_step_of_gradient_descent_by_hand():
    run = gradient_descent([[2.0], [4.0]], [1, -1], max_iter=1, record=True)
    assert_allclose(run.path.w, [[0], [-0.05]])
    assert (run.b, run.n_updates, run.converged) == (0, 1, False)


def test_newton_takes_the_textbook_steps():
    X, y = overlapping()
    X = X * [1, 30, 0.1] + 2
    path = newton(
        X, y, init=Linear(np.array([0.1, 0, 0]), -0.2), record=True
    ).path
    assert 3 < len(path) < 10
    assert_allclose(flat(path[0]), [-0.2, 0.1, 0, 0], atol=1e-12)
    for t in range(len(path) - 1):
        step = np.linalg.solve(
            hessian(path[t], X), flat(gradient(path[t], X, y))
        )
        assert_allclose(flat(path[t + 1]), flat(path[t]) - step, atol=1e-9)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("alpha", [0.0, 5.0])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(
    ("train", "options"),
    [
        (newton, {}),
        (logistic_regression, {}),
        (gradient_descent, {"learning_rate": 2.0, "tol": 1e-8}),
    ],
)
def test_every_solver_finds_the_optimum(
    train, options, fit_intercept, alpha, K
):
    X, y = overlapping(K)
    weights = np.arange(len(y)) % 4 / 2
    peer = LogisticRegression(
        **penalty(alpha),
        fit_intercept=fit_intercept,
        solver="newton-cg",
        tol=1e-9,
    ).fit(X, y, weights)
    run = train(
        X,
        y,
        alpha=alpha,
        fit_intercept=fit_intercept,
        sample_weight=weights,
        multinomial=K > 2,
        **options,
    )
    assert run.converged
    assert_allclose(
        flat(run), np.append(peer.intercept_, peer.coef_.T), atol=2e-6
    )


def test_a_hopeless_start_still_reaches_the_optimum():
    X, y = overlapping()
    run = newton(X, y, init=Linear(np.full(3, 1e9), -1e9))
    assert_allclose(flat(run), flat(newton(X, y)), atol=1e-6)


def test_gradient_descent_is_not_fooled_by_tiny_features():
    X, y = overlapping()
    assert not gradient_descent(1e-8 * X, y, learning_rate=2.0).converged


def test_gradient_descent_stops_before_the_weights_overflow():
    run = gradient_descent(*overlapping(), learning_rate=1e3, alpha=1e3)
    assert not run.converged
    assert run.n_updates < 1000
    assert np.isfinite(run.w).all()


def test_running_out_of_steps_is_not_separation():
    run = newton(*overlapping(), max_iter=2)
    assert (run.n_updates, run.converged, run.separated) == (2, False, False)


@pytest.mark.parametrize(("K", "code"), [(2, 1e16), (3, 1e12)])
def test_newton_refuses_a_value_that_would_cost_it_its_digits(K, code):
    X, y = overlapping(K)
    X[0, 2] = code
    with pytest.raises(ValueError, match="column 2 .* LogisticRegression"):
        newton(X, y, multinomial=K > 2)

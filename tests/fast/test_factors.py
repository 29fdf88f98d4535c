from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linmod._fast import factors
from linmod._fast.factors import dependence, gram, gram_root, quick_solution
from linmod.least_squares import shortest_solution


@pytest.mark.parametrize("solve", [shortest_solution, quick_solution])
@pytest.mark.parametrize("shape", [(30, 5), (5, 30), (6, 6)])
@pytest.mark.parametrize("rank", [3, 5])
@pytest.mark.parametrize("alpha", [0.0, 1e-13, 2.0])
def test_solve_is_the_pseudoinverse_solution(solve, shape, rank, alpha):
    rng = np.random.default_rng(1)
    N, d = shape
    A = rng.normal(size=(N, rank)) @ rng.normal(size=(rank, d))
    A /= np.linalg.norm(A, axis=0)
    T = A @ rng.normal(size=(d, 2))
    penalised = np.vstack([A, np.sqrt(alpha) * np.eye(d)])
    expected = np.linalg.pinv(penalised, rtol=1e-12)[:, :N] @ T
    assert_allclose(solve(A, T, alpha, np.zeros(d)), expected, atol=1e-7)


@pytest.mark.parametrize("shape", [(40, 12), (12, 40), (12, 12)])
@pytest.mark.parametrize("rank", [7, 12])
@pytest.mark.parametrize("alpha", [0.0, 1e-12])
@pytest.mark.parametrize("targets", [(), (3,)])
def test_thin_or_dependent_columns_need_no_svd(
    shape, rank, alpha, targets, monkeypatch
):
    rng = np.random.default_rng(3)
    N, d = shape
    sigma = np.geomspace(1, 1e-6, rank)
    A = rng.normal(size=(N, rank)) * sigma @ rng.normal(size=(rank, d))
    T = rng.normal(size=(N, *targets))
    expected = shortest_solution(A, T, alpha, np.zeros(d))
    monkeypatch.delattr(np.linalg, "svd")
    found = quick_solution(A, T, alpha, np.zeros(d))
    assert_allclose(found, expected, atol=1e-7 * np.abs(expected).max())


def test_huge_columns_do_not_swamp_small_ones_under_a_penalty():
    rng = np.random.default_rng(4)
    for _ in range(20):
        A, t = rng.normal(size=(30, 7)), rng.normal(size=30)
        A[:, 0] = A[:, 1] + 1e-5 * A[:, 0]
        units = rng.permutation(np.geomspace(1e8, 1e-8, 7))
        penalised = np.r_[A, np.diag(1e-6 / units)]
        expected = np.linalg.lstsq(penalised, np.pad(t, (0, 7)))[0]
        found = quick_solution(A * units, t, 1e-12, np.zeros(7)) * units
        assert_allclose(found, expected, atol=1e-6 * np.abs(expected).max())


@pytest.mark.parametrize("smallest", [1e-2, 1e-5, 1e-9, 1e-13, 1e-30])
def test_gram_root_keeps_every_singular_value(smallest):
    rng = np.random.default_rng(2)
    U, V = (np.linalg.qr(rng.normal(size=(n, 12)))[0] for n in (900, 12))
    sigma, units = np.geomspace(1, smallest, 12), np.geomspace(1e-6, 1e6, 12)
    A = U * sigma @ V * units
    G = A.T @ A
    R = gram_root(G, G.diagonal(), lambda f: sum(map(f, np.split(A, 3))))
    found = np.linalg.svd(R / units, compute_uv=False)
    found = np.pad(found, (0, 12 - len(found)))
    assert_allclose(found, sigma, rtol=1e-10, atol=1e-15)


def test_dependence_splits_the_columns_into_a_basis_and_the_rest():
    A = np.random.default_rng(0).normal(size=(20, 3)) * [1e-6, 1, 1e6]
    A = np.c_[A, np.zeros(20), 3 * A[:, 1], A[:, 1] + 1e6 * A[:, 0]]
    kept, others, C = dependence(A, np.zeros(6))
    assert (len(kept), len(others)) == (3, 2)
    assert np.linalg.matrix_rank(A[:, kept] / A[:, kept].std(axis=0)) == 3
    assert_allclose(A[:, kept] @ C, A[:, others], atol=1e-13)


@pytest.mark.parametrize("above", [0, 1, 4, 60])
@pytest.mark.parametrize("rank", [25, 40])
@pytest.mark.parametrize("alpha", [0.0, 1e-12])
def test_the_thick_columns_of_a_root_are_not_factored_again(
    above, rank, alpha, monkeypatch
):
    rng = np.random.default_rng(5)
    sigma = np.r_[np.ones(20), np.full(rank - 20, 1e-6)]
    A = rng.normal(size=(200, rank)) * sigma @ rng.normal(size=(rank, 40))
    G = A.T @ A
    X = np.vstack([A[:above], gram_root(G, G.diagonal(), lambda f: f(A))])
    T = rng.normal(size=(len(X), 2))
    expected = shortest_solution(X, T, alpha, np.zeros(40))
    search = Mock(wraps=factors.qr_multiply)
    monkeypatch.setattr(factors, "qr_multiply", search)
    monkeypatch.delattr(np.linalg, "svd")
    found = quick_solution(X, T, alpha, np.zeros(40))
    assert_allclose(found, expected, atol=1e-7 * np.abs(expected).max())
    assert search.call_args.args[0].shape[1] == 20


def test_a_triangle_that_hides_its_rank_is_still_found_out():
    """No diagonal entry is small, but one singular value is 1e-18."""
    X = np.eye(60) - np.triu(np.ones((60, 60)), 1)
    t, removed = np.ones(60), np.zeros(60)
    expected = shortest_solution(X, t, 0.0, removed)
    assert_allclose(quick_solution(X, t, 0.0, removed), expected, atol=1e-9)


@pytest.mark.parametrize("shape", [(1, 1), (701, 500), (4500, 200)])
def test_gram_counts_each_row_once(shape):
    A = np.random.default_rng(6).integers(-9, 9, shape) * 1.0
    assert_array_equal(gram(A), A.T @ A)

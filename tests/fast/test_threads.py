from concurrent.futures import ThreadPoolExecutor
from threading import get_ident

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from linmod import FisherDiscriminant
from linmod._fast import threads


def blas_threads():
    return [
        library["num_threads"]
        for library in threadpool_info()
        if library["user_api"] == "blas"
    ]


def within_root(_=None):
    X = np.random.default_rng(0).normal(size=(50_000, 50))
    return (
        FisherDiscriminant()
        .fit(X, np.arange(len(X)) % 3)
        .statistics_.within_root
    )


def test_the_result_does_not_depend_on_the_thread_count():
    with threadpool_limits(1):
        alone = within_root()
    with threadpool_limits(2):
        assert_array_equal(within_root(), alone)


def test_blas_gets_its_threads_back_after_concurrent_fits_and_errors():
    with threadpool_limits(2):
        before = blas_threads()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(within_root, range(8)))
        with pytest.raises(ValueError, match=r"NaN at index \[0, 0\]"):
            FisherDiscriminant().fit(
                np.full((50_000, 50), np.nan), np.arange(50_000) % 2
            )
        assert blas_threads() == before


def test_each_worker_limits_its_own_blas(monkeypatch):
    """MKL's limit holds only in the thread that sets it."""
    limited, limit = set(), threads._one_thread
    monkeypatch.setattr(
        threads, "_one_thread", lambda: limited.add(get_ident()) or limit()
    )
    with threadpool_limits(2), threads.threaded_map(10**9) as each:
        workers = set(each(lambda _: get_ident(), range(50)))
    assert get_ident() not in workers
    assert workers <= limited

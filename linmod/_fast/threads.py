"""Work through blocks of rows on every core that BLAS may use.

BLAS shares a thin product such as ``X.T @ X`` poorly between its threads,
and NumPy's other operations use one core. Giving each thread blocks of its
own keeps all cores busy, and each block in cache. Once woken, BLAS's threads
spin for many milliseconds, and NumPy and SciPy each have their own, which take
cores from each other and from ours. So a whole fit belongs in `threaded_map`.
In a block, use ``np.dot``: for a short result, ``@`` keeps the other threads
waiting.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from operator import add
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

BLOCK_SIZE = 2**18

# On fewer numbers than these, BLAS starts no thread, and ours do not pay.
TINY, WORTH_THREADS = 5000, 2_000_000

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# The thread count of OpenBLAS is global, so one caller at a time changes it.
_blas_in_use = Lock()
_current: ContextVar[Map] = ContextVar("current")


def blocks(n_rows: int, width: int, size: int = BLOCK_SIZE) -> list[slice]:
    """Cut rows of ``width`` numbers into equal blocks of at most ``size``.

    >>> blocks(5, 10, 30)
    [slice(0, 3, None), slice(3, 6, None)]
    """
    count = max(-(-n_rows * width // size), 1)
    length = max(-(-n_rows // count), 1)
    return [slice(i, i + length) for i in range(0, max(n_rows, 1), length)]


def total(each: Map, term: Callable[[Any], Any], parts: list[Any]) -> Any:
    """Sum a term over blocks of rows; a single block needs no thread."""
    return reduce(add, each(term, parts)) if parts[1:] else term(parts[0])


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threaded_map(size: int) -> Iterator[Map]:
    """Provide a ``map`` that uses threads if ``size`` numbers merit them.

    Meanwhile BLAS has one thread, and a nested call gets the same ``map``.
    Results come in order, so they do not depend on the thread count.

    >>> with threaded_map(10**6) as each:
    ...     list(each(abs, [-1, -2]))
    [1, 2]
    """
    if (outer := _current.get(None)) or size < TINY:
        yield outer or map
        return
    with ExitStack() as stack:
        each: Map = map
        if _blas_in_use.acquire(False):
            stack.callback(_blas_in_use.release)
            counts = [library["num_threads"] for library in _blas().info()]
            stack.enter_context(_one_thread())
            if size >= WORTH_THREADS and min(counts, default=1) > 1:
                # MKL keeps a limit for each thread, so each sets its own.
                pool = ThreadPoolExecutor(min(counts), initializer=_worker)
                stack.callback(pool.shutdown, cancel_futures=True)
                each = pool.map
        stack.callback(_current.reset, _current.set(each))
        yield each


def _worker() -> None:
    _current.set(map)  # were it to inherit the pool, it would wait for itself
    _one_thread()


def _one_thread() -> Any:
    return _blas().limit(limits=1)

"""Rows for repeated products: dense, or compressed if mostly zeros."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from linmod._fast.threads import blocks
from linmod.arrays import Floats


def sparse_cost(n_entries: float) -> float:
    """Return the size of a dense array whose products take as long."""
    return 7 * n_entries + 200_000


def compressed(X: Floats, origin: Floats) -> Any:
    """Return ``X - origin`` as a sparse array.

    >>> compressed(np.array([[1.0, 0], [1, 5]]), np.array([1.0, 0])).data
    array([5.])
    """
    (N, d), places = X.shape, np.flatnonzero(origin != X)
    columns = places - places // d * d  # several times quicker than %
    starts = np.searchsorted(places, d * np.arange(N + 1))
    values = X.take(places) - origin[columns]
    return csr_array((values, columns, starts), (N, d))


class Block:
    """The ``rows`` A of a dense or sparse array."""

    def __init__(self, A: Any, rows: slice):
        self.A, self.transposed, self.rows = A, A.T, rows
        self.sparse = issparse(A)

    def scores(self, V: Floats) -> Floats:
        """Return ``V @ A.T``, in which a class's scores lie together."""
        if self.sparse:
            return np.ascontiguousarray((self.A @ V.T).T)
        return np.dot(V, self.transposed)

    def sums(self, R: Floats) -> Floats:
        """Return ``R @ A``."""
        return (self.transposed @ R.T).T if self.sparse else np.dot(R, self.A)


def in_blocks(A: Any) -> list[Block]:
    """Cut A into blocks that stay in cache."""
    N = A.shape[0]
    parts = blocks(N, A.size * A.dtype.itemsize // (8 * N) + 1)
    return [Block(A[rows] if parts[1:] else A, rows) for rows in parts]

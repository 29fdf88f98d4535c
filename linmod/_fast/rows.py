"""Rows for repeated products: dense, or compressed if mostly zeros."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from linmod._fast.threads import Map, blocks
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
    """The ``rows`` A of a dense or sparse array.

    They are scored by the rows ``owners`` of a matrix of weights.
    """

    def __init__(self, A: Any, rows: slice, owners: Any):
        self.A, self.transposed, self.sparse = A, A.T, issparse(A)
        self.rows, self.owners = rows, owners

    def scores(self, V: Floats) -> Floats:
        """Return ``V @ A.T``, in which a class's scores lie together."""
        if self.sparse:
            return np.ascontiguousarray((self.A @ V[self.owners].T).T)
        return _dot(V[self.owners], self.transposed)

    def sums(self, R: Floats) -> Floats:
        """Return ``R @ A``."""
        return (self.transposed @ R.T).T if self.sparse else _dot(R, self.A)


def _dot(V: Floats, A: Floats) -> Floats:
    # BLAS repacks A for a matrix product, which a few rows do not repay.
    if 1 < len(V) <= 4:
        return np.array([np.dot(v, A) for v in V])
    return np.dot(V, A)


class Augmented(Block):
    """Acts as the rows ``(x0, a - offset)``, without a copy of A."""

    def __init__(self, block: Block, x0: float, offset: Floats):
        vars(self).update(vars(block))
        self.x0, self.offset = x0, offset

    def scores(self, V: Floats) -> Floats:
        b = self.x0 * V[:, 0] - np.dot(V[:, 1:], self.offset)
        return super().scores(V[:, 1:]) + b[self.owners, None]

    def sums(self, R: Floats) -> Floats:
        net = R.sum(axis=1, keepdims=True)
        rest = super().sums(R) - net * self.offset
        return np.concatenate([self.x0 * net, rest], axis=1)


def in_blocks(A: Any, groups: list[tuple[slice, Any]]) -> list[Block]:
    """Cut each group of rows into blocks that stay in cache."""
    N, found = A.shape[0], []
    width = A.size * A.dtype.itemsize // (8 * N) + 1
    for group, owners in groups:
        span = range(N)[group]
        for part in blocks(len(span), width):
            rows = slice(span[part].start, span[part].stop)
            whole = len(span[part]) == N  # slicing a sparse array copies it
            found.append(Block(A if whole else A[rows], rows, owners))
    return found


def summed(
    each: Map, term: Callable[[Block], Floats], parts: list[Block], M: int
) -> Floats:
    """Add up a term with a row for each of a block's owners, into M rows."""
    if not parts[1:]:
        return term(parts[0]).astype(float)
    found: Any = None
    for block, rows in zip(parts, each(term, parts), strict=True):
        if found is None:
            found = np.zeros((M, *rows.shape[1:]))
        found[block.owners] += rows
    return found

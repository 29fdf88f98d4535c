"""Logistic problems on one table of rows, to be solved side by side.

One product with a matrix of weights is far quicker than a product with each
of its rows. So the binary problems of one-vs-all or one-vs-one are laid out
as softmax is: the weights have a row for each score, and so do the scores,
with a column for each example. In one-vs-one an example has only the K - 1
scores of its own class's duels, and the examples are sorted by class.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from linmod.arrays import Floats, Ints, Labels
from linmod.losses import sigmoid
from linmod.multiclass import rest_labels, sides


@dataclass(frozen=True, eq=False)
class Problems:
    """Independent problems, of one score each.

    Attributes
    ----------
    targets : array of shape (scores of an example, N)
        The labels ±1, in float32.
    weights : array of shape (N,)
    starts, owners : arrays of integers
        The examples from ``starts[g]`` to ``starts[g + 1]`` are scored by the
        rows ``owners[g]`` of the weights.
    """

    targets: Any
    weights: Floats
    starts: Ints
    owners: Ints

    @classmethod
    def on_all_rows(cls, targets: Any, weights: Floats | None) -> Self:
        """Give every score every example."""
        targets = np.array(targets, np.float32, ndmin=2)
        M, N = targets.shape
        v = np.ones(N) if weights is None else weights
        return cls(targets, v, np.array([0, N]), np.arange(M)[None])

    @cached_property
    def n_scores(self) -> int:
        return int(self.owners.max()) + 1

    @property
    def rows_each(self) -> float:
        """The mean number of examples that a score has."""
        return self.targets.size / self.n_scores

    @property
    def n_errors(self) -> int:
        """The number of problems that an example is in."""
        return len(self.targets)

    @cached_property
    def groups(self) -> list[tuple[slice, Any]]:
        """Each run of examples, with the rows of the weights that score it."""
        if len(self.owners) == 1:
            return [(slice(*self.starts), slice(None))]
        runs = (slice(*ends) for ends in pairwise(self.starts))
        return list(zip(runs, self.owners, strict=True))

    def take(self, rows: Ints) -> Self:
        """Keep some examples, in order."""
        return replace(
            self,
            targets=self.targets.take(rows, axis=1),
            weights=self.weights[rows],
            starts=rows.searchsorted(self.starts),
        )

    def totals(self, A: Any) -> Floats:
        """Sum an array shaped like the scores: a row for each score."""
        found = np.zeros((self.n_scores, 1))
        for rows, owners in self.groups:
            found[owners] += A[:, rows].sum(axis=1, keepdims=True)
        return found

    def values(self, errors: Floats) -> Any:
        """Return each problem's weighted sum of `local` errors."""
        weighted = errors * self.weights
        return self.totals(weighted) if len(errors) > 1 else weighted.sum()

    def leads(self, s: Floats) -> Floats:
        """Do `linmod.separation.leads`, given the scores."""
        return self.targets * s

    def spread(self, V: Floats) -> Floats:
        """Give each place in the scores its row's number in V (scores, 1)."""
        if len(self.owners) == 1:
            return V
        return V[self.owners.T, 0].repeat(np.diff(self.starts), axis=1)

    def places(self, m: int, chosen: Any) -> tuple[Ints, Ints]:
        """Return the index of score m's ``chosen`` places in the scores."""
        groups, slots = np.nonzero(self.owners == m)
        rows = [
            self.starts[g] + np.flatnonzero(chosen[slot, self.groups[g][0]])
            for g, slot in zip(groups, slots, strict=True)
        ]
        return slots.repeat([len(r) for r in rows]), np.concatenate(rows)

    def dot(self, A: Floats, B: Floats) -> Any:
        """Multiply arrays shaped like the weights, problem by problem."""
        return np.vecdot(A, B)[:, None] if len(A) > 1 else np.vdot(A, B)

    def local(self, s: Floats, rows: slice) -> tuple[Floats, Floats, Floats]:
        """Return the errors and slopes of `linmod.logistic`, and a chance p.

        It is that of the wrong label, or under softmax that of each class, so
        the curvature is p(1 - p). All come from one exponential, and keep the
        precision of s.
        """
        y = self.targets[:, rows]
        against = -y * s
        p = sigmoid(against)
        errors = np.maximum(against, 0) - np.log(np.maximum(p, 1 - p))
        return errors, -y * p, p


class Softmax(Problems):
    """One problem of K scores, with one-hot targets."""

    n_errors = 1

    def leads(self, s: Floats) -> Floats:
        return np.einsum("kn,kn->n", self.targets, s) - s

    def dot(self, A: Floats, B: Floats) -> Any:
        return np.vdot(A, B)

    def local(self, s: Floats, rows: slice) -> tuple[Floats, Floats, Floats]:
        t, s = self.targets[:, rows], s - s.max(axis=0)
        p = np.exp(s)
        total = p.sum(axis=0)
        p /= total
        return (np.log(total) - np.einsum("kn,kn->n", t, s))[None], p - t, p


def single(y: Labels, K: int, weights: Floats | None) -> Problems:
    """Pose one problem: of labels ±1 if K is 1, else of labels 0..K-1."""
    if K == 1:
        return Problems.on_all_rows(y, weights)
    return Softmax.on_all_rows(np.arange(K)[:, None] == y, weights)


def each_against_rest(
    X: Floats, y: Ints, weights: Floats | None, K: int
) -> tuple[Floats, Problems]:
    """Return the rows and the problems of one-vs-all."""
    return X, Problems.on_all_rows(
        [labels.astype(np.int8) for labels in rest_labels(y, K)], weights
    )


def each_pair(
    X: Floats, y: Ints, weights: Floats | None, K: int
) -> tuple[Floats, Problems]:
    """Return the rows, sorted by class, and the problems of one-vs-one."""
    order, side = y.argsort(kind="stable"), sides(K).T
    owners = np.nonzero(side)[1].reshape(K, -1)
    labels = np.take_along_axis(side, owners, axis=1).astype(np.float32)
    return X.take(order, axis=0), Problems(
        labels.T.repeat(np.bincount(y), axis=1),
        np.ones(len(y)) if weights is None else weights[order],
        y[order].searchsorted(np.arange(K + 1)),
        owners,
    )

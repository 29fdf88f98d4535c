"""Class counts, means and scatter: all that the closed forms need of X."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.algebra import centre
from linmod.arrays import Floats, Ints
from linmod.language import tr


def summarise(X: Floats, y: Ints, v: Floats, K: int) -> "ClassStatistics":
    r"""Find each :math:`N_k` and :math:`m_k`, and :math:`S_W = D^\top D`."""
    counts, means = np.zeros(K), np.zeros((K, X.shape[1]))
    D = np.zeros(X.shape)  # each row's deviation from its class's mean
    for k in np.unique(y):
        rows = y == k
        counts[k] = v[rows].sum()
        means[k], D[rows] = centre(X[rows], v[rows])
    return ClassStatistics(counts, means, D, len(X))


@dataclass(frozen=True, eq=False)
class ClassStatistics:
    r"""A summary of labelled data whose size does not grow with N.

    Attributes
    ----------
    counts : array of shape (K,)
        :math:`N_k`, the number (or total weight) of each class's examples.
    means : array of shape (K, d)
        :math:`m_k`; zero for a class with no example.
    within_root : array of shape (r, d)
        A matrix R with :math:`R^\top R = S_W`. It keeps the digits that
        squaring would lose.
    n_rows : int
        The number of examples, whatever their weights.

    Examples
    --------
    >>> first = class_statistics([[0.0], [2.0]], [0, 0], n_classes=2)
    >>> both = first.merge(class_statistics([[4.0], [6.0]], [0, 1]))
    >>> both.counts, both.means.ravel(), both.within.round(9)
    (array([3., 1.]), array([2., 6.]), array([[8.]]))
    """

    counts: Floats
    means: Floats
    within_root: Floats
    n_rows: int

    @property
    def mean(self) -> Floats:
        """The mean m of all the examples, of shape (d,)."""
        return self.counts @ self.means / self.counts.sum()

    @property
    def within(self) -> Floats:
        r""":math:`S_W = \sum_n (x_n - m_{y_n})(x_n - m_{y_n})^\top`."""
        return self.within_root.T @ self.within_root

    @property
    def between(self) -> Floats:
        r""":math:`S_B = \sum_k N_k (m_k - m)(m_k - m)^\top`."""
        return self.between_root.T @ self.between_root

    @property
    def between_root(self) -> Floats:
        r"""B, with a row for each class seen: :math:`B^\top B = S_B`."""
        seen = self.counts > 0
        return centre(self.means[seen], self.counts[seen])[1]

    @property
    def degrees_of_freedom(self) -> float:
        """N - K, the divisor that turns ``within`` into a covariance.

        Weights below 1 on average are not counts of rows, so then each
        class mean costs one average weight.
        """
        N = float(self.counts.sum())
        row = row_weight(N, self.n_rows)
        return max(N - row * int(np.count_nonzero(self.counts)), row)

    def merge(self, other: "ClassStatistics") -> "ClassStatistics":
        """Return the statistics of both sets of examples together."""
        if other.means.shape != self.means.shape:
            raise ValueError(
                tr(
                    "only statistics of the same (classes, features) merge, "
                    "not {own} and {other}",
                    own=self.means.shape,
                    other=other.means.shape,
                )
            )
        K = len(self.counts)
        both = side_by_side([self, other]).relabel(np.arange(2 * K) % K, K)
        return _compressed(both)

    def relabel(self, labels: Ints, n_classes: int) -> "ClassStatistics":
        """Pool classes: class k becomes part of class ``labels[k]``.

        The scatter between pooled classes becomes scatter within.
        """
        seen = self.counts > 0
        parts = self.means[seen], labels[seen], self.counts[seen]
        pooled = summarise(*parts, n_classes)
        root = np.concatenate([self.within_root, pooled.within_root])
        return replace(pooled, within_root=root, n_rows=self.n_rows)


def class_statistics(
    X: ArrayLike,
    y: ArrayLike,
    *,
    n_classes: int | None = None,
    sample_weight: ArrayLike | None = None,
) -> ClassStatistics:
    r"""Find each class's count and mean, and the scatter within classes.

    .. math:: S_W = \sum_k \sum_{n \in C_k} (x_n - m_k)(x_n - m_k)^\top

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,)
        Labels 0..K-1, or ±1, which stand for classes 0 and 1.
    n_classes : int, optional
        K, if this batch of data may lack the last classes.
    sample_weight : array of shape (N,), optional
        A weight of 2 counts as the row twice.

    Examples
    --------
    >>> stats = class_statistics([[0], [2], [5], [9]], [-1, -1, 1, 1])
    >>> stats.means.ravel(), stats.within.round(9), stats.between.round(9)
    (array([1., 7.]), array([[10.]]), array([[36.]]))
    """
    X = inputs.features(X)
    y, K = inputs.class_labels(y, len(X), n_classes)
    X, y, v = inputs.weighted_rows(X, y, sample_weight)
    return _compressed(summarise(X, y, np.ones(len(X)) if v is None else v, K))


def row_weight(total: float, n_rows: int) -> float:
    """Return the weight that counts as one row.

    It is 1, unless the weights average less and so cannot be counts.
    """
    return min(1.0, total / n_rows)


def side_by_side(parts: Sequence[ClassStatistics]) -> ClassStatistics:
    """Join statistics, keeping the classes of each part as separate classes.

    >>> one_class = class_statistics([[0.0], [2.0]], [0, 0])
    >>> side_by_side([one_class, one_class]).counts
    array([2., 2.])
    """
    return ClassStatistics(
        np.concatenate([part.counts for part in parts]),
        np.concatenate([part.means for part in parts]),
        np.concatenate([part.within_root for part in parts]),
        sum(part.n_rows for part in parts),
    )


def _compressed(stats: ClassStatistics) -> ClassStatistics:
    """Replace the root D = QR by R: it has the same scatter in d rows."""
    R = np.asarray(np.linalg.qr(stats.within_root, mode="r"))
    return replace(stats, within_root=R)

"""What the estimators that need only class statistics have in common."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linmod._fast.factors import work
from linmod._fast.statistics import compact, statistics, total_root
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Ints
from linmod.estimators.base import LinearClassifier, all_or_nothing
from linmod.estimators.defaults import too_few_rows
from linmod.language import tr
from linmod.linear import Linear
from linmod.multiclass import pairs, rest_labels
from linmod.scatter import ClassStatistics, row_weight, side_by_side


class ClosedFormClassifier(LinearClassifier):
    """A classifier that is a function of each class's mean and scatter.

    Statistics merge exactly, so a stream of batches gives the same model
    as one ``fit``, and the binary problems of one-vs-all or one-vs-one all
    follow from one pass over the data.

    Attributes
    ----------
    statistics_ : linmod.scatter.ClassStatistics
    """

    @all_or_nothing
    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None
    ) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,).

        A ``sample_weight`` of 2 counts as the row twice.
        """
        X, y, weights = self._training_data(X, y, sample_weight)
        self._learn(X, y, weights, None)
        return self

    @all_or_nothing
    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: Any = None,
    ) -> Self:
        """Add a batch; the model is that of `fit` on all the rows so far.

        The first call must list in ``classes`` every label of the stream.
        """
        if hasattr(self, "coef_") and not hasattr(self, "statistics_"):
            raise ValueError(
                tr(
                    "this classifier kept no statistics to continue from: "
                    "they were deleted, or it was fitted inside OneVsAll or "
                    "OneVsOne"
                )
            )
        X, y, weights = self._batch_data(X, y, classes, sample_weight)
        self._learn(X, y, weights, getattr(self, "statistics_", None))
        return self

    def _learn(
        self,
        X: Floats,
        y: Ints,
        weights: Floats | None,
        before: ClassStatistics | None,
    ) -> None:
        with threaded_map(max(work(*X.shape), X.shape[1] ** 2)):
            stats = statistics(X, y, weights, len(self.classes_))
            self.statistics_ = (
                compact(before.merge(stats)) if before else stats
            )
            self._keep(self._solve(self.statistics_))

    def _solve(self, stats: ClassStatistics) -> Linear:
        """Return the model: one score for two classes, else one for each."""
        raise NotImplementedError


def rest_statistics(
    X: Floats, y: Ints, weights: Floats | None, K: int
) -> Iterator[ClassStatistics]:
    """Yield the statistics of each binary problem of one-vs-all."""
    stats = statistics(X, y, weights, K)
    for labels in rest_labels(np.arange(K), K):
        yield stats.relabel((labels + 1) // 2, 2)


def pair_statistics(
    X: Floats, y: Ints, weights: Floats | None, K: int
) -> Iterator[ClassStatistics]:
    """Yield the statistics of each binary problem of one-vs-one."""
    alone = []
    for k in range(K):
        rows = np.flatnonzero(y == k)
        v = None if weights is None else weights[rows]
        alone.append(statistics(X[rows], 0 * rows, v, 1))
    return (side_by_side([alone[i], alone[j]]) for i, j in pairs(K))


def spare_rows(stats: ClassStatistics) -> float:
    """Return the number of rows, less one for each class."""
    N = float(stats.counts.sum())
    return N / row_weight(N, stats.n_rows) - np.count_nonzero(stats.counts)


def lacks_rows(standardised: ClassStatistics) -> bool:
    """Say whether the rows are too few to estimate the scatter well."""
    return too_few_rows(
        spare_rows(standardised),
        standardised.means.shape[1],
        lambda: total_root(standardised)[1],
    )

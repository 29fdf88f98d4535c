"""One-vs-all and one-vs-one around any binary scikit-learn classifier."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from linmod import multiclass
from linmod._fast.problems import each_against_rest, each_pair
from linmod._fast.threads import blocks, threaded_map
from linmod.arrays import Floats, Ints
from linmod.estimators.closed_form import pair_statistics, rest_statistics
from linmod.estimators.reduction import Problem, Reduction
from linmod.losses import softmax

# How many pairwise scores OneVsOne holds at a time.
SCORES_IN_CACHE = 2**16
SCORES_IN_MEMORY = 2**23


class OneVsAll(Reduction):
    r"""Fit each class against the rest; predict :math:`\arg\max_k s_k(x)`.

    Parameters
    ----------
    estimator : a binary scikit-learn classifier
        Its copies are fitted to the labels 1 (the class) and 0 (the rest).
    n_jobs : int, optional
        How many copies joblib fits at a time. With one job, least squares
        and Fisher fit all their copies from one summary of the data, and
        logistic regression with a given penalty fits them in one solve.
    verbose : bool
        Show a progress bar while copies are fitted one by one.

    Attributes
    ----------
    classes_ : array of shape (K,)
    estimators_ : list of K classifiers, or of one if K = 2
    coef_, intercept_ : arrays of shapes (K, d) and (K,)
        Those of ``estimators_``, stacked, if they have them.

    Examples
    --------
    >>> from linmod import LeastSquaresClassifier
    >>> X, y = [[0, 0], [1, 0], [0, 1]], ["a", "b", "c"]
    >>> OneVsAll(LeastSquaresClassifier()).fit(X, y).predict(X).tolist()
    ['a', 'b', 'c']
    """

    _statistics = staticmethod(rest_statistics)
    _side_by_side = staticmethod(each_against_rest)

    @property
    def coef_(self) -> Floats:
        return np.vstack([one.coef_ for one in self.estimators_])

    @property
    def intercept_(self) -> Floats:
        return np.hstack([one.intercept_ for one in self.estimators_])

    def decision_function(self, X: ArrayLike) -> Floats:
        """Score the rows of X: (N,) for two classes, else (N, K)."""
        S = self._scores(self._new_data(X))
        return S if len(self.classes_) > 2 else S[:, 0]

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the K classifiers' probabilities, rescaled to sum to 1."""
        X = self._new_data(X)
        each = [one.predict_proba(view) for one, view in self._views(X)]
        if len(self.classes_) == 2:
            return each[0]
        P = np.array([both[:, 1] for both in each]).T
        # Far from every class they all underflow, and sigmoid(s) is exp(s).
        if (lost := P.sum(axis=1) < 1e-100).any():
            P[lost] = softmax(self._scores(X[lost]))
        return P / P.sum(axis=1, keepdims=True)

    def _n_problems(self, K: int) -> int:
        return K if K > 2 else 1

    def _problems(self, y: Ints, K: int) -> Iterator[Problem]:
        labels = multiclass.rest_labels(y, K) if K > 2 else [2 * y - 1]
        return ((slice(None), one) for one in labels)


class OneVsOne(Reduction):
    """Fit a classifier to each pair of classes, and let them vote.

    A tied vote goes to the class with the largest summed score, and a tie
    in that too to the first class.

    Parameters
    ----------
    estimator : a binary scikit-learn classifier
        For each pair k < l, a copy is fitted to the labels 0 (k) and 1 (l).
    n_jobs, verbose : as for `OneVsAll`

    Attributes
    ----------
    classes_ : array of shape (K,)
    estimators_ : list of K(K - 1)/2 classifiers
        In the order of `linmod.multiclass.pairs`.

    Examples
    --------
    Least squares alone would mask the middle class:

    >>> from linmod import LeastSquaresClassifier
    >>> X, y = [[0], [1], [2]], ["a", "b", "c"]
    >>> OneVsOne(LeastSquaresClassifier()).fit(X, y).predict(X).tolist()
    ['a', 'b', 'c']
    """

    _statistics = staticmethod(pair_statistics)
    _side_by_side = staticmethod(each_pair)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return `linmod.multiclass.standings`, (N, K), at the rows of X.

        They round to the votes. For two classes the result is the score
        (N,) of the only classifier.
        """
        X, K = self._new_data(X), len(self.classes_)
        if K == 2:
            return self._scores(X)[:, 0]
        sides, duels = multiclass.sides(K), self._stacked()
        score = duels.decision_function if duels else self._scores
        size = SCORES_IN_CACHE if duels else SCORES_IN_MEMORY
        parts = blocks(len(X), len(sides), max(size, 64 * len(sides)))
        # Others' classifiers may not be safe to call from two threads.
        with threaded_map(len(X) * len(sides) if duels else 0) as each:
            results = each(
                lambda rows: multiclass.standings(score(X[rows]), sides), parts
            )
            return np.concatenate(list(results))

    def _n_problems(self, K: int) -> int:
        return len(multiclass.pairs(K))

    def _problems(self, y: Ints, K: int) -> Iterator[Problem]:
        return (multiclass.duel(y, pair) for pair in multiclass.pairs(K))

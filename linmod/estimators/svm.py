"""The linear support vector machine as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linmod._fast.factors import work
from linmod._fast.interior import Steps
from linmod._fast.margins import Rows
from linmod._fast.repeats import first_copies
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats
from linmod.estimators.base import all_or_nothing
from linmod.estimators.iterative import IterativeClassifier
from linmod.estimators.warning import warn
from linmod.inputs import check_finite, check_number, check_stopping_rule
from linmod.language import translatable
from linmod.linear import Linear, Run
from linmod.svm import support_vectors
from linmod.training import Progress

UNFINISHED = translatable(
    "The solver did not converge. Raise max_iter, tol or alpha, or "
    "standardise the features."
)


class LinearSVM(IterativeClassifier):
    r"""Trade a wide margin against the hinge error; one-vs-all if K > 2.

    .. math:: \min_{w, b} \sum_n \max(0, 1 - y_n s_n)
              + \frac{\alpha}{2} \|w\|^2

    For two classes this is ``SVC(kernel="linear", C=1 / alpha)``. A margin is
    a distance, so the model depends on the units of the features: standardise
    them if those differ. Its scores are not log-odds.

    Parameters
    ----------
    alpha : float
        The penalty, above 0; it spares the intercept. On separable data, a
        small enough one gives the widest margin.
    max_iter : int
        The most steps in one solve. A binary problem with hundreds of columns
        may take a few solves, on parts of its rows.
    tol : float
        Stop when at most this fraction of the objective is left to gain.
        ``support_`` needs a small one.
    fit_intercept, verbose : as for `Perceptron`
    class_weight : as for `LeastSquaresClassifier`

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    support_ : array of integers
        The positions in X of the support vectors, in order: the rows on the
        margin or on its wrong side, in any of the binary problems.
    n_iter_ : int
        The steps taken, summed over the binary problems.
    converged_ : bool

    Examples
    --------
    >>> model = LinearSVM().fit([[0], [1], [5], [9]], list("aabb"))
    >>> model.coef_.round(6), model.support_.tolist()
    (array([[0.5]]), [1, 2])
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        max_iter: int = 1000,
        tol: float = 1e-12,
        fit_intercept: bool = True,
        verbose: bool = False,
        class_weight: Any = None,
    ):
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.verbose = verbose
        self.class_weight = class_weight

    @all_or_nothing
    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None
    ) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,).

        A ``sample_weight`` of 2 counts as the row twice.
        """
        X, y, given = self._rows(X, y, sample_weight, reset=True)
        X, y, weights = self._encoded(X, y, given)
        check_number("alpha", self.alpha, positive=True)
        check_stopping_rule(self.tol, self.max_iter)
        check_number("tol", self.tol, positive=True)
        zeros, supports = self._start("zeros", X, y), np.zeros(len(X), bool)

        def train(labels: Floats, _: Linear, progress: Progress) -> Run:
            steps = Steps(self.max_iter, progress)
            run = rows.fit(labels[distinct], self.tol, steps)
            supports[support_vectors(run, X, labels)] = True
            return run

        size = work(*X.shape) * np.size(zeros.b)
        with self._progress("step") as progress, threaded_map(size):
            check_finite("X", X)
            v = np.bincount(first_copies(X, y), weights, len(X)).astype(float)
            distinct = slice(None) if v.all() else np.flatnonzero(v)
            x0 = int(self.fit_intercept)
            rows = Rows(X[distinct], v[distinct], self.alpha, x0)
            run = self._one_vs_all(train, y, zeros, progress)
        self._keep(run)
        kept = np.arange(len(X)) if given is None else np.flatnonzero(given)
        self.support_ = kept[supports]
        self.n_iter_, self.converged_ = run.n_updates, run.converged
        if not run.converged:
            warn(UNFINISHED)
        return self

"""The rows of an SVM, in the coordinates that its solver likes best."""

import numpy as np
from scipy.linalg import lapack, qr

from linmod._fast.interior import Steps, interior_point
from linmod._fast.scales import middle, sample
from linmod._fast.threads import Map
from linmod.algebra import column_lengths
from linmod.arrays import Floats
from linmod.linear import Run, augment
from linmod.svm import Objective
from linmod.training import Progress


class Rows:
    """The rows about their middle, and within their own span if X is wide.

    A weight outside that span changes no score, so the penalty makes it 0.
    All the binary problems of one-vs-all share this work.
    """

    def __init__(self, X: Floats, fit_intercept: bool):
        self.x0 = int(fit_intercept)
        self.origin = middle(sample(X, 33)) * self.x0
        D = X - self.origin
        self.columns = np.flatnonzero(D.any(axis=0))
        self.reflectors = None
        if len(self.columns) > len(X):
            # Taking the largest columns first keeps the small ones' digits.
            order = np.argsort(-column_lengths(D), kind="stable")
            self.columns = order[: len(self.columns)]
            self.reflectors, R = qr(D.T[self.columns], mode="raw")
            D = R.T
        elif len(self.columns) < X.shape[1]:
            D = D[:, self.columns]
        self.A = augment(D) if fit_intercept else D

    def fit(
        self,
        y: Floats,
        weights: Floats | None,
        *,
        alpha: float,
        tol: float,
        max_iter: int,
        progress: Progress,
        each: Map,
    ) -> Run:
        """Reach the optimum of `linmod.svm.svm`, on checked options."""
        N, width = self.A.shape
        if not width:  # no intercept, and only zeros
            return Run(0 * self.origin, n_updates=0, converged=True)
        penalty = np.full(width, float(alpha))
        penalty[: self.x0] = 0
        v = np.ones(N) if weights is None else weights
        E = Objective(self.A * y[:, None], v, penalty)
        steps = Steps(max_iter, progress, each)
        found, converged = interior_point(E, tol, steps)
        w = np.zeros(len(self.origin))
        w[self.columns] = self._unturned(found[self.x0 :])
        b = float(found[0] * self.x0 - self.origin @ w)
        return Run(w, b, n_updates=steps.taken, converged=converged)

    def _unturned(self, w: Floats) -> Floats:
        if self.reflectors is None:
            return w
        padded = np.append(w, np.zeros(len(self.columns) - len(w)))[:, None]
        return lapack.dormqr("L", "N", *self.reflectors, padded, 1)[0].ravel()

"""Least squares as a scikit-learn classifier."""

from typing import Any

import numpy as np

from linmod._fast.statistics import in_units, regression, standard_deviations
from linmod.estimators.closed_form import ClosedFormClassifier, lacks_rows
from linmod.estimators.defaults import is_auto
from linmod.inputs import check_choice
from linmod.linear import Linear
from linmod.scatter import ClassStatistics, row_weight


class LeastSquaresClassifier(ClosedFormClassifier):
    r"""Classify by regressing on ±1, or on one-hot targets if K > 2.

    .. math:: \min_{W, b} \sum_n \|W^\top x_n + b - t_n\|^2 + \alpha \|W\|^2

    Parameters
    ----------
    alpha : "auto" or float
        The ridge penalty, which spares the intercept. ``"auto"`` is 0, unless
        there are under about five rows to a column. Then it is the number of
        columns, on standardised features. With 0 or ``"auto"``, the
        predictions do not depend on the units of the features.
    fit_intercept : bool
        If false, b = 0.
    class_weight : "balanced" or dict, optional
        A factor on the weight of each row: by label, or such that every
        class has the same total.

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    regularized_ : bool
        Whether the fit has a penalty, and so is not the textbook's.
    alpha_ : array of shape (d,)
        The penalty on each weight, in the units of its feature.
    statistics_ : linmod.scatter.ClassStatistics

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3]], ["no", "no", "yes", "yes"]
    >>> model = LeastSquaresClassifier().fit(X, y)
    >>> model.decision_function([[0], [3]]).round(9)
    array([-1.2,  1.2])
    """

    def __init__(
        self,
        alpha: Any = "auto",
        *,
        fit_intercept: bool = True,
        class_weight: Any = None,
    ):
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight

    def _solve(self, stats: ClassStatistics) -> Linear:
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        (K, d), alpha = stats.means.shape, self.alpha
        unit = np.ones(d)
        if is_auto("alpha", alpha):
            unit = standard_deviations(stats, self.fit_intercept)
            stats = in_units(stats, unit)
            row = row_weight(stats.counts.sum(), stats.n_rows)
            alpha = row * np.isfinite(unit).sum() if lacks_rows(stats) else 0
        self.regularized_ = bool(alpha)
        self.alpha_ = alpha * np.where(np.isfinite(unit), unit, 0) ** 2
        targets = np.array([-1.0, 1.0]) if K == 2 else np.eye(K)
        model = regression(stats, targets, alpha, self.fit_intercept)
        return Linear((model.w.T / unit).T, model.b)

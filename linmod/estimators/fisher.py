"""Fisher's discriminant as a scikit-learn classifier and transformer."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from linmod import fisher
from linmod._fast.factors import quick_solution
from linmod._fast.statistics import in_units, standard_deviations
from linmod.arrays import Floats
from linmod.estimators.base import ProbabilisticClassifier
from linmod.estimators.closed_form import (
    ClosedFormClassifier,
    lacks_rows,
    spare_rows,
)
from linmod.estimators.defaults import is_auto
from linmod.fisher_axes import Axes, find_axes
from linmod.inputs import check_integer
from linmod.language import tr
from linmod.language.relayed import retelling
from linmod.linear import Linear
from linmod.scatter import ClassStatistics

# Along an axis with a larger eigenvalue, the classes have all but no spread.
FLAT = 1e8


class FisherDiscriminant(
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
    ClosedFormClassifier,
    ProbabilisticClassifier,
):
    r"""Project on Fisher's axes, and classify by shared-covariance Gaussians.

    The axes solve :math:`S_B w = \lambda S_W w`. The pooled covariance is
    :math:`S_W / (N - K)`.

    Parameters
    ----------
    n_components : int, optional
        How many axes `transform` keeps; by default all min(K - 1, d).
        Predictions always use all of them.
    shrinkage : "auto", or float between 0 and 1
        :math:`\gamma`, which replaces :math:`S_W` with
        :math:`(1 - \gamma) S_W + \gamma \operatorname{tr}(S_W) I / d`.
        ``"auto"`` is 0, unless there are under about five rows to a column,
        or the classes differ along a direction in which they have no spread.
        Then it is d / (d + N - K), on standardised features.
    priors : array of shape (K,), optional
        The probability of each of ``classes_``; by default its frequency.
        Priors move the boundaries, not the axes.
    class_weight : as for `LeastSquaresClassifier`

    Attributes
    ----------
    classes_, priors_ : arrays of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    scalings_ : array of shape (d, n_components)
        The axes, as in `linmod.fisher_axes.Axes`.
    explained_variance_ratio_ : array of shape (n_components,)
    means_ : array of shape (K, d)
    regularized_ : bool
        Whether the scatter was shrunk, so that the fit is not the textbook's.
    shrinkage_ : float
    statistics_ : linmod.scatter.ClassStatistics

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = FisherDiscriminant().fit(X, y)
    >>> model.explained_variance_ratio_.round(4), model.score(X, y)
    (array([0.9912, 0.0088]), 0.98)
    """

    get_feature_names_out = retelling(
        ClassNamePrefixFeaturesOutMixin.get_feature_names_out
    )

    def __init__(
        self,
        n_components: int | None = None,
        *,
        shrinkage: Any = "auto",
        priors: ArrayLike | None = None,
        class_weight: Any = None,
    ):
        self.n_components = n_components
        self.shrinkage = shrinkage
        self.priors = priors
        self.class_weight = class_weight

    def transform(self, X: ArrayLike) -> Floats:
        """Return the coordinates (N, n_components) of the rows of X."""
        return (self._new_data(X) - self._origin) @ self.scalings_

    def _solve(self, stats: ClassStatistics) -> Linear:
        priors = fisher.class_priors(stats, self.priors)
        axes, self.shrinkage_ = self._axes(stats)
        self.regularized_ = bool(self.shrinkage_)
        kept = slice(self._n_kept(len(axes.eigenvalues)))
        self.priors_, self.means_ = priors, stats.means
        self.scalings_ = axes.scalings[:, kept]
        self.explained_variance_ratio_ = axes.explained_variance_ratio[kept]
        self._origin, self._n_features_out = axes.mean, kept.stop
        solve = partial(fisher.solve_by_axes, stats, axes)
        model = fisher.gaussian_rule(stats, priors, solve)
        return fisher.log_odds(model) if len(priors) == 2 else model

    def _axes(self, stats: ClassStatistics) -> tuple[Axes, float]:
        """Return the axes, and the shrinkage that they were found with."""
        find = partial(find_axes, solve=quick_solution)
        if not is_auto("shrinkage", self.shrinkage, at_most=1.0):
            return find(stats, self.shrinkage), self.shrinkage
        unit = standard_deviations(stats)
        varies = np.isfinite(unit)
        scaled = in_units(stats, unit)
        if not lacks_rows(scaled):
            axes = find(stats, 0.0)
            if axes.eigenvalues[0] < FLAT and (
                spare_rows(stats) > 0 or not varies.any()
            ):
                return axes, 0.0
        gamma = float(varies.sum() / (varies.sum() + spare_rows(stats)))
        # Constant columns would lower the mean variance that it shrinks to.
        root, means = scaled.within_root[:, varies], scaled.means[:, varies]
        axes = find(replace(scaled, means=means, within_root=root), gamma)
        r = min(len(stats.counts) - 1, len(unit))
        scalings, found = np.zeros((len(unit), r)), len(axes.eigenvalues)
        scalings[varies, :found] = axes.scalings / unit[varies, None]
        eigenvalues = np.pad(axes.eigenvalues, (0, r - found))
        return Axes(scalings, eigenvalues, stats.mean), gamma

    def _n_kept(self, available: int) -> int:
        if self.n_components is None:
            return available
        check_integer("n_components", self.n_components)
        if self.n_components > available:
            raise ValueError(
                tr(
                    "n_components={asked}, but there are only min(classes - "
                    "1, features) = {available} axes",
                    asked=self.n_components,
                    available=available,
                )
            )
        return self.n_components

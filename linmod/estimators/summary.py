"""The table of a logistic regression's weights, or why it has none."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from linmod._fast.information import standard_errors
from linmod.arrays import Floats
from linmod.estimators.base import ProbabilisticClassifier
from linmod.inputs import example_weights
from linmod.language import tr, translatable
from linmod.language.relayed import retelling, retold
from linmod.logistic import curvatures
from linmod.uncertainty import Collinear, coefficients, wald

if TYPE_CHECKING:
    from pandas import DataFrame

# An estimator stores its obstacle in English, and translates it when asked.
PENALISED = translatable(
    "the fit has a penalty, which pulls the weights towards 0, so the usual "
    "tests and intervals do not hold. Fit with alpha=0."
)
FEW_ROWS = translatable(
    "there are under about five rows to a weight, so alpha='auto' added a "
    "penalty, and the usual tests and intervals do not hold. Use fewer "
    "columns or more rows. alpha=0 gives rough figures, unless the classes "
    "can be separated."
)
SEPARATION = translatable(
    "complete or quasi-complete separation. A hyperplane separates some "
    "classes, or all but does, so the likelihood has no maximum to measure. "
    "Look for a column or a category that gives the class away, and drop or "
    "merge it."
)
REWEIGHTED = translatable(
    "class_weight counts rows that were never observed, so the usual tests "
    "and intervals do not hold. Fit without it, and move the threshold."
)
UNFINISHED = translatable(
    "the fit did not reach a maximum of the likelihood. Its warning says why."
)
COLLINEAR = translatable(
    "the columns {names} are constant or collinear, or nearly so, and the "
    "data cannot tell their weights apart. Drop one; of a category's one-hot "
    "columns, drop the reference."
)
NEEDS_ROWS = translatable(
    "This model did not keep its standard errors: they would have slowed a "
    "fit this wide, or an earlier release fitted it. Pass the training rows, "
    "as summary(X) or summary(X, sample_weight)."
)


def _is_cheap(n_coefficients: int, n_rows: int) -> bool:
    """Say whether a Hessian adds at most about a quarter to a fit's time."""
    return n_coefficients <= (50 if n_rows <= 2000 else 20)


class SummarisedClassifier(ProbabilisticClassifier):
    """A classifier that maximises a likelihood, and says how sharply."""

    fit_intercept: bool
    class_weight: Any
    regularized_: bool
    converged_: bool

    # A pickle of an earlier release has none of these.
    _obstacle = ""
    _std_err: Floats = np.array(np.nan)
    _checksum: float | None = None

    def summary(
        self,
        X: ArrayLike | None = None,
        sample_weight: Any = None,
        *,
        level: float = 0.95,
    ) -> "DataFrame":
        """Return each weight with its standard error, test and interval.

        Parameters
        ----------
        X, sample_weight : optional
            Those given to ``fit``. Only a wide model needs them: one of over
            20 coefficients, or 50 on up to 2,000 rows. Weights count as
            repeated rows.
        level : float
            The confidence of the interval.

        Returns
        -------
        DataFrame
            A row for the intercept, then one for each feature. With K > 2,
            these rows for each later class against the first. The columns
            are ``coef``, ``std_err``, Wald's ``z`` and its two-sided ``p``,
            the ``lower`` and ``upper`` ends of the interval for ``coef``,
            and ``odds_ratio``, which is ``exp(coef)``.

        Raises
        ------
        ValueError
            With the reason, where the figures would mean nothing: a penalty,
            separation, collinear columns, ``class_weight``, no convergence.

        Examples
        --------
        >>> from linmod import LogisticRegression
        >>> X, y = [[0]] * 4 + [[1]] * 4, list("aabbabbb")
        >>> table = LogisticRegression().fit(X, y).summary()
        >>> table.loc["x0", ["coef", "std_err", "p"]].round(2).tolist()
        [1.1, 1.53, 0.47]
        """
        import pandas as pd  # slow to import, so only where it is needed

        retelling(check_is_fitted)(self)
        std_err, obstacle = self._std_err, self._obstacle
        if self._checksum is None:
            obstacle = self._evident_obstacle()
        if X is not None:
            rows = self._training_rows(X, sample_weight)
            if not obstacle and np.isnan(std_err).any():
                std_err, obstacle = self._measure(*rows)
        if obstacle:
            raise ValueError(
                tr("No standard errors: {obstacle}", obstacle=retold(obstacle))
            )
        if np.isnan(std_err).any():
            raise ValueError(tr(NEEDS_ROWS))
        index = pd.Index(self._terms(), name="feature")
        if len(self.classes_) > 2:
            index = pd.MultiIndex.from_product(
                [self.classes_[1:], index], names=["class", "feature"]
            )
        coef = self._coefficients().ravel()
        return pd.DataFrame(wald(coef, std_err.ravel(), level), index)

    def _prepare_summary(self, X: Floats, weights: Floats | None) -> None:
        """Keep the standard errors if they are cheap, or what prevents them.

        The solver has left in ``_obstacle`` what it found, if anything.
        """
        self._obstacle = self._obstacle or self._evident_obstacle()
        width = self.coef_.shape[1] + self.fit_intercept
        self._std_err = np.full((max(len(self.coef_) - 1, 1), width), np.nan)
        self._checksum = 0.0
        if self._obstacle:
            return
        if _is_cheap(self._std_err.size, len(X)):
            self._std_err, self._obstacle = self._measure(X, weights)
        else:
            self._checksum = self._total_curvature(X, weights)

    def _evident_obstacle(self) -> str:
        if self.regularized_:
            return PENALISED
        if self.class_weight is not None:
            return REWEIGHTED
        return "" if self.converged_ else UNFINISHED

    def _training_rows(
        self, X: ArrayLike, sample_weight: Any
    ) -> tuple[Floats, Floats | None]:
        X = self._new_data(X)
        weights = example_weights(sample_weight, len(X))
        found = self._total_curvature(X, weights)
        if self._checksum and abs(found / self._checksum - 1) > 1e-6:
            raise ValueError(
                tr(
                    "summary needs the X and sample_weight that were given "
                    "to fit, and these are others"
                )
            )
        return X, weights

    def _total_curvature(self, X: Floats, weights: Floats | None) -> float:
        h = curvatures(self._model().decision_function(X)).T
        return float(np.sum(h if weights is None else h * weights))

    def _measure(
        self, X: Floats, weights: Floats | None
    ) -> tuple[Floats, str]:
        """Return the standard errors, or NaN and the reason."""
        model = self._model()
        try:
            return standard_errors(
                model, X, weights, self._has_intercept()
            ), ""
        except Collinear as flat:
            terms = self._terms()
            names = [terms[j] for j in flat.involved]
            unknown = np.full(self._coefficients().shape, np.nan)
            return unknown, COLLINEAR.format(names=names)

    def _has_intercept(self) -> bool:
        """Ask the fit, as ``set_params`` may have been called since."""
        if self._checksum is None:
            return self.fit_intercept
        return self._std_err.shape[1] > self.n_features_in_

    def _coefficients(self) -> Floats:
        rows = np.atleast_2d(coefficients(self._model()).T)
        return rows if self._has_intercept() else rows[:, 1:]

    def _terms(self) -> list[str]:
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", numbered))
        return ["intercept", *names] if self._has_intercept() else names

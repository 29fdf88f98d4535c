"""What every estimator shares: input, labels and prediction.

A linear estimator checks its parameters, takes its data from
`Classifier._training_data`, calls the mathematics, and hands the model to
`LinearClassifier._keep`::

    @all_or_nothing
    def fit(self, X, y, sample_weight=None):
        check_number("alpha", self.alpha)
        X, y, weights = self._training_data(X, y, sample_weight)
        self._keep(some_training_function(X, y, ...))
        return self
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from linmod.arrays import Floats, Ints, Labels
from linmod.estimators import labels, migration
from linmod.inputs import (
    check_finite,
    example_weights,
    one_per_row,
    real_array,
    weighted_rows,
)
from linmod.language import tr
from linmod.language.relayed import retelling
from linmod.linear import Linear
from linmod.losses import log_softmax, softmax

Method = TypeVar("Method", bound=Callable[..., Any])
Data = tuple[Floats, Ints, Floats | None]


def all_or_nothing(fit: Method) -> Method:
    """Make a fitting method leave the estimator as it was if it raises.

    The method must replace attributes, never write into their arrays.
    """

    @wraps(fit)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        before = vars(self).copy()
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Method, guarded)


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier that predicts from its ``decision_function``."""

    classes_: Labels
    n_features_in_: int

    score = retelling(ClassifierMixin.score)
    set_params = retelling(BaseEstimator.set_params)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migration.upgraded(type(self), state))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the label of each row of X (N, d).

        With two classes it is ``classes_[1]`` where the score is positive.
        With more it is the class of the largest score, the first on a tie.
        """
        s = self.decision_function(X)
        return self.classes_.take(s > 0 if s.ndim == 1 else s.argmax(axis=1))

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None
    ) -> Data:
        """Check the input of ``fit``, and set ``classes_``.

        Returns X in float64, y in 0..K-1, and the weights or None. Rows of
        weight zero are dropped. X is not searched for NaN, because every
        training function does that.
        """
        return self._encoded(*self._rows(X, y, sample_weight, reset=True))

    def _encoded(self, X: Floats, y: Labels, weights: Floats | None) -> Data:
        """Finish `_training_data`, given the checked `_rows`."""
        complaint = (
            labels.ONE_CLASS if weights is None else labels.ONE_WEIGHTED
        )
        X, y, weights = weighted_rows(X, y, weights)
        self.classes_, y = labels.encode(y, complaint)
        return X, y, weights

    def _batch_data(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None,
        sample_weight: Any = None,
    ) -> Data:
        """Do as `_training_data` does, for a batch of ``partial_fit``."""
        known = getattr(self, "classes_", None)
        self.classes_ = labels.declared(classes, known)
        if isinstance(getattr(self, "class_weight", None), str):
            raise ValueError(
                tr(
                    "partial_fit cannot count the classes of a whole stream, "
                    "so class_weight must be a dict from labels to weights"
                )
            )
        X, y, weights = weighted_rows(
            *self._rows(
                X, y, sample_weight, reset=known is None, known=self.classes_
            )
        )
        return X, labels.encode_batch(y, self.classes_), weights

    @retelling
    def _new_data(self, X: ArrayLike) -> Floats:
        """Check the rows that a fitted estimator is asked about."""
        check_is_fitted(self)
        X = self._validate(X, reset=False)
        check_finite("X", X)
        return X

    @retelling
    def _rows(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        *,
        reset: bool,
        known: Labels | None = None,
    ) -> tuple[Floats, Labels, Floats | None]:
        if y is None:
            raise ValueError(
                tr("fitting requires y to be passed, but the target y is None")
            )
        X = self._validate(X, reset=reset)
        y = one_per_row("y", labels.as_labels(y), len(X))
        weights = example_weights(sample_weight, len(X))
        if (class_weight := getattr(self, "class_weight", None)) is not None:
            weights = labels.weighted(y, weights, class_weight, known)
        return X, y, weights

    def _validate(self, X: Any, *, reset: bool) -> Floats:
        if hasattr(X, "select_dtypes"):
            _check_columns(X)
        # Finding nothing to convert can take longer than a small fit.
        ready = type(X) is np.ndarray and X.dtype == float and X.ndim == 2
        ready = ready and X.size > 0
        if ready and reset:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = X.shape[1]
            return X
        return validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=ready,
            dtype=np.float64,
            ensure_all_finite=False,
        )


def _check_columns(frame: Any) -> None:
    """Refuse, by name, a pandas column that does not hold numbers."""
    for j, (name, dtype) in enumerate(frame.dtypes.items()):
        if dtype.kind not in "biuf":
            real_array(tr("column {name!r} of X", name=name), frame.iloc[:, j])


class LinearClassifier(Classifier):
    """A classifier whose scores are one linear map of the features.

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    """

    def decision_function(self, X: ArrayLike) -> Floats:
        """Score the rows of X: (N,) for two classes, else (N, K)."""
        X = self._new_data(X)
        return self._model().decision_function(X)

    def _keep(self, model: Linear) -> None:
        """Set the fitted attributes; extend it to keep more of a `Run`."""
        self.coef_ = np.atleast_2d(model.w.T)
        self.intercept_ = np.atleast_1d(np.asarray(model.b, dtype=float))

    def _binary_copy(self, n_features: int) -> Self:
        """Copy an unfitted classifier, as if it had read labels 0 and 1."""
        one = object.__new__(type(self))  # ``copy`` would run the migrations
        one.__dict__ = self.__dict__.copy()
        one.classes_, one.n_features_in_ = np.array([0, 1]), n_features
        return one

    def _model(self) -> Linear:
        """Return ``coef_`` and ``intercept_`` as the mathematics has them."""
        if len(self.coef_) == 1:
            return Linear(self.coef_[0], self.intercept_[0])
        return Linear(self.coef_.T, self.intercept_)


class ProbabilisticClassifier(LinearClassifier):
    """A linear classifier whose scores are log-odds."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability (N, K) of each class at the rows of X."""
        return softmax(self._score_per_class(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Return the logarithm of `predict_proba`, without underflow."""
        return log_softmax(self._score_per_class(X))

    def _score_per_class(self, X: ArrayLike) -> Floats:
        s = self.decision_function(X)
        return s if s.ndim == 2 else np.minimum(np.c_[-s, s], 0)

"""What one-vs-all and one-vs-one share: fitting copies of a classifier."""

from collections.abc import Iterable, Iterator
from functools import partial, wraps
from inspect import signature
from types import MethodType
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn import config_context, get_config
from sklearn.base import MetaEstimatorMixin, clone, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter
from tqdm import tqdm

from linmod import multiclass
from linmod._fast.newton import have_room
from linmod._fast.problems import Problems
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Ints
from linmod.estimators.base import Classifier, LinearClassifier, all_or_nothing
from linmod.estimators.closed_form import ClosedFormClassifier
from linmod.estimators.logistic import LogisticRegression
from linmod.estimators.warning import held_back, warn
from linmod.inputs import check_choice, check_finite
from linmod.language import get_language, set_language, tr
from linmod.linear import Linear
from linmod.scatter import ClassStatistics

# The rows of one binary problem, and their labels ±1.
Problem = tuple[Ints | slice, Ints]


class WeightedIfWrapped:
    """Show ``sample_weight`` in ``fit`` only if the wrapped classifier has it.

    AdaBoost and others read the signature to decide whether to pass it.
    """

    def __init__(self, fit: Any):
        *others, _ = signature(fit).parameters.values()
        unweighted: Any = wraps(fit)(partial(fit))
        unweighted.__signature__ = signature(fit).replace(parameters=others)
        self.fit, self.unweighted = fit, unweighted

    def __get__(self, wrapper: Any, owner: Any = None) -> Any:
        if wrapper is None:
            return self.fit
        weighted = has_fit_parameter(wrapper.estimator, "sample_weight")
        return MethodType(self.fit if weighted else self.unweighted, wrapper)


class Reduction(MetaEstimatorMixin, Classifier):
    """A K-class classifier made of copies of a binary one."""

    def __init__(
        self,
        estimator: Any,
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
    ):
        self.estimator = estimator
        self.n_jobs = n_jobs
        self.verbose = verbose

    @WeightedIfWrapped
    @all_or_nothing
    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None
    ) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,).

        ``sample_weight`` is for binary classifiers that take it.
        """
        self._check_parameters(weighted=sample_weight is not None)
        if pairwise := _is_pairwise(self.estimator):
            _, _, given = self._rows(X, y, sample_weight, reset=True)
        X, y, weights = self._training_data(X, y, sample_weight)
        check_finite("X", X)
        if pairwise:
            kept = np.flatnonzero(np.ones(len(X)) if given is None else given)
            problems = self._problems(y, len(self.classes_))
            X, self._columns = X[:, kept], [kept[n] for n, _ in problems]
        self.estimators_, messages = self._fit_all(X, y, weights)
        # Many classifiers meet the same trouble; once is enough to hear it.
        for message in dict.fromkeys(messages):
            warn(message)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = _is_pairwise(self.estimator)
        return tags

    def get_metadata_routing(self) -> Any:
        """Ask for ``sample_weight`` as the wrapped classifier does."""
        routing = super().get_metadata_routing()
        inner = getattr(get_routing_for_object(self.estimator), "fit", None)
        if inner and routing.fit.requests["sample_weight"] is None:
            alias = inner.requests.get("sample_weight")
            routing.fit.add_request(param="sample_weight", alias=alias)
        return routing

    def _check_parameters(self, *, weighted: bool) -> None:
        check_choice("verbose", self.verbose, (True, False))
        if not isinstance(self.n_jobs, int | np.integer | None):
            raise ValueError(
                tr("n_jobs must be an integer: {value!r}", value=self.n_jobs)
            )
        if isinstance(self.estimator, type) or not all(
            hasattr(self.estimator, name) for name in ("fit", "get_params")
        ):
            raise ValueError(
                tr(
                    "estimator must be a scikit-learn classifier, such as "
                    "LogisticRegression(), not {value!r}",
                    value=self.estimator,
                )
            )
        if is_regressor(self.estimator):
            raise ValueError(
                tr(
                    "estimator must be a classifier, not the regressor "
                    "{value!r}; try LeastSquaresClassifier()",
                    value=self.estimator,
                )
            )
        if weighted and not has_fit_parameter(self.estimator, "sample_weight"):
            raise ValueError(
                tr(
                    "{name} takes no sample_weight",
                    name=type(self.estimator).__name__,
                )
            )

    def _fit_all(
        self, X: Floats, y: Ints, weights: Floats | None
    ) -> tuple[list[Any], list[str]]:
        K, template = len(self.classes_), clone(self.estimator)
        count = self._n_problems(K)
        if count > 1 and (fitted := self._at_once(template, X, y, weights)):
            return fitted, []
        return_as = "generator" if self.verbose else "list"
        jobs = Parallel(self.n_jobs, return_as=return_as)(
            delayed(_fit_one)(
                template, X, problem, weights, get_config(), get_language()
            )
            for problem in self._problems(y, K)
        )
        results = list(tqdm(jobs, total=count, disable=not self.verbose))
        messages = [message for _, said in results for message in said]
        return [fitted for fitted, _ in results], messages

    def _at_once(
        self, template: Any, X: Floats, y: Ints, weights: Floats | None
    ) -> list[Any] | None:
        """Fit all the copies in shared passes over X, if they allow it."""
        data = X, y, weights, len(self.classes_)
        if not (
            effective_n_jobs(self.n_jobs) == 1
            and _inherits(template, "fit")
            and template.get_params().get("class_weight") is None
        ):
            return None
        if isinstance(template, LogisticRegression):
            K = len(self.classes_)
            if not have_room(len(X), X.shape[1], self._n_problems(K), K):
                return None
            return template._fit_together(partial(self._side_by_side, *data))
        if not isinstance(template, ClosedFormClassifier):
            return None
        with threaded_map(X.size):
            return [_solved(template, one) for one in self._statistics(*data)]

    def _views(self, X: Floats) -> Iterator[tuple[Any, Floats]]:
        """Yield each classifier, with the columns of X that it knows."""
        pairwise = _is_pairwise(self.estimator)
        for m, one in enumerate(self.estimators_):
            yield one, X[:, self._columns[m]] if pairwise else X

    def _stacked(self) -> Linear | None:
        """Join the classifiers into one linear map, if that is their form."""
        if not _inherits(self.estimators_[0], "decision_function"):
            return None
        return multiclass.stack([one._model() for one in self.estimators_])

    def _scores(self, X: Floats) -> Floats:
        """Return a column of scores for each binary classifier."""
        if (stacked := self._stacked()) is not None:
            return stacked.decision_function(X)
        return np.array([_score(*view) for view in self._views(X)]).T

    def _n_problems(self, K: int) -> int:
        raise NotImplementedError

    def _problems(self, y: Ints, K: int) -> Iterator[Problem]:
        raise NotImplementedError

    def _statistics(
        self, X: Floats, y: Ints, weights: Floats | None, K: int
    ) -> Iterable[ClassStatistics]:
        """Summarise every problem, in one pass over the data."""
        raise NotImplementedError

    def _side_by_side(
        self, X: Floats, y: Ints, weights: Floats | None, K: int
    ) -> tuple[Floats, Problems]:
        """Pose every problem, for one logistic solve."""
        raise NotImplementedError


def _fit_one(
    estimator: Any,
    X: Floats,
    problem: Problem,
    weights: Floats | None,
    config: dict[str, Any],
    language: str,
) -> tuple[Any, list[str]]:
    """Return a fitted copy, and the warnings that it would have shown."""
    set_language(language)  # a worker process starts in English
    rows, labels = problem
    options = {} if weights is None else {"sample_weight": weights[rows]}
    X = X[rows][:, rows] if _is_pairwise(estimator) else X[rows]
    with config_context(**config), held_back() as messages:
        fitted = clone(estimator).fit(X, (labels + 1) // 2, **options)
    if isinstance(fitted, ClosedFormClassifier):
        del fitted.statistics_  # d x d numbers, in each of many classifiers
    return fitted, messages


def _solved(template: Any, stats: ClassStatistics) -> Any:
    """Return a copy of ``template`` as ``fit`` would have left it."""
    estimator = template._binary_copy(stats.means.shape[1])
    estimator._keep(estimator._solve(stats))
    return estimator


def _is_pairwise(estimator: Any) -> bool:
    """Say whether the columns of X are training rows, as with a kernel."""
    tagged = hasattr(type(estimator), "__sklearn_tags__")
    return tagged and get_tags(estimator).input_tags.pairwise


def _inherits(estimator: Any, method: str) -> bool:
    """Tell a `LinearClassifier` from a subclass that changes ``method``."""
    return isinstance(estimator, LinearClassifier) and getattr(
        estimator, method
    ).__module__.startswith("linmod.")


def _score(estimator: Any, X: Floats) -> Floats:
    """Return a score that is positive where the classifier predicts 1."""
    if hasattr(estimator, "decision_function"):
        return np.ravel(estimator.decision_function(X))
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X) @ [-1.0, 1.0]
    return 2.0 * estimator.predict(X) - 1

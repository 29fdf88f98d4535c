"""Logistic regression as a scikit-learn classifier."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linmod import logistic
from linmod._fast.likelihood import despite_far_rows, maximum_likelihood
from linmod._fast.newton import minimise, minimise_together
from linmod._fast.problems import Problems
from linmod._fast.rates import automatic_descent
from linmod._fast.scales import Standardiser, standardiser
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Labels
from linmod.estimators.base import all_or_nothing
from linmod.estimators.defaults import is_auto, too_few_rows
from linmod.estimators.iterative import IterativeClassifier
from linmod.estimators.summary import (
    FEW_ROWS,
    SEPARATION,
    SummarisedClassifier,
)
from linmod.estimators.warning import warn
from linmod.inputs import (
    check_choice,
    check_integer,
    check_number,
)
from linmod.language import translatable
from linmod.linear import Linear, Run
from linmod.scatter import row_weight

# The default penalty is a prior under which a row's score has this variance.
SCORE_VARIANCE = 20.0

# As the penalty vanishes, a separating boundary turns to the widest margin.
VANISHING = 1e-4

# A likelihood whose maximum takes more steps than this is all but flat.
PATIENCE = 200

SEPARATED = translatable(
    "Complete or quasi-complete separation: a hyperplane separates some "
    "classes, so no finite weights maximise the likelihood, and the size of "
    "these weights and of their probabilities means nothing. Leave alpha and "
    "solver at 'auto', or set alpha > 0."
)
UNFINISHED = translatable(
    "The solver did not converge. Raise max_iter, tol or alpha."
)
DESCENT_UNFINISHED = translatable(
    "Gradient descent did not converge. If its steps are too large, lower "
    "learning_rate or set it to 'auto'; if they are too small, raise "
    "max_iter. Or use solver='auto'."
)


class LogisticRegression(IterativeClassifier, SummarisedClassifier):
    r"""Maximise the likelihood of :math:`\theta(s)`, or of softmax if K > 2.

    .. math:: \min_{w, b} \sum_n \ln(1 + e^{-y_n s_n})
              + \frac{\alpha}{2} \|w\|^2

    Parameters
    ----------
    alpha : "auto" or float
        The penalty, 1/C in scikit-learn's terms; it spares the intercept.
        ``"auto"`` is 0, unless the classes can be separated or there are under
        about five rows to a weight. Then it is a small penalty on
        standardised features. With 0, separable classes bring a warning, and
        the boundary of a vanishing penalty. With either, the predictions do
        not depend on the units of the features.
    solver : {"auto", "newton", "gd"}
        ``"newton"`` and ``"gd"`` are `newton` and `gradient_descent` of
        `linmod.logistic`; ``"gd"`` takes ``alpha="auto"`` as 0. ``"auto"``
        reaches the optimum of `newton` without forming the Hessian.
    learning_rate : "auto" or float
        For ``"gd"``. A number is the step on the mean gradient, with the
        features as given; ``"auto"`` whitens them first.
    max_iter : int
    tol : float, optional
        The solver's own by default: a fraction 1e-8 of the objective, or
        for ``"gd"`` a gradient of 1e-6.
    init, fit_intercept, verbose : as for `Perceptron`
    class_weight : as for `LeastSquaresClassifier`

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    regularized_ : bool
        Whether the fit has a penalty, and so is not the maximum likelihood.
    alpha_ : array of shape (d,)
        The penalty on each weight, in the units of its feature.
    n_iter_ : int
    converged_ : bool
        Whether it reached the optimum; under separation there is none.

    Examples
    --------
    >>> X, y = [[0], [0], [0], [1], [1], [1]], list("aababb")
    >>> LogisticRegression().fit(X, y).predict_proba([[1]]).round(4)
    array([[0.3333, 0.6667]])
    """

    def __init__(
        self,
        alpha: Any = "auto",
        *,
        solver: str = "auto",
        learning_rate: Any = "auto",
        max_iter: int = 1000,
        tol: float | None = None,
        init: Any = "zeros",
        fit_intercept: bool = True,
        verbose: bool = False,
        class_weight: Any = None,
    ):
        self.alpha = alpha
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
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
        X, y, weights = self._training_data(X, y, sample_weight)
        alpha, options = self._checked_options()
        options["init"] = self._start(self.init, X, y, weights)
        options["sample_weight"] = weights
        labels = y if len(self.classes_) > 2 else 2.0 * y - 1
        with self._progress("step") as options["progress"]:
            if self.solver == "gd":
                run, trouble = self._descend(X, labels, alpha, options)
            else:
                fit = partial(
                    self._by_newton, y=labels, alpha=alpha, options=options
                )
                with threaded_map(X.size * np.size(options["init"].b)):
                    run, trouble = despite_far_rows(
                        fit, X, labels, self.fit_intercept
                    )
        self._finish(run, X, weights)
        if not run.converged:
            warn(trouble)
        return self

    def _checked_options(self) -> tuple[float, dict[str, Any]]:
        """Return the penalty, and the options that every solver takes."""
        check_choice("solver", self.solver, ("auto", "newton", "gd"))
        check_integer("max_iter", self.max_iter)
        is_auto("learning_rate", self.learning_rate, positive=True)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        options: dict[str, Any] = {"max_iter": self.max_iter}
        options["fit_intercept"] = self.fit_intercept
        if self.tol is not None:
            check_number("tol", self.tol)
            options["tol"] = self.tol
        return 0.0 if is_auto("alpha", self.alpha) else self.alpha, options

    def _finish(self, run: Run, X: Floats, weights: Floats | None) -> None:
        self._keep(run)
        self.regularized_ = bool(self.alpha_.any())
        self.n_iter_, self.converged_ = run.n_updates, run.converged
        self._prepare_summary(X, weights)

    def _fit_together(
        self, pose: Callable[[], tuple[Floats, Problems]]
    ) -> list[Self] | None:
        """Fit a copy to each binary problem in one solve, if that suits."""
        alpha, options = self._checked_options()
        plain = isinstance(self.init, str) and self.init == "zeros"
        plain = plain and self.solver == "auto" and self.verbose is False
        if not (alpha and plain):
            return None
        X, problems = pose()
        runs = minimise_together(X, problems, alpha=alpha, **options)
        if runs is None:
            return None
        copies = [self._binary_copy(X.shape[1]) for _ in runs]
        for one, run in zip(copies, runs, strict=True):
            one.alpha_ = np.full(X.shape[1], float(alpha))
            one._finish(run, X, None)
        return copies

    def _by_newton(
        self, X: Floats, y: Labels, alpha: float, options: dict[str, Any]
    ) -> tuple[Run, str]:
        """Return the fit, and what to say if it has not converged."""
        solver: Callable[..., Any] = minimise
        K, v = len(self.classes_), options["sample_weight"]
        if self.solver == "newton":
            solver, options = logistic.newton, options | {"multinomial": K > 2}
        self.alpha_, self._obstacle = np.full(X.shape[1], float(alpha)), ""
        if alpha:
            return solver(X, y, alpha=alpha, **options), UNFINISHED

        @cache
        def standardised() -> tuple[Standardiser, Floats, float]:
            frame, squared_length = standardiser(X, v, self.fit_intercept)
            return frame, frame.transform(X), squared_length

        total = len(X) if v is None else float(v.sum())
        row, automatic = row_weight(total, len(X)), self.alpha == "auto"
        doubtful = automatic and too_few_rows(
            total / row - K, X.shape[1], lambda: standardised()[1], K - 1
        )
        if not doubtful:
            patience = (
                min(self.max_iter, PATIENCE) if automatic else self.max_iter
            )
            attempt: dict[str, Any] = options | {"max_iter": patience}
            run = maximum_likelihood(solver, X, y, **attempt)
            if run and (run.converged or not automatic):
                return run, UNFINISHED
            # Running out of the caller's few steps shows no separation.
            self._obstacle = "" if run and patience < PATIENCE else SEPARATION
        else:
            self._obstacle = FEW_ROWS
        frame, Z, squared_length = standardised()
        alpha = row * squared_length / SCORE_VARIANCE
        alpha *= 1 if automatic else VANISHING
        zeros = Linear.from_augmented(0 * options["init"].augmented())
        run = solver(Z, y, alpha=alpha, **options | {"init": zeros})
        self.alpha_ = alpha * np.where(frame.unit < np.inf, frame.unit, 0) ** 2
        converged = run.converged and automatic
        run = replace(run, **vars(frame.restore(run)), converged=converged)
        return run, UNFINISHED if automatic else SEPARATED

    def _descend(
        self, X: Floats, y: Labels, alpha: float, options: dict[str, Any]
    ) -> tuple[Run, str]:
        """Do as `_by_newton` does, by gradient descent."""
        self.alpha_ = np.full(X.shape[1], float(alpha))
        options = options | {"multinomial": len(self.classes_) > 2}
        if self.learning_rate == "auto":
            run = automatic_descent(X, y, alpha=alpha, **options)
        else:
            run = logistic.gradient_descent(
                X, y, learning_rate=self.learning_rate, alpha=alpha, **options
            )
        separated = not alpha and run.error(X, y) == 0
        if run.converged and not (alpha or separated):
            # A small gradient may be a slope that never ends.
            given = {k: options[k] for k in ("fit_intercept", "sample_weight")}
            separated = not maximum_likelihood(
                minimise, X, y, init=run, max_iter=PATIENCE, **given
            )
        self._obstacle = SEPARATION if separated else ""
        return run, SEPARATED if separated else DESCENT_UNFINISHED

"""PLA and pocket as scikit-learn classifiers."""

from functools import partial
from typing import Any, Self

from numpy.typing import ArrayLike

from linmod import perceptron
from linmod._fast.compiled import quickest
from linmod._fast.scales import standardiser
from linmod.arrays import Floats, Ints
from linmod.estimators.base import all_or_nothing
from linmod.estimators.iterative import IterativeClassifier, seed_of
from linmod.estimators.least_squares import LeastSquaresClassifier
from linmod.estimators.warning import warn
from linmod.inputs import check_choice
from linmod.language import translatable
from linmod.linear import Linear, Run
from linmod.training import Progress

# The start is made this long, for each weight, so that an update refines it.
START_SCALE = 3


class Perceptron(IterativeClassifier):
    r"""Correct each mistake by :math:`w \leftarrow w + \eta y_n x_n`.

    More than two classes are handled one-vs-all.

    Parameters
    ----------
    order : {"cyclic", "shuffled", "random_mistake"}
        As for `linmod.perceptron.pla`.
    max_epochs, max_updates : int
        Stop at whichever comes first, and warn if mistakes remain.
    learning_rate : float
    init : "zeros", "least_squares" or array
        An array has the shape of ``coef_``, or a first column more for the
        bias.
    fit_intercept : bool
    random_state : int, Generator or RandomState, optional
    verbose : bool
        Show a progress bar.

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    n_updates_ : int
        Summed over the classes.
    converged_ : bool
        Whether no mistake is left; after ``partial_fit``, in that batch.

    Examples
    --------
    >>> model = Perceptron().fit([[2, 1], [0, 1]], ["yes", "no"])
    >>> model.coef_, model.n_updates_, model.converged_
    (array([[2., 0.]]), 2, True)
    """

    def __init__(
        self,
        *,
        order: str = "cyclic",
        max_epochs: int = 1000,
        max_updates: int | None = None,
        learning_rate: float = 1.0,
        init: Any = "zeros",
        fit_intercept: bool = True,
        random_state: Any = None,
        verbose: bool = False,
    ):
        self.order = order
        self.max_epochs = max_epochs
        self.max_updates = max_updates
        self.learning_rate = learning_rate
        self.init = init
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,)."""
        X, y, _ = self._training_data(X, y)
        with self._progress("epoch", self.max_epochs) as progress:
            run = self._train(
                X,
                y,
                self._start(self.init, X, y),
                order=self.order,
                max_epochs=self.max_epochs,
                max_updates=self.max_updates,
                seed=seed_of(self.random_state),
                progress=progress,
            )
        self.n_updates_ = run.n_updates
        if not run.converged:
            warn(
                translatable(
                    "PLA still makes mistakes, so its last weights may be "
                    "poor. If the classes are not linearly separable, use "
                    "Pocket or LogisticRegression. If they are, standardise "
                    "the features or raise max_epochs and max_updates."
                )
            )
        return self

    @all_or_nothing
    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Self:
        """Pass once over a batch, in the order given.

        The first call must list all the ``classes`` of the stream.
        """
        X, y, _ = self._batch_data(X, y, classes)
        run = self._train(X, y, self._resume(X, y), max_epochs=1)
        self.n_updates_ = getattr(self, "n_updates_", 0) + run.n_updates
        return self

    def _train(
        self,
        X: Floats,
        y: Ints,
        start: Linear,
        progress: Progress = None,
        **options: Any,
    ) -> Run:
        def train(labels: Floats, init: Linear, progress: Progress) -> Run:
            return perceptron.pla(
                X,
                labels,
                learning_rate=self.learning_rate,
                init=init,
                fit_intercept=self.fit_intercept,
                progress=progress,
                one_pass=quickest(perceptron.pla_pass),
                **options,
            )

        run = self._one_vs_all(train, y, start, progress)
        self._keep(run)
        self.converged_ = run.converged
        return run


class Pocket(IterativeClassifier):
    r"""Run PLA on random mistakes; keep the weights of least :math:`E_{in}`.

    More than two classes are handled one-vs-all.

    Parameters
    ----------
    max_updates : int
    init : "auto", "zeros", "least_squares" or array
        ``"auto"`` standardises the features, and starts from the default
        `LeastSquaresClassifier`, so their units do not matter. Any other
        start takes the features as given.
    fit_intercept, random_state, verbose : as for `Perceptron`

    Attributes
    ----------
    classes_, coef_, intercept_, n_updates_ : as for `Perceptron`

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 1, 0, 1]
    >>> Pocket(random_state=0).fit(X, y).score(X, y)
    0.8
    """

    def __init__(
        self,
        *,
        max_updates: int = 1000,
        init: Any = "auto",
        fit_intercept: bool = True,
        random_state: Any = None,
        verbose: bool = False,
    ):
        self.max_updates = max_updates
        self.init = init
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,)."""
        X, y, _ = self._training_data(X, y)
        seed = seed_of(self.random_state)
        if isinstance(self.init, str) and self.init == "auto":
            check_choice("fit_intercept", self.fit_intercept, (True, False))
            fit = partial(self._fit_standardised, y=y, seed=seed)
            self._despite_wild_rows(fit, X, y)
        else:
            self._keep(self._search(X, y, self._start(self.init, X, y), seed))
        return self

    def _fit_standardised(self, X: Floats, y: Ints, seed: int) -> None:
        frame, _ = standardiser(X, None, self.fit_intercept)
        Z = frame.transform(X)
        start = self._regression_start(Z, y)
        model = self._search(Z, y, start, seed)
        # Each class may gain against the rest, while their argmax loses.
        if model.w.ndim == 2 and start.error(Z, y) < model.error(Z, y):
            model = start
        self._keep(frame.restore(model))

    def _search(self, X: Floats, y: Ints, start: Linear, seed: int) -> Linear:
        def train(labels: Floats, init: Linear, progress: Progress) -> Run:
            return perceptron.pocket(
                X,
                labels,
                max_updates=self.max_updates,
                init=init,
                fit_intercept=self.fit_intercept,
                seed=seed,
                progress=progress,
            )

        with self._progress("update", self.max_updates) as progress:
            run = self._one_vs_all(train, y, start, progress)
        self.n_updates_ = run.n_updates
        return run

    def _regression_start(self, Z: Floats, y: Ints) -> Linear:
        """Regress each class on the labels ±1."""
        regression = LeastSquaresClassifier(fit_intercept=self.fit_intercept)
        w = regression.fit(Z, y)._model().augmented()
        if w.ndim == 2:  # from targets of 0 and 1
            w[0] -= self.fit_intercept / 2
            w *= 2
        return Linear.from_augmented(START_SCALE * len(w) * w)

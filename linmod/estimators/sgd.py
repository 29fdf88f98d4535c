"""Logistic regression by SGD as a scikit-learn classifier."""

from math import ceil
from typing import Any, Self

from numpy.typing import ArrayLike

from linmod import sgd
from linmod._fast.compiled import quickest
from linmod._fast.rates import automatic_sgd, carry_over
from linmod._fast.scales import pulled_in, tamed
from linmod._fast.threads import threaded_map
from linmod._fast.whitening import (
    Spread,
    Whitened,
    moments,
    spread_of,
    uncorrelated,
)
from linmod.arrays import Floats, Ints
from linmod.estimators.base import ProbabilisticClassifier, all_or_nothing
from linmod.estimators.defaults import is_auto
from linmod.estimators.iterative import IterativeClassifier, seed_of
from linmod.estimators.warning import warn
from linmod.inputs import check_finite, check_number
from linmod.language import translatable
from linmod.linear import Linear, Run
from linmod.losses import cross_entropy
from linmod.training import Progress

# Unless told otherwise, visit this many rows, within these numbers of passes.
VISITS, MIN_EPOCHS, MAX_EPOCHS = 30_000, 5, 30

# A smaller batch cannot say which of its own values are wild.
FEW_ROWS = 20

DIVERGED = translatable(
    "SGD diverged: its steps are too large for these features. Use "
    "learning_rate='auto', or lower the rate and standardise the features."
)


class SGDLogisticRegression(IterativeClassifier, ProbabilisticClassifier):
    r"""Logistic regression that learns from one example at a time.

    .. math:: w \leftarrow w + \eta\, \theta(-y_n s_n)\, y_n x_n

    More than two classes are handled one-vs-all, and their probabilities
    are rescaled to sum to 1.

    Parameters
    ----------
    learning_rate : "auto" or float
        A number is the constant :math:`\eta` above, on the features as
        given. ``"auto"`` whitens the features and lowers the rate as it
        goes, so their units do not matter. It also limits the pull of a row
        with a wild value, such as a code of 99999.
    order : {"shuffled", "uniform", "cyclic"}
        As for `linmod.sgd.sgd`.
    max_epochs : int, optional
        By default enough to visit 30,000 examples, but from 5 to 30.
    batch_size : int
        Each step follows the mean gradient of this many examples.
    alpha : float
        The objective is the summed cross-entropy plus
        :math:`\alpha \|w\|^2 / 2`.
    init, fit_intercept, random_state, verbose : as for `Perceptron`

    Attributes
    ----------
    classes_ : array of shape (K,)
    coef_ : array of shape (1, d) for two classes, else (K, d)
    intercept_ : array of shape (1,) for two classes, else (K,)
    n_updates_ : int
        Summed over the classes.
    n_samples_seen_ : int
    converged_ : bool
        False if the steps diverged.

    Examples
    --------
    >>> X, y = [[1e6], [2e6], [3e6], [4e6]], ["no", "no", "yes", "yes"]
    >>> SGDLogisticRegression(random_state=0).fit(X, y).score(X, y)
    1.0
    """

    def __init__(
        self,
        *,
        learning_rate: Any = "auto",
        order: str = "shuffled",
        max_epochs: int | None = None,
        batch_size: int = 1,
        alpha: float = 0.0,
        init: Any = "zeros",
        fit_intercept: bool = True,
        random_state: Any = None,
        verbose: bool = False,
    ):
        self.learning_rate = learning_rate
        self.order = order
        self.max_epochs = max_epochs
        self.batch_size = batch_size
        self.alpha = alpha
        self.init = init
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows of X (N, d) and their labels y (N,)."""
        X, y, _ = self._training_data(X, y)
        start, epochs = self._start(self.init, X, y), self.max_epochs
        if epochs is None:
            epochs = min(max(ceil(VISITS / len(X)), MIN_EPOCHS), MAX_EPOCHS)
        self._spread: Spread = ()
        self.n_updates_ = self.n_samples_seen_ = 0
        seed = seed_of(self.random_state)
        options = {"order": self.order, "max_epochs": epochs, "seed": seed}

        def fit(rows: Floats) -> None:
            with self._progress("epoch", epochs) as progress:
                self._train(rows, y, start, progress, None, **options)

        if self._is_automatic():
            self._despite_wild_rows(fit, X, y)
            self._spread = uncorrelated(self._spread)
        else:
            fit(X)
        if not self.converged_:
            warn(DIVERGED)
        return self

    @all_or_nothing
    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Self:
        """Pass once over a batch, in the order given.

        The first call must list all the ``classes`` of the stream. The
        penalty is shared among all the rows seen so far.
        """
        X, y, _ = self._batch_data(X, y, classes)
        start = self._resume(X, y)
        if not hasattr(self, "coef_"):
            self._spread, self.n_updates_, self.n_samples_seen_ = (), 0, 0
        n_seen = self.n_samples_seen_
        X = self._tamed(X) if self._is_automatic() else X
        self._train(X, y, start, None, n_seen, order="cyclic", max_epochs=1)
        if not self.converged_:
            warn(DIVERGED)
        return self

    def _train(
        self,
        X: Floats,
        y: Ints,
        start: Linear,
        progress: Progress,
        n_seen: int | None = None,
        **options: Any,
    ) -> None:
        """Go on from ``start``; ``n_seen`` counts a stream's earlier rows."""
        check_number("alpha", self.alpha)
        self.n_samples_seen_ += len(X)
        options["batch_size"], data = self.batch_size, None
        if self._is_automatic():
            with threaded_map(X.size):
                before = self._spread
                self._spread = after = spread_of(X, before=before)
                data = Whitened(X, after, self.alpha, self.fit_intercept)
            if before:
                start = carry_over(start, before, after, self.fit_intercept)

        def train(labels: Floats, init: Linear, progress: Progress) -> Run:
            if data:
                return automatic_sgd(
                    data,
                    labels,
                    init,
                    n_seen=n_seen,
                    progress=progress,
                    **options,
                )
            return sgd.sgd(
                X,
                labels,
                learning_rate=self.learning_rate,
                alpha=self.alpha * (len(X) / self.n_samples_seen_),
                init=init,
                fit_intercept=self.fit_intercept,
                progress=progress,
                one_pass=quickest(sgd.sgd_pass),
                **options,
            )

        run = self._one_vs_all(train, y, start, progress)
        self._keep(run)
        self.n_updates_ += run.n_updates
        self.converged_ = run.converged

    def _is_automatic(self) -> bool:
        return is_auto("learning_rate", self.learning_rate, positive=True)

    def _tamed(self, X: Floats) -> Floats:
        """Pull in a batch's wild rows, which would set a column's scale."""
        check_finite("X", X)
        if self._spread and len(X) < FEW_ROWS <= self._spread[0].n_rows:
            mean, deviation = moments(self._spread, about_mean=True)
            return pulled_in(X, mean, 20 * deviation)
        return tamed(X)

    def _score_per_class(self, X: ArrayLike) -> Floats:
        S = super()._score_per_class(X)
        # The softmax of ln(theta(s)) is theta(s), rescaled to sum to 1.
        return S if len(self.classes_) == 2 else -cross_entropy(S)

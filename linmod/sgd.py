"""Logistic regression by stochastic gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.arrays import Floats, Ints
from linmod.linear import Linear, Run, Seed, augment
from linmod.logistic import errors, slopes
from linmod.losses import sigmoid
from linmod.training import History, Progress, epochs, is_finite


def sgd_pass(
    X: Floats,
    y: Floats,
    w: Floats,
    rows: Ints,
    rates: Floats,
    penalty: Floats | None,
) -> None:
    """Move w by one step for each of ``rows`` of the augmented X."""
    for t, n in enumerate(rows):
        eta = rates[t]
        s = w @ X[n]
        if penalty is not None:
            w -= eta * penalty * w
        w += eta * sigmoid(-y[n] * s) * y[n] * X[n]


def batch_step(
    X: Floats, y: Floats, w: Floats, eta: float, penalty: Floats | float
) -> None:
    """Move w by one step against the mean gradient of the augmented X."""
    w -= eta * (slopes(X @ w, y) @ X / len(X) + penalty * w)


ORDERS = ("cyclic", "shuffled", "uniform")
DEFAULT_EPOCHS = 20


def example_gradients(model: Linear, X: ArrayLike, y: ArrayLike) -> Floats:
    r"""Return :math:`\theta(-y_n s_n)(-y_n x_n)` for each example.

    The result has shape (N, d + 1), bias first. Its mean row is the
    gradient of the mean cross-entropy.

    >>> example_gradients(Linear(np.zeros(1)), [[2.0], [4.0]], [1, -1])
    array([[-0.5, -1. ],
           [ 0.5,  2. ]])
    """
    X, y = inputs.binary_data(X, y)
    return slopes(model.decision_function(X), y)[:, None] * augment(X)


def sgd(
    X: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float = 0.1,
    order: str = "uniform",
    max_epochs: int | None = None,
    max_updates: int | None = None,
    batch_size: int = 1,
    decay: float = 0.0,
    alpha: float = 0.0,
    init: Linear | None = None,
    fit_intercept: bool = True,
    seed: Seed = None,
    record: bool = False,
    progress: Progress = None,
    one_pass: Callable[..., None] = sgd_pass,
) -> Run:
    r"""Descend along the gradient of one example, or a few, at a time.

    .. math:: w \leftarrow w + \eta_t\, \theta(-y_n s_n)\, y_n x_n

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,), with labels -1 and +1
    learning_rate, decay : float
        Step t = 0, 1, ... has the rate ``learning_rate / (1 + decay * t)``.
    order : {"uniform", "shuffled", "cyclic"}
        Draw each row at random, or visit all in a fresh random order each
        epoch, or visit them as they stand.
    max_epochs, max_updates : int, optional
        Stop at whichever comes first; given neither, after 20 epochs. An
        epoch is N examples, so its last batch may be short.
    batch_size : int
        Each step follows the mean gradient of this many examples.
    alpha : float
        The objective is the summed cross-entropy plus
        :math:`\alpha \|w\|^2 / 2`, so each example bears 1/N of it.
    init : Linear, optional
        The starting model; to learn online, pass the previous result.
    fit_intercept : bool
    seed : int or Generator, optional
    record : bool
        Keep the model after each step in ``path``.
    progress : function, optional
        Called after each epoch.
    one_pass : function
        A stand-in for `sgd_pass`, such as your own, or its compiled form.

    Returns
    -------
    Run
        SGD has no stopping rule but its budget, so ``converged`` only says
        that it did not diverge: the weights did not overflow, and the
        cross-entropy is below twice that of the start or of a coin toss.

    Examples
    --------
    >>> sgd([[2.0], [-2.0]], [1, -1], order="cyclic", max_updates=1)
    Run(w=array([0.1]), b=0.05, n_updates=1, converged=True)
    """
    X, y = inputs.binary_data(X, y)
    inputs.check_number("learning_rate", learning_rate, positive=True)
    inputs.check_number("decay", decay)
    inputs.check_number("alpha", alpha)
    w = inputs.starting_weights(init, X.shape[1:], fit_intercept)
    n_steps = count_steps(len(X), batch_size, max_epochs, max_updates)

    def schedule(t: Ints) -> Floats:
        return learning_rate / (1.0 + decay * t)

    X = augment(X, constant=fit_intercept)
    walk = Walk(X, y, schedule, batch_size, alpha, one_pass)
    return walk.run(w, n_steps, order, seed, record, progress)


@dataclass(frozen=True, eq=False)
class Walk:
    """`sgd` on checked, augmented rows; step t has the rate ``schedule(t)``.

    Here ``alpha`` may differ from weight to weight.
    """

    X: Floats
    y: Floats
    schedule: Callable[[Ints], Floats]
    batch_size: int
    alpha: Floats | float
    one_pass: Callable[..., None]

    def run(
        self,
        start: Floats,
        n_steps: int,
        order: str,
        seed: Seed = None,
        record: bool = False,
        progress: Progress = None,
    ) -> Run:
        """Take ``n_steps`` from the augmented weights ``start``."""
        inputs.check_choice("order", order, ORDERS)
        X, y, B, w = self.X, self.y, self.batch_size, start.copy()
        penalty = np.append(0, np.full(len(w) - 1, self.alpha)) / len(X)
        history = History([start], record, [] if B == 1 else None)
        length = B if record or B > 1 else len(X)
        for epoch in epochs(order, len(X), seed):
            epoch = epoch[: (n_steps - history.n_updates) * B]
            for first in range(0, len(epoch), length):
                rows = epoch[first : first + length]
                t = history.n_updates + np.arange(ceil(len(rows) / B))
                self._advance(w, rows, self.schedule(t), penalty)
                if not is_finite(w):
                    return history.run(converged=False)
                history.add(w, rows[0], len(t))
            if progress:
                progress()
            if history.n_updates == n_steps:
                break
        return history.run(converged=not diverged(X, y, start, w))

    @np.errstate(over="ignore", invalid="ignore")  # `run` notices
    def _advance(
        self, w: Floats, rows: Ints, rates: Floats, penalty: Floats
    ) -> None:
        if self.batch_size == 1:
            shrink = penalty if penalty.any() else None
            self.one_pass(self.X, self.y, w, rows, rates, shrink)
        else:
            batch_step(self.X[rows], self.y[rows], w, rates[0], penalty)


def diverged(X: Floats, y: Floats, start: Floats, end: Floats) -> bool:
    """Say whether training left the cross-entropy far worse than it found it.

    A few thousand of the augmented rows are enough to tell.

    >>> diverged(np.ones((1, 1)), np.ones(1), np.zeros(1), np.array([-9.0]))
    True
    """
    rows = slice(None, None, len(X) // 2003 + 1)
    before, after = (errors(X[rows] @ w, y[rows]).mean() for w in (start, end))
    return bool(after > 2 * max(before, np.log(2)))


def count_steps(
    N: int, batch_size: int, max_epochs: int | None, max_updates: int | None
) -> int:
    """Return the number of steps that the tighter of the limits allows.

    >>> count_steps(10, 4, max_epochs=2, max_updates=None)
    6
    """
    inputs.check_integer("batch_size", batch_size)
    limits, per_epoch = [], ceil(N / batch_size)
    if max_epochs is not None:
        inputs.check_integer("max_epochs", max_epochs)
        limits.append(max_epochs * per_epoch)
    if max_updates is not None:
        inputs.check_integer("max_updates", max_updates, at_least=0)
        limits.append(max_updates)
    return min(limits, default=DEFAULT_EPOCHS * per_epoch)

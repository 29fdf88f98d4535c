"""The perceptron learning algorithm (PLA), its mistake bound, and pocket."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from sys import maxsize

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear, Run, Seed, augment, sign
from linmod.training import History, Progress, epochs


def pla_pass(X: Floats, y: Floats, w: Floats, rows: Ints) -> int:
    """Visit ``rows`` of the augmented X, and correct w at each mistake."""
    n_mistakes = 0
    for n in rows:
        prediction = 1 if w @ X[n] > 0 else -1
        if prediction != y[n]:
            w += y[n] * X[n]
            n_mistakes += 1
    return n_mistakes


def pocket_steps(
    X: Floats, y: Floats, w: Floats, rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats, int, int]]:
    """Correct random mistakes on the augmented X, and keep the best w."""
    mistakes = np.flatnonzero(sign(X @ w) != y)
    in_pocket, fewest = w, len(mistakes)
    while len(mistakes) > 0:
        n = rng.choice(mistakes)
        w = w + y[n] * X[n]
        mistakes = np.flatnonzero(sign(X @ w) != y)
        if len(mistakes) < fewest:
            in_pocket, fewest = w, len(mistakes)
        yield in_pocket, w, n, len(mistakes)


ORDERS = ("cyclic", "shuffled", "random_mistake")


def pla(
    X: ArrayLike,
    y: ArrayLike,
    *,
    order: str = "cyclic",
    max_epochs: int = 1000,
    max_updates: int | None = None,
    learning_rate: float = 1.0,
    init: Linear | None = None,
    fit_intercept: bool = True,
    seed: Seed = None,
    record: bool = False,
    progress: Progress = None,
    one_pass: Callable[..., int] = pla_pass,
) -> Run:
    r"""Correct mistakes, :math:`w \leftarrow w + \eta y_n x_n`, until none.

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,), with labels -1 and +1
    order : {"cyclic", "shuffled", "random_mistake"}
        Visit the rows as they stand, or in a fresh random order each
        epoch, or draw rows at random, so that each update corrects a
        uniformly chosen mistake.
    max_epochs, max_updates : int
        Stop at whichever comes first. An epoch is N visits.
    learning_rate : float
    init : Linear, optional
        The starting model; zeros by default.
    fit_intercept : bool
    seed : int or Generator, optional
    record : bool
        Keep the ``path``: a model for each update, and the row behind it.
    progress : function, optional
        Called after each epoch.
    one_pass : function
        A stand-in for `pla_pass`, such as your own, or its compiled form.

    Returns
    -------
    Run
        ``converged`` says that no mistake is left.

    Examples
    --------
    >>> pla([[2.0, 1.0], [0.0, 1.0]], [1, -1])
    Run(w=array([2., 0.]), b=0.0, n_updates=2, converged=True)
    """
    X, y = inputs.binary_data(X, y)
    budget = maxsize if max_updates is None else max_updates
    inputs.check_choice("order", order, ORDERS)
    inputs.check_integer("max_epochs", max_epochs)
    inputs.check_integer("max_updates", budget, at_least=0)
    inputs.check_number("learning_rate", learning_rate, positive=True)
    w = inputs.starting_weights(init, X.shape[1:], fit_intercept)
    X = augment(X, constant=fit_intercept)
    if learning_rate != 1:
        X *= learning_rate  # this scales each update, and changes no sign

    def is_perfect() -> bool:
        parts = np.array_split(np.arange(len(X)), 8)
        return not any(one_pass(X, y, w.copy(), rows) for rows in parts)

    history = History([w.copy()], record, examples=[])
    for rows in islice(epochs(order, len(X), seed), max_epochs):
        before = history.n_updates
        while len(rows) > 0 and history.n_updates < budget:
            # A visit makes one update at most, so these keep to the budget.
            length = 1 if record else budget - history.n_updates
            n_mistakes = one_pass(X, y, w, rows[:length])
            history.add(w, rows[0], n_mistakes)
            rows = rows[length:]
        if history.n_updates == before and (before == budget or is_perfect()):
            break
        if progress:
            progress()
    return history.run(converged=is_perfect())


@dataclass(frozen=True, eq=False, kw_only=True)
class PocketRun(Run):
    """The best weights that `pocket` saw.

    Attributes
    ----------
    errors : array of shape (n_updates + 1,)
        The in-sample error of each PLA iterate, the start included. The
        pocket's own error over time is ``np.minimum.accumulate(errors)``.
    """

    errors: Floats = field(repr=False)


def pocket(
    X: ArrayLike,
    y: ArrayLike,
    *,
    max_updates: int = 1000,
    init: Linear | None = None,
    fit_intercept: bool = True,
    seed: Seed = None,
    record: bool = False,
    progress: Progress = None,
) -> PocketRun:
    r"""Run PLA on random mistakes, and keep the best weights it meets.

    The result is :math:`\arg\min_t E_{in}(w_t)` over the iterates, the
    start included; the earliest wins a tie. The parameters are those of
    `pla`, except that ``progress`` is called for each update.

    Returns
    -------
    PocketRun
        Its ``path`` holds the PLA iterates, and ``errors`` their errors.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [3.0], [4.0]], [-1, -1, 1, -1, 1]
    >>> pocket(X, y, max_updates=100, seed=0).error(X, y)
    0.2
    """
    X, y = inputs.binary_data(X, y)
    inputs.check_integer("max_updates", max_updates, at_least=0)
    best = inputs.starting_weights(init, X.shape[1:], fit_intercept)
    X = augment(X, constant=fit_intercept)
    history = History([best], record, examples=[])
    errors = [np.mean(sign(X @ best) != y)]
    steps = pocket_steps(X, y, best, np.random.default_rng(seed))
    for in_pocket, w, n, n_mistakes in islice(steps, max_updates):
        best = in_pocket
        history.add(w, n)
        errors.append(n_mistakes / len(X))
        if progress:
            progress()
    run = history.run(converged=bool(min(errors) == 0))
    fields = vars(run) | vars(Linear.from_augmented(best))
    return PocketRun(**fields, errors=np.array(errors))


def margin(model: Linear, X: ArrayLike, y: ArrayLike) -> float:
    r"""Return :math:`\rho = \min_n y_n s_n / \|(b, w)\|`.

    This is the margin in augmented space, where the bias is one more
    weight. It is positive only if the model separates the data.

    >>> margin(Linear(np.array([4.0]), -3.0), [[0.0], [2.0]], [-1, 1])
    0.6
    """
    X, y = inputs.binary_data(X, y)
    length = np.linalg.norm(model.augmented())
    if length == 0:
        raise ValueError(
            tr("a model whose weights are all zero has no margin")
        )
    return float((y * model.decision_function(X)).min() / length)


def mistake_bound(model: Linear, X: ArrayLike, y: ArrayLike) -> float:
    r"""Return :math:`(R / \rho)^2`: PLA from zero makes no more updates.

    R is the length of the longest augmented row :math:`(1, x_n)`, and
    :math:`\rho` is the `margin` of any model that separates the data.

    >>> model = Linear(np.array([4.0]), -3.0)
    >>> round(mistake_bound(model, [[0.0], [2.0]], [-1, 1]), 1)
    13.9
    """
    rho = margin(model, X, y)
    if rho <= 0:
        raise ValueError(
            tr(
                "the bound needs a model that separates the data, but the "
                "margin of this one is {rho:.3g}",
                rho=rho,
            )
        )
    return float((augment(X) ** 2).sum(axis=1).max() / rho**2)

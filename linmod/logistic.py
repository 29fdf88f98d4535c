"""Logistic regression, for two classes and for K."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs, separation
from linmod.algebra import solve_semidefinite
from linmod.arrays import Floats, Labels
from linmod.linear import Linear, Run, augment
from linmod.losses import cross_entropy, log_softmax, sigmoid, softmax
from linmod.training import History, Progress, is_finite


def slopes(s: Floats, y: Labels) -> Floats:
    """Return the derivative of each example's error in its scores s."""
    if s.ndim == 1:  # one score, and labels ±1
        return -y * sigmoid(-y * s)
    t = np.eye(s.shape[1])[y]  # K scores, and one-hot targets
    return softmax(s) - t


def gradient(
    model: Linear, X: ArrayLike, y: ArrayLike, weights: Floats | None = None
) -> Linear:
    """Return the derivatives of the mean cross-entropy in w and in b."""
    X, y, share = inputs.examples(model, X, y, weights)  # shares of 1 / N
    slope = share * slopes(model.decision_function(X), y)
    return Linear(w=X.T @ slope, b=slope.sum(axis=0))


def descent_steps(
    E: "Objective", w: Floats, eta: float
) -> Iterator[tuple[Floats, Floats]]:
    """Yield each w of gradient descent, and the gradient there."""
    while True:
        g = E.gradient(w)
        yield w, g
        w = w - eta * g


def newton_steps(E: "Objective", w: Floats) -> Iterator[tuple[Floats, float]]:
    """Yield each new w of Newton's method, and the share of v that it took."""
    value = E(w)
    while True:
        v = -solve_semidefinite(E.hessian(w), E.gradient(w))
        eta, ceiling = 1.0, value + 1e-14  # room for rounding
        while (value := E(w + eta * v)) > ceiling:
            eta /= 2
        w = w + eta * v
        yield w, eta


def errors(s: Floats, y: Labels) -> Floats:
    r"""Return each example's :math:`\ln(1 + e^{-ys})`, or :math:`-\ln p_y`.

    Scores of shape (N,) go with labels ±1, and scores of shape (N, K) with
    labels 0..K-1, here as in `slopes`.

    >>> errors(np.zeros((1, 4)), np.array([2])).round(3)
    array([1.386])
    """
    if s.ndim == 1:
        return cross_entropy(s, y)
    return -log_softmax(s)[np.arange(len(s)), y]


def curvatures(s: Floats) -> Floats:
    r"""Return the error's second derivative in each score, :math:`p(1 - p)`.

    >>> curvatures(np.zeros(1))
    array([0.25])
    """
    # p and 1 - p give the same product, and the smaller has more digits.
    p = sigmoid(-np.abs(s)) if s.ndim == 1 else softmax(s)
    return p * (1 - p)


def mean_cross_entropy(
    model: Linear, X: ArrayLike, y: ArrayLike, weights: Floats | None = None
) -> float:
    r"""Return :math:`E_{in} = \frac1N \sum_n \ln(1 + e^{-y_n s_n})`.

    For a K-class model each term is :math:`-\ln p_{y_n}(x_n)`. Here as in
    `gradient` and `hessian`, ``weights`` (N,) make it a weighted mean.

    >>> round(mean_cross_entropy(Linear(np.zeros(1)), [[3.0]], [1]), 3)
    0.693
    """
    X, y, share = inputs.examples(model, X, y, weights)
    return float(share.ravel() @ errors(model.decision_function(X), y))


def hessian(
    model: Linear, X: ArrayLike, weights: Floats | None = None
) -> Floats:
    r"""Return the second derivatives of :math:`E_{in}`.

    .. math:: H = \frac1N \sum_n \theta(s_n) \theta(-s_n)\, x_n x_n^\top

    The rows are augmented, so H has shape (d + 1, d + 1), bias first. For K
    classes, the block of classes k and j has :math:`p_k([k = j] - p_j)` for
    the two thetas, and H follows the order of ``model.augmented().ravel()``.

    >>> hessian(Linear(np.zeros(1)), [[2.0]])
    array([[0.25, 0.5 ],
           [0.5 , 1.  ]])
    """
    s, A = model.decision_function(X), augment(X)
    shared = A.T * inputs.shares(weights, len(A))
    if s.ndim == 1:
        return (shared * curvatures(s)) @ A
    p, K = softmax(s).T, s.shape[1]
    H = np.empty((K * A.shape[1], K * A.shape[1]))
    for k, j in combinations_with_replacement(range(K), 2):
        block = (shared * (p[k] * ((k == j) - p[j]))) @ A
        H[k::K, j::K] = H[j::K, k::K] = block
    return H


@dataclass(frozen=True, eq=False)
class Objective:
    r"""What training minimises, as a function of the augmented weights.

    .. math:: E = E_{in} + \frac{\alpha}{2N} \|w\|^2

    Attributes
    ----------
    X, y, weights : as for `gradient`
    penalty : array shaped like the weights
        Each one's :math:`\alpha / N`, which is 0 for the bias.
    free : array shaped like the weights
        1 for a weight that training may move, else 0.
    """

    X: Floats
    y: Labels
    weights: Floats | None
    penalty: Floats
    free: Floats

    def __call__(self, w: Floats) -> float:
        share = inputs.shares(self.weights, len(self.X))
        E_in = share @ errors(self.X @ w[1:] + w[0], self.y)
        return float(E_in + np.vdot(w, self.penalty * w) / 2)

    def gradient(self, w: Floats) -> Floats:
        """Return the first derivatives at w, shaped like w."""
        g = gradient(Linear.from_augmented(w), self.X, self.y, self.weights)
        return self.free * (g.augmented() + self.penalty * w)

    def hessian(self, w: Floats) -> Floats:
        """Return the matrix of second derivatives at w."""
        H = hessian(Linear.from_augmented(w), self.X, self.weights)
        H.flat[:: len(H) + 1] += self.penalty.ravel()  # its diagonal
        H *= np.outer(self.free, self.free)
        return H


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float = 0.1,
    max_iter: int = 1000,
    tol: float = 1e-6,
    alpha: Floats | float = 0.0,
    init: Linear | None = None,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    multinomial: bool = False,
    record: bool = False,
    progress: Progress = None,
) -> Run:
    r"""Repeat :math:`w \leftarrow w - \eta \nabla E(w)` on the `Objective`.

    Parameters
    ----------
    X : array of shape (N, d)
    y : array of shape (N,)
        Labels -1 and +1, or 0..K-1 if ``multinomial``.
    learning_rate : float
        The step :math:`\eta` on the mean gradient.
    max_iter : int
    tol : float
        Stop when no entry of the gradient is larger. A column of tiny
        values has a tiny gradient, so its limit shrinks with it.
    alpha : float, or an array that broadcasts against w
        The penalty, which spares the bias.
    init : Linear, optional
        The starting model; zeros by default.
    fit_intercept : bool
    sample_weight : array of shape (N,), optional
        A weight of 2 counts as the row twice.
    multinomial : bool
    record : bool
        Keep every iterate in ``path``.
    progress : function, optional
        Called after each step.

    Returns
    -------
    Run
        If the weights overflow, it holds the last ones that did not.

    Examples
    --------
    >>> run = gradient_descent([[0], [0], [0]], [1, 1, -1], learning_rate=4)
    >>> run.converged, round(float(np.exp(run.b)), 4)
    (True, 2.0)
    """
    E, w = _setup(X, y, alpha, init, fit_intercept, sample_weight, multinomial)
    inputs.check_number("learning_rate", learning_rate, positive=True)
    inputs.check_stopping_rule(tol, max_iter)
    sizes = np.append(1, np.abs(E.X).max(axis=0))
    limit = tol * np.where(sizes > 0, np.minimum(sizes, 1), 1)
    history, steps = History([w], record), descent_steps(E, w, learning_rate)
    w, g = next(steps)
    while not (converged := np.all(np.abs(g.T) <= limit)):
        w, g = next(steps)
        if history.n_updates == max_iter or not is_finite(w):
            break
        history.add(w)
        if progress:
            progress()
    return history.run(bool(converged))


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticRun(Run):
    """A fitted logistic regression.

    Attributes
    ----------
    separated : bool
        Some or all of the examples can be separated and there is no
        penalty, so no finite weights are optimal and ``converged`` is
        false. The weights are those at which this became clear.
    """

    separated: bool


def newton(
    X: ArrayLike,
    y: ArrayLike,
    *,
    max_iter: int = 100,
    tol: float = 1e-8,
    alpha: float = 0.0,
    init: Linear | None = None,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    multinomial: bool = False,
    record: bool = False,
    progress: Progress = None,
) -> LogisticRun:
    r"""Repeat :math:`w \leftarrow w - H^{-1} \nabla E_{in}(w)`.

    A step that would raise the objective is halved. The last step is the
    first that lowers it by less than the fraction ``tol``, and moves no score
    far. The other parameters are those of `gradient_descent`.

    H has a row for each weight. With thousands of weights, use the
    estimator `linmod.LogisticRegression`, which does not form it.

    >>> run = newton([[0], [0], [0]], [1, 1, -1])
    >>> run.n_updates, round(float(np.exp(run.b)), 6)
    (3, 2.0)
    """
    inputs.check_number("alpha", alpha)
    inputs.check_stopping_rule(tol, max_iter)
    E, w = _setup(X, y, alpha, init, fit_intercept, sample_weight, multinomial)
    if multinomial:  # only differences matter, so hold the last class still
        E.free[: 1 if alpha else None, -1] = 0
    history, converged, separated = History([w], record), False, False
    # Newton's steps do not depend on the origin, but their rounding does.
    origin = np.median(E.X, axis=0) * fit_intercept
    E, w = replace(E, X=E.X - origin), moved(w, origin)
    inputs.check_within_reach(E.X, multinomial)
    while E(w) > 10:  # so far out, E is flat and the method is blind
        w = w / 4
    value, floor = E(w), inputs.shares(E.weights, len(E.X)).min() * np.log(2)
    for new, eta in islice(newton_steps(E, w), max_iter):
        step, w, previous, value = new - w, new, value, E(new)
        history.add(moved(w, -origin))
        if progress:
            progress()
        if eta == 1 and previous - value <= tol * value:
            leads = (separation.leads(E.X, E.y, v) for v in (w - step, step))
            converged = separation.is_settled(*leads)
            separated = not converged and separation.widens(E.X, E.y, step)
        separated = not alpha and bool(separated or value < floor)
        if converged or separated:
            break
    return LogisticRun(**vars(history.run(converged)), separated=separated)


def logistic_regression(
    X: ArrayLike, y: ArrayLike, **options: Any
) -> LogisticRun:
    r"""Fit :math:`P(+1 \mid x) = \theta(w^\top x + b)` by `newton`.

    >>> X = [[0], [0], [0], [1], [1], [1]]
    >>> run = logistic_regression(X, [-1, -1, 1, -1, 1, 1])
    >>> sigmoid(run.decision_function([[0], [1]])).round(4)
    array([0.3333, 0.6667])
    >>> logistic_regression([[0], [1]], [-1, 1]).separated
    True
    """
    return newton(X, y, **options)


def multinomial_regression(
    X: ArrayLike, y: ArrayLike, **options: Any
) -> LogisticRun:
    r"""Fit :math:`P(k \mid x) = e^{s_k} / \sum_j e^{s_j}` to labels 0..K-1.

    The weights have shape (d, K) and sum to zero over the classes. The
    ``options`` are those of `newton`.

    >>> run = multinomial_regression([[0]] * 4, [0, 1, 2, 2])
    >>> softmax(run.decision_function([[0]])).round(4)
    array([[0.25, 0.25, 0.5 ]])
    """
    return newton(X, y, multinomial=True, **options)


def moved(w: Floats, origin: Floats) -> Floats:
    """Return the augmented weights that give ``x - origin`` the scores of x.

    K scores are also shifted to sum to zero, which changes no probability.

    >>> moved(np.array([1.0, 2.0]), np.array([10.0]))
    array([21.,  2.])
    """
    w = w - w.mean(axis=1, keepdims=True) if w.ndim == 2 else w.copy()
    w[0] += origin @ w[1:]
    return w


def _setup(
    X: ArrayLike,
    y: ArrayLike,
    alpha: Floats | float,
    init: Linear | None,
    fit_intercept: bool,
    sample_weight: ArrayLike | None,
    multinomial: bool,
) -> tuple[Objective, Floats]:
    """Check the input; return the objective and the starting weights."""
    inputs.check_number("alpha", np.min(alpha) if np.ndim(alpha) else alpha)
    X, y, shape = inputs.scored_data(X, y, multinomial)
    X, y, weights = inputs.weighted_rows(X, y, sample_weight)
    w = inputs.starting_weights(init, shape, fit_intercept)
    penalty, free = np.zeros_like(w), np.ones_like(w)
    penalty[1:] = alpha / (len(X) if weights is None else weights.sum())
    free[0] = fit_intercept
    return Objective(X, y, weights, penalty, free), w

"""K classes from any binary classifier: one-vs-all and one-vs-one.

>>> from linmod.least_squares import least_squares
>>> one_vs_one(least_squares, [[0], [1], [2]], [0, 1, 2]).predict([[1]])
array([1])
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear

BinaryFit = Callable[[Floats, Ints], Linear]


def one_vs_all(fit: BinaryFit, X: ArrayLike, y: ArrayLike) -> Linear:
    """Fit each class 0..K-1 against the rest; the largest score wins."""
    X, y, K = inputs.class_data(X, y)
    return stack([fit(X, labels) for labels in rest_labels(y, K)])


def rest_labels(y: Ints, K: int) -> Iterator[Ints]:
    """Yield the labels of each binary problem of one-vs-all."""
    for k in range(K):
        yield against_rest(y, k)


def against_rest(y: Ints, k: int) -> Ints:
    """Label class k as +1 and every other class as -1."""
    return 2 * (y == k) - 1


def one_vs_one(fit: BinaryFit, X: ArrayLike, y: ArrayLike) -> "Tournament":
    """Fit each pair of the classes 0..K-1, on their rows alone."""
    X, y, K = inputs.class_data(X, y)
    models = []
    for pair in pairs(K):
        rows, labels = duel(y, pair)
        models.append(fit(X[rows], labels))
    return Tournament(stack(models), K)


def duel(y: Ints, pair: tuple[int, int]) -> tuple[Ints, Ints]:
    """Return the rows of classes k and l, and their labels: +1 for l."""
    first, second = pair
    rows = np.flatnonzero((y == first) | (y == second))
    return rows, against_rest(y[rows], second)


UNCLAIMED = -1
CONTESTED = -2
MAX_TOURNAMENT_CLASSES = 200


def pairs(K: int) -> list[tuple[int, int]]:
    """List the :math:`K(K-1)/2` pairs of classes :math:`k < l`.

    >>> pairs(3)
    [(0, 1), (0, 2), (1, 2)]
    """
    if K > MAX_TOURNAMENT_CLASSES:
        raise ValueError(
            tr(
                "one-vs-one on {K:,} classes needs {count:,} classifiers; "
                "the limit is {limit} classes. Use one-vs-all",
                K=K,
                count=K * (K - 1) // 2,
                limit=MAX_TOURNAMENT_CLASSES,
            )
        )
    return list(combinations(range(K), 2))


def stack(models: Sequence[Linear]) -> Linear:
    """Join M binary models into one whose weights have shape (d, M).

    >>> stack([Linear(np.array([1.0]), 2.0), Linear(np.array([3.0]), 4.0)])
    Linear(w=array([[1., 3.]]), b=array([2., 4.]))
    """
    return Linear(
        np.array([model.w for model in models]).T,
        np.array([model.b for model in models]),
    )


def unstack(model: Linear) -> list[Linear]:
    """Split a model with M scores into M binary models; undoes `stack`.

    >>> unstack(Linear(np.array([[1.0, 3.0]]), np.array([2.0, 4.0])))[1].w
    array([3.])
    """
    return list(map(Linear, model.w.T, model.b))


def claims(S: ArrayLike) -> Ints:
    """Apply hard one-vs-all: class k claims x when :math:`s_k(x) > 0`.

    Parameters
    ----------
    S : array of shape (N, K)

    Returns
    -------
    array of shape (N,)
        The one class that claims each row; `UNCLAIMED` (-1) where none
        does and `CONTESTED` (-2) where several do.

    Examples
    --------
    >>> claims([[-1, 2, -1], [-1, -2, 0], [1, 2, -1]]).tolist()
    [1, -1, -2]
    """
    claimed = np.asarray(S) > 0
    count = claimed.sum(axis=-1)
    return np.select(
        [count == 0, count > 1], [UNCLAIMED, CONTESTED], claimed.argmax(-1)
    )


def sides(K: int) -> Floats:
    """Say who plays in each duel: a row a pair, -1 for k and +1 for l.

    >>> sides(3)
    array([[-1.,  1.,  0.],
           [-1.,  0.,  1.],
           [ 0., -1.,  1.]])
    """
    first, second = np.transpose(pairs(K))
    return np.eye(K)[second] - np.eye(K)[first]


def vote(S: Floats, sides: Floats) -> Floats:
    """Count the duels that each class wins.

    A positive score is a vote for l, any other a vote for k. So class k
    starts with the vote of every duel in which it is the first of the
    pair, and each positive score moves one vote from k to l.

    Parameters
    ----------
    S : array of shape (N, K(K-1)/2), the score of each pair
    sides : array of shape (K(K-1)/2, K), from `sides`

    Returns
    -------
    array of shape (N, K)

    Examples
    --------
    >>> vote(np.array([[0.5, 2.0, -1.0]]), sides(3))
    array([[0., 2., 1.]])
    """
    votes_if_all_negative = np.arange(sides.shape[1])[::-1]
    moved = np.matmul(S > 0, sides, dtype=np.float32)  # exact, and quick
    return votes_if_all_negative + moved.astype(float)


def standings(S: Floats, sides: Floats) -> Floats:
    """Rank the classes by their votes, then by their summed scores.

    Each row's summed scores are scaled into [-1/4, 1/4] and added to its
    votes, so they can break a tie but never outweigh a vote. Arguments
    and result are as for `vote`.

    Examples
    --------
    Each class wins once, and class 2 wins by the most:

    >>> standings(np.array([[-1.0, 4.0, -1.0]]), sides(3)).round(2)
    array([[0.75, 1.  , 1.25]])
    """
    summed = S @ sides
    size = np.abs(summed) @ np.ones((sides.shape[1], 1))
    return vote(S, sides) + summed / np.where(size > 0, 2 * size, 1)


@dataclass(frozen=True, eq=False)
class Tournament:
    """The classifiers of one-vs-one, and their vote.

    Attributes
    ----------
    duels : Linear
        A column for each of the `pairs` k < l; positive means l.
    n_classes : int

    Examples
    --------
    Class 0 beats 1, 1 beats 2 and 2 beats 0, whatever x is:

    >>> cycle = Tournament(Linear(np.zeros((1, 3)), np.array([-1, 4, -1])), 3)
    >>> cycle.votes([[0.0]]).tolist()
    [[1, 1, 1]]
    >>> cycle.hard_predict([[0.0]]).tolist(), cycle.predict([[0.0]]).tolist()
    ([-2], [2])
    """

    duels: Linear
    n_classes: int

    def votes(self, X: ArrayLike) -> Ints:
        """Count each class's wins at the rows of X; the shape is (N, K)."""
        S = self.duels.decision_function(X)
        return vote(S, sides(self.n_classes)).astype(int)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the `standings` at the rows of X, of shape (N, K)."""
        S = self.duels.decision_function(X)
        return standings(S, sides(self.n_classes))

    def predict(self, X: ArrayLike) -> Ints:
        """Return the class with most votes; summed scores break a tie."""
        return self.decision_function(X).argmax(axis=-1)

    def hard_predict(self, X: ArrayLike) -> Ints:
        """Return the class with most votes, or `CONTESTED` on a tie."""
        votes = self.votes(X)
        return claims(votes == votes.max(axis=-1, keepdims=True))

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the fraction of the rows of X that are misclassified."""
        predicted = self.predict(X)
        y = inputs.labels_for(y, predicted.shape, self.n_classes)
        return float(np.mean(predicted != y))

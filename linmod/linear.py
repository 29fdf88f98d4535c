"""The linear model that every training function returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats, Ints
from linmod.inputs import labels_for
from linmod.language.relayed import retelling

Seed = int | np.random.Generator | None


def sign(s: ArrayLike) -> Ints:
    """Return +1 where ``s > 0`` and -1 elsewhere, so that sign(0) = -1.

    >>> sign([-2.0, 0.0, 0.5]).tolist()
    [-1, -1, 1]
    """
    return np.where(np.asarray(s) > 0, 1, -1)


def augment(X: ArrayLike, constant: float = 1.0) -> Floats:
    """Put the constant feature in front: (N, d) becomes (N, d + 1).

    A ``constant`` of 0 leaves a model without a bias.

    >>> augment([[2.0, 3.0]])
    array([[1., 2., 3.]])
    """
    first = np.full((*np.shape(X)[:-1], 1), constant, dtype=float)
    return np.ascontiguousarray(np.concatenate([first, X], axis=-1), float)


@dataclass(frozen=True, eq=False)
class Linear:
    r"""The score :math:`s = w^\top x + b`, or K such scores.

    Attributes
    ----------
    w : array of shape (d,), or (d, K) with a column for each class
    b : float, or array of shape (K,)

    Examples
    --------
    >>> model = Linear(np.array([1.0, -1.0]), 0.5)
    >>> model.decision_function([[2.0, 1.0], [0.0, 3.0]])
    array([ 1.5, -2.5])
    >>> model.predict([[2.0, 1.0], [0.0, 3.0]]).tolist()
    [1, -1]
    """

    w: Floats
    b: Any = 0.0

    def decision_function(self, X: ArrayLike) -> Floats:
        """Score the rows of X (N, d); the result is (N,) or (N, K)."""
        return np.asarray(X, dtype=float) @ self.w + self.b

    @retelling
    def predict(self, X: ArrayLike) -> Ints:
        """Return the sign of one score, or the index of the largest of K."""
        s = self.decision_function(X)
        return sign(s) if np.ndim(self.w) == 1 else s.argmax(axis=-1)

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the fraction of the rows of X that are misclassified.

        The labels y are those that `predict` gives: ±1, or 0..K-1.
        """
        predicted = self.predict(X)
        y = labels_for(y, predicted.shape, *np.shape(self.w)[1:])
        return float(np.mean(predicted != y))

    def augmented(self) -> Floats:
        r"""Return :math:`\tilde w = (b, w)`: shape (d + 1,) or (d + 1, K)."""
        return np.concatenate([[self.b + np.zeros_like(self.w[0])], self.w])

    @staticmethod
    def from_augmented(w: Floats) -> "Linear":
        """Split the bias from the other weights; undoes `augmented`."""
        return Linear(w[1:], w[0] if w.ndim == 2 else float(w[0]))


@dataclass(frozen=True, eq=False)
class Path:
    """The models that training passed through, the starting one first.

    Attributes
    ----------
    w : array of shape (T + 1, d) or (T + 1, d, K)
    b : array of shape (T + 1,) or (T + 1, K)
    examples : array of shape (T,) or None
        For methods that take one example at a time, the row that turned
        model t into model t + 1.

    Examples
    --------
    >>> path = Path(np.array([[0.0], [2.0]]), np.array([0.0, -1.0]))
    >>> [model.error([[0.0], [1.0]], [-1, 1]) for model in path]
    [0.5, 0.0]
    """

    w: Floats
    b: Floats
    examples: Ints | None = None

    def __len__(self) -> int:
        return len(self.w)

    def __getitem__(self, t: int) -> Linear:
        return Linear(self.w[t], self.b[t])

    def __iter__(self) -> Iterator[Linear]:
        return map(Linear, self.w, self.b)


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Linear):
    """A linear model with an account of the iteration that found it.

    Attributes
    ----------
    n_updates : int
        How many times the weights were updated.
    converged : bool
        Whether the method met its stopping rule before its budget ran out.
    path : Path or None
        The trajectory, when training was called with ``record=True``.
    """

    n_updates: int
    converged: bool
    path: Path | None = field(default=None, repr=False)

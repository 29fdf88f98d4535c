"""What the iterative methods share: an order, a record, a progress report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linmod.arrays import Floats, Ints
from linmod.linear import Linear, Path, Run, Seed

Progress = Callable[[], object] | None


def epochs(order: str, N: int, seed: Seed) -> Iterator[Ints]:
    """Yield, for ever, the N rows that each epoch visits.

    ``"cyclic"`` takes them as they stand, ``"shuffled"`` in a fresh random
    order, and any other order draws them uniformly, with replacement.

    >>> next(epochs("cyclic", 3, seed=None)).tolist()
    [0, 1, 2]
    """
    rng = np.random.default_rng(seed)
    while True:
        if order == "cyclic":
            yield np.arange(N)
        elif order == "shuffled":
            yield rng.permutation(N)
        else:
            yield rng.integers(N, size=N, dtype=np.int64)


@dataclass
class History:
    """The augmented weights that training has reached, the start first.

    It keeps only the latest, unless it is to ``record`` them all. Methods
    that take one example at a time give it a list for their ``examples``.

    >>> history = History([np.zeros(2)], record=True)
    >>> history.add(np.ones(2))
    >>> history.run(converged=True).path.b
    array([0., 1.])
    """

    weights: list[Floats]
    record: bool
    examples: list[int] | None = None
    n_updates: int = 0

    def add(self, w: Floats, example: int = -1, n_updates: int = 1) -> None:
        """Note that ``n_updates`` more updates have led to ``w``."""
        self.n_updates += n_updates
        if not self.record:
            self.weights = [w.copy()]
        elif n_updates:
            self.weights.append(w.copy())
            if self.examples is not None:
                self.examples.append(example)

    def run(self, converged: bool) -> Run:
        """Return the latest model, with its account."""
        last, n = Linear.from_augmented(self.weights[-1]), self.n_updates
        path = self._path() if self.record else None
        return Run(**vars(last), n_updates=n, converged=converged, path=path)

    def _path(self) -> Path:
        W, rows = np.array(self.weights), self.examples
        return Path(
            W[:, 1:], W[:, 0], None if rows is None else np.array(rows, int)
        )


def is_finite(w: Floats) -> bool:
    """Say whether the weights are small enough to compute scores with.

    >>> is_finite(np.array([1e200]))
    False
    """
    return bool(np.vdot(w, w) < 1e200)

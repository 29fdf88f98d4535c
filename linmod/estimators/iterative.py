"""What the iterative estimators share: a start, a seed, a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

import numpy as np
from tqdm import tqdm

from linmod._fast.scales import tamed
from linmod._fast.statistics import regression, statistics
from linmod._fast.threads import threaded_map
from linmod.arrays import Floats, Ints
from linmod.estimators.base import LinearClassifier
from linmod.inputs import (
    check_choice,
    check_finite,
    check_integer,
    real_array,
    starting_weights,
)
from linmod.language import tr
from linmod.linear import Linear, Run
from linmod.multiclass import rest_labels, stack, unstack
from linmod.training import Progress

Train = Callable[[Floats, Linear, Progress], Run]


class IterativeClassifier(LinearClassifier):
    """A linear classifier that improves a starting model step by step."""

    init: Any
    fit_intercept: bool
    verbose: bool

    def _start(
        self, init: Any, X: Floats, y: Ints, weights: Floats | None = None
    ) -> Linear:
        """Turn a value of ``init`` into a model."""
        K, d = len(self.classes_), X.shape[1]
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        if isinstance(init, str):
            check_choice("init", init, ("zeros", "least_squares"))
            if init == "zeros":
                init = None
            else:
                targets = 2 * np.eye(K) - 1 if K > 2 else np.array([-1.0, 1])
                stats = statistics(X, y, weights, K)
                init = regression(stats, targets, 0.0, self.fit_intercept)
        elif not isinstance(init, Linear):
            init = _from_array(init, K if K > 2 else 1, d)
        shape = (d, K) if K > 2 else (d,)
        w = starting_weights(init, shape, self.fit_intercept)
        return Linear.from_augmented(w)

    def _resume(self, X: Floats, y: Ints) -> Linear:
        """Return the model that ``partial_fit`` goes on from."""
        return (
            self._model()
            if hasattr(self, "coef_")
            else self._start(self.init, X, y)
        )

    def _one_vs_all(
        self, train: Train, y: Ints, start: Linear, progress: Progress = None
    ) -> Run:
        """Call ``train(labels, start, progress)`` for each class, or once."""
        if start.w.ndim == 1:
            return train(2.0 * y - 1, start, progress)
        stopped = Event()

        # Ctrl-C reaches the main thread alone, so the others must look.
        def proceed() -> None:
            if stopped.is_set():
                raise KeyboardInterrupt
            if progress:
                progress()

        starts = unstack(start)
        problems = zip(rest_labels(y, len(starts)), starts, strict=True)
        with threaded_map(len(y) * start.w.size) as each:
            try:
                runs = list(
                    each(lambda p: train(1.0 * p[0], p[1], proceed), problems)
                )
            finally:
                stopped.set()
        model = stack(runs)
        return Run(
            model.w,
            model.b,
            n_updates=sum(run.n_updates for run in runs),
            converged=all(run.converged for run in runs),
        )

    def _despite_wild_rows(
        self, fit: Callable[[Floats], object], X: Floats, y: Ints
    ) -> None:
        """Call ``fit`` on the `tamed` rows, or on X if that does better.

        Far values may be codes, or the very thing that tells the class.
        """
        check_finite("X", X)
        before = vars(self).copy()
        fit(near := tamed(X))
        if near is X:
            return
        labels = y if len(self.classes_) > 2 else 2 * y - 1
        wrong = self._model().predict(X) != labels
        if np.mean(wrong & np.any(near != X, axis=1)) > 0.002:
            first, self.__dict__ = self.__dict__, before
            fit(X)
            if self._model().error(X, labels) >= wrong.mean():
                self.__dict__ = first

    @contextmanager
    def _progress(self, unit: str, each: int = 0) -> Iterator[Progress]:
        """Count on a bar if ``verbose``, up to ``each`` for every class."""
        check_choice("verbose", self.verbose, (True, False))
        if not self.verbose:
            yield None
            return
        check_integer(f"max_{unit}s", each, at_least=0)
        total = each * (K if (K := len(self.classes_)) > 2 else 1) or None
        with tqdm(desc=type(self).__name__, total=total, unit=unit) as bar:
            yield bar.update


def seed_of(random_state: Any) -> int:
    """Return a seed, so that each class's problem gets the same draws.

    >>> seed_of(7)
    7
    """
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if isinstance(random_state, np.random.Generator | None):
        return int(np.random.default_rng(random_state).integers(2**31 - 1))
    check_integer("random_state", random_state, at_least=0)
    return int(random_state)


def _from_array(init: Any, n_scores: int, d: int) -> Linear:
    rows = np.atleast_2d(real_array("init", init))
    if rows.shape not in ((n_scores, d), (n_scores, d + 1)):
        raise ValueError(
            tr(
                "init must be 'zeros', 'least_squares' or an array of shape "
                "({n_scores}, {d}), or ({n_scores}, {augmented}) with the "
                "bias first; it has shape {found}",
                n_scores=n_scores,
                d=d,
                augmented=d + 1,
                found=np.shape(init),
            )
        )
    w, b = rows[:, -d:].T, rows[:, :-d].sum(axis=1)
    return Linear(w, b) if n_scores > 1 else Linear(w[:, 0], b[0])

"""Find each library's fastest setting that reaches linmod's result."""

from dataclasses import dataclass, replace
from functools import cache
from heapq import heappop, heappush
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from benchmarks.jobs import INTELEX, Contest, Peer
from linmod.arrays import Floats, Ints

# On larger data, only the settings that do well on this many rows run.
SCREENING_ROWS = 10_000


@dataclass(frozen=True)
class Setting:
    """A peer with a thread limit, and its stopping rule if it has one."""

    peer: Peer
    threads: int | None = None
    digits: int = 2
    max_iter: int = 4
    seconds: float = 0.0
    agrees: bool = True

    @property
    def label(self) -> str:
        """The setting in a few words."""
        parts = [self.peer.name]
        parts += [f"tol 1e-{self.digits}"] * self.peer.tunable
        parts += ["given up"] * (not self.agrees)
        return ", ".join(parts + ["1 thread"] * (self.threads == 1))

    def estimator(self) -> Any:
        """Return an unfitted estimator with these settings."""
        estimator = clone(self.peer.estimator)
        if self.peer.tunable:
            getattr(estimator, "estimator", estimator).set_params(
                tol=10.0**-self.digits, max_iter=self.max_iter
            )
        return estimator


@cache
def thread_pools() -> ThreadpoolController:
    """Find the thread pools of BLAS and OpenMP, which is slow."""
    return ThreadpoolController()


def fastest_settings(contest: Contest, X: Floats, y: Ints) -> list[Setting]:
    """Return the settings that agree with linmod and are about the fastest.

    scikit-learn's are there even if intelex beats them. If all of those are
    given up, the quickest failure stands in: it understates their time.
    """
    settings = [Setting(peer) for peer in contest.peers]
    if len(X) > 3 * SCREENING_ROWS:
        head = slice(SCREENING_ROWS)
        found = _search(contest, settings, X[head], y[head], slack=4.0)
        settings = [
            replace(one, digits=max(one.digits - 1, 2), agrees=True)
            for one in found
        ]
    return _search(contest, settings, X, y, slack=1.2)


def _search(
    contest: Contest, settings: list[Setting], X: Floats, y: Ints, slack: float
) -> list[Setting]:
    """Keep tightening the cheapest failure, until none can win.

    A setting drops out when it is ``slack`` times slower than the best.
    """
    started = perf_counter()
    ours, order = clone(contest.ours).fit(X, y), count()
    patience = max(contest.patience * (perf_counter() - started), 1.0)
    given_up: list[Setting] = []
    queue = [(0.0, next(order), setting) for setting in settings]
    found: list[Setting] = []

    def limit(setting: Setting) -> float:
        # One thread says little of how two libraries compare on several.
        rivals = (
            one.seconds
            for one in found
            if (one.peer.library == INTELEX)
            == (setting.peer.library == INTELEX)
        )
        return slack * min(rivals, default=np.inf)

    while queue:
        seconds, _, setting = heappop(queue)
        if seconds > limit(setting):
            continue
        setting, fitted, cut_short = _attempt(setting, X, y)
        if fitted is not None and contest.agree(ours, fitted, X, y):
            found.append(setting)
        elif setting.peer.tunable and setting.seconds > patience:
            given_up.append(replace(setting, agrees=False))
        elif fitted is not None and setting.peer.tunable:
            setting = replace(
                setting,
                max_iter=setting.max_iter * (1 if cut_short is False else 3),
                digits=setting.digits + (not cut_short),
            )
            if setting.digits <= 12:
                heappush(queue, (setting.seconds, next(order), setting))
    if all(one.peer.library == INTELEX for one in found):
        failures = [one for one in given_up if one.peer.library != INTELEX]
        found += sorted(failures, key=lambda one: one.seconds)[:1]
    return [setting for setting in found if setting.seconds <= limit(setting)]


def _attempt(
    setting: Setting, X: Floats, y: Ints
) -> tuple[Setting, Any, bool | None]:
    """Fit on one thread, where timings vary least; None if it refuses."""
    estimator = setting.estimator()
    with thread_pools().limit(limits=1):
        started = perf_counter()
        try:
            estimator.fit(X, y)
        except (np.linalg.LinAlgError, ValueError):
            return setting, None, False
        seconds = perf_counter() - started
    if seconds < 0.05 and not setting.seconds:  # the first call pays extra
        return _attempt(replace(setting, seconds=seconds), X, y)
    parts = getattr(estimator, "estimators_", [estimator])
    counts = [getattr(one, "n_iter_", None) for one in parts]
    # None stands for a solver that does not count its steps.
    known = [np.max(n) for n in counts if n is not None]
    cut_short = bool(max(known) >= setting.max_iter) if known else None
    return replace(setting, seconds=seconds), estimator, cut_short

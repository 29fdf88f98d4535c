"""Open the estimators that earlier releases pickled."""

import sys
from inspect import signature
from types import ModuleType
from typing import Any

import numpy as np

from linmod._fast.statistics import compact
from linmod._fast.whitening import Spread, groups
from linmod.arrays import Floats
from linmod.logistic import LogisticRun
from linmod.scatter import ClassStatistics


class Moments:
    """What SGD kept of a stream; beyond 400 columns, only the variances."""

    count: float
    mean: Floats
    covariance: Floats

    def spread(self) -> Spread:
        """Return the same statistics in today's form."""
        C, N, parts = self.covariance, self.count, []
        for j in groups(len(self.mean)):
            S = N * (C[j, j] if C.ndim == 2 else np.diag(C[j]))
            length = np.sqrt(S.diagonal())
            unit = np.where(length > 0, length, 1.0)
            values, axes = np.linalg.eigh(S / np.outer(unit, unit))
            root = (axes * np.sqrt(np.maximum(values, 0))).T * length
            mean = self.mean[None, j]
            parts.append(ClassStatistics(np.array([N]), mean, root, int(N)))
        return parts


def upgraded(kind: type, state: dict[str, Any]) -> dict[str, Any]:
    """Return the pickled attributes of an estimator as they are today."""
    if "class_weight" in signature(kind).parameters.keys() - state.keys():
        state = state | {"class_weight": None}
        if "coef_" in state:
            given: Any = state.get("alpha", state.get("shrinkage"))
            state["regularized_"] = bool(given)
            if "alpha" in state:
                state["alpha_"] = np.full(
                    state["n_features_in_"], float(given)
                )
            else:
                state["shrinkage_"] = given
        if "statistics_" in state:  # it may hold the rows themselves
            state["statistics_"] = compact(state["statistics_"])
    if isinstance(old := state.get("_spread", ()), Moments | None):
        state = state | {"_spread": old.spread() if old else ()}
    return state


# Pickle finds a class by its module's name. It loads an estimator's own
# class, and with it this file, before any of the estimator's attributes.
for _name, _class in {
    "linmod.numerics.whitening": Moments,
    "linmod.solver.single": LogisticRun,
}.items():
    sys.modules[_name] = ModuleType(_name)
    setattr(sys.modules[_name], _class.__name__, _class)

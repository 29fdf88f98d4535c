"""Linear models for classification.

Names load on first use, so ``import linmod`` is quick and the
mathematics runs where only NumPy is installed.

>>> from linmod import Perceptron
>>> Perceptron().fit([[0.0], [1.0]], ["no", "yes"]).predict([[2.0]]).tolist()
['yes']
"""

from importlib import import_module
from typing import Any

_ESTIMATORS = {
    "FisherDiscriminant": "fisher",
    "LeastSquaresClassifier": "least_squares",
    "LinearSVM": "svm",
    "LogisticRegression": "logistic",
    "OneVsAll": "multiclass",
    "OneVsOne": "multiclass",
    "Perceptron": "perceptron",
    "Pocket": "perceptron",
    "SGDLogisticRegression": "sgd",
}
_MODULES = (
    "bounds",
    "datasets",
    "exercises",
    "fisher",
    "geometry",
    "language",
    "least_squares",
    "linear",
    "logistic",
    "losses",
    "multiclass",
    "own_data",
    "perceptron",
    "plots",
    "ranking",
    "scatter",
    "sgd",
    "svm",
    "uncertainty",
)
__all__ = [*_ESTIMATORS, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"linmod.{name}")
    if name in _ESTIMATORS:
        module = import_module(f"linmod.estimators.{_ESTIMATORS[name]}")
        return getattr(module, name)
    raise AttributeError(f"module 'linmod' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

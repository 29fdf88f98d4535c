"""What is timed: linmod's estimator, its peers, and when they agree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

import linmod
from benchmarks.inputs import INPUTS
from linmod import multiclass
from linmod.arrays import Floats, Ints
from linmod.linear import Linear
from linmod.logistic import mean_cross_entropy

SKLEARN, INTELEX = "scikit-learn", "intelex"
EPOCHS = 5
# The multiclass logistic peers need minutes on more rows than this.
MULTICLASS_ROWS = 60_000


@dataclass(frozen=True)
class Peer:
    """An estimator of another library; ``tunable`` if it has a ``tol``."""

    library: str
    name: str
    estimator: Any
    tunable: bool = False


@dataclass(frozen=True)
class Contest:
    """One job on one input.

    ``agree(ours, theirs, X, y)`` compares two fitted estimators, and
    ``plain(X, y)`` does the job without an estimator. A peer that has run
    ``patience`` times as long as linmod, or for a second if that is more, and
    still disagrees, is given up.
    """

    ours: Any
    peers: list[Peer]
    agree: Callable[[Any, Any, Floats, Ints], bool]
    plain: Callable[[Floats, Ints], object] | None = None
    patience: float = 8


@dataclass(frozen=True)
class Job:
    """A way to set up a `Contest` on given data, and the inputs it suits."""

    contest: Callable[[Floats], Contest]
    binary: bool
    inputs: tuple[str, ...] = INPUTS
    max_rows: int = 500_000
    predicts: bool = False


class OnTargets(ClassifierMixin, BaseEstimator):
    """A regressor fitted to one-hot targets."""

    def __init__(self, regressor: Any):
        self.regressor = regressor

    def fit(self, X: Floats, y: Ints) -> "OnTargets":
        self.regressor.fit(X, np.eye(y.max() + 1).take(y, axis=0))
        return self

    def predict(self, X: Floats) -> Ints:
        return self.regressor.predict(X).argmax(axis=1)


def same_predictions(ours: Any, theirs: Any, X: Floats, y: Ints) -> bool:
    """Allow one row in 10,000 to differ, for scores that all but tie."""
    return bool(np.mean(ours.predict(X) != theirs.predict(X)) <= 1e-4)


def similar_accuracy(ours: Any, theirs: Any, X: Floats, y: Ints) -> bool:
    """Compare methods whose random draws or tie rules differ."""
    first, second = (np.mean(one.predict(X) == y) for one in (ours, theirs))
    return bool(abs(first - second) <= 0.1)


def same_objective(
    alpha: float, ours: Any, theirs: Any, X: Floats, y: Ints
) -> bool:
    """Compare the logistic objectives; a better peer is linmod's failure."""
    first, second = (_objective(one, X, y, alpha) for one in (ours, theirs))
    return _reaches(first, second, theirs, 1e-6)


def same_hinge(ours: Any, theirs: Any, X: Floats, y: Ints) -> bool:
    """Do as `same_objective` does, for two-class SVMs."""
    models = (Linear(m.coef_[0], m.intercept_[0]) for m in (ours, theirs))
    first, second = (
        linmod.svm.objective(model, X, 2 * y - 1, ours.alpha)
        for model in models
    )
    return _reaches(first, second, theirs, 1e-5)


def _reaches(first: float, second: float, theirs: Any, tol: float) -> bool:
    if second < first * (1 - 1e-6):
        raise AssertionError(f"{theirs} reached {second}, linmod {first}")
    return second <= first * (1 + tol)


def perceptron(X: Floats) -> Contest:
    peer = linear_model.Perceptron(max_iter=EPOCHS, tol=None, shuffle=False)
    whole_numbers = not (X[:100] % 1).any()  # then scores of 0 are common
    return Contest(
        linmod.Perceptron(max_epochs=EPOCHS),
        [Peer(SKLEARN, "Perceptron", peer)],
        similar_accuracy if whole_numbers else same_predictions,
        lambda X, y: linmod.perceptron.pla(X, 2 * y - 1, max_epochs=EPOCHS),
    )


def sgd(order: str, X: Floats) -> Contest:
    rate = 0.1 / np.mean(np.sum(X[:1000] ** 2, axis=1))
    peer = linear_model.SGDClassifier(
        "log_loss",
        penalty=None,
        learning_rate="constant",
        eta0=rate,
        max_iter=EPOCHS,
        tol=None,
        shuffle=order == "shuffled",
        random_state=0,
    )
    options = {"learning_rate": rate, "order": order, "max_epochs": EPOCHS}
    return Contest(
        linmod.SGDLogisticRegression(random_state=0, **options),
        [Peer(SKLEARN, "SGDClassifier", peer)],
        same_predictions if order == "cyclic" else similar_accuracy,
        lambda X, y: linmod.sgd.sgd(X, 2 * y - 1, seed=0, **options),
    )


def least_squares(X: Floats) -> Contest:
    alpha = 1.0
    peers = [
        Peer(
            SKLEARN,
            solver,
            linear_model.RidgeClassifier(alpha, solver=solver),
            tunable=solver not in ("cholesky", "svd"),
        )
        for solver in ("cholesky", "svd", "lsqr", "sparse_cg", "sag", "saga")
    ]
    for library, models in _libraries().items():
        model = models.Ridge(alpha)
        peers.append(Peer(library, type(model).__name__, OnTargets(model)))
    return Contest(
        linmod.LeastSquaresClassifier(alpha),
        peers,
        same_predictions,
        lambda X, y: linmod.least_squares.least_squares(
            X, linmod.least_squares.one_hot(y), alpha=alpha
        ),
    )


def fisher(X: Floats) -> Contest:
    peers = [
        Peer(SKLEARN, solver, LinearDiscriminantAnalysis(solver=solver))
        for solver in ("svd", "lsqr", "eigen")
    ]
    # The peers divide the pooled scatter by N, and linmod by N - K.
    return Contest(
        linmod.FisherDiscriminant(shrinkage=0.0),
        peers,
        lambda ours, theirs, X, y: bool(
            np.mean(ours.predict(X) != theirs.predict(X)) <= 0.01
        ),
        linmod.fisher.discriminant,
    )


def logistic(alpha: float, binary: bool, X: Floats) -> Contest:
    return Contest(
        linmod.LogisticRegression(alpha),
        _logistic_peers(X, alpha, binary, lambda estimator: estimator),
        partial(same_objective, alpha),
        lambda X, y: linmod.logistic.logistic_regression(
            X, 2 * y - 1 if binary else y, alpha=alpha, multinomial=not binary
        ),
    )


def svm(X: Floats) -> Contest:
    peers = {
        "SVC": SVC(kernel="linear"),
        "SGDClassifier": linear_model.SGDClassifier(
            alpha=1 / len(X), random_state=0
        ),
    }
    # It penalises the intercept. A larger scale shrinks that error, but slows
    # its descent.
    for scale in (1, 10, 100):
        peers[f"LinearSVC scaled {scale}"] = LinearSVC(
            loss="hinge", intercept_scaling=scale, random_state=0
        )
    return Contest(
        linmod.LinearSVM(1.0),
        [Peer(SKLEARN, *peer, tunable=True) for peer in peers.items()],
        same_hinge,
        lambda X, y: linmod.svm.svm(X, 2 * y - 1),
        patience=3,  # most peers fail, and each failure takes this long
    )


def reduction(ours: Any, theirs: Any, X: Floats) -> Contest:
    return Contest(
        ours(linmod.LogisticRegression(1.0)),
        _logistic_peers(X, 1.0, True, theirs),
        partial(same_objective, 1.0),
    )


def ridge_reduction(ours: Any, theirs: Any, X: Floats) -> Contest:
    peer = theirs(linear_model.RidgeClassifier(1.0, solver="cholesky"))
    return Contest(
        ours(linmod.LeastSquaresClassifier(1.0)),
        [Peer(SKLEARN, "cholesky", peer)],
        same_predictions,
    )


def penalty(
    alpha: float, peer: Any = linear_model.LogisticRegression
) -> dict[str, float]:
    """Name the penalty as the peer does: C, until scikit-learn 1.10."""
    if "alpha" in peer().get_params():
        return {"alpha": alpha}
    return {"C": 1 / alpha if alpha else np.inf}


def _libraries() -> dict[str, Any]:
    if not find_spec("sklearnex"):
        return {SKLEARN: linear_model}
    from sklearnex import linear_model as accelerated

    return {SKLEARN: linear_model, INTELEX: accelerated}


def _logistic_peers(
    X: Floats, alpha: float, binary: bool, wrap: Any
) -> list[Peer]:
    solvers = {
        SKLEARN: ["lbfgs", "newton-cg", "newton-cholesky", "sag", "saga"],
        INTELEX: ["lbfgs", "newton-cg"],
    }
    if X.shape[1] * (1 if binary else 10) > 5000:  # a Hessian of gigabytes
        solvers[SKLEARN].remove("newton-cholesky")
    if binary and alpha:
        solvers[SKLEARN].append("liblinear")
    peers = []
    for library, models in _libraries().items():
        for solver in solvers[library]:
            model = models.LogisticRegression(
                solver=solver,
                random_state=0,
                **penalty(alpha, models.LogisticRegression),
            )
            if solver == "liblinear":  # it penalises the intercept
                model.set_params(intercept_scaling=100.0)
            peers.append(Peer(library, solver, wrap(model), tunable=True))
    return peers


def _objective(fitted: Any, X: Floats, y: Ints, alpha: float) -> float:
    K = y.max() + 1
    if isinstance(fitted, linmod.OneVsOne | OneVsOneClassifier):
        duels = (multiclass.duel(y, pair) for pair in multiclass.pairs(K))
        parts = ((X[rows], labels > 0) for rows, labels in duels)
    elif hasattr(fitted, "estimators_"):
        parts = ((X, y == k) for k in range(K))
    else:
        w, b = fitted.coef_, fitted.intercept_
        model = Linear(w[0], b[0]) if K == 2 else Linear(w.T, b)
        error = mean_cross_entropy(model, X, 2 * y - 1 if K == 2 else y)
        return len(X) * error + alpha / 2 * np.sum(w**2)
    return sum(
        _objective(one, rows, labels.astype(int), alpha)
        for one, (rows, labels) in zip(fitted.estimators_, parts, strict=True)
    )


def _without(*names: str) -> tuple[str, ...]:
    return tuple(name for name in INPUTS if name not in names)


_ALL = linmod.OneVsAll, OneVsRestClassifier
_ONE = linmod.OneVsOne, OneVsOneClassifier
_MANY_CLASSES = _without("cancer", "cancer-powers")
_SOME = ("iris", "digits", "health-powers", "images", "medium", "large")
_INSEPARABLE = (
    "survey-one-hot",
    "health-powers",
    "medium",
    "medium-rare",
    "large-correlated",
)
_MARGINS = (
    *("iris", "cancer", "digits", "digits-one-hot", "survey-one-hot"),
    *("health-powers", "images", "medium", "wide"),
)

JOBS = {
    "perceptron": Job(perceptron, True),
    "sgd": Job(partial(sgd, "cyclic"), True),
    "sgd-shuffled": Job(partial(sgd, "shuffled"), True, _SOME),
    "least-squares": Job(least_squares, False),
    "fisher": Job(fisher, False, _without("wide")),
    "logistic": Job(partial(logistic, 1.0, True), True),
    "logistic-unpenalised": Job(
        partial(logistic, 0.0, True), True, _INSEPARABLE
    ),
    "multinomial": Job(
        partial(logistic, 1.0, False), False, _MANY_CLASSES, MULTICLASS_ROWS
    ),
    "ova-logistic": Job(
        partial(reduction, *_ALL), False, _MANY_CLASSES, MULTICLASS_ROWS
    ),
    "ovo-logistic": Job(
        partial(reduction, *_ONE), False, _MANY_CLASSES, MULTICLASS_ROWS
    ),
    "svm": Job(svm, True, _MARGINS),
    "ovo-least-squares": Job(
        partial(ridge_reduction, *_ONE), False, _SOME, 200_000
    ),
    "ova-predict": Job(
        partial(ridge_reduction, *_ALL), False, _SOME, 200_000, True
    ),
    "ovo-predict": Job(
        partial(ridge_reduction, *_ONE), False, _SOME, 200_000, True
    ),
}

# What a user of scikit-learn would call in place of each default estimator.
COUNTERPARTS = {
    "Perceptron": linear_model.Perceptron(),
    "LeastSquaresClassifier": linear_model.RidgeClassifier(),
    "LogisticRegression": linear_model.LogisticRegression(),
    "SGDLogisticRegression": linear_model.SGDClassifier("log_loss"),
    "FisherDiscriminant": LinearDiscriminantAnalysis(),
}

"""Chapter 12's lab: standard errors two ways, the ROC curve and its area."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from linmod import datasets, palette
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.labs.linear_models import train_by_newton
from linmod.exercises.views import Curves, View
from linmod.language import tr, translatable
from linmod.linear import augment
from linmod.losses import sigmoid
from linmod.plots.svg import Panel


def hessian_errors(w: Floats, X: Floats) -> Floats:
    s = X @ w
    NH = (X.T * sigmoid(s) * sigmoid(-s)) @ X
    V = np.linalg.inv(NH)
    return np.sqrt(np.diag(V))


def bootstrap_errors(X: Floats, y: Floats, M: int, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    fits = []
    for _ in range(M):
        rows = rng.integers(len(y), size=len(y))
        fits.append(train_by_newton(X[rows], y[rows], 8)[-1])
    return np.std(fits, axis=0)


def sweep_threshold(s: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    flagged = s >= np.unique(s)[::-1, None]  # a row for each threshold
    TP = np.sum(flagged & (y == 1), axis=1)
    FP = np.sum(flagged & (y == -1), axis=1)
    return FP / np.sum(y == -1), TP / np.sum(y == 1), TP / (TP + FP)


def share_of_pairs(s: Floats, y: Floats) -> float:
    gaps = s[y == 1][:, None] - s[y == -1]  # an entry for each pair
    return float(np.mean(gaps > 0) + np.mean(gaps == 0) / 2)


class Intervals(View):
    """Each weight as a dot on its 95% interval, the bias at the top."""

    def __init__(self, w: Floats, std_err: ArrayLike) -> None:
        self.w, self.steps = w, np.asarray(std_err, float).reshape(1, len(w))
        with np.errstate(all="ignore"):
            self.ends = w[:, None] + self.steps.T * [-1.96, 1.96]

    def panel(self, title: str, other: Self) -> Panel:
        reach = 1.4 * np.abs(self.ends).max()
        box = (-reach, reach, 0.5 - len(self.w), 0.5)
        names = {-float(i): f"w{i}" if i else "b" for i in range(len(self.w))}
        label = tr("weight (log-odds)")
        return Panel(box, label, "", title, equal=False, yticks=names)

    def backdrop(self, panel: Panel) -> str:
        zero = [[0, height] for height in panel.box[2:]]
        return panel.line(zero, palette.MUTED, width=1)

    def marks(self, panel: Panel, t: int) -> str:
        color, rows = palette.LINE_COLORS[2], -np.arange(len(self.w))
        bars = (
            panel.line(np.c_[ends, [row, row]], color, width=5)
            for ends, row in zip(self.ends, rows, strict=True)
        )
        return "".join(bars) + panel.dots(np.c_[self.w, rows], palette.INK)

    def ghost(self, panel: Panel, t: int) -> str:
        return "".join(
            panel.line([[x, -i - 0.2], [x, -i + 0.2]], width=1, dashed=True)
            for i, ends in enumerate(self.ends)
            for x in ends
        )

    def reading(self, t: int) -> str:
        values = ", ".join(f"{value:.3g}" for value in self.steps[0])
        return tr("standard errors {values}.", values=values)


def _birds(copies: int = 1) -> tuple[Floats, Ints]:
    counts = copies * np.array([4, 2, 2, 6])
    heavy, y = np.repeat([[0, 0, 1, 1], [-1, 1, -1, 1]], counts, axis=1)
    return augment(heavy[:, None]), y


def _sample(seed: int, d: int) -> tuple[Floats, Ints]:
    X, y = datasets.two_gaussians(150, d=d, distance=1.2, seed=seed)
    X[:, -1] += X[:, 0]
    return augment(X), y


def _fitted(X: Floats, y: Ints) -> Floats:
    return train_by_newton(X, y.astype(float), 8)[-1]


def _hessian_cases(seed: int = 0) -> list[Case]:
    samples = _birds(), _sample(seed, 2), _sample(seed, 4)
    return [(_fitted(X, y), X) for X, y in samples]


def _bootstrap_cases(seed: int = 0) -> list[Case]:
    return [
        (*_birds(10), 3, seed),
        (*_sample(seed, 2), 10, seed + 1),
        (*_sample(seed, 4), 100, seed),
    ]


def _ranking_cases(seed: int = 0) -> list[Case]:
    X, y = datasets.gaussians([[0.0], [1.3]], [60, 25], seed=seed)
    # Unseen scores are tied or well apart, for a threshold "just below" one.
    s = X[:, 0].round(3) if seed else X[:, 0]
    return [
        (np.arange(6.0, 0, -1), np.array([1, -1, 1, 1, -1, -1])),
        (np.array([1.0, 2.0, 1.0, 0.0, 0.0]), np.array([1, 1, -1, -1, -1])),
        (s, 2 * y - 1),
        (np.round(2 * s) / 2, 2 * y - 1),
    ]


def _view_hessian(errors: Function, w: Floats, X: Floats) -> View:
    return Intervals(w, errors(w, X))


def _view_bootstrap(errors: Function, X: Floats, y: Ints, *rest: int) -> View:
    return Intervals(_fitted(X, y), errors(X, y, *rest))


def _view_sweep(sweep: Function, s: Floats, y: Ints) -> list[View]:
    fpr, tpr, precision = sweep(s, y)
    rates = tr("false positive rate"), tr("true positive rate")
    shares = tr("recall"), tr("precision")
    return [
        Curves({rates[1]: np.append(0, tpr)}, *rates, x=np.append(0, fpr)),
        Curves({shares[1]: precision}, *shares, x=tpr),
    ]


def _view_pairs(share: Function, s: Floats, y: Ints) -> View:
    shifts = np.arange(-8, 5) / 2
    areas = [share(s + shift * (y == 1), y) for shift in shifts]
    label = tr("added to the positives' scores")
    return Curves({"AUC": areas}, label, "AUC", x=shifts)


def _from_the_diagonal(w: Floats, X: Floats) -> Floats:
    return 1 / np.sqrt(sigmoid(X @ w) * sigmoid(-X @ w) @ X**2)


def _bootstrap_of(sample: Function) -> Function:
    def errors(X: Floats, y: Floats, M: int, seed: int) -> Floats:
        rng = np.random.default_rng(seed)
        draws = (rng.integers(len(y), size=len(y)) for _ in range(M))
        return np.std([_fitted(*sample(X, y, n)) for n in draws], axis=0)

    return errors


def _sweep_changed(change: Function) -> Function:
    return lambda s, y: change(*sweep_threshold(s, y))


def _pairs_where(right: Function) -> Function:
    return lambda s, y: np.mean(right(s[y == 1][:, None], s[y == -1]))


EXERCISES = [
    Exercise(
        hessian_errors,
        _hessian_cases,
        {
            translatable(
                "Those are the variances. Take their square roots."
            ): (lambda w, X: hessian_errors(w, X) ** 2),
            translatable(
                "H is a mean over the examples. Invert N times H, the sum."
            ): lambda w, X: hessian_errors(w, X) * np.sqrt(len(X)),
            translatable(
                "Invert the whole matrix first, and then take its diagonal. "
                "The other order ignores how the columns overlap."
            ): _from_the_diagonal,
        },
        view=_view_hessian,
    ),
    Exercise(
        bootstrap_errors,
        _bootstrap_cases,
        {
            translatable(
                "All your fits are the same. Draw with replacement, make rng "
                "only once, and fit to the rows that you drew."
            ): lambda X, y, M, seed: np.zeros(X.shape[1]),
            translatable(
                "Each row must keep its label: index both X and y by rows."
            ): _bootstrap_of(lambda X, y, rows: (X[rows], y)),
            translatable(
                "The spread of the fits is already the standard error. Do "
                "not divide it by the square root of M."
            ): lambda X, y, M, seed: bootstrap_errors(X, y, M, seed) / M**0.5,
        },
        accepts=lambda got, X, y, M, seed: (
            np.shape(got) == X.shape[1:]
            and np.allclose(
                got, bootstrap_errors(X, y, M, seed) * np.sqrt(M / (M - 1))
            )
        ),
        view=_view_bootstrap,
    ),
    Exercise(
        sweep_threshold,
        _ranking_cases,
        {
            translatable(
                "Start from the highest score, so that the rates rise."
            ): _sweep_changed(lambda *parts: tuple(p[::-1] for p in parts)),
            translatable(
                "The false positive rate divides FP by the number of "
                "negatives, not by the number flagged."
            ): _sweep_changed(lambda fpr, tpr, p: (1 - p, tpr, p)),
            translatable(
                "The order is: false positive rate, recall, precision."
            ): _sweep_changed(lambda fpr, tpr, p: (tpr, fpr, p)),
            translatable(
                "Examples with the same score are flagged together. Make one "
                "entry for each distinct score."
            ): lambda s, y: sweep_threshold(
                -np.argsort(np.argsort(-s, kind="stable")).astype(float), y
            ),
        },
        view=_view_sweep,
    ),
    Exercise(
        share_of_pairs,
        _ranking_cases,
        {
            translatable("A tied pair counts one half, not zero."): (
                _pairs_where(np.greater)
            ),
            translatable("A tied pair counts one half, not one."): (
                _pairs_where(np.greater_equal)
            ),
            translatable(
                "Those are the pairs in the wrong order. The positive "
                "example should have the higher score."
            ): lambda s, y: share_of_pairs(-s, y),
        },
        view=_view_pairs,
    ),
]

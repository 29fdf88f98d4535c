"""Chapter 11's lab: cross-validation, a choice of penalty, and calibration."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import Curves, Scatter, View
from linmod.language import tr, translatable
from linmod.linear import sign
from linmod.logistic import newton
from linmod.losses import cross_entropy, softmax
from linmod.plots.svg import Panel


def deal_folds(y: Ints, n_folds: int) -> Ints:
    by_class = np.argsort(y, kind="stable")
    fold_of = np.empty(len(y), dtype=int)
    fold_of[by_class] = np.arange(len(y)) % n_folds
    return fold_of


def held_out_scores(X: Floats, y: Ints, fold_of: Ints, alpha: float) -> Floats:
    scores = np.empty(len(y))
    for fold in np.unique(fold_of):
        train = fold_of != fold
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        model = newton(Z[train], y[train], alpha=alpha)
        scores[~train] = Z[~train] @ model.w + model.b
    return scores


def choose_penalty(
    X: Floats, y: Ints, fold_of: Ints, alphas: Sequence[float]
) -> tuple[float, Floats]:
    errors = np.empty(len(alphas))
    for j, alpha in enumerate(alphas):
        scores = held_out_scores(X, y, fold_of, alpha)
        errors[j] = np.logaddexp(0, -y * scores).mean()
    return alphas[int(errors.argmin())], errors


def reliability_table(P: Floats, y: Ints, edges: Floats) -> Floats:
    stated, right = P.max(axis=1), P.argmax(axis=1) == y
    group_of = np.digitize(stated, edges)
    groups = [group_of == g for g in np.unique(group_of)]
    return np.array([[stated[g].mean(), right[g].mean()] for g in groups])


def _fold_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    return [
        (np.array([1, -1, -1, 1, -1, 1]), 2),
        (rng.permutation(np.repeat([-1, 1], [31, 7])), 4),
        (rng.permutation(np.repeat([0, 1, 2], [26, 13, 6])), 5),
    ]


def _in_mixed_units(n: int, d: int, seed: int) -> tuple[Floats, Ints, Ints]:
    X, y = datasets.two_gaussians(n, d=d, distance=2.5, seed=seed)
    return (X + 3) * np.geomspace(0.01, 100, d), y, deal_folds(y, 3)


def _six_points() -> tuple[Floats, Ints, Ints]:
    X = np.c_[[0.0, 2, 6, 8, 12, 14]]
    return X, np.repeat([-1, 1], 3), np.array([0, 1, 2, 0, 1, 2])


def _score_cases(seed: int = 0) -> list[Case]:
    X, y, _ = _in_mixed_units(30, 2, seed)
    return [
        (*_six_points(), 1.0),
        (X, y, deal_folds(y, 4), 5.0),
        (*_in_mixed_units(60, 12, seed), 0.1),
    ]


def _penalty_cases(seed: int = 0) -> list[Case]:
    return [
        (*_six_points(), [0.1, 1.0, 10.0]),
        (*_in_mixed_units(60, 12, seed), [0.1, 1.0, 10.0, 100.0, 1000.0]),
    ]


def _reliability_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    S = 1.5 * rng.normal(size=(600, 3))
    y = np.argmax(S + rng.gumbel(size=S.shape), axis=1)  # drawn by softmax(S)
    P = np.array([[0.4, 0.6], [0.6, 0.4], [0.2, 0.8], [1.0, 0.0]])
    return [
        (P, np.array([1, 1, 1, 0]), np.array([0.8])),
        (softmax(S), y, np.array([0.2, 0.5, 0.75])),
        (softmax(3 * S), y, np.array([0.6, 0.8, 0.95])),
    ]


class _Folds(Scatter):
    """The rows of each fold in a pile, class by class."""

    def __init__(self, fold_of: Ints, y: Ints, n_folds: int) -> None:
        super().__init__(fold_of, y, tr("fold"))
        fold_of, order = self.Z[:, 0], np.argsort(y, kind="stable")
        self.Z[order, 1] = _places_among_equals(fold_of[order])
        self.counts = [
            [int(np.sum(fold_of[y == k] == fold)) for fold in range(n_folds)]
            for k in np.unique(y)
        ]

    def panel(self, title: str, other: Self) -> Panel:
        top = max(self.Z[:, 1].max(), other.Z[:, 1].max()) + 1
        box = (-0.7, len(self.counts[0]) + 0.4, -1, top)
        return Panel(box, self.labels[0], "", title, equal=False, yticks={})

    def reading(self, t: int) -> str:
        counts = ", ".join(map(str, self.counts))
        return tr("the classes are shared out as {counts}.", counts=counts)


class _Scores(Scatter):
    """Each class's scores in a row, with the threshold between them."""

    def reading(self, t: int) -> str:
        wrong = np.sum(sign(self.Z[:, 0]) != self.y)
        return tr("scores with the wrong sign: {n}.", n=wrong)


def _places_among_equals(values: Floats | Ints) -> Ints:
    return np.array([np.sum(values[:n] == v) for n, v in enumerate(values)])


def _view_folds(deal: Function, y: Ints, n_folds: int) -> View:
    return _Folds(deal(y, n_folds), y, n_folds)


def _view_scores(
    held_out: Function, X: Floats, y: Ints, *rest: object
) -> View:
    zero = [[0, -1], [0, 3]]
    return _Scores(
        held_out(X, y, *rest), y, tr("held-out score"), lines=[zero]
    )


def _view_penalty(
    choose: Function, X: Floats, y: Ints, fold_of: Ints, alphas: list[float]
) -> View:
    _, errors = choose(X, y, fold_of, alphas)
    curves = {tr("cross-validation"): errors}
    return Curves(curves, "log₁₀ α", tr("cross-entropy"), x=np.log10(alphas))


def _view_reliability(tabulate: Function, *case: Floats) -> View:
    stated, right = np.transpose(tabulate(*case))
    return Curves(
        {tr("share that is right"): right, tr("perfect calibration"): stated},
        tr("probability given to the predicted class"),
        tr("share that is right"),
        x=stated,
    )


def _is_stratified(got: Ints, y: Ints, n_folds: int) -> bool:
    """Say whether the rows, and those of each class, are shared out evenly."""
    in_fold = np.equal.outer(got, np.arange(n_folds))
    counts = [in_fold[y == k].sum(axis=0) for k in np.unique(y)]
    sizes = in_fold.sum(axis=0)
    return bool(
        np.shape(got) == y.shape
        and sizes.sum() == len(y)
        and np.ptp([sizes, *counts], axis=1).max() <= 1
    )


def _scores_with(scale: Function, fit_on_all: bool = False) -> Function:
    """Return a step 2 that standardises by ``scale(X, train)``."""

    def held_out(X: Floats, y: Ints, fold_of: Ints, alpha: float) -> Floats:
        scores = np.empty(len(y))
        for fold in np.unique(fold_of):
            train = (fold_of != fold) | fit_on_all
            Z = scale(X, train)
            model = newton(Z[train], y[train], alpha=alpha)
            scores[fold_of == fold] = model.decision_function(
                Z[fold_of == fold]
            )
        return scores

    return held_out


def _scaled_by(X: Floats, rows: Floats) -> Floats:
    return (X - rows.mean(axis=0)) / rows.std(axis=0)


def _scaled_apart(X: Floats, train: Ints) -> Floats:
    by_train, by_test = _scaled_by(X, X[train]), _scaled_by(X, X[~train])
    return np.where(train[:, None], by_train, by_test)


_in_sample_scores = _scores_with(lambda X, _: _scaled_by(X, X), True)


def _choosing_by(
    error: Function = cross_entropy,
    scores: Function = held_out_scores,
    pick: Function = lambda alphas, errors: alphas[np.argmin(errors)],
) -> Function:
    def choose(
        X: Floats, y: Ints, fold_of: Ints, alphas: list[float]
    ) -> tuple[float, Floats]:
        errors = [np.mean(error(scores(X, y, fold_of, a), y)) for a in alphas]
        return pick(alphas, errors), np.array(errors)

    return choose


def _by_true_class(P: Floats, y: Ints, edges: Floats) -> Floats:
    pairs = np.c_[P[np.arange(len(y)), y], P.argmax(axis=1) == y]
    group_of = np.digitize(pairs[:, 0], edges)
    return np.array(
        [pairs[group_of == g].mean(0) for g in np.unique(group_of)]
    )


EXERCISES = [
    Exercise(
        deal_folds,
        _fold_cases,
        {
            translatable(
                "Those folds ignore the classes, so a fold may miss a rare "
                "one. List the rows class by class before you deal."
            ): lambda y, n_folds: np.arange(len(y)) % n_folds,
            translatable(
                "Do not go back to fold 0 for each class: the first folds "
                "would grow larger than the rest."
            ): lambda y, n_folds: _places_among_equals(y) % n_folds,
            translatable("Number the folds from 0."): (
                lambda y, n_folds: deal_folds(y, n_folds) + 1
            ),
            translatable(
                "Entry n must be the fold of row n. With the sorted row "
                "numbers in order, assign the folds to fold_of[order]."
            ): lambda y, n_folds: np.argsort(y, kind="stable") % n_folds,
        },
        accepts=_is_stratified,
        view=_view_folds,
    ),
    Exercise(
        held_out_scores,
        _score_cases,
        {
            translatable(
                "The held-out rows leak into the means and deviations. "
                "Compute those inside the loop, from the training rows."
            ): _scores_with(lambda X, _: _scaled_by(X, X)),
            translatable(
                "The held-out rows were scaled by their own statistics. "
                "Use the same means and deviations as in training."
            ): _scores_with(_scaled_apart),
            translatable(
                "Standardise the columns, or the penalty depends on their "
                "units."
            ): _scores_with(lambda X, _: X),
            translatable(
                "Those scores come from a model that saw every row. Leave "
                "each fold out of the fit that scores it."
            ): _in_sample_scores,
        },
        view=_view_scores,
    ),
    Exercise(
        choose_penalty,
        _penalty_cases,
        {
            translatable(
                "That is the in-sample error, which always prefers the "
                "weakest penalty. Use the held-out scores."
            ): _choosing_by(scores=_in_sample_scores),
            translatable(
                "That is the error rate. Judge by the cross-entropy."
            ): _choosing_by(error=lambda s, y: y * s <= 0),
            translatable(
                "Return the best penalty, not its place in the list."
            ): (_choosing_by(pick=lambda _, errors: np.argmin(errors))),
            translatable("The best penalty has the smallest cross-entropy."): (
                _choosing_by(
                    pick=lambda alphas, errors: alphas[np.argmax(errors)]
                )
            ),
        },
        view=_view_penalty,
    ),
    Exercise(
        reliability_table,
        _reliability_cases,
        {
            translatable(
                "Group by the probability of the predicted class, not of "
                "the true one."
            ): _by_true_class,
            translatable(
                "A probability that equals an edge belongs to the group "
                "above the edge."
            ): lambda P, y, edges: reliability_table(P, y, edges + 1e-12),
            translatable(
                "Put the mean probability first, and the share that is "
                "right second."
            ): lambda P, y, edges: reliability_table(P, y, edges)[:, ::-1],
        },
        view=_view_reliability,
    ),
]

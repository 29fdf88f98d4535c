"""Chapter 6's lab: the duels, their votes and the tie rule."""

from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from linmod import datasets, multiclass
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import Boundaries, Regions, View
from linmod.language import translatable
from linmod.linear import augment


def fit_duel(X: Floats, y: Ints, first: int, second: int) -> Floats:
    rows = (y == first) | (y == second)
    labels = np.where(y[rows] == second, 1, -1)
    return np.linalg.lstsq(X[rows], labels)[0]


def fit_all_duels(X: Floats, y: Ints, K: int) -> Floats:
    columns = []
    for first, second in combinations(range(K), 2):
        columns.append(fit_duel(X, y, first, second))
    return np.column_stack(columns)


def vote_table(W: Floats, X: Floats, K: int) -> Ints:
    S = X @ W
    votes = np.zeros((len(X), K), dtype=int)
    for m, (first, second) in enumerate(combinations(range(K), 2)):
        votes[:, second] += S[:, m] > 0
        votes[:, first] += S[:, m] <= 0
    return votes


def hold_tournament(W: Floats, X: Floats, K: int) -> Ints:
    S, votes = X @ W, vote_table(W, X, K)
    summed = np.zeros((len(X), K))
    for m, (first, second) in enumerate(combinations(range(K), 2)):
        summed[:, second] += S[:, m]
        summed[:, first] -= S[:, m]
    leaders = votes == votes.max(axis=1, keepdims=True)
    return np.where(leaders, summed, -np.inf).argmax(axis=1)


def _by_hand() -> tuple[Floats, Ints]:
    return augment([[0], [2], [8]]), np.arange(3)


def _in_space(seed: int) -> tuple[Floats, Ints]:
    X, y = datasets.gaussians(np.eye(5, 3), [4, 7, 5, 6, 4], seed=seed)
    return augment(X), y


def _pinwheel(seed: int) -> tuple[Floats, Ints]:
    X, y = datasets.cyclic_votes(20, seed=seed)
    return augment(X), y


def _duel_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), 0, 1),
        (*_by_hand(), 1, 2),
        (*_in_space(seed), 1, 4),
        (*_pinwheel(seed), 0, 2),
    ]


def _all_duel_cases(seed: int = 0) -> list[Case]:
    return [(*_by_hand(), 3), (*_in_space(seed), 5), (*_pinwheel(seed), 3)]


def _vote_cases(seed: int = 0) -> list[Case]:
    W = np.array([[-1.0, 4, -2], [1, -3, 1]])
    drawn = [
        (fit_all_duels(X, y, K), X, K) for X, y, K in _all_duel_cases(seed)[1:]
    ]
    return [(W, augment([[0], [1], [3]]), 3), *drawn]


def _tournament_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    ties = np.array(
        [
            # Classes 0 and 1 lead with negative sums; class 3's is larger.
            [-10.0, -1, 20, -1, -1, -1],
            # Classes 0 and 1 are level on sums too.
            [-1.0, -1, 1, -1, -1, -1],
            # No sum, however large, outweighs a vote.
            [-1.0, -1, -1, -1e12, -1, -1],
        ]
    )
    by_hand, in_space, (W, X, K) = _vote_cases(seed)
    in_the_tie = augment(rng.normal(0, 0.3, (12, 2)))
    drawn = rng.normal(size=(4, 10)), augment(rng.normal(size=(40, 3))), 5
    return [
        by_hand,
        (np.r_[np.zeros((1, 6)), ties], augment(np.eye(3)), 4),
        drawn,
        in_space,
        (W, np.r_[X, in_the_tie], K),
    ]


def _leader(votes: Ints) -> Ints:
    return multiclass.claims(votes == np.max(votes, axis=1, keepdims=True))


def _view_duel(
    fit: Function, X: Floats, y: Ints, first: int, second: int
) -> View:
    rows, labels = multiclass.duel(y, (first, second))
    return Boundaries(X[rows, 1:], labels, [fit(X, y, first, second)])


def _view_all_duels(fit: Function, X: Floats, y: Ints, K: int) -> View:
    W = np.asarray(fit(X, y, K))
    return Regions(
        X[:, 1:], y, lambda grid: _leader(vote_table(W, augment(grid), K))
    )


def _view_votes(count: Function, W: Floats, X: Floats, K: int) -> View:
    y = vote_table(W, X, K).argmax(axis=1)
    return Regions(
        X[:, 1:], y, lambda grid: _leader(count(W, augment(grid), K))
    )


def _view_tournament(hold: Function, W: Floats, X: Floats, K: int) -> View:
    y = hold_tournament(W, X, K)
    return Regions(X[:, 1:], y, lambda grid: hold(W, augment(grid), K))


def _duel_labelled(labels: Function, all_rows: bool = False) -> Function:
    def fit(X: Floats, y: Ints, first: int, second: int) -> ArrayLike:
        rows = np.isin(y, [first, second]) | all_rows
        return np.linalg.lstsq(X[rows], labels(y[rows], second))[0]

    return fit


def _duels_of(pairs: Function) -> Function:
    return lambda X, y, K: np.transpose([fit_duel(X, y, *p) for p in pairs(K)])


def _ranked_by(rank: Function) -> Function:
    """Predict by ``rank(votes, gains)``; gains[n, m, k] is k's from duel m."""

    def hold(W: Floats, X: Floats, K: int) -> Ints:
        gains = (X @ W)[:, :, None] * multiclass.sides(K)
        return np.argmax(rank(vote_table(W, X, K), gains), axis=1)

    return hold


def _among_leaders(votes: Ints, sums: Floats, others: float) -> Floats:
    return np.where(votes == votes.max(axis=1, keepdims=True), sums, others)


EXERCISES = [
    Exercise(
        fit_duel,
        _duel_cases,
        {
            translatable(
                "Label the second class of the pair +1, and the first -1."
            ): lambda X, y, first, second: fit_duel(X, y, second, first),
            translatable(
                "That is the second class against all the rest. Keep only "
                "the rows of the two classes."
            ): _duel_labelled(multiclass.against_rest, all_rows=True),
            translatable(
                "Fit the labels -1 and +1, not the numbers of the classes."
            ): _duel_labelled(lambda y, second: y),
            translatable(
                "With the labels 0 and 1, the boundary is not at a score of "
                "0. Label the first class -1."
            ): _duel_labelled(lambda y, second: 1.0 * (y == second)),
        },
        view=_view_duel,
    ),
    Exercise(
        fit_all_duels,
        _all_duel_cases,
        {
            translatable(
                "Each duel is a column, not a row: transpose the result."
            ): lambda *case: fit_all_duels(*case).T,
            translatable(
                "You fit each pair twice. Keep only first < second."
            ): _duels_of(lambda K: permutations(range(K), 2)),
            translatable(
                "The duels are in another order. All the pairs of class 0 "
                "come first: (0, 1), (0, 2), (0, 3), and so on."
            ): _duels_of(
                lambda K: sorted(multiclass.pairs(K), key=lambda p: p[::-1])
            ),
            translatable(
                "Each pair is the wrong way round. The class with the "
                "smaller number is the first."
            ): lambda *case: -fit_all_duels(*case),
        },
        view=_view_all_duels,
    ),
    Exercise(
        vote_table,
        _vote_cases,
        {
            translatable(
                "A positive score is a vote for the second class of the "
                "pair, not the first."
            ): lambda W, X, K: K - 1 - vote_table(W, X, K),
            translatable(
                "A score of exactly 0 is a vote for the first class of the "
                "pair."
            ): lambda W, X, K: K - 1 - vote_table(-W, X, K),
            translatable(
                "Every duel casts one vote, even with a score of exactly 0."
            ): lambda W, X, K: np.sum(
                (X @ W)[:, :, None] * multiclass.sides(K) > 0, axis=1
            ),
            translatable(
                "Count the wins only: a lost duel takes no vote away."
            ): lambda W, X, K: 2 * vote_table(W, X, K) - (K - 1),
        },
        view=_view_votes,
    ),
    Exercise(
        hold_tournament,
        _tournament_cases,
        {
            translatable(
                "argmax gives every tie to the first class. Compare the "
                "summed scores of the tied classes."
            ): _ranked_by(lambda votes, gains: votes),
            translatable(
                "Votes come first: the summed scores only choose among the "
                "classes with the most votes."
            ): _ranked_by(lambda votes, gains: gains.sum(axis=1)),
            translatable(
                "Add each score to the second class's sum and subtract it "
                "from the first's, not the other way round."
            ): _ranked_by(lambda v, g: _among_leaders(v, -g.sum(1), -np.inf)),
            translatable(
                "Lost duels count too: they lower a class's summed score."
            ): _ranked_by(
                lambda v, g: _among_leaders(v, g.clip(0).sum(1), -np.inf)
            ),
            translatable(
                "A leader's summed score can be negative. Rule the other "
                "classes out with -np.inf, not with 0."
            ): _ranked_by(lambda v, g: _among_leaders(v, g.sum(1), 0)),
        },
        view=_view_tournament,
    ),
]

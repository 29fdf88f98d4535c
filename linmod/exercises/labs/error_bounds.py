"""Chapter 2's lab: three errors, a line's labellings, and the worst gap."""

from itertools import combinations, product

import numpy as np

from linmod import bounds, datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import Curves, View
from linmod.language import tr, translatable
from linmod.linear import augment, sign


def measure_errors(w: Floats, X: Floats, y: Floats) -> Floats:
    s = X @ w
    zero_one = np.where(s > 0, 1, -1) != y
    squared = (s - y) ** 2
    scaled = np.logaddexp(0, -y * s) / np.log(2)
    return np.array([zero_one.mean(), squared.mean(), scaled.mean()])


def list_labellings(X: Floats) -> Ints:
    found = set()
    for i, j in combinations(range(len(X)), 2):
        w = np.cross(X[i], X[j])
        labels = np.where(X @ w > 0, 1, -1)
        for pair in product((-1, 1), repeat=2):
            labels[[i, j]] = pair
            found.add(tuple(labels))
            found.add(tuple(-labels))
    return np.array(sorted(found))


def gaps_on_noise(X: Floats, Y: Ints) -> Floats:
    labellings = list_labellings(X)
    lowest = [(labellings != y).mean(axis=1).min() for y in Y]
    return 0.5 - np.array(lowest)


def guess_sample_size(
    d_vc: int, epsilon: float, delta: float, N: float, T: int
) -> Floats:
    guesses = [N]
    for _ in range(T):
        N = 8 / epsilon**2 * np.log(4 * ((2 * N) ** d_vc + 1) / delta)
        guesses.append(N)
    return np.array(guesses)


def _error_cases(seed: int = 0) -> list[Case]:
    by_hand = augment([[3], [0], [-1], [1]]), np.array([1, 1, -1, -1])
    cases: list[Case] = [
        (np.array([0.0, 1.0]), *by_hand),
        (np.array([1.0, 1.0]), *by_hand),
    ]
    for d in (4, 2):
        X, y = datasets.two_gaussians(60, d=d, distance=3, seed=seed)
        cases.append((np.r_[0.1, np.full(d, 0.5)], augment(X), y))
    return cases


def _cloud(N: int, seed: int) -> Floats:
    return augment(np.random.default_rng(seed).normal(size=(N, 2)))


def _square() -> Floats:
    return augment([[0, 0], [0, 1], [1, 0], [1, 1]])


def _labelling_cases(seed: int = 0) -> list[Case]:
    return [(_square(),), (_cloud(2, seed),), (_cloud(9, seed),)]


def _noise_cases(seed: int = 0) -> list[Case]:
    tosses = np.random.default_rng(seed + 1).choice([-1, 1], size=(30, 24))
    return [
        (_square(), np.array([[-1, -1, -1, 1], [-1, 1, 1, -1]])),
        (_cloud(24, seed), tosses),
    ]


def _size_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    start = float(rng.integers(2, 100))
    # The guesses soon forget their start, so unseen cases move the limit too.
    epsilon, delta = (
        rng.uniform(0.02, 0.3, 2).tolist() if seed else (0.2, 0.05)
    )
    return [
        (1, 1.0, 0.5, 1.0, 1),
        (6, epsilon, delta, start, 4),
        (3, 0.1, 0.1, start, 6),
    ]


def _same_rows(got: Ints, expected: Ints) -> bool:
    if isinstance(expected, int):  # the slip that returns a count
        return bool(got == expected)
    return sorted(map(tuple, got)) == sorted(map(tuple, expected))


def _view_errors(measure: Function, w: Floats, X: Floats, y: Ints) -> View:
    factors = np.linspace(0.05, 1.5, 30)
    errors = np.transpose([measure(c * w, X, y) for c in factors])
    names = tr("0/1 error"), tr("squared error"), tr("scaled cross-entropy")
    curves = dict(zip(names, errors, strict=True))
    labels = tr("scores multiplied by"), tr("in-sample error")
    return Curves(curves, *labels, x=factors)


def _view_labellings(find: Function, X: Floats) -> View:
    sizes = np.arange(2, len(X) + 1)
    curves = {
        tr("found by search"): np.array([len(find(X[:N])) for N in sizes]),
        tr("all labellings"): 2**sizes,
    }
    return Curves(curves, tr("points"), tr("count"), x=sizes, log=True)


def _view_gaps(gaps: Function, X: Floats, Y: Ints) -> View:
    sizes = np.unique(np.geomspace(3, len(X), 6).round().astype(int))
    fixed = np.cumsum(sign(X[:, 1]) != Y, axis=1)[:, sizes - 1] / sizes
    curves = {
        tr("the best-fitting line"): [
            np.mean(gaps(X[:N], Y[:, :N])) for N in sizes
        ],
        tr("a line fixed in advance"): np.mean(0.5 - fixed, axis=0),
    }
    return Curves(curves, tr("number of examples"), tr("mean gap"), x=sizes)


def _view_guesses(guess: Function, *case: float) -> View:
    guesses = np.asarray(guess(*case), float)
    needed = bounds.sample_complexity(int(case[0]), *case[1:3])
    curves = {
        tr("guess of N"): guesses / 1000,
        tr("sample complexity"): np.full(len(guesses), needed / 1000),
    }
    return Curves(curves, tr("steps"), tr("thousands of examples"))


def _errors_with(position: int, error: Function) -> Function:
    def measure(w: Floats, X: Floats, y: Floats) -> Floats:
        errors = measure_errors(w, X, y)
        errors[position] = np.mean(error(X @ w, y))
        return errors

    return measure


def _through_pairs(
    X: Floats, pairs: list[tuple[int, int]], sides: tuple[int, ...]
) -> list[tuple[int, ...]]:
    """List the labellings that these nudges and sides give, with repeats."""
    found = []
    for (i, j), pair, side in product(
        combinations(range(len(X)), 2), pairs, sides
    ):
        labels = side * sign(X @ np.cross(X[i], X[j]))
        labels[[i, j]] = pair
        found.append(tuple(labels.tolist()))
    return found


_NUDGES = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def _guessing_by(update: Function) -> Function:
    def guess(
        d_vc: int, epsilon: float, delta: float, N: float, T: int
    ) -> list[float]:
        return [N] + [N := update(d_vc, epsilon, delta, N) for _ in range(T)]

    return guess


def _next_guess(d_vc: int, epsilon: float, delta: float, N: float) -> float:
    return float(guess_sample_size(d_vc, epsilon, delta, N, 1)[1])


EXERCISES = [
    Exercise(
        measure_errors,
        _error_cases,
        {
            translatable(
                "Your 0/1 error counts every score of 0 as a mistake. A "
                "score of 0 predicts -1, which is right when y = -1."
            ): _errors_with(0, lambda s, y: y * s <= 0),
            translatable(
                "Your 0/1 error counts no score of 0 as a mistake. A score "
                "of 0 predicts -1, which is wrong when y = +1."
            ): _errors_with(0, lambda s, y: y * s < 0),
            translatable(
                "The squared error compares the label with the score itself, "
                "not with its sign."
            ): _errors_with(1, lambda s, y: (sign(s) - y) ** 2),
            translatable(
                "Your third number is the plain cross-entropy. Divide it by "
                "ln 2 to make it an upper bound."
            ): _errors_with(2, lambda s, y: np.logaddexp(0, -y * s)),
            translatable(
                "That is the sum over the examples; divide it by N."
            ): (lambda w, X, y: measure_errors(w, X, y) * len(y)),
        },
        view=_view_errors,
    ),
    Exercise(
        list_labellings,
        _labelling_cases,
        {
            translatable(
                "Several pairs can give the same labelling. Keep each one "
                "once, for example in a set of tuples."
            ): lambda X: _through_pairs(X, _NUDGES, (1, -1)),
            translatable(
                "Either side of a line can be the positive one: keep the "
                "opposite of each labelling too."
            ): lambda X: sorted(set(_through_pairs(X, _NUDGES, (1,)))),
            translatable(
                "The line can also be turned a little, so that the two "
                "points on it get different labels. Try all four ways."
            ): lambda X: sorted(set(_through_pairs(X, _NUDGES[::3], (1, -1)))),
            translatable(
                "Return the labellings themselves, not their number."
            ): lambda X: len(list_labellings(X)),
        },
        same=_same_rows,
        view=_view_labellings,
    ),
    Exercise(
        gaps_on_noise,
        _noise_cases,
        {
            translatable(
                "That is the lowest in-sample error. Subtract it from the "
                "out-of-sample error, which is 1/2."
            ): lambda X, Y: 0.5 - gaps_on_noise(X, Y),
            translatable(
                "The in-sample error is a fraction: divide the number of "
                "mistakes by N."
            ): lambda X, Y: 0.5 - len(X) * (0.5 - gaps_on_noise(X, Y)),
            translatable(
                "The gap is E_out - E_in, for the labelling with the fewest "
                "mistakes. Check the order, and that you take the minimum."
            ): lambda X, Y: -gaps_on_noise(X, Y),
            translatable(
                "That is the mean over all labellings. Training picks the "
                "best one: take the minimum."
            ): lambda X, Y: np.zeros(len(Y)),
        },
        view=_view_gaps,
    ),
    Exercise(
        guess_sample_size,
        _size_cases,
        {
            translatable("The list begins with the first guess, N itself."): (
                lambda *case: guess_sample_size(*case)[1:]
            ),
            translatable(
                "The bound counts the labellings of two samples: raise 2N, "
                "not N, to the power d_vc."
            ): _guessing_by(
                lambda d, e, delta, N: _next_guess(d, e, delta, N / 2)
            ),
            translatable("The factor in front is 8 over epsilon squared."): (
                _guessing_by(lambda *case: _next_guess(*case) * case[1])
            ),
            translatable("This logarithm is the natural one, np.log."): (
                _guessing_by(lambda *case: _next_guess(*case) / np.log(2))
            ),
        },
        view=_view_guesses,
    ),
]

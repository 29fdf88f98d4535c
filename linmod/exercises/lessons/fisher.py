"""Chapter 9: merging scatters, and choosing features by the criterion."""

import numpy as np

from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise, Function
from linmod.language import translatable


def merge_scatters(
    N_a: int, m_a: Floats, S_a: Floats, N_b: int, m_b: Floats, S_b: Floats
) -> tuple[Floats, Floats]:
    N, gap = N_a + N_b, m_b - m_a
    S = S_a + S_b + N_a * N_b / N * np.outer(gap, gap)
    return m_a + N_b / N * gap, S


def _with_factor(factor: Function, product: Function = np.outer) -> Function:
    """Merge with ``factor(N_a, N_b)`` in front of the gap's product."""

    def merge(
        N_a: int, m_a: Floats, S_a: Floats, N_b: int, m_b: Floats, S_b: Floats
    ) -> tuple[Floats, Floats]:
        m, _ = merge_scatters(N_a, m_a, S_a, N_b, m_b, S_b)
        gap = m_b - m_a
        return m, S_a + S_b + factor(N_a, N_b) * product(gap, gap)

    return merge


def _by_raw_products(
    N_a: int, m_a: Floats, S_a: Floats, N_b: int, m_b: Floats, S_b: Floats
) -> tuple[Floats, Floats]:
    m, _ = merge_scatters(N_a, m_a, S_a, N_b, m_b, S_b)
    raw = S_a + N_a * np.outer(m_a, m_a) + S_b + N_b * np.outer(m_b, m_b)
    return m, raw - (N_a + N_b) * np.outer(m, m)


def _merging(first: Floats, second: Floats) -> Case:
    def summary(X: Floats) -> Case:
        D = X - X.mean(axis=0)
        return len(X), X.mean(axis=0), D.T @ D

    return *summary(first), *summary(second)


def _merge_cases(seed: int = 0) -> list[Case]:
    rng = np.random.default_rng(seed)
    two, one = np.array([[1.0, 2], [2, 1]]), np.zeros((1, 2))
    drawn = [
        _merging(rng.normal(size=(N_a, d)), rng.normal(1, 2, (N_b, d)))
        for N_a, N_b, d in ((4, 4, 2), (3, 9, 3), (20, 5, 4))
    ]
    far = np.array([1e9, 0])
    return [_merging(two, one), *drawn, _merging(two + far, one + far)]


def add_best_features(S_W: Floats, delta: Floats, r: int) -> list[int]:
    def best_J(features):  # type: ignore[no-untyped-def]
        S, gap = S_W[features][:, features], delta[features]
        return gap @ np.linalg.solve(S, gap)

    chosen = []  # type: ignore[var-annotated]
    for _ in range(r):
        others = [i for i in range(len(delta)) if i not in chosen]
        chosen.append(max(others, key=lambda i: best_J([*chosen, i])))
    return chosen


def _largest(values: Floats, r: int) -> Ints:
    return np.argsort(-np.abs(values), kind="stable")[:r]


def _by_blocks_of(M: Floats, delta: Floats, r: int) -> list[int]:
    """Select with blocks of ``M`` in place of the inverses of blocks."""
    chosen: list[int] = []
    for _ in range(r):
        sets = [[*chosen, i] for i in range(len(delta)) if i not in chosen]
        chosen = max(sets, key=lambda s: delta[s] @ M[s][:, s] @ delta[s])
    return chosen


def _feature_cases(seed: int = 0) -> list[Case]:
    S_W = np.array([[2.0, 1, 0], [1, 1, 0], [0, 0, 4]])
    cases: list[Case] = [(S_W, np.array([1.0, 0, 1]), 2)]
    rng = np.random.default_rng(seed)
    for d, r in ((4, 1), (4, 4), (6, 3), (9, 5)):
        D = rng.normal(size=(d + 3, d)) * rng.uniform(0.3, 3, d)
        cases.append((D.T @ D, rng.normal(size=d), r))
    return cases


EXERCISES = [
    Exercise(
        merge_scatters,
        _merge_cases,
        {
            translatable(
                "Each batch's scatter is measured from its own mean. Add a "
                "term for the gap between the two means."
            ): _with_factor(lambda N_a, N_b: 0),
            translatable(
                "The term for the gap needs the factor N_a * N_b / N."
            ): _with_factor(lambda N_a, N_b: 1),
            translatable(
                "Every example of a batch is measured from the new mean, so "
                "multiply each batch's extra term by its size."
            ): _with_factor(
                lambda N_a, N_b: (N_a**2 + N_b**2) / (N_a + N_b) ** 2
            ),
            translatable(
                "For a vector g of shape (d,), g @ g.T is one number. The "
                "matrix that you need is np.outer(g, g)."
            ): _with_factor(lambda N_a, N_b: N_a * N_b / (N_a + N_b), np.dot),
            translatable(
                "The batches may differ in size, so weight each mean by the "
                "size of its batch."
            ): lambda *case: (
                (case[1] + case[4]) / 2,
                merge_scatters(*case)[1],
            ),
            translatable(
                "Far from the origin, the products of the means are huge, "
                "and rounding loses the scatter. Subtract the means before "
                "you multiply."
            ): _by_raw_products,
        },
    ),
    Exercise(
        add_best_features,
        _feature_cases,
        {
            translatable(
                "That judges each feature alone. Judge it together with "
                "those already chosen, by their whole block of S_W."
            ): lambda S_W, delta, r: _largest(delta**2 / np.diag(S_W), r),
            translatable(
                "That ranks the features by the gap between the means, and "
                "ignores the scatter."
            ): lambda S_W, delta, r: _largest(delta, r),
            translatable(
                "That ranks the weights of Fisher's direction, which depend "
                "on the units. Compare the criterion of each set of features."
            ): lambda S_W, delta, r: _largest(np.linalg.solve(S_W, delta), r),
            translatable(
                "A block of the inverse is not the inverse of the block. "
                "Take the block of S_W first, and then solve with it."
            ): lambda S_W, delta, r: _by_blocks_of(
                np.linalg.inv(S_W), delta, r
            ),
            translatable(
                "You multiplied by S_W, not by its inverse."
            ): _by_blocks_of,
            translatable(
                "List the features in the order in which they were chosen."
            ): lambda S_W, delta, r: sorted(add_best_features(S_W, delta, r)),
        },
    ),
]

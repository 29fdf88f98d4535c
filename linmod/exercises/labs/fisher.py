"""Chapter 9's lab: the scatters, the discriminant, the axes and shrinkage."""

from typing import Any

import numpy as np

from linmod import datasets
from linmod.arrays import Floats, Ints
from linmod.exercises.compare import close
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import Boundaries, Curves, Regions, Scatter, View
from linmod.language import tr, translatable


def scatter_matrices(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    d = X.shape[1]
    S_W, S_B = np.zeros((d, d)), np.zeros((d, d))
    for k in np.unique(y):
        rows = X[y == k]
        deviations = rows - rows.mean(axis=0)
        offset = rows.mean(axis=0) - X.mean(axis=0)
        S_W += deviations.T @ deviations
        S_B += len(rows) * np.outer(offset, offset)
    return S_W, S_B


def train_fisher(X: Floats, y: Ints) -> tuple[Floats, float]:
    first, second = X[y == -1], X[y == 1]
    m1, m2 = first.mean(axis=0), second.mean(axis=0)
    S_W, _ = scatter_matrices(X, y)
    w = np.linalg.solve(S_W, m2 - m1)
    z1, z2 = w @ m1, w @ m2
    variance = w @ S_W @ w / (len(y) - 2)
    shift = variance / (z2 - z1) * np.log(len(first) / len(second))
    return w, -((z1 + z2) / 2 + shift)


def leading_axes(X: Floats, y: Ints, r: int) -> Floats:
    S_W, S_B = scatter_matrices(X, y)
    values, vectors = np.linalg.eigh(S_W)
    A_inverse = vectors @ np.diag(values**-0.5) @ vectors.T
    _, U = np.linalg.eigh(A_inverse @ S_B @ A_inverse)
    return A_inverse @ U[:, ::-1][:, :r]


def shrunk_distances(
    X: Floats, y: Ints, X_new: Floats, gamma: float
) -> Floats:
    S_W, _ = scatter_matrices(X, y)
    d = len(S_W)
    S = (1 - gamma) * S_W + gamma * np.trace(S_W) / d * np.eye(d)
    columns = []
    for k in np.unique(y):
        D = X_new - X[y == k].mean(axis=0)
        columns.append(np.sum(D * np.linalg.solve(S, D.T).T, axis=1))
    return np.transpose(columns)


def _by_hand(K: int) -> tuple[Floats, Ints]:
    triangle = np.array([[0.0, 0], [1, 2], [2, 1]])
    X = np.concatenate([triangle + np.array([2 * k, 0]) for k in range(K)])
    return X, np.repeat(np.arange(K), 3)


def _leaning(seed: int, sizes: list[int], d: int = 2) -> tuple[Floats, Ints]:
    """Draw classes that are long in the direction (1, ..., 1)."""
    means = np.zeros((len(sizes), d))
    means[:, :2] = [[-1, 1], [2, 0], [-1, 4], [3, 3]][: len(sizes)]
    means[3:, 2:] = 1
    shape = 1.2 + 0.25 * np.eye(d)
    return datasets.gaussians(means, sizes, covariance=shape, seed=seed)


def _scatter_cases(seed: int = 0) -> list[Case]:
    X, y = _leaning(seed, [6, 9], d=3)
    return [
        _by_hand(2),
        _by_hand(3),
        (X, 2 * y - 1),
        _leaning(seed, [20, 30, 25]),
    ]


def _two_class_cases(seed: int = 0) -> list[Case]:
    samples = [
        _by_hand(2),
        (np.c_[[0.0, 0, 2, 2, 4, 6]], np.array([0, 0, 0, 0, 1, 1])),
        _leaning(seed, [8, 20], d=4),
        datasets.gaussians(
            [[0.0, 1.0], [1.5, 1.0]],
            [70, 14],
            covariance=[[1.5, 1.2], [1.2, 1.2]],
            seed=seed,
        ),
    ]
    return [(X, 2 * y - 1) for X, y in samples]


def _axes_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(3), 1),
        (*_leaning(seed, [8, 12, 10, 9], d=5), 3),
        (*_leaning(seed, [20, 30, 25], d=4), 2),
    ]


def _shrinkage_cases(seed: int = 0) -> list[Case]:
    new = np.array([[1.0, 1.0], [3.0, 2.0]])
    X, y = _leaning(seed, [4, 4, 4], d=12)
    return [
        (*_by_hand(2), new, 0.5),
        (X, y, X[:4] + 1, 0.1),
        (*_leaning(seed, [15, 15, 15]), new, 0.2),
    ]


def _same_discriminant(got: Any, expected: Any) -> bool:
    return close(_unit(*got), _unit(*expected))


def _unit(w: Any, b: float) -> tuple[Floats, float]:
    length = float(np.linalg.norm(w))
    return np.divide(w, length), np.divide(b, length)


def _same_axes(got: Any, expected: Any) -> bool:
    # On some data, np.linalg.eig gives real vectors a complex type.
    W = np.asarray(np.real_if_close(got), float)
    return W.shape == np.shape(expected) and close(
        _signed_like(W, expected), expected
    )


def _signed_like(W: Floats, model: Floats) -> Floats:
    return W * np.where(np.sum(W * model, axis=0) < 0, -1, 1)


class _Ellipses(Scatter):
    """S_W as an ellipse round each class's mean, and S_B round the data's."""

    def __init__(self, X: Floats, y: Ints, S_W: Any, S_B: Any) -> None:
        super().__init__(X, y, "x₁", "x₂")
        self.matrices = np.array([S_W, S_B], float).reshape(2, 2, 2)
        turns = np.linspace(0, 2 * np.pi, 49)
        values, vectors = np.linalg.eigh(self.matrices / len(y))
        roots = vectors * np.sqrt(np.abs(values))[:, None] @ vectors.mT
        within, between = np.c_[np.cos(turns), np.sin(turns)] @ roots
        self.lines = [X[y == k].mean(axis=0) + within for k in np.unique(y)]
        self.lines.append(X.mean(axis=0) + between)

    def reading(self, t: int) -> str:
        template = "[[{:z.3g}, {:z.3g}], [{:z.3g}, {:z.3g}]]"
        S_W, S_B = (template.format(*S.ravel()) for S in self.matrices)
        return f"S_W = {S_W}, S_B = {S_B}"


def _view_scatters(scatters: Function, X: Floats, y: Ints) -> View:
    return _Ellipses(X, y, *scatters(X, y))


def _view_discriminant(train: Function, X: Floats, y: Ints) -> list[View]:
    w, b = _unit(*train(X, y))
    cut = [[-b, -0.1], [-b, 1.7]]
    return [
        Boundaries(X, y, [np.r_[b, w]]),
        Scatter(X @ w, y, tr("projection z"), lines=[cut]),
    ]


def _view_axes(axes: Function, X: Floats, y: Ints, r: int) -> View:
    W = np.reshape(axes(X, y, r), (X.shape[1], r))
    Z = X @ _signed_like(W, leading_axes(X, y, r))
    return Scatter(
        Z[:, 0] if r == 1 else Z, y, tr("first axis"), tr("second axis")
    )


def _view_shrinkage(
    distances: Function, X: Floats, y: Ints, _: Floats, gamma: float
) -> list[View]:
    def nearest(X: Floats, y: Ints, new: Floats, gamma: float) -> Ints:
        return np.argmin(distances(X, y, new, gamma), axis=1)

    regions = Regions(X, y, lambda new: nearest(X, y, new, gamma))
    few, gammas = _leaning(0, [8] * 3, d=20), np.linspace(0, 1, 21)
    X_test, y_test = _leaning(1, [200] * 3, d=20)
    errors = [np.mean(nearest(*few, X_test, g) != y_test) for g in gammas]
    curve = Curves({tr("shrinkage"): errors}, "γ", tr("test error"), x=gammas)
    return [regions, curve]


def _means(X: Floats, y: Ints) -> Floats:
    return np.array([X[y == k].mean(axis=0) for k in np.unique(y)])


def _without_class_sizes(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    offsets = _means(X, y) - X.mean(axis=0)
    return scatter_matrices(X, y)[0], offsets.T @ offsets


def _about_the_mean_of_means(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    S_W, S_B = scatter_matrices(X, y)
    miss = _means(X, y).mean(axis=0) - X.mean(axis=0)
    return S_W, S_B + len(y) * np.outer(miss, miss)


def _cutting_at(threshold: Function) -> Function:
    def train(X: Floats, y: Ints) -> tuple[Floats, float]:
        w, b = train_fisher(X, y)
        return w, -threshold(-b, np.mean(_means(X, y) @ w))

    return train


def _smallest_axes(X: Floats, y: Ints, r: int) -> Floats:
    return leading_axes(X, y, X.shape[1])[:, ::-1][:, :r]


def _whitened_axes(X: Floats, y: Ints, r: int) -> Floats:
    values, vectors = np.linalg.eigh(scatter_matrices(X, y)[0])
    return vectors * np.sqrt(values) @ vectors.T @ leading_axes(X, y, r)


def _measuring_with(shrink: Function) -> Function:
    def distances(X: Floats, y: Ints, X_new: Floats, gamma: float) -> Floats:
        S = shrink(scatter_matrices(X, y)[0], gamma, np.eye(X.shape[1]))
        D = X_new[:, None] - _means(X, y)
        return np.sum(D @ np.linalg.inv(S) * D, axis=2)

    return distances


EXERCISES = [
    Exercise(
        scatter_matrices,
        _scatter_cases,
        {
            translatable(
                "In S_B, multiply each class's term by its size N_k."
            ): _without_class_sizes,
            translatable(
                "In S_B, subtract the mean of all the examples. With unequal "
                "classes, that is not the mean of the class means."
            ): _about_the_mean_of_means,
            translatable(
                "That is the total scatter. Centre each example on the mean "
                "of its own class, not on the mean of all the data."
            ): lambda X, y: (sum(S := scatter_matrices(X, y)), S[1]),
            translatable("Return S_W first, and S_B second."): (
                lambda X, y: scatter_matrices(X, y)[::-1]
            ),
        },
        view=_view_scatters,
    ),
    Exercise(
        train_fisher,
        _two_class_cases,
        {
            translatable(
                "That cuts at the midpoint. Add the Gaussian rule's term for "
                "the sizes of the classes."
            ): _cutting_at(lambda c, midpoint: midpoint),
            translatable(
                "Your threshold moved towards the larger class. The "
                "logarithm is of N_1 / N_2, where class 1 has the label -1."
            ): _cutting_at(lambda c, midpoint: 2 * midpoint - c),
            translatable(
                "That is the threshold c. The bias is b = -c."
            ): _cutting_at(lambda c, midpoint: -c),
            translatable(
                "Your classes are swapped: w must point towards the class +1."
            ): lambda X, y: train_fisher(X, -y),
        },
        same=_same_discriminant,
        view=_view_discriminant,
    ),
    Exercise(
        leading_axes,
        _axes_cases,
        {
            translatable(
                "np.linalg.eigh puts the smallest eigenvalue first. You need "
                "the largest ones, from the largest down."
            ): _smallest_axes,
            translatable(
                "Those are the directions u in whitened coordinates. "
                "Multiply them by the inverse of A."
            ): _whitened_axes,
            translatable(
                "The directions are right. Scale each so that w @ S_W @ w is "
                "1, not so that its length is 1."
            ): lambda X, y, r: (
                (W := leading_axes(X, y, r)) / np.linalg.norm(W, axis=0)
            ),
        },
        same=_same_axes,
        view=_view_axes,
    ),
    Exercise(
        shrunk_distances,
        _shrinkage_cases,
        {
            translatable(
                "Multiply the identity by the mean eigenvalue, trace(S_W) / d."
            ): _measuring_with(lambda S, g, eye: (1 - g) * S + g * eye),
            translatable(
                "Shrinkage keeps the trace: multiply S_W by 1 - gamma."
            ): _measuring_with(
                lambda S, g, eye: S + g * S.diagonal().mean() * eye
            ),
            translatable(
                "The two shares are swapped: gamma = 0 must leave S_W as "
                "it is."
            ): lambda X, y, new, g: shrunk_distances(X, y, new, 1 - g),
            translatable(
                "Return the squared distances: take no square root."
            ): lambda X, y, new, g: np.sqrt(shrunk_distances(X, y, new, g)),
        },
        view=_view_shrinkage,
    ),
]

"""Chapter 9's lab builds the library's discriminant, and its text is true."""

import numpy as np
import pytest

from linmod import fisher
from linmod.exercises import exercises
from linmod.scatter import class_statistics


def library_scatters(X, y):
    stats = class_statistics(X, y)
    return [stats.within, stats.between]


def library_discriminant(X, y):
    model = fisher.discriminant(X, y)
    return model.w, model.b


def library_axes(X, y, r):
    return fisher.axes(X, y).scalings[:, :r] / np.sqrt(len(y) - len(set(y)))


def unsymmetric_axes(X, y, r):
    S_W, S_B = library_scatters(X, y)
    values, W = np.linalg.eig(np.linalg.solve(S_W, S_B))
    W = W[:, np.argsort(-values.real)[:r]].real
    return -W / np.sqrt(np.diag(W.T @ S_W @ W))


def after_whitening(X, y, X_new, gamma):
    stats = class_statistics(X, y)
    values, vectors = np.linalg.eigh(stats.within)
    whiten = vectors / np.sqrt(values + gamma * (values.mean() - values))
    return np.sum(((X_new[:, None] - stats.means) @ whiten) ** 2, axis=2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("scatter_matrices", library_scatters),
        ("train_fisher", library_discriminant),
        ("leading_axes", library_axes),
        ("leading_axes", unsymmetric_axes),
        ("shrunk_distances", after_whitening),
    ],
)
def test_other_right_answers_pass(name, answer, seed):
    step = exercises()[name]
    assert step.grade(answer, step.cases(seed)).status == "passed"


def test_the_threshold_lies_nearer_to_the_small_class():
    step = exercises()["train_fisher"]
    X, y = step.cases()[-1]
    w, b = step.solution(X, y)
    large, small = class_statistics(X, y).means @ w + b
    assert y.sum() < 0 and 0 < small < -large


def test_the_nearest_mean_is_the_gaussian_rule():
    step = exercises()["shrunk_distances"]
    X, y, _, gamma = step.cases()[1]
    new = np.random.default_rng(0).normal(size=(200, X.shape[1]))
    expected = fisher.discriminant(X, y, shrinkage=gamma).predict(new)
    assert (step.solution(X, y, new, gamma).argmin(axis=1) == expected).all()


def test_some_shrinkage_beats_none_and_all():
    step = exercises()["shrunk_distances"]
    _, curve = step.view(step.solution, *step.cases()[-1])
    (errors,) = curve.values
    assert min(errors[0], errors[-1]) > 3 * errors.min()

"""Chapter 10's lab agrees with other implementations, and with its text."""

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist

from linmod import fisher, logistic
from linmod.exercises import exercises
from linmod.losses import sigmoid, softmax


def passes(name, answer):
    step = exercises()[name]
    return all(
        step.grade(answer, step.cases(seed)).status == "passed"
        for seed in range(3)
    )


def by_numpy(X, y, shared):
    classes = [X[y == k] for k in np.unique(y)]
    covariances = [np.atleast_2d(np.cov(C.T)) for C in classes]
    if shared:
        weights = [len(C) - 1 for C in classes]
        covariances = [np.average(covariances, 0, weights)] * len(classes)
    priors = [len(C) / len(X) for C in classes]
    return [priors, [C.mean(axis=0) for C in classes], covariances]


def test_lists_from_np_cov_pass():
    assert passes("fit_gaussians", by_numpy)


def test_scipys_densities_give_the_same_posteriors():
    def answer(X, y, shared, X_new):
        S = [
            np.log(prior) + stats.multivariate_normal(m, Sigma).logpdf(X_new)
            for prior, m, Sigma in zip(*by_numpy(X, y, shared), strict=True)
        ]
        return special.softmax(np.column_stack(S), axis=1)

    assert passes("gaussian_posteriors", answer)


def test_a_shared_covariance_is_fishers_discriminant():
    step = exercises()["gaussian_posteriors"]
    for X, y, _, X_new in step.cases():
        S = fisher.discriminant(X, y).decision_function(X_new)
        assert np.allclose(step.solution(X, y, True, X_new), softmax(S))


def test_qda_encloses_the_narrow_class_and_lda_does_not():
    step = exercises()["gaussian_posteriors"]
    for case in step.cases()[-2:]:
        (labels,) = step.view(step.solution, *case)[0].steps
        rim = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
        assert 1 in labels
        assert (1 in rim) == case[2]


def test_bumps_from_scipys_distances_pass():
    assert passes(
        "bump_features", lambda X, C, s: np.exp(-((cdist(X, C) / s) ** 2) / 2)
    )


def test_the_librarys_fit_on_the_features_passes():
    def answer(phi, X, y, alpha, X_new):
        model = logistic.newton(phi(X), y, alpha=alpha)
        return sigmoid(model.decision_function(phi(X_new)))

    assert passes("logistic_on_features", answer)


def test_bumps_follow_a_wave_that_quadratic_features_cannot():
    step = exercises()["logistic_on_features"]
    bumps, *wave = step.cases()[-1]
    quadratic = exercises()["quadratic_features"].solution
    few, many = (
        step.view(step.solution, phi, *wave).wrong.sum()
        for phi in (bumps, quadratic)
    )
    assert 3 * few < many

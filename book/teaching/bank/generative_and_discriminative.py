"""Chapter 10: the Bayes rule, LDA backwards, QDA, and a false assumption."""

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import leaning_matrix, zero_of
from linmod.arrays import Floats, Ints
from linmod.exercises.lessons.generative_and_discriminative import (
    gaussian_log_odds,
)
from linmod.linear import Linear
from linmod.losses import sigmoid


def inherited_rule(chances: Floats, rule: Ints, prior: float) -> Values:
    ties = _tying_priors(chances)
    error = np.where(rule == 1, (1 - prior) * chances[0], prior * chances[1])
    return {
        "excess": error.sum() - _bayes_error(chances, prior),
        "priors": [ties[rule == 1].max(), ties[rule == -1].min()],
        # The Bayes error is concave in the prior, with corners at the ties.
        "hardest": max(ties, key=lambda tie: _bayes_error(chances, tie)),
    }


def _tying_priors(chances: Floats) -> Floats:
    """Return the prior at which each input has the posterior 1/2."""
    return chances[0] / chances.sum(axis=0)


def _bayes_error(chances: Floats, prior: float) -> float:
    return float(
        np.minimum((1 - prior) * chances[0], prior * chances[1]).sum()
    )


def _draw_inherited_rule(rng: Generator) -> Values | None:
    cuts = np.sort([rng.permutation(19)[:3] + 1 for _ in range(2)])
    chances = np.diff(cuts, prepend=0, append=20) / 20
    ties, prior = _tying_priors(chances), rng.integers(3, 18) / 20
    if np.diff(np.sort(ties)).min() < 0.05 or 0.5 in (prior, *ties):
        return None
    rule = np.where(ties < np.sort(ties)[rng.integers(1, 4)], 1, -1)
    *_, second, largest = sorted(_bayes_error(chances, tie) for tie in ties)
    excess = inherited_rule(chances, rule, prior)["excess"]
    if largest - second < 0.005 or excess < 0.03:
        return None
    return {"chances": chances, "rule": rule, "prior": prior}


def classes_behind_a_score(
    w: Floats, b: float, mu_1: Floats, Sigma: Floats, x_1: int
) -> Values:
    mu_2 = mu_1 + Sigma @ w
    prior = float(sigmoid(Linear(w, b).decision_function((mu_1 + mu_2) / 2)))
    alone = Linear(
        *gaussian_log_odds(mu_1[:1], mu_2[:1], Sigma[:1, :1], prior)
    )
    return {
        "mu_2": mu_2,
        "prior": prior,
        "posterior": sigmoid(alone.decision_function([x_1])),
    }


def _draw_score(rng: Generator) -> Values | None:
    w = rng.choice([-1, 1], 2) * rng.integers(4, 13, 2) / 10
    mu_1, Sigma = rng.integers(-2, 4, 2), leaning_matrix(rng, 2, 5)
    step = Sigma @ w
    if abs(step[0]) < 1:
        return None
    log_prior_odds = rng.choice([-1, 1]) * rng.uniform(0.3, 1.5)
    b = round(log_prior_odds - w @ (mu_1 + step / 2), 1)
    x_1 = round(mu_1[0] + step[0] / 2 + rng.choice([-1.2, 1.2]))
    return {"w": w, "b": b, "mu_1": mu_1, "Sigma": Sigma, "x_1": x_1}


def circular_boundary(means: Ints, variances: Floats, prior: float) -> Values:
    sides = np.array([-1, 1]) / variances
    w, bend = sides @ means, -sides.sum() / 2
    log_prior_odds = logit(prior)
    b = log_prior_odds - np.log(variances[1] / variances[0])
    b -= sides @ np.sum(means**2, axis=1) / 2
    centre = -w / (2 * bend)
    peak = b + w @ centre / 2
    return {
        "weights": [b, *w, bend],
        "circle": [*centre, np.sqrt(-peak / bend)],
        "ratio": np.exp(peak - log_prior_odds),
    }


def _draw_round_classes(rng: Generator) -> Values | None:
    narrow = rng.choice([0.5, 0.8, 1.0, 1.25])
    variances = np.array([rng.choice([2.0, 2.5, 4.0]), narrow])
    means = rng.integers(-2, 3, (2, 2))
    apart = np.sum((means[1] - means[0]) ** 2)
    if not 2 <= apart <= 8 or variances[0] < 2 * narrow:
        return None
    prior = rng.choice([0.4, 0.45, 0.55, 0.6, 0.65, 0.7])
    return {"means": means, "variances": variances, "prior": prior}


def bells_for_waiting_times(tau: Floats, prior: float) -> Values:
    priors = np.array([1 - prior, prior])
    heights = np.log(priors / tau)
    truth = Linear(-np.diff(1 / tau), heights[1] - heights[0])
    pooled = np.array([[priors @ tau**2]])
    lda = Linear(*gaussian_log_odds(tau[:1], tau[1:], pooled, prior))
    cuts = np.array([zero_of(truth), zero_of(lda)])
    first_above, second_above = np.exp(-cuts / tau[:, None])
    return {
        "bayes_cut": cuts[0],
        "lda_cut": cuts[1],
        "errors": priors @ [first_above, 1 - second_above],
    }


def _draw_waiting_times(rng: Generator) -> Values | None:
    tau = rng.integers([5, 30], [16, 91]) / 10
    prior = rng.choice([0.25, 0.3, 0.35, 0.4, 0.45])
    bayes, lda = bells_for_waiting_times(tau, prior)["errors"]
    return {"tau": tau, "prior": prior} if lda - bayes > 0.015 else None


PROBLEMS = [
    Problem(inherited_rule, _draw_inherited_rule),
    Problem(classes_behind_a_score, _draw_score),
    Problem(bells_for_waiting_times, _draw_waiting_times),
    Problem(circular_boundary, _draw_round_classes),
]

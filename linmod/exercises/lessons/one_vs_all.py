"""Chapter 5: the hard rule, and the gradient of the multinomial error."""

import numpy as np

from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.linear import augment
from linmod.losses import sigmoid, softmax


def hard_verdicts(S: Floats) -> Ints:
    claimed = S > 0
    count = claimed.sum(axis=1)
    verdicts = claimed.argmax(axis=1)
    verdicts[count == 0] = -1
    verdicts[count > 1] = -2
    return verdicts


def _verdict_cases(seed: int = 0) -> list[Case]:
    by_hand = [
        [[-1.0, 2.0, -3.0], [-2.0, -1.0, -3.0], [1.0, -1.0, 2.0]],
        [[0.0, -1.0, -1.0], [0.25, 0.0, -1.0], [1.0, 1.0, 1.0]],
    ]
    rng = np.random.default_rng(seed)
    drawn = [rng.normal(-0.5, 1, size=(8, K)) for K in (2, 4, 6)]
    return [(np.array(S),) for S in [*by_hand, *drawn]]


def multinomial_gradient(W: Floats, X: Floats, y: Ints) -> Floats:
    S = X @ W
    P = np.exp(S - S.max(axis=1, keepdims=True))
    P /= P.sum(axis=1, keepdims=True)
    T = np.eye(W.shape[1])[y]
    return X.T @ (P - T) / len(y)


def _gradient_cases(seed: int = 0) -> list[Case]:
    X, y = np.array([[1.0, 3.0], [1.0, 0.0], [1.0, -3.0]]), np.arange(3)
    cases = [(np.zeros((2, 3)), X, y)]
    rng = np.random.default_rng(seed)
    for d, K in ((2, 4), (4, 2), (3, 5)):
        A, labels = augment(rng.normal(size=(10, d))), np.arange(10) % K
        cases.append((rng.normal(size=(d + 1, K)), A, rng.permutation(labels)))
    all_high = np.array([[1000.0, 1000.0, 1000.0], [0.0, 0.0, 0.0]])
    high_and_low = np.array([[0.0, 0.0, 0.0], [501.0, 500.0, 499.0]])
    far_apart = np.array([[0.0, 0.0, 0.0], [500.0, 0.0, -500.0]])
    cases += [(W, X, y) for W in (all_high, high_and_low, far_apart)]
    return [*cases, (np.zeros((2, 4)), X, y)]


def _with_probabilities(P: Floats, X: Floats, y: Ints) -> Floats:
    return X.T @ (P - np.eye(P.shape[1])[y]) / len(y)


def row_shares(A: Floats) -> Floats:
    return A / A.sum(axis=1, keepdims=True)


EXERCISES = [
    Exercise(
        hard_verdicts,
        _verdict_cases,
        {
            translatable(
                "That is the soft rule. The hard rule names a class only "
                "when exactly one score is positive."
            ): lambda S: S.argmax(axis=1),
            translatable(
                "A score of exactly 0 is not a claim: test S > 0."
            ): lambda S: hard_verdicts(S >= 0),
            translatable(
                "S holds scores, not probabilities: the threshold is 0, "
                "not 0.5."
            ): lambda S: hard_verdicts(S - 0.5),
            translatable(
                "A row with several positive scores is contested: return -2 "
                "for it."
            ): lambda S: np.where(S.max(axis=1) > 0, S.argmax(axis=1), -1),
        },
    ),
    Exercise(
        multinomial_gradient,
        _gradient_cases,
        {
            translatable(
                "The error is a mean over the examples, so its gradient "
                "needs the factor 1/N."
            ): lambda W, X, y: multinomial_gradient(W, X, y) * len(y),
            translatable("The gradient has P - T, not T - P."): (
                lambda W, X, y: -multinomial_gradient(W, X, y)
            ),
            translatable(
                "With θ(s) for the probabilities, that is the gradient of "
                "one-vs-all. Use the softmax of each row."
            ): lambda W, X, y: _with_probabilities(sigmoid(X @ W), X, y),
            translatable(
                "The probabilities must sum to 1 over the classes (axis=1), "
                "not over the examples."
            ): lambda W, X, y: _with_probabilities(softmax((X @ W).T).T, X, y),
            translatable(
                "The formula is right, but exp overflows on large scores. "
                "First subtract each row's largest score."
            ): lambda W, X, y: _with_probabilities(
                row_shares(np.exp(X @ W)), X, y
            ),
            translatable(
                "Subtract each row's own largest score. With one maximum for "
                "the whole array, a row of low scores becomes 0/0."
            ): lambda W, X, y: _with_probabilities(
                row_shares(np.exp(X @ W - np.max(X @ W))), X, y
            ),
        },
    ),
]

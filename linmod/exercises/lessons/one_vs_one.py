"""Chapter 6: counting the votes, and breaking their ties."""

from itertools import combinations

import numpy as np

from linmod.arrays import Floats, Ints
from linmod.exercises.grading import Case, Exercise
from linmod.language import translatable
from linmod.multiclass import sides


def count_votes(s: Floats, K: int) -> Ints:
    votes = np.zeros(K, dtype=int)
    for score, (first, second) in zip(
        s, combinations(range(K), 2), strict=True
    ):
        votes[second if score > 0 else first] += 1
    return votes


def tournament_winner(s: Floats, K: int) -> int:
    summed = np.zeros(K)
    for score, (first, second) in zip(
        s, combinations(range(K), 2), strict=True
    ):
        summed[first] -= score
        summed[second] += score
    votes = count_votes(s, K)
    return max(range(K), key=lambda k: (votes[k], summed[k]))


def _drawn(sizes: tuple[int, ...], seed: int) -> list[Case]:
    rng = np.random.default_rng(seed)
    return [(rng.normal(size=K * (K - 1) // 2), K) for K in sizes]


def _vote_cases(seed: int = 0) -> list[Case]:
    by_hand = [[1.0, 2.0, -1.0], [-1.0, 4.0, -1.0], [0.0, 1.0, 1.0]]
    drawn = _drawn((2, 4, 4, 5, 7), seed)
    return [(np.array(s), 3) for s in by_hand] + drawn


def _winner_cases(seed: int = 0) -> list[Case]:
    by_hand = [
        ([-1.0, 4.0, -1.0], 3),
        ([-1.0, -1.0, -9.0], 3),
        ([-1.0, 1.0, -1.0], 3),
        # Classes 0 and 1 tie; class 3 has the largest sum but fewer votes.
        ([-1.0, -1.0, 20.0, -1.0, -1.0, -1.0], 4),
        # The same tie, between classes whose sums are both negative.
        ([-10.0, -1.0, 20.0, -1.0, -1.0, -1.0], 4),
        ([0.0, -1.0, -1.0], 3),
        # No sum, however large, outweighs a vote.
        ([-1.0, -1.0, -1e12], 3),
    ]
    drawn = _drawn((2, 3, 4, 5, 6, 7) * 4, seed)
    return [(np.array(s), K) for s, K in by_hand] + drawn


def _best(votes: Ints, tie_breaker: Floats) -> int:
    return int(np.where(votes == votes.max(), tie_breaker, -np.inf).argmax())


EXERCISES = [
    Exercise(
        count_votes,
        _vote_cases,
        {
            translatable(
                "A positive score is a vote for the second class of the "
                "pair, not the first."
            ): lambda s, K: count_votes(s <= 0, K),
            translatable(
                "Those are the losses: a duel's vote goes to the second "
                "class when the score is positive."
            ): lambda s, K: count_votes(-s, K),
            translatable(
                "A score of exactly 0 is a vote for the first class of the "
                "pair."
            ): lambda s, K: count_votes(s >= 0, K),
            translatable(
                "Every duel casts one vote, even with a score of exactly 0."
            ): lambda s, K: (s[:, None] * sides(K) > 0).sum(axis=0),
            translatable(
                "Count the wins only: a lost duel takes no vote away."
            ): lambda s, K: 2 * count_votes(s, K) - (K - 1),
        },
    ),
    Exercise(
        tournament_winner,
        _winner_cases,
        {
            translatable(
                "argmax gives every tie to the first class. Compare the "
                "summed scores of the tied classes."
            ): lambda s, K: count_votes(s, K).argmax(),
            translatable(
                "Votes come first: the summed scores only choose among the "
                "classes with the most votes."
            ): lambda s, K: (s @ sides(K)).argmax(),
            translatable(
                "Add each score to the second class's sum and subtract it "
                "from the first's, not the other way round."
            ): lambda s, K: _best(count_votes(s, K), -s @ sides(K)),
            translatable(
                "A score of exactly 0 is a vote for the first class of the "
                "pair."
            ): lambda s, K: _best(count_votes(s >= 0, K), s @ sides(K)),
            translatable(
                "Lost duels count too: they lower a class's summed score."
            ): lambda s, K: _best(
                count_votes(s, K), (s[:, None] * sides(K)).clip(0).sum(axis=0)
            ),
        },
    ),
]

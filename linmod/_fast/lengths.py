"""How far to go along a step of logistic problems with one score each.

Far from the optimum, the curvature falls as the examples move away from the
boundary, so Newton's step is often two or three times too short.
"""

import numpy as np

from linmod._fast.objective import Objective, Point
from linmod._fast.rows import in_blocks
from linmod.arrays import Floats
from linmod.losses import sigmoid

# A sample of at least this many examples of each problem decides.
SAMPLE = 1000


class Lengths:
    """A line search on a sample of the examples."""

    def __init__(self, E: Objective):
        self.E, self.problems, self.blocks = E, E.problems, E.blocks
        self.stride = max(int(E.problems.rows_each // SAMPLE), 1)
        if self.stride > 1:
            rows = np.arange(0, E.Z.shape[0], self.stride)
            self.problems = E.problems.take(rows)
            self.blocks = in_blocks(E.Z[rows], self.problems.groups)

    def best(self, point: Point, step: Floats) -> Floats:
        """Return a column of factors t, by two bounded Newton steps from 1.

        The slope at t = 0 is exact; the sample says only how it changes.
        """
        E, P, few = self.E, self.problems, np.s_[:, :: self.stride]
        lead = P.leads(point.scores[few])
        growth = P.leads(E.scores(step, self.blocks))
        weighted = growth * (self.stride * E.weights[:: self.stride])
        start = P.dot(point.gradient, step) + P.totals(weighted * point.p[few])
        held, t = P.dot(E.penalty * step, step), np.ones((len(step), 1))
        for _ in range(2):
            p = sigmoid(-lead - P.spread(t.astype(lead.dtype)) * growth)
            slope = start + t * held - P.totals(pulls := weighted * p)
            curvature = held + P.totals(pulls * growth * (1 - p))
            t = np.fmin(np.fmax(t - slope / curvature, t / 2), 2.5 * t)
        return t

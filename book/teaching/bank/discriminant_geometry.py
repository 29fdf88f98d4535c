"""Chapter 7: a hyperplane, a walk across a map, and the way to a region."""

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import PLANE, model_with, stretches
from linmod import geometry
from linmod.arrays import Ints
from linmod.least_squares import least_squares
from linmod.linear import Linear


def hyperplane_from_a_projection(
    x: Ints, x_foot: Ints, score: int, z: Ints
) -> Values:
    normal = x - x_foot
    w = score * normal / (normal @ normal)
    model = Linear(w, -w @ x_foot)
    return {
        "w": model.augmented(),
        "r": geometry.signed_distance(model, z),
        "z_foot": geometry.project(model, z),
    }


def _draw_projection(rng: Generator) -> Values | None:
    x_foot, z = rng.integers(-4, 5, (2, 3))
    normal = rng.choice([-3, -2, -1, 1, 2, 3], 3)
    # Both x and z lie on the negative side, so that the signs need care.
    score = -rng.integers(3, 13)
    if min(normal @ (z - x_foot), abs(normal @ x_foot)) < 3:
        return None
    if abs(score**2 / (normal @ normal) - 1) < 0.2:
        return None
    return {"x": x_foot + normal, "x_foot": x_foot, "score": score, "z": z}


def walk_across_the_map(s_u: Ints, s_v: Ints) -> Values:
    model = least_squares([[0], [1]], [s_u, s_v])
    ends = stretches(model, 0, 1)
    met = sorted(
        (k for k in range(4) if len(ends[k])), key=lambda k: ends[k][0]
    )
    stops = np.array([0, *(ends[k][1] for k in met)])
    S = model.decision_function(stops[:, None])
    behind = S.max(axis=1, keepdims=True) - np.delete(S, met, axis=1)
    return {
        "classes": met,
        "crossings": stops[1:-1],
        "rise": behind.min(initial=np.inf),
    }


def _draw_walk(rng: Generator) -> Values | None:
    s_u = rng.integers([4, 0, -9, -6], [10, 6, -1, 4])
    s_v = rng.integers([-9, 0, 4, -6], [-1, 6, 10, 4])
    order = rng.permutation(4)
    given = {"s_u": s_u[order], "s_v": s_v[order]}
    classes, crossings, rise = walk_across_the_map(**given).values()
    if len(classes) != 3 or np.diff([0, *crossings, 1]).min() < 0.1:
        return None
    guess = min(s.max() - s[3] for s in (s_u, (s_u + s_v) / 2, s_v))
    return given if 0.2 < rise < guess - 0.1 else None


def way_into_a_region(W: Ints, x: Ints, target: int) -> Values:
    model = model_with(W.T)
    lead = model_with(W[model.predict(x)] - W[target])
    corners = geometry.regions(model, PLANE)[target]
    return {
        "tie_distance": geometry.signed_distance(lead, x),
        "tie_point": geometry.project(lead, x),
        # The draw leaves no side of the region nearer than its corner.
        "nearest": corners[np.linalg.norm(corners - x, axis=1).argmin()],
    }


def _draw_map(rng: Generator) -> Values | None:
    W, x = rng.integers(-3, 4, (3, 3)), rng.integers(-4, 5, 2)
    target = int(rng.integers(3))
    leads = np.delete(W, target, axis=0) - W[target]
    normals, behind = leads[:, 1:], leads @ [1, *x]
    if abs(np.linalg.det(normals)) < 1.5 or behind[0] == behind[1]:
        return None
    # The corner is nearest when x lies beyond it along both normals.
    beyond = np.linalg.solve(normals @ normals.T, behind)
    lengths = beyond * np.linalg.norm(normals, axis=1)
    if lengths.min() < 0.7 or lengths.max() > 8 or not leads[:, 0].all():
        return None
    return {"W": W, "x": x, "target": target}


PROBLEMS = [
    Problem(hyperplane_from_a_projection, _draw_projection),
    Problem(walk_across_the_map, _draw_walk),
    Problem(way_into_a_region, _draw_map),
]

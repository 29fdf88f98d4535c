"""Chapter 7's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def hyperplane_from_a_projection(x, x_foot, score, z):
    r_x = np.sign(score) * on_paper(np.linalg.norm(x - x_foot))
    unit = on_paper((x - x_foot) / r_x)
    w = on_paper(score / r_x * unit)
    r = on_paper(unit @ (z - x_foot))
    return {"w": [-w @ x_foot, *w], "r": r, "z_foot": z - r * unit}


def walk_across_the_map(s_u, s_v):
    slopes, classes, crossings = s_v - s_u, [s_u.argmax()], []
    while (k := classes[-1]) != s_v.argmax():
        t, overtaker = min(
            (on_paper((s_u[k] - s_u[j]) / (slopes[j] - slopes[k])), j)
            for j in np.flatnonzero(slopes > slopes[k])
        )
        classes.append(overtaker)
        crossings.append(t)
    (unseen,) = set(range(4)) - set(classes)
    scores = [s_u + t * slopes for t in (0, *crossings, 1)]
    return {
        "classes": classes,
        "crossings": crossings,
        "rise": min(s.max() - s[unseen] for s in scores),
    }


def way_into_a_region(W, x, target):
    def project(k):
        lead = W[k] - W[target]
        length = on_paper(np.linalg.norm(lead[1:]))
        r = on_paper(lead @ [1, *x] / length)
        return r, x - r * on_paper(lead[1:] / length)

    def is_inside(point):
        scores = W @ [1, *point]
        return scores[target] > scores.max() - 0.01

    rivals = [k for k in range(3) if k != target]
    leads = W[rivals] - W[target]
    corner = np.linalg.solve(leads[:, 1:], -leads[:, 0])
    feet = filter(is_inside, (project(k)[1] for k in rivals))
    r, foot = project(np.argmax(W @ [1, *x]))
    return {
        "tie_distance": r,
        "tie_point": foot,
        "nearest": min([corner, *feet], key=lambda p: np.linalg.norm(p - x)),
    }


BY_HAND = [
    hyperplane_from_a_projection,
    walk_across_the_map,
    way_into_a_region,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("07-discriminant-geometry", by_hand)

"""Hyperplanes, and decision regions in the plane as exact polygons.

A polygon is an array of shape (V, 2) that lists its vertices
anticlockwise; an empty one has V = 0. A box is
``(left, right, bottom, top)``.
"""

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats
from linmod.language import tr
from linmod.linear import Linear

Box = tuple[float, float, float, float]


def signed_distance(model: Linear, X: ArrayLike) -> Floats:
    r"""Return :math:`r = s(x) / \lVert w \rVert` for each row of X (N, d).

    >>> signed_distance(Linear(np.array([3.0, 4.0]), -5.0), [[3, 4], [0, 0]])
    array([ 4., -1.])
    """
    return model.decision_function(X) / _norm(model)


def project(model: Linear, X: ArrayLike) -> Floats:
    r"""Return :math:`x_\perp = x - r\,w / \lVert w \rVert`, shaped like X.

    >>> project(Linear(np.array([3.0, 4.0]), -5.0), [[0, 0]])
    array([[0.6, 0.8]])
    """
    r = signed_distance(model, X)
    return np.asarray(X) - np.multiply.outer(r, model.w / _norm(model))


def offset(model: Linear) -> float:
    r"""Return :math:`-b / \lVert w \rVert`, the boundary's place along w.

    >>> offset(Linear(np.array([3.0, 4.0]), -5.0))
    1.0
    """
    return float(-model.b / _norm(model))


def angle(u: ArrayLike, v: ArrayLike) -> float:
    r"""Return the angle between two vectors (d,), in degrees.

    It is :math:`\arccos(u^\top v / \lVert u \rVert \lVert v \rVert)`, in
    a form that stays accurate for nearly parallel vectors.

    >>> round(angle([1, 0], [1, 1]))
    45
    """
    norm = np.linalg.norm
    a, b = np.multiply(u, norm(v)), np.multiply(v, norm(u))
    if not a.any():
        raise ValueError(tr("The zero vector has no direction."))
    return float(np.degrees(2 * np.arctan2(norm(a - b), norm(a + b))))


def rectangle(box: Box) -> Floats:
    """Return the box as a polygon.

    >>> rectangle((0, 2, 0, 1)).tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0]]
    """
    left, right, bottom, top = box
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return np.array(corners, dtype=float)


def area(polygon: Floats) -> float:
    r"""Return :math:`\frac12 \sum_i (x_i y_{i+1} - x_{i+1} y_i)`.

    >>> area(rectangle((0, 2, 0, 1)))
    2.0
    """
    x, y = (polygon - polygon[:1]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def clip(polygon: Floats, model: Linear) -> Floats:
    """Return the part of a convex polygon where the score is positive.

    >>> clip(rectangle((0, 1, 0, 1)), Linear(np.array([1.0, -1.0]))).tolist()
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]
    """
    s = _plane_scores(model, polygon)
    if not (s > 0).any():
        return polygon[:0]
    if (s >= 0).all():
        return polygon
    return np.array([x for x, score in _outline(polygon, s) if score >= 0])


def boundary(model: Linear, box: Box) -> Floats:
    """Return the ends (2, 2) of the line s = 0 in the box; (0, 2) if none.

    >>> boundary(Linear(np.array([1.0, 0.0]), -1.0), (0, 2, 0, 1)).tolist()
    [[1.0, 0.0], [1.0, 1.0]]
    """
    corners = rectangle(box)
    outline = _outline(corners, _plane_scores(model, corners))
    ends = [x for x, score in outline if score == 0]
    return np.array(ends) if len(ends) == 2 else corners[:0]


def regions(model: Linear, box: Box) -> list[Floats]:
    r"""Return each class's decision region within the box.

    Region k is :math:`\{x : s_k(x) \ge s_j(x) \text{ for all } j\}`, an
    intersection of half-planes. Classes with equal weights tie everywhere,
    and the first takes the region. A single score gives the regions of -1
    and +1.

    >>> strips = Linear(np.array([[-1.0, 0, 1], [0, 0, 0]]), [-2.0, 0, -2])
    >>> [area(region) for region in regions(strips, (-3, 3, 0, 1))]
    [1.0, 4.0, 1.0]
    """
    w, b = _columns(model)
    if w.shape[1] == 1:
        w, b = w * [0, 1], b * [0, 1]
    polygons = []
    for k in range(len(b)):
        region = rectangle(box)
        for j in range(len(b)):
            lead = Linear(w[:, k] - w[:, j], b[k] - b[j])
            if j < k or lead.w.any() or lead.b:
                region = clip(region, lead)
        polygons.append(region)
    return polygons


def cells(model: Linear, box: Box) -> list[Floats]:
    """Cut the box along the line s = 0 of each of the model's scores.

    No score changes sign inside a cell, so any rule that counts signs,
    such as a vote, is constant on it.

    >>> [area(cell) for cell in cells(Linear(np.eye(2)), (-1, 2, -1, 1))]
    [2.0, 2.0, 1.0, 1.0]
    """
    w, b = _columns(model)
    pieces = [rectangle(box)]
    for line in map(Linear, w.T, b):
        if line.w.any():
            sides = (line, Linear(-line.w, -line.b))
            halves = (clip(piece, side) for piece in pieces for side in sides)
            pieces = [half for half in halves if len(half)]
    return pieces


def _outline(polygon: Floats, s: Floats) -> list[tuple[Floats, float]]:
    """Walk round the polygon, adding a vertex where s changes sign."""
    walk = []
    for i in range(len(polygon)):
        j = (i + 1) % len(polygon)
        walk.append((polygon[i], s[i]))
        if min(s[i], s[j]) < 0 < max(s[i], s[j]):
            share = s[i] / (s[i] - s[j])
            walk.append((polygon[i] + share * (polygon[j] - polygon[i]), 0.0))
    return walk


def _plane_scores(model: Linear, polygon: Floats) -> Floats:
    if len(model.w) != 2:
        raise ValueError(
            tr(
                "Polygons need 2 features, but the model has {count}.",
                count=len(model.w),
            )
        )
    # A vertex on the line up to rounding counts as on it; otherwise three
    # lines through one point would leave slivers that differ by machine.
    s = model.decision_function(polygon)
    rounding = 1e-13 * (np.abs(polygon) @ np.abs(model.w) + abs(model.b))
    return np.where(np.abs(s) <= rounding.max(initial=0.0), 0.0, s)


def _columns(model: Linear) -> tuple[Floats, Floats]:
    w = np.reshape(model.w, (len(model.w), -1))
    return w, np.broadcast_to(model.b, w.shape[1])


def _norm(model: Linear) -> float:
    if np.ndim(model.w) != 1:
        raise ValueError(
            tr("A hyperplane needs one score, not one per class.")
        )
    if not np.any(model.w):
        raise ValueError(tr("w = 0 defines no hyperplane."))
    return float(np.linalg.norm(model.w))

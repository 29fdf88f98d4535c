"""Chapter 7's lab: a K-class discriminant, its boundaries and its regions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from linmod import datasets, geometry, palette
from linmod.arrays import Floats, Ints
from linmod.exercises.compare import close
from linmod.exercises.grading import Case, Exercise, Function
from linmod.exercises.views import NotPlanarError, Regions, Scatter, View
from linmod.language import tr, translatable
from linmod.linear import Linear
from linmod.plots.svg import Panel

MAX_CORNERS = 50


def highest_scoring(W: Floats, b: Floats, X: Floats) -> Ints:
    scores = X @ W + b
    return np.argmax(scores, axis=1)


def project_on_tie(
    W: Floats, b: Floats, k: int, j: int, X: Floats
) -> tuple[Floats, Floats]:
    normal = W[:, k] - W[:, j]
    length = np.linalg.norm(normal)
    r = (X @ normal + b[k] - b[j]) / length
    return r, X - np.outer(r, normal / length)


def cut_polygon(P: Floats, w: Floats, b: float) -> Floats:
    s = P @ w + b
    corners = []
    for i in range(len(P)):
        j = (i + 1) % len(P)
        if s[i] >= 0:
            corners.append(P[i])
        if s[i] * s[j] < 0:
            share = s[i] / (s[i] - s[j])
            corners.append(P[i] + share * (P[j] - P[i]))
    return np.reshape(corners, (-1, 2))


def decision_region(W: Floats, b: Floats, k: int, P: Floats) -> Floats:
    for j in range(len(b)):
        if j != k:
            P = cut_polygon(P, W[:, k] - W[:, j], b[k] - b[j])
    return P


def _corners(polygon: Any) -> Floats:
    """Return the corners (V, 2), less any that repeats the one before it."""
    P = np.asarray(polygon, float)
    if P.size == 0:
        return P.reshape(0, 2)
    if P.shape[1:] != (2,) or len(P) > MAX_CORNERS:
        raise ValueError("A polygon has a row of two numbers for each corner.")
    return P[~np.isclose(P, np.roll(P, 1, axis=0)).all(axis=1)]


def _same_polygon(got: Any, expected: Any) -> bool:
    """Compare two outlines, from any corner and in either direction."""
    P, Q = _corners(got), _corners(expected)
    return any(
        close(np.roll(outline, shift, axis=0), Q)
        for outline in (P, P[::-1])
        for shift in range(len(P) or 1)
    )


class _Pieces(View):
    """Polygons that were cut from the polygon ``whole``."""

    def __init__(self, whole: Floats, pieces: Sequence[Any]) -> None:
        self.whole, self.pieces = whole, [_corners(P) for P in pieces]
        self.steps = np.concatenate(self.pieces)[None]
        if len(pieces) > 1:
            names = (tr("class {k}", k=k) for k in range(len(pieces)))
            self.key = dict(zip(names, palette.CLASS_COLORS, strict=False))

    def panel(self, title: str, other: Self) -> Panel:
        low, high = self.whole.min() - 0.5, self.whole.max() + 0.5
        return Panel((low, high, low, high), title=title)

    def backdrop(self, panel: Panel) -> str:
        return panel.line([*self.whole, self.whole[0]], palette.MUTED, width=1)

    def marks(self, panel: Panel, t: int) -> str:
        return "".join(
            panel.polygon(P, color, 0.35) + panel.dots(P, palette.INK)
            for P, color in zip(
                self.pieces, palette.CLASS_COLORS, strict=False
            )
        )

    def ghost(self, panel: Panel, t: int) -> str:
        return "".join(
            panel.line([*P, *P[:1]], width=1, dashed=True) for P in self.pieces
        )

    def reading(self, t: int) -> str:
        areas = (f"{abs(geometry.area(P)):.3g}" for P in self.pieces)
        return tr("area: {areas}.", areas=", ".join(areas))


def _by_hand() -> tuple[Floats, Floats]:
    return np.array([[1.0, 0, -1], [0, 1, -1]]), np.array([0.0, 0, 3])


def _clumps(seed: int, K: int, d: int, n: int) -> tuple[Floats, ...]:
    """Return the rule "nearest centre", and points round the centres."""
    rng = np.random.default_rng(seed)
    turns = 2 * np.pi * np.arange(K) / K
    centres = rng.normal(0.6, 0.4, size=(K, d))
    centres[:, :2] += 2 * np.c_[np.cos(turns), np.sin(turns)]
    X, _ = datasets.gaussians(centres, n, covariance=0.5, seed=rng)
    return centres.T, -np.sum(centres**2, axis=1) / 2, X


def _score_cases(seed: int = 0) -> list[Case]:
    return [
        (*_by_hand(), np.array([[3.0, 1], [0, 0], [2, 2], [0, 3]])),
        _clumps(seed, K=5, d=4, n=6),
        _clumps(seed, K=4, d=2, n=15),
    ]


def _tie_cases(seed: int = 0) -> list[Case]:
    *deep, X_deep = _clumps(seed, K=5, d=4, n=2)
    *flat, X_flat = _clumps(seed, K=3, d=2, n=5)
    return [
        (*_by_hand(), 0, 2, np.array([[3.0, 2], [0, -2], [0, 3]])),
        (*deep, 3, 1, X_deep),
        (*flat, 0, 2, X_flat),
    ]


def _cut_cases(seed: int = 0) -> list[Case]:
    square, w = geometry.rectangle((0, 4, 0, 4)), np.array([1.0, 1.0])
    turns = np.radians(np.arange(0, 360, 60))
    hexagon = 3 * np.c_[np.cos(turns), np.sin(turns)]
    tilt = np.random.default_rng(seed).uniform(0.7, 1.3)
    return [
        (square, w, -1.0),
        (square, w, -4.0),
        (square, w, 1.0),
        (square, w, -9.0),
        (hexagon, np.array([tilt, 2.0]), 1.0),
    ]


def _region_cases(seed: int = 0) -> list[Case]:
    frame = geometry.rectangle((-4, 4, -4, 4))
    W, b, _ = _clumps(seed, K=4, d=2, n=1)
    # A class in the middle, and one with the same weights that never wins.
    W, b = np.c_[W, W.mean(axis=1), W.mean(axis=1)], np.r_[b, 0.0, -1.0]
    return [
        *((*_by_hand(), k, frame) for k in (0, 2)),
        *((W, b, k, frame) for k in (5, 1, 4)),
    ]


def _view_scores(predict: Function, W: Floats, b: Floats, X: Floats) -> View:
    y = highest_scoring(W, b, X)
    return Regions(X, y, lambda points: predict(W, b, points))


def _view_tie(
    project: Function, W: Floats, b: Floats, k: int, j: int, X: Floats
) -> list[View]:
    if len(W) != 2:
        raise NotPlanarError
    r, feet = project(W, b, k, j, X)
    y = np.where(project_on_tie(W, b, k, j, X)[0] > 0, k, j)
    tie = Linear(W[:, k] - W[:, j], b[k] - b[j])
    lines = [*np.stack([X, feet], 1), geometry.boundary(tie, (-9, 9, -9, 9))]
    return [
        Scatter(np.r_[X, feet], np.r_[y, y], "x₁", "x₂", lines=lines),
        Scatter(r, y, tr("signed distance")),
    ]


def _view_cut(cut: Function, P: Floats, w: Floats, b: float) -> View:
    return _Pieces(P, [cut(P, w, b)])


def _view_map(
    region: Function, W: Floats, b: Floats, _: int, P: Floats
) -> View:
    return _Pieces(P, [region(W, b, k, P) for k in range(len(b))])


def _moved_by(
    distance: Function, step: Function = lambda r, length: r / length
) -> Function:
    def project(W: Floats, b: Floats, k: int, j: int, X: Floats) -> Any:
        normal = W[:, k] - W[:, j]
        length = np.linalg.norm(normal)
        r = distance(X @ normal + b[k] - b[j], length)
        return r, X - np.outer(step(r, length), normal)

    return project


def _cutting(
    keeps: Function = lambda s: s >= 0,
    share: Function = lambda s, t: s / (s - t),
    closed: bool = True,
) -> Function:
    def cut(P: Floats, w: Floats, b: float) -> list[Floats]:
        corners = []
        for i, (u, v) in enumerate(zip(P, np.roll(P, -1, 0), strict=True)):
            s, t = u @ w + b, v @ w + b
            corners += [u] if keeps(s) else []
            if s * t < 0 and (closed or i < len(P) - 1):
                corners.append(u + share(s, t) * (v - u))
        return corners

    return cut


def _last_cut_alone(W: Floats, b: Floats, k: int, P: Floats) -> Floats:
    j = max(j for j in range(len(b)) if j != k)
    return cut_polygon(P, W[:, k] - W[:, j], b[k] - b[j])


_BIASES = translatable("Each class's score includes its bias b[k].")

EXERCISES = [
    Exercise(
        highest_scoring,
        _score_cases,
        {
            _BIASES: lambda W, b, X: highest_scoring(W, 0 * b, X),
            translatable(
                "That picks the best input for each class. Pick the best "
                "class for each input: axis=1."
            ): lambda W, b, X: np.argmax(X @ W + b, axis=0),
            translatable(
                "Those are the winning scores. Return the winning classes."
            ): lambda W, b, X: np.max(X @ W + b, axis=1),
            translatable(
                "When the highest scores are equal, the first class wins."
            ): lambda W, b, X: (
                len(b) - 1 - highest_scoring(W[:, ::-1], b[::-1], X)
            ),
        },
        view=_view_scores,
    ),
    Exercise(
        project_on_tie,
        _tie_cases,
        {
            _BIASES: lambda W, b, k, j, X: project_on_tie(W, 0 * b, k, j, X),
            translatable(
                "Your distances have the wrong sign: r is positive where "
                "class k is ahead of class j."
            ): lambda W, b, k, j, X: project_on_tie(W, b, j, k, X),
            translatable(
                "Keep the sign of the distance: points on the negative side "
                "must move along w, not against it."
            ): _moved_by(lambda lead, length: abs(lead) / length),
            translatable(
                "That is a lead in score. Divide each lead by the length of "
                "its boundary's normal to get a distance."
            ): _moved_by(lambda lead, length: lead),
            translatable(
                "The distances are right. Step back along the unit normal, "
                "not along the normal itself."
            ): _moved_by(np.divide, lambda r, length: r),
        },
        view=_view_tie,
    ),
    Exercise(
        cut_polygon,
        _cut_cases,
        {
            translatable(
                "Add a new corner wherever an edge crosses the line."
            ): lambda P, w, b: P[P @ w + b >= 0],
            translatable(
                "One edge is missing: the one from the last corner back to "
                "the first."
            ): _cutting(closed=False),
            translatable(
                "A corner with a score of exactly 0 stays in the polygon."
            ): _cutting(keeps=lambda s: s > 0),
            translatable(
                "The line need not cross an edge at its middle. Use the "
                "scores of the two ends to find the place."
            ): _cutting(share=lambda s, t: 0.5),
        },
        same=_same_polygon,
        view=_view_cut,
    ),
    Exercise(
        decision_region,
        _region_cases,
        {
            _BIASES: lambda W, b, k, P: decision_region(W, 0 * b, k, P),
            translatable(
                "A region ends where two scores are equal, not where the "
                "winning score is zero."
            ): lambda W, b, k, P: cut_polygon(P, W[:, k], b[k]),
            translatable(
                "Only your last cut counts. Make each cut in the piece that "
                "the cut before it left."
            ): _last_cut_alone,
            translatable(
                "Subtract the biases in the same order as the weights: "
                "b[k] - b[j]."
            ): lambda W, b, k, P: decision_region(W, -b, k, P),
            translatable(
                "That is where class k has the lowest score. Subtract the "
                "rival's score from that of class k."
            ): lambda W, b, k, P: decision_region(-W, -b, k, P),
        },
        same=_same_polygon,
        view=_view_map,
    ),
]

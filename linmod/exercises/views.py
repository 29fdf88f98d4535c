"""Ways to draw one function's work, for the labs to compare.

A view may raise any error on an answer of the wrong form: the learner's
panel then stays empty. It must draw NaN and huge numbers, which are worth
seeing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linmod import geometry, palette
from linmod.arrays import Floats
from linmod.language import tr
from linmod.linear import Linear
from linmod.plots.classes import class_styles
from linmod.plots.svg import Panel


class NotPlanarError(ValueError):
    """This case has other than two features, so another one is drawn."""


class View(ABC):
    """One side of a comparison. The solution's side sets the axes.

    Attributes
    ----------
    steps : array
        A row for each position of the slider; a still picture has one.
    key : mapping of str to str
        The legend: the colour of each name.
    """

    steps: Floats
    key: Mapping[str, str] = {}

    @abstractmethod
    def panel(self, title: str, other: Self) -> Panel:
        """Return the axes, with what room they can make for the other side."""

    @abstractmethod
    def marks(self, panel: Panel, t: int) -> str:
        """Draw step t."""

    @abstractmethod
    def reading(self, t: int) -> str:
        """Say in a line what step t shows."""

    def backdrop(self, panel: Panel) -> str:
        """Draw what lies under all steps, on both sides."""
        return ""

    def ghost(self, panel: Panel, t: int) -> str:
        """Outline the solution's step t over the learner's."""
        return ""


class _Plane(View):
    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        self.X, self.y = np.asarray(X, float), np.asarray(y)
        if self.X.shape != (len(self.y), 2):
            raise NotPlanarError
        self.key = _class_key(self.y)

    def panel(self, title: str, other: Self) -> Panel:
        return Panel(_square(self.X), title=title)


class Boundaries(_Plane):
    """A linear model on the points X (N, 2), step by step.

    ``path`` has a row of augmented weights for each step: (T, 3), or
    (T, 3, K) for K classes. The mistakes are ringed, or else the rows of X
    that ``ringed`` lists.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        path: ArrayLike,
        ringed: ArrayLike | None = None,
    ) -> None:
        super().__init__(X, y)
        self.steps = np.asarray(path, float)
        if self.steps.ndim > 3 or self.steps[0].shape[0] != 3:
            raise ValueError("Each step needs a bias and two weights.")
        self.ringed = ringed

    def backdrop(self, panel: Panel) -> str:
        return panel.points(self.X, self.y)

    def marks(self, panel: Panel, t: int) -> str:
        if not np.isfinite(self.steps[t]).all():
            return ""
        model = self._model(t)
        line = panel.boundary(model) if model.w.ndim == 1 else ""
        rings = panel.highlight(self.X[self._rings(t)], palette.MUTED)
        return panel.regions(model) + rings + line

    def ghost(self, panel: Panel, t: int) -> str:
        if self.steps.ndim == 2:
            return panel.boundary(self._model(t), width=1, dashed=True)
        # Dashes drawn twice along a shared edge would fill each other's gaps.
        edges = {
            tuple(sorted(map(tuple, edge.round(6))))
            for polygon in geometry.regions(self._model(t), panel.box)
            for edge in np.stack([polygon, np.roll(polygon, 1, axis=0)], 1)
        }
        return "".join(
            panel.line(edge, width=1, dashed=True) for edge in sorted(edges)
        )

    def reading(self, t: int) -> str:
        w, n = self.steps[t], len(self._rings(t))
        if self.ringed is not None:
            return tr("ringed points: {n}.", n=n)
        if not np.isfinite(w).all():
            return tr("the weights hold nan or inf.")
        if w.ndim == 2:
            return tr("mistakes (ringed): {n}.", n=n)
        return tr("w = ({w}), {n} wrong.", w=_numbers(w), n=n)

    def _model(self, t: int) -> Linear:
        # A power of two keeps huge weights finite, and a score of 0 exact.
        _, exponent = np.frexp(np.abs(self.steps[t]).max())
        return Linear.from_augmented(np.ldexp(self.steps[t], -exponent))

    def _rings(self, t: int) -> Any:
        if self.ringed is None:
            return np.flatnonzero(self._model(t).predict(self.X) != self.y)
        listed = np.ravel(self.ringed)
        if listed.dtype == bool:
            listed = np.flatnonzero(listed)
        return np.intersect1d(np.arange(len(self.X)), listed).astype(int)


class Regions(_Plane):
    """The class that any rule gives to each place round the points X (N, 2).

    ``predict`` takes points (M, 2) and returns M labels. Where a label is
    no class of y, -1 is left white and any other is grey.
    """

    CELLS = 68

    def __init__(
        self, X: ArrayLike, y: ArrayLike, predict: Callable[[Floats], Any]
    ) -> None:
        super().__init__(X, y)
        left, right, bottom, top = _square(self.X)
        middles = (np.arange(self.CELLS) + 0.5) / self.CELLS
        x1, x2 = np.meshgrid(
            left + middles * (right - left), top - middles * (top - bottom)
        )
        grid = np.c_[x1.ravel(), x2.ravel()]
        self.steps = np.asarray(predict(grid), float).reshape(1, *x1.shape)
        self.wrong = np.reshape(predict(self.X), self.y.shape) != self.y

    def marks(self, panel: Panel, t: int) -> str:
        labels = self.steps[0]
        tints = [
            panel.cells(labels == style.label, style.color)
            for style in class_styles(self.y)
        ]
        strange = ~np.isin(labels, [*self.y, -1])
        tints.append(panel.cells(strange, palette.CONTESTED_COLOR, 0.6))
        rings = panel.highlight(self.X[self.wrong], palette.MUTED)
        return "".join(tints) + panel.points(self.X, self.y) + rings

    def ghost(self, panel: Panel, t: int) -> str:
        labels = self.steps[0]
        across = np.diff(labels, axis=1, append=labels[:, -1:])
        down = np.diff(labels, axis=0, append=labels[-1:])
        return panel.cells((across != 0) | (down != 0), palette.INK, 0.35)

    def reading(self, t: int) -> str:
        return tr("mistakes (ringed): {n}.", n=self.wrong.sum())


class Curves(View):
    """Named curves over ``x``, which is 0, 1, 2, ... by default.

    With ``log``, the vertical axis is logarithmic.
    """

    def __init__(
        self,
        curves: Mapping[str, ArrayLike],
        xlabel: str,
        ylabel: str,
        *,
        x: ArrayLike | None = None,
        log: bool = False,
    ) -> None:
        self.values = np.array(list(curves.values()), float)
        _, length = self.values.shape
        self.x = np.arange(length) if x is None else np.asarray(x, float)
        with np.errstate(all="ignore"):
            self.heights = np.log10(self.values) if log else self.values
        self.steps, self.labels = self.values[None], (xlabel, ylabel)
        self.key = dict(zip(curves, palette.LINE_COLORS, strict=False))
        methods = {tr(k): color for k, color in palette.METHOD_COLORS.items()}
        if curves.keys() <= methods.keys():
            self.key = {name: methods[name] for name in curves}
        self.log = log

    def panel(self, title: str, other: Self) -> Panel:
        low, high = _span(_with_near(self.heights, other.heights))
        ticks = None
        if self.log:
            low, high = int(np.floor(low)), int(np.ceil(high))
            powers = range(low, high + 1, (high - low) // 6 + 1)
            ticks = {float(p): _numbers(10.0**p) for p in powers}
        box = (*_span(self.x, 0.03), low, high)
        return Panel(box, *self.labels, title, equal=False, yticks=ticks)

    def marks(self, panel: Panel, t: int) -> str:
        return "".join(
            self._curve(panel, heights, color, width=2.5)
            for heights, color in zip(
                self.heights, self.key.values(), strict=True
            )
        )

    def ghost(self, panel: Panel, t: int) -> str:
        return "".join(
            self._curve(panel, heights, palette.INK, width=1, dashed=True)
            for heights in self.heights
        )

    def reading(self, t: int) -> str:
        ends = (f"{_numbers(v[0])} → {_numbers(v[-1])}" for v in self.values)
        return tr("from first to last, {ends}.", ends="; ".join(ends))

    def _curve(
        self, panel: Panel, heights: Floats, color: str, **look: Any
    ) -> str:
        vertices = np.c_[self.x, heights][self.x <= panel.box[1]]
        kept = np.linspace(0, len(vertices) - 1, 2 * panel.width).astype(int)
        return panel.line(vertices[kept], color, **look)


class Scatter(View):
    """Points that the function computed, marked by their classes y.

    Z is (N, 2), or (N,) for a projection on a line, where each class gets
    a row. ``lines`` are drawn on top: the vertices (V, 2) of each.
    """

    def __init__(
        self,
        Z: ArrayLike,
        y: ArrayLike,
        xlabel: str = "z₁",
        ylabel: str = "z₂",
        *,
        lines: Sequence[ArrayLike] = (),
    ) -> None:
        Z, self.y = np.asarray(Z, float), np.asarray(y)
        self.on_a_line = Z.ndim == 1
        if self.on_a_line:
            rows = np.unique(self.y, return_inverse=True)[1]
            Z = np.c_[Z, rows + np.arange(len(Z)) * 0.618 % 1 * 0.6]
        if Z.shape != (len(self.y), 2):
            raise NotPlanarError
        self.Z, self.steps, self.lines = Z, Z[None], lines
        self.labels, self.key = (xlabel, ylabel), _class_key(self.y)

    def panel(self, title: str, other: Self) -> Panel:
        spans = [
            _span(_with_near(*z), 0)
            for z in zip(self.Z.T, other.Z.T, strict=True)
        ]
        if not self.on_a_line:
            return Panel(_square(np.transpose(spans)), *self.labels, title)
        box = (*_span(spans[0]), *_span(self.Z[:, 1]))
        return Panel(box, self.labels[0], "", title, equal=False, yticks={})

    def marks(self, panel: Panel, t: int) -> str:
        lines = "".join(panel.line(line) for line in self.lines)
        return panel.points(self.Z, self.y) + lines

    def ghost(self, panel: Panel, t: int) -> str:
        return "".join(
            panel.line(line, width=1, dashed=True) for line in self.lines
        )

    def reading(self, t: int) -> str:
        shown = self.Z[:, : 1 if self.on_a_line else 2]
        spans = (f"[{_numbers([z.min(), z.max()])}]" for z in shown.T)
        return tr("the points lie in {box}.", box=" × ".join(spans))


def _class_key(y: ArrayLike) -> dict[str, str]:
    return {style.name: style.color for style in class_styles(y)}


def _numbers(values: ArrayLike) -> str:
    return ", ".join(f"{v:z.3g}" for v in np.ravel(values)).replace("-", "−")


def _span(values: ArrayLike, room: float = 0.1) -> tuple[float, float]:
    finite = np.extract(np.isfinite(values), values)
    low, high = float(finite.min()), float(finite.max())
    margin = room * (high - low) or 0.5
    return low - margin, high + margin


def _with_near(values: Floats, others: Floats) -> Floats:
    """Add the other values, held near enough to leave the first legible."""
    return np.append(values, others.clip(*_span(values, 3)))


def _square(X: Floats) -> geometry.Box:
    x1, x2 = (X.min(axis=0) + X.max(axis=0)) / 2
    half = 0.65 * np.ptp(X, axis=0).max() or 1.0
    return x1 - half, x1 + half, x2 - half, x2 + half

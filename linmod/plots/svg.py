"""A pair of axes that draws marks as compact SVG, for explorers."""

from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linmod import geometry, palette
from linmod.linear import Linear
from linmod.plots.classes import class_styles, classes_of

_LEFT, _TOP, _RIGHT, _BOTTOM = 54, 28, 14, 44
_SHAPES = (
    "m-3.5 0a3.5 3.5 0 107 0a3.5 3.5 0 10-7 0",
    "m0-4.5l4.3 8h-8.6z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
    "m0 4.5l4.3-8h-8.6z",
)


@dataclass(frozen=True)
class Panel:
    """Axes over ``box``. Each method returns a mark, as SVG text.

    Labels are plain text: write ``x₁`` and ``η``, not TeX. With ``equal``,
    the height follows from the box, so that angles are true. Ticks map a
    position to its text, and are chosen for you by default.

    >>> panel = Panel((0, 1, 0, 1))
    >>> panel.line([[0, 0], [1, 1]])[:23]
    '<path d="M0 272 272 0" '
    """

    box: geometry.Box
    xlabel: str = "x₁"
    ylabel: str = "x₂"
    title: str = ""
    equal: bool = True
    xticks: dict[float, str] | None = None
    yticks: dict[float, str] | None = None
    width: int = 272

    @property
    def height(self) -> int:
        left, right, bottom, top = self.box
        aspect = (top - bottom) / (right - left) if self.equal else 1
        return round(self.width * aspect)

    def line(
        self,
        vertices: ArrayLike,
        color: str = palette.INK,
        *,
        width: float = 2,
        dashed: bool = False,
    ) -> str:
        """Join the vertices (V, 2)."""
        dashes = ' stroke-dasharray="5 4"' if dashed else ""
        return (
            f'<path d="{self._outline(vertices)}" fill="none" '
            f'stroke="{color}" stroke-width="{width}"{dashes}/>'
        )

    def polygon(
        self, vertices: ArrayLike, color: str, opacity: float = 0.16
    ) -> str:
        """Fill the polygon (V, 2)."""
        outline = self._outline(vertices)
        return f'<path d="{outline}" fill="{color}" opacity="{opacity}"/>'

    def cells(self, mask: ArrayLike, color: str, opacity: float = 0.16) -> str:
        """Tint the true cells of a grid over the box, whose top row is 0."""
        rows, columns = np.shape(mask)
        edges = np.diff(np.asarray(mask, int), prepend=0, append=0)
        runs = zip(
            np.argwhere(edges > 0), np.nonzero(edges < 0)[1], strict=True
        )
        outline = "".join(f"M{x} {y}H{end}v1H{x}" for (y, x), end in runs)
        scale = f"scale({self.width / columns:g} {self.height / rows:g})"
        look = f'fill="{color}" opacity="{opacity}" transform="{scale}"'
        return f'<path d="{outline}" {look}/>'

    def dots(self, X: ArrayLike, color: str, shape: int = 0) -> str:
        """Mark the points X (N, 2) in one colour."""
        marker = _SHAPES[shape % len(_SHAPES)]
        outline = "".join(f"M{x} {y}{marker}" for x, y in self._pixels(X))
        look = f'fill="{color}" stroke="#fff" stroke-width=".5"'
        return f'<path d="{outline}" {look}/>'

    def points(self, X: ArrayLike, y: ArrayLike) -> str:
        """Mark the points X (N, 2) as their classes are in figures."""
        X, y = np.asarray(X), np.asarray(y)
        return "".join(
            self.dots(X[y == style.label], style.color, style.index)
            for style in class_styles(y)
        )

    def highlight(self, X: ArrayLike, color: str = palette.INK) -> str:
        """Ring one point (2,) or several (N, 2)."""
        ring = "m-8 0a8 8 0 1016 0a8 8 0 10-16 0"
        outline = "".join(f"M{x} {y}{ring}" for x, y in self._pixels(X))
        look = f'fill="none" stroke="{color}" stroke-width="1.5"'
        return f'<path d="{outline}" {look}/>'

    def boundary(
        self, model: Linear, color: str = palette.INK, **look: Any
    ) -> str:
        """Draw the line s = 0 of one score."""
        return self.line(geometry.boundary(model, self.box), color, **look)

    def regions(self, model: Linear) -> str:
        """Tint each class's decision region."""
        polygons = geometry.regions(model, self.box)
        styles = class_styles(classes_of(model))
        return "".join(
            self.polygon(polygon, style.color)
            for polygon, style in zip(polygons, styles, strict=True)
        )

    def arrow(
        self, start: ArrayLike, end: ArrayLike, color: str = palette.INK
    ) -> str:
        """Draw a vector from ``start`` to ``end``."""
        (x0, y0), (x1, y1) = self._pixels(np.array([start, end]))
        turn = round(np.degrees(np.arctan2(y1 - y0, x1 - x0)))
        return self.line(np.array([start, end]), color) + (
            f'<path d="M2 0l-10 4v-8z" fill="{color}" '
            f'transform="translate({x1} {y1})rotate({turn})"/>'
        )

    def text(
        self,
        at: ArrayLike,
        text: str,
        color: str = palette.INK,
        anchor: str = "middle",
    ) -> str:
        """Write text whose ``"start"``, ``"middle"`` or ``"end"`` is at."""
        ((x, y),) = self._pixels(at)
        return _text(x, y, text, f' fill="{color}" text-anchor="{anchor}"')

    def render(self, marks: str) -> str:
        """Return a whole picture: the axes round these marks."""
        w, h = self.width, self.height
        left, right, bottom, top = self.box
        labels = [
            _text(w // 2, -14, self.title),
            _text(w // 2, h + 33, self.xlabel),
            _text(-h // 2, -44, self.ylabel, ' transform="rotate(-90)"'),
        ]
        for value, text in _ticks(self.xticks, left, right).items():
            ((x, _),) = self._pixels([value, bottom])
            labels.append(_text(x, h + 13, text, ' font-size="12"'))
        for value, text in _ticks(self.yticks, bottom, top).items():
            ((_, y),) = self._pixels([left, value])
            look = ' font-size="12" text-anchor="end"'
            labels.append(_text(-5, y, text, look))
        view = f"{-_LEFT} {-_TOP} {_LEFT + w + _RIGHT} {_TOP + h + _BOTTOM}"
        size = f'width="{w}" height="{h}"'
        return (
            f'<svg viewBox="{view}" aria-hidden="true" font-size="14" '
            f'text-anchor="middle" fill="{palette.INK}">{"".join(labels)}'
            f"<svg {size}>{marks}</svg>"
            f'<rect {size} fill="none" stroke="{palette.MUTED}"/></svg>'
        )

    def _pixels(self, X: ArrayLike) -> list[list[int]]:
        left, right, bottom, top = self.box
        share = (np.reshape(X, (-1, 2)) - [left, top]) / [
            right - left,
            bottom - top,
        ]
        # The nudge keeps exact halves from rounding by machine.
        pixels = np.rint(share * [self.width, self.height] + 1e-4)
        pixels = pixels[~np.isnan(pixels).any(axis=1)]
        return pixels.clip(-1e5, 1e5).astype(int).tolist()

    def _outline(self, vertices: ArrayLike) -> str:
        pixels = self._pixels(vertices)
        kept = [f"{x} {y}" for (x, y), _ in groupby(pixels)]
        return f"M{' '.join(kept)}" if kept else ""


def _ticks(
    given: dict[float, str] | None, low: float, high: float
) -> dict[float, str]:
    if given is not None:
        return given
    least = (high - low) / 5
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
    step = steps[steps >= least][0]
    values = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    return {
        value: f"{value:zg}".replace("-", "−")
        for value in np.round(values, 10)
        if low <= value <= high
    }


def _text(x: int, y: int, text: str, look: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}"{look}>{escape(text)}</text>'

"""Store a figure with a palette of 256 colours, at a third of its size."""

from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from linmod import palette

SIZE = 256
_EXACT = [
    ImageColor.getcolor(color, "RGBA")
    for color in ("white", *palette.CLASS_COLORS, *palette.LINE_COLORS)
]


def compact(png: str) -> str:
    """Return a base64 PNG image with a palette; one that has it, as it is."""
    image = Image.open(BytesIO(b64decode(png)))
    if image.mode == "P":
        return png
    pixels = np.asarray(image.convert("RGBA")).view("<u4")[..., 0]
    packed, places, counts = np.unique(
        pixels, return_inverse=True, return_counts=True
    )
    colors = packed.view(np.uint8).reshape(-1, 4)
    chosen, nearest = _choose(colors.astype(int), counts)
    indexed = Image.fromarray(nearest[places])
    indexed.putpalette(colors[chosen].tobytes(), "RGBA")
    file = BytesIO()
    indexed.save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()


def _choose(
    colors: NDArray[np.int_], counts: NDArray[np.int_]
) -> tuple[list[int], NDArray[np.uint8]]:
    """Return the palette's rows of ``colors``, and each row's entry in it.

    Pillow's quantizers average colours, which turns white grey. This takes
    the figure's own: first the book's, then always the one worst served.
    """
    exact = np.flatnonzero((colors[:, None] == _EXACT).all(-1).any(-1))
    # The root lets a thin line compete with a wide tint.
    weights = np.sqrt(counts)
    errors = np.full(len(colors), np.inf)
    nearest = np.zeros(len(colors), np.uint8)
    chosen: list[int] = []
    for n in range(min(SIZE, len(colors))):
        row = exact[n] if n < len(exact) else np.argmax(weights * errors)
        distances = np.sum((colors - colors[row]) ** 2, axis=1)
        nearest[distances < errors] = n
        errors = np.minimum(errors, distances)
        chosen.append(int(row))
    return chosen, nearest

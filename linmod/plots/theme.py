"""The look that all figures share."""

import locale
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager, get_font
from noto_cjk_sans_otc import FONT_PATH

from linmod.language import set_language
from linmod.palette import FAINT, INK, LINE_COLORS, MUTED

WIDTH = 6.6
FONT = "Noto Sans CJK SC"
THEME: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=LINE_COLORS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.figsize": (WIDTH, 3.6),
    # The font has Latin letters too, and no bold face.
    "font.family": [FONT, "DejaVu Sans"],
    "font.size": 12,
    "grid.color": FAINT,
    "legend.columnspacing": 1.3,
    "legend.fontsize": 11.5,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 2.0,
    # The hairlines of Computer Modern vanish when a browser shrinks a figure.
    "mathtext.fontset": "stix",
    "text.color": INK,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "xtick.labelsize": 10.5,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
    "ytick.labelsize": 10.5,
}


def setup(language: str = "en") -> None:
    """Apply the theme, and label in ``"en"`` or ``"zh"``.

    >>> setup("en")
    >>> plt.rcParams["font.family"][0]
    'Noto Sans CJK SC'
    """
    set_language(language)
    _add_font()
    _ignore_the_locale()
    if "inline" in plt.get_backend():
        inline = import_module("matplotlib_inline.backend_inline")
        inline.set_matplotlib_formats("retina")
    plt.rcParams.update(THEME)


def figure(
    columns: int = 1, rows: int = 1, *, height: float = 3.5, **options: Any
) -> Any:
    """Start a figure as wide as the page; return its axes, or a flat array.

    ``height`` is that of one row, in inches; the other options go to
    ``matplotlib.pyplot.subplots``.

    >>> left, right = figure(2)
    """
    size = (WIDTH, height * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, **options)
    return axes if rows * columns == 1 else axes.ravel()


def legend(*axes: Axes, columns: int = 4) -> None:
    """Put one legend for the given axes under their figure, clear of data.

    >>> ax = figure()
    >>> _ = ax.plot([0, 1], label="$x$")
    >>> legend(ax)
    """
    axes = axes or tuple(plt.gcf().axes)
    entries: dict[str, Any] = {}
    for ax in axes:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    axes[0].figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns
    )


def verbatim(label: object) -> str:
    r"""Escape a label from someone's data so that it is drawn as typed.

    >>> verbatim("$5-$10")
    '\\$5-\\$10'
    """
    text = str(label).replace("$", r"\$")
    # Legends drop labels that start with an underscore.
    return f" {text}" if text.startswith("_") else text


@cache
def _add_font() -> None:
    whole = matplotlib.__version_info__ >= (3, 11)
    fontManager.addfont(str(FONT_PATH if whole else _chinese_face()))


def _chinese_face() -> Path:
    """Save the face alone, for a matplotlib that would read the Japanese."""
    from fontTools.ttLib import TTCollection

    saved = Path(matplotlib.get_cachedir(), "linmod-chinese.otf")
    if not saved.exists():
        # Another kernel must never find half a file.
        unfinished = saved.with_suffix(f".{os.getpid()}")
        with TTCollection(FONT_PATH, lazy=True) as faces:
            named = {face["name"].getDebugName(1): face for face in faces}
            named[FONT].save(unfinished)
        unfinished.replace(saved)
    return saved


def _ignore_the_locale() -> None:
    # The font has taller digits for these languages, and matplotlib's shaper
    # keeps the language of the locale in which it first ran. The setting
    # text.language would not reach measurements, or text of several lines.
    system = locale.setlocale(locale.LC_CTYPE)
    if system.startswith(("ja", "ko", "zh")):
        font = get_font(fontManager.findfont(FONT))
        locale.setlocale(locale.LC_CTYPE, "C")
        font.set_text("0")
        locale.setlocale(locale.LC_CTYPE, system)

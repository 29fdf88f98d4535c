"""A slider over frames that were drawn in advance.

The page only shows one frame and hides the rest, so every number and line
in an explorer comes from the library, and it needs no kernel.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from string import Template

from linmod.language import tr
from linmod.plots.svg import Panel

_HIDDEN = ' style="display:none"'


@dataclass(frozen=True)
class Frame:
    """The marks of each panel at one position, and a line about them."""

    marks: Sequence[str]
    caption: str


@dataclass(frozen=True, repr=False)
class Explorer:
    """Panels whose marks change as the reader moves a slider.

    Attributes
    ----------
    label : str
        What the slider changes.
    panels : sequence of (Panel, str)
        Each panel, with the marks that all frames share.
    frames : sequence of Frame
        A single frame is a still picture, with no slider.
    start : int
        The frame shown first, and in print.
    key : mapping of str to str
        A legend: the colour of each name.

    Examples
    --------
    >>> panel = Panel((0, 1, 0, 1))
    >>> frames = [Frame([panel.highlight([t, t])], f"{t}") for t in (0, 1)]
    >>> Explorer("t", [(panel, "")], frames)
    <Explorer of 2 frames>
    """

    label: str
    panels: Sequence[tuple[Panel, str]]
    frames: Sequence[Frame]
    start: int = 0
    key: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Explorer of {len(self.frames)} frames>"

    def _repr_html_(self) -> str:
        pictures = (
            panel.render(
                shared
                + self._alternatives("g", [f.marks[i] for f in self.frames])
            )
            for i, (panel, shared) in enumerate(self.panels)
        )
        captions = [
            escape(frame.caption).replace("\n", "<br>")
            for frame in self.frames
        ]
        key = (
            f'<span><i style="background:{color}"></i>{escape(name)}</span>'
            for name, color in self.key.items()
        )
        template = files(__package__) / "explorer.html"
        return Template(template.read_text("utf-8")).substitute(
            pictures="\n".join(pictures),
            key="".join(key),
            captions=self._alternatives("span", captions),
            label=escape(self.label),
            last=len(self.frames) - 1,
            start=self.start,
            still=_HIDDEN * (len(self.frames) == 1),
            back=tr("Previous"),
            forward=tr("Next"),
        )

    def _alternatives(self, tag: str, contents: list[str]) -> str:
        return "\n".join(
            f'<{tag} data-frame="{t}"{_HIDDEN * (t != self.start)}>'
            f"{content}</{tag}>"
            for t, content in enumerate(contents)
        )

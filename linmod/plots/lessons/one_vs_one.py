"""Chapter 6: duels, and a point that travels through the tournament."""

import numpy as np

from linmod import palette, plots
from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.linear import Linear
from linmod.multiclass import CONTESTED, Tournament, pairs
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.lessons.one_vs_all import verdict_marks
from linmod.plots.svg import Panel
from linmod.plots.tables import rounded

BOX = (-4.5, 4.5, -4.5, 4.5)
_SEATS = np.array([[0.0, 0.62], [-0.66, -0.56], [0.66, -0.56]])


def rest_and_duel(
    line: Linear, X: Floats, y: Ints, pair: tuple[int, int]
) -> None:
    """Set a class against the rest, then against one rival, with a line."""
    own, rival = (y == k for k in pair)
    left, right = plots.figure(2, height=3.5, sharex=True, sharey=True)
    left.scatter(*X[~own].T, s=9, color=palette.MUTED, alpha=0.7, lw=0)
    plots.points(X[own], y[own], left, size=18)
    plots.points(X[own | rival], y[own | rival], right, size=18)
    plots.boundary(line, right)
    left.set_title(tr("class {k} against the rest", k=pair[0]))
    title = tr("class {k} against class {l}", k=pair[0], l=pair[1])
    right.set(title=title, ylabel="")


def tie_and_rule(tournament: Tournament, X: Floats, y: Ints) -> None:
    """Draw the regions of the bare vote, then with its ties broken."""
    left, right = plots.figure(2, height=3.9, sharey=True)
    plots.points(X, y, left, box=BOX, size=16)
    plots.ambiguous_regions(
        tournament.duels, tournament.hard_predict, left, votes=True
    )
    left.set_title(tr("votes alone"))
    title = tr("votes, then summed scores")
    plots.decision(tournament, X, y, right, box=BOX, size=16, title=title)
    right.set_ylabel("")
    plots.legend()


def journey_explorer(
    tournament: Tournament, X: Floats, y: Ints, stops: Floats
) -> Explorer:
    """Move a point along the stops, beside the three duels' results."""
    steps = np.linspace(0, len(stops) - 1, 12 * (len(stops) - 1) + 1)
    route = np.transpose(
        [np.interp(steps, range(len(stops)), part) for part in stops.T]
    )
    plane = Panel(BOX)
    board = Panel(
        (-1, 1, -1, 1),
        "",
        "",
        tr("arrows run from winner to loser"),
        xticks={},
        yticks={},
    )
    ground = verdict_marks(plane, tournament.duels, tournament.hard_predict)
    ground += plane.points(X, y) + plane.line(stops, width=1, dashed=True)
    tied = tournament.hard_predict(route) == CONTESTED
    frames = []
    for x, is_tied in zip(route, tied, strict=True):
        text = (
            tr("Votes {votes}: a tie. The summed scores choose class {k}.")
            if is_tied
            else tr("Votes {votes}: class {k} wins both its duels.")
        )
        caption = text.format(
            votes=rounded(tournament.votes(x)), k=tournament.predict(x)
        )
        traveller = plane.dots(x, palette.INK) + plane.highlight(x)
        frames.append(
            Frame([traveller, _results(board, tournament, x)], caption)
        )
    return Explorer(
        tr("position on the route"),
        [(plane, ground), (board, "")],
        frames,
        start=int(np.median(np.flatnonzero(tied))) if tied.any() else 0,
        key={tr("class {k}", k=k): palette.CLASS_COLORS[k] for k in range(3)},
    )


def _results(board: Panel, tournament: Tournament, x: Floats) -> str:
    marks = ""
    scores = tournament.duels.decision_function(x)
    for pair, score in zip(pairs(3), scores, strict=True):
        winner, loser = pair[::-1] if score > 0 else pair
        start, end = _SEATS[[winner, loser]]
        gap, color = 0.2 * (end - start), palette.CLASS_COLORS[winner]
        marks += board.arrow(start + gap, end - gap, color)
        outside = 0.75 * (start + end) - 0.5 * _SEATS.mean(axis=0)
        marks += board.text(outside, rounded(abs(score), 2), color)
    for k, votes in enumerate(tournament.votes(x)):
        color, above = palette.CLASS_COLORS[k], np.array([0, 0.14])
        marks += board.text(_SEATS[k], tr("class {k}", k=k), color)
        place = _SEATS[k] + (above if k == 0 else -above)
        marks += board.text(place, tr("votes: {n}", n=votes))
    return marks

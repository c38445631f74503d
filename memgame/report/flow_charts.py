"""The paper's Figures 2 and 3, redrawn from its text."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import schemdraw
from matplotlib.axes import Axes
from schemdraw import flow

from memgame import _checks, _display
from memgame.memory import READINGS
from memgame.report import lettering, style

__all__ = ["plot_imperfect_algorithm", "plot_perfect_algorithm"]

Point = tuple[float, float]
_FILLS = {"question": "#DCEBF5", "flip": "#F2F2F2", "chance": "#FCEBC8"}
_GREY_FILLS = {"question": "#FFFFFF", "flip": "#F2F2F2", "chance": "#C8C8C8"}
_WORDS = [
    {"target": "Is a pair known?", "recall": "Flip a card\nof that pair", "name": "First flip"},
    {"target": "Has its partner\nbeen seen?", "recall": "Flip the\npartner", "name": "Second flip"},
]


@dataclass(frozen=True)
class _Layout:
    """Lengths are in the chart's own units, with its stem at x = 0."""

    width: float
    height: float
    side: float  # The x of the steps beside the stem.
    back: float  # The x of the way back to the top.
    heading: float  # The x at which "First flip" begins.
    narrow: bool = False

    @property
    def inches_a_unit(self) -> float:
        return style.COLUMN_WIDTH / self.width if self.narrow else 0.47


_PERFECT = _Layout(15.5, 19, side=5, back=7.6, heading=-6.6)
_IMPERFECT = _Layout(20.5, 30, side=6, back=9.2, heading=-8.3)
_NARROW_PERFECT = _Layout(12.6, 18.4, side=4.3, back=6.3, heading=-5.9, narrow=True)
_NARROW_IMPERFECT = replace(_NARROW_PERFECT, height=30.4, side=3.7)


class _Chart:
    """Boxes at given centres, joined by arrows through given corners."""

    def __init__(self, wide: _Layout, narrow: _Layout, ax: Axes | None) -> None:
        if ax is None:
            self.layout = narrow if style.in_column() else wide
            size = (self.layout.inches_a_unit * self.layout.width, self.layout.inches_a_unit * self.layout.height)
            _, self.panel = plt.subplots(figsize=size, layout="constrained")
            zoom = 1.0
        else:
            self.panel = _display.axes(ax)
            self.layout = max(wide, narrow, key=lambda layout: self._zoom(layout) * (7 if layout.narrow else 9))
            zoom = min(self._zoom(self.layout), 1.3)
        self.size = zoom * (style.SMALL_TEXT if self.layout.narrow else 9)
        self.fills = _GREY_FILLS if style.in_greyscale() else _FILLS
        line_width = 0.7 if self.layout.narrow else 1.1
        self.drawing = schemdraw.Drawing(canvas=self.panel, show=False, fontsize=9, lw=line_width, font="DejaVu Sans")

    def _zoom(self, layout: _Layout) -> float:
        """The share of its natural size at which a layout fits the axes."""
        across = lettering.width_of(self.panel) / layout.width
        down = lettering.height_of(self.panel) / layout.height
        return min(across, down) / layout.inches_a_unit

    def box(self, centre: Point, text: str, mark: str = "", width: float = 3.2) -> Any:
        shape = flow.Box(w=width, h=1.2).fill(self.fills["flip"])
        return self._place(shape, centre, text, mark, (width / 2 - 0.3, 0.85))

    def question(self, centre: Point, text: str, mark: str = "", kind: str = "question") -> Any:
        width, height = 4.6, 2.0
        if self.layout.narrow:
            width, height = (5.2 if kind == "chance" and centre[0] == 0 else 4.3), 2.1
        shape = flow.Decision(w=width, h=height).fill(self.fills[kind])
        return self._place(shape, centre, text, mark, (1.7, 0.9) if self.layout.narrow else (1.5, 0.8))

    def end(self, centre: Point, text: str, width: float = 3.2) -> Any:
        return self._place(flow.Start(w=width, h=1), centre, text, "", (0, 0))

    def start(self) -> None:
        self.arrow(self.end((0, 1.6), "Shuffle and deal", 3.8 if self.layout.narrow else 3.2).S, (0, 0))

    def heading(self, y: float, text: str) -> None:
        self.panel.text(self.layout.heading, y, text, weight="bold", size=self.size + 1)

    def _place(self, shape: Any, centre: Point, text: str, mark: str, mark_offset: Point) -> Any:
        x, y = centre
        across, up = mark_offset
        self.panel.text(x, y, text, ha="center", va="center", size=self.size, zorder=5)
        look: dict[str, Any] = {"color": style.ink(style.RED), "weight": "bold", "size": self.size + 1}
        self.panel.text(x + across, y + up, mark, ha="center", va="center", **look)
        return self.drawing.add(shape.theta(0).at((x, y)).anchor("center"))

    def arrow(self, *points: Point, label: str = "", head: bool = True) -> None:
        *earlier, (last_corner, tip) = pairwise(points)
        for start, stop in earlier:
            self.drawing.add(flow.Line().at(start).to(stop))
        last_line = flow.Arrow() if head else flow.Line()
        self.drawing.add(last_line.at(last_corner).to(tip))

        (x, y), (next_x, _) = points[:2]
        goes_down = abs(next_x - x) < 0.01
        beside = (x + (0.55 if self.layout.narrow else 0.42), y - 0.15)
        above = (x + math.copysign(0.3, next_x - x), y + (0.32 if self.layout.narrow else 0.25))
        size = self.size if self.layout.narrow else self.size - 1
        self.panel.text(*(beside if goes_down else above), label, ha="center", va="center", size=size)

    def finish(self) -> Axes:
        self.drawing.draw(show=False)
        self.panel.set(aspect="equal")
        self.panel.autoscale()
        self.panel.margins(0.003 if self.layout.narrow else 0.02)
        self.panel.set_axis_off()
        return self.panel


def _end_of_move(chart: _Chart, top: float) -> None:
    """Match or turn back, then stop or go round again."""
    side, side_width = (4.4, 2.5) if chart.layout.narrow else (chart.layout.side, 3.2)
    back = chart.layout.back
    match = chart.question((0, top - 1), "Do the two\ncards match?")
    turn = chart.box((side, top - 1), "Turn both\nback over", width=side_width)
    remove = chart.box((0, top - 3.3), "Remove both")
    left = chart.question((0, top - 5.5), "Any cards left?")
    stop = chart.end((-side, top - 5.5), "Stop", side_width)
    chart.arrow(match.E, turn.W, label="no")
    chart.arrow(match.S, remove.N, label="yes")
    chart.arrow(remove.S, left.N)
    chart.arrow(left.W, stop.E, label="no")
    chart.arrow(turn.E, (back, top - 1))
    chart.arrow(left.E, (back, top - 5.5), (back, 0.6), (0, 0.6), label="yes")


def plot_perfect_algorithm(ax: Axes | None = None) -> Axes:
    """Draw the paper's Figure 2: the best play with perfect memory.

    Args:
        ax: the axes to draw on; by default, those of a new figure. The words are sized to fit them.

    Returns:
        The axes.

    >>> import matplotlib.pyplot as plt
    >>> ax = plot_perfect_algorithm()
    >>> plt.close()
    """
    chart = _Chart(_PERFECT, _NARROW_PERFECT, ax)
    side = chart.layout.side
    chart.start()
    for flip, words in enumerate(_WORDS):
        top = -4.6 * flip
        recall, explore = f"M{2 * flip + 1}", f"M{2 * flip + 2}"
        target = chart.question((0, top - 1), words["target"], recall)
        known = chart.box((-side, top - 2.6), words["recall"], recall)
        new = chart.box((side, top - 2.6), "Flip an\nunseen card", explore)
        chart.arrow(target.W, (-side, top - 1), known.N, label="yes")
        chart.arrow(target.E, (side, top - 1), new.N, label="no")
        chart.arrow(known.S, (-side, top - 3.8), (side, top - 3.8), new.S, head=False)
        chart.arrow((0, top - 3.8), (0, top - 4.6))
        chart.heading(top - 0.3, words["name"])
    _end_of_move(chart, top=-9.2)
    return chart.finish()


def plot_imperfect_algorithm(lapse: str = "guess", ax: Axes | None = None) -> Axes:
    """Draw the paper's Figure 3: the play of Figure 2 when each step may lapse.

    Args:
        lapse: the reading of a lapse, as in `Memory`: "guess", "random" or "explore".
        ax: the axes to draw on; by default, those of a new figure. The words are sized to fit them.

    Returns:
        The axes.

    >>> import matplotlib.pyplot as plt
    >>> ax = plot_imperfect_algorithm("explore")
    >>> plt.close()
    """
    lapse = _checks.one_of("lapse", lapse, READINGS)
    chart = _Chart(_IMPERFECT, _NARROW_IMPERFECT, ax)
    side = chart.layout.side
    chart.start()
    for flip, words in enumerate(_WORDS):
        top = -10.6 * flip
        recall, explore = 2 * flip + 1, 2 * flip + 2
        holds = chart.question((0, top - 1), f"Memory holds?\n(chance m{recall})", f"M{recall}", "chance")
        target = chart.question((-side, top - 3.3), words["target"])
        fresh = chart.question((0, top - 5.8), f"Holds (m{explore}), and\na card is unseen?", f"M{explore}", "chance")
        known = chart.box((-side, top - 8.5), words["recall"])
        new = chart.box((0, top - 8.5), "Flip an\nunseen card")
        at_random = chart.box((side, top - 8.5), "Flip a\nrandom card")
        chart.arrow(holds.W, (-side, top - 1), target.N, label="yes")
        chart.arrow(target.S, known.N, label="yes")
        chart.arrow(target.E, (0, top - 3.3), fresh.N, label="no")
        chart.arrow(fresh.S, new.N, label="yes")
        chart.arrow(fresh.E, (side, top - 5.8), at_random.N, label="no")
        if lapse == "explore":
            chart.arrow(holds.S, (0, top - 3.3), label="no", head=False)
        else:
            if lapse == "guess":
                slip = chart.question((side, top - 3.3), "A fair coin:\nheads?", kind="chance")
            else:
                slip = chart.question((side, top - 3.3), words["target"])
            chart.arrow(holds.E, (side, top - 1), slip.N, label="no")
            chart.arrow(slip.W, (0, top - 3.3), label="no", head=False)
            chart.arrow(slip.S, (side, top - 5.8), label="yes", head=False)
        chart.arrow(known.S, (-side, top - 9.7), (side, top - 9.7), at_random.S, head=False)
        chart.arrow(new.S, (0, top - 10.6))
        chart.heading(top - 0.3, words["name"])
    _end_of_move(chart, top=-21.2)
    return chart.finish()

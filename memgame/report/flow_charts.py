"""The paper's Figures 2 and 3, redrawn from its text."""

import math
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import schemdraw
from schemdraw import flow

from memgame import _checks
from memgame.memory import READINGS
from memgame.report.style import RED

__all__ = ["plot_imperfect_algorithm", "plot_perfect_algorithm"]

Point = tuple[float, float]
_QUESTION = "#DCEBF5"
_FLIP = "#F2F2F2"
_CHANCE = "#FCEBC8"
_MARK: dict[str, Any] = {"color": RED, "weight": "bold", "size": 10}
_WORDS = [
    {"target": "Is a pair known?", "recall": "Flip a card\nof that pair", "name": "First flip"},
    {"target": "Has its partner\nbeen seen?", "recall": "Flip the\npartner", "name": "Second flip"},
]


class _Chart:
    """Boxes at given centres, joined by arrows through given corners."""

    def __init__(self, width: float, height: float) -> None:
        _, self.panel = plt.subplots(figsize=(0.47 * width, 0.47 * height))
        self.drawing = schemdraw.Drawing(canvas=self.panel, show=False, fontsize=9, lw=1.1, font="DejaVu Sans")

    def box(self, centre: Point, text: str, mark: str = "", width: float = 3.2) -> Any:
        return self._place(flow.Box(w=width, h=1.2).fill(_FLIP), centre, text, mark, (width / 2 - 0.3, 0.85))

    def question(self, centre: Point, text: str, mark: str = "", colour: str = _QUESTION) -> Any:
        return self._place(flow.Decision(w=4.6, h=2).fill(colour), centre, text, mark, (1.5, 0.8))

    def end(self, centre: Point, text: str) -> Any:
        return self._place(flow.Start(w=3.2, h=1), centre, text, "", (0, 0))

    def _place(self, shape: Any, centre: Point, text: str, mark: str, mark_offset: Point) -> Any:
        x, y = centre
        across, up = mark_offset
        self.panel.text(x, y, text, ha="center", va="center", size=9, zorder=5)
        self.panel.text(x + across, y + up, mark, ha="center", va="center", **_MARK)
        return self.drawing.add(shape.theta(0).at((x, y)).anchor("center"))

    def arrow(self, *points: Point, label: str = "", head: bool = True) -> None:
        *earlier, (last_corner, tip) = pairwise(points)
        for start, stop in earlier:
            self.drawing.add(flow.Line().at(start).to(stop))
        last_line = flow.Arrow() if head else flow.Line()
        self.drawing.add(last_line.at(last_corner).to(tip))

        (x, y), (next_x, _) = points[:2]
        goes_down = abs(next_x - x) < 0.01
        beside = (x + 0.42, y - 0.15)
        above = (x + math.copysign(0.3, next_x - x), y + 0.25)
        self.panel.text(*(beside if goes_down else above), label, ha="center", va="center", size=8)

    def finish(self) -> None:
        self.drawing.draw(show=False)
        self.panel.set(aspect="equal")
        self.panel.autoscale()
        self.panel.margins(0.02)
        self.panel.set_axis_off()


def _end_of_move(chart: _Chart, top: float, start: Point, side: float, back: float) -> None:
    """Match or turn back, then stop or go round again. `side` is the x of the side boxes, `back` of the way back."""
    match = chart.question((0, top - 1), "Do the two\ncards match?")
    turn = chart.box((side, top - 1), "Turn both\nback over")
    remove = chart.box((0, top - 3.3), "Remove both")
    left = chart.question((0, top - 5.5), "Any cards left?")
    stop = chart.end((-side, top - 5.5), "Stop")
    chart.arrow(match.E, turn.W, label="no")
    chart.arrow(match.S, remove.N, label="yes")
    chart.arrow(remove.S, left.N)
    chart.arrow(left.W, stop.E, label="no")
    chart.arrow(turn.E, (back, top - 1))
    chart.arrow(left.E, (back, top - 5.5), (back, start[1]), start, label="yes")


def plot_perfect_algorithm() -> None:
    """Draw the paper's Figure 2, as a new figure: the best play with perfect memory.

    >>> import matplotlib.pyplot as plt
    >>> plot_perfect_algorithm()
    >>> plt.close()
    """
    chart = _Chart(15.5, 19)
    chart.arrow(chart.end((0, 1.6), "Shuffle and deal").S, (0, 0))
    for flip, words in enumerate(_WORDS):
        top = -4.6 * flip
        recall, explore = f"M{2 * flip + 1}", f"M{2 * flip + 2}"
        target = chart.question((0, top - 1), words["target"], recall)
        known = chart.box((-5, top - 2.6), words["recall"], recall)
        new = chart.box((5, top - 2.6), "Flip an\nunseen card", explore)
        chart.arrow(target.W, (-5, top - 1), known.N, label="yes")
        chart.arrow(target.E, (5, top - 1), new.N, label="no")
        chart.arrow(known.S, (-5, top - 3.8), (5, top - 3.8), new.S, head=False)
        chart.arrow((0, top - 3.8), (0, top - 4.6))
        chart.panel.text(-6.6, top - 0.3, words["name"], weight="bold")
    _end_of_move(chart, top=-9.2, start=(0, 0.6), side=5, back=7.6)
    chart.finish()


def plot_imperfect_algorithm(lapse: str = "guess") -> None:
    """Draw the paper's Figure 3, as a new figure: the play of Figure 2 when each step may lapse.

    Args:
        lapse: the reading of a lapse, as in `Memory`: "guess", "random" or "explore".

    >>> import matplotlib.pyplot as plt
    >>> plot_imperfect_algorithm("explore")
    >>> plt.close()
    """
    lapse = _checks.one_of("lapse", lapse, READINGS)
    chart = _Chart(20.5, 30)
    chart.arrow(chart.end((0, 1.6), "Shuffle and deal").S, (0, 0))
    for flip, words in enumerate(_WORDS):
        top = -10.6 * flip
        recall, explore = 2 * flip + 1, 2 * flip + 2
        holds = chart.question((0, top - 1), f"Memory holds?\n(chance m{recall})", f"M{recall}", _CHANCE)
        target = chart.question((-6, top - 3.3), words["target"])
        fresh = chart.question((0, top - 5.8), f"Holds (m{explore}), and\na card is unseen?", f"M{explore}", _CHANCE)
        known = chart.box((-6, top - 8.5), words["recall"])
        new = chart.box((0, top - 8.5), "Flip an\nunseen card")
        at_random = chart.box((6, top - 8.5), "Flip a\nrandom card")
        chart.arrow(holds.W, (-6, top - 1), target.N, label="yes")
        chart.arrow(target.S, known.N, label="yes")
        chart.arrow(target.E, (0, top - 3.3), fresh.N, label="no")
        chart.arrow(fresh.S, new.N, label="yes")
        chart.arrow(fresh.E, (6, top - 5.8), at_random.N, label="no")
        if lapse == "explore":
            chart.arrow(holds.S, (0, top - 3.3), label="no", head=False)
        else:
            if lapse == "guess":
                slip = chart.question((6, top - 3.3), "A fair coin:\nheads?", colour=_CHANCE)
            else:
                slip = chart.question((6, top - 3.3), words["target"])
            chart.arrow(holds.E, (6, top - 1), slip.N, label="no")
            chart.arrow(slip.W, (0, top - 3.3), label="no", head=False)
            chart.arrow(slip.S, (6, top - 5.8), label="yes", head=False)
        chart.arrow(known.S, (-6, top - 9.7), (6, top - 9.7), at_random.S, head=False)
        chart.arrow(new.S, (0, top - 10.6))
        chart.panel.text(-8.3, top - 0.3, words["name"], weight="bold")
    _end_of_move(chart, top=-21.2, start=(0, 0.6), side=6, back=9.2)
    chart.finish()

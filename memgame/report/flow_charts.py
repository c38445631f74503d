"""The paper's Figures 2 and 3, redrawn from its text."""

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
_QUESTION, _FLIP, _CHANCE = "#DCEBF5", "#F2F2F2", "#FCEBC8"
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

    def _place(self, shape: Any, centre: Point, text: str, mark: str, offset: Point) -> Any:
        self.panel.text(*centre, text, ha="center", va="center", size=9, zorder=5)
        self.panel.text(centre[0] + offset[0], centre[1] + offset[1], mark, ha="center", va="center", **_MARK)
        return self.drawing.add(shape.theta(0).at((centre[0], centre[1])).anchor("center"))

    def arrow(self, *points: Point, label: str = "", head: bool = True) -> None:
        for place, (start, stop) in enumerate(pairwise(points), start=2):
            line = flow.Arrow() if head and place == len(points) else flow.Line()
            self.drawing.add(line.at(start).to(stop))
        (x, y), (next_x, _) = points[:2]
        side = 0 if abs(next_x - x) < 0.01 else 1 if next_x > x else -1
        self.panel.text(
            x + (0.3 * side or 0.42), y + (0.25 if side else -0.15), label, ha="center", va="center", size=8
        )

    def finish(self) -> None:
        self.drawing.draw(show=False)
        self.panel.set(aspect="equal")
        self.panel.autoscale()
        self.panel.margins(0.02)
        self.panel.set_axis_off()


_MARK: dict[str, Any] = {"color": RED, "weight": "bold", "size": 10}


def _end_of_move(chart: _Chart, top: float, start: Point, side: float, back: float) -> None:
    """Match or turn back, then stop or go round again."""
    match = chart.question((0, top - 1), "Do the two\ncards match?")
    turn, remove = chart.box((side, top - 1), "Turn both\nback over"), chart.box((0, top - 3.3), "Remove both")
    left, stop = chart.question((0, top - 5.5), "Any cards left?"), chart.end((-side, top - 5.5), "Stop")
    chart.arrow(match.E, turn.W, label="no")
    chart.arrow(match.S, remove.N, label="yes")
    chart.arrow(remove.S, left.N)
    chart.arrow(left.W, stop.E, label="no")
    chart.arrow(turn.E, (back, top - 1))
    chart.arrow(left.E, (back, top - 5.5), (back, start[1]), start, label="yes")


def plot_perfect_algorithm() -> None:
    """Figure 2: the best play with perfect memory."""
    chart = _Chart(15.5, 19)
    chart.arrow(chart.end((0, 1.6), "Shuffle and deal").S, (0, 0))
    for flip, words in enumerate(_WORDS):
        top, recall, explore = -4.6 * flip, f"M{2 * flip + 1}", f"M{2 * flip + 2}"
        target = chart.question((0, top - 1), words["target"], recall)
        known, new = (
            chart.box((-5, top - 2.6), words["recall"], recall),
            chart.box((5, top - 2.6), "Flip an\nunseen card", explore),
        )
        chart.arrow(target.W, (-5, top - 1), known.N, label="yes")
        chart.arrow(target.E, (5, top - 1), new.N, label="no")
        chart.arrow(known.S, (-5, top - 3.8), (5, top - 3.8), new.S, head=False)
        chart.arrow((0, top - 3.8), (0, top - 4.6))
        chart.panel.text(-6.6, top - 0.3, words["name"], weight="bold")
    _end_of_move(chart, -9.2, (0, 0.6), 5, 7.6)
    chart.finish()


def plot_imperfect_algorithm(lapse: str = "guess") -> None:
    """Figure 3: the same play when each step may lapse, under one reading of a lapse."""
    lapse = _checks.one_of("lapse", lapse, READINGS)
    chart = _Chart(20.5, 30)
    chart.arrow(chart.end((0, 1.6), "Shuffle and deal").S, (0, 0))
    for flip, words in enumerate(_WORDS):
        top, recall, explore = -10.6 * flip, 2 * flip + 1, 2 * flip + 2
        holds = chart.question((0, top - 1), f"Memory holds?\n(chance m{recall})", f"M{recall}", _CHANCE)
        target = chart.question((-6, top - 3.3), words["target"])
        fresh = chart.question((0, top - 5.8), f"Holds (m{explore}), and\na card is unseen?", f"M{explore}", _CHANCE)
        flips = [
            chart.box((x, top - 8.5), text)
            for x, text in [(-6, words["recall"]), (0, "Flip an\nunseen card"), (6, "Flip a\nrandom card")]
        ]
        chart.arrow(holds.W, (-6, top - 1), target.N, label="yes")
        chart.arrow(target.S, flips[0].N, label="yes")
        chart.arrow(target.E, (0, top - 3.3), fresh.N, label="no")
        chart.arrow(fresh.S, flips[1].N, label="yes")
        chart.arrow(fresh.E, (6, top - 5.8), flips[2].N, label="no")
        if lapse == "explore":
            chart.arrow(holds.S, (0, top - 3.3), label="no", head=False)
        else:
            text, colour = ("A fair coin:\nheads?", _CHANCE) if lapse == "guess" else (words["target"], _QUESTION)
            slip = chart.question((6, top - 3.3), text, colour=colour)
            chart.arrow(holds.E, (6, top - 1), slip.N, label="no")
            chart.arrow(slip.W, (0, top - 3.3), label="no", head=False)
            chart.arrow(slip.S, (6, top - 5.8), label="yes", head=False)
        chart.arrow(flips[0].S, (-6, top - 9.7), (6, top - 9.7), flips[2].S, head=False)
        chart.arrow(flips[1].S, (0, top - 10.6))
        chart.panel.text(-8.3, top - 0.3, words["name"], weight="bold")
    _end_of_move(chart, -21.2, (0, 0.6), 6, 9.2)
    chart.finish()

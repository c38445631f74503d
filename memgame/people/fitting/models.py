"""Fit one model to one group's flips."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from memgame.memory import CHANCES
from memgame.people.fitting import likelihood
from memgame.people.fitting.choices import Flips, describe
from memgame.people.fitting.likelihood import DROP, Evidence

FORGETTING = {"lapses": None, "capacity": "capacity", "decay": "half_life"}
_SHORTEST_HALF_LIFE = 0.25
_FLAT = 1e-8


class Point(NamedTuple):
    """The best m1 to m4 at one value of the forgetting parameter."""

    height: float
    value: float
    halves: list[tuple[Evidence, float, float, float]]

    @property
    def chances(self) -> list[float]:
        return [chance for _, _, *both in self.halves for chance in both]


class Fitted:
    """The maximum of the likelihood, and profile-likelihood intervals around it."""

    def __init__(self, flips: Flips, model: str, lapse: str) -> None:
        self.flips, self.lapse, self.parameter = flips, lapse, FORGETTING[model]
        self._points: dict[float, Point] = {}
        self._at(math.inf)
        if model == "capacity":
            self._search_capacity()
        elif model == "decay":
            self._search_half_life()

    @property
    def best(self) -> Point:
        """Of equally good points, the one that forgets least."""
        return max(self._points.values(), key=lambda point: (round(point.height, 8), point.value))

    @cached_property
    def counted(self) -> int:
        return int(sum(evidence.counts.sum() for evidence, *_ in self.best.halves))

    def _described(self, flips: Flips, value: float) -> list[np.ndarray]:
        rows = describe(flips, **({self.parameter: value} if self.parameter else {}))
        return [rows[~np.isnan(rows[:, 0]) & (flips.place % 2 == half)] for half in (0, 1)]

    def _at(self, value: float) -> Point:
        if value not in self._points:
            halves = [likelihood.evidence_of(rows, self.lapse) for rows in self._described(self.flips, value)]
            maxima: list[Any] = [(evidence, *likelihood.maximum(evidence)) for evidence in halves]
            self._points[value] = Point(sum(half[1] for half in maxima), value, maxima)
        return self._points[value]

    def _search_capacity(self) -> None:
        # A capacity of every card that was seen is no limit at all.
        for capacity in range(int(self.flips.card.max()) + 1):
            self._at(capacity)

    def _search_half_life(self) -> None:
        """A ladder of doublings, then steps inward around the best point and around both ends of its interval."""
        for doubling in range(14):
            self._at(_SHORTEST_HALF_LIFE * 2.0**doubling)
        for _ in range(7):
            values, best = sorted(self._points)[:-1], self.best
            inside = [self._points[value].height >= best.height - DROP for value in values]
            for low, high, first, second in zip(values, values[1:], inside, inside[1:], strict=False):
                if first != second or best.value in (low, high):
                    self._at(math.sqrt(low * high))

    def _ranges(self, drop: float) -> list[tuple[float, float]]:
        """For m1 to m4 and then the forgetting parameter: the values within `drop` of the greatest log-likelihood."""
        level, ends = self.best.height - drop, []
        for point in (point for point in self._points.values() if point.height >= level):
            row = []
            for evidence, height, recall, explore in point.halves:
                own_level = height - (point.height - level)
                row += [
                    likelihood.extent(evidence, recall, own_level),
                    likelihood.extent(evidence.turned, explore, own_level),
                ]
            ends.append([*row, (point.value, point.value)])
        return list(zip(np.min(ends, axis=0)[:, 0].tolist(), np.max(ends, axis=0)[:, 1].tolist(), strict=True))

    def estimates(self) -> dict[str, Any]:
        """Each parameter with its interval, or NaN and a note where the flips do not tell."""
        names: Sequence[str] = [*CHANCES, self.parameter] if self.parameter else CHANCES
        row: dict[str, Any] = {}
        notes = []
        values = [*self.best.chances, self.best.value]
        for name, value, (low, high), top in zip(names, values, self._ranges(DROP), self._ranges(_FLAT), strict=False):
            if (low, high) == (0, 1) if name in CHANCES else (low <= _SHORTEST_HALF_LIFE and high == math.inf):
                notes.append(f"the log says nothing about {name}")
                value = low = high = math.nan
            elif name in CHANCES and top[1] - top[0] > 0.02:
                notes.append(f"the log gives only a range for {name}")
                value = math.nan
            elif value == math.inf:
                notes.append("no sign of forgetting")
            row |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return row | {"log_likelihood": self.best.height, "note": "; ".join(notes)}

    def score(self, flips: Flips) -> tuple[float, int]:
        """The log-likelihood of other flips, and their number.

        Memories are kept a thousandth inside 0 and 1, so that one unforeseen lapse does not cost an infinite amount.
        """
        best = self.best
        memories = np.clip(best.chances, 0.001, 0.999).reshape(2, 2)
        halves = zip(self._described(flips, best.value), memories, strict=True)
        chances = np.concatenate(
            [likelihood.chances_at(likelihood.corners_of(rows, self.lapse), *m) for rows, m in halves]
        )
        return float(np.log(chances).sum()), len(chances)

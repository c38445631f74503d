"""Fit the habits model to one group's flips.

The estimates are drawn a little towards no habit, so that a small log cannot give an absurd weight. The intervals are
not: they are those of the plain likelihood, and so say only what the flips say.
"""

import math

import numpy as np

from memgame.experiments.habits_player import HABITS, HabitsPlayer
from memgame.memory import CHANCES, Memory
from memgame.people.fitting.flips import Flips
from memgame.people.fitting.habits.climbing import Box, Top, climb, edge
from memgame.people.fitting.habits.likelihood import LOG_WEIGHTS, MEMORIES, RETENTION, Likelihood
from memgame.people.fitting.habits.situations import situations_of
from memgame.people.fitting.intervals import (
    CAUTIOUS_RANGE,
    DROP_95,
    LONGEST_HALF_LIFE,
    SHORTEST_HALF_LIFE,
    Estimate,
    Range,
    half_life_range,
    no_estimate,
    span_estimate,
)

_NAMES = (*CHANCES, "half_life", *HABITS)
_FURTHEST_LOG_WEIGHT = math.log(1000)  # An interval that reaches this far is taken to go on for ever.
_STARTING_MEMORY = 0.7
_STARTING_HALF_LIVES = (4.0, 1.0, 30.0)
_FLIPS_FOR_ONE_START = 1000  # A smaller log may have several hills.
_EQUAL_HEIGHTS = 1e-6

_FADING = Box(
    np.array([0, 0, 0, 0, 0.5 ** (1 / SHORTEST_HALF_LIFE), *[-_FURTHEST_LOG_WEIGHT] * len(HABITS)]),
    np.array([1, 1, 1, 1, 0.5 ** (1 / LONGEST_HALF_LIFE), *[_FURTHEST_LOG_WEIGHT] * len(HABITS)]),
)
# No fading is not the limit of slow fading: once every card is seen, even the slowest tells old cards from new ones.
_LASTING = _FADING.fixing(RETENTION, 1.0)


class FittedHabits:
    """The maximum of the likelihood, with a standard normal prior on each weight's logarithm."""

    def __init__(self, flips: Flips, lapse: str) -> None:
        self._lapse = lapse
        self._likelihood = Likelihood(situations_of(flips), lapse)
        starts = _STARTING_HALF_LIVES[: 1 if flips.counted.sum() >= _FLIPS_FOR_ONE_START else None]
        self._lasting = self._climb_from(math.inf, _LASTING)
        self._fading = [self._climb_from(half_life, _FADING) for half_life in starts]
        self._point = _highest([self._lasting, *self._fading]).point

    @property
    def height(self) -> float:
        """The log-likelihood at the estimates, without the prior."""
        return self._plain(self._point)[0]

    def values(self) -> dict[str, float]:
        point = self._point
        values = [*point[MEMORIES], _half_life_of(point[RETENTION]), *np.exp(point[LOG_WEIGHTS])]
        return dict(zip(_NAMES, map(float, values), strict=True))

    def player(self) -> HabitsPlayer:
        m1, m2, m3, m4, half_life, *weights = self.values().values()
        return HabitsPlayer(half_life, Memory(m1, m2, m3, m4, self._lapse), **dict(zip(HABITS, weights, strict=True)))

    def score(self, flips: Flips) -> float:
        """The log-likelihood of other flips."""
        point = self._point.copy()
        point[MEMORIES] = np.clip(point[MEMORIES], *CAUTIOUS_RANGE)
        return float(Likelihood(situations_of(flips), self._lapse)(point)[0].sum())

    def estimates(self) -> dict[str, Estimate]:
        hills = [(self._lasting, _LASTING), (_highest(self._fading), _FADING)]
        hills = [(climb(self._plain, top.point, top.bend, box), box) for top, box in hills]
        level = max(top.height for top, _ in hills) - DROP_95
        hills = [(top, box) for top, box in hills if top.height >= level]
        estimates = {
            name: _estimate(name, value, self._range(index, hills, level))
            for index, (name, value) in enumerate(self.values().items())
        }
        if not self._likelihood.has_reading_order:
            estimates["next_card"] = estimates["next_card"]._replace(note="next_card needs rows and columns")
        return estimates

    def _range(self, index: int, hills: list[tuple[Top, Box]], level: float) -> Range:
        """Where a coordinate can be on any of the hills. The prior can take the estimate beyond, so it is added."""
        low = high = self._point[index]
        for top, box in hills:
            if low > box.low[index]:
                low = min(low, edge(self._plain, top, box, index, box.low[index], level))
            if high < box.high[index]:
                high = max(high, edge(self._plain, top, box, index, box.high[index], level))
        return Range(float(low), float(high))

    def _climb_from(self, half_life: float, box: Box) -> Top:
        start = np.array([*[_STARTING_MEMORY] * len(CHANCES), 0.5 ** (1 / half_life), *[0.0] * len(HABITS)])
        _, slopes = self._likelihood(start)
        slopes *= (box.low < box.high)[:, None]
        information = np.einsum("if,jf->ij", slopes, slopes)  # Fisher's, which is about the bend.
        return climb(self._with_prior, start, information + np.eye(len(start)), box)

    def _plain(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        logs, slopes = self._likelihood(point)
        return float(logs.sum()), slopes.sum(axis=1)

    def _with_prior(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        height, slope = self._plain(point)
        slope[LOG_WEIGHTS] -= point[LOG_WEIGHTS]
        return height - float(np.sum(point[LOG_WEIGHTS] ** 2)) / 2, slope


def _highest(tops: list[Top]) -> Top:
    """Of equally high ones, the first."""
    greatest = max(top.height for top in tops)
    return next(top for top in tops if top.height >= greatest - _EQUAL_HEIGHTS)


def _half_life_of(retention: float) -> float:
    ends = {_FADING.low[RETENTION]: SHORTEST_HALF_LIFE, _FADING.high[RETENTION]: LONGEST_HALF_LIFE, 1.0: math.inf}
    return ends[retention] if retention in ends else -1 / math.log2(retention)


def _estimate(name: str, value: float, coordinates: Range) -> Estimate:
    if name == "half_life":
        return span_estimate(name, value, half_life_range(*map(_half_life_of, coordinates)))
    if name in CHANCES:
        return no_estimate(name) if coordinates == (0, 1) else Estimate(value, *coordinates)
    low = math.exp(coordinates.low) if coordinates.low > -_FURTHEST_LOG_WEIGHT else 0.0
    high = math.exp(coordinates.high) if coordinates.high < _FURTHEST_LOG_WEIGHT else math.inf
    return no_estimate(name) if (low, high) == (0, math.inf) else Estimate(value, low, high)

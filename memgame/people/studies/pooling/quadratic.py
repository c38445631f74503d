"""Each person's likelihood under the habits model, whose twelve parameters are too many for a grid.

The log-likelihood is taken to be quadratic, with the slope and bend that it has at the person's pooled estimate. Unlike
a normal law around the raw estimate, that still works when the raw one is at an end of its range, or missing. To
average over the other parameters, each one's prior is replaced by the normal law that has the same effect on its mean
and variance. The method is called expectation propagation.
"""

import numpy as np

from memgame.people.fitting.flips import Flips
from memgame.people.fitting.habits.likelihood import LOG_WEIGHTS, RETENTION, Likelihood
from memgame.people.fitting.habits.situations import situations_of
from memgame.people.studies.pooling.one_parameter import normalised

_FURTHEST_RATIO = 100  # This many times the middle weight stands for infinity, and its inverse for 0.
_STEP = 0.5  # Going only part of the way to the new estimates keeps the rounds from swinging to and fro.
_NUDGE = 1e-6


class Quadratic:
    """A normal law is held as its bend, which is 1 / variance, and its pull, which is mean / variance."""

    def __init__(self, people: list[Flips], values: list[np.ndarray], lapse: str) -> None:
        self._people = [Likelihood(situations_of(flips), lapse) for flips in people]
        self._grid = _coordinates_of(np.array(values))
        self._means = np.tile(np.median(self._grid, axis=1), (len(people), 1))
        self._points = self._means.copy()
        self._least_bends = 1 / np.ptp(self._grid, axis=1) ** 2
        self._prior_bends = np.tile(1 / self._grid.var(axis=1), (len(people), 1))
        self._prior_pulls = self._prior_bends * self._means

    def begin_round(self) -> None:
        self._points += _STEP * (self._means - self._points)
        shapes = [self._shape(person, point) for person, point in zip(self._people, self._points, strict=True)]
        slopes, self._bends = map(np.array, zip(*shapes, strict=True))
        self._pulls = slopes + np.einsum("pij,pj->pi", self._bends, self._points)

    def likelihoods(self, parameter: int) -> np.ndarray:
        """A row to a person, with the other parameters averaged over their priors."""
        return self._curves(parameter, *self._bend_and_pull(parameter))

    def learn(self, parameter: int, priors: np.ndarray) -> None:
        bend, pull = self._bend_and_pull(parameter)
        chances, grid = normalised(self._curves(parameter, bend, pull) * priors), self._grid[parameter]
        means = chances @ grid
        variances = (chances * ((grid - means[:, None]) ** 2 + np.gradient(grid) ** 2 / 12)).sum(axis=1)
        prior_bend = np.maximum(1 / variances - bend, self._least_bends[parameter])
        self._means[:, parameter] = means
        self._prior_bends[:, parameter] = prior_bend
        self._prior_pulls[:, parameter] = means * (bend + prior_bend) - pull

    def _shape(self, person: Likelihood, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The slope and the bend. Where the surface curves upwards, it is taken to be straight."""
        slope = person(point)[1].sum(axis=1)
        widths = np.ptp(self._grid, axis=1)
        falls = np.array([person(point - nudge)[1].sum(axis=1) - slope for nudge in np.diag(_NUDGE * widths)])
        in_widths = falls * widths / _NUDGE
        bends, ways = np.linalg.eigh((in_widths + in_widths.T) / 2)
        return slope, (ways * np.maximum(bends, 0)) @ ways.T / np.outer(widths, widths)

    def _bend_and_pull(self, parameter: int) -> tuple[np.ndarray, np.ndarray]:
        """Of each person's likelihood for one parameter: those of likelihood times priors, less its own prior's."""
        covariances = np.linalg.inv(self._bends + self._prior_bends[:, None] * np.eye(len(self._grid)))[:, parameter]
        bend = 1 / covariances[:, parameter]
        pull = bend * (covariances * (self._pulls + self._prior_pulls)).sum(axis=1)
        return bend - self._prior_bends[:, parameter], pull - self._prior_pulls[:, parameter]

    def _curves(self, parameter: int, bend: np.ndarray, pull: np.ndarray) -> np.ndarray:
        grid = self._grid[parameter]
        heights = np.outer(pull, grid) - np.outer(bend, grid**2) / 2
        return np.exp(heights - heights.max(axis=1, keepdims=True))


def _coordinates_of(values: np.ndarray) -> np.ndarray:
    """Each parameter's row of values, in the terms of `Likelihood`."""
    grid = values.copy()
    with np.errstate(divide="ignore"):
        grid[RETENTION] = 0.5 ** (1 / values[RETENTION])
    middles = np.median(values[LOG_WEIGHTS], axis=1, keepdims=True)
    grid[LOG_WEIGHTS] = np.log(np.clip(values[LOG_WEIGHTS], middles / _FURTHEST_RATIO, middles * _FURTHEST_RATIO))
    return grid

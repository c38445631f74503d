"""Fit each condition, and then again without each of its players."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from memgame._progress import progress_bar
from memgame._uncertainty import Z_95
from memgame.people.fitting import speed
from memgame.people.fitting.flips import Flips
from memgame.people.fitting.intervals import Estimate
from memgame.people.fitting.models import PARAMETERS, fitted
from memgame.people.studies.comparing.equality import NO_SPREAD, Spread, jackknife_spread
from memgame.people.studies.comparing.groups import Groups

# A positive parameter is tested by its logarithm between about these two, and by a scale with finite ends beyond them.
_SMALL, _LARGE = 0.1, 50.0


class Sample(NamedTuple):
    """One parameter's estimate in each condition, and its refits without each block of players.

    `refits` has a row to a block and a column to a condition. It is NaN where the block did not play.
    """

    name: str
    is_chance: bool
    estimates: list[Estimate]
    refits: np.ndarray

    @property
    def values(self) -> np.ndarray:
        return np.array([estimate.value for estimate in self.estimates])

    def only(self, places: Sequence[int]) -> "Sample":
        return self._replace(estimates=[self.estimates[place] for place in places], refits=self.refits[:, places])

    def scaled(self, values: Any) -> np.ndarray:
        """On the scale of the test: a chance as it is, and a positive x as log((x + _SMALL) / (x + _LARGE))."""
        values = np.asarray(values)
        return values if self.is_chance else np.log1p((_SMALL - _LARGE) / (values + _LARGE))

    def unscaled(self, scaled: np.ndarray) -> np.ndarray:
        """Back in a positive parameter's own units. What lies beyond an end of the scale is 0 or infinite."""
        with np.errstate(divide="ignore"):
            return np.maximum((_LARGE - _SMALL) / np.abs(np.expm1(np.minimum(scaled, 0))) - _LARGE, 0)

    @property
    def stuck(self) -> np.ndarray:
        """Which estimates lie at an end of their range, or do not move when a player is left out."""
        at_an_end = [estimate.value in (estimate.low, estimate.high) for estimate in self.estimates]
        return at_an_end | (np.nanstd(self.scaled(self.refits), axis=0) < NO_SPREAD)

    def spread(self) -> Spread:
        """The jackknife's. It sees too little where an estimate is stuck, so the estimate's interval sets a floor."""
        values, lows, highs = self.scaled([estimate[:3] for estimate in self.estimates]).T
        errors = np.maximum(highs - values, values - lows) / Z_95
        return jackknife_spread(self.scaled(self.refits), np.where(self.stuck, errors**2, 0))


def samples_of(flips: Flips, groups: Groups, block: np.ndarray, model: str, lapse: str) -> dict[str, Sample]:
    parameters = PARAMETERS[model]
    blocks_in_each = [np.unique(block[rows]) for rows in groups.values()]
    for rows, blocks in zip(groups.values(), blocks_in_each, strict=True):
        speed.expect(model, fits=len(blocks), flips=len(blocks) * len(rows))
    estimates = [fitted(flips.part(rows), model, lapse).estimates() for rows in groups.values()]
    refits = np.full((len(parameters), block.max() + 1, len(groups)), math.nan)
    with progress_bar(sum(map(len, blocks_in_each)), "Comparing conditions") as bar:
        for place, rows in enumerate(groups.values()):
            for left_out in blocks_in_each[place]:
                values = fitted(flips.part(rows[block[rows] != left_out]), model, lapse).values()
                refits[:, left_out, place] = [values[name] for name in parameters]
                bar.update(1)
    refits = refits[:, np.unique(np.concatenate(blocks_in_each))]
    return {
        name: Sample(name, parameter.scale == "chance", [each[name] for each in estimates], its_refits)
        for (name, parameter), its_refits in zip(parameters.items(), refits, strict=True)
    }

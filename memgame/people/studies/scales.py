"""Put every parameter on a scale from 0 to 1, on which an infinite half-life can be averaged with the rest."""

from typing import NamedTuple

import numpy as np

from memgame.people.fitting.models import Parameter

_MIDDLE_RANGE = (0.05, 50.0)  # For when most people's estimates are 0, or infinite.


class Scale(NamedTuple):
    """A chance is left as it is. A positive x becomes x / (x + middle), which near the middle is like its logarithm."""

    middle: float | None

    def to_unit(self, values: np.ndarray) -> np.ndarray:
        return values if self.middle is None else 1 - self.middle / (values + self.middle)

    def from_unit(self, units: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return units if self.middle is None else self.middle * units / (1 - units)


def scale_for(parameter: Parameter, estimates: np.ndarray) -> Scale:
    """The middle is the median of the estimates, of which any may be NaN."""
    if parameter.scale == "chance":
        return Scale(None)
    known = estimates[~np.isnan(estimates)]
    return Scale(float(np.median(np.clip(known, *_MIDDLE_RANGE))) if len(known) else 1.0)

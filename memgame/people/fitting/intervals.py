"""What every model's fit reports."""

import math
from typing import NamedTuple

DROP_95 = 1.920729  # Half the 95% point of chi-square with one degree of freedom.
EQUAL_DECIMALS = 8  # Log-likelihoods that agree this far count as equal.

SHORTEST_HALF_LIFE = 0.25
LONGEST_HALF_LIFE = 2048.0  # Short of infinity.

# When predicting, memories are kept inside this range, so that one unforeseen lapse does not cost an infinite amount.
CAUTIOUS_RANGE = (0.001, 0.999)


class Range(NamedTuple):
    low: float
    high: float


class Estimate(NamedTuple):
    """A parameter with its 95% interval. What the flips do not tell is NaN, and the note says so."""

    value: float
    low: float
    high: float
    note: str = ""


def no_estimate(name: str) -> Estimate:
    return Estimate(math.nan, math.nan, math.nan, f"the log says nothing about {name}")


def span_estimate(name: str, value: float, interval: Range) -> Estimate:
    """Of a capacity or a half-life."""
    if interval == (0, math.inf):
        return no_estimate(name)
    return Estimate(value, *interval, note="no sign of forgetting" if value == math.inf else "")


def half_life_range(shortest: float, longest: float) -> Range:
    """From the half-lives that fit. The search has no more to say beyond its ends, so it rules nothing out there."""
    low = 0.0 if shortest <= SHORTEST_HALF_LIFE else min(shortest, LONGEST_HALF_LIFE)
    return Range(low, math.inf if longest >= LONGEST_HALF_LIFE else longest)

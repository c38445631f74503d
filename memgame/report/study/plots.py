"""Lay out plots of estimates with their intervals.

A plot is a table with a strip of SVG in each row, placed in percentages. So it fits any width, and its labels are
ordinary text, which the browser wraps and shows in any alphabet.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class Interval(NamedTuple):
    """What the log does not tell is NaN."""

    value: float
    low: float = math.nan
    high: float = math.nan

    @classmethod
    def of(cls, row: Mapping[Any, Any], name: str) -> "Interval":
        """From a row with, say, m1, m1_low and m1_high."""
        return cls(row[name], row[f"{name}_low"], row[f"{name}_high"])

    @property
    def has_value(self) -> bool:
        return not math.isnan(self.value)

    @property
    def has_range(self) -> bool:
        return not (math.isnan(self.low) or math.isnan(self.high))


class Axis(NamedTuple):
    """Values beyond an end are drawn at that end."""

    ticks: tuple[float, ...]
    logarithmic: bool = False
    reference: float | None = None  # Where a line is drawn, such as at no change.

    def place(self, value: float) -> float:
        """From 0 at the left to 100 at the right."""
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        if self.logarithmic:
            return round(100 * math.log(value / low) / math.log(high / low), 1)
        return round(100 * (value - low) / (high - low), 1)


class Row(NamedTuple):
    """A filled mark, and perhaps a hollow one to set against it."""

    label: str
    filled: Interval
    hollow: Interval | None = None
    remark: str = ""


UNIT = Axis((0, 0.25, 0.5, 0.75, 1))


def axis_for(scale: str, intervals: Iterable[Interval]) -> Axis:
    """For a parameter on that scale. One with no upper limit gets an axis of ratios."""
    if scale == "chance":
        return UNIT
    values = [value for interval in intervals for value in interval if 0 < value < math.inf] or [1]
    first = math.floor(math.log2(max(min(values), 1 / 16)))
    last = math.ceil(math.log2(min(max(values), 256)))
    first = min(first, last - 2)
    step = math.ceil((last - first) / 4)
    return Axis(tuple(2.0**power for power in range(first, last + step, step)), logarithmic=True)


def axis_with_zero(intervals: Iterable[Interval]) -> Axis:
    """With round ticks, and a line at 0."""
    values = [0, *(value for interval in intervals for value in interval if math.isfinite(value))]
    least_step = max(max(values) - min(values), 0.01) / 3
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    first = math.floor(min(values) / step)
    last = max(math.ceil(max(values) / step), first + 1)
    return Axis(tuple(round(step * count, 10) for count in range(first, last + 1)), reference=0)

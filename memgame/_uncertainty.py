"""The standard error of a mean, for independent values and for values that come in groups."""

import math

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.959964  # A normal variable is within this many standard deviations of its mean 95% of the time.


def standard_error(values: ArrayLike, counts: ArrayLike | None = None) -> float:
    """Of the mean of independent values, each of which occurred once or `counts` times. NaN for a single value.

    >>> standard_error([1, 3]), standard_error([0, 4], counts=[3, 1])
    (1.0, 1.0)
    """
    values = np.asarray(values)
    weights = None if counts is None else np.asarray(counts)
    total = len(values) if weights is None else int(weights.sum())
    if total < 2:
        return math.nan
    squares = (values - np.average(values, weights=weights)) ** 2
    return math.sqrt(np.average(squares, weights=weights) / (total - 1))


def grouped_standard_error(sums: ArrayLike, counts: ArrayLike) -> float:
    """Of the mean of all values, from each group's sum and size. Only the groups need be independent.

    >>> grouped_standard_error(sums=[2, 6], counts=[2, 2])
    1.0
    """
    sums, counts = np.asarray(sums), np.asarray(counts)
    mean = sums.sum() / counts.sum()
    return standard_error(sums - mean * counts) / float(counts.mean())

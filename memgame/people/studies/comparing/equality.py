"""Whether several estimates differ, judged by the jackknife, whoever took part in which of them."""

import math
from typing import NamedTuple

import numpy as np

from memgame.people.studies.units import ROUNDING_NOISE

NO_SPREAD = 1e-5  # A standard error below this is the search's own noise.


class Spread(NamedTuple):
    """How the estimates of one parameter in several conditions vary, as a sum of independent sources.

    A source is a group of players who did the same conditions. It has a covariance matrix, the one that would be
    expected, but for a factor, if everyone were equally noisy, and degrees of freedom.
    """

    covariances: np.ndarray
    expected: np.ndarray
    freedoms: np.ndarray

    @property
    def covariance(self) -> np.ndarray:
        return self.covariances.sum(axis=0)


class Verdict(NamedTuple):
    """A statistic that follows Fisher's distribution if the conditions do not differ. With df1 = 1, it is t squared."""

    F: float = math.nan
    df1: float = math.nan
    df2: float = math.nan
    p_value: float = math.nan


def jackknife_spread(refits: np.ndarray, least_variances: np.ndarray) -> Spread:
    """From a row for each player left out and a column for each condition, NaN where the player did not do it."""
    did = ~np.isnan(refits)
    players = did.sum(axis=0)
    pulls = np.nan_to_num(refits - np.nanmean(refits, axis=0)) * np.sqrt(1 - 1 / players)
    sources = []
    for pattern in np.unique(did[did.any(axis=1)], axis=0):
        group = pulls[(did == pattern).all(axis=1)]
        freedom = len(group) * np.mean(1 - 1 / players[pattern])  # Each condition's mean uses up one.
        sources.append((group.T @ group, np.diag(len(group) * pattern / players**2), freedom))
    shortfalls = np.maximum(least_variances - (pulls**2).sum(axis=0), 0)
    for shortfall, count in zip(np.diag(shortfalls), players, strict=True):
        sources.append((np.diag(shortfall), np.diag(0 * shortfall), count - 1))
    return Spread(*map(np.array, zip(*sources, strict=True)))


def equality_test(estimates: np.ndarray, spread: Spread) -> Verdict:
    """Whether the estimates differ, by Hotelling's test. It is all NaN if the spread is too little to judge by.

    The test is exact for means of normal values if everyone did every condition. For two separate groups it is Welch's,
    but that a small group which happens to agree closely does not raise the degrees of freedom.
    """
    from scipy import stats

    contrasts = np.diff(np.eye(len(estimates)), axis=0)
    changes, df1 = contrasts @ estimates, len(contrasts)
    observed, expected = (contrasts @ sources @ contrasts.T for sources in (spread.covariances, spread.expected))
    covariance = observed.sum(axis=0)
    if np.linalg.eigvalsh(covariance).min() < NO_SPREAD**2:
        return Verdict()
    freedom = min(_joint_freedom(observed, spread.freedoms), _joint_freedom(expected, spread.freedoms))
    df2 = freedom - df1 + 1
    if df2 < 1 - ROUNDING_NOISE:
        return Verdict()
    statistic = changes @ np.linalg.solve(covariance, changes) / df1 * df2 / freedom
    return Verdict(statistic, df1, df2, stats.f.sf(statistic, df1, df2))


def _joint_freedom(covariances: np.ndarray, freedoms: np.ndarray) -> float:
    """Of the one sample whose covariance matrix would be as noisy as the sum of these. For numbers, Satterthwaite's."""
    size = covariances.shape[1]
    shares = np.linalg.inv(covariances.sum(axis=0)) @ covariances
    noise = np.trace(shares @ shares, axis1=1, axis2=2) + np.trace(shares, axis1=1, axis2=2) ** 2
    return size * (size + 1) / np.sum(noise / freedoms)

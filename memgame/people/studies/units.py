"""Tests and intervals in which a player or a game, and not a flip, is the unit of evidence."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

ROUNDING_NOISE = 1e-9
NO_SPREAD = 1e-5  # A standard error below this is the search's own noise.


def margin_95(error: Any, units: int) -> Any:
    """Half the width of Student's interval, for a standard error that rests on so many independent units."""
    from scipy import stats

    return stats.t.ppf(0.975, units - 1) * error


def numbered(players: pd.Series) -> np.ndarray:
    return pd.factorize(players, use_na_sentinel=False)[0]


class Spread(NamedTuple):
    """How the estimates of one parameter in several conditions vary, as a sum of independent sources.

    A source is a group of players who did the same conditions. It has a covariance matrix and degrees of freedom.
    """

    covariances: np.ndarray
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
    shares = np.nan_to_num(refits - np.nanmean(refits, axis=0)) * np.sqrt(1 - 1 / players)
    covariances, freedoms = [], []
    for pattern in np.unique(did[did.any(axis=1)], axis=0):
        group = shares[(did == pattern).all(axis=1)]
        covariances.append(group.T @ group)
        freedoms.append(len(group) * np.mean(1 - 1 / players[pattern]))  # A condition's mean uses up one.
    shortfalls = np.maximum(least_variances - (shares**2).sum(axis=0), 0)
    covariances += map(np.diag, np.diag(shortfalls))
    return Spread(np.array(covariances), np.append(freedoms, players - 1))


def equality_test(estimates: np.ndarray, spread: Spread) -> Verdict:
    """Whether the estimates differ, by Hotelling's test. It is all NaN if the spread is too little to judge by.

    A sum of sources is treated as one, with the degrees of freedom that give its entries the same total variance. So
    this is Hotelling's test exactly if everyone did every condition, and Welch's for two separate groups.
    """
    from scipy import stats

    contrasts = np.diff(np.eye(len(estimates)), axis=0)
    changes, df1 = contrasts @ estimates, len(contrasts)
    sources = contrasts @ spread.covariances @ contrasts.T
    total = sources.sum(axis=0)
    if np.linalg.eigvalsh(total).min() < NO_SPREAD**2:
        return Verdict()
    shares = np.linalg.solve(total, sources)
    noise = np.trace(shares @ shares, axis1=1, axis2=2) + np.trace(shares, axis1=1, axis2=2) ** 2
    freedom = df1 * (df1 + 1) / np.sum(noise / spread.freedoms)
    df2 = freedom - df1 + 1
    if df2 <= 0:
        return Verdict()
    statistic = changes @ np.linalg.solve(total, changes) / df1 * df2 / freedom
    return Verdict(statistic, df1, df2, stats.f.sf(statistic, df1, df2))

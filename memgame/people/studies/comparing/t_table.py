"""The shorter table for two conditions under the lapses model, which uses Student's t."""

import math
from typing import Any

import numpy as np
import pandas as pd

from memgame._uncertainty import standard_error
from memgame.people.logs.errors import warn
from memgame.people.studies.comparing.changes import columns_for, tested
from memgame.people.studies.comparing.equality import NO_SPREAD
from memgame.people.studies.comparing.refits import Sample
from memgame.people.studies.units import margin_95


def t_table(samples: dict[str, Sample], names: list[Any]) -> pd.DataFrame:
    """A t test on the jackknife of the change itself, with all the players as one sample."""
    from scipy import stats

    before, after = np.transpose([sample.values for sample in samples.values()])
    change = after - before
    error = np.array([_error_of_change(sample) for sample in samples.values()])
    error[error < NO_SPREAD] = math.nan
    players = len(samples["m3"].refits)
    margin = margin_95(error, units=players)
    p_value = 2 * stats.t.sf(abs(change / error), players - 1)
    test = {"change": change, "low": change - margin, "high": change + margin, "p_value": p_value}
    _warn_of_unequal_groups(samples, names)
    estimates = dict(zip(columns_for(names, taken=list(test)), [before, after], strict=True))
    return pd.DataFrame(estimates | test, index=list(samples))


def _error_of_change(two: Sample) -> float:
    """Leaving out one of n values moves their mean by 1 / (n − 1) of that value's deviation, so it is scaled up."""
    before, after = np.where(np.isnan(two.refits), two.values, two.refits).T
    return (len(two.refits) - 1) * standard_error(after - before)


def _warn_of_unequal_groups(samples: dict[str, Sample], names: list[Any]) -> None:
    """A small group's spread is known poorly, however large the other group is."""
    fewer, more = sorted(np.sum(~np.isnan(samples["m3"].refits), axis=0))
    if fewer < 10 and more >= 2 * fewer:
        safer = ", ".join(f"{name} {tested(sample, names)[0].p_value:.2g}" for name, sample in samples.items())
        warn(
            f"with {fewer} players in one condition and {more} in the other, the table's intervals tend to be too "
            f"narrow and its p-values too small; report these, which allow for the smaller group: {safer}"
        )

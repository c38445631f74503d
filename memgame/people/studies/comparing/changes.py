"""The table for one parameter: whether any conditions differ, and the change between each two."""

import itertools
import math
from typing import Any

import numpy as np
import pandas as pd

from memgame.people.studies.comparing.equality import Verdict, equality_test
from memgame.people.studies.comparing.groups import shown
from memgame.people.studies.comparing.refits import Sample

_RESULTS = ["change", "low", "high", "p_value", "F", "df1", "df2", "note"]
_WHOLE_NUMBER = "no test: the jackknife fails for a whole number; compare half-lives with model='decay'"


def table_of(sample: Sample, names: list[Any]) -> pd.DataFrame:
    """One parameter's overall test, and its change between each two conditions."""
    columns = columns_for(names, taken=_RESULTS)
    couples = list(itertools.combinations(range(len(names)), 2))
    test, note = tested(sample, names)
    rows = [dict(zip(columns, sample.values, strict=True)) | test._asdict() | {"note": note}]
    for couple in couples:
        two = sample.only(couple)
        test, note = tested(two, [names[place] for place in couple])
        low, high = _interval(two, test.df2, outside=0.05 / len(couples))
        test = test._replace(p_value=np.minimum(len(couples) * test.p_value, 1))
        estimates = {columns[place]: sample.values[place] for place in couple}
        change = {"change": _difference(*two.values), "low": low, "high": high}
        rows.append(estimates | change | test._asdict() | {"note": note})
    index = ["overall", *(f"{names[first]} to {names[second]}" for first, second in couples)]
    return pd.DataFrame(rows, index=index, columns=pd.Index([*columns, *_RESULTS], tupleize_cols=False))


def tested(sample: Sample, names: list[Any]) -> tuple[Verdict, str]:
    """Whether the estimates differ, with a note if the test is missing or rough."""
    if unknown := list(itertools.compress(names, np.isnan(sample.values))):
        return Verdict(), f"no test: the flips give no estimate in {shown(unknown)}"
    if sample.name == "capacity":
        return Verdict(), _WHOLE_NUMBER
    test = equality_test(sample.scaled(sample.values), sample.spread())
    if math.isnan(test.p_value):
        return test, "no test: too few players differ for so many conditions"
    if stuck := list(itertools.compress(names, sample.stuck)):
        return test, f"a rough test: the estimate is stuck in {shown(stuck)}"
    return test, ""


def _interval(two: Sample, freedom: float, outside: float) -> tuple[float, float]:
    """The least and greatest change, in the parameter's own units, on the ellipse of likely values around the two.

    It holds 0 exactly when the test finds no change. For a chance, it is the change plus or minus t standard errors.
    """
    from scipy import stats

    if math.isnan(freedom):
        return math.nan, math.nan
    covariance = two.spread().covariance
    angles = np.radians([135, 315] if two.is_chance else np.arange(0, 360, 0.25))
    directions = np.array([np.cos(angles), np.sin(angles)])
    reaches = covariance @ directions
    errors = np.sqrt(np.maximum((directions * reaches).sum(axis=0), np.finfo(float).tiny))
    edge = two.scaled(two.values)[:, np.newaxis] + stats.t.isf(outside / 2, freedom) * reaches / errors
    changes = np.clip(_difference(*edge), -1, 1) if two.is_chance else _difference(*two.unscaled(edge))
    return changes.min(), changes.max()


def _difference(before: Any, after: Any) -> Any:
    """From infinite to infinite is no change."""
    with np.errstate(invalid="ignore"):
        return np.where(before == after, 0.0, after - before)[()]


def columns_for(names: list[Any], taken: list[str]) -> list[Any]:
    """A condition with the name of one of the table's own columns is told apart from it."""
    columns = []
    for name in names:
        column = name
        if isinstance(name, str) and name in taken:
            while column in map(str, names):
                column += " (condition)"
        columns.append(column)
    return columns

"""Estimate memory from a log, group by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.memory import READINGS
from memgame.people.fitting.choices import prepared
from memgame.people.fitting.models import FORGETTING, Fitted
from memgame.people.logs.columns import plain
from memgame.people.logs.reading import Source

MODELS = tuple(FORGETTING)


def column_named(log: pd.DataFrame, name: Any, argument: str) -> Any:
    """The log's column of this name, whatever its case and spaces."""
    for column in (name, *(column for column in log if plain(column) == plain(name))):
        if column in log:
            return column
    raise ValueError(f"{argument}: the log has no column {name!r}; it has {', '.join(map(str, log))}")


def rows_by(log: pd.DataFrame, columns: Sequence[Any]) -> dict[Any, np.ndarray]:
    """The rows of each group, in order of first appearance."""
    if not columns:
        return {"all": np.arange(len(log))}
    groups = log.groupby(list(columns) if len(columns) > 1 else columns[0], sort=False, dropna=False, observed=True)
    return dict(sorted(groups.indices.items(), key=lambda group: group[1][0]))


def fit(
    log: Source, model: str = "lapses", by: str | Sequence[str] | None = None, *, lapse: str = "guess"
) -> pd.DataFrame:
    """Estimate memory from the cards chosen, by maximum likelihood. The estimates are no clinical measure.

    Returns a row for each group of `by`, which is the index: its games and flips; m1 to m4, each with a 95%
    profile-likelihood interval (m1_low, m1_high and so on); the log-likelihood; and a note. A parameter about which the
    flips say nothing is NaN, and the note says so.

    Args:
        log: a table from `read_log`, or anything that `read_log` reads.
        model: "lapses" is the paper's player. "capacity" adds the number of cards that memory holds, and "decay" the
            half-life of a card's trace in flips.
        lapse: the reading of a lapse, as in `Memory`.
    """
    model, lapse = _checks.one_of("model", model, MODELS), _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    columns = [] if by is None else [column_named(log, name, "by") for name in _checks.several("by", by)]
    groups, rows = rows_by(log, columns), []
    with progress_bar(len(log), "Fitting") as bar:
        for members in groups.values():
            part = flips.part(members)
            fitted = Fitted(part, model, lapse)
            row = {"games": int(np.sum(part.place == 0)), "flips": fitted.counted, **fitted.estimates()}
            if left_out := part.own.sum() - fitted.counted:
                note = f"{left_out} flips of unfinished games are left out, because their cards' pairs are unknown"
                row["note"] = "; ".join(filter(None, [row["note"], note]))
            rows.append(row)
            bar.update(len(members))
    index = (
        pd.MultiIndex.from_tuples(groups, names=columns)
        if len(columns) > 1
        else pd.Index(groups, name=next(iter(columns), None))
    )
    return pd.DataFrame(rows, index=index)

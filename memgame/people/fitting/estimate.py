"""Estimate memory from a log, group by group."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.memory import READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, fitted
from memgame.people.logs.headers import plain
from memgame.people.logs.reading import Source


def fit(
    log: Source, model: str = "lapses", by: str | Sequence[str] | None = None, *, lapse: str = "guess"
) -> pd.DataFrame:
    """Estimate memory from the cards chosen, by maximum likelihood. The estimates are no clinical measure.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        model: "lapses" is the paper's player. "capacity" adds the number of cards that memory holds, and "decay" the
            half-life of a card's trace in flips. "habits" adds to decay the weights of a `HabitsPlayer`.
        by: the column, or columns, whose groups are fitted apart. A group is treated as one player.
        lapse: the reading of a lapse, as in `Memory`.

    Returns:
        A row for each group, which is the index. It has the group's games and flips; m1 to m4, and the model's other
        parameters, each with a 95% profile-likelihood interval (m1_low, m1_high and so on); the log-likelihood; and a
        note. A parameter about which the flips say nothing is NaN, and the note says so. No interval is a single
        point: if only a capacity of 6 fits, it is 5.5 to 6.5.

    Examples:
        >>> from memgame import Memory, cards, people
        >>> games = cards.play_many(8, cards.PaperPlayer(Memory(m3=0.7)), 30, seed=1)
        >>> fit(people.log_of(games))[["games", "m3", "m3_low", "m3_high"]].round(2)
             games    m3  m3_low  m3_high
        all     30  0.69    0.63     0.74
    """
    model = _checks.one_of("model", model, MODELS)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    columns = [] if by is None else [column_named(log, name, "by") for name in _checks.several("by", by)]
    groups = rows_by(log, columns)
    speed.expect(model, fits=len(groups), flips=len(log))
    results = []
    with progress_bar(len(log), "Fitting") as bar:
        for rows in groups.values():
            results.append(_result_for(flips.part(rows), model, lapse))
            bar.update(len(rows))
    return pd.DataFrame(results, index=_index_of(list(groups), columns))


def _result_for(flips: Flips, model: str, lapse: str) -> dict[str, float | str]:
    found = fitted(flips, model, lapse)
    result: dict[str, float | str] = {"games": len(np.unique(flips.game)), "flips": int(flips.counted.sum())}
    notes = []
    for name, estimate in found.estimates().items():
        result |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        if estimate.note:
            notes.append(estimate.note)
    if left_out := np.sum(flips.own & ~flips.judgeable):
        notes.append(f"{left_out} flips of unfinished games are left out, because their cards' pairs are unknown")
    return result | {"log_likelihood": found.height, "note": "; ".join(notes)}


def _index_of(groups: list[Any], columns: list[Hashable]) -> pd.Index:
    if len(columns) > 1:
        return pd.MultiIndex.from_tuples(groups, names=columns)
    return pd.Index(groups, name=columns[0] if columns else None)


def column_named(log: pd.DataFrame, name: Hashable, argument: str) -> Hashable:
    """The log's column of this name, whatever its case and spaces."""
    if name in log:
        return name
    for column in log:
        if plain(column) == plain(name):
            return column
    raise ValueError(f"{argument}: the log has no column {name!r}; it has {', '.join(map(str, log))}")


def rows_by(log: pd.DataFrame, columns: list[Hashable]) -> dict[Any, np.ndarray]:
    """The rows of each group, in order of first appearance."""
    if not columns:
        return {"all": np.arange(len(log))}
    rows = log.groupby(columns if len(columns) > 1 else columns[0], sort=False, dropna=False, observed=True).indices
    return dict(sorted(rows.items(), key=_first_row))


def _first_row(group: tuple[Any, np.ndarray]) -> int:
    _, rows = group
    return rows[0]

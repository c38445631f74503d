"""What `memgame fit --by player` adds to the raw estimates: their reliability, and partly pooled ones."""

import argparse
import math
import re
from collections.abc import Hashable

import pandas as pd

from memgame.people import fit, fit_players, reliability
from memgame.people.fitting.estimate import rows_by
from memgame.people.logs.errors import warn

# Pooling goes over every player's flips many times. Beyond these sizes it waits to be asked for.
_MOST_PLAYERS = 200
_MOST_FLIPS = 200_000
_MOST_GROUPS = 20

_START_OF_POOLED_NOTE = re.compile(r"(?:^|; )(?=pooling needs|no reliability)|$")
_ENDINGS = {"reliability": "", "low": "_low", "high": "_high"}


def estimates(log: pd.DataFrame, by: list[Hashable], options: argparse.Namespace) -> pd.DataFrame:
    """What `fit` gives, with more columns. People are pooled within each group of the other columns in `by`."""
    is_large = not options.whole_log and (log.player.nunique() > _MOST_PLAYERS or len(log) > _MOST_FLIPS)
    if by == ["player"] and not is_large:
        return _pooled(log, options)

    raw = fit(log, options.model, options.by, lapse=options.lapse)
    others = [column for column in by if column != "player"]
    groups = rows_by(log, others)
    if len(groups) > _MOST_GROUPS or _splits_games(log, others):
        warn(f"reliability and pooled estimates need at most {_MOST_GROUPS} groups of whole games; try --by player")
        return raw
    parts = []
    for rows in groups.values():
        part = log.iloc[rows]
        table = _reliability_alone(part, options) if is_large else _pooled(part, options)
        first_rows = [rows[own[0]] for own in rows_by(part, ["player"]).values()]
        parts.append(table.drop(columns=raw.columns, errors="ignore").set_axis(first_rows))
    more = pd.concat(parts).sort_index()  # The groups of `fit` are in the order of their first rows.
    return pd.concat([raw, more.set_axis(raw.index)], axis=1)


def with_notes_apart(table: pd.DataFrame) -> pd.DataFrame:
    """From `fit_players`. `note` is then just as `fit` gives it, and the rest is `pooled_note`."""
    own, pooled = zip(*(_START_OF_POOLED_NOTE.split(note, maxsplit=1) for note in table.note), strict=True)
    return table.assign(note=list(own), pooled_note=list(pooled))


def _splits_games(log: pd.DataFrame, columns: list[Hashable]) -> bool:
    keys = [log[key] for key in ("player", "condition", "game") if key in log]
    return any(log[column].groupby(keys, dropna=False).nunique(dropna=False).max() > 1 for column in columns)


def _pooled(log: pd.DataFrame, options: argparse.Namespace) -> pd.DataFrame:
    return with_notes_apart(fit_players(log, options.model, lapse=options.lapse))


def _reliability_alone(log: pd.DataFrame, options: argparse.Namespace) -> pd.DataFrame:
    """From players spread evenly through the log."""
    players = log.player.unique()
    some = players[:: math.ceil(len(players) / _MOST_PLAYERS)]
    table = reliability(log[log.player.isin(some)], options.model, lapse=options.lapse)
    columns: dict[str, object] = {}
    for name, row in table.iterrows():
        columns |= {f"{name}_pooled{ending}": math.nan for ending in _ENDINGS.values()}
        columns |= {f"{name}_reliability{ending}": row[column] for column, ending in _ENDINGS.items()}
    remarks = ["a log this large is pooled only with --whole-log", *table.note[table.reliability.isna()].unique()]
    if len(some) < len(players):
        remarks.append(f"reliability is from {len(some)} of the {len(players):,} players")
    return pd.DataFrame(columns | {"pooled_note": "; ".join(remarks)}, index=range(len(players)))

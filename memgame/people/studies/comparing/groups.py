"""Which flips are compared, and whether the comparison is a fair one."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.people.fitting.estimate import column_named
from memgame.people.fitting.flips import Flips
from memgame.people.logs.errors import warn
from memgame.people.studies.units import numbered

_MOST_BLOCKS = 100  # With more players than this, the jackknife leaves out several at a time.
_FEWEST_PLAYERS = 3
_MOST_NAMES_SHOWN = 10
_UNLIKE_DECKS = 0.1  # A warning is given if conditions' shares of games on some deck are further apart than this.

Groups = dict[Any, np.ndarray]
"""Each condition's rows of the log."""


def chosen(groups: Groups, conditions: Sequence[Any] | None, column: Hashable) -> Groups:
    groups = {name.item() if isinstance(name, np.number | np.bool_) else name: rows for name, rows in groups.items()}
    found = f"the column {column!r} has {shown(list(groups))}"
    if len(groups) < 2:
        raise ValueError(f"by: a comparison needs two conditions, but {found} only; name another column with by=")
    if conditions is None:
        return _without_blanks(groups, column)
    names = _checks.several("conditions", conditions)
    if missing := [name for name in names if name not in groups]:
        raise ValueError(f"conditions: there is no {shown(missing)}; {found}, so choose among those")
    if len(names) < 2 or len(set(names)) < len(names):
        raise ValueError(f"conditions must name two or more, each once, not {conditions!r}; {found}")
    return {name: groups[name] for name in names}


def _without_blanks(groups: Groups, column: Hashable) -> Groups:
    named = {name: rows for name, rows in groups.items() if not pd.isna(name) and str(name).strip()}
    if len(named) == len(groups):
        return groups
    flips = sum(map(len, groups.values())) - sum(map(len, named.values()))
    outcome = "left out" if len(named) >= 2 else "compared as a condition of their own"
    warn(f"{flips:,} flips are blank in the column {column!r}, and are {outcome}; fill it in to say where they belong")
    return named if len(named) >= 2 else groups


def blocks_of_players(log: pd.DataFrame, groups: Groups) -> np.ndarray:
    """For each flip, the number of the players who are left out together."""
    need = f"a test across people needs at least {_FEWEST_PLAYERS} players in each condition"
    instead = "fit(log, by=...) describes each condition without a test"
    try:
        block = numbered(log[column_named(log, "player", "log")]) % _MOST_BLOCKS
    except ValueError:
        raise ValueError(f"log: {need}, but no column says who played; add one called 'player'. {instead}") from None
    players = {name: len(np.unique(block[rows])) for name, rows in groups.items()}
    small = [f"{name!r} has {count}" for name, count in players.items() if count < _FEWEST_PLAYERS]
    if not small:
        return block
    enough = [name for name, count in players.items() if count >= _FEWEST_PLAYERS]
    if len(enough) >= 2:
        instead = f"Compare the others with conditions=[{shown(enough)}]"
    raise ValueError(f"log: {need}, but {shown(small, str)}. {instead}")


def warn_of_unlike_decks(log: pd.DataFrame, flips: Flips, groups: Groups) -> None:
    decks = [log.pairs.iloc[rows].groupby(flips.game[rows]).first() for rows in groups.values()]
    shares = pd.DataFrame([sizes.value_counts(normalize=True) for sizes in decks]).fillna(0)
    if (shares.max() - shares.min()).max() > _UNLIKE_DECKS:
        means = [f"{sizes.mean():.3g} in {name!r}" for name, sizes in zip(groups, decks, strict=True)]
        warn(
            f"the conditions were played on different decks (mean pairs: {shown(means, str)}), which alone can change "
            f"the estimates; compare games of one size, as in log[log.pairs == {log.pairs.mode()[0]}]"
        )


def shown(names: list[Any], text: Callable[[Any], str] = repr) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    return ", ".join(map(text, names[:_MOST_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")

"""Cut a large log down to a random sample of whole games, so that the report's work is bounded."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

_KEPT_IN_EACH_CONDITION = 5  # Players. They come first, so that a small condition is not lost.
_FEWEST_PLAYERS = 40  # Below this, a sample is made smaller by leaving out games, and not people.
_FEWEST_GAMES = 2  # Of each player in each condition, so that there are halves to compare.


class Limit(NamedTuple):
    players: float = math.inf
    flips: float = math.inf


def sampled(games: pd.DataFrame, limit: Limit, seed: int) -> pd.DataFrame:
    """Some of the games, in order. Each is a row with its `player`, its `condition` and its number of `flips`."""
    if games.player.nunique() <= limit.players and games.flips.sum() <= limit.flips:
        return games
    shuffled = games.sample(frac=1, random_state=np.random.default_rng(seed))
    queue = _players_in_turn(games, seed)
    flips_so_far = games.groupby("player").flips.sum()[queue].cumsum()
    players = min(max((flips_so_far <= limit.flips).sum(), _FEWEST_PLAYERS), limit.players)
    shuffled = shuffled[shuffled.player.isin(queue[: int(players)])]

    turn = shuffled.groupby(["player", "condition"]).cumcount()
    turns = (shuffled.flips.groupby(turn).sum().cumsum() <= limit.flips).sum()
    return shuffled[turn < max(turns, _FEWEST_GAMES)].sort_index()


def _players_in_turn(games: pd.DataFrame, seed: int) -> pd.Index:
    """A random order in which any first part has about the whole log's share of each condition."""
    entries = games[["player", "condition"]].drop_duplicates()
    players = entries.player.drop_duplicates().sample(frac=1, random_state=np.random.default_rng(seed))
    entries = entries.set_index("player").loc[players]
    in_condition = entries.groupby("condition").condition
    place = in_condition.cumcount().to_numpy()
    urgency = np.where(place < _KEPT_IN_EACH_CONDITION, 0, place / in_condition.transform("size").to_numpy())
    return entries.index[np.argsort(urgency, kind="stable")].unique()

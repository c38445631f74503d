"""Sort a sheet's flips into games, and check that none is missing or out of order."""

import itertools

import numpy as np
import pandas as pd

from memgame.people.logs.columns import AS_TYPED, IS_SECOND
from memgame.people.logs.faults import Faults
from memgame.people.logs.options import column_option

KEYS = ("file", "player", "condition", "game")
_OF_A_FLIP = {"move", "flip", "position", "face", "pair", "match", "mover", "row", "column", IS_SECOND, AS_TYPED}


def grouped(flips: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The flips with each game's rows together and in their order, and for each whether its keys are new."""
    keys = [key for key in KEYS if key in flips]
    if not keys:
        return flips, np.arange(len(flips)) == 0
    group = flips.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    order = np.argsort(group, kind="stable")
    return flips.iloc[order], np.diff(group[order], prepend=-1) != 0


def places_in_game(begins: np.ndarray) -> np.ndarray:
    """For each flip, how many came before it in its game."""
    rows = np.arange(len(begins))
    starts = np.maximum.accumulate(np.where(begins, rows, 0))
    return rows - starts


def spans_of(begins: np.ndarray) -> list[slice]:
    edges = [*np.flatnonzero(begins).tolist(), len(begins)]
    return [slice(start, end) for start, end in itertools.pairwise(edges)]


def count_before(happens: np.ndarray, place: np.ndarray) -> np.ndarray:
    """For each flip, how often something happened earlier in its game."""
    in_whole_log = np.cumsum(happens) - happens
    return in_whole_log - in_whole_log[np.arange(len(place)) - place]


def split_games(flips: pd.DataFrame, faults: Faults) -> tuple[pd.DataFrame, np.ndarray]:
    """The flips game by game, and for each whether it begins one."""
    flips, begins = grouped(flips)
    counter = next((name for name in ("move", "flip") if name in flips), None)
    if counter == "flip" and _says_first_or_second(flips.flip):
        flips = flips.assign(**{IS_SECOND: flips.flip == flips.flip.max()})
    elif counter:
        counts = flips[counter].ffill().fillna(1).to_numpy(np.int64)  # A count that is missing is already a fault.
        begins = begins | _restarts(flips, begins, counts)
        _check_counter(flips[counter], counts, begins, faults)
    if IS_SECOND in flips:
        is_wrong = flips[IS_SECOND].to_numpy() != (places_in_game(begins) % 2 == 1)
        faults.add_where(is_wrong, flips.index, "the move before this one lacks a flip")
    return flips.drop(columns=[IS_SECOND, "flip"], errors="ignore"), begins


def _says_first_or_second(column: pd.Series) -> bool:
    return len(column) > 2 and set(column.dropna()) in ({1, 2}, {0, 1})


def _restarts(flips: pd.DataFrame, begins: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Where the count starts again. Under one game number, that also needs a change in a column such as session."""
    restarts = (np.diff(counts, prepend=0) < 0) & (counts <= 1) & ~begins
    if "game" not in flips or not restarts.any():
        return restarts
    is_mid_game = ~restarts & ~begins
    confirmed = np.zeros(len(flips), bool)
    for name in set(flips) - _OF_A_FLIP:
        changes = np.diff(pd.factorize(flips[name])[0], prepend=0) != 0
        if not (changes & is_mid_game).any():
            confirmed |= changes
    return restarts & confirmed


def _check_counter(column: pd.Series, counts: np.ndarray, begins: np.ndarray, faults: Faults) -> None:
    """A column may count moves or flips, from 0, from 1, or on from the game before."""
    place = places_in_game(begins)
    first_count = counts[np.arange(len(counts)) - place]
    expected = first_count + (place if _counts_flips(counts, place) else place // 2)
    last_counts = counts[np.roll(begins, -1)]
    starts_late = begins & (counts > 1) & ~np.isin(counts - 1, last_counts)
    expected[starts_late] = 1

    def cause(flip: int) -> str:
        why = "a row is missing, repeated or out of order, or an earlier row's player, condition or game is mistyped"
        if counts[flip] == first_count[flip] and place[flip] > 3:
            why += f"; if the game numbers start again here, give {column_option('game', None)}"
        return f"{column.name} is {counts[flip]} where {expected[flip]} should come: {why}"

    faults.add_where(counts != expected, column.index, cause)


def _counts_flips(counts: np.ndarray, place: np.ndarray) -> bool:
    """Whether the count changes within most moves."""
    changes_within_move = np.diff(counts, prepend=0)[place % 2 == 1] != 0
    return bool(changes_within_move.sum() > len(changes_within_move) / 2)

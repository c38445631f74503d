"""Sort a sheet's flips into games, and check that none is missing or out of order."""

import numpy as np
import pandas as pd

from memgame.people.logs.sheets import Sheet

KEYS = ("file", "player", "condition", "game")
_OF_A_FLIP = {"move", "flip", "position", "face", "pair", "match", "mover", "_second"}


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


def split_games(sheet: Sheet, flips: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The flips game by game, and for each whether it begins one."""
    flips, begins = grouped(flips)
    counter = next((name for name in ("move", "flip") if name in flips), None)
    if counter == "flip" and _says_first_or_second(flips.flip):
        flips = flips.assign(_second=flips.flip == flips.flip.max())
    elif counter:
        begins = begins | _restarts(flips, begins, flips[counter].to_numpy())
        _check_counter(sheet, flips, begins, counter)
    if "_second" in flips:
        is_wrong = flips["_second"].to_numpy() != (places_in_game(begins) % 2 == 1)
        if is_wrong.any():
            raise sheet.error(flips.index[is_wrong.argmax()], "the move before this one lacks a flip")
    return flips.drop(columns=["_second", "flip"], errors="ignore"), begins


def _says_first_or_second(column: pd.Series) -> bool:
    return len(column) > 2 and set(column) in ({1, 2}, {0, 1})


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


def _check_counter(sheet: Sheet, flips: pd.DataFrame, begins: np.ndarray, name: str) -> None:
    """A column may count moves or flips, from 0, from 1, or on from the game before."""
    counts = flips[name].to_numpy().astype(np.int64)
    place = places_in_game(begins)
    first_count = counts[np.arange(len(counts)) - place]
    expected = first_count + (place if _counts_flips(counts, place) else place // 2)
    last_counts = counts[np.roll(begins, -1)]
    starts_late = begins & (counts > 1) & ~np.isin(counts - 1, last_counts)
    expected[starts_late] = 1
    is_wrong = counts != expected
    if is_wrong.any():
        row = is_wrong.argmax()
        cause = f"{name} is {counts[row]} where {expected[row]} should come"
        why = "a row is missing, repeated or out of order, or an earlier row's player, condition or game is mistyped"
        raise sheet.error(flips.index[row], f"{cause}: {why}")


def _counts_flips(counts: np.ndarray, place: np.ndarray) -> bool:
    """Whether the count changes within most moves."""
    changes_within_move = np.diff(counts, prepend=0)[place % 2 == 1] != 0
    return bool(changes_within_move.sum() > len(changes_within_move) / 2)

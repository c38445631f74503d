"""Sort a sheet's flips into games, and check that none is missing or out of order."""

import numpy as np
import pandas as pd

from memgame.people.logs.sheets import Sheet

KEYS = ("file", "player", "condition", "game")
_OF_A_FLIP = {"move", "flip", "position", "face", "pair", "match", "mover", "_second"}


def grouped(flips: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The flips with each game's rows together and in their order, and for each whether its keys are new."""
    keys = [key for key in KEYS if key in flips]
    group = flips.groupby(keys, sort=False, dropna=False).ngroup().to_numpy() if keys else np.zeros(len(flips), int)
    order = np.argsort(group, kind="stable")
    return flips.iloc[order], np.diff(group[order], prepend=-1) != 0


def places_in_game(begins: np.ndarray) -> np.ndarray:
    """For each flip, how many came before it in its game."""
    rows = np.arange(len(begins))
    return rows - np.maximum.accumulate(rows * begins)


def split_games(sheet: Sheet, flips: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The flips game by game, and for each whether it begins one."""
    flips, begins = grouped(flips)
    counter = next((name for name in ("move", "flip") if name in flips), None)
    if counter == "flip" and set(flips.flip) in ({1, 2}, {0, 1}) and len(flips) > 2:  # First or second, not a count.
        flips, counter = flips.assign(_second=flips.flip == flips.flip.max()), None
    if counter:
        begins = begins | _restarts(flips, begins, flips[counter].to_numpy())
        _check_counter(sheet, flips, begins, counter)
    if "_second" in flips and (wrong := flips["_second"].to_numpy() != (places_in_game(begins) % 2 == 1)).any():
        raise sheet.error(flips.index[wrong.argmax()], "the move before this one lacks a flip")
    return flips.drop(columns=["_second", "flip"], errors="ignore"), begins


def _restarts(flips: pd.DataFrame, begins: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Where the count starts again. Under one game number, that also needs a change in a column such as session."""
    again = (np.diff(counts, prepend=0) < 0) & (counts <= 1) & ~begins
    if "game" in flips and again.any():
        changed = np.zeros(len(flips), bool)
        for name in set(flips) - _OF_A_FLIP:
            changes = np.diff(pd.factorize(flips[name])[0], prepend=0) != 0
            changed |= changes & ~(changes & ~again & ~begins).any()
        again &= changed
    return again


def _check_counter(sheet: Sheet, flips: pd.DataFrame, begins: np.ndarray, name: str) -> None:
    """A column may count moves or flips, from 0, from 1, or on from the game before."""
    counts, place = flips[name].to_numpy().astype(np.int64), places_in_game(begins)
    first = counts[np.arange(len(counts)) - place]
    counts_flips = 2 * np.sum((place % 2 == 1) & (np.diff(counts, prepend=0) != 0)) > np.sum(place % 2)
    expected = first + (place if counts_flips else place // 2)
    late_start = begins & (counts > 1) & ~np.isin(counts - 1, counts[np.roll(begins, -1)])
    if (wrong := (counts != expected) | late_start).any():
        row = wrong.argmax()
        cause = f"{name} is {counts[row]} where {1 if late_start[row] else expected[row]} should come"
        why = "a row is missing, repeated or out of order, or an earlier row's player, condition or game is mistyped"
        raise sheet.error(flips.index[row], f"{cause}: {why}")

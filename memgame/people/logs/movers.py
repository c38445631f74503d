"""Whose flip it is. The person's flips are fitted. A computer's flips, and hinted ones, are only watched."""

import numpy as np
import pandas as pd

from memgame._text import first_few
from memgame.people.logs.errors import LogError
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.options import option
from memgame.people.logs.sheets import Sheet, as_text, each_distinct

_WATCHED = ("computer", "hint")
MACHINES = ("computer", "robot", "bot", "cpu", "opponent")
_WORDS_FOR_THE_PERSON = ("", "player", "person", "human", "participant", "subject", "student", "child", "user", "me")


def is_own(flips: pd.DataFrame, place: np.ndarray) -> np.ndarray:
    """Which flips the person chose, given each one's place in its game."""
    if "mover" not in flips:
        return np.ones(len(flips), bool)
    return ~_movers(flips, place).isin(_WATCHED).to_numpy()


def is_by_computer(flips: pd.DataFrame, place: np.ndarray) -> np.ndarray:
    if "mover" not in flips:
        return np.zeros(len(flips), bool)
    return (_movers(flips, place) == "computer").to_numpy()


def has_rivals(flips: pd.DataFrame, place: np.ndarray) -> bool:
    """Whether there is a mover of unknown kind, and someone else who could be the person."""
    if "mover" not in flips:
        return False
    movers = _movers(flips, place)
    is_unknown = _is_unknown(flips, movers)
    if not is_unknown.any():
        return False
    could_be_the_person = ~movers.isin(_WATCHED).to_numpy()
    game = np.cumsum(place == 0)
    share_a_game = movers[could_be_the_person].groupby(game[could_be_the_person]).nunique().max() > 1
    return bool(share_a_game or (could_be_the_person & ~is_unknown).any())


def with_movers(
    sheet: Sheet, flips: pd.DataFrame, place: np.ndarray, persons: frozenset[str], ledger: Ledger
) -> pd.DataFrame:
    """The flips with a mover column that says who the person is, if the log or the caller speaks of movers."""
    if "mover" in flips:
        movers = _movers(flips, place)
        if movers.isin(persons).any():
            others = np.where(movers == "hint", "hint", "computer")
            flips = flips.assign(logged_mover=flips.mover, mover=np.where(movers.isin(persons), "player", others))
        elif (is_unknown := _is_unknown(flips, movers)).any():
            _doubt_movers(sheet, flips, place, flips.mover[is_unknown], ledger)
    if "hinted" in flips and flips["hinted"].dtype == bool:
        if flips["hinted"].all():
            ledger.note("every flip is marked as hinted; for no hint, use a blank, False or 0", sheet.name)
        is_hinted = flips["hinted"].to_numpy() & is_own(flips, place)
        flips = flips.assign(mover=np.where(is_hinted, "hint", flips.get("mover", "player"))).drop(columns="hinted")
    return flips


def _doubt_movers(sheet: Sheet, flips: pd.DataFrame, place: np.ndarray, unknown: pd.Series, ledger: Ledger) -> None:
    if has_rivals(flips, place):
        everyone = list(flips.mover[is_own(flips, place)].unique())
        likeliest = min(everyone, key=lambda name: (_folded(name) in MACHINES, name in set(unknown)))
        raise LogError(
            f"{sheet.name}: the movers are {first_few(map(repr, everyone))}, and only one of them can be fitted; "
            f"say who the person is with, for example, {option('person', likeliest)}"
        )
    ledger.note(
        f"the mover {first_few(map(repr, unknown))} is taken to be the person; "
        f"confirm it with {option('person', unknown.iloc[0])}",
        sheet.name,
    )


def _movers(flips: pd.DataFrame, place: np.ndarray) -> pd.Series:
    """In lower case. A move's second flip is by the mover of its first, if it names none."""
    movers = each_distinct(flips.mover, _folded)
    before = movers.shift(1)
    return movers.mask((place % 2 == 1) & (movers == "").to_numpy() & (before != "hint").to_numpy(), before.to_numpy())


def _is_unknown(flips: pd.DataFrame, movers: pd.Series) -> np.ndarray:
    is_unknown = ~movers.isin([*_WATCHED, *_WORDS_FOR_THE_PERSON]).to_numpy()
    if is_unknown.any() and "player" in flips:
        is_unknown &= movers.to_numpy() != each_distinct(flips.player, _folded).to_numpy()
    return is_unknown


def _folded(value: object) -> str:
    return as_text(value).strip().casefold()

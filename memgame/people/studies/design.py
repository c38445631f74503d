"""Who played in which circumstances, so that people are compared only with others who played in the same ones.

A circumstance is a condition together with a size of deck. Both move the estimates, and neither is part of the person.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import Flips
from memgame.people.logs.headers import plain

_MOST_UNLIKE = 0.2  # Peers differ in the circumstances of at most this share of their games.


class Person(NamedTuple):
    """A player's rows of the log, and for each of those the number of its game and of its circumstance."""

    rows: np.ndarray
    game: np.ndarray
    circumstance: np.ndarray

    def games_by_circumstance(self) -> dict[int, np.ndarray]:
        """Each in the order played."""
        return {int(one): np.unique(self.game[self.circumstance == one]) for one in np.unique(self.circumstance)}

    def only(self, games: list[int]) -> "Person":
        kept = np.isin(self.game, games)
        return Person(*(column[kept] for column in self))

    @property
    def games(self) -> int:
        return len(np.unique(self.game))


def people_in(log: pd.DataFrame, flips: Flips, by: str | None) -> dict[Hashable, Person]:
    """Each player's own flips, in the order of `fit(log, by="player")`."""
    columns: list[Hashable] = ["pairs"]
    lacks_the_default = by == "condition" and by not in map(plain, log)
    if by is not None and not lacks_the_default:
        columns.append(column_named(log, by, "by"))
    circumstance = np.empty(len(log), int)
    for number, rows in enumerate(rows_by(log, list(dict.fromkeys(columns))).values()):
        circumstance[rows] = number
    _, first_rows, game = np.unique(flips.game, return_index=True, return_inverse=True)
    circumstance = circumstance[first_rows][game]  # A game is never split, so it keeps the circumstance it began in.
    players = rows_by(log, ["player"] if "player" in log else [])
    counted = flips.counted
    own_rows = {name: rows[counted[rows]] for name, rows in players.items()}
    return {name: Person(rows, game[rows], circumstance[rows]) for name, rows in own_rows.items()}


def halves_of(person: Person) -> tuple[Person, Person]:
    """Two halves with as many games as each other in every circumstance.

    The games go to halves A, B, B, A and so on, which shares out the gain from practice. Of an odd number the first
    is left out, since practice changes most after it.
    """
    first: list[int] = []
    second: list[int] = []
    for games in person.games_by_circumstance().values():
        for place, game in enumerate(games[len(games) % 2 :]):
            (first if place % 4 in (0, 3) else second).append(game)
    return person.only(first), person.only(second)


def mixes_of(people: list[Person]) -> np.ndarray:
    """A row to a person: the share of their games in each circumstance."""
    games = [person.games_by_circumstance() for person in people]
    counts = pd.DataFrame([{one: len(played) for one, played in each.items()} for each in games])
    table = counts.fillna(0).to_numpy(float)
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1)


def peer_groups(people: list[Person]) -> np.ndarray:
    """A number for each person, shared by those with nearly the same mix. The commonest mixes come first."""
    mixes = mixes_of(people)
    _, examples, counts = np.unique(mixes, axis=0, return_index=True, return_counts=True)
    group = np.full(len(people), -1)
    for example in examples[np.argsort(-counts, kind="stable")]:
        if group[example] < 0:
            unlike = abs(mixes - mixes[example]).sum(axis=1) / 2
            group[(group < 0) & (unlike.round(9) <= _MOST_UNLIKE)] = example
    return group

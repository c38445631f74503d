"""The law of the number of misses in a solitaire game, worked backward from its end.

Every pair leaves the table in a move of its own, so a game's length is its number of pairs plus its misses. States come
in layers, by the number of cards still unseen; state 0 has none. The arithmetic is in floats or in fractions.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np


class Edges(NamedTuple):
    """The outcomes of one move from each of several starts, in order of start."""

    start: np.ndarray
    chance: np.ndarray
    end: np.ndarray
    miss: np.ndarray
    lucky: np.ndarray

    @classmethod
    def from_columns(cls, ways: np.ndarray, unit: Any, end: np.ndarray, miss: Any, lucky: Any) -> "Edges":
        """From a row for each start and a column for each outcome. Each of the `ways` has the chance `unit`."""
        start, column = np.nonzero(ways)
        chance = ways[start, column].astype(object if isinstance(unit, Fraction) else float) * unit
        return cls(start, chance, end[start, column], np.array(miss, bool)[column], np.array(lucky, bool)[column])

    def average(self, values: np.ndarray) -> np.ndarray:
        """The expectation, from each start, of a value (or a row of values) given for each edge."""
        return np.add.reduceat((values.T * self.chance).T, np.flatnonzero(np.diff(self.start, prepend=-1)))


Layers = Iterable[tuple[np.ndarray, Edges]]


def unit_chance(ways: int, fractions: bool) -> Any:
    return Fraction(1, ways) if fractions else 1 / ways


def zeros(shape: Any, fractions: bool) -> np.ndarray:
    return np.full(shape, Fraction(0), object) if fractions else np.zeros(shape)


def moments(layers: Layers, states: int, deal: int, fractions: bool) -> tuple[Any, Any, Any]:
    """From the state `deal`: the mean and the variance of the misses, and the mean number of lucky moves."""
    means, variances, lucky = zeros((3, states), fractions)
    for rows, edges in layers:
        ahead = means[edges.end] + edges.miss
        mean = edges.average(ahead)
        variances[rows] = edges.average(variances[edges.end] + (ahead - mean[edges.start]) ** 2)
        means[rows], lucky[rows] = mean, edges.average(lucky[edges.end] + edges.lucky)
    return means.item(deal), variances.item(deal), lucky.item(deal)


def distribution(layers: Layers, states: int, deal: int, most: int, fractions: bool) -> np.ndarray:
    """From the state `deal`: the chance of 0, 1, … `most` misses."""
    chances = zeros((states, most + 1), fractions)
    chances[0, 0] += 1
    for unseen, (rows, edges) in enumerate(layers, start=1):
        ahead = chances[edges.end, : unseen + 1]
        ahead[edges.miss, 1:] = ahead[edges.miss, :-1]
        ahead[edges.miss, 0] *= 0
        chances[rows, : unseen + 1] = edges.average(ahead)
    return chances[deal]

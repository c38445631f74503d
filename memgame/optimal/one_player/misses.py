"""The law of the number of misses in a solitaire game, worked backward from its end.

Every pair leaves the table in a move of its own, so a game's length is its number of pairs plus its misses. States come
in layers, by the number of cards still unseen; state 0 has none. The arithmetic is in floats or in fractions.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

import numpy as np

Number = float | Fraction


def one_in(ways: int, fractions: bool) -> Number:
    return Fraction(1, ways) if fractions else 1 / ways


def zeros(shape: int | tuple[int, ...], fractions: bool) -> np.ndarray:
    return np.full(shape, Fraction(0), object) if fractions else np.zeros(shape)


def first_of_each(labels: np.ndarray) -> np.ndarray:
    """Where each label first occurs in a sorted array of labels from 0 up."""
    return np.flatnonzero(np.diff(labels, prepend=-1))


class Branch(NamedTuple):
    """One way for a move to go, from each of several starts: in how many `ways` it happens, and its `end` state.

    Both arrays have a row for each start. With several columns, they stand for as many branches.
    """

    ways: np.ndarray
    end: np.ndarray
    miss: bool = False
    lucky: bool = False


class Edges(NamedTuple):
    """The outcomes of one move from each of several starts, in order of start. Each array has an entry an outcome."""

    start: np.ndarray
    chance: np.ndarray
    end: np.ndarray
    miss: np.ndarray
    lucky: np.ndarray

    @classmethod
    def from_branches(cls, branches: Sequence[Branch], chance_of_one_way: Number) -> "Edges":
        """An edge for each start and each branch that can happen from it."""
        ways = np.column_stack([branch.ways for branch in branches])
        ends = np.column_stack([branch.end for branch in branches])
        widths = [1 if branch.ways.ndim == 1 else branch.ways.shape[1] for branch in branches]
        miss = np.array([branch.miss for branch in branches]).repeat(widths)
        lucky = np.array([branch.lucky for branch in branches]).repeat(widths)
        start, column = np.nonzero(ways)
        dtype = object if isinstance(chance_of_one_way, Fraction) else float
        chance = ways[start, column].astype(dtype) * chance_of_one_way
        return cls(start, chance, ends[start, column], miss[column], lucky[column])

    @classmethod
    def merged(cls, parts: Sequence["Edges"]) -> "Edges":
        edges = cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
        return edges.selected(np.argsort(edges.start, kind="stable"))

    def selected(self, which: np.ndarray) -> "Edges":
        return Edges(*(array[which] for array in self))

    def average(self, values: np.ndarray) -> np.ndarray:
        """The expectation, from each start, of a value (or a row of values) given for each edge."""
        chance = self.chance if values.ndim == 1 else self.chance[:, np.newaxis]
        return np.add.reduceat(values * chance, first_of_each(self.start))


class Policy(Protocol):
    """A way to play: a move from each of a number of `states`, one of which is the `deal`."""

    @property
    def states(self) -> int: ...

    @property
    def deal(self) -> int: ...

    @property
    def fractions(self) -> bool: ...

    def layers(self) -> Iterator[tuple[np.ndarray, Edges]]:
        """The states with 1, 2, 3 … cards unseen, and the edges from them."""


class Moments(NamedTuple):
    """The mean and the variance of a game's misses, and its mean number of lucky moves."""

    mean: Number
    variance: Number
    lucky: Number


def moments(policy: Policy) -> Moments:
    means = zeros(policy.states, policy.fractions)
    variances = zeros(policy.states, policy.fractions)
    lucky = zeros(policy.states, policy.fractions)
    for states, edges in policy.layers():
        mean_by_edge = means[edges.end] + edges.miss
        mean = edges.average(mean_by_edge)
        # The law of total variance: that which is left after the move, and that which the move itself brings.
        variances[states] = edges.average(variances[edges.end] + (mean_by_edge - mean[edges.start]) ** 2)
        means[states] = mean
        lucky[states] = edges.average(lucky[edges.end] + edges.lucky)
    return Moments(means.item(policy.deal), variances.item(policy.deal), lucky.item(policy.deal))


def distribution(policy: Policy, most_misses: int) -> np.ndarray:
    """The chance of 0, 1, … `most_misses` misses in a game."""
    zero = Fraction(0) if policy.fractions else 0.0
    chances = zeros((policy.states, most_misses + 1), policy.fractions)
    chances[0, 0] = zero + 1  # With every card seen, there are no more misses.
    for unseen, (states, edges) in enumerate(policy.layers(), start=1):
        possible = slice(unseen + 1)  # Each miss shows at least one unseen card.
        by_edge = chances[edges.end, possible]
        # A miss moves each chance along to one miss more.
        by_edge[edges.miss, 1:] = by_edge[edges.miss, :-1]
        by_edge[edges.miss, 0] = zero
        chances[states, possible] = edges.average(by_edge)
    return chances[policy.deal]

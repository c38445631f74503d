"""The states of a solitaire game with any number of copies of each rank, and where one flip leads.

A rank's *kind* is how many of its cards are hidden, and how many are seen and still on the table. A state counts the
ranks of each kind. Known pairs that can be of no more use are left out, since taking them is no decision.

There can be millions of states, so each has a number that is computed rather than looked up. Write its counts as
running totals, t0 <= t1 <= t2 …. Then t0 + 0 < t1 + 1 < t2 + 2 … is a set of different whole numbers, and the
combinatorial number system gives it the number C(t0, 1) + C(t1 + 1, 2) + C(t2 + 2, 3) + …, leaving no gaps.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Kind(NamedTuple):
    hidden: int
    seen: int


def kept(kind: Kind, hold: bool) -> int:
    """How many of a rank's seen cards stay on the table.

    A player who may hold pairs keeps as many as the hidden cards can use, one each. Any other takes every known pair.
    """
    return min(kind.seen, kind.hidden) if hold else kind.seen % 2


def kinds_of(copies: int, hold: bool) -> list[Kind]:
    """Every kind of rank that has a hidden card, and no pair waiting to be taken."""
    kinds = []
    for hidden in range(1, copies + 1):
        for seen in range(hidden % 2, copies - hidden + 1, 2):  # Cards leave in twos, so an even number is left.
            if seen == kept(Kind(hidden, seen), hold):
                kinds.append(Kind(hidden, seen))
    return kinds


def count_states(ranks: int, kinds: int) -> int:
    """The ways to share at most `ranks` ranks among so many kinds."""
    return math.comb(ranks + kinds, kinds)


def _running_totals(ranks: int, kinds: int) -> np.ndarray:
    """A row of running totals for each state, in order of number. It is built a column at a time.

    The state with 1, 0 and 2 ranks of three kinds has the running totals 1, 1, 3.
    """
    totals = np.zeros((1, 0), np.int16)
    for column in range(kinds):
        # Totals never fall, so this one can extend only the rows whose last total is no greater. Those come first.
        blocks = [totals[: count_states(total, column)] for total in range(ranks + 1)]
        new_column = np.repeat(np.arange(ranks + 1, dtype=np.int16), [len(block) for block in blocks])
        totals = np.column_stack([np.concatenate(blocks), new_column])
    return totals


class RankStates:
    """Every state with at most `ranks` ranks.

    Attributes:
        hidden, seen: for each kind, its cards.
        counts: for each state and kind, the number of such ranks.
        shown, taken, paired: for each state and kind, the state after a hidden card of that kind is shown; is matched
            with a seen one; or is matched with another hidden one.
    """

    def __init__(self, ranks: int, copies: int, hold: bool) -> None:
        self.hold = hold
        self.kinds = kinds_of(copies, hold)
        self.hidden = np.array([kind.hidden for kind in self.kinds])
        self.seen = np.array([kind.seen for kind in self.kinds])
        self._columns = np.arange(len(self.kinds))
        self._binomials = np.array(
            [[math.comb(total + column, column + 1) for total in range(ranks + 2)] for column in range(len(self.kinds))]
        )
        totals = _running_totals(ranks, len(self.kinds))
        self.counts = np.diff(totals, prepend=np.int16(0))
        self.shown = self._after(totals, more_hidden=-1, more_seen=1)
        self.taken = self._after(totals, more_hidden=-1, more_seen=-1)
        self.paired = self._after(totals, more_hidden=-2, more_seen=0)

    def number_of(self, ranks: Iterable[Kind]) -> int:
        """The number of the state that has these ranks."""
        columns = [self._column_of(kind) for kind in ranks]
        counts = np.bincount(columns, minlength=len(self.kinds))[: len(self.kinds)]
        return int(self._number(counts.cumsum()))

    def layers(self) -> list[np.ndarray]:
        """The states with 1, 2, 3 … cards unseen."""
        unseen = self.counts @ self.hidden
        in_order = np.argsort(unseen, kind="stable")
        return np.split(in_order, np.bincount(unseen).cumsum()[:-1])[1:]

    def _column_of(self, kind: Kind) -> int:
        """Where a rank is counted, once its spare pairs are taken. With nothing hidden, it is past the last column."""
        if kind.hidden == 0:
            return len(self.kinds)
        return self.kinds.index(Kind(kind.hidden, kept(kind, self.hold)))

    def _number(self, totals: np.ndarray) -> np.ndarray:
        return self._binomials[self._columns, totals].sum(axis=-1)

    def _after(self, totals: np.ndarray, more_hidden: int, more_seen: int) -> np.ndarray:
        """For each state and kind, the state after one such rank has changed by so many cards; 0 if none can."""
        ends = np.zeros(self.counts.shape, np.int32)
        for column, kind in enumerate(self.kinds):
            changed = Kind(kind.hidden + more_hidden, kind.seen + more_seen)
            if changed.hidden < 0 or changed.seen < 0:
                continue
            # A rank counts in the running total of its own kind, and of every later kind.
            change = np.zeros(len(self.kinds), int)
            change[column:] -= 1
            change[self._column_of(changed) :] += 1
            states = np.flatnonzero(self.counts[:, column])
            ends[states, column] = self._number(totals[states] + change)
        return ends

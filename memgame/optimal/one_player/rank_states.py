"""The states of a solitaire game with any number of copies of each rank, and where one flip leads.

A rank's *kind* is how many of its cards are hidden, and how many are seen and still on the table. A state counts the
ranks of each kind. Known pairs that can be of no more use are left out, since taking them is no decision.
"""

import math
from collections.abc import Iterable

import numpy as np

Kind = tuple[int, int]


def kept(hidden: int, seen: int, hold: bool) -> int:
    """How many of a rank's seen cards stay on the table. Each hidden card can use at most one."""
    return min(seen, hidden) if hold else seen % 2


def kinds_of(copies: int, hold: bool) -> list[Kind]:
    return [
        (hidden, seen)
        for hidden in range(1, copies + 1)
        for seen in range(hidden % 2, copies - hidden + 1, 2)
        if seen == kept(hidden, seen, hold)
    ]


class RankStates:
    """Every state with at most `ranks` ranks, numbered by the combinatorial number system.

    Attributes:
        counts: for each state, the number of ranks of each kind.
        shown, taken, paired: for each state and kind, the state after a hidden card of that kind is shown; is matched
            with a seen one; or is matched with another hidden one.
    """

    def __init__(self, ranks: int, copies: int, hold: bool) -> None:
        self.hold, self.kinds = hold, kinds_of(copies, hold)
        self.hidden, self.seen = np.array(self.kinds).T
        places = range(len(self.kinds))
        self._below = np.array([[math.comb(total + j, j + 1) for total in range(ranks + 2)] for j in places])
        totals = np.zeros((1, 0), np.int16)
        for j in places:
            parts = [totals[: math.comb(total + j, j)] for total in range(ranks + 1)]
            last = np.repeat(np.arange(ranks + 1, dtype=np.int16), [len(part) for part in parts])
            totals = np.column_stack([np.concatenate(parts), last])
        self.counts = np.diff(totals, prepend=np.int16(0))
        self.shown, self.taken, self.paired = (self._after(totals, *step) for step in [(-1, 1), (-1, -1), (-2, 0)])

    def _place(self, hidden: int, seen: int) -> int:
        """A kind's column; for a rank with nothing hidden, one past the last."""
        return self.kinds.index((hidden, kept(hidden, seen, self.hold))) if hidden else len(self.kinds)

    def _number(self, totals: np.ndarray) -> np.ndarray:
        return self._below[np.arange(len(self.kinds)), totals].sum(axis=-1)

    def _after(self, totals: np.ndarray, more_hidden: int, more_seen: int) -> np.ndarray:
        ends, places = np.zeros(self.counts.shape, np.int32), np.arange(len(self.kinds))
        for place, (hidden, seen) in enumerate(self.kinds):
            if hidden + more_hidden >= 0 and seen + more_seen >= 0:
                rows = np.flatnonzero(self.counts[:, place])
                change = (places >= self._place(hidden + more_hidden, seen + more_seen)).astype(int) - (places >= place)
                ends[rows, place] = self._number(totals[rows] + change)
        return ends

    def number_of(self, ranks: Iterable[Kind]) -> int:
        counts = np.bincount([self._place(*rank) for rank in ranks], minlength=len(self.kinds) + 1)
        return int(self._number(counts[:-1].cumsum()))

    def by_unseen(self) -> list[np.ndarray]:
        """The states with 0, 1, 2 … cards unseen."""
        unseen = self.counts @ self.hidden
        return np.split(np.argsort(unseen, kind="stable"), np.bincount(unseen).cumsum()[:-1])

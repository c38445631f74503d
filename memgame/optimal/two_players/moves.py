"""The moves of the two-player game, and what each can lead to.

A state is (pairs, known): the pairs left, and how many of them have exactly one card seen. A pair whose two cards are
known goes to whoever moves next.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from memgame.optimal.passing import may_pass

Count = int | np.ndarray
"""A number in one state, or an array of it for many states."""


class Move(IntEnum):
    """A tactic. The first three are Zwick and Paterson's 0-, 1- and 2-moves, and are equal to those numbers.

    >>> Move.ONE_NEW == 1, Move.ONE_NEW.gerez
    (True, 'T5')
    """

    PASS = 0
    """No new card."""
    ONE_NEW = 1
    """A new card; then its partner if that is known, or else a known card."""
    TWO_NEW = 2
    """A new card; then its partner if that is known, or else another new card."""
    NEW_AND_KNOWN = 4
    """A new card and a known one, whatever the first shows."""
    ALWAYS_TWO_NEW = 7
    """Two new cards, whatever the first shows."""
    SACRIFICE = 8
    """A new card; if its partner is known, a known card that does not match; or else another new card."""

    @property
    def gerez(self) -> str:
        """Its name in Gerez's letter."""
        return _GEREZ_NAMES[self]

    def __repr__(self) -> str:
        return f"Move.{self.name}"


_GEREZ_NAMES = {
    Move.PASS: "T2",
    Move.ONE_NEW: "T5",
    Move.TWO_NEW: "T6",
    Move.NEW_AND_KNOWN: "T4",
    Move.ALWAYS_TWO_NEW: "T7",
    Move.SACRIFICE: "T8",
}

PREFERENCE = (Move.ONE_NEW, Move.TWO_NEW, Move.PASS, Move.SACRIFICE, Move.NEW_AND_KNOWN, Move.ALWAYS_TWO_NEW)
"""Which of several equally good moves a player makes."""

TIE = 1e-12
"""In floats, moves whose values are this close are equally good."""


class Result(NamedTuple):
    """What a move did: the new cards shown, and the pairs settled. Whoever moves next has those pairs."""

    shown: int
    pairs: int
    keeps_turn: bool

    @property
    def more_known(self) -> int:
        return self.shown - 2 * self.pairs


# The new card is a known card's partner, and the mover takes the pair or leaves it; or else it is a new face.
TAKEN = Result(shown=1, pairs=1, keeps_turn=True)
GIVEN = Result(shown=1, pairs=1, keeps_turn=False)
ONE_FACE = Result(shown=1, pairs=0, keeps_turn=False)
# The two new cards match each other; or one is a known card's partner; or both are; or neither is.
LUCKY = Result(shown=2, pairs=1, keeps_turn=True)
EXPOSED = Result(shown=2, pairs=1, keeps_turn=False)
BOTH_EXPOSED = Result(shown=2, pairs=2, keeps_turn=False)
TWO_FACES = Result(shown=2, pairs=0, keeps_turn=False)

RESULTS = (TAKEN, GIVEN, ONE_FACE, LUCKY, EXPOSED, BOTH_EXPOSED, TWO_FACES)


def possible(move: Move, pairs: Count, known: Count, passing: str) -> bool | np.ndarray:
    """Whether a move can be made, and differs from the simpler ones."""
    match move:
        case Move.PASS:
            return may_pass(passing, known)
        case Move.ONE_NEW:
            return known >= 1
        case Move.TWO_NEW:
            return known < pairs
        case Move.NEW_AND_KNOWN | Move.SACRIFICE:
            return known >= 2
        case Move.ALWAYS_TWO_NEW:
            return (known >= 1) & (pairs >= 2)


def results(move: Move, pairs: Count, known: Count) -> list[tuple[Count, Result]]:
    """Each result, with the number of ordered ways to draw its new cards from the unseen ones. A pass has none."""
    fresh_cards = 2 * (pairs - known)  # The cards of the pairs with no card seen.
    if move == Move.PASS:
        return []
    if move == Move.ONE_NEW:
        return [(known, TAKEN), (fresh_cards, ONE_FACE)]
    if move == Move.NEW_AND_KNOWN:
        return [(1, TAKEN), (known - 1, GIVEN), (fresh_cards, ONE_FACE)]
    after_new_face = [
        (fresh_cards, LUCKY),
        (fresh_cards * known, EXPOSED),
        (fresh_cards * (fresh_cards - 2), TWO_FACES),
    ]
    if move == Move.TWO_NEW:
        return [(known, TAKEN), *after_new_face]
    if move == Move.SACRIFICE:
        return [(known, GIVEN), *after_new_face]
    return [(known * (known - 1), BOTH_EXPOSED), (known * fresh_cards, EXPOSED), *after_new_face]

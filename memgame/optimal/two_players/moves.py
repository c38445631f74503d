"""The moves of the two-player game, and what each can lead to.

A state is (pairs, known): the pairs left, and how many of them have exactly one card seen. A pair whose two cards are
known goes to whoever moves next.
"""

from enum import IntEnum
from typing import Any, NamedTuple


class Move(IntEnum):
    """A tactic. The first three are Zwick and Paterson's 0-, 1- and 2-moves, and are equal to those numbers."""

    PASS = 0
    ONE_NEW = 1  # A new card; then its partner if that is known, or else a known card.
    TWO_NEW = 2  # A new card; then its partner if that is known, or else another new card.
    NEW_AND_KNOWN = 4  # A new card and a known one, whatever the first shows.
    ALWAYS_TWO_NEW = 7  # Two new cards, whatever the first shows.
    SACRIFICE = 8  # A new card; if its partner is known, a known card that does not match; or else another new card.

    @property
    def gerez(self) -> str:
        """Its name in Gerez's letter."""
        return f"T{(2, 5, 6)[self] if self < 3 else self.value}"

    def __repr__(self) -> str:
        return f"Move.{self.name}"


PREFERENCE = (Move.ONE_NEW, Move.TWO_NEW, Move.PASS, Move.SACRIFICE, Move.NEW_AND_KNOWN, Move.ALWAYS_TWO_NEW)
"""Which of several equally good moves a player makes."""


class Result(NamedTuple):
    """What a move did: the new cards shown, the pairs settled, and whether the mover takes them and goes again."""

    shown: int
    pairs: int
    keeps_turn: bool

    @property
    def more_known(self) -> int:
        return self.shown - 2 * self.pairs


TAKEN, GIVEN, ONE_FACE = Result(1, 1, True), Result(1, 1, False), Result(1, 0, False)
LUCKY, EXPOSED, BOTH_EXPOSED, TWO_FACES = (
    Result(2, 1, True),
    Result(2, 1, False),
    Result(2, 2, False),
    Result(2, 0, False),
)


def possible(move: Move, pairs: Any, known: Any, passing: str) -> Any:
    """Whether a move can be made and differs from the simpler ones. The counts may be arrays."""
    return {
        Move.PASS: known >= {"known": 2, "always": 0, "never": pairs + 1}[passing],
        Move.ONE_NEW: known >= 1,
        Move.TWO_NEW: known < pairs,
        Move.NEW_AND_KNOWN: known >= 2,
        Move.ALWAYS_TWO_NEW: (known >= 1) & (pairs >= 2),
        Move.SACRIFICE: known >= 2,
    }[move]


def results(move: Move, pairs: Any, known: Any) -> list[tuple[Any, Result]]:
    """Each result, with the number of ordered ways to draw its new cards from the unseen ones. A pass has none."""
    fresh_cards = 2 * (pairs - known)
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
    if move == Move.ALWAYS_TWO_NEW:
        return [(known * (known - 1), BOTH_EXPOSED), (known * fresh_cards, EXPOSED), *after_new_face]
    return [(known, TAKEN if move == Move.TWO_NEW else GIVEN), *after_new_face]

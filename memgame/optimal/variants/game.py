"""What the solver needs to know of a variant: its states, and the plans that a mover can follow in each."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)


class Step(NamedTuple):
    """One way in which a move can end. Whoever moves next, the mover or the next player, has the `pairs` settled."""

    chance: float
    pairs: int
    keeps_turn: bool
    state: Hashable


class Game(Protocol[State]):
    def deal(self, pairs: int) -> State:
        """The state in which a game begins. That of 0 pairs is the end of every game."""

    def states(self, pairs: int) -> Iterator[State]:
        """Every state with 1 to `pairs` pairs, each after all the others that it can lead to."""

    def may_pass(self, state: State) -> bool:
        """Whether the mover may pass."""

    def plans(self, state: State) -> dict[Hashable, list[Step]]:
        """Each plan for a move, with the ways in which it can end. Of equally good plans, the first is followed."""

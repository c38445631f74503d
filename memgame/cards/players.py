"""What a player is, and the player of the paper."""

from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Protocol, runtime_checkable

from memgame.cards.view import View
from memgame.memory import PERFECT, Memory, checked_memory


class Pass(Enum):
    """The type of `PASS`, which a player returns instead of a position to give up the turn."""

    PASS = "pass"


PASS = Pass.PASS


@runtime_checkable
class Player(Protocol):
    """Anything with a `choose` method can play."""

    def choose(self, view: View, rng: Random) -> int | Pass:
        """The position to flip next, or `PASS`. Take any randomness from `rng`, so that a seed replays the game."""
        ...


@dataclass(frozen=True)
class PaperPlayer:
    """The player of Végh and Takáč (2023): each flip is a recall step, then an explore step, and either may lapse."""

    memory: Memory = PERFECT

    def __post_init__(self) -> None:
        checked_memory(self.memory)

    def choose(self, view: View, rng: Random) -> int | Pass:
        memory, targets = self.memory, view.targets
        if view.rules.passing == "never" and min(memory.m1, memory.m2, memory.m3, memory.m4) < 1:
            raise ValueError("a player with lapses may flip two known cards, so it cannot play under passing='never'")
        recall, explore = (memory.m3, memory.m4) if view.face_up else (memory.m1, memory.m2)
        if rng.random() < recall:
            if targets:
                return rng.choice(targets)
        elif self.slips(bool(targets), rng):
            return rng.choice(view.face_down)
        unseen = view.unseen
        if unseen and rng.random() < explore:
            return self.explore(view, unseen, rng)
        return rng.choice(view.face_down)

    def explore(self, view: View, unseen: list[int], rng: Random) -> int | Pass:
        """The choice when there is no match to go for and memory holds."""
        return rng.choice(unseen)

    def slips(self, has_target: bool, rng: Random) -> bool:
        """After a lapse in recall: True to flip a random card, False to explore."""
        if self.memory.lapse == "guess":
            return rng.random() < 0.5
        return self.memory.lapse == "random" and has_target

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
        """Decide on the next flip.

        Args:
            view: what the player may know.
            rng: the source of any randomness, so that a seed replays the game.

        Returns:
            The position to flip, or `PASS`.

        >>> from memgame.cards import Table
        >>> PaperPlayer().choose(Table("ABAB").view(), Random(1))
        0
        """
        ...


@dataclass(frozen=True)
class PaperPlayer:
    """The player of Végh and Takáč (2023): each flip is a recall step, then an explore step, and either may lapse.

    Args:
        memory: the chance that memory holds at each step.

    >>> from memgame.cards import play
    >>> play(4, PaperPlayer(Memory.uniform(0.5)), seed=1)
    <Game of 4 pairs in 8 moves>
    """

    memory: Memory = PERFECT

    def __post_init__(self) -> None:
        checked_memory(self.memory)

    def choose(self, view: View, rng: Random) -> int | Pass:
        """Recall a target if there is one, or else explore.

        Args:
            view: what the player may know.
            rng: the source of randomness.

        Returns:
            The position to flip. A player that is built on this one may also return `PASS`.

        >>> from memgame.cards import Table
        >>> table = Table("ABAB")
        >>> _ = table.flip(0), table.flip(1), table.flip(2)
        >>> PaperPlayer().choose(table.view(), Random(1))
        0
        """
        memory = self.memory
        if view.rules.passing == "never" and min(memory.m1, memory.m2, memory.m3, memory.m4) < 1:
            raise ValueError("a player with lapses may flip two known cards, so it cannot play under passing='never'")
        recall, explore = (memory.m3, memory.m4) if view.face_up else (memory.m1, memory.m2)
        if rng.random() < recall:
            if targets := view.targets:
                return rng.choice(targets)
        elif self.slips(bool(view.targets), rng):
            return rng.choice(view.face_down)
        unseen = view.unseen
        if unseen and rng.random() < explore:
            return self.explore(view, unseen, rng)
        return rng.choice(view.face_down)

    def explore(self, view: View, unseen: list[int], rng: Random) -> int | Pass:
        """The choice when there is no match to go for and memory holds. Override it to give the player tactics.

        Args:
            view: what the player may know.
            unseen: the positions of the unseen cards; there is at least one.
            rng: the source of randomness.

        Returns:
            The position to flip. An override may also return `PASS`.

        >>> from memgame.cards import Table
        >>> PaperPlayer().explore(Table("ABAB").view(), [3], Random(1))
        3
        """
        return rng.choice(unseen)

    def slips(self, has_target: bool, rng: Random) -> bool:
        """What to do after a lapse in recall.

        Args:
            has_target: whether there was a card to recall.
            rng: the source of randomness.

        Returns:
            True to flip a random card, or False to explore.

        >>> PaperPlayer(Memory(lapse="random")).slips(True, Random(1))
        True
        """
        if self.memory.lapse == "guess":
            return rng.random() < 0.5
        return self.memory.lapse == "random" and has_target

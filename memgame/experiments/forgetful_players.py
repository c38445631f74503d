"""Two players who really forget. Each is the paper's player, acting on what is left in memory."""

import math
from dataclasses import dataclass, field, replace
from numbers import Real
from random import Random

from memgame import _checks
from memgame.cards.players import PaperPlayer, Pass
from memgame.cards.view import Face, View
from memgame.memory import PERFECT, Memory


@dataclass(frozen=True, init=False)
class CapacityPlayer(PaperPlayer):
    """Between moves, remembers only the last `capacity` cards flipped that are still on the table.

    Args:
        capacity: the number of cards that memory holds.
        memory: the chances of recalling and of exploring, among the cards that are remembered.

    Examples:
        >>> from memgame.cards import play
        >>> [play(6, CapacityPlayer(capacity), seed=1).moves for capacity in (1, 12)]
        [12, 9]
    """

    capacity: int = field(default=7)

    def __init__(self, capacity: int, memory: Memory = PERFECT) -> None:
        super().__init__(memory)
        object.__setattr__(self, "capacity", _checks.whole("capacity", capacity, 0))

    def choose(self, view: View, rng: Random) -> int | Pass:
        """Choose as the paper's player would, if it had seen only the cards that are remembered.

        Args:
            view: what the player may know of the table.
            rng: the source of all randomness.

        Returns:
            The position to flip.

        Examples:
            >>> from random import Random
            >>> from memgame.cards import Table
            >>> table = Table("ABCABC")
            >>> for position in (0, 1, 4):
            ...     _ = table.flip(position)
            >>> CapacityPlayer(1).choose(table.view(), Random(1))
            1
        """
        face_up = {flip.position: flip.face for flip in view.face_up}
        return super().choose(replace(view, seen=self._remembered(view) | face_up), rng)

    def _remembered(self, view: View) -> dict[int, Face]:
        """The cards in memory after the last whole move, oldest first."""
        held: dict[int, Face] = {}
        flips = view.history
        for first, second in zip(flips[::2], flips[1::2], strict=False):
            for flip in (first, second):
                held.pop(flip.position, None)
                if first.face != second.face:
                    held[flip.position] = flip.face
            while len(held) > self.capacity:
                oldest = next(iter(held))
                del held[oldest]
        return held


@dataclass(frozen=True, init=False)
class DecayPlayer(PaperPlayer):
    """A card's trace starts at 1 when it is flipped, and halves with every `half_life` later flips.

    The face-up card's partner comes to mind with the chance of its trace, and a known pair with the product of its two.
    When exploring, a card is picked in proportion to how far its trace has faded.

    Args:
        half_life: the number of flips in which a trace halves.
        memory: the chances of going for what has come to mind, and of exploring.

    Examples:
        >>> from memgame.cards import play
        >>> [play(6, DecayPlayer(half_life), seed=1).moves for half_life in (1, 100)]
        [10, 9]
    """

    half_life: float = field(default=10.0)

    def __init__(self, half_life: float, memory: Memory = PERFECT) -> None:
        super().__init__(memory)
        if isinstance(half_life, bool) or not isinstance(half_life, Real) or not float(half_life) > 0:
            raise ValueError(f"half_life must be a number of flips above 0, not {half_life!r}")
        object.__setattr__(self, "half_life", float(half_life))

    def choose(self, view: View, rng: Random) -> int | Pass:
        """Go for a target if one comes to mind and recall holds, and otherwise explore.

        Args:
            view: what the player may know of the table.
            rng: the source of all randomness.

        Returns:
            The position to flip.

        Examples:
            >>> from random import Random
            >>> from memgame.cards import Table
            >>> table = Table("ABCABC")
            >>> for position in (0, 1, 4):
            ...     _ = table.flip(position)
            >>> DecayPlayer(100).choose(table.view(), Random(1))
            1
        """
        trace = self._traces(view)
        targets = [[position] for position in view.targets] if view.face_up else view.known_pairs
        strengths = [math.prod(trace[position] for position in cards) for cards in targets]
        none_in_mind = math.prod(1 - strength for strength in strengths)
        has_target = rng.random() < 1 - none_in_mind
        memory = self.memory
        recall, explore = (memory.m3, memory.m4) if view.face_up else (memory.m1, memory.m2)
        if rng.random() < recall:
            if has_target:
                (target,) = rng.choices(targets, strengths)
                return rng.choice(target)
        elif self.slips(has_target, rng):
            return rng.choice(view.face_down)
        newness = [1 - trace.get(position, 0) for position in view.face_down]
        if any(newness) and rng.random() < explore:
            return rng.choices(view.face_down, newness)[0]
        return rng.choice(view.face_down)

    def _traces(self, view: View) -> dict[int, float]:
        flips = view.history
        ages = {flip.position: len(flips) - number for number, flip in enumerate(flips, start=1)}
        return {position: 0.5 ** (age / self.half_life) for position, age in ages.items()}

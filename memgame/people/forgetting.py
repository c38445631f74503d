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
    """Between moves, remembers only the last `capacity` cards flipped that are still on the table."""

    capacity: int = field(default=7)

    def __init__(self, capacity: int, memory: Memory = PERFECT) -> None:
        super().__init__(memory)
        object.__setattr__(self, "capacity", _checks.whole("capacity", capacity, 0))

    def choose(self, view: View, rng: Random) -> int | Pass:
        flips, held = view.history, dict[int, Face]()
        for first, second in zip(flips[::2], flips[1::2], strict=False):
            for flip in (first, second):
                held.pop(flip.position, None)
                if first.face != second.face:
                    held[flip.position] = flip.face
            while len(held) > self.capacity:
                del held[next(iter(held))]
        return super().choose(replace(view, seen=held | {flip.position: flip.face for flip in view.face_up}), rng)


@dataclass(frozen=True, init=False)
class DecayPlayer(PaperPlayer):
    """A card's trace starts at 1 when it is flipped, and halves with every `half_life` later flips.

    The face-up card's partner comes to mind with the chance of its trace, and a known pair with the product of its two.
    When exploring, a card is picked in proportion to how far its trace has faded.
    """

    half_life: float = field(default=10.0)

    def __init__(self, half_life: float, memory: Memory = PERFECT) -> None:
        super().__init__(memory)
        if isinstance(half_life, bool) or not isinstance(half_life, Real) or not float(half_life) > 0:
            raise ValueError(f"half_life must be a number of flips above 0, not {half_life!r}")
        object.__setattr__(self, "half_life", float(half_life))

    def choose(self, view: View, rng: Random) -> int | Pass:
        flips = view.history
        trace = {flip.position: 0.5 ** ((len(flips) - count) / self.half_life) for count, flip in enumerate(flips, 1)}
        targets = [[position] for position in view.targets] if view.face_up else view.known_pairs
        strengths = [math.prod(trace[position] for position in cards) for cards in targets]
        in_mind = rng.random() < 1 - math.prod(1 - strength for strength in strengths)
        memory = self.memory
        recall, explore = (memory.m3, memory.m4) if view.face_up else (memory.m1, memory.m2)
        if rng.random() < recall:
            if in_mind:
                return rng.choice(rng.choices(targets, strengths)[0])
        elif self.slips(in_mind, rng):
            return rng.choice(view.face_down)
        faded = [1 - trace.get(position, 0) for position in view.face_down]
        if any(faded) and rng.random() < explore:
            return rng.choices(view.face_down, faded)[0]
        return rng.choice(view.face_down)

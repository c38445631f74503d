"""The settings of Végh and Takáč's player."""

from dataclasses import dataclass
from typing import Any

from memgame import _checks

READINGS = ("guess", "random", "explore")  # Three ways to read what the paper says of a lapse; see `Memory`.
CHANCES = ("m1", "m2", "m3", "m4")  # The names of the four memories.
# How much each memory has to hold: the known pairs and the seen cards, before the first flip and before the second.
SIZES = ("M1", "M2", "M3", "M4")


@dataclass(frozen=True)
class Memory:
    """The chance that memory holds at each of the four steps of a move. `Memory()` is perfect.

    Args:
        m1: first flip, recall: pick a card of a pair whose two cards have both been seen.
        m2: first flip, explore: pick a card not seen before.
        m3: second flip, recall: pick the partner of the face-up card, if it has been seen.
        m4: second flip, explore: pick a card not seen before.
        lapse: what a lapse in a recall step does, which the paper leaves open. With "guess" a fair coin decides
            between a random card and exploring; with "random" it is a random card if there was something to
            recall, and exploring if not; with "explore" it is always exploring.

    >>> Memory(m3=0.5)
    Memory(m1=1.0, m2=1.0, m3=0.5, m4=1.0, lapse='guess')
    """

    m1: float = 1.0
    m2: float = 1.0
    m3: float = 1.0
    m4: float = 1.0
    lapse: str = "guess"

    def __post_init__(self) -> None:
        for name in CHANCES:
            object.__setattr__(self, name, _checks.chance(name, getattr(self, name)))
        object.__setattr__(self, "lapse", _checks.one_of("lapse", self.lapse, READINGS))

    @classmethod
    def uniform(cls, chance: float, lapse: str = "guess") -> "Memory":
        """The same chance at all four steps.

        Args:
            chance: from 0, for no memory, to 1.
            lapse: what a lapse in a recall step does.

        Returns:
            The memory.

        >>> Memory.uniform(0.5) == Memory(0.5, 0.5, 0.5, 0.5)
        True
        """
        chance = _checks.chance("chance", chance)
        return cls(chance, chance, chance, chance, lapse)


PERFECT = Memory()


def checked_memory(value: Any, name: str = "memory") -> Memory:
    if not isinstance(value, Memory):
        raise TypeError(f"{name} must be a Memory, such as Memory(m3=0.5), not {value!r}")
    return value

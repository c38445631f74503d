"""What the engine must be told in order to play games."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from memgame._engine.states import Parameters, PathsFrom, State

Sizes = tuple[Any, Any, Any, Any]
RandomMove = Callable[[State, Parameters, Any, Any], tuple[State, Any]]
SizesDuring = Callable[[State, Any], Sizes]


class Walk(NamedTuple):
    """A random walk on a chain.

    Attributes:
        name: with the seed, its `repr` decides the random numbers.
        random_move: from a state, the parameters and two uniform numbers: the next state, and the group of its path.
        sizes_during: from a state and a group of paths, the four numbers that are averaged at each move.
        fewest_moves: no game is shorter.
        rough_moves: about the mean length.
    """

    name: tuple[Hashable, ...]
    start: State
    parameters: Parameters
    paths_from: PathsFrom
    random_move: RandomMove
    sizes_during: SizesDuring
    fewest_moves: int
    rough_moves: float

"""What the engine must be told in order to play one setting's games, and the simulator of a walk on a chain."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from memgame._engine import alias, alias_walk, array_walk, direct_walk, states
from memgame._engine.blocks import Signals
from memgame._engine.walks import Walk

MOVES_A_BATCH = 10_000_000
_FEWEST_GAMES_A_BATCH = 32  # Vector instructions need about this many.


class Simulator(Protocol):
    """Plays the games of one setting. A game depends only on the key and on the game's number."""

    @property
    def name(self) -> tuple[Hashable, ...]:
        """With the seed, its `repr` decides the key."""

    @property
    def rough_moves(self) -> float:
        """About the mean length of a game."""

    @property
    def kernel(self) -> str | None:
        """What the machine code that it may use is called, or None if it has none."""

    @property
    def gains_from_processes(self) -> bool:
        """Whether, without machine code, it is slow enough to be worth sending to other processes."""

    def plain_seconds(self, games: int) -> float:
        """About how long so many games take without machine code."""

    def games_a_batch(self, games: int, workers: int) -> int:
        """How many of so many games to play at a time."""

    def play(
        self, key: int, first_game: int, moves: np.ndarray, sizes: bool, use_compiler: bool, signals: Signals
    ) -> np.ndarray:
        """Fill `moves` with the lengths of consecutive games. If `sizes`, return their totals at each move."""


@dataclass(frozen=True)
class WalkSimulator:
    walk: Walk
    kernel = "simulate"
    gains_from_processes = False

    @property
    def name(self) -> tuple[Hashable, ...]:
        return self.walk.name

    @property
    def rough_moves(self) -> float:
        return self.walk.rough_moves

    def plain_seconds(self, games: int) -> float:
        """NumPy takes some time to prepare, and then some for each move, as a whole and for each game."""
        if alias.suits(self.walk):
            preparing = 3e-3 + 2e-6 * states.count_of_states(sum(self.walk.start))
            return preparing + self.rough_moves * (4e-5 + 1.2e-8 * games)
        return self.rough_moves * (2e-4 + 1.2e-7 * games)

    def games_a_batch(self, games: int, workers: int) -> int:
        fewest = min(_FEWEST_GAMES_A_BATCH, math.ceil(games / workers))
        return max(int(MOVES_A_BATCH / self.rough_moves), fewest)

    def play(
        self, key: int, first_game: int, moves: np.ndarray, sizes: bool, use_compiler: bool, signals: Signals
    ) -> np.ndarray:
        arguments = self.walk, np.uint64(key), first_game, moves, sizes
        if not use_compiler:
            return array_walk.play(*arguments)
        if alias.suits(self.walk):
            return alias_walk.play(*arguments, signals)
        return direct_walk.play(*arguments, signals)

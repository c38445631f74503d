"""Simulate the capacity and decay players quickly. The tests hold this against the same players at the card table."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from memgame._engine.blocks import Signals
from memgame._engine.compiling import compiled
from memgame.experiments.forgetful_game import Mind, play_games, traces_by_age
from memgame.memory import Memory

_PAIRS_A_STREAM = 4096  # Games that have this many pairs in all share a stream of random numbers.
_MOVES_A_BATCH = 100_000
_SECONDS_A_PLAIN_MOVE = 2e-5


@dataclass(frozen=True)
class ForgetfulSimulator:
    """A capacity as large as the deck is no limit, and with an endless half-life nothing fades."""

    name: tuple[Hashable, ...]
    pairs: int
    memory: Memory
    capacity: int
    half_life: float = math.inf
    kernel = "forgetful"
    gains_from_processes = True

    @cached_property
    def rough_moves(self) -> float:
        """A pair waits until a partner is in mind and recalled, or is found by luck."""
        in_mind = min(self.capacity, self.half_life)
        lying = 2 * np.arange(1, self.pairs + 1) - 1
        chance = self.memory.m3 * np.minimum(in_mind / lying, 1) + 1 / lying
        return self.pairs + float((1 / chance).sum())

    @property
    def _games_a_stream(self) -> int:
        return max(_PAIRS_A_STREAM // self.pairs, 1)

    def plain_seconds(self, games: int) -> float:
        return games * self.rough_moves * _SECONDS_A_PLAIN_MOVE

    def games_a_batch(self, games: int, workers: int) -> int:
        """Whole streams, so that a game is the same however the games are shared out."""
        return math.ceil(_MOVES_A_BATCH / self.rough_moves / self._games_a_stream) * self._games_a_stream

    def play(
        self, key: int, first_game: int, moves: np.ndarray, sizes: bool, use_compiler: bool, signals: Signals
    ) -> np.ndarray:
        memory = self.memory
        mind = Mind(
            recall=(memory.m1, memory.m3),
            explore=(memory.m2, memory.m4),
            guesses=memory.lapse == "guess",
            slips_at_target=memory.lapse == "random",
            capacity=self.capacity,
            half_life=self.half_life,
        )
        play = compiled(play_games) if use_compiler else play_games
        traces = traces_by_age(self.half_life)
        totals = np.zeros((int(sizes), 4), np.int64)
        for start in range(0, len(moves), self._games_a_stream):
            rng = np.random.Generator(np.random.PCG64([key, first_game + start]))
            lengths = moves[start : start + self._games_a_stream]
            totals = play(self.pairs, mind, traces, rng, lengths, totals, signals.stop)
        return totals[: moves.max()]

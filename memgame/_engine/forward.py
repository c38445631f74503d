"""Carry the chance of every state forward, move by move, with a sparse matrix."""

from collections.abc import Callable

import numpy as np

from memgame._engine.states import State, Transitions, as_matrix, number_of

_SMALLEST = 1e-280  # Below this, chances turn into subnormal floats, which are very slow.
_NEGLIGIBLE = 1e-40  # Beside the chance of ending now, this share cannot show in any digit of a later result.
_FIRST_PRUNING = 32


class StateChances:
    """The chance of being in each state after the moves made so far.

    `measure` gives a column of numbers for each of some states, which `mean_measures` averages.
    """

    def __init__(self, transitions: Transitions, start: State, measure: Callable[[State], np.ndarray]) -> None:
        states, chance, successor = transitions
        self._successor = successor
        self._numbers = self._reachable(np.array([number_of(start)]))
        renumbered = np.zeros(len(chance), np.int32)
        renumbered[self._numbers] = np.arange(len(self._numbers))
        matrix = as_matrix(chance[self._numbers], renumbered[successor[self._numbers]], len(self._numbers))
        matrix.eliminate_zeros()
        matrix.sum_duplicates()
        self._step = matrix.T
        self._measures = measure((states[0][self._numbers], states[1][self._numbers], states[2][self._numbers]))
        self._chances = (self._numbers == number_of(start)).astype(float)
        self._moves, self._next_pruning = 0, _FIRST_PRUNING

    def unfinished(self) -> float:
        """The chance that the game is still going on."""
        return float(self._chances.sum())

    def mean_measures(self) -> np.ndarray:
        """A finished game counts as zero."""
        return np.einsum("ms,s->m", self._measures, self._chances)  # Unlike BLAS, the same on any number of cores.

    def move(self, keep_tiny_chances: bool) -> float:
        """Make one move, and return the chance that the game ends with it."""
        self._chances = self._step @ self._chances
        finished, self._chances[0] = self._chances[0], 0.0
        smallest = _SMALLEST if keep_tiny_chances else max(_NEGLIGIBLE * finished, _SMALLEST)
        self._chances[self._chances < smallest] = 0.0
        self._moves += 1
        if self._moves == self._next_pruning:
            self._prune()
            self._next_pruning += self._next_pruning // 8
        return float(finished)

    def _prune(self) -> None:
        """Drop the states that the game has left behind for good, if they are enough to repay the work."""
        occupied = self._numbers[self._chances > 0]
        if len(self._numbers) > 1000 and len(occupied) < 0.7 * len(self._numbers):
            kept = np.isin(self._numbers, self._reachable(occupied), kind="table")
            if kept.mean() < 0.8:
                self._step = self._step[:, kept][kept]
                self._numbers, self._chances = self._numbers[kept], self._chances[kept]
                self._measures = self._measures.compress(kept, axis=1)

    def _reachable(self, numbers: np.ndarray) -> np.ndarray:
        """These states, the finished game, and all that they can lead to, in order."""
        reached = np.zeros(len(self._successor), bool)
        reached[0] = reached[numbers] = True
        while len(numbers):
            before = reached.copy()
            reached[self._successor[numbers]] = True
            numbers = np.flatnonzero(reached != before)
        return np.flatnonzero(reached)

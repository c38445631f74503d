"""The exact law of a game played with a given memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.lapses import chain, solve
from memgame.law import TAIL, Law
from memgame.memory import PERFECT, SIZES, Memory, checked_memory

MAX_PAIRS = 1000
MAX_PAIRS_FOR_DISTRIBUTION = 128


@dataclass(frozen=True)
class Exact(Law):
    """The exact law of one setting; see `exact`."""

    pairs: int
    memory: Memory

    @property
    def mean(self) -> float:
        """The expected number of moves."""
        return self._moments[0]

    @property
    def variance(self) -> float:
        """The variance of the number of moves."""
        return self._moments[1]

    @property
    def pmf(self) -> pd.Series:
        """The chance of each length, indexed by number of moves, until less than 1e-13 is left."""
        finished = self._forward[0]
        moves = pd.RangeIndex(self.pairs, len(finished) + 1, name="moves")
        return pd.Series(finished[self.pairs - 1 :], index=moves, name="chance", copy=True)

    @property
    def sizes(self) -> pd.DataFrame:
        """The mean of M1 to M4 at each move, a finished game counting as zero."""
        return size_curves(self._forward[1][:, :4])

    @property
    def sizes_std(self) -> pd.DataFrame:
        """The standard deviation from game to game of M1 to M4 at each move."""
        means, squares = np.split(self._forward[1], 2, axis=1)
        return size_curves(np.sqrt(np.maximum(squares - means**2, 0)))

    @property
    def _bounded(self) -> bool:
        return self._forward[2] == 0

    @cached_property
    def _moments(self) -> tuple[float, float]:
        means, variances = np.zeros((2, 2, self.pairs + 1, self.pairs + 1))
        chances = chain.chances_of(self.memory)
        with progress_bar(self.pairs**3, "Solving") as bar:
            for left in range(1, self.pairs + 1):
                solve.solve_layers(left, left + 1, chances, means, variances)
                bar.update(left**3 - (left - 1) ** 3)
        deal = (self.pairs & 1, self.pairs, 0)
        return float(means[deal]), float(variances[deal])

    @cached_property
    def _forward(self) -> tuple[np.ndarray, np.ndarray, float]:
        """For each move, the chance of finishing on it and the size moments; then the chance left over."""
        purpose = "for the exact distribution and sizes (the mean and variance go further)"
        _checks.whole("pairs", self.pairs, 1, MAX_PAIRS_FOR_DISTRIBUTION, purpose=purpose)
        counts, chance, successor = chain.tabulate(self.pairs, chain.chances_of(self.memory))
        moments = solve.size_moments(counts, chance)
        transitions = solve.merge_paths(chance, successor)
        mass = np.zeros(len(counts))
        mass[-1] = 1.0
        finished: list[float] = []
        sizes = []
        with progress_bar(self.mean + 12 * self.std, "Solving") as bar:
            # Perfect play ends within 2n - 1 moves, and its last, tiny chances are kept.
            while (left := mass[1:].sum()) > (TAIL if len(finished) >= 2 * self.pairs else 0):
                sizes.append(np.zeros(8))
                finished.append(solve.step_forward(mass, *transitions, moments, sizes[-1]))
                bar.update(len(finished) < bar.total)
        return np.array(finished), np.array(sizes), float(left)


def checked_pairs(pairs: int) -> int:
    return _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for an exact law")


def size_curves(values: np.ndarray) -> pd.DataFrame:
    moves = pd.RangeIndex(1, len(values) + 1, name="move")
    return pd.DataFrame(values, index=moves, columns=list(SIZES), copy=True)


def exact(pairs: int, memory: Memory = PERFECT) -> Exact:
    """The exact law of a game of `pairs` pairs played with this memory.

    The mean and variance go to 1,000 pairs; the distribution, quantiles and sizes to 128.

    >>> law = exact(32, Memory(m3=0.0))
    >>> round(law.mean, 3), law.quantile(0.5)
    (1061.949, 1046)
    """
    return Exact(checked_pairs(pairs), checked_memory(memory))

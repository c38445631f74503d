"""Simulate one setting."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame.lapses.batches import Plan, check_room, checked_pairs, play_settings
from memgame.lapses.exact import MAX_PAIRS_FOR_DISTRIBUTION, exact, size_curves
from memgame.memory import PERFECT, Memory, checked_memory


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The games of one setting; see `simulate`.

    Attributes:
        moves: the length of each game.
        sizes: the mean of M1 to M4 at each move, a finished game counting as zero; None unless asked for.
        seed: the seed that plays these games again, also when none was given.
    """

    pairs: int
    memory: Memory
    seed: int
    moves: np.ndarray
    sizes: pd.DataFrame | None

    @property
    def games(self) -> int:
        """The number of games."""
        return len(self.moves)

    @property
    def mean(self) -> float:
        """The mean number of moves."""
        return float(self.moves.mean())

    @property
    def standard_error(self) -> float:
        """The standard error of the mean; NaN for a single game."""
        return float(self.moves.std(ddof=1)) / math.sqrt(self.games) if self.games > 1 else math.nan

    def plot(self, ax: Any = None) -> Any:
        """Draw the share of games of each length, with the exact chances for up to 128 pairs. Returns the axes."""
        chances = exact(self.pairs, self.memory).pmf if self.pairs <= MAX_PAIRS_FOR_DISTRIBUTION else None
        return _display.plot_lengths(ax, chances, self.moves)

    def _repr_html_(self) -> str:
        facts = {"games": self.games, "mean": self.mean, "standard error": self.standard_error}
        facts |= {"median": np.median(self.moves), "shortest": self.moves.min(), "longest": self.moves.max()}
        return _display.facts_html(f"Simulated moves: {self.pairs:,} pairs, {self.memory}, seed {self.seed}", facts)

    def __repr__(self) -> str:
        return (
            f"<Run of {self.games:,} games, {self.pairs:,} pairs, {self.memory}, seed {self.seed}: "
            f"mean {self.mean:.2f} moves, standard error {self.standard_error:.2g}>"
        )


def simulate(
    pairs: int,
    memory: Memory = PERFECT,
    games: int = 1000,
    seed: int | None = None,
    workers: int | None = None,
    sizes: bool = False,
    *,
    progress: bool = True,
) -> Run:
    """Play `games` games of `pairs` pairs, move by move.

    The same seed gives the same games on any number of `workers` (threads; by default one to a core), with or
    without `sizes`, and a longer run begins with the games of a shorter one. Different settings get independent
    games from the same seed. The limits are 10,000 pairs and 100 million games.

    >>> run = simulate(32, games=1000, seed=1)
    >>> run.moves.shape, bool(32 <= run.moves.min() <= run.moves.max() <= 63)
    ((1000,), True)
    """
    setting = checked_pairs(pairs), checked_memory(memory)
    games, seed, sizes = _checks.whole("games", games, 1), _checks.seed(seed), _checks.flag("sizes", sizes)
    plan = Plan([setting], games, seed, sizes, tally=False)
    check_room(plan, bytes_a_game=16)
    ((_, played),) = play_settings(plan, workers, None, progress)
    return Run(*setting, seed, played.moves, size_curves(played.sizes) if sizes else None)

"""Many games of one setting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._engine.plans import plan_for
from memgame._engine.playing import play_all
from memgame._uncertainty import standard_error
from memgame.cards.players import Player
from memgame.experiments.settings import Setting, checked_pairs, checked_player, description, law_of, simulator_of
from memgame.memory import PERFECT, Memory
from memgame.paper.exact_law import Exact, size_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The games of one deck and player; see `simulate`.

    Attributes:
        pairs: the number of pairs.
        memory: who played: the `Memory` or the player that was given.
        seed: the seed that plays these games again, also when none was given.
        moves: the length of each game.
        sizes: the mean of M1 to M4 at each move, a finished game counting as zero; None unless asked for.

    >>> run = simulate(8, games=100, seed=1)
    >>> run.games, run.mean, round(run.standard_error, 2)
    (100, 12.33, 0.07)
    """

    pairs: int
    memory: Memory | Player
    seed: int
    moves: np.ndarray
    sizes: pd.DataFrame | None

    @property
    def setting(self) -> dict[str, object]:
        """What was played, as the columns with which a table of results begins."""
        return {"pairs": self.pairs, **description(self.memory)}

    @cached_property
    def law(self) -> Exact | None:
        """The exact law of which these games are a sample, or None if none is known or the deck has over 128 pairs."""
        return law_of(self.pairs, self.memory)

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
        return standard_error(self.moves)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the share of games of each length, with the exact chances if there is a `law`.

        Args:
            ax: where to draw; by default in a new figure.

        Returns:
            The axes.

        >>> simulate(8, seed=1).plot().get_xlabel()
        'moves'
        """
        chances = None if self.law is None else self.law.pmf
        return _display.plot_lengths(ax, chances, self.moves)

    @property
    def _who(self) -> str:
        parameters = description(self.memory)
        name = parameters.pop("player", "Memory")
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in parameters.items())})"

    def _repr_html_(self) -> str:
        facts = {"games": self.games, "mean": self.mean, "standard error": self.standard_error}
        facts |= {"median": np.median(self.moves), "shortest": self.moves.min(), "longest": self.moves.max()}
        return _display.facts_html(f"Simulated moves: {self.pairs:,} pairs, {self._who}, seed {self.seed}", facts)

    def __repr__(self) -> str:
        return (
            f"<Run of {self.games:,} games, {self.pairs:,} pairs, {self._who}, seed {self.seed}: "
            f"mean {self.mean:.2f} moves, standard error {self.standard_error:.2g}>"
        )


def simulate(
    pairs: int,
    memory: Memory | Player = PERFECT,
    games: int = 1000,
    seed: int | None = None,
    workers: int | None = None,
    sizes: bool = False,
    *,
    progress: bool = True,
) -> Run:
    """Play many games, move by move.

    A seed gives the same games whatever `workers` and `sizes` are, and a longer run begins with the games of a shorter
    one. Another deck or player gets independent games from the same seed.

    Args:
        pairs: the number of pairs, up to 10,000.
        memory: the memory of the paper's player, or any other player: an object with `choose(view, rng)`.
        games: how many to play, up to 100 million.
        seed: a whole number; by default a new one, which the run keeps.
        workers: the most cores to use; by default all.
        sizes: also average M1 to M4 at each move.
        progress: show a bar if the run is long.

    Returns:
        The run, with the length of each game.

    >>> run = simulate(32, games=1000, seed=1)
    >>> run.moves.shape, bool(32 <= run.moves.min() <= run.moves.max() <= 63)
    ((1000,), True)
    >>> class Leftmost:
    ...     def choose(self, view, rng):
    ...         return min(view.targets or view.unseen)
    >>> simulate(8, Leftmost(), games=100, seed=1)
    <Run of 100 games, 8 pairs, Leftmost(), seed 1: mean 12... moves, standard error 0.0...>
    """
    setting = Setting(checked_pairs(pairs), checked_player(memory))
    return runs_of([setting], games, seed, workers, sizes, progress)[0]


def runs_of(
    settings: Sequence[Setting], games: int, seed: int | None, workers: int | None, sizes: bool, progress: bool
) -> list[Run]:
    """A run of each setting. They share the cores and the progress bar."""
    games = _checks.whole("games", games, 1)
    seed = _checks.seed(seed)
    sizes = _checks.flag("sizes", sizes)
    plan = plan_for(simulator_of, settings, games, seed, sizes)
    return [
        Run(pairs, player, seed, played.moves, size_curves(played.sizes) if sizes else None)
        for (pairs, player), played in zip(settings, play_all(plan, workers, progress), strict=True)
    ]

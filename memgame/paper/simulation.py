"""Simulate games: from the deal, make random moves until the table is empty."""

from __future__ import annotations

from dataclasses import asdict, astuple, dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._engine.arrays import where
from memgame._engine.plans import plan_for
from memgame._engine.playing import play_one
from memgame._engine.walks import Walk
from memgame._uncertainty import standard_error
from memgame.memory import PERFECT, Memory, checked_memory
from memgame.paper import chain
from memgame.paper.chain import Chances, Count, Number, Outcomes, State
from memgame.paper.exact_law import MAX_PAIRS_FOR_DISTRIBUTION, exact, size_curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PAIRS = 10_000


def pick(outcomes: Outcomes, draw: Number) -> Count:
    """Lay the four chances end to end from 0 to 1, and see on which of them the draw falls."""
    hit, old_card, new_partner, _ = outcomes
    past_hit = where(draw > hit, 1, 0)
    past_old_card = where(draw > hit + old_card, 1, 0)
    past_new_partner = where(draw > hit + old_card + new_partner, 1, 0)
    return past_hit + past_old_card + past_new_partner


def random_move(state: State, chances: Chances, first_draw: Number, second_draw: Number) -> tuple[State, Count]:
    """The state after one move, and the outcome of its first flip. The draws are uniform between 0 and 1."""
    first = pick(chain.first_flip(state, chances), first_draw)
    middle, partner_seen = chain.after_first(state, first)
    second = pick(chain.second_flip(middle, partner_seen, chances), second_draw)
    return chain.after_second(middle, partner_seen, second), first


def walk_of(pairs: int, memory: Memory) -> Walk:
    """The game, as the engine needs to know it.

    Above 64 pairs the engine repeats `random_move`. Up to that it draws one of the move's sixteen paths directly, with
    the same chances, which is faster.
    """
    return Walk(
        name=(pairs, astuple(memory)),  # Each name gets its own random numbers from a seed.
        start=chain.deal(pairs),
        parameters=chain.chances_of(memory),
        paths_from=chain.paths_from,
        random_move=random_move,
        sizes_during=chain.sizes_during,
        fewest_moves=pairs,
        rough_moves=chain.rough_moves(pairs, memory),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The games of one deck and memory; see `simulate`.

    Attributes:
        pairs: the number of pairs.
        memory: the player's memory.
        seed: the seed that plays these games again, also when none was given.
        moves: the length of each game.
        sizes: the mean of M1 to M4 at each move, a finished game counting as zero; None unless asked for.

    >>> run = simulate(8, games=100, seed=1)
    >>> run.games, run.mean, round(run.standard_error, 2)
    (100, 12.33, 0.07)
    """

    pairs: int
    memory: Memory
    seed: int
    moves: np.ndarray
    sizes: pd.DataFrame | None

    @property
    def setting(self) -> dict[str, object]:
        """What was played, as the columns with which a table of results begins."""
        return {"pairs": self.pairs, **asdict(self.memory)}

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
        """Draw the share of games of each length, with the exact chances for up to 128 pairs.

        Args:
            ax: where to draw; by default in a new figure.

        Returns:
            The axes.

        >>> simulate(8, seed=1).plot().get_xlabel()
        'moves'
        """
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


def checked_pairs(pairs: int) -> int:
    return _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for a simulation")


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
    """Play many games, move by move.

    A seed gives the same games whatever `workers` and `sizes` are, and a longer run begins with the games of a shorter
    one. Another deck or memory gets independent games from the same seed.

    Args:
        pairs: the number of pairs, up to 10,000.
        memory: the player's memory.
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
    """
    pairs, memory = checked_pairs(pairs), checked_memory(memory)
    games = _checks.whole("games", games, 1)
    seed = _checks.seed(seed)
    sizes = _checks.flag("sizes", sizes)
    plan = plan_for(walk_of, [(pairs, memory)], games, seed, sizes)
    played = play_one(plan, workers, progress)
    return Run(pairs, memory, seed, played.moves, size_curves(played.sizes) if sizes else None)

"""What a simulation is asked for, what it gives, and whether that fits in memory."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memgame import _checks
from memgame._engine.walks import Walk

MAX_GAMES = 100_000_000
MAX_GAMES_COUNTED = 10_000_000_000
MAX_MOVES_WITH_SIZES = 2_000_000


class Plan(NamedTuple):
    """So many games of each walk. With `sizes` those are averaged; with `counts`, single lengths are not kept."""

    walks: Sequence[Walk]
    games: int
    seed: int
    sizes: bool
    counts: bool


class Played(NamedTuple):
    """The games of one walk.

    Attributes:
        moves: the length of each game; with `counts`, each length that occurred.
        games: with `counts`, how many games had each length.
        sizes: with `sizes`, their means at each move.
    """

    moves: np.ndarray
    games: np.ndarray
    sizes: np.ndarray


def check_room(plan: Plan, bytes_a_game: int) -> None:
    """Refuse a plan whose results would not fit in memory."""
    games_kept = 0 if plan.counts else len(plan.walks) * plan.games
    if games_kept > MAX_GAMES:
        raise ValueError(
            f"games: {games_kept:,} in one call is too large for memory; the limit is {MAX_GAMES:,}. "
            "sweep(..., counts=True) keeps only how many games had each length"
        )
    _checks.whole("games", plan.games, 1, MAX_GAMES_COUNTED, purpose="for one setting")
    needed, free = games_kept * bytes_a_game, _free_bytes()
    if needed > free:
        raise ValueError(f"games: {games_kept:,} need {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free")
    moves = sum(walk.rough_moves for walk in plan.walks)
    if plan.sizes and moves > MAX_MOVES_WITH_SIZES:
        raise ValueError(
            f"sizes: curves of about {moves:,.0f} moves are too large for memory; "
            f"the limit is {MAX_MOVES_WITH_SIZES:,}, so use fewer pairs or sizes=False"
        )


def _free_bytes() -> float:
    try:
        import psutil
    except ImportError:
        return math.inf
    return psutil.virtual_memory().available

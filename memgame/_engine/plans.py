"""What a simulation is asked for, what it gives, and whether that fits in memory."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from memgame import _checks
from memgame._engine.simulators import Simulator

MAX_GAMES = 100_000_000
MAX_GAMES_COUNTED = 10_000_000_000
MAX_MOVES_WITH_SIZES = 2_000_000
_BYTES_A_LENGTH = 16
_BYTES_A_ROW = 100


class Plan(NamedTuple):
    """So many games of each setting. With `sizes` those are averaged; with `counts`, single lengths are not kept."""

    simulators: Sequence[Simulator]
    games: int
    seed: int
    sizes: bool
    counts: bool


class Played(NamedTuple):
    """The games of one setting.

    Attributes:
        moves: the length of each game; with `counts`, each length that occurred.
        games: with `counts`, how many games had each length.
        sizes: with `sizes`, their means at each move.
    """

    moves: np.ndarray
    games: np.ndarray
    sizes: np.ndarray


def plan_for(
    simulator_of: Callable[..., Simulator],
    settings: Sequence[tuple[Any, ...]],
    games: int,
    seed: int,
    sizes: bool,
    counts: bool = False,
    as_rows: bool = False,
) -> Plan:
    """A plan with a simulator for each setting. One whose results would not fit in memory is refused.

    `as_rows` says that each game will become a row of a DataFrame, which takes more room than its length alone.
    """
    if not counts:
        _check_room_for(len(settings) * games, _BYTES_A_ROW if as_rows else _BYTES_A_LENGTH)
    _checks.whole("games", games, 1, MAX_GAMES_COUNTED, purpose="for one setting")
    simulators, moves = [], 0.0
    for setting in settings:
        simulators.append(simulator_of(*setting))
        moves += simulators[-1].rough_moves
        if sizes and moves > MAX_MOVES_WITH_SIZES:
            raise ValueError(
                f"sizes: curves of {moves:,.0f} moves or more are too large for memory; "
                f"the limit is {MAX_MOVES_WITH_SIZES:,}, so use fewer pairs or sizes=False"
            )
    return Plan(simulators, games, seed, sizes, counts)


def _check_room_for(games: int, bytes_a_game: int) -> None:
    if games > MAX_GAMES:
        raise ValueError(
            f"games: {games:,} in one call is too large for memory; the limit is {MAX_GAMES:,}. "
            "sweep(..., counts=True) keeps only how many games had each length"
        )
    needed, free = games * bytes_a_game, _free_bytes()
    if needed > free:
        raise ValueError(f"games: {games:,} need {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free")


def _free_bytes() -> float:
    try:
        import psutil
    except ImportError:
        return math.inf
    return psutil.virtual_memory().available

"""A computer opponent whose memory is set so that a given player wins a chosen share of games.

The opponent's *level* is the value of all four of its memories. The higher it is, the lower the player's win rate.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards import PaperPlayer, Player, tournament
from memgame.cards.game import checked_player
from memgame.memory import Memory
from memgame.paper.two_players import MAX_PAIRS, versus

_LEVEL_STEP = 0.1
_LEVELS = np.linspace(0, 1, 11).tolist()
_NEAR_ENOUGH = 0.01

_GAMES_A_LEVEL = 300
_GAMES_A_BATCH = 500
_ROUGH_BATCHES = 2
_FINE_BATCHES = 20  # Their 10,000 games give a standard error of half a point at most.
_FLATTEST_SLOPE = -0.3  # A flatter estimate is mostly noise, and would give wild steps.
_SEEDS_A_SEARCH = 2**16


class OutOfReach(ValueError):
    """No opponent's memory gives the win rate that was asked for.

    Attributes:
        win_rate: the rate that was asked for.
        lowest: the lowest rate that can be had.
        highest: the highest.

    >>> try:
    ...     opponent(Memory(), win_rate=0.3, pairs=4)
    ... except OutOfReach as error:
    ...     print(round(error.lowest, 6))
    0.5
    """

    win_rate: float
    lowest: float
    highest: float

    def __init__(self, win_rate: float, lowest: float, highest: float) -> None:
        super().__init__(f"win_rate {win_rate:.0%} is out of reach: this player can win {lowest:.1%} to {highest:.1%}")
        self.win_rate = win_rate
        self.lowest = lowest
        self.highest = highest

    def __reduce__(self) -> tuple[Any, ...]:
        # By default an exception is unpickled by calling its class with the message alone.
        return type(self), (self.win_rate, self.lowest, self.highest), self.__dict__


@dataclass(frozen=True)
class Opponent(PaperPlayer):
    """The paper's player with all four memories equal, as `opponent` returns it.

    Attributes:
        memory: the memory that was found.
        win_rate: the share of games that the given player wins against it.
        exact: whether that share is exact, rather than estimated from games.

    >>> rival = opponent(Memory.uniform(0.6), win_rate=0.7, pairs=4)
    >>> rival.win_rate, rival.exact
    (0.7, True)
    """

    win_rate: float = 0.5
    exact: bool = True


def opponent(player: Memory | Player, win_rate: float = 0.5, pairs: int = 18, seed: int | None = None) -> Opponent:
    """Find an opponent against which a player wins a chosen share of games.

    For a `Memory` or a `PaperPlayer` the answer is exact. Any other player is tried in about 15,000 games, and the
    rate is then met with a standard error of about half a point.

    Args:
        player: a player for the card table, or the memory of the paper's player.
        win_rate: the share of games to win, moving first in half of them, a draw counting as half a win.
        pairs: the number of pairs, up to 64.
        seed: decides the trial games, if there are any.

    Returns:
        A player for the card table.

    Raises:
        OutOfReach: if the rate is more than a point beyond what any opponent allows.

    >>> round(opponent(Memory.uniform(0.6), 0.5, pairs=8).memory.m3, 6)
    0.6
    """
    win_rate = _checks.chance("win_rate", win_rate)
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS)
    player = PaperPlayer(player) if isinstance(player, Memory) else checked_player(player, "player")
    # Any other subclass may choose its cards otherwise, and then the exact law would not be its own.
    if isinstance(player, PaperPlayer) and type(player) in (PaperPlayer, Opponent):
        return _exact_opponent(player.memory, win_rate, pairs)
    return _tried_opponent(player, win_rate, pairs, _checks.seed(seed))


def _exact_opponent(memory: Memory, target: float, pairs: int) -> Opponent:
    from scipy.optimize import brentq

    def rate_at(level: float) -> float:
        return versus(pairs, memory, Memory.uniform(level)).share.mean()

    rates = np.array([rate_at(level) for level in _LEVELS])
    excess = rates - target
    crossings = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    if len(crossings):
        first = crossings[0]
        level = brentq(lambda level: rate_at(level) - target, _LEVELS[first], _LEVELS[first + 1], xtol=1e-9)
        return Opponent(Memory.uniform(level), target)
    nearest = abs(excess).argmin()
    if abs(excess[nearest]) > _NEAR_ENOUGH:
        raise OutOfReach(target, rates.min(), rates.max())
    return Opponent(Memory.uniform(_LEVELS[nearest]), float(rates[nearest]))


def _tried_opponent(player: Player, target: float, pairs: int, seed: int) -> Opponent:
    seeds = itertools.count(seed * _SEEDS_A_SEARCH)
    total_games = len(_LEVELS) * _GAMES_A_LEVEL + (_ROUGH_BATCHES + _FINE_BATCHES) * _GAMES_A_BATCH
    with progress_bar(total_games, "Calibrating") as bar:

        def trial(level: float, games: int) -> float:
            players = {"player": player, "opponent": PaperPlayer(Memory.uniform(level))}
            rows = tournament(pairs, players, games, next(seeds)).games
            bar.update(games)
            return rows.win[rows.player == "player"].mean()

        level, rate = _search(trial, target)
    return Opponent(Memory.uniform(level), rate, exact=False)


def _search(trial: Callable[[float, int], float], target: float) -> tuple[float, float]:
    """The level at which the rate is `target`, and the rate estimated there. `trial` plays games at a level.

    A few games at each level find the neighbourhood, and the slope of the rate there. After that, each batch is played
    at the level where a line of that slope, through the mean of the batches so far, meets the target.
    """
    rates = np.array([trial(level, _GAMES_A_LEVEL) for level in _LEVELS])
    low_enough = np.flatnonzero(rates <= target)
    nearest = low_enough[0] if len(low_enough) else rates.argmin()
    upper = max(int(nearest), 1)
    slope = min((rates[upper] - rates[upper - 1]) / _LEVEL_STEP, _FLATTEST_SLOPE)

    def corrected(level: float, excess: float) -> float:
        return float(np.clip(level - excess / slope, 0, 1))

    def play_batches(level: float, batches: int) -> tuple[list[float], list[float]]:
        """The level of each batch, and by how much its rate exceeded the target."""
        levels = []
        excesses = []
        for _ in range(batches):
            levels.append(level)
            excesses.append(trial(level, _GAMES_A_BATCH) - target)
            level = corrected(fmean(levels), fmean(excesses))
        return levels, excesses

    # The first batches may be far off, where the slope is different, so they only give the others a start.
    levels, excesses = play_batches(corrected(_LEVELS[upper], rates[upper] - target), _ROUGH_BATCHES)
    levels, excesses = play_batches(corrected(levels[-1], excesses[-1]), _FINE_BATCHES)
    level = corrected(fmean(levels), fmean(excesses))

    # This is the target itself, unless the level has been stopped at 0 or at 1.
    rate = target + fmean(excesses) + slope * (level - fmean(levels))
    if rate - target > _NEAR_ENOUGH:
        raise OutOfReach(target, lowest=rate, highest=rates.max())
    if target - rate > _NEAR_ENOUGH:
        raise OutOfReach(target, lowest=rates.min(), highest=rate)
    return level, rate

"""A computer opponent whose memory is set so that a given player wins a chosen share of games."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards import PaperPlayer, Player, tournament
from memgame.cards.game import checked_player
from memgame.lapses.versus import MAX_PAIRS, versus
from memgame.memory import Memory

_LEVELS = np.linspace(0, 1, 11).tolist()
_BATCH, _BATCHES = 500, 22  # Enough games for a standard error under half a point.
_NEAR = 0.01


class OutOfReach(ValueError):
    """No memory gives that win rate. `lowest` and `highest` are the rates that can be had."""

    def __init__(self, win_rate: float, lowest: float, highest: float) -> None:
        super().__init__(f"win_rate {win_rate:.0%} is out of reach: this player can win {lowest:.1%} to {highest:.1%}")
        self.lowest, self.highest = lowest, highest


@dataclass(frozen=True)
class Opponent(PaperPlayer):
    """The paper's player with all four memories equal. `win_rate` is what it concedes, exact or estimated."""

    win_rate: float = 0.5
    exact: bool = True


def opponent(player: Memory | Player, win_rate: float = 0.5, pairs: int = 18, seed: int | None = None) -> Opponent:
    """An opponent against which `player` wins `win_rate` of games, moving first in half, a draw counting half.

    For a `Memory` or a `PaperPlayer` the answer is exact. Any other player is tried in about 15,000 games, which `seed`
    decides. A rate more than a point beyond what can be had raises `OutOfReach`.

    >>> round(opponent(Memory.uniform(0.6), 0.5, pairs=8).memory.m3, 6)
    0.6
    """
    win_rate, pairs = _checks.chance("win_rate", win_rate), _checks.whole("pairs", pairs, 1, MAX_PAIRS)
    player = PaperPlayer(player) if isinstance(player, Memory) else checked_player(player, "player")
    if isinstance(player, PaperPlayer) and type(player) in (PaperPlayer, Opponent):
        memory = player.memory
        level, rate = _solve(lambda level: versus(pairs, memory, Memory.uniform(level)).share.mean(), win_rate)
        return Opponent(Memory.uniform(level), rate)

    seeds = itertools.count(_checks.seed(seed) << 16)
    with progress_bar(_BATCH * (_BATCHES + 8), "Calibrating") as bar:

        def trial(level: float, games: int) -> float:
            players = {"player": player, "opponent": PaperPlayer(Memory.uniform(level))}
            bar.update(min(games, bar.total - bar.n))
            return tournament(pairs, players, games, next(seeds)).games.query("player == 'player'").win.mean()

        level, rate = _search(trial, win_rate)
    return Opponent(Memory.uniform(level), rate, exact=False)


def _solve(rate_at: Callable[[float], float], target: float) -> tuple[float, float]:
    from scipy.optimize import brentq

    rates = np.array([rate_at(level) for level in _LEVELS])
    for low, high, first, second in zip(_LEVELS, _LEVELS[1:], rates, rates[1:], strict=False):
        if (first - target) * (second - target) < 0:
            return brentq(lambda level: rate_at(level) - target, low, high, xtol=1e-9), target
    nearest = abs(rates - target).argmin()
    if abs(rates[nearest] - target) > _NEAR:
        raise OutOfReach(target, rates.min(), rates.max())
    return _LEVELS[nearest], float(rates[nearest])


def _search(trial: Callable[[float, int], float], target: float) -> tuple[float, float]:
    """Find the neighbourhood from a few games at each level, then close in by stochastic approximation."""
    rates = np.array([trial(level, 300) for level in _LEVELS])
    crossed = np.flatnonzero(rates <= target)
    place = max(int(crossed[0] if len(crossed) else rates.argmin()), 1)
    slope = min((rates[place] - rates[place - 1]) / 0.1, -0.3)
    level = float(np.clip(_LEVELS[place] + (target - rates[place]) / slope, 0, 1))
    levels: list[float] = []
    misses: list[float] = []
    for batch in range(1, _BATCHES + 1):
        miss = trial(level, _BATCH) - target
        levels.append(level)
        misses.append(miss)
        if batch == 2:  # The first steps may be far off, where the slope is another.
            level, levels, misses = float(np.clip(level - miss / slope, 0, 1)), [], []
        else:
            level = float(np.clip(fmean(levels) - fmean(misses) / slope, 0, 1))
    rate = target + fmean(misses) + slope * (level - fmean(levels))
    if abs(rate - target) > _NEAR:
        raise OutOfReach(target, *((rate, rates.max()) if rate > target else (rates.min(), rate)))
    return level, rate

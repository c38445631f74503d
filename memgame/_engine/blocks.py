"""What the two compiled walks share. A block of games moves in step, so that the processor works on several at once."""

from typing import NamedTuple

import numpy as np

from memgame._engine import streams
from memgame._engine.walks import Sizes

BLOCK = 1024


class Signals(NamedTuple):
    """Arrays of one entry, shared with another thread: it may set `stop`, and read how many `games` are done."""

    stop: np.ndarray
    games: np.ndarray


def room_for_streams() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Arrays for the two halves of each stream's state, and for the two halves of its draw."""
    low, high = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64)
    return low, high, np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)


def begin_streams(live: int, low: np.ndarray, high: np.ndarray, key: np.uint64, first_game: int) -> None:
    for game in range(live):
        low[game], high[game] = streams.begin(key, first_game + game)


def draw(live: int, low: np.ndarray, high: np.ndarray, lower_bits: np.ndarray, upper_bits: np.ndarray) -> None:
    for game in range(live):
        low[game], high[game], lower_bits[game], upper_bits[game] = streams.draw(low[game], high[game])


def with_sizes_added(totals: np.ndarray, move: int, sizes: Sizes) -> np.ndarray:
    """Add the sizes to this move's row, making room if need be."""
    if move == len(totals):
        totals = np.concatenate((totals, np.zeros_like(totals)))
    for which in range(4):
        totals[move, which] += sizes[which]
    return totals


def clear_out(live: int, states: np.ndarray, block: tuple[np.ndarray, ...], moves: np.ndarray) -> int:
    """Count one more move for each unfinished game, and return how many games the block still holds.

    Finished games, whose state is 0, idle until they are a quarter of the block. Then their lengths go to `moves`, and
    the others move up to fill the gaps.
    """
    games, lengths, bits, low, high = block
    playing = np.uint32(0)
    for place in range(live):
        lengths[place] += np.uint32(states[place] != 0)
        playing = np.uint32(playing + np.uint32(states[place] != 0))
    if 4 * playing > 3 * live:
        return live
    kept = np.uint64(0)
    for place in range(live):
        moves[games[place]] = lengths[place]
        states[kept], games[kept], lengths[kept] = states[place], games[place], lengths[place]
        bits[kept], low[kept], high[kept] = bits[place], low[place], high[place]
        kept += np.uint64(states[place] != 0)
    return int(playing)

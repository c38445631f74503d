"""Play games in machine code, looking each move up by the alias method. This is the fastest way, for few states."""

import threading
from typing import Any

import numpy as np

from memgame._engine import alias, blocks
from memgame._engine.blocks import BLOCK, Signals
from memgame._engine.compiling import compiled
from memgame._engine.states import number_of
from memgame._engine.walks import Sizes, Walk

_GAMES_A_SUM = 256  # Their sizes, summed, must fit in 16 bits.
_NO_SIZES = np.zeros(0, np.uint64)
_this_thread = threading.local()


def play(walk: Walk, key: np.uint64, first_game: int, moves: np.ndarray, sizes: bool, signals: Signals) -> np.ndarray:
    """Fill `moves` with the lengths of consecutive games. If `sizes`, return their totals at each move."""
    look_ups = _own_look_ups(walk, sizes)
    return compiled(_play_by_alias)(
        *look_ups, number_of(walk.start), walk.fewest_moves, key, first_game, moves, *signals
    )


def _own_look_ups(walk: Walk, sizes: bool) -> tuple[np.ndarray, np.ndarray]:
    """A copy for this thread. Cores that share one array slow each other by a tenth, although they only read it."""
    if getattr(_this_thread, "made_for", None) != (walk, sizes):
        total = sum(walk.start)
        slots = alias.slots_of(walk.paths_from, walk.parameters, total, True).copy()
        # Four sizes of 16 bits make one number, so that one addition sums them all.
        packed = alias.sizes_of(walk.sizes_during, total).astype("<u2", "C").view("<u8").ravel() if sizes else _NO_SIZES
        _this_thread.made_for, _this_thread.look_ups = (walk, sizes), (slots, packed)
    return _this_thread.look_ups


def _look_up(live: int, values: np.ndarray, places: np.ndarray, into: np.ndarray) -> None:
    """Look-ups have a loop of their own, which stays scalar: the loops beside it vectorise, and gathering is slow."""
    for game in range(live):
        into[game] = values[places[game]]


def _summed(packed_sizes: np.ndarray) -> Sizes:
    a = b = c = d = 0
    for start in range(0, len(packed_sizes), _GAMES_A_SUM):
        total, some = np.uint64(0), packed_sizes[start : start + _GAMES_A_SUM]
        for game in range(len(some)):
            total += some[game]
        packed: Any = np.int64(total)
        a, b = a + (packed & 0xFFFF), b + (packed >> 16 & 0xFFFF)
        c, d = c + (packed >> 32 & 0xFFFF), d + (packed >> 48 & 0xFFFF)
    return a, b, c, d


def _play_by_alias(
    all_slots: np.ndarray,
    all_sizes: np.ndarray,
    start: int,
    fewest_moves: int,
    key: np.uint64,
    first_game: int,
    moves: np.ndarray,
    stop: np.ndarray,
    games_done: np.ndarray,
) -> np.ndarray:
    totals, longest = np.zeros((BLOCK if len(all_sizes) else 0, 4), np.int64), 0
    states, lengths, games = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)
    slots, packed_sizes, rows = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint32)
    low, high, lower_bits, upper_bits = blocks.room_for_streams()
    for offset in range(0, len(moves), BLOCK):
        live = dealt = min(BLOCK, len(moves) - offset)
        for game in range(live):
            states[game], lengths[game], games[game] = start, fewest_moves, offset + game
        blocks.begin_streams(live, low, high, key, first_game + offset)
        move = 0
        while live and not stop[0]:
            if move % 2 == 0:  # A move needs only 32 bits, so one draw serves two.
                blocks.draw(live, low, high, lower_bits, upper_bits)
            bits = upper_bits if move % 2 else lower_bits
            numbers = states  # The slots' numbers borrow the states' array, which is then filled again.
            for game in range(live):
                numbers[game] = alias.slot_number(states[game], bits[game])
            _look_up(live, all_slots, numbers, slots)
            if len(all_sizes):
                for game in range(live):
                    rows[game] = alias.size_row(numbers[game], slots[game], bits[game])
                _look_up(live, all_sizes, rows, packed_sizes)
                totals = blocks.with_sizes_added(totals, move, _summed(packed_sizes[:live]))
            for game in range(live):
                states[game] = alias.next_state(slots[game], bits[game])
            move += 1
            if move >= fewest_moves:
                live = blocks.clear_out(live, states, (games, lengths, upper_bits, low, high), moves)
        longest, games_done[0] = max(longest, move), offset + dealt
    return totals[:longest]

"""Play games with NumPy alone: the same games, bit for bit, as `alias_walk` and `direct_walk` play in machine code."""

import itertools

import numpy as np

from memgame._engine import alias, states, streams
from memgame._engine.walks import Walk

_BLOCK = 16_384


def play(walk: Walk, key: np.uint64, first_game: int, moves: np.ndarray, sizes: bool) -> np.ndarray:
    """Fill `moves` with the lengths of consecutive games. If `sizes`, return their totals at each move."""
    totals: list[np.ndarray] = []
    for start in range(0, len(moves), _BLOCK):
        _play_block(walk, key, first_game + start, moves[start : start + _BLOCK], totals if sizes else None)
    return np.array(totals, np.int64).reshape(-1, 4)


def _play_block(
    walk: Walk, key: np.uint64, first_game: int, moves: np.ndarray, totals: list[np.ndarray] | None
) -> None:
    """Move all the games in step, and drop each when it ends. `state` has a column to a game."""
    games = np.arange(len(moves), dtype=np.int64)
    low, high = streams.begin(key, first_game + games)
    looks_up, total = alias.suits(walk), sum(walk.start)
    state: np.ndarray
    if looks_up:
        slots = alias.slots_of(walk.paths_from, walk.parameters, total, False)
        state = np.full((1, len(games)), states.number_of(walk.start), np.uint32)
    else:
        state = np.full((len(games), 3), walk.start, np.int64).T
    for move in itertools.count():
        if not looks_up or move % 2 == 0:  # A look-up needs only 32 bits, so one draw serves two moves.
            low, high, lower_bits, upper_bits = streams.draw(low, high)
        if looks_up:
            bits = upper_bits if move % 2 else lower_bits
            number = alias.slot_number(state[0], bits)
            slot = slots[number]
            state = alias.next_state(slot, bits)[None]
            if totals is not None:
                sizes = alias.sizes_of(walk.sizes_during, total)[alias.size_row(number, slot, bits)].T
        else:
            before = state[0], state[1], state[2]
            after, group = walk.random_move(before, walk.parameters, *map(streams.uniform, (lower_bits, upper_bits)))
            state = np.array(after)
            if totals is not None:
                sizes = np.array(walk.sizes_during(before, group))
        if totals is not None:
            if move == len(totals):
                totals.append(np.zeros(4, np.int64))
            totals[move] += sizes.sum(axis=1)
        playing = state.any(axis=0)
        if not playing.all():
            moves[games[~playing]] = move + 1
            games, state = games[playing], state[:, playing]
            low, high, upper_bits = low[playing], high[playing], upper_bits[playing]
            if not len(games):
                return

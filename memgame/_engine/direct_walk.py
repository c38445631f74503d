"""Play games in machine code, working out each move's chances as they go. This serves any number of states."""

import functools
from collections.abc import Callable

import numpy as np

from memgame._engine import blocks, streams
from memgame._engine.blocks import BLOCK, Signals
from memgame._engine.compiling import compiled
from memgame._engine.states import Parameters, State
from memgame._engine.walks import RandomMove, SizesDuring, Walk

_MOVES_A_REPORT = 1024


def play(walk: Walk, key: np.uint64, first_game: int, moves: np.ndarray, sizes: bool, signals: Signals) -> np.ndarray:
    """Fill `moves` with the lengths of consecutive games. If `sizes`, return their totals at each move."""
    kernel = compiled(_kernel(walk.random_move, walk.sizes_during))
    return kernel(walk.parameters, walk.start, walk.fewest_moves, key, first_game, moves, sizes, *signals)


def _pack(state: State) -> int:
    return state[0] << 32 | state[1] << 16 | state[2]


def _unpack(packed: int) -> State:
    return packed >> 32, packed >> 16 & 0xFFFF, packed & 0xFFFF


@functools.cache
def _kernel(random_move: RandomMove, sizes_during: SizesDuring) -> Callable[..., np.ndarray]:
    def play_directly(
        parameters: Parameters,
        start: State,
        fewest_moves: int,
        key: np.uint64,
        first_game: int,
        moves: np.ndarray,
        sizes: bool,
        stop: np.ndarray,
        games_done: np.ndarray,
    ) -> np.ndarray:
        totals, longest = np.zeros((BLOCK if sizes else 0, 4), np.int64), 0
        states, lengths, games = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64), np.empty(BLOCK, np.uint32)
        low, high, lower_bits, upper_bits = blocks.room_for_streams()
        for offset in range(0, len(moves), BLOCK):
            live = dealt = min(BLOCK, len(moves) - offset)
            for game in range(live):
                states[game], lengths[game], games[game] = _pack(start), fewest_moves, offset + game
            blocks.begin_streams(live, low, high, key, first_game + offset)
            move = 0
            while live and not stop[0]:
                blocks.draw(live, low, high, lower_bits, upper_bits)
                a = b = c = d = 0
                for game in range(live):
                    state, playing = _unpack(states[game]), states[game] != 0
                    draws = streams.uniform(lower_bits[game]), streams.uniform(upper_bits[game])
                    after, group = random_move(state, parameters, *draws)
                    states[game] = _pack(after) * playing
                    size = sizes_during(state, group * playing)  # For a finished game, group 0 has no sizes.
                    a, b, c, d = a + size[0], b + size[1], c + size[2], d + size[3]
                if sizes:
                    totals = blocks.with_sizes_added(totals, move, (a, b, c, d))
                move += 1
                if move >= fewest_moves:
                    live = blocks.clear_out(live, states, (games, lengths, upper_bits, low, high), moves)
                if move % _MOVES_A_REPORT == 0 or not live:
                    # A game under way counts by how far its counts have fallen.
                    games_done[0] = offset + dealt
                    for game in range(live):
                        games_done[0] -= sum(_unpack(states[game])) / sum(start)
            longest = max(longest, move)
        return totals[:longest]

    return play_directly

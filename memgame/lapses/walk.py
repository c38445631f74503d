"""Play games move by move on the chain, working out each flip's chances as they go.

A block of games advances in step, so the processor works on several at once. `table_walk` does the same faster, for
decks small enough to tabulate.

The random bits of a move depend only on the key, the game's number and the move's number. That is why the games do
not depend on how they are shared among workers.
"""

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.lapses import chain, streams
from memgame.lapses.chain import Chances, Outcomes, State

BLOCK = 1024

Totals = tuple[int, int, int, int]


@inlined
def _pack(state: State) -> int:
    return state[0] << 32 | state[1] << 16 | state[2]


@inlined
def _unpack(packed: int) -> State:
    return packed >> 32, packed >> 16 & 0xFFFF, packed & 0xFFFF


@inlined
def _draw(outcomes: Outcomes, bits: int) -> int:
    """The outcome that 32 random bits choose. The half step keeps rounding from choosing an impossible one."""
    point = (bits + 0.5) * 2.0**-32
    first, second, third, _ = outcomes
    return (point > first) + (point > first + second) + (point > first + second + third)


@inlined
def add_sizes(totals: Totals, state: State, first: int) -> Totals:
    m1, m2 = chain.sizes_of(state)
    m3, m4 = chain.sizes_of(chain.after_first(state, first)[0])
    return totals[0] + m1, totals[1] + m2, totals[2] + m3, totals[3] + m4


@inlined
def recorded(sizes: np.ndarray, move: int, totals: Totals) -> np.ndarray:
    """Add the totals to this move's row, making room if need be."""
    if move == len(sizes):
        sizes = np.concatenate((sizes, np.zeros_like(sizes)))
    for which in range(4):
        sizes[move, which] += totals[which]
    return sizes


@inlined
def clear_out(live: int, states: np.ndarray, block: tuple[np.ndarray, ...], moves: np.ndarray) -> int:
    """Count one more move for each unfinished game, and return how many games the block still holds.

    Finished games idle until a quarter have gathered. Then their lengths go to `moves`, and the rest close ranks.
    """
    games, lengths, bits, low, high = block
    playing = np.uint32(0)
    for slot in range(live):
        lengths[slot] += np.uint32(states[slot] != 0)
        playing = np.uint32(playing + np.uint32(states[slot] != 0))
    if 4 * playing > 3 * live:
        return live
    kept = np.uint64(0)
    for slot in range(live):
        moves[games[slot]] = lengths[slot]
        states[kept], games[kept], lengths[kept] = states[slot], games[slot], lengths[slot]
        bits[kept], low[kept], high[kept] = bits[slot], low[slot], high[slot]
        kept += np.uint64(states[slot] != 0)
    return int(playing)


@compiled
def _move(live: int, states: np.ndarray, bits: np.ndarray, more_bits: np.ndarray, chances: Chances) -> Totals:
    totals = (0, 0, 0, 0)
    for game in range(live):
        state, playing = _unpack(states[game]), states[game] != 0
        first = _draw(chain.first_flip(state, chances), bits[game]) * playing
        middle, partner_seen = chain.after_first(state, first)
        second = _draw(chain.second_flip(middle, partner_seen, chances), more_bits[game])
        totals = add_sizes(totals, state, first)
        states[game] = _pack(chain.after_second(middle, partner_seen, second)) * playing
    return totals


@compiled
def play(
    chances: Chances,
    pairs: int,
    key: np.uint64,
    first_game: int,
    moves: np.ndarray,
    record: bool,
    stop: np.ndarray,
    found: np.ndarray,
) -> np.ndarray:
    """Fill `moves` with the lengths of consecutive games; if `record`, return M1 to M4 summed at each move.

    Another thread may set `stop[0]` to abandon the games, and read in `found[0]` how many pairs have been found.
    """
    sizes, longest = np.zeros((2 * pairs if record else 0, 4), np.int64), 0
    states, lengths, games = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64), np.empty(BLOCK, np.uint32)
    low, high, bits, more_bits = streams.room_for(BLOCK)
    for start in range(0, len(moves), BLOCK):
        live = dealt = min(BLOCK, len(moves) - start)
        for slot in range(live):
            states[slot], lengths[slot], games[slot] = _pack((0, 0, pairs)), pairs, start + slot
        streams.begin(live, low, high, key, first_game + start)
        move = 0
        while live and not stop[0]:
            streams.draw(live, low, high, bits, more_bits)
            totals = _move(live, states, bits, more_bits, chances)
            if record:
                sizes = recorded(sizes, move, totals)
            move += 1
            if move >= pairs:  # No game ends sooner.
                live = clear_out(live, states, (games, lengths, more_bits, low, high), moves)
            if move % 1024 == 0 or not live:
                found[0] = (start + dealt) * pairs
                for slot in range(live):
                    found[0] -= sum(_unpack(states[slot]))
        longest = max(longest, move)
    return sizes[:longest]

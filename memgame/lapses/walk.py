"""Kernels that play games move by move on the chain.

A block of games advances in step, so the processor works on several at once. Small decks look each move up in an
alias table; large decks, whose table would not fit, work out each flip's chances as they go.

The random bits of a move depend only on the key, the game's number and the move's number. That is why the games do
not depend on how they are shared among workers.
"""

from typing import Any

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.lapses import chain, streams
from memgame.lapses.chain import Chances, Outcomes, State

MAX_PAIRS_FOR_TABLE = 64  # State numbers must fit in 16 bits.
_BLOCK = 504  # A block's seen cards, summed, must fit in 16 bits.

# A table entry is a 28-bit threshold and two 18-bit moves. A move is the first flip's outcome and the next state.
_LEVELS, _MOVE_BITS, _STATE_BITS = 1 << 28, 18, 16
_STATE_MASK = (1 << _STATE_BITS) - 1

Totals = tuple[int, int, int, int]


@compiled
def alias_table(chance: np.ndarray, successor: np.ndarray) -> np.ndarray:
    """Walker's alias method: sixteen equally likely slots to a state, each shared by at most two paths."""
    table = np.empty(chance.shape, np.int64)
    weight, move = np.empty(chain.PATHS, np.int64), np.empty(chain.PATHS, np.int64)
    light, heavy = np.empty(chain.PATHS, np.int64), np.empty(chain.PATHS, np.int64)
    for row in range(len(chance)):
        for path in range(chain.PATHS):
            weight[path] = round(chance[row, path] * chain.PATHS * _LEVELS)
            move[path] = (path // 4) << _STATE_BITS | successor[row, path]
        weight[weight.argmax()] += chain.PATHS * _LEVELS - weight.sum()
        lights = heavies = 0
        for path in range(chain.PATHS):
            table[row, path] = move[path] << _MOVE_BITS
            light[lights] = heavy[heavies] = path
            lights += weight[path] < _LEVELS
            heavies += weight[path] >= _LEVELS
        while lights:
            slot, donor = light[lights - 1], heavy[heavies - 1]
            table[row, slot] = (weight[slot] << _MOVE_BITS | move[donor]) << _MOVE_BITS | move[slot]
            weight[donor] -= _LEVELS - weight[slot]
            if weight[donor] < _LEVELS:
                light[lights - 1] = donor
                heavies -= 1
            else:
                lights -= 1
    return table.ravel()


@compiled
def size_table(counts: np.ndarray) -> np.ndarray:
    """For each state and outcome of the first flip, M1 to M4 in one number, so that one addition sums all four."""
    table = np.zeros((len(counts), 4), np.uint64)
    for row, first in np.ndindex(table.shape):
        state = (counts[row, 0], counts[row, 1], counts[row, 2])
        for which, size in enumerate(_add_sizes((0, 0, 0, 0), state, first)):
            table[row, first] |= np.uint64(max(size, 0) << 16 * which)
    return table.ravel()


@inlined
def _pack(state: State) -> int:
    return state[0] << 32 | state[1] << 16 | state[2]


@inlined
def _unpack(packed: int) -> State:
    return packed >> 32, packed >> 16 & 0xFFFF, packed & 0xFFFF


@inlined
def _draw(outcomes: Outcomes, bits: int) -> int:
    """The outcome that 32 random bits choose. The half step keeps rounding from choosing an impossible one."""
    point = ((bits & 0xFFFFFFFF) + 0.5) * 2.0**-32
    first, second, third, _ = outcomes
    return (point > first) + (point > first + second) + (point > first + second + third)


@inlined
def _add_sizes(totals: Totals, state: State, first: int) -> Totals:
    m1, m2 = chain.sizes_of(state)
    m3, m4 = chain.sizes_of(chain.after_first(state, first)[0])
    return totals[0] + m1, totals[1] + m2, totals[2] + m3, totals[3] + m4


@inlined
def _move_by_table(states: np.ndarray, draws: np.ndarray, shift: int, table: np.ndarray, work: np.ndarray) -> None:
    """Move each game on by 32 bits of its draw: four pick the slot, and the rest one of its two moves.

    These are three loops because the first and last can be vectorised, and the look-ups between them cannot. `work` is
    left holding each move's row in the size table.
    """
    for game in range(len(states)):
        slot = np.int64(draws[game] >> np.uint64(shift + 28)) & chain.PATHS - 1
        work[game] = states[game] * chain.PATHS + slot
    for game in range(len(states)):
        work[game] = table[np.uint64(work[game])]
    for game in range(len(states)):
        entry, bits = np.uint64(work[game]), np.int64(draws[game] >> np.uint64(shift)) & _LEVELS - 1
        own = bits < np.int64(entry >> np.uint64(2 * _MOVE_BITS))
        move = np.int64(entry if own else entry >> np.uint64(_MOVE_BITS))
        work[game], states[game] = 4 * states[game] + (move >> _STATE_BITS & 3), move & _STATE_MASK


@inlined
def _sum_sizes(rows: np.ndarray, sizes: np.ndarray) -> Totals:
    total = np.uint64(0)
    for row in rows:
        total += sizes[np.uint64(row)]
    packed: Any = np.int64(total)
    return packed & 0xFFFF, packed >> 16 & 0xFFFF, packed >> 32 & 0xFFFF, packed >> 48 & 0xFFFF


@compiled
def _move_directly(states: np.ndarray, draws: np.ndarray, chances: Chances) -> Totals:
    totals = (0, 0, 0, 0)
    for game in range(len(states)):
        state, playing, bits = _unpack(states[game]), states[game] != 0, np.int64(draws[game])
        first = _draw(chain.first_flip(state, chances), bits) * playing
        middle, partner_seen = chain.after_first(state, first)
        second = _draw(chain.second_flip(middle, partner_seen, chances), bits >> 32)
        totals = _add_sizes(totals, state, first)
        states[game] = _pack(chain.after_second(middle, partner_seen, second)) * playing
    return totals


@inlined
def _count_playing(states: np.ndarray, lengths: np.ndarray) -> int:
    """Count the unfinished games, each of which needs one more move."""
    playing = 0
    for game in range(len(states)):
        lengths[game] += states[game] != 0
        playing += states[game] != 0
    return playing


@compiled
def play(
    pairs: int,
    chances: Chances,
    table: np.ndarray,
    size_rows: np.ndarray,
    key: np.uint64,
    first_game: int,
    moves: np.ndarray,
    record: bool,
    stop: np.ndarray,
    found: np.ndarray,
) -> np.ndarray:
    """Fill `moves` with the lengths of consecutive games; if `record`, return M1 to M4 summed at each move.

    `table` is the alias table and `size_rows` the size table, or both are empty. Another thread may set `stop[0]`
    to abandon the games, and read in `found[0]` how many pairs have been found.
    """
    tabled = len(table) > 0
    sizes = np.zeros((2 * pairs if record else 0, 4), np.int64)
    states, lengths, games = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64)
    low, high, draws = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64)
    work = np.empty(_BLOCK, np.int64)
    longest = 0
    for start in range(0, len(moves), _BLOCK):
        live = block = min(_BLOCK, len(moves) - start)
        for slot in range(live):
            states[slot] = len(size_rows) // 4 - 1 if tabled else _pack((0, 0, pairs))
            lengths[slot], games[slot] = pairs, start + slot
        streams.begin(low[:live], high, key, first_game + start)
        move = 0
        while live:
            if stop[0]:
                return sizes
            if not tabled or move % 2 == 0:  # A table move needs only 32 bits, so one draw serves two.
                streams.draw(draws[:live], low, high)
            if tabled:
                _move_by_table(states[:live], draws, 32 * (move % 2), table, work)
                totals = _sum_sizes(work[: live * record], size_rows)
            else:
                totals = _move_directly(states[:live], draws, chances)
            if record:
                if move == len(sizes):
                    sizes = np.concatenate((sizes, np.zeros_like(sizes)))
                for which in range(4):
                    sizes[move, which] += totals[which]
            move += 1
            if not tabled and move % 1024 == 0:
                found[0] = (start + block) * pairs
                for slot in range(live):
                    found[0] -= sum(_unpack(states[slot]))
            # No game ends in fewer than `pairs` moves. Finished games idle until enough have gathered to clear out.
            if move >= pairs and 4 * _count_playing(states[:live], lengths) <= 3 * live:
                kept = 0
                for slot in range(live):
                    moves[games[slot]] = lengths[slot]
                    states[kept], draws[kept], low[kept], high[kept] = states[slot], draws[slot], low[slot], high[slot]
                    lengths[kept], games[kept] = lengths[slot], games[slot]
                    kept += states[slot] != 0
                live = kept
        longest = max(longest, move)
        found[0] = (start + block) * pairs
    return sizes[:longest]

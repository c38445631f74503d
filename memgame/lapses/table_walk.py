"""Play small decks as `walk` does, but look each whole move up in an alias table.

Nearly everything here is 32 bits wide, and is cast back to that after arithmetic, because Numba would widen it to 64
and so halve the games that one instruction serves.
"""

from typing import Any

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.lapses import chain, streams
from memgame.lapses.walk import BLOCK, Totals, add_sizes, clear_out, recorded

MAX_PAIRS = 64  # State numbers must fit in 16 bits.
_LEVELS = 1 << 28
_GAMES_A_SUM = 256  # Their cards, summed, must fit in 16 bits.


@inlined
def _entry(threshold: int, own: int, alias: int, successor: np.ndarray) -> np.uint64:
    """A slot: its two paths' next states, above the 32-bit choice, which is the threshold and their first flips."""
    both, choice = successor[alias] << 16 | successor[own], threshold << 4 | alias // 4 << 2 | own // 4
    return np.uint64(both) << np.uint64(32) | np.uint64(choice)


@compiled
def alias_table(chance: np.ndarray, successor: np.ndarray) -> np.ndarray:
    """Walker's alias method: sixteen equally likely slots to a state, each shared by at most two paths."""
    table = np.empty(chance.shape, np.uint64)
    weight = np.empty(chain.PATHS, np.int64)
    light, heavy = np.empty(chain.PATHS, np.int64), np.empty(chain.PATHS, np.int64)
    for row in range(len(chance)):
        following = successor[row]
        for path in range(chain.PATHS):
            weight[path] = round(chance[row, path] * chain.PATHS * _LEVELS)
        weight[weight.argmax()] += chain.PATHS * _LEVELS - weight.sum()
        lights = heavies = 0
        for path in range(chain.PATHS):
            table[row, path] = _entry(0, path, path, following)
            light[lights] = heavy[heavies] = path
            lights += weight[path] < _LEVELS
            heavies += weight[path] >= _LEVELS
        while lights:
            slot, donor = light[lights - 1], heavy[heavies - 1]
            table[row, slot] = _entry(weight[slot], slot, donor, following)
            weight[donor] -= _LEVELS - weight[slot]
            if weight[donor] < _LEVELS:
                light[lights - 1] = donor
                heavies -= 1
            else:
                lights -= 1
    return table


@compiled
def size_table(counts: np.ndarray) -> np.ndarray:
    """For each state and outcome of the first flip, M1 to M4 in one number, so that one addition sums all four."""
    table = np.zeros((len(counts), 4), np.uint64)
    for row, first in np.ndindex(table.shape):
        state = (counts[row, 0], counts[row, 1], counts[row, 2])
        for which, size in enumerate(add_sizes((0, 0, 0, 0), state, first)):
            table[row, first] |= np.uint64(max(size, 0) << 16 * which)
    return table.ravel()


@inlined
def _look_up(live: int, table: np.ndarray, places: np.ndarray, into: np.ndarray) -> None:
    """Look-ups have a loop of their own, which stays scalar: the loops beside it vectorise, and gathering is slow."""
    for game in range(live):
        into[game] = table[places[game]]


@inlined
def _takes_own_path(bits: np.uint32, choice: np.uint32) -> Any:
    """Whether the lower 28 bits are under the slot's threshold."""
    return np.uint32(bits << 4 | 15) < choice


@inlined
def _size_rows(live: int, slots: np.ndarray, bits: np.ndarray, entries: np.ndarray, rows: np.ndarray) -> None:
    for game in range(live):
        choice = np.uint32(entries[game])
        first = choice if _takes_own_path(bits[game], choice) else np.uint32(choice >> 2)
        rows[game] = slots[game] >> 4 << 2 | first & 3


@inlined
def _summed(packed_sizes: np.ndarray) -> Totals:
    m1 = m2 = m3 = m4 = 0
    for start in range(0, len(packed_sizes), _GAMES_A_SUM):
        total, some = np.uint64(0), packed_sizes[start : start + _GAMES_A_SUM]
        for game in range(len(some)):
            total += some[game]
        packed: Any = np.int64(total)
        m1, m2 = m1 + (packed & 0xFFFF), m2 + (packed >> 16 & 0xFFFF)
        m3, m4 = m3 + (packed >> 32 & 0xFFFF), m4 + (packed >> 48 & 0xFFFF)
    return m1, m2, m3, m4


@inlined
def _move_on(live: int, states: np.ndarray, bits: np.ndarray, entries: np.ndarray) -> None:
    for game in range(live):
        choice, both = np.uint32(entries[game]), np.uint32(entries[game] >> np.uint64(32))
        states[game] = np.uint32(both & 0xFFFF) if _takes_own_path(bits[game], choice) else np.uint32(both >> 16)


@compiled
def play(
    tables: tuple[np.ndarray, np.ndarray],
    pairs: int,
    key: np.uint64,
    first_game: int,
    moves: np.ndarray,
    record: bool,
    stop: np.ndarray,
    found: np.ndarray,
) -> np.ndarray:
    """As `walk.play`, from the alias table and the size table."""
    table, sizes_by_row, first_state = tables[0].ravel(), tables[1], len(tables[0]) - 1
    sizes, longest = np.zeros((2 * pairs if record else 0, 4), np.int64), 0
    states, lengths, games = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)
    entries, packed_sizes, rows = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint32)
    low, high, even_bits, odd_bits = streams.room_for(BLOCK)
    for start in range(0, len(moves), BLOCK):
        live = dealt = min(BLOCK, len(moves) - start)
        for slot in range(live):
            states[slot], lengths[slot], games[slot] = first_state, pairs, start + slot
        streams.begin(live, low, high, key, first_game + start)
        move = 0
        while live and not stop[0]:
            if move % 2 == 0:  # A move needs only 32 bits, so one draw serves two.
                streams.draw(live, low, high, even_bits, odd_bits)
            bits = odd_bits if move % 2 else even_bits
            for game in range(live):
                states[game] = states[game] << 4 | bits[game] >> 28  # The top four bits pick one of the state's slots.
            _look_up(live, table, states, entries)
            if record:
                _size_rows(live, states, bits, entries, rows)
                _look_up(live, sizes_by_row, rows, packed_sizes)
                sizes = recorded(sizes, move, _summed(packed_sizes[:live]))
            _move_on(live, states, bits, entries)
            move += 1
            if move >= pairs:
                live = clear_out(live, states, (games, lengths, odd_bits, low, high), moves)
        longest, found[0] = max(longest, move), (start + dealt) * pairs
    return sizes[:longest]

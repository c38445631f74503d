"""A stream of random bits for each game, many games side by side.

Each stream is Blackman and Vigna's xoroshiro128++, which needs no multiplication and so vectorises on any processor.
Its 128 bits of state, `low` and `high`, come from the key and the game's number through SplitMix64.
"""

import numpy as np

from memgame._compiled import inlined

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _rotated(bits: np.uint64, places: int) -> np.uint64:
    return (bits << np.uint64(places)) | (bits >> np.uint64(64 - places))


@inlined
def room_for(games: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Arrays for the two halves of each stream's state, and for the two halves of its draw."""
    low, high = np.empty(games, np.uint64), np.empty(games, np.uint64)
    return low, high, np.empty(games, np.uint32), np.empty(games, np.uint32)


@inlined
def begin(games: int, low: np.ndarray, high: np.ndarray, key: np.uint64, first_game: int) -> None:
    for game in range(games):
        place = key + np.uint64(2 * (first_game + game)) * _GAMMA
        low[game], high[game] = _mixed(place), _mixed(place + _GAMMA)


@inlined
def draw(games: int, low: np.ndarray, high: np.ndarray, bits: np.ndarray, more_bits: np.ndarray) -> None:
    """Draw each stream's next 64 bits: the lower half into `bits`, and the upper into `more_bits`."""
    for game in range(games):
        first, both = low[game], low[game] ^ high[game]
        drawn = _rotated(first + high[game], 17) + first
        bits[game], more_bits[game] = np.uint32(drawn), np.uint32(drawn >> np.uint64(32))
        low[game], high[game] = _rotated(first, 49) ^ both ^ (both << np.uint64(21)), _rotated(both, 28)

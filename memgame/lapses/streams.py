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
def begin(low: np.ndarray, high: np.ndarray, key: np.uint64, first_game: int) -> None:
    for game in range(len(low)):
        place = key + np.uint64(2 * (first_game + game)) * _GAMMA
        low[game], high[game] = _mixed(place), _mixed(place + _GAMMA)


@inlined
def draw(draws: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    """Fill `draws` with each stream's next 64 bits."""
    for game in range(len(draws)):
        first, both = low[game], low[game] ^ high[game]
        draws[game] = _rotated(first + high[game], 17) + first
        low[game], high[game] = _rotated(first, 49) ^ both ^ (both << np.uint64(21)), _rotated(both, 28)

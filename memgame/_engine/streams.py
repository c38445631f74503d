"""A stream of random bits for each game. The functions take one game's numbers, or arrays of them.

Each stream is Blackman and Vigna's xoroshiro128++, which needs no multiplication and so vectorises on any processor.
Its 128 bits of state, `low` and `high`, come from the setting's key and the game's number through SplitMix64. So the
bits of a move depend only on the key, the game and the move, and not on how games are shared among workers.
"""

from typing import Any

import numpy as np

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


def _mixed(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _rotated(bits: Any, places: int) -> Any:
    return (bits << np.uint64(places)) | (bits >> np.uint64(64 - places))


def begin(key: np.uint64, game: Any) -> tuple[Any, Any]:
    """The state of a game's stream before its first draw."""
    place = key + np.uint64(2 * game) * _GAMMA
    return _mixed(place), _mixed(place + _GAMMA)


def draw(low: Any, high: Any) -> tuple[Any, Any, Any, Any]:
    """The stream's next state, and then the lower and the upper half of its next 64 bits."""
    drawn = _rotated(low + high, 17) + low
    both = low ^ high
    next_low = _rotated(low, 49) ^ both ^ (both << np.uint64(21))
    return next_low, _rotated(both, 28), np.uint32(drawn), np.uint32(drawn >> np.uint64(32))


def uniform(bits: Any) -> Any:
    """32 bits as a number between 0 and 1. The half step keeps rounding from choosing an impossible outcome."""
    return (bits + 0.5) * 2.0**-32

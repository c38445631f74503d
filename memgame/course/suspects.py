"""Simulators of the perfect player for lesson 3, most of them wrong on purpose.

If you are taking the course, reading on spoils the lesson. Each takes `(pairs, rng)` and returns a game's length.
"""

from collections.abc import Callable
from functools import cache
from random import Random

from memgame.course.lesson1 import tally
from memgame.paper.exact_law import exact

__all__ = ["LINE_UP", "SUSPECTS"]

Simulator = Callable[[int, Random], int]
_law = cache(exact)


def _deal(pairs: int, rng: Random) -> list[int]:
    return rng.sample(list(range(pairs)) * 2, 2 * pairs)


def _swapped(pairs: int, pick: Callable[[int], int]) -> list[int]:
    deck = sorted(list(range(pairs)) * 2)
    for place in range(len(deck)):
        other = pick(place)
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def _sound(pairs: int, rng: Random) -> int:
    return tally(_deal(pairs, rng)).moves


def _sound_backwards(pairs: int, rng: Random) -> int:
    deck = _swapped(pairs, lambda place: rng.randint(0, place))
    return tally(deck[::-1]).moves


def _misses_luck(pairs: int, rng: Random) -> int:
    moves, lucky = tally(_deal(pairs, rng))
    return moves + lucky


def _takes_known_pairs_free(pairs: int, rng: Random) -> int:
    cards = iter(_deal(pairs, rng))
    seen = set()
    moves = 0
    for first in cards:
        moves += 1
        if first not in seen:
            seen |= {first, next(cards)}
    return moves


def _rounds_a_normal(pairs: int, rng: Random) -> int:
    law = _law(pairs)
    moves = round(rng.gauss(law.mean, law.std))
    shortest, longest = pairs, 2 * pairs - 1
    return min(max(moves, shortest), longest)


def _swaps_with_any(pairs: int, rng: Random) -> int:
    deck = _swapped(pairs, lambda _: rng.randrange(2 * pairs))
    return tally(deck).moves


def _refuses_easy_deals(pairs: int, rng: Random) -> int:
    """A deal in which every move is lucky is thrown back, once."""
    moves = _sound(pairs, rng)
    return moves if moves > pairs else _sound(pairs, rng)


def _has_few_faces(pairs: int, rng: Random) -> int:
    """Beyond 26 pairs, the letters are used again."""
    unseen = [face % 26 for face in _deal(pairs, rng)]
    singles: set[int] = set()  # A face joins when one card of it is seen, and leaves when a second is.
    moves = 0
    while unseen:
        first = unseen.pop()
        moves += 1
        if first not in singles:
            second = unseen.pop()
            if second in singles:
                moves += 1
            singles ^= {second}
        singles ^= {first}
    return moves


SUSPECTS: dict[str, Simulator] = {
    "A": _misses_luck,
    "B": _takes_known_pairs_free,
    "C": _rounds_a_normal,
    "D": _swaps_with_any,
    "E": _sound,
}
"""The simulators that the lesson's text examines, by letter."""

LINE_UP: dict[str, Simulator] = {"W": _sound_backwards, "X": _has_few_faces, "Y": _sound, "Z": _refuses_easy_deals}
"""The simulators of exercise 3.3, by letter."""

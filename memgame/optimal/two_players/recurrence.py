"""The mover's expected lead in every state of the duel, worked backward from the end of the game.

A state is worth as much as its best move. A move is worth the mean, over its results, of the pairs settled plus the
value of the next state: both count for the mover if the turn is kept, and against if not. A pass is worth 0, since if
it is best for one player it is best for the other, and then the game is over.

Every other move shows one or two new cards. So the states come in layers, by the number of cards unseen, and each
layer needs only the two before it.

Exact values are kept as whole numbers, multiplied by the factorial of the number of cards unseen. That is much faster
than reducing a fraction at every step.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from memgame.optimal.two_players.moves import PREFERENCE, RESULTS, TIE, Result, possible, results

# A result that cannot happen is looked up like the others, and may have this many known cards too few or too many.
_MARGIN = 2


class Layer(NamedTuple):
    """The states with one number of cards unseen.

    `values`, `allowed` and `best` have a row for each move, in order of preference, and a column for each state.
    """

    unseen: int
    pairs: np.ndarray
    known: np.ndarray
    values: np.ndarray
    allowed: np.ndarray
    best: np.ndarray

    def column_of(self, known: int) -> int:
        return int(self.known.searchsorted(known))

    def number(self, value: int | float) -> float | Fraction:
        """The lead that an entry of `values` stands for."""
        if isinstance(value, int):
            return Fraction(value, math.factorial(self.unseen))
        return float(value)


def layers(most_pairs: int, passing: str, fractions: bool) -> Iterator[Layer]:
    """The layers with 1, 2, 3 … cards unseen."""
    dtype = np.dtype(object if fractions else float)
    width = most_pairs + 1 + 2 * _MARGIN
    # The values of the states that are reached by showing one card, and by showing two, by their known cards.
    after_showing = {1: np.zeros(width, dtype), 2: np.zeros(width, dtype)}
    for unseen in range(1, 2 * most_pairs + 1):
        most_known = min(unseen, 2 * most_pairs - unseen)
        known = np.arange(unseen % 2, most_known + 1, 2, dtype=np.int64)  # The cards on the table are an even number.
        pairs = (unseen + known) // 2
        places = known + _MARGIN

        worth = {}
        for result in RESULTS:
            ahead = after_showing[result.shown][places + result.more_known]
            worth[result] = _worth_of_one_way(result, ahead, unseen, fractions)

        values = np.zeros((len(PREFERENCE), len(known)), dtype)
        allowed = np.zeros(values.shape, bool)
        for row, move in enumerate(PREFERENCE):
            allowed[row] = possible(move, pairs, known, passing)
            for ways, result in results(move, pairs, known):
                values[row] += ways * worth[result]

        best_value = np.where(allowed, values, -math.inf).max(axis=0)
        good_enough = best_value if fractions else best_value - TIE
        yield Layer(unseen, pairs, known, values, allowed, best=allowed & (values >= good_enough))

        after_showing = {1: np.zeros(width, dtype), 2: after_showing[1]}
        after_showing[1][places] = best_value


def _worth_of_one_way(result: Result, ahead: np.ndarray, unseen: int, fractions: bool) -> np.ndarray:
    """The mover's lead after a result, times the chance of one particular draw of its new cards."""
    if result.shown > unseen:
        return np.zeros_like(ahead)
    if fractions:
        # To keep them whole, values are stored multiplied by unseen!, and so `ahead` by (unseen - shown)!.
        # One draw has the chance (unseen - shown)! / unseen!, so `ahead` needs no scaling.
        gain = ahead + result.pairs * math.factorial(unseen - result.shown)
    else:
        gain = (ahead + result.pairs) / math.perm(unseen, result.shown)
    return gain if result.keeps_turn else -gain

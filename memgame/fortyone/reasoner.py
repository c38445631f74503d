"""A player who counts the unseen cards."""

import functools
import math
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from memgame.fortyone.game import View
from memgame.fortyone.hands import DECK, VALUE, Hand, points, without
from memgame.fortyone.standing import chances_of_leading, rivals
from memgame.fortyone.strategies import Strategy, best_discard

_TOP, _LEVELS = 11, 22  # Toward one suit a card counts from 11 down to -11.
_NOW = 0.2  # The weight of the present score beside the outlook, in case the game ends first.


@functools.cache
def _filled(good: int, unseen: int, draws: int) -> tuple[float, ...]:
    """With 0 to 5 good cards in hand, how many of four places will hold one after drawing, on average."""
    chances = [
        math.comb(good, k) * math.comb(unseen - good, draws - k) / math.comb(unseen, draws) for k in range(draws + 1)
    ]
    return tuple(sum(chance * min(held + k, 4) for k, chance in enumerate(chances)) for held in range(6))


def _at_least(cards: Hand, suit: str) -> list[int]:
    """For each level from 11 down to -10, how many of the cards count at least that much toward the suit."""
    counts = [0] * (_LEVELS + 1)
    for held in cards:
        counts[_TOP - (VALUE[held] if held[-1] == suit else -VALUE[held])] += 1
    return list(accumulate(counts[:_LEVELS]))


def outlook(hands: list[Hand], unseen: Hand, draws: int) -> list[float]:
    """Each hand's exact expected score after drawing, if it settles now on its most promising suit.

    It keeps the four cards that count most, and their sum is the sum, over levels, of how many reach each.
    """
    best = [-math.inf] * len(hands)
    for suit in {held[-1] for hand in hands for held in hand}:
        levels = [_filled(good, len(unseen), draws) for good in _at_least(unseen, suit)]
        for place, hand in enumerate(hands):
            total = sum([level[held] for level, held in zip(levels, _at_least(hand, suit), strict=True)])
            best[place] = max(best[place], total - 4 * _TOP)
    return best


@dataclass(frozen=True)
class Reasoner(Strategy):
    """Plays for the best expected score a few draws ahead, and closes when it is likely enough to be leading.

    While the game may end at any moment it plays for the best chance of leading now. The longer nobody has closed, the
    further it looks ahead, and the surer it must be before it closes.

    Args:
        first_confidence, later_confidence: the chance of leading that it needs to close, in the first four rounds
            and from the tenth on.
    """

    first_confidence: float = 0.1
    later_confidence: float = 0.6

    def takes(self, view: View, rng: Random) -> bool:
        unseen, draws = self._unseen(view), self._draws(view)
        if draws:
            taking = outlook([[*view.hand, view.offer]], unseen, draws)[0]
            return taking > outlook([view.hand], unseen, min(draws + 1, len(unseen)))[0]
        samples = rivals(view, count_taken=True)
        drawn = Counter(best_discard((*view.hand, new), (*view.hand, new))[0] for new in unseen)
        drawing = sum(count * math.prod(chances_of_leading(score, samples)) for score, count in drawn.items())
        taken = best_discard((*view.hand, view.offer), view.hand)[0]
        return math.prod(chances_of_leading(taken, samples)) > drawing / len(unseen)

    def discards(self, view: View, rng: Random) -> str:
        hands: list[Hand] = [without(view.hand, gone) for gone in view.choices]
        later = outlook(hands, self._unseen(view), self._draws(view))
        return max(zip(later, map(points, hands), view.choices, strict=True), key=lambda o: o[0] + _NOW * o[1])[2]

    def closes(self, view: View, rng: Random) -> bool:
        rounds = (len(view.history) - 1) // view.players
        late = min(max(rounds - 3, 0) / 6, 1)
        needed = self.first_confidence + (self.later_confidence - self.first_confidence) * late
        needed = max(needed, 0.8 * view.rules.beaten_closer_scores_zero)
        return math.prod(chances_of_leading(points(view.hand), rivals(view, count_taken=True))) > needed

    @staticmethod
    def _unseen(view: View) -> list[str]:
        shown = {*view.hand, *[turn.discarded for turn in view.history]}
        return [held for held in DECK if held not in shown]

    @staticmethod
    def _draws(view: View) -> int:
        remaining, rounds = view.stock // view.players, len(view.history) // view.players
        return min(rounds // 2 if view.rules.closing == "anyone" else remaining, remaining)

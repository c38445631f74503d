"""The four greedy strategies of Putra (2024). The manual lists each decision that the descriptions left to us."""

import functools
import math
from dataclasses import dataclass
from random import Random

from memgame import _checks
from memgame.fortyone.game import View
from memgame.fortyone.hands import SUITS, VALUE, points, suit_totals
from memgame.fortyone.standing import chances_of_leading, rivals
from memgame.fortyone.strategies import Strategy

_SPECIAL = frozenset(card for card, value in VALUE.items() if value >= 10)


@functools.lru_cache(maxsize=64)  # One turn asks about the same hand several times.
def specials(cards: tuple[str, ...]) -> str:
    """The suit of each card that could be part of 41: an ace, a ten or a picture card."""
    return "".join([held[-1] for held in cards if held in _SPECIAL])


@dataclass(frozen=True)
class TotalPoints(Strategy):
    """Collects the suit with the largest total in hand, and sheds the highest card of any other.

    Args:
        solution: "41" holds out for 41 or the end of the stock; "ahead" closes when the objective is probably met.
        objective: "win" closes with an even chance of having the best hand; "avoid last" with a 95% chance of not
            having the worst.
    """

    solution: str = "41"
    objective: str = "win"

    def __post_init__(self) -> None:
        _checks.one_of("solution", self.solution, ("41", "ahead"))
        _checks.one_of("objective", self.objective, ("win", "avoid last"))

    def open_suits(self, view: View) -> str:
        return SUITS

    def by_best_card(self, view: View, suits: str) -> bool:
        return False

    def _plan(self, view: View) -> tuple[str, bool]:
        """The suit to collect, and whether special cards chose it."""
        suits, totals = self.open_suits(view), suit_totals(view.hand)
        if not self.by_best_card(view, suits):
            return max(suits, key=totals.__getitem__), False
        held = specials(view.hand)
        return max(suits, key=lambda suit: (held.count(suit), totals[suit])), True

    def takes(self, view: View, rng: Random) -> bool:
        (suit, by_card), offer = self._plan(view), view.offer
        if by_card and offer not in _SPECIAL:
            return False
        if offer[-1] != suit:
            return by_card and specials(view.hand).count(suit) < 2 and len(specials(view.hand)) < 4
        return any(held[-1] != suit or VALUE[held] < VALUE[offer] for held in view.hand)

    def discards(self, view: View, rng: Random) -> str:
        suit, by_card = self._plan(view)
        others = [held for held in view.choices if held[-1] != suit]
        if others and not by_card:
            return max(others, key=VALUE.__getitem__)
        if by_card and specials(view.hand).count(suit) < 2:  # Other suits' special cards keep options open.
            others = (
                [held for held in others if held not in _SPECIAL]
                or [c for c in view.choices if c not in _SPECIAL]
                or others
            )
        return min(others or view.choices, key=VALUE.__getitem__)

    def closes(self, view: View, rng: Random) -> bool:
        if self.solution == "41":
            return False
        chances = chances_of_leading(points(view.hand), rivals(view))
        return math.prod(chances) > 0.5 if self.objective == "win" else math.prod(1 - c for c in chances) < 0.05


class BestCard(TotalPoints):
    """Collects special cards of any suit until it has two of one, and sheds the lowest card of any other."""

    def by_best_card(self, view: View, suits: str) -> bool:
        return True


@dataclass(frozen=True)
class OpponentsDiscards(TotalPoints):
    """Plays for total points, but not in a suit of which opponents have discarded two special cards, unless it has two.

    `ignored_rounds` is for experiments: discards in that many opening rounds do not count.
    """

    ignored_rounds: int = 0

    def open_suits(self, view: View) -> str:
        turns, me = view.history[self.ignored_rounds * view.players :], view.seat
        discarded = {card for seat, _, card in turns if card in _SPECIAL and seat != me}
        if len(discarded) < 2:
            return SUITS
        gone, held = "".join(discarded.difference(view.hand)), specials(view.hand)
        return "".join([suit for suit in SUITS if gone.count(suit) < 2 or held.count(suit) >= 2]) or SUITS


class Blend(OpponentsDiscards):
    """Among the suits that the discards leave open: by best card if it holds a special one, else by total points."""

    def by_best_card(self, view: View, suits: str) -> bool:
        return any(suit in suits for suit in specials(view.hand))

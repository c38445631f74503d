"""The four greedy strategies of Putra (2024). The manual lists each decision that the descriptions left to us."""

import functools
import math
from dataclasses import dataclass
from random import Random

from memgame import _checks
from memgame.fortyone.game import View
from memgame.fortyone.hands import HAND_SIZE, SUIT, SUITS, VALUE, points, suit_totals
from memgame.fortyone.standing import chances_of_leading, rivals
from memgame.fortyone.strategies import Strategy

_SPECIAL = frozenset(card for card, value in VALUE.items() if value >= 10)
_ENOUGH_SPECIALS = 2  # So many of one suit settle a player on it, or if discarded put a player off it.


@functools.lru_cache(maxsize=64)  # One turn asks about the same hand several times.
def special_suits(cards: tuple[str, ...]) -> str:
    """The suit of each card that could be part of 41: an ace, a ten or a picture card."""
    return "".join([SUIT[held] for held in cards if held in _SPECIAL])


@dataclass(frozen=True)
class TotalPoints(Strategy):
    """Collects the suit with the largest total in hand, and sheds the highest card of any other.

    Args:
        solution: "41" holds out for 41 or the end of the stock; "ahead" closes when the objective is probably met.
        objective: "win" closes with an even chance of having the best hand; "avoid last" with a 95% chance of not
            having the worst.

    Example:
        >>> from memgame.fortyone import play
        >>> play([TotalPoints("ahead", "avoid last"), Strategy()], seed=1).scores
        (41, 39)
    """

    solution: str = "41"
    objective: str = "win"

    def __post_init__(self) -> None:
        _checks.one_of("solution", self.solution, ("41", "ahead"))
        _checks.one_of("objective", self.objective, ("win", "avoid last"))

    def open_suits(self, view: View) -> str:
        """Say which suits may be collected. A subclass narrows them.

        Args:
            view: the hand, and the turns so far.

        Returns:
            A letter for each suit, in the order S, H, D, C.

        Example:
            >>> from memgame.fortyone import Rules, Turn
            >>> history = (Turn(0, None, "AH"), Turn(1, None, "KH"))
            >>> view = View(("9H", "8H", "AS", "3C"), ("KH",), history, 38, 2, 3, Rules())
            >>> TotalPoints().open_suits(view), OpponentsDiscards().open_suits(view)
            ('SHDC', 'SDC')
        """
        return SUITS

    def by_best_card(self, view: View, suits: str) -> bool:
        """Say how the suit to collect is chosen.

        Args:
            view: the hand, and the turns so far.
            suits: the open suits.

        Returns:
            True to choose the suit with the most special cards, or False the one with the largest total.

        Example:
            >>> from memgame.fortyone import Rules
            >>> view = View(("9H", "8H", "AS", "3C"), (), (), 44, 0, 2, Rules())
            >>> Blend().by_best_card(view, "SHDC"), Blend().by_best_card(view, "HDC")
            (True, False)
        """
        return False

    def _plan(self, view: View) -> tuple[str, bool]:
        """The suit to collect, and whether special cards chose it."""
        suits = self.open_suits(view)
        totals = suit_totals(view.hand)
        if not self.by_best_card(view, suits):
            return max(suits, key=totals.__getitem__), False
        specials = special_suits(view.hand)
        return max(suits, key=lambda suit: (specials.count(suit), totals[suit])), True

    def takes(self, view: View, rng: Random) -> bool:
        suit, by_card = self._plan(view)
        offer = view.offer
        if by_card and offer not in _SPECIAL:
            return False
        if SUIT[offer] == suit:
            return any(SUIT[held] != suit or VALUE[held] < VALUE[offer] for held in view.hand)
        if not by_card:
            return False
        specials = special_suits(view.hand)
        return specials.count(suit) < _ENOUGH_SPECIALS and len(specials) < HAND_SIZE

    def discards(self, view: View, rng: Random) -> str:
        suit, by_card = self._plan(view)
        off_suit = [held for held in view.choices if SUIT[held] != suit]
        if off_suit and not by_card:
            return max(off_suit, key=VALUE.__getitem__)
        if by_card and special_suits(view.hand).count(suit) < _ENOUGH_SPECIALS:
            # The suit is not settled, so special cards of any suit are worth keeping.
            plain = [held for held in view.choices if held not in _SPECIAL]
            if plain:
                plain_off_suit = [held for held in plain if SUIT[held] != suit]
                return min(plain_off_suit or plain, key=VALUE.__getitem__)
        return min(off_suit or view.choices, key=VALUE.__getitem__)

    def closes(self, view: View, rng: Random) -> bool:
        if self.solution == "41":
            return False
        chances = chances_of_leading(points(view.hand), rivals(view))
        if self.objective == "win":
            return math.prod(chances) > 0.5
        chance_of_last = math.prod(1 - chance for chance in chances)
        return chance_of_last < 0.05


class BestCard(TotalPoints):
    """Collects special cards of any suit until it has two of one, and sheds the lowest card of any other.

    A special card is an ace, a ten or a picture card.

    Args:
        solution: "41" or "ahead", as for `TotalPoints`.
        objective: "win" or "avoid last", as for `TotalPoints`.

    Example:
        >>> from memgame.fortyone import play
        >>> play([BestCard(), Strategy()], seed=1).scores
        (41, 39)
    """

    def by_best_card(self, view: View, suits: str) -> bool:
        return True


@dataclass(frozen=True)
class OpponentsDiscards(TotalPoints):
    """Plays for total points, but not in a suit of which opponents have discarded two special cards, unless it has two.

    Args:
        solution: "41" or "ahead", as for `TotalPoints`.
        objective: "win" or "avoid last", as for `TotalPoints`.
        ignored_rounds: for experiments. Discards in so many opening rounds do not count.

    Example:
        >>> from memgame.fortyone import play
        >>> play([OpponentsDiscards(ignored_rounds=3), Strategy()], seed=1).scores
        (41, 39)
    """

    ignored_rounds: int = 0

    def open_suits(self, view: View) -> str:
        turns = view.history[self.ignored_rounds * view.players :]
        discarded = {card for seat, _, card in turns if card in _SPECIAL and seat != view.seat}
        if len(discarded) < _ENOUGH_SPECIALS:
            return SUITS
        lost = [SUIT[card] for card in discarded.difference(view.hand)]
        held = special_suits(view.hand)
        suits = [suit for suit in SUITS if lost.count(suit) < _ENOUGH_SPECIALS or held.count(suit) >= _ENOUGH_SPECIALS]
        return "".join(suits) or SUITS


class Blend(OpponentsDiscards):
    """Among the suits that the discards leave open: by best card if it holds a special one, else by total points.

    Args:
        solution: "41" or "ahead", as for `TotalPoints`.
        objective: "win" or "avoid last", as for `TotalPoints`.
        ignored_rounds: as for `OpponentsDiscards`.

    Example:
        >>> from memgame.fortyone import play
        >>> play([Blend(), Strategy()], seed=1).scores
        (41, 39)
    """

    def by_best_card(self, view: View, suits: str) -> bool:
        return any(suit in suits for suit in special_suits(view.hand))

"""What a strategy is, and two plain ones."""

from random import Random

from memgame.fortyone.game import View
from memgame.fortyone.hands import SUIT, VALUE, Hand, points, suit_totals

_GAIN_WORTH_TAKING = 4


def best_discard(hand: Hand, choices: Hand) -> tuple[int, str]:
    """The highest score that one discard leaves, and that discard."""
    totals = suit_totals(hand)
    everything = sum(totals.values())
    options = []
    # The totals are adjusted in place, which is several times faster than scoring each hand afresh.
    for gone in choices:
        totals[SUIT[gone]] -= VALUE[gone]
        best_suit = max(totals.values())
        other_suits = everything - VALUE[gone] - best_suit
        options.append((best_suit - other_suits, gone))
        totals[SUIT[gone]] += VALUE[gone]
    return max(options)


def score_after_taking(hand: Hand, offer: str) -> int:
    """The highest score that comes of taking the offer and keeping it."""
    score, _ = best_discard((*hand, offer), hand)
    return score


class Strategy:
    """The plain hill-climber: takes a discard that gains 4 points or more, keeps the best four cards, and never closes.

    Subclass it and replace any of the three decisions. Take any randomness from `rng`, so that a seed replays the game.

    Example:
        >>> from memgame.fortyone import play, score
        >>> class Thirty(Strategy):
        ...     def closes(self, view, rng):
        ...         return score(view.hand) >= 30
        >>> play([Thirty(), Strategy()], seed=1).ending
        'closed'
    """

    def takes(self, view: View, rng: Random) -> bool:
        """Decide where the next card comes from.

        Args:
            view: the four cards in hand, and the discard on offer.
            rng: the source of any randomness.

        Returns:
            True to take `view.offer`, or False to draw from the stock.

        Example:
            >>> from memgame.fortyone import Rules, Turn
            >>> view = View(("AS", "KS", "QS", "2H"), ("JS",), (Turn(0, None, "JS"),), 43, 1, 2, Rules())
            >>> Strategy().takes(view, Random(1))
            True
        """
        return score_after_taking(view.hand, view.offer) >= points(view.hand) + _GAIN_WORTH_TAKING

    def discards(self, view: View, rng: Random) -> str:
        """Choose the card to give up.

        Args:
            view: the five cards in hand, and those that may go.
            rng: the source of any randomness.

        Returns:
            One of `view.choices`.

        Example:
            >>> from memgame.fortyone import Rules
            >>> five = ("AS", "KS", "QS", "2H", "7S")
            >>> Strategy().discards(View(five, five, (), 43, 0, 2, Rules()), Random(1))
            '2H'
        """
        _, gone = best_discard(view.hand, view.choices)
        return gone

    def closes(self, view: View, rng: Random) -> bool:
        """Decide whether to end the game. It is asked after a turn, and only where the rules allow closing.

        Args:
            view: the four cards that would be scored.
            rng: the source of any randomness.

        Returns:
            True to end the game now.

        Example:
            >>> from memgame.fortyone import Rules, Turn
            >>> view = View(("AS", "KS", "QS", "7S"), (), (Turn(0, None, "2H"),), 43, 0, 2, Rules())
            >>> Strategy().closes(view, Random(1))
            False
        """
        return False


class RandomPlayer(Strategy):
    """Takes and discards at random, and never closes.

    Example:
        >>> from memgame.fortyone import play
        >>> play([RandomPlayer(), RandomPlayer()], seed=1).ending
        'stock'
    """

    def takes(self, view: View, rng: Random) -> bool:
        return rng.random() < 0.5

    def discards(self, view: View, rng: Random) -> str:
        return rng.choice(view.choices)

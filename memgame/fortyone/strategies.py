"""What a strategy is, and two plain ones."""

from random import Random

from memgame.fortyone.game import View
from memgame.fortyone.hands import VALUE, Hand, points, suit_totals


def best_discard(hand: Hand, choices: Hand) -> tuple[int, str]:
    """The highest score that one discard leaves, and that discard."""
    totals = suit_totals(hand)
    everything, best = sum(totals.values()), (-99, "")
    for gone in choices:
        totals[gone[-1]] -= VALUE[gone]
        best = max(best, (2 * max(totals.values()) - everything + VALUE[gone], gone))
        totals[gone[-1]] += VALUE[gone]
    return best


class Strategy:
    """The plain hill-climber: takes a discard that gains 4 points or more, keeps the best four cards, and never closes.

    Subclass it and replace any of the three decisions. Take any randomness from `rng`, so that a seed replays the game.
    """

    def takes(self, view: View, rng: Random) -> bool:
        """Whether to take `view.offer` rather than draw from the stock."""
        return best_discard((*view.hand, view.offer), view.hand)[0] >= points(view.hand) + 4

    def discards(self, view: View, rng: Random) -> str:
        """One of `view.choices`."""
        return best_discard(view.hand, view.choices)[1]

    def closes(self, view: View, rng: Random) -> bool:
        """Whether to end the game now. It is asked only where the rules allow that."""
        return False


class RandomPlayer(Strategy):
    """Takes and discards at random, and never closes."""

    def takes(self, view: View, rng: Random) -> bool:
        return rng.random() < 0.5

    def discards(self, view: View, rng: Random) -> str:
        return rng.choice(view.choices)

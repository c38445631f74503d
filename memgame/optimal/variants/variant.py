"""Best play under the variants that Gerez names: finite memory, more players, more flips, and the bag."""

from memgame import _checks
from memgame.cards import Player
from memgame.cards.rules import USUAL, Rules
from memgame.optimal.variants.bag import BagGame
from memgame.optimal.variants.in_place import InPlaceGame
from memgame.optimal.variants.player import VariantPlayer
from memgame.optimal.variants.solver import Solution

MAX_PAIRS = 100
MAX_PAIRS_WITH_A_BAG = 64
MAX_SEATS = 8


class Variant:
    """A solved variant, as `variant` returns it.

    Attributes:
        pairs: the number of pairs.
        rules: the rules of the card table.
        seats: the number of players.
        pairs_won: the expected pairs of each seat, the first mover's first.
        lead: the first mover's expected pairs, less the mean of the others'.

    >>> [round(pairs, 3) for pairs in variant(2, seats=3).pairs_won]
    [0.667, 1.333, 0.0]
    """

    pairs: int
    rules: Rules
    seats: int
    pairs_won: tuple[float, ...]
    lead: float

    def __init__(self, pairs: int, rules: Rules, seats: int) -> None:
        self.pairs = pairs
        self.rules = rules
        self.seats = seats
        game = BagGame(rules) if rules.bag else InPlaceGame(rules)
        self._solution = Solution(game, pairs, seats)
        winnings = self._solution.winnings[game.deal(pairs)]
        self.pairs_won = tuple(winnings.tolist())
        self.lead = self._solution.lead(winnings)

    @property
    def player(self) -> Player:
        """The policy, for a card table with these `rules` and `seats`."""
        return VariantPlayer(self._solution, self.pairs, self.rules, self.seats)

    def __repr__(self) -> str:
        return f"<Variant with {self.pairs} pairs and {self.seats} seats: the first mover leads by {self.lead:+.4f}>"


def variant(pairs: int, rules: Rules = USUAL, seats: int = 2) -> Variant:
    """Solve a game in which each player wants the largest expected lead over the mean of the others.

    A pair known at the start of a move is taken at once. Between equally good plans, a player shows more
    cards, and does not pass.

    Args:
        pairs: the number of pairs, up to 100, or 64 with a bag.
        rules: the rules of the card table. Those for which there is no solver raise `ValueError`.
        seats: the number of players, from 2 to 8.

    Returns:
        The pairs that each seat can expect, and a `player` for the card table.

    >>> round(variant(2, Rules(capacity=0)).lead, 9)
    0.4
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS)
    seats = _checks.whole("seats", seats, 2, MAX_SEATS)
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {rules!r}")
    if rules.bag:
        _checks.whole("pairs", pairs, 1, MAX_PAIRS_WITH_A_BAG, purpose="with a bag")
    if unsolved := _what_is_unsolved(rules, seats):
        raise ValueError(f"rules: there is no solver here for {unsolved}")
    return Variant(pairs, rules, seats)


def _what_is_unsolved(rules: Rules, seats: int) -> str | None:
    if rules.patience != USUAL.patience:
        return "another patience"
    if rules.simultaneous:
        return "simultaneous flips"
    if rules.passing == "never" and rules.flips > 2:
        return "passing='never' with more than two flips"
    if rules.bag and rules.flips > 2:
        return "a bag with more than two flips"
    if rules.forgets and seats > 2:
        return "a bag or a capacity with more than two seats"
    return None

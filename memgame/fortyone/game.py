"""The rules of Forty-One."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from memgame import _checks
from memgame.cards import IllegalMove
from memgame.fortyone.hands import DECK, HAND_SIZE, PERFECT, SUIT, Hand, card, points, without

_ROUNDS_OF_TAKING = 4  # After so many rounds with no draw from the stock, the next player must draw. So games end.


@dataclass(frozen=True)
class Rules:
    """House rules.

    Args:
        throw_back: a discard that has just been taken may be discarded again at once.
        closing: who may end the game after their turn: "anyone"; "suited", with four of one suit; or "off".
        beaten_closer_scores_zero: a player who closes, and has a lower score than someone, scores 0. A negative score
            stands, and a tie for the top costs nothing.

    Example:
        >>> Rules(closing="suited")
        Rules(throw_back=False, closing='suited', beaten_closer_scores_zero=False)
    """

    throw_back: bool = False
    closing: str = "anyone"
    beaten_closer_scores_zero: bool = False

    def __post_init__(self) -> None:
        _checks.flag("throw_back", self.throw_back)
        _checks.one_of("closing", self.closing, ("anyone", "suited", "off"))
        _checks.flag("beaten_closer_scores_zero", self.beaten_closer_scores_zero)


USUAL = Rules()


class Turn(NamedTuple):
    """What everyone sees of a turn.

    Attributes:
        seat: whose turn it was, from 0.
        took: the discard that they took, or None if they drew from the stock.
        discarded: the card that they then discarded.

    Example:
        >>> from memgame.fortyone import Strategy, play
        >>> play([Strategy(), Strategy()], seed=1).history[0]
        Turn(seat=0, took=None, discarded='AH')
    """

    seat: int
    took: str | None
    discarded: str


class View(NamedTuple):
    """A player's own hand, and what was played openly.

    Attributes:
        hand: four cards, or five when it is time to discard.
        choices: the discard on offer, when deciding whether to take it; the cards that may go, when discarding.
        history: every turn so far, oldest first.
        stock: the number of cards left to draw.
        seat: the player's own seat, from 0.
        players: the number of seats.
        rules: the house rules.

    Example:
        >>> history = (Turn(seat=0, took=None, discarded="JS"),)
        >>> view = View(("AS", "KS", "QS", "2H"), ("JS",), history, stock=43, seat=1, players=2, rules=Rules())
        >>> view.offer
        'JS'
    """

    hand: tuple[str, ...]
    choices: tuple[str, ...]
    history: tuple[Turn, ...]
    stock: int
    seat: int
    players: int
    rules: Rules

    @property
    def offer(self) -> str:
        """The previous player's last discard."""
        return self.history[-1].discarded


class Game(NamedTuple):
    """The record of a game.

    Attributes:
        scores: each seat's score, after any penalty for closing.
        hands: each seat's last four cards.
        history: every turn, oldest first.
        ending: "41" if someone made 41, "closed" if someone closed, or "stock" if the stock ran out.

    Example:
        >>> from memgame.fortyone import Strategy, play
        >>> game = play([Strategy(), Strategy()], seed=1)
        >>> game.scores, game.ending
        ((39, 41), '41')
    """

    scores: tuple[int, ...]
    hands: tuple[tuple[str, ...], ...]
    history: tuple[Turn, ...]
    ending: str


def play_deal(deck: Sequence[str], strategies: Sequence[Any], names: Sequence[str], rules: Rules, rng: Random) -> Game:
    """Deal four cards to each seat from the top of `deck`, and play to the end."""
    deal = _Deal(deck, strategies, names, rules, rng)
    ending = "41" if any(points(hand) == PERFECT for hand in deal.hands) else None
    while ending is None:
        ending = deal.play_turn()

    scores = [points(hand) for hand in deal.hands]
    if ending == "closed" and rules.beaten_closer_scores_zero:
        closer = deal.history[-1].seat
        if scores[closer] < max(scores):
            scores[closer] = min(scores[closer], 0)
    return Game(tuple(scores), tuple(deal.hands), deal.history, ending)


class _Deal:
    """A game in progress. `seat` and `turn` are those of the turn that is being played."""

    def __init__(
        self, deck: Sequence[str], strategies: Sequence[Any], names: Sequence[str], rules: Rules, rng: Random
    ) -> None:
        self.strategies = strategies
        self.names = names
        self.rules = rules
        self.rng = rng
        self.players = len(strategies)
        dealt = HAND_SIZE * self.players
        self.hands = [tuple(deck[start : start + HAND_SIZE]) for start in range(0, dealt, HAND_SIZE)]
        self.stock = list(reversed(deck[dealt:]))  # Its top card is the last.
        self.history: tuple[Turn, ...] = ()
        self.takes_in_a_row = 0

    def play_turn(self) -> str | None:
        """Play the next turn, and return the game's ending if that was the last."""
        self.seat = len(self.history) % self.players
        self.turn = len(self.history) + 1
        hand = self.hands[self.seat]

        took = self._discard_taken(hand)
        self.takes_in_a_row = self.takes_in_a_row + 1 if took else 0
        five = (*hand, took or self.stock.pop())
        choices = hand if took and not self.rules.throw_back else five
        gone = self._chosen_discard(five, choices)
        hand = tuple(without(five, gone))
        self.hands[self.seat] = hand
        self.history += (Turn(self.seat, took, gone),)

        if points(hand) == PERFECT:
            return "41"
        if not self.stock:
            return "stock"
        if self._may_close(hand) and self._says_yes("closes", hand, ()):
            return "closed"
        return None

    def _discard_taken(self, hand: tuple[str, ...]) -> str | None:
        must_draw = not self.history or self.takes_in_a_row >= _ROUNDS_OF_TAKING * self.players
        if must_draw:
            return None
        offer = self.history[-1].discarded
        return offer if self._says_yes("takes", hand, (offer,)) else None

    def _chosen_discard(self, five: tuple[str, ...], choices: tuple[str, ...]) -> str:
        answer = self._ask("discards", five, choices)
        if answer in choices:
            return answer
        try:
            gone = card(answer)
        except (TypeError, ValueError) as error:
            raise self._illegal(str(error)) from None
        if gone not in five:
            raise self._illegal(f"{gone} is not in {' '.join(five)}")
        if gone not in choices:
            raise self._illegal(f"{gone} was just taken, and may not be thrown straight back")
        return gone

    def _may_close(self, hand: Hand) -> bool:
        if self.rules.closing == "suited":
            return len({SUIT[held] for held in hand}) == 1
        return self.rules.closing == "anyone"

    def _ask(self, decision: str, hand: tuple[str, ...], choices: tuple[str, ...]) -> Any:
        view = View(hand, choices, self.history, len(self.stock), self.seat, self.players, self.rules)
        return getattr(self.strategies[self.seat], decision)(view, self.rng)

    def _says_yes(self, decision: str, hand: tuple[str, ...], choices: tuple[str, ...]) -> bool:
        answer = self._ask(decision, hand, choices)
        if answer not in (True, False):
            raise self._illegal(f"{decision} must return True or False, not {answer!r}")
        return bool(answer)

    def _illegal(self, cause: str) -> IllegalMove:
        return IllegalMove(f"{self.names[self.seat]}, turn {self.turn}: {cause}")


def shuffled(key: str) -> list[str]:
    return Random(f"deal {key}").sample(DECK, len(DECK))

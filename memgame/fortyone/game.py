"""The rules of Forty-One."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from memgame import _checks
from memgame.cards import IllegalMove
from memgame.fortyone.hands import DECK, PERFECT, card, points

_ROUNDS_OF_TAKING = 4  # After so many rounds with no draw from the stock, the next player must draw. So games end.


@dataclass(frozen=True)
class Rules:
    """House rules.

    Args:
        throw_back: a discard that has just been taken may be discarded again at once.
        closing: who may end the game after their turn: "anyone"; "suited", with four of one suit; or "off".
        beaten_closer_scores_zero: a player who closes, and has a lower score than someone, scores 0 (or less, if so).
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
    """What everyone sees of a turn. `took` is the discard taken, or None for a draw from the stock."""

    seat: int
    took: str | None
    discarded: str


class View(NamedTuple):
    """A player's own hand, and what was played openly.

    Attributes:
        hand: four cards, or five when it is time to discard.
        choices: the discard on offer, when deciding whether to take it; the cards that may go, when discarding.
        stock: the number of cards left to draw.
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
    """The record of a game. `ending` is "41", "closed" or "stock"."""

    scores: tuple[int, ...]
    hands: tuple[tuple[str, ...], ...]
    history: tuple[Turn, ...]
    ending: str


def play_deal(deck: Sequence[str], strategies: Sequence[Any], names: Sequence[str], rules: Rules, rng: Random) -> Game:
    """Deal four cards to each seat from the top of `deck`, and play to the end."""
    players = len(strategies)
    hands = [tuple(deck[4 * seat : 4 * seat + 4]) for seat in range(players)]
    stock, history = list(deck[4 * players :][::-1]), tuple[Turn, ...]()
    ending, takes_in_a_row = "41" * (PERFECT in map(points, hands)), 0

    def view(hand: tuple[str, ...], choices: tuple[str, ...]) -> View:
        return View(hand, choices, history, len(stock), seat, players, rules)

    def decided(method: str, answer: Any) -> bool:
        if answer not in (True, False):
            raise IllegalMove(f"{names[seat]}, turn {turn}: {method} must return True or False, not {answer!r}")
        return bool(answer)

    while not ending:
        seat, turn = len(history) % players, len(history) + 1
        strategy, hand, took = strategies[seat], hands[seat], None
        if history and takes_in_a_row < _ROUNDS_OF_TAKING * players:
            offer = history[-1].discarded
            took = offer if decided("takes", strategy.takes(view(hand, (offer,)), rng)) else None
        takes_in_a_row = takes_in_a_row + 1 if took else 0
        five = (*hand, took or stock.pop())
        choices = hand if took and not rules.throw_back else five
        if (gone := strategy.discards(view(five, choices), rng)) not in choices:
            gone = _respelt(gone, five, choices, f"{names[seat]}, turn {turn}")
        hands[seat] = hand = tuple([held for held in five if held != gone])
        history += (Turn(seat, took, gone),)
        may_close = rules.closing == "anyone" or (rules.closing == "suited" and len({held[-1] for held in hand}) == 1)
        if points(hand) == PERFECT:
            ending = "41"
        elif not stock:
            ending = "stock"
        elif may_close and decided("closes", strategy.closes(view(hand, ()), rng)):
            ending = "closed"

    scores = [points(hand) for hand in hands]
    if ending == "closed" and rules.beaten_closer_scores_zero and scores[seat] < max(scores):
        scores[seat] = min(scores[seat], 0)
    return Game(tuple(scores), tuple(hands), history, ending)


def _respelt(answer: Any, hand: Sequence[str], choices: Sequence[str], place: str) -> str:
    try:
        gone = card(answer)
    except (TypeError, ValueError) as error:
        raise IllegalMove(f"{place}: {error}") from None
    if gone not in choices:
        cause = "was just taken, and may not be thrown straight back" if gone in hand else f"is not in {' '.join(hand)}"
        raise IllegalMove(f"{place}: {gone} {cause}")
    return gone


def shuffled(key: str) -> list[str]:
    return Random(f"deal {key}").sample(DECK, len(DECK))

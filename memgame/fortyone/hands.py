"""Cards, and what a hand scores. A card is its rank and its suit, such as "AS" or "10H"."""

from collections.abc import Iterable, Sequence
from typing import Any

SUITS = "SHDC"
_RANKS = {"A": 11, "K": 10, "Q": 10, "J": 10} | {str(number): number for number in range(10, 1, -1)}
VALUE = {rank + suit: value for suit in SUITS for rank, value in _RANKS.items()}
SUIT = {name: name[-1] for name in VALUE}
DECK = tuple(VALUE)
PERFECT = 41
HAND_SIZE = 4

_SYMBOLS_TO_LETTERS = str.maketrans("♠♥♦♣", SUITS, "\ufe0f")  # U+FE0F follows a symbol that was typed as an emoji.

Hand = Sequence[str]


def card(text: Any) -> str:
    """A card as typed, in the usual spelling: "as", "A♠" and "TS" are accepted."""
    if not isinstance(text, str):
        raise TypeError(f"a card must be text such as 'AS' or '10H', not {text!r}")
    name = text.strip().upper().translate(_SYMBOLS_TO_LETTERS).replace("T", "10")
    if name not in VALUE:
        raise ValueError(f"{text!r} is not a card: write a rank (A, K, Q, J, 10 to 2) and then a suit (S, H, D, C)")
    return name


def suit_totals(hand: Hand) -> dict[str, int]:
    totals = {"S": 0, "H": 0, "D": 0, "C": 0}
    for held in hand:
        totals[SUIT[held]] += VALUE[held]
    return totals


def points(hand: Hand) -> int:
    """`score` without its checks, for any number of cards."""
    totals = suit_totals(hand).values()
    best = max(totals)
    others = sum(totals) - best
    return best - others


def without(hand: Hand, gone: str) -> list[str]:
    return [held for held in hand if held != gone]


def score(hand: str | Iterable[str]) -> int:
    """Score a hand. An ace counts 11, and a picture card 10.

    Args:
        hand: four different cards, as a list or in one text. "10H", "th" and "10♥" are the same card.

    Returns:
        The total of the hand's best suit, less all its other cards.

    Example:
        >>> score(["AS", "KS", "10S", "3H"]), score("2c 3d 4h 5s")
        (28, -4)
    """
    typed = hand.replace(",", " ").split() if isinstance(hand, str) else hand
    cards = [card(text) for text in typed]
    if len(cards) != HAND_SIZE or len(set(cards)) != HAND_SIZE:
        raise ValueError(f"hand must be four different cards, not {', '.join(cards) or 'none'}")
    return points(cards)

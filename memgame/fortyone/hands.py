"""Cards, and what a hand scores. A card is its rank and its suit, such as "AS" or "10H"."""

from collections.abc import Iterable, Sequence
from typing import Any

SUITS = "SHDC"
_RANKS = {"A": 11, "K": 10, "Q": 10, "J": 10} | {str(number): number for number in range(10, 1, -1)}
VALUE = {rank + suit: value for suit in SUITS for rank, value in _RANKS.items()}
DECK = tuple(VALUE)
PERFECT = 41

Hand = Sequence[str]


def card(text: Any) -> str:
    """A card as typed, in the usual spelling: "as", "A♠" and "TS" are accepted."""
    if not isinstance(text, str):
        raise TypeError(f"a card must be text such as 'AS' or '10H', not {text!r}")
    name = text.strip().upper().translate(str.maketrans("♠♥♦♣", SUITS, "\ufe0f")).replace("T", "10")
    if name not in VALUE:
        raise ValueError(f"{text!r} is not a card: write a rank (A, K, Q, J, 10 to 2) and then a suit (S, H, D, C)")
    return name


def suit_totals(hand: Hand) -> dict[str, int]:
    totals = {"S": 0, "H": 0, "D": 0, "C": 0}
    for held in hand:
        totals[held[-1]] += VALUE[held]
    return totals


def points(hand: Hand) -> int:
    """`score` without its checks, for any number of cards."""
    totals = suit_totals(hand).values()
    return 2 * max(totals) - sum(totals)


def without(hand: Hand, gone: str) -> list[str]:
    return [held for held in hand if held != gone]


def score(hand: str | Iterable[str]) -> int:
    """The total of the hand's best suit, less all its other cards. An ace is 11 and a picture card 10.

    >>> score(["AS", "KS", "10S", "3H"]), score("2c 3d 4h 5s")
    (28, -4)
    """
    cards = [card(text) for text in (hand.replace(",", " ").split() if isinstance(hand, str) else hand)]
    if len(cards) != 4 or len(set(cards)) != 4:
        raise ValueError(f"hand must be four different cards, not {', '.join(cards) or 'none'}")
    return points(cards)

"""One player under the usual rules, without the card table's work for seats and house rules.

The player is shown the same views as at the table. Anything out of the ordinary is handed over to the table to judge.
"""

from bisect import bisect_left
from random import Random
from typing import Any

from memgame._names import name_of
from memgame.cards.game import play_out
from memgame.cards.players import Player
from memgame.cards.rules import USUAL
from memgame.cards.table import Table
from memgame.cards.view import Bag, Face, Flip, View

_NO_BAG = Bag()
_make = tuple.__new__  # Twice as quick as calling `Flip`.


def solo_flips(deck: list[Face], player: Player, rng: Random) -> list[Flip]:
    """Every flip of a whole game."""
    cards = dict(enumerate(deck))  # Those still on the table, by position.
    positions = tuple(cards)
    seen: dict[int, Face] = {}  # Oldest first.
    flips: list[Flip] = []
    scores = (0,)
    for move in range(1, USUAL.patience * len(deck)):  # No game can stall as soon as this.
        seen_before = len(seen)
        view = View(positions, (), seen, 0, move, 0, scores, 0, False, _NO_BAG, USUAL, flips, len(flips))
        seen = seen.copy()  # We keep the copy, which has none of the gaps that slow a dict down.
        first = player.choose(view, rng)
        if type(first) is not int or first not in cards:
            return _at_the_table(deck, flips, _Resumed(player, [first]), rng)
        face_up = (_make(Flip, (move, first, deck[first])),)
        flips += face_up
        seen.pop(first, None)
        seen[first] = deck[first]

        place = bisect_left(positions, first)
        others = positions[:place] + positions[place + 1 :]
        new = len(seen) - seen_before
        view = View(others, face_up, seen, new, move, 0, scores, 0, False, _NO_BAG, USUAL, flips, len(flips))
        seen = seen.copy()
        second = player.choose(view, rng)
        if type(second) is not int or second not in cards or second == first:
            return _at_the_table(deck, flips, _Resumed(player, [second]), rng)
        flips.append(_make(Flip, (move, second, deck[second])))
        seen.pop(second, None)
        seen[second] = deck[second]

        if deck[first] == deck[second]:
            del cards[first], cards[second], seen[first], seen[second]
            if not cards:
                return flips
            positions = tuple(cards)
            scores = (scores[0] + 1,)
    return _at_the_table(deck, flips, _Resumed(player, []), rng)


class _Resumed:
    """A player in the middle of a game, who may have made a choice that has yet to be played."""

    def __init__(self, player: Player, pending: list[Any]) -> None:
        self.name = name_of(player)
        self._player, self._pending = player, pending

    def choose(self, view: View, rng: Random) -> Any:
        return self._pending.pop() if self._pending else self._player.choose(view, rng)


def _at_the_table(deck: list[Face], flips: list[Flip], player: _Resumed, rng: Random) -> list[Flip]:
    table = Table(deck)
    for flip in flips:
        table.flip(flip.position)
    return list(play_out(table, [player], rng).flips)

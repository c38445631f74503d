"""Games played by a fitted player in imitation of real ones: on the same deck, and cut short in the same way."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple, cast

from memgame.cards import Player, Rules, Table
from memgame.cards.game import for_one_game
from memgame.cards.table import shuffled_deck

_ENDLESS = Rules(patience=10**9)
_FEWEST_GAMES = 5


class Played(NamedTuple):
    """A game for one player, real or simulated. The sequences have an entry to a flip."""

    pairs: int
    cards: Sequence[int]
    faces: Sequence[Hashable]
    finished: bool


def chances_of_stopping(games: Sequence[Played]) -> dict[int, float]:
    """For each number of flips: the share of the games still unfinished by then that were stopped there.

    This is Kaplan and Meier's estimate. A limit on moves comes out as a chance of 1, so it binds every simulated game,
    as it bound every real one.
    """
    stopped = Counter(len(game.cards) for game in games if not game.finished)
    went_on = {flips: sum(len(game.cards) > flips for game in games) for flips in stopped}
    return {flips: count / (count + went_on[flips]) for flips, count in stopped.items()}


def imitations(player: Player, real: Sequence[Played], limit: int, flips: float, rng: Random) -> list[Played]:
    """Games like some real ones of one deck, with about so many flips in all, and no more than `limit` in any."""
    stopping = chances_of_stopping(real) | {limit: 1.0}
    games: list[Played] = []
    while flips > 0 or len(games) < _FEWEST_GAMES:
        games.append(_play(for_one_game(player), real[0].pairs, stopping, rng))
        flips -= len(games[-1].cards)
    return games


def _play(player: Player, pairs: int, stopping: dict[int, float], rng: Random) -> Played:
    table = Table(shuffled_deck(pairs, rng), rules=_ENDLESS)
    while not table.finished:
        table.flip(cast(int, player.choose(table.view(), rng)))
        if len(table.flips) in stopping and rng.random() < stopping[len(table.flips)]:
            break
    _, cards, faces = zip(*table.flips, strict=True)
    return Played(pairs, cards, faces, table.finished)

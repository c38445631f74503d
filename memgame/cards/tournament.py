"""A round robin at the card table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from memgame import _checks
from memgame.cards.game import Deck, checked_deck, checked_player, deal, play_out
from memgame.cards.players import Player
from memgame.cards.rules import USUAL, Rules
from memgame.cards.table import MAX_SEATS

if TYPE_CHECKING:
    from memgame.tournaments import Tournament


def tournament(
    deck: Deck,
    players: Mapping[str, Player] | Iterable[Player],
    games: int = 1000,
    seed: int | None = None,
    rules: Rules = USUAL,
    *,
    seats: int = 2,
    workers: int | None = 1,
) -> Tournament:
    """Let every group of players meet.

    Args:
        deck: a number of pairs to shuffle, or the faces in the order in which they lie.
        players: the players by name, or a list of them.
        games: for each group, rounded up so that each deal is played from every seat.
        seed: decides the deals, which are the same for every group; by default a new one.
        rules: the house rules.
        seats: the size of a group.
        workers: the number of processes, or None for one to a core. The result is the same on any number.

    Returns:
        The games, with their standings.

    >>> from memgame import Memory
    >>> from memgame.cards import PaperPlayer
    >>> players = {"sharp": PaperPlayer(), "dull": PaperPlayer(Memory.uniform(0.2))}
    >>> list(tournament(8, players, games=50, seed=1).standings.index)
    ['sharp', 'dull']
    """
    from memgame import tournaments  # It needs pandas, which the card table does without.

    entrants = {name: checked_player(player, f"player {name!r}") for name, player in tournaments.named(players).items()}
    cards, seats = checked_deck(deck), _checks.whole("seats", seats, 2, MAX_SEATS)

    def referee(names: tournaments.Lineup, key: str) -> list[dict[str, Any]]:
        table, rng = deal(cards, seats, rules, key)
        game = play_out(table, [entrants[name] for name in names], rng, names)
        return [{"score": score, "moves": game.moves, "stalled": game.stalled} for score in game.scores]

    return tournaments.run(tournaments.round_robin(entrants, seats), referee, games, seed, workers)

"""A round robin at the card table."""

from collections.abc import Iterable, Mapping
from typing import Any

from memgame import _checks, tournaments
from memgame.cards.game import Deck, checked_deck, checked_player, deal, play_out
from memgame.cards.players import Player
from memgame.cards.rules import USUAL, Rules
from memgame.cards.table import MAX_SEATS


def tournament(
    deck: Deck,
    players: Mapping[str, Player] | Iterable[Player],
    games: int = 1000,
    seed: int | None = None,
    rules: Rules = USUAL,
    *,
    seats: int = 2,
    workers: int | None = 1,
) -> tournaments.Tournament:
    """Let every group of `seats` players play `games` games, rounded up so that each deal is played from every seat.

    The result is the same on any number of `workers` (processes; None for one to a core).

    >>> from memgame import Memory
    >>> from memgame.cards import PaperPlayer
    >>> players = {"sharp": PaperPlayer(), "dull": PaperPlayer(Memory.uniform(0.2))}
    >>> list(tournament(8, players, games=50, seed=1).standings.index)
    ['sharp', 'dull']
    """
    entrants = {name: checked_player(player, f"player {name!r}") for name, player in tournaments.named(players).items()}
    cards, seats = checked_deck(deck), _checks.whole("seats", seats, 2, MAX_SEATS)

    def referee(names: tournaments.Lineup, key: str) -> list[dict[str, Any]]:
        table, rng = deal(cards, seats, rules, key)
        game = play_out(table, [entrants[name] for name in names], rng, names)
        return [{"score": score, "moves": game.moves, "stalled": game.stalled} for score in game.scores]

    return tournaments.run(tournaments.round_robin(entrants, seats), referee, games, seed, workers)

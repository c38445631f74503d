"""Seat players at a table, and keep the record of the game."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Number
from random import Random
from typing import Any

import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards.players import PASS, PaperPlayer, Player
from memgame.cards.rules import USUAL, Rules
from memgame.cards.table import IllegalMove, Table, shuffled_deck
from memgame.cards.view import Face, Flip
from memgame.tournaments import name_of

MAX_GAMES = 1_000_000
_PERFECT_PLAYER = PaperPlayer()

Deck = int | Iterable[Face]


@dataclass(frozen=True, repr=False)
class Game:
    """The record of a game.

    Attributes:
        deck: the faces as they were dealt.
        moves: the number of moves, passes included.
        scores: the pairs that each seat won.
        movers: the seat that made each move.
        stalled: whether it ended with cards on the table.
    """

    deck: tuple[Face, ...]
    flips: tuple[Flip, ...]
    moves: int
    scores: tuple[int, ...]
    movers: tuple[int, ...]
    stalled: bool
    rules: Rules

    @property
    def log(self) -> pd.DataFrame:
        """A row to a flip, with the columns move, position and face; and seat, if several played."""
        log = pd.DataFrame(self.flips, columns=list(Flip._fields))
        return log.assign(seat=[self.movers[flip.move - 1] for flip in self.flips]) if len(self.scores) > 1 else log

    @property
    def sizes(self) -> pd.DataFrame:
        """The known pairs and the seen cards before each move's first flip (M1, M2) and its second (M3, M4)."""
        if self.rules.flips != 2 or self.rules.bag:
            raise ValueError("sizes are defined for two flips a move and no bag")
        table, counts = Table(self.deck), []
        for flip in self.flips:
            view = table.view()
            counts.append((len(view.known_pairs), len(view.seen)))
            table.flip(flip.position)
        rows = [first + second for first, second in zip(counts[::2], counts[1::2], strict=True)]
        moves = pd.Index([flip.move for flip in self.flips[::2]], name="move")
        return pd.DataFrame(rows, index=moves, columns=["M1", "M2", "M3", "M4"])

    def __repr__(self) -> str:
        scores = f", scores {self.scores}" * (len(self.scores) > 1) + ", stalled" * self.stalled
        return f"<Game of {len(self.deck) // 2} pairs in {self.moves} moves{scores}>"


def checked_player(player: Any, name: str = "players") -> Player:
    if isinstance(player, type) or not isinstance(player, Player):
        raise TypeError(f"{name} must be an object with a choose(view, rng) method, not {player!r}")
    return player


def checked_deck(deck: Deck) -> int | tuple[Face, ...]:
    return deck if isinstance(deck, Number) or not isinstance(deck, Iterable) else tuple(deck)  # type: ignore[return-value]


def deal(deck: int | tuple[Face, ...], seats: int, rules: Rules, key: str) -> tuple[Table, Random]:
    """A table and the players' random numbers, both decided by `key`."""
    dealer = Random(f"deal {key}")
    table = Table(deck if isinstance(deck, tuple) else shuffled_deck(deck, dealer), seats, rules, dealer)
    return table, Random(f"play {key}")


def play(
    deck: Deck, players: Player | Sequence[Player] = _PERFECT_PLAYER, seed: int | None = None, rules: Rules = USUAL
) -> Game:
    """Play one game. `deck` is a number of pairs to shuffle, or the faces in the order in which they lie.

    >>> play(4, PaperPlayer(), seed=1)
    <Game of 4 pairs in 6 moves>
    """
    return play_many(deck, players, 1, seed, rules)[0]


def play_many(
    deck: Deck,
    players: Player | Sequence[Player] = _PERFECT_PLAYER,
    games: int = 1000,
    seed: int | None = None,
    rules: Rules = USUAL,
) -> list[Game]:
    """Play several games, with one player or with one to a seat. One seed deals the same decks whoever plays them."""
    games, seed, cards = _checks.whole("games", games, 1, MAX_GAMES), _checks.seed(seed), checked_deck(deck)
    seated = [checked_player(player) for player in _checks.several("players", players)]
    records = []
    with progress_bar(games, "Playing") as bar:
        for game in range(games):
            table, rng = deal(cards, len(seated), rules, f"{seed} {game}")
            records.append(play_out(table, seated, rng))
            bar.update()
    return records


def play_out(table: Table, players: Sequence[Player], rng: Random, names: Sequence[str] = ()) -> Game:
    """Play from wherever the table stands to the end of the game."""
    names = names or [name_of(player) for player in players]
    players = [for_one_game(player) for player in players]
    while not table.finished:
        choice = players[table.seat].choose(table.view(), rng)
        try:
            table.pass_turn() if choice is PASS else table.flip(choice)
        except IllegalMove as error:
            raise IllegalMove(f"{names[table.seat]}, move {table.moves + 1}: {error}") from None
    if table.stalled and len(players) == 1:
        idle = table.rules.patience * len(table.deck)
        raise IllegalMove(f"{names[0]}, move {table.moves}: no match in {idle:,} moves, so the game would not end")
    record = tuple(table.flips), table.moves, tuple(table.scores), tuple(table.movers), table.stalled, table.rules
    return Game(table.deck, *record)


def for_one_game(player: Any) -> Player:
    """A player that keeps notes between flips has a `new_game` method, and each seat gets a copy of its own."""
    if hasattr(player, "new_game"):
        player = copy.copy(player)
        player.new_game()
    return player

"""Seat players at a table, and keep the record of the game."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from memgame import _checks
from memgame._names import name_of
from memgame._progress import progress_bar
from memgame.cards.players import PASS, PaperPlayer, Player
from memgame.cards.rules import USUAL, Rules
from memgame.cards.table import IllegalMove, Table, shuffled_deck
from memgame.cards.view import Face, Flip
from memgame.memory import SIZES

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 1_000_000
_PERFECT_PLAYER = PaperPlayer()

Deck = int | Iterable[Face]


@dataclass(frozen=True, repr=False)
class Game:
    """The record of a game.

    Attributes:
        deck: the faces as they were dealt.
        flips: every card turned over, in order.
        moves: the number of moves, passes included.
        scores: the pairs that each seat won.
        movers: the seat that made each move.
        stalled: whether it ended with cards on the table.
        rules: the rules that it was played under.

    >>> game = play("ABAB", seed=1)
    >>> game.moves, game.scores, game.flips[0].move
    (2, (2,), 1)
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
        import pandas as pd

        log = pd.DataFrame(self.flips, columns=list(Flip._fields))
        if len(self.scores) > 1:
            log["seat"] = [self.movers[flip.move - 1] for flip in self.flips]
        return log

    @property
    def sizes(self) -> pd.DataFrame:
        """The known pairs and the seen cards before each move's first flip (M1, M2) and its second (M3, M4).

        Every card that has been shown counts as seen, whatever the rules let players remember.
        """
        import pandas as pd

        if self.rules.flips != 2 or self.rules.bag:
            raise ValueError("sizes are defined for two flips a move and no bag")
        moves = pd.Index([flip.move for flip in self.flips[::2]], name="move")
        return pd.DataFrame(sizes_by_move(self.flips), index=moves, columns=list(SIZES))

    def __repr__(self) -> str:
        facts = [f"{len(self.deck) // 2} pairs in {self.moves} moves"]
        if len(self.scores) > 1:
            facts.append(f"scores {self.scores}")
        if self.stalled:
            facts.append("stalled")
        return f"<Game of {', '.join(facts)}>"


def sizes_by_move(flips: Sequence[Flip]) -> list[tuple[int, int, int, int]]:
    """M1 to M4 for each move of two flips."""
    seen: dict[Face, set[int]] = defaultdict(set)  # The positions of the seen cards, by face.
    known_pairs = cards = 0
    before = []
    for number, (_, position, face) in enumerate(flips):
        before.append((known_pairs, cards))
        if position not in seen[face]:
            seen[face].add(position)
            cards += 1
            known_pairs += len(seen[face]) == 2
        if number % 2 and flips[number - 1].face == face:
            seen[face] -= {flips[number - 1].position, position}
            cards -= 2
            known_pairs -= len(seen[face]) < 2
    return [first + second for first, second in zip(before[::2], before[1::2], strict=True)]


def checked_player(player: Any, name: str = "players") -> Player:
    if isinstance(player, type) or not isinstance(player, Player):
        raise TypeError(f"{name} must be an object with a choose(view, rng) method, not {player!r}")
    return player


def checked_deck(deck: Deck) -> int | tuple[Face, ...]:
    """Faces as a tuple, which can be dealt again and again. A number of pairs is checked when it is shuffled."""
    return tuple(deck) if isinstance(deck, Iterable) else deck


def deal(deck: int | tuple[Face, ...], seats: int, rules: Rules, key: str) -> tuple[Table, Random]:
    """A table and the players' random numbers, both decided by `key`."""
    dealer = Random(f"deal {key}")
    cards = deck if isinstance(deck, tuple) else shuffled_deck(deck, dealer)
    return Table(cards, seats, rules, dealer), Random(f"play {key}")


def play(
    deck: Deck, players: Player | Sequence[Player] = _PERFECT_PLAYER, seed: int | None = None, rules: Rules = USUAL
) -> Game:
    """Play one game.

    Args:
        deck: a number of pairs to shuffle, or the faces in the order in which they lie.
        players: one player, or one for each seat.
        seed: decides the shuffle and the players' random choices; by default a new one.
        rules: the house rules.

    Returns:
        The record of the game.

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
    """Play several games.

    Args:
        deck: a number of pairs to shuffle, or the faces in the order in which they lie.
        players: one player, or one for each seat.
        games: how many to play, up to a million.
        seed: deals the same decks whoever plays them; by default a new one.
        rules: the house rules.

    Returns:
        The record of each game.

    >>> [game.moves for game in play_many(4, games=3, seed=1)]
    [6, 6, 6]
    """
    games = _checks.whole("games", games, 1, MAX_GAMES)
    seed = _checks.seed(seed)
    cards = checked_deck(deck)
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
            if choice is PASS:
                table.pass_turn()
            else:
                table.flip(choice)
        except IllegalMove as error:
            raise IllegalMove(f"{names[table.seat]}, move {table.moves + 1}: {error}") from None
    if table.stalled and len(players) == 1:
        limit = table.rules.patience * len(table.deck)
        raise IllegalMove(f"{names[0]}, move {table.moves}: no match in {limit:,} moves, the most that patience allows")
    return Game(
        deck=table.deck,
        flips=tuple(table.flips),
        moves=table.moves,
        scores=tuple(table.scores),
        movers=tuple(table.movers),
        stalled=table.stalled,
        rules=table.rules,
    )


def for_one_game(player: Any) -> Player:
    """A player that keeps notes between flips has a `new_game` method, and each seat gets a copy of its own."""
    if hasattr(player, "new_game"):
        player = copy.copy(player)
        player.new_game()
    return player

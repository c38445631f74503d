"""The rules of the Match Game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from memgame.cards import IllegalMove
from memgame.matchgame.pictures import CATEGORIES, Pack

USUAL_PAIRS = {"Animals": 7, "Words": 6, "Landmarks": 5}
PATIENCE = 20  # Moves for each tile without a match. Random play runs out of them less than once in 10**8 games.


class Forfeit(Exception):
    """A bot failed. `trace` is its traceback, if it has one."""

    def __init__(self, reason: str, trace: str = "") -> None:
        super().__init__(reason)
        self.trace = trace


class Tile(NamedTuple):
    """What a tile shows. Two tiles match if they have the same category and subject.

    Attributes:
        category: "Animals", "Words" or "Landmarks".
        subject: such as "cat" or "Taj Mahal".
        view: which of the subject's pictures it is, from 0.

    Example:
        >>> from memgame.matchgame import Arena
        >>> Arena().pack.tile(*Tile("Animals", "cat", view=1))[6:10]
        b'JFIF'
    """

    category: str
    subject: str
    view: int


class Turn(NamedTuple):
    """One move.

    Attributes:
        seat: who made it, 0 or 1.
        first: the position of one tile turned, from 0.
        second: the position of the other.
        bonus: the bonus category at the time.
        points: what it scored, which is 0 for a miss.

    Example:
        >>> from memgame.matchgame import Arena
        >>> Arena(pairs={"Words": 1}).play("remember", "remember", seed=1).turns
        [Turn(seat=0, first=..., second=..., bonus='Words', points=2)]
    """

    seat: int
    first: int
    second: int
    bonus: str
    points: int


@dataclass
class Side:
    """One player's own copy of the board."""

    board: list[int]  # 1 for a matched tile, else 0.
    points: int = 0
    multiplier: int = 1
    misses_in_a_row: int = 0
    upturned: Sequence[int] = ()


def deal_tiles(pack: Pack, pairs: Mapping[str, int], rng: Random) -> list[Tile]:
    tiles = [
        Tile(category, subject, view)
        for category, count in pairs.items()
        for subject in rng.sample(pack.subjects[category], count)
        for view in rng.sample(range(pack.views(category, subject)), 2)
    ]
    rng.shuffle(tiles)
    return tiles


class MatchGame:
    """Two players take one move each in turn, on boards with the same layout, until one board is clear."""

    def __init__(self, tiles: Sequence[Tile], rng: Random) -> None:
        self.tiles = list(tiles)
        self._rng = rng
        self.categories = [category for category in CATEGORIES if any(tile.category == category for tile in tiles)]
        self.sides = [Side([0] * len(tiles)), Side([0] * len(tiles))]
        self.bonus = rng.choice(self.categories)
        self.turns: list[Turn] = []

    @property
    def seat(self) -> int:
        return len(self.turns) % 2

    @property
    def finished(self) -> bool:
        return any(all(side.board) for side in self.sides)

    def gamestate(self, address: Callable[[int], str], backs: Sequence[str]) -> dict[str, Any]:
        """The fields that the rules decide, for the player to move. `address` gives a face's URL."""
        mine, theirs = self.sides[self.seat], self.sides[1 - self.seat]
        return {
            "Board": list(mine.board),
            "UpturnedTiles": [{"Index": index, "Tile": address(index)} for index in mine.upturned],
            "TileBacks": list(backs),
            "CategoryList": list(self.categories),
            "MyPoints": mine.points,
            "OppPoints": theirs.points,
            "OpponentPoints": theirs.points,
            "OpponentMatches": sum(theirs.board) // 2,
            "Bonus": self.bonus,
            "Multiplier": mine.multiplier,
            "IsMover": True,
            "GameStatus": "RUNNING",
        }

    def move(self, reply: Any) -> None:
        """Make the move that a bot returned."""
        side = self.sides[self.seat]
        bonus = self.bonus  # Scoring may change it.
        first, second = self._checked(reply, side.board)
        one, other = self.tiles[first], self.tiles[second]
        if one.category == other.category and one.subject == other.subject:
            points = self._match(side, first, second)
        else:
            self._miss(side, first, second)
            points = 0
        self.turns.append(Turn(self.seat, first, second, bonus, points))

    def _match(self, side: Side, first: int, second: int) -> int:
        """Take a pair off the side's board, and return its points."""
        if self.tiles[first].category == self.bonus:
            side.multiplier *= 2
            others = [category for category in self.categories if category != self.bonus]
            self.bonus = self._rng.choice(others or [self.bonus])
        else:
            side.multiplier = 1
        side.board[first] = side.board[second] = 1
        side.points += side.multiplier
        side.misses_in_a_row = 0
        side.upturned = ()
        return side.multiplier

    def _miss(self, side: Side, first: int, second: int) -> None:
        misses = side.misses_in_a_row + 1
        if misses >= PATIENCE * len(self.tiles):
            raise IllegalMove(f"{misses:,} moves in a row without a match: the game would never end")
        side.multiplier = 1
        side.misses_in_a_row = misses
        side.upturned = (first, second)

    @staticmethod
    def _checked(reply: Any, board: Sequence[int]) -> tuple[int, int]:
        tiles = reply.get("Tiles") if isinstance(reply, Mapping) else None
        if not isinstance(tiles, list | tuple) or len(tiles) != 2:
            raise IllegalMove(f'a move must look like {{"Tiles": [3, 14]}}, not {reply!r:.200}')
        for index in tiles:
            is_whole = isinstance(index, int | Integral) and not isinstance(index, bool)
            if not is_whole or not 0 <= int(index) < len(board):
                raise IllegalMove(f"a tile must be a whole number from 0 to {len(board) - 1}, not {index!r:.50}")
            if board[int(index)]:
                raise IllegalMove(f"tile {index} has already been matched")
        if tiles[0] == tiles[1]:
            raise IllegalMove(f"tile {tiles[0]} was chosen twice")
        return int(tiles[0]), int(tiles[1])

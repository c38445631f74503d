"""The rules of the Match Game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from memgame.cards import IllegalMove
from memgame.matchgame.pictures import CATEGORIES, Pack

USUAL_PAIRS = {"Animals": 7, "Words": 6, "Landmarks": 5}
PATIENCE = 20  # Moves for each tile without a match. Random play runs out of them less than once in 10**8 games.


class Tile(NamedTuple):
    category: str
    subject: str
    view: int


class Turn(NamedTuple):
    """One move, with the bonus category that it was made under."""

    seat: int
    first: int
    second: int
    bonus: str
    points: int


@dataclass
class Side:
    """One player's own copy of the board."""

    board: list[int]
    points: int = 0
    multiplier: int = 1
    idle: int = 0
    upturned: Sequence[int] = field(default_factory=tuple)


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
        self.tiles, self._rng = list(tiles), rng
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
        side, bonus = self.sides[self.seat], self.bonus
        first, second = self._checked(reply, side.board)
        matched = self.tiles[first][:2] == self.tiles[second][:2]
        if not matched and side.idle + 1 >= PATIENCE * len(self.tiles):
            raise IllegalMove(f"{side.idle + 1:,} moves in a row without a match: the game would never end")
        if matched and self.tiles[first].category == bonus:
            side.multiplier *= 2
            self.bonus = self._rng.choice([category for category in self.categories if category != bonus] or [bonus])
        else:
            side.multiplier = 1
        side.board[first] = side.board[second] = int(matched)
        side.points += matched * side.multiplier
        side.idle, side.upturned = (0, ()) if matched else (side.idle + 1, (first, second))
        self.turns.append(Turn(self.seat, first, second, bonus, matched * side.multiplier))

    @staticmethod
    def _checked(reply: Any, board: Sequence[int]) -> tuple[int, int]:
        tiles = reply.get("Tiles") if isinstance(reply, Mapping) else None
        if not isinstance(tiles, list | tuple) or len(tiles) != 2:
            raise IllegalMove(f'a move must look like {{"Tiles": [3, 14]}}, not {reply!r:.200}')
        for index in tiles:
            if isinstance(index, bool) or not isinstance(index, int | Integral) or not 0 <= int(index) < len(board):
                raise IllegalMove(f"a tile must be a whole number from 0 to {len(board) - 1}, not {index!r:.50}")
            if board[int(index)]:
                raise IllegalMove(f"tile {index} has already been matched")
        if tiles[0] == tiles[1]:
            raise IllegalMove(f"tile {tiles[0]} was chosen twice")
        return int(tiles[0]), int(tiles[1])

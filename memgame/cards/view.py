"""What a player is shown: everything that a person at the table could have seen, and no more."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

from memgame.cards.rules import Rules

Face = Hashable


class Flip(NamedTuple):
    """One card turned over.

    Attributes:
        move: the number of the move, from 1.
        position: where the card lies, from 0.
        face: what it shows.

    >>> Flip(1, 0, "A").face
    'A'
    """

    move: int
    position: int
    face: Face


class Bag(NamedTuple):
    """The cards in the bag. Which face is at which position, nobody knows.

    Attributes:
        positions: where they lie.
        faces: what they show.

    >>> Bag()
    Bag(positions=(), faces=())
    """

    positions: tuple[int, ...] = ()
    faces: tuple[Face, ...] = ()


@dataclass(slots=True)
class View:
    """The table as the player to move sees it. It is a copy: changing it changes nothing.

    Attributes:
        face_down: the positions that may be flipped.
        face_up: the flips made so far in this move. A card chosen under simultaneous rules has the face None.
        seen: the face of each card that has been shown and is still on the table, by position, oldest first.
        new_cards: how many of the face-up cards were not among the seen ones when this move began.
        move: the number of this move.
        seat: the seat of the player to move, from 0.
        scores: the pairs that each seat has won.
        passes: how many players in a row have just passed.
        may_pass: whether `PASS` is allowed now.
        bag: the cards in the bag, if the rules have one.
        rules: the house rules.

    >>> from memgame.cards import Table
    >>> table = Table("ABAB")
    >>> _ = table.flip(0), table.flip(1), table.flip(2)
    >>> table.view().seen, table.view().targets
    ({0: 'A', 1: 'B', 2: 'A'}, [0])
    """

    face_down: tuple[int, ...]
    face_up: tuple[Flip, ...]
    seen: Mapping[int, Face]
    new_cards: int
    move: int
    seat: int
    scores: tuple[int, ...]
    passes: int
    may_pass: bool
    bag: Bag
    rules: Rules
    # The table's own growing list, and its length when this view was made. That saves a copy at every flip.
    _flips: Sequence[Flip] = field(repr=False, compare=False)
    _flips_made: int = field(repr=False)

    @property
    def history(self) -> Sequence[Flip]:
        """Every flip of the game so far, oldest first. Under rules that limit memory it is empty."""
        return self._flips[: self._flips_made]

    @property
    def pairs(self) -> int:
        """The number of pairs left."""
        return (len(self.face_down) + len(self.face_up)) // 2

    @property
    def unseen(self) -> list[int]:
        """The positions of the cards that have not been shown, or that the rules say are forgotten."""
        shown = {*self.seen, *self.bag.positions} if self.bag.positions else self.seen
        return [*filterfalse(shown.__contains__, self.face_down)]

    @property
    def by_face(self) -> dict[Face, list[int]]:
        """The positions of the seen cards, grouped by face."""
        groups: dict[Face, list[int]] = {}
        for position, face in self.seen.items():
            if face in groups:
                groups[face].append(position)
            else:
                groups[face] = [position]
        return groups

    @property
    def known_pairs(self) -> list[list[int]]:
        """The positions of each pair whose two cards have both been seen."""
        if len({*self.seen.values()}) == len(self.seen):  # The usual case, and the quickest to tell.
            return []
        return [group for group in self.by_face.values() if len(group) >= 2]

    @property
    def targets(self) -> list[int]:
        """The cards worth recalling: before a move, those of known pairs; during one, those that would match."""
        face_up, seen = self.face_up, self.seen
        targets = []
        if not face_up:
            for pair in self.known_pairs:
                targets += pair
        for flip in face_up:
            if flip.position in seen:
                wanted = seen[flip.position]
                for position, face in seen.items():
                    if face == wanted and position != flip.position:
                        targets.append(position)
        if len(face_up) > 1:
            targets.sort(key=list(seen).index)  # Oldest first, as with one card face up.
        return targets

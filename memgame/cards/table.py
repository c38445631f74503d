"""The rules of the game."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from random import Random

from memgame import _checks
from memgame.cards.rules import USUAL, Rules
from memgame.cards.view import Bag, Face, Flip, View

MAX_PAIRS = 10_000
MAX_SEATS = 100
_NO_BAG = Bag()


class IllegalMove(ValueError):
    """A move that the rules do not allow."""


def shuffled_deck(pairs: int, rng: Random) -> list[Face]:
    """Two cards each of the faces 0 to `pairs` - 1, in random order."""
    deck: list[Face] = [*range(_checks.whole("pairs", pairs, 1, MAX_PAIRS))] * 2
    rng.shuffle(deck)
    return deck


class Table:
    """Cards lying face down. Two that match are won and removed, and their finder moves again; a miss passes the turn.

    Args:
        deck: the faces, in the order in which they lie.
        seats: the number of players.
        rules: the house rules.
        rng: mixes the bag, if the rules have one.

    Attributes:
        seat: whose move it is, from 0.
        moves: the moves made so far.
        scores: the pairs that each seat has won.
        flips: every card turned over so far.
        movers: the seat that made each move.
        stalled: whether the game has ended with cards left: all have passed, or the rules' patience has run out.
        finished: whether the game is over.

    >>> table = Table("ABBA")
    >>> table.flip(1), table.flip(2)
    ('B', 'B')
    >>> table.moves, table.view().face_down
    (1, (0, 3))
    """

    def __init__(self, deck: Iterable[Face], seats: int = 1, rules: Rules = USUAL, rng: Random | None = None) -> None:
        self.deck = tuple(deck)
        if not self.deck:
            raise ValueError("deck is empty")
        for face, copies in Counter(self.deck).items():
            if copies % 2:
                raise ValueError(f"deck cannot be cleared: it has an odd number ({copies}) of {face!r}")
        if not isinstance(rules, Rules):
            raise TypeError(f"rules must be a Rules, not {rules!r}")
        self.rules = rules
        self.scores = [0] * _checks.whole("seats", seats, 1, MAX_SEATS)
        self.seat = 0
        self.moves = 0
        self.flips: list[Flip] = []
        self.movers: list[int] = []
        self.stalled = False
        self.finished = False
        self._rng = rng
        self._cards = dict(enumerate(self.deck))  # Those still on the table, by position.
        self._positions = tuple(self._cards)  # Of those cards, in order.
        self._face_down = self._positions
        self._face_up: tuple[Flip, ...] = ()
        self._history = [] if rules.forgets else self.flips  # What players are told of the flips.
        self._seen: dict[int, Face] = {}  # Oldest first.
        self._bag: dict[int, Face] = {}
        self._passes = 0  # In a row.
        self._last_match = 0  # The number of that move.
        self._seen_before = 0  # How many cards had been seen when this move began.

    @property
    def may_pass(self) -> bool:
        """Whether the player to move may pass. Nobody may in the middle of a move, or when playing alone."""
        if self._face_up or len(self.scores) == 1 or self.rules.passing == "never":
            return False
        if self.rules.passing == "always":
            return True
        # A pass stands for flipping seen cards that are sure not to match.
        known_faces = len({*self._seen.values(), *self._bag.values()})
        pair_in_bag = known_faces < len(self._bag)  # It has fewer faces than cards.
        return known_faces >= self.rules.flips and not pair_in_bag

    def view(self) -> View:
        """What the player to move may know.

        Returns:
            A copy, which later flips do not change.

        >>> Table("ABBA").view().unseen
        [0, 1, 2, 3]
        """
        face_up = self._face_up
        if self.rules.simultaneous:
            face_up = tuple(flip._replace(face=None) for flip in face_up)
        new_cards = len(self._seen) - self._seen_before
        may_pass = len(self.scores) > 1 and self.may_pass
        bag = self._bag_as_shown() if self._bag else _NO_BAG
        # Naming the arguments would add a tenth to the time of a game.
        return View(
            self._face_down,
            face_up,
            self._seen.copy(),
            new_cards,
            self.moves + 1,
            self.seat,
            tuple(self.scores),
            self._passes,
            may_pass,
            bag,
            self.rules,
            self._history,
            len(self._history),
        )

    def flip(self, position: int) -> Face:
        """Turn a card over. The move ends at a match, or at its last flip.

        Args:
            position: of a face-down card, from 0.

        Returns:
            The card's face, or None while simultaneous rules still hide it.
        """
        self.check(position)
        rules, face_up, face = self.rules, self._face_up, self._cards[position]
        flip = Flip(self.moves + 1, int(position), face)
        partner = None
        for other in face_up:
            if other.face == face:
                partner = other
        last = len(face_up) + 1 == rules.flips
        if last and not partner and rules.passing == "never":
            self._check_not_idle(flip)
        if not last:
            self._face_up += (flip,)
            place = bisect_left(self._face_down, position)
            self._face_down = self._face_down[:place] + self._face_down[place + 1 :]
        if rules.simultaneous:
            if not last:
                return None
            self._show(face_up[0])
        self._show(flip)
        if partner:
            self._win(partner, flip)
        if partner or last:
            self._passes = 0
            self._end_move(again=bool(partner))
        return face

    def pass_turn(self) -> None:
        """Let the next player move.

        >>> table = Table("ABBA", seats=2, rules=Rules(passing="always"))
        >>> table.pass_turn()
        >>> table.seat
        1
        """
        if self.finished:
            raise IllegalMove("the game is over")
        if not self.may_pass:
            raise IllegalMove(f"a pass is not allowed here (passing={self.rules.passing!r}; see view.may_pass)")
        self._passes += 1
        self._end_move(again=False)

    def check(self, position: int) -> None:
        """Raise `IllegalMove` unless a face-down card lies at a position.

        Args:
            position: the position, from 0.

        >>> Table("ABBA").check(4)
        Traceback (most recent call last):
        memgame.cards.table.IllegalMove: there is no position 4: they run from 0 to 3
        """
        is_plain_int = type(position) is int  # The usual case, and much quicker to test than the general one.
        if not is_plain_int and (isinstance(position, bool) or not isinstance(position, Integral)):
            raise IllegalMove(f"a position must be a whole number, not {position!r}")
        if not 0 <= position < len(self.deck):
            raise IllegalMove(f"there is no position {position}: they run from 0 to {len(self.deck) - 1}")
        if position not in self._cards:
            raise IllegalMove(f"the card at position {position} has been removed")
        for flip in self._face_up:
            if flip.position == position:
                raise IllegalMove(f"the card at position {position} is already face up")
        if self.stalled:
            raise IllegalMove("the game is over")

    def _check_not_idle(self, flip: Flip) -> None:
        positions = [other.position for other in (*self._face_up, flip)]
        shows_nothing_new = len(self._seen.keys() | positions) == self._seen_before
        if shows_nothing_new:
            raise IllegalMove(f"flipping only the known cards at {positions} is a pass, and passing is 'never'")

    def _show(self, flip: Flip) -> None:
        self.flips.append(flip)
        _, position, face = flip
        if self._bag:
            self._bag.pop(position, None)
        self._seen.pop(position, None)
        self._seen[position] = face

    def _win(self, *pair: Flip) -> None:
        for flip in pair:
            del self._cards[flip.position], self._seen[flip.position]
        self._positions = tuple(self._cards)
        self.scores[self.seat] += 1
        self._last_match = self.moves + 1

    def _end_move(self, again: bool) -> None:
        if self.rules.capacity is not None:
            while len(self._seen) > self.rules.capacity:
                oldest = next(iter(self._seen))
                del self._seen[oldest]
        if self.rules.bag:
            self._mix_bag()
        self._face_up = ()
        self._face_down = self._positions
        self._seen_before = len(self._seen)
        self.moves += 1
        self.movers.append(self.seat)
        if not again:
            self.seat = (self.seat + 1) % len(self.scores)
        all_passed = self._passes == len(self.scores)
        self.stalled = all_passed or self.moves - self._last_match >= self.rules.patience * len(self.deck)
        self.finished = self.stalled or not self._cards

    def _bag_as_shown(self) -> Bag:
        """Positions and faces are sorted separately, so that the order gives nothing away."""
        return Bag(positions=tuple(sorted(self._bag)), faces=tuple(sorted(self._bag.values(), key=repr)))

    def _mix_bag(self) -> None:
        bagged = self._bag | self._seen
        self._seen = {}
        faces = list(bagged.values())
        (self._rng or Random()).shuffle(faces)
        self._bag = dict(zip(bagged, faces, strict=True))
        self._cards.update(self._bag)

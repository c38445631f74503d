"""The house rules of a table."""

from dataclasses import dataclass

from memgame import _checks

PASSING = ("known", "always", "never")


@dataclass(frozen=True)
class Rules:
    """What may differ from one table to another. `Rules()` is the usual game.

    Args:
        simultaneous: both cards of a move are chosen before either is shown.
        passing: when a player may pass. With "always", at the start of any move. With "known", when the same could be
            done by an idle move: flipping seen cards that do not match. With "never", even an idle move is illegal.
        flips: the flips in a move. It ends early, as a match, when a card matches one that is face up.
        capacity: everyone remembers only this many cards from one move to the next, the ones last flipped.
        bag: cards that are shown and not matched go into a bag. Its contents are known, but draws from it are blind.
        patience: the game has stalled after patience × cards moves without a match, or when every player passes in
            turn. The cards left then count for nobody. When a lone player stalls, `play` raises `IllegalMove`.

    >>> Rules(capacity=7).forgets
    True
    """

    simultaneous: bool = False
    passing: str = "known"
    flips: int = 2
    capacity: int | None = None
    bag: bool = False
    patience: int = 40  # Even a player with no memory stalls with a chance of only e**-40 a pair.

    def __post_init__(self) -> None:
        checked = {
            "simultaneous": _checks.flag("simultaneous", self.simultaneous),
            "passing": _checks.one_of("passing", self.passing, PASSING),
            "flips": _checks.whole("flips", self.flips, 2, 10),
            "capacity": None if self.capacity is None else _checks.whole("capacity", self.capacity, 0),
            "bag": _checks.flag("bag", self.bag),
            "patience": _checks.whole("patience", self.patience, 1),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.simultaneous and self.flips != 2:
            raise ValueError(f"simultaneous needs flips=2, not {self.flips}")
        if self.bag and self.capacity is not None:
            raise ValueError("bag and capacity cannot be combined: a bag leaves no positions to remember")
        if self.passing == "never" and self.forgets:
            raise ValueError("passing='never' needs perfect memory, to tell an idle move: drop bag and capacity")

    @property
    def forgets(self) -> bool:
        """Whether the table keeps some of the past from its players."""
        return self.bag or self.capacity is not None


USUAL = Rules()

"""A state in which known pairs may stay on the table, as in the full two-player game and the game with a bag."""

from typing import NamedTuple


class PairCounts(NamedTuple):
    """The number of pairs with both cards seen, with one, and with none."""

    both: int
    one: int
    none: int

    @property
    def faces(self) -> int:
        """The number of different faces among the seen cards."""
        return self.both + self.one

    @property
    def seen(self) -> int:
        return 2 * self.both + self.one

    @property
    def unseen(self) -> int:
        return self.one + 2 * self.none

    def after_new_face(self) -> "PairCounts":
        return PairCounts(self.both, self.one + 1, self.none - 1)

    def after_partner(self) -> "PairCounts":
        """An unseen card has turned out to be the partner of a seen one."""
        return PairCounts(self.both + 1, self.one - 1, self.none)

    def after_known_match(self) -> "PairCounts":
        """Two seen cards have been taken."""
        return PairCounts(self.both - 1, self.one, self.none)

    def after_lucky_match(self) -> "PairCounts":
        """A seen card has been taken, with an unseen one that turned out to be its partner."""
        return PairCounts(self.both, self.one - 1, self.none)

"""The plain game on large decks, where no search is needed: matching when you can is best on every deal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from memgame.optimal.one_player.misses import Branch, Edges, one_in

_LAYERS_KEPT = 3  # A move shows at most two cards, so a layer needs only the two before it.


@dataclass(frozen=True)
class PlainGame:
    """A state is the number of unseen cards, and of *fresh* pairs: those of which neither card has been seen."""

    pairs: int
    known: int
    fractions: bool

    @property
    def states(self) -> int:
        return 1 + _LAYERS_KEPT * (self.pairs + 1)

    @property
    def deal(self) -> int:
        return int(self._number(2 * self.pairs - self.known, np.array(self.pairs - self.known)))

    def layers(self) -> Iterator[tuple[np.ndarray, Edges]]:
        for unseen in range(1, 2 * self.pairs - self.known + 1):
            fewest_fresh = max(unseen - self.pairs, 0)
            most_fresh = min(unseen // 2, self.pairs - self.known)
            fresh = np.arange(fewest_fresh, most_fresh + 1, dtype=np.int64)
            yield self._number(unseen, fresh), self._move(unseen, fresh)

    def _move(self, unseen: int, fresh: np.ndarray) -> Edges:
        """The ways are ordered draws of two unseen cards, even where the second is not flipped."""
        fresh_cards = 2 * fresh
        partners = unseen - fresh_cards  # The unseen cards whose partner has been seen.
        second_cards = max(unseen - 1, 1)
        one_fresh_fewer = self._number(unseen - 2, fresh - 1)
        branches = [
            # The first card is a seen card's partner.
            Branch(partners * second_cards, self._number(unseen - 1, fresh)),
            # It is a new face, and the second is its partner; or a seen card's partner; or another new face.
            Branch(fresh_cards, one_fresh_fewer, lucky=True),
            Branch(fresh_cards * partners, one_fresh_fewer, miss=True),
            Branch(fresh_cards * (fresh_cards - 2), self._number(unseen - 2, fresh - 2), miss=True),
        ]
        return Edges.from_branches(branches, one_in(unseen * second_cards, self.fractions))

    def _number(self, unseen: int, fresh: np.ndarray) -> np.ndarray:
        """The states' numbers. To save memory, a layer takes over the numbers of one that is no longer needed."""
        if unseen <= 0:
            return np.zeros_like(fresh)
        first_of_layer = 1 + (unseen % _LAYERS_KEPT) * (self.pairs + 1)
        return first_of_layer + fresh

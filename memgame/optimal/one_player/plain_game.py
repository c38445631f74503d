"""The plain game on large decks, where no search is needed: matching when you can is best on every deal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from memgame.optimal.one_player.misses import Edges, unit_chance


@dataclass(frozen=True)
class PlainGame:
    """A state is the number of unseen cards and of fresh pairs among them. Only three layers are kept at a time."""

    pairs: int
    known: int
    fractions: bool

    @property
    def states(self) -> int:
        return 3 * (self.pairs + 1) + 1

    @property
    def deal(self) -> int:
        return int(self._row(2 * self.pairs - self.known, np.array(self.pairs - self.known)))

    def _row(self, unseen: int, fresh: np.ndarray) -> np.ndarray:
        return (unseen > 0) * (1 + unseen % 3 * (self.pairs + 1) + fresh)

    def layers(self) -> Iterator[tuple[np.ndarray, Edges]]:
        for unseen in range(1, 2 * self.pairs - self.known + 1):
            fresh = np.arange(max(unseen - self.pairs, 0), min(unseen // 2, self.pairs - self.known) + 1)
            single, second = unseen - 2 * fresh, max(unseen - 1, 1)
            # The first card completes a pair; or else the second is its partner, another's partner, or a new face.
            ways = np.column_stack([single * second, 2 * fresh, 2 * fresh * single, 2 * fresh * (2 * fresh - 2)])
            ends = [self._row(unseen - shown, fresh - opened) for shown, opened in [(1, 0), (2, 1), (2, 1), (2, 2)]]
            unit = unit_chance(unseen * second, self.fractions)
            edges = Edges.from_columns(ways, unit, np.column_stack(ends), miss=[0, 0, 1, 1], lucky=[0, 1, 0, 0])
            yield self._row(unseen, fresh), edges

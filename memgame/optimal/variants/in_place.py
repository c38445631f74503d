"""The variants in which cards stay where they lie: finite memory, more flips and more players."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memgame.cards import Rules
from memgame.optimal.passing import may_pass
from memgame.optimal.variants.game import Step

State = tuple[int, int]
"""The pairs left, and how many of them have one card that is remembered."""


class FlipPlan(NamedTuple):
    """Try up to `new_cards` new cards, then fill the move with known ones. Take any match, unless sacrificing it."""

    new_cards: int
    sacrifice: bool = False


@dataclass(frozen=True)
class InPlaceGame:
    rules: Rules

    def deal(self, pairs: int) -> State:
        return pairs, 0

    def states(self, pairs: int) -> Iterator[State]:
        for left in range(1, pairs + 1):
            for known in range(self._remembered(left), -1, -1):
                yield left, known

    def may_pass(self, state: State) -> bool:
        _, known = state
        return bool(may_pass(self.rules.passing, known, self.rules.flips))

    def plans(self, state: State) -> dict[Hashable, list[Step]]:
        pairs, known = state
        flips = self.rules.flips
        fewest_new = max(flips - known, 1)
        plans: dict[Hashable, list[Step]] = {}
        for new_cards in range(flips, fewest_new - 1, -1):
            plans[FlipPlan(new_cards)] = list(self._steps(pairs, known, new_cards))
        if flips == 2 and known >= 2 and not self.rules.forgets:
            partner_known, *others = plans[FlipPlan(2)]
            plans[FlipPlan(2, sacrifice=True)] = [partner_known._replace(keeps_turn=False), *others]
        return plans

    def _remembered(self, cards: int) -> int:
        return cards if self.rules.capacity is None else min(cards, self.rules.capacity)

    def _steps(self, pairs: int, known: int, new_cards: int) -> Iterator[Step]:
        """How a move can end, flip by flip."""
        chance = 1.0  # That every flip so far has shown a new face.
        for face_up in range(new_cards):
            unseen = 2 * pairs - known - face_up
            seen = known + face_up + 1  # With the card that is now flipped.
            after_match = (pairs - 1, self._remembered(seen - 2))
            if face_up + 1 < self.rules.flips:
                # The card matches one that is face up, or a known one, which there is a flip left to take.
                yield Step(chance * (face_up + known) / unseen, 1, True, after_match)
            else:
                yield Step(chance * face_up / unseen, 1, True, after_match)
                # With no flip left, a known card's pair goes to the next player, unless that card is now forgotten.
                remembered = self._remembered(seen)
                forgotten = min(seen - remembered, known)
                yield Step(chance * (known - forgotten) / unseen, 1, False, (pairs - 1, remembered - 2))
                yield Step(chance * forgotten / unseen, 0, False, (pairs, remembered))
            fresh_pairs = pairs - known - face_up
            if fresh_pairs == 0:
                return
            chance = chance * 2 * fresh_pairs / unseen
        yield Step(chance, 0, False, (pairs, self._remembered(known + new_cards)))

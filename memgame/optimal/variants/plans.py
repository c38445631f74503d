"""The states and moves of the variants: finite memory, more flips, and the bag.

Each offers plans. A plan's results are the chance, the pairs settled, whether the mover takes them and goes again (or
else the next player takes them), and the state that follows.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from memgame.cards import Rules, View

State = tuple[int, ...]
SACRIFICE = "sacrifice"


class Step(NamedTuple):
    chance: float
    pairs: int
    keeps_turn: bool
    state: State


@dataclass(frozen=True)
class OpenTable:
    """A state is (pairs, known). A plan is how many new cards to try before filling the move with known ones."""

    rules: Rules

    def states(self, pairs: int) -> Iterator[State]:
        return ((left, known) for left in range(1, pairs + 1) for known in range(self._kept(left), -1, -1))

    def deal(self, pairs: int) -> State:
        return pairs, 0

    def may_pass(self, state: State) -> bool:
        return self.rules.passing == "always" or (self.rules.passing == "known" and state[1] >= self.rules.flips)

    def plans(self, state: State) -> dict[Any, list[Step]]:
        flips = self.rules.flips
        plans: dict[Any, list[Step]] = {
            n: [*self._steps(state, n)] for n in range(flips, max(flips - state[1], 1) - 1, -1)
        }
        if flips == 2 and state[1] >= 2 and not self.rules.forgets:
            # The first result of two new cards is a first card whose partner is known.
            plans[SACRIFICE] = [plans[2][0]._replace(keeps_turn=False), *plans[2][1:]]
        return plans

    def _kept(self, cards: int) -> int:
        return cards if self.rules.capacity is None else min(cards, self.rules.capacity)

    def _steps(self, state: State, new: int) -> Iterator[Step]:
        (pairs, known), chance = state, 1.0
        for faces in range(new):  # The new faces that lie face up.
            unseen, cards = 2 * pairs - known - faces, known + faces + 1
            last = faces + 1 == self.rules.flips
            # On the last flip, the partner of an old card is left to the next player, unless the old one is forgotten.
            given = max(known - (cards - self._kept(cards)), 0) * last
            yield Step(chance * (faces + known * (not last)) / unseen, 1, True, (pairs - 1, self._kept(cards - 2)))
            yield Step(chance * given / unseen, 1, False, (pairs - 1, self._kept(cards) - 2))
            yield Step(chance * (known * last - given) / unseen, 0, False, (pairs, self._kept(cards)))
            if not (chance := chance * 2 * (pairs - known - faces) / unseen):
                return
        yield Step(chance, 0, False, (pairs, self._kept(known + new)))


@dataclass(frozen=True)
class BagTable:
    """A state is the pairs with two, one and no cards in the bag.

    A plan says whether to draw from the bag: for the first card, for the second if its partner is there, and if not.
    """

    rules: Rules

    def states(self, pairs: int) -> Iterator[State]:
        sizes = ((left, none) for left in range(1, pairs + 1) for none in range(left + 1))
        return ((left - none - one, one, none) for left, none in sizes for one in range(left - none + 1))

    def deal(self, pairs: int) -> State:
        return 0, 0, pairs

    def may_pass(self, state: State) -> bool:
        return self.rules.passing == "always" or (state[0] == 0 and state[1] >= 2)

    def plans(self, state: State) -> dict[Any, list[Step]]:
        (both, one, none), plans = state, {}
        for first, *seconds in itertools.product((False, True), repeat=3):
            bagged = [(2 * both, state), (one, state)]
            firsts = bagged if first else [(one, (both + 1, one - 1, none)), (2 * none, (both, one + 1, none - 1))]
            total = sum(ways for ways, _ in firsts)
            branches = [
                [step._replace(chance=step.chance * ways / total) for step in self.second(middle, partner, from_bag)]
                for (ways, middle), partner, from_bag in zip(firsts, (True, False), seconds, strict=True)
                if ways
            ]
            if branches and all(branches):
                plans[first, *seconds] = [step for branch in branches for step in branch]
        return plans

    @staticmethod
    def second(state: State, partner_in_bag: bool, from_bag: bool) -> list[Step]:
        """The results of a second card, or none if there is no such card. The state counts the first as in the bag."""
        both, one, none = state
        if from_bag:
            cards = 2 * both + one - 1
            ways = [(partner_in_bag, 1, (both - 1, one, none)), (cards - partner_in_bag, 0, state)]
        else:
            cards, mine = one + 2 * none, not partner_in_bag
            ways = [(mine, 1, (both, one - 1, none)), (one - mine, 0, (both + 1, one - 1, none))]
            ways.append((2 * none, 0, (both, one + 1, none - 1)))
        return [Step(count / cards, won, bool(won), after) for count, won, after in ways if count]

    @staticmethod
    def state_of(view: View) -> State:
        copies = Counter(Counter([*view.bag.faces, *view.seen.values()]).values())
        return copies[2], copies[1], view.pairs - copies[2] - copies[1]

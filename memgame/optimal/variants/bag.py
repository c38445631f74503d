"""The variant in which every card that is shown and not matched goes into a bag. So here "seen" means "in the bag"."""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memgame.cards import Rules
from memgame.optimal.pair_counts import PairCounts
from memgame.optimal.passing import may_pass
from memgame.optimal.variants.game import Step


class BagPlan(NamedTuple):
    """Whether each card is drawn from the bag. For the second, it depends on where the partner of the first is."""

    first: bool
    second_if_partner_in_bag: bool
    second_otherwise: bool


@dataclass(frozen=True)
class BagGame:
    rules: Rules

    def deal(self, pairs: int) -> PairCounts:
        return PairCounts(both=0, one=0, none=pairs)

    def states(self, pairs: int) -> Iterator[PairCounts]:
        for left in range(1, pairs + 1):
            for none in range(left + 1):
                for one in range(left - none + 1):
                    yield PairCounts(left - none - one, one, none)

    def may_pass(self, state: PairCounts) -> bool:
        return bool(may_pass(self.rules.passing, state.faces, self.rules.flips, pair_in_bag=state.both > 0))

    def plans(self, state: PairCounts) -> dict[Hashable, list[Step]]:
        plans: dict[Hashable, list[Step]] = {}
        if state.unseen:
            with_partner = _endings(state.one, state.unseen, state.after_partner(), partner_in_bag=True)
            without = _endings(2 * state.none, state.unseen, state.after_new_face(), partner_in_bag=False)
            plans |= _combined(with_partner, without, first_from_bag=False)
        if state.seen:
            with_partner = _endings(2 * state.both, state.seen, state, partner_in_bag=True)
            without = _endings(state.one, state.seen, state, partner_in_bag=False)
            plans |= _combined(with_partner, without, first_from_bag=True)
        return plans


Endings = dict[bool, list[Step]]
"""How a move can end, by whether its second card is drawn from the bag. A draw that cannot be made is left out."""


def second_card(state: PairCounts, partner_in_bag: bool) -> Endings:
    """The endings once the first card is face up. The state counts that card as in the bag."""
    partners_in_bag = 1 if partner_in_bag else 0
    partners_outside = 1 - partners_in_bag
    others_in_bag = state.seen - 1
    endings = {}
    if state.unseen:
        endings[False] = _draw(
            state.unseen,
            match=(partners_outside, state.after_lucky_match()),
            misses=[(state.one - partners_outside, state.after_partner()), (2 * state.none, state.after_new_face())],
        )
    if others_in_bag:
        endings[True] = _draw(
            others_in_bag,
            match=(partners_in_bag, state.after_known_match()),
            misses=[(others_in_bag - partners_in_bag, state)],
        )
    return endings


def _draw(cards: int, match: tuple[int, PairCounts], misses: list[tuple[int, PairCounts]]) -> list[Step]:
    """One of `cards` cards is drawn. The match, and each kind of miss, is so many cards and the state they lead to."""
    steps = [Step(ways / cards, 0, False, after) for ways, after in misses if ways]
    ways, after = match
    if ways:
        steps.insert(0, Step(ways / cards, 1, True, after))
    return steps


def _endings(ways: int, cards: int, state: PairCounts, partner_in_bag: bool) -> Endings:
    """The endings that follow one kind of first card, of which there are `ways` among the `cards` to draw from."""
    if ways == 0:
        return {False: []}  # There is nothing to decide, and nothing that can happen.
    return {
        from_bag: [Step(chance * ways / cards, pairs, keeps_turn, after) for chance, pairs, keeps_turn, after in steps]
        for from_bag, steps in second_card(state, partner_in_bag).items()
    }


def _combined(with_partner: Endings, without: Endings, first_from_bag: bool) -> dict[Hashable, list[Step]]:
    return {
        BagPlan(first_from_bag, if_partner, otherwise): with_partner[if_partner] + without[otherwise]
        for if_partner, otherwise in itertools.product(with_partner, without)
    }

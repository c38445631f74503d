"""A solved variant's policy, at the card table."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from memgame.cards import Rules
from memgame.cards.players import PASS, Pass
from memgame.cards.view import View
from memgame.optimal.pair_counts import PairCounts
from memgame.optimal.variants.bag import BagPlan, second_card
from memgame.optimal.variants.in_place import FlipPlan
from memgame.optimal.variants.solver import Solution


@dataclass(frozen=True)
class VariantPlayer:
    """Follows the plans of a solution."""

    solution: Solution = field(repr=False)
    pairs: int
    rules: Rules
    seats: int

    def choose(self, view: View, rng: Random) -> int | Pass:
        if view.rules != self.rules or len(view.scores) != self.seats or view.pairs > self.pairs:
            raise ValueError(f"this player was solved for {self.seats} seats, {self.pairs} pairs and {self.rules}")
        return self._with_bag(view, rng) if self.rules.bag else self._in_place(view, rng)

    def _in_place(self, view: View, rng: Random) -> int | Pass:
        targets = view.targets
        if targets and not view.new_cards:
            return targets[0]  # A pair that was known before this move.
        known_when_the_move_began = len(view.seen) - view.new_cards
        plan = self.solution.plans[view.pairs, known_when_the_move_began][view.passes]
        if not isinstance(plan, FlipPlan):
            return PASS
        if targets and not plan.sacrifice:
            return targets[0]
        if not targets and view.new_cards < plan.new_cards:
            return rng.choice(view.unseen)
        return next(position for position in view.seen if position in view.face_down and position not in targets)

    def _with_bag(self, view: View, rng: Random) -> int | Pass:
        state = _bag_state(view)
        if view.face_up:
            endings = second_card(state, partner_in_bag=view.face_up[0].face in view.bag.faces)
            leads = {draw: self.solution.lead(self.solution.expected(steps)) for draw, steps in endings.items()}
            from_bag = max(leads, key=lambda draw: leads[draw])
        else:
            plan = self.solution.plans[state][view.passes]
            if not isinstance(plan, BagPlan):
                return PASS
            from_bag = plan.first
        return rng.choice(view.bag.positions if from_bag else view.unseen)


def _bag_state(view: View) -> PairCounts:
    """A face-up card counts as in the bag."""
    copies = list(Counter([*view.bag.faces, *view.seen.values()]).values())
    both = copies.count(2)
    one = copies.count(1)
    return PairCounts(both, one, none=view.pairs - both - one)

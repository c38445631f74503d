"""Best play under the variants that Gerez names: finite memory, more players, more flips, and the bag."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards.players import PASS, Pass
from memgame.cards.rules import USUAL, Rules
from memgame.cards.view import View
from memgame.optimal.two_players.duel import TIE
from memgame.optimal.variants.plans import SACRIFICE, BagTable, OpenTable, State, Step

MAX_PAIRS = 100
MAX_SEATS = 8


class Variant:
    """A solved variant; see `variant`.

    Attributes:
        pairs_won: the expected pairs of each seat, the first mover's first.
        lead: the first mover's expected pairs, less the mean of the others'.
    """

    def __init__(self, pairs: int, rules: Rules, seats: int) -> None:
        self.pairs, self.rules, self.seats = pairs, rules, seats
        self._model = BagTable(rules) if rules.bag else OpenTable(rules)
        self._aim = np.array([1] + [-1 / (seats - 1)] * (seats - 1))
        self._turn = np.arange(seats) - 1
        self._won: dict[State, np.ndarray] = {self._model.deal(0): np.zeros(seats)}
        self._plans: dict[State, list[Any]] = {}
        states = list(self._model.states(pairs))
        with progress_bar(len(states), "Solving") as bar:
            for state in states:
                self._solve(state)
                bar.update()
        won = self._won[self._model.deal(pairs)]
        self.pairs_won, self.lead = tuple(won.tolist()), float(won @ self._aim)

    @property
    def player(self) -> "VariantPlayer":
        """The policy, for a card table with these `rules` and `seats`."""
        return VariantPlayer(self)

    def _expected(self, steps: Iterable[Step]) -> np.ndarray:
        """The pairs that each seat can expect, counting from the mover's."""
        total = np.zeros(self.seats)
        for chance, pairs, keeps_turn, state in steps:
            if chance:
                total += chance * (self._won[state] if keeps_turn else self._won[state][self._turn])
                total[0 if keeps_turn else 1] += chance * pairs
        return total

    def _solve(self, state: State) -> None:
        plan, won = None, np.zeros(self.seats)
        for candidate, steps in self._model.plans(state).items():
            loop = sum(step.chance for step in steps if step.state == state)
            if loop < 1 - TIE:
                # Only two seats can loop, and then the other player faces this state and makes this plan.
                once = self._expected(step for step in steps if step.state != state)
                expected = (once + loop * once[::-1]) / (1 - loop**2)
                if plan is None or expected @ self._aim > won @ self._aim + TIE:
                    plan, won = candidate, expected
        self._plans[state], self._won[state] = [plan] * self.seats, won
        if self._model.may_pass(state):
            ahead = np.zeros(self.seats)
            for passes in reversed(range(self.seats)):
                passing = ahead[self._turn] @ self._aim > won @ self._aim + TIE
                self._plans[state][passes], ahead = (PASS, ahead[self._turn]) if passing else (plan, won)
            self._won[state] = ahead

    def __repr__(self) -> str:
        return f"<Variant with {self.pairs} pairs and {self.seats} seats: the first mover leads by {self.lead:+.4f}>"


@dataclass(frozen=True)
class VariantPlayer:
    """Follows the plans of a solved variant."""

    solved: Variant

    def choose(self, view: View, rng: Random) -> int | Pass:
        solved = self.solved
        if (view.rules, len(view.scores)) != (solved.rules, solved.seats) or view.pairs > solved.pairs:
            raise ValueError(
                f"this player was solved for {solved.seats} seats, {solved.pairs} pairs and {solved.rules}"
            )
        if view.rules.bag:
            return self._draw(view, rng)
        targets, new = view.targets, view.new_cards
        if targets and not new:
            return targets[0]
        plan = solved._plans[view.pairs, len(view.seen) - new][view.passes]
        if plan is PASS:
            return PASS
        if targets and plan != SACRIFICE:
            return targets[0]
        if not targets and new < (2 if plan == SACRIFICE else plan):
            return rng.choice(view.unseen)
        return next(position for position in view.seen if position in view.face_down and position not in targets)

    def _draw(self, view: View, rng: Random) -> int | Pass:
        solved, state = self.solved, BagTable.state_of(view)
        if view.face_up:
            options = {
                bag: BagTable.second(state, view.face_up[0].face in view.bag.faces, bag) for bag in (False, True)
            }
            from_bag = max(filter(options.get, options), key=lambda bag: solved._expected(options[bag]) @ solved._aim)
        elif (plan := solved._plans[state][view.passes]) is PASS:
            return PASS
        else:
            from_bag = plan[0]
        return rng.choice(view.bag.positions if from_bag else view.unseen)


def variant(pairs: int, rules: Rules = USUAL, seats: int = 2) -> Variant:
    """Solve a game in which each player wants the largest expected lead over the mean of the others.

    A pair known at the start of a move is taken at once. Between equally good plans, a player shows more
    cards, and does not pass.

    >>> round(variant(2, Rules(capacity=0)).lead, 9)
    0.4
    """
    pairs, seats = _checks.whole("pairs", pairs, 1, MAX_PAIRS), _checks.whole("seats", seats, 2, MAX_SEATS)
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {rules!r}")
    _checks.whole("pairs", pairs, 1, 64 if rules.bag else MAX_PAIRS, purpose="with a bag")
    unsolved = {
        "another patience": rules.patience != USUAL.patience,
        "simultaneous flips": rules.simultaneous,
        "passing='never' with more than two flips": rules.passing == "never" and rules.flips > 2,
        "a bag with more than two flips": rules.bag and rules.flips > 2,
        "a bag or a capacity with more than two seats": rules.forgets and seats > 2,
    }
    for name in filter(unsolved.get, unsolved):
        raise ValueError(f"rules: there is no solver here for {name}")
    return Variant(pairs, rules, seats)

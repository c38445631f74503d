"""Solve any variant backward from the end of the game, each player wanting the largest lead over the others' mean.

A state's *winnings* are the pairs that each seat can expect from then on, the mover's first.
"""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from memgame._progress import progress_bar
from memgame.cards.players import PASS
from memgame.optimal.two_players.moves import TIE
from memgame.optimal.variants.game import Game, Step

_MOVER, _NEXT_PLAYER = 0, 1


class Solution:
    """Best play in every state of a game with up to `pairs` pairs.

    Attributes:
        winnings: by state.
        plans: by state, a plan or `PASS` for each number of players who have just passed.
    """

    def __init__(self, game: Game[Any], pairs: int, seats: int) -> None:
        self._game = game
        self._seats = seats
        self._lead_weights = np.array([1] + [-1 / (seats - 1)] * (seats - 1))
        self._one_seat_earlier = np.roll(np.arange(seats), 1)
        self.winnings: dict[Hashable, np.ndarray] = {game.deal(0): np.zeros(seats)}
        self.plans: dict[Hashable, list[Hashable]] = {}
        states = list(game.states(pairs))
        with progress_bar(len(states), "Solving") as bar:
            for state in states:
                self._solve(state)
                bar.update()

    def lead(self, winnings: np.ndarray) -> float:
        """The mover's pairs, less the mean of the others'."""
        return float(winnings @ self._lead_weights)

    def expected(self, steps: Iterable[Step]) -> np.ndarray:
        """The winnings of a move that ends in these ways."""
        total = np.zeros(self._seats)
        for chance, pairs, keeps_turn, state in steps:
            if chance == 0:
                continue
            if keeps_turn:
                total += chance * self.winnings[state]
                total[_MOVER] += chance * pairs
            else:
                total += chance * self._for_the_previous_player(self.winnings[state])
                total[_NEXT_PLAYER] += chance * pairs
        return total

    def _for_the_previous_player(self, winnings: np.ndarray) -> np.ndarray:
        return winnings[self._one_seat_earlier]

    def _is_better(self, winnings: np.ndarray, than: np.ndarray) -> bool:
        return self.lead(winnings) > self.lead(than) + TIE

    def _solve(self, state: Hashable) -> None:
        plan, by_playing = self._best_plan(state)
        self.plans[state] = [plan] * self._seats
        if not self._game.may_pass(state):
            self.winnings[state] = by_playing
            return
        # If everybody passes, nobody wins anything more. Work back from the last player who can prevent that.
        winnings = np.zeros(self._seats)
        for passes in reversed(range(self._seats)):
            by_passing = self._for_the_previous_player(winnings)
            if self._is_better(by_passing, than=by_playing):
                self.plans[state][passes] = PASS
                winnings = by_passing
            else:
                winnings = by_playing
        self.winnings[state] = winnings

    def _best_plan(self, state: Hashable) -> tuple[Hashable, np.ndarray]:
        best_plan = None
        best = np.zeros(self._seats)
        for plan, steps in self._game.plans(state).items():
            repeat = sum(step.chance for step in steps if step.state == state)
            if repeat >= 1 - TIE:
                continue  # This plan would never get anywhere.
            winnings = self.expected(step for step in steps if step.state != state)
            if repeat:
                # A state can only repeat where memory is limited, which is solved for two seats. The other player then
                # follows this same plan, and so on in turn: a geometric series.
                winnings = (winnings + repeat * self._for_the_previous_player(winnings)) / (1 - repeat**2)
            if best_plan is None or self._is_better(winnings, than=best):
                best_plan = plan
                best = winnings
        return best_plan, best

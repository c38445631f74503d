"""Playing to win: the two-player game in which only the result counts, and not the size of the lead."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame.memory import PERFECT
from memgame.optimal.two_players.duel import duel
from memgame.optimal.two_players.moves import TIE, Move
from memgame.optimal.two_players.outcomes import (
    Options,
    Outcome,
    ScoredGame,
    Turn,
    checked_pairs,
    every_lead,
    shares_of,
)
from memgame.optimal.two_players.player import DuelPlayer, Policy


@dataclass(frozen=True, eq=False)
class Winning:
    """The solved game of playing to win, as `play_to_win` returns it.

    Attributes:
        outcome: the result when both players play to win.
        player: the policy, for the card table.
        departures: a row for each state (`pairs`, `known` and the mover's `lead`) in which the move that is best
            `for_pairs` is not the best `to_win`. Its `cost` is the share of a win that it gives up.

    >>> list(play_to_win(6).departures.columns)
    ['pairs', 'known', 'lead', 'for_pairs', 'to_win', 'cost']
    """

    outcome: Outcome
    player: DuelPlayer
    departures: pd.DataFrame


class _Departure(NamedTuple):
    pairs: int
    known: int
    lead: int
    for_pairs: str
    to_win: str
    cost: float


class _BestChance:
    """Chooses the move with the best chance of winning, and keeps a record of its choices."""

    def __init__(self, pairs: int, passing: str) -> None:
        self._pairs = pairs
        self._leads = every_lead(pairs)
        self._for_pairs = duel(pairs, passing=passing).player
        self.policy = Policy(pairs, widest_lead=pairs)
        self.departures: list[_Departure] = []

    def choose(self, turn: Turn, options: Options) -> np.ndarray:
        usual = self._for_pairs.move_at(turn.pairs, turn.known)
        moves = [usual, *options]  # A tie goes to the first, and so to the move that is best for pairs.
        shares = np.array([shares_of(options[move]) for move in moves])
        best_share = shares.max(axis=0)
        first_of_the_best = np.argmax(shares >= best_share - TIE, axis=0)
        chosen = np.array(moves)[first_of_the_best]

        self.policy.set_for_each_lead(turn.pairs, turn.known, turn.passes, chosen)
        if turn.seat == 0 and turn.passes == 0:  # Both seats choose alike, so one of them is enough.
            self._note_departures(turn, usual, chosen, costs=best_share - shares[0])
        return chosen

    def _note_departures(self, turn: Turn, usual: Move, chosen: np.ndarray, costs: np.ndarray) -> None:
        taken = self._pairs - turn.pairs
        can_occur = (abs(self._leads) <= taken) & (self._leads % 2 == taken % 2)
        for row in np.flatnonzero(can_occur & (chosen != usual)):
            to_win = Move(chosen[row])
            departure = _Departure(turn.pairs, turn.known, self._leads[row], usual.name, to_win.name, costs[row])
            self.departures.append(departure)


def play_to_win(pairs: int, passing: str = "known") -> Winning:
    """Solve the game in which only the result counts, a draw being half a win. Known pairs are taken at once.

    Args:
        pairs: the number of pairs, up to 100.
        passing: "known" if a pass needs two known cards, "always" or "never".

    Returns:
        The policy, its outcome against itself, and the states in which it departs from playing for pairs.

    >>> round(play_to_win(2).outcome.win, 4)
    0.3333
    """
    pairs = checked_pairs(pairs)
    best = _BestChance(pairs, passing)
    outcome = ScoredGame(pairs, passing, best.choose).outcome()
    player = DuelPlayer(PERFECT, best.policy, passing, "plays to win")
    return Winning(outcome, player, pd.DataFrame(best.departures, columns=_Departure._fields))

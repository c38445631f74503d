"""The two-player game with the score in the state: playing to win, and the exact result of any two policies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.cards import PaperPlayer, Player
from memgame.cards.rules import PASSING
from memgame.memory import PERFECT
from memgame.optimal.two_players.duel import TIE, duel
from memgame.optimal.two_players.moves import PREFERENCE, Move, possible, results
from memgame.optimal.two_players.player import DuelPlayer

MAX_PAIRS = 100


class Outcome(NamedTuple):
    """For the first player: the chances of a win, a draw and a loss; the mean lead; the chance that cards are left."""

    win: float
    draw: float
    loss: float
    lead: float
    stalled: float

    @property
    def share(self) -> float:
        """The chance of winning, a draw counting as half."""
        return self.win + self.draw / 2


# Given the seat, the pairs, the known cards, whether the other has passed, and each move's outcomes: the moves made.
Chooser = Callable[[int, int, int, int, dict[Move, np.ndarray]], Any]


def _turned(outcomes: np.ndarray) -> np.ndarray:
    """Outcomes with a row for each lead, as the other player sees them."""
    return outcomes[::-1, [2, 1, 0, 3, 4]] * [1, 1, 1, -1, 1]


def _solve(pairs: int, passing: str, choose: Chooser) -> Outcome:
    lead = np.arange(-pairs, pairs + 1)
    ended = np.column_stack([lead > 0, lead == 0, lead < 0, lead, 0 * lead]).astype(float)
    ahead = {(seat, 0, 0): ended for seat in (0, 1)}

    def play(seat: int, left: int, known: int, move: Move) -> np.ndarray:
        total = np.zeros_like(ended)
        for ways, result in results(move, left, known):
            if ways:
                after = ahead[seat ^ (not result.keeps_turn), left - result.pairs, known + result.more_known]
                after = after[np.minimum(lead + result.pairs, pairs) + pairs]
                total += (
                    (after if result.keeps_turn else _turned(after)) * ways / math.perm(2 * left - known, result.shown)
                )
        return total

    def made(seat: int, left: int, known: int, passed: int, options: dict[Move, np.ndarray]) -> np.ndarray:
        moves = np.broadcast_to(choose(seat, left, known, passed, options), lead.shape)
        return np.select([moves[:, None] == move for move in options], list(options.values()))

    for left in range(1, pairs + 1):
        for known in range(left, -1, -1):
            moves = [move for move in PREFERENCE if possible(move, left, known, passing)]
            options = [{move: play(seat, left, known, move) for move in moves} for seat in (0, 1)]
            if Move.PASS in moves:
                stall = {Move.PASS: ended + np.array([0, 0, 0, 0, 1])}
                replies = [made(seat, left, known, 1, options[seat] | stall) for seat in (0, 1)]
                options = [options[seat] | {Move.PASS: _turned(replies[1 - seat])} for seat in (0, 1)]
            for seat in (0, 1):
                ahead[seat, left, known] = made(seat, left, known, 0, options[seat])
    return Outcome(*ahead[0, pairs, 0][pairs].tolist())


@dataclass(frozen=True, eq=False)
class Winning:
    """The solved game of playing to win; see `play_to_win`.

    Attributes:
        outcome: when both players play to win.
        player: the policy, for the card table.
        departures: each state, by pairs, known cards and the mover's lead, in which the move that is best for pairs is
            not best for winning: both moves, and the share of a win that the first gives up.
    """

    outcome: Outcome
    player: DuelPlayer
    departures: pd.DataFrame


def play_to_win(pairs: int, passing: str = "known") -> Winning:
    """Solve the game in which only the result counts, a draw being half a win. Known pairs are taken at once.

    >>> round(play_to_win(2).outcome.win, 4)
    0.3333
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="with the score in the state")
    for_pairs, leads = duel(pairs, 0, passing).player, np.arange(-pairs, pairs + 1)
    policy, departures = np.zeros((pairs + 1, pairs + 1, len(leads), 2), np.int8), []

    def best(seat: int, left: int, known: int, passed: int, options: dict[Move, np.ndarray]) -> np.ndarray:
        usual = Move(for_pairs.move_at(left, known, 0, passed))
        moves = [usual, *options]
        shares = np.array([options[move] @ [1, 0.5, 0, 0, 0] for move in moves])
        chosen = np.array(moves)[np.argmax(shares >= shares.max(axis=0) - TIE, axis=0)]
        policy[left, known, :, passed] = chosen
        if seat == passed == 0:
            reachable = (abs(leads) <= pairs - left) & ((leads + pairs - left) % 2 == 0)
            for place in np.flatnonzero(reachable & (chosen != usual)):
                cost = shares[:, place].max() - shares[0, place]
                departures.append((left, known, leads[place], usual.name, Move(chosen[place]).name, cost))
        return chosen

    outcome = _solve(pairs, passing, best)
    columns = ["pairs", "known", "lead", "for_pairs", "to_win", "cost"]
    return Winning(
        outcome, DuelPlayer(PERFECT, policy, passing, "plays to win"), pd.DataFrame(departures, columns=columns)
    )


def head_to_head(pairs: int, first: Player, second: Player, passing: str = "known") -> Outcome:
    """The exact result between two players with perfect memory: solved ones, or the natural `PaperPlayer()`.

    >>> round(head_to_head(3, duel(3).player, duel(3).player).lead, 9)
    -0.2
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="with the score in the state")
    passing = _checks.one_of("passing", passing, PASSING)
    players: list[Any] = [first, second]
    for name, player in zip(("first", "second"), players, strict=True):
        if type(player) not in (PaperPlayer, DuelPlayer) or player.memory != PERFECT:
            raise TypeError(
                f"{name} must be PaperPlayer(), or from duel or play_to_win, with perfect memory, not {player!r}"
            )
        if isinstance(player, DuelPlayer):
            player.move_at(pairs, 0, 0, 0)
        if getattr(player, "passing", passing) != passing:
            raise ValueError(f"{name} was solved for passing={player.passing!r}, not {passing!r}")

    def follow(seat: int, left: int, known: int, passed: int, options: dict[Move, np.ndarray]) -> Any:
        if isinstance(players[seat], DuelPlayer):
            return players[seat].move_at(left, known, np.arange(-pairs, pairs + 1), passed)
        return Move.TWO_NEW if known < left else Move.ONE_NEW

    return _solve(pairs, passing, follow)

"""The exact chances of a win, a draw and a loss in the two-player game, for any two ways of choosing moves.

These chances depend on the score. So each state has an array of *outcomes*, as the mover sees them: a row for each
lead that the mover might have, from -pairs to pairs, and a column for each field of `Outcome`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from memgame import _checks
from memgame.cards import PaperPlayer, Player
from memgame.cards.rules import PASSING
from memgame.memory import PERFECT
from memgame.optimal.two_players.moves import PREFERENCE, Move, possible, results
from memgame.optimal.two_players.player import DuelPlayer

MAX_PAIRS = 100
_SEATS = (0, 1)


class Outcome(NamedTuple):
    """How a two-player game ends, for the player who moves first.

    Attributes:
        win: the chance of winning more pairs than the other.
        draw: the chance of winning as many.
        loss: the chance of winning fewer.
        lead: the expected lead in pairs.
        stalled: the chance that both pass, so that cards are left on the table.

    >>> Outcome(win=0.5, draw=0.25, loss=0.25, lead=0.5, stalled=0.0).share
    0.625
    """

    win: float
    draw: float
    loss: float
    lead: float
    stalled: float

    @property
    def share(self) -> float:
        """The chance of winning, a draw counting as half."""
        return self.win + self.draw / 2


_WIN, _DRAW, _LOSS, _LEAD, _STALLED = range(len(Outcome._fields))


class Turn(NamedTuple):
    """All that a player's move can depend on, apart from the score. `passes` is 1 if the other has just passed."""

    seat: int
    pairs: int
    known: int
    passes: int


Options = dict[Move, np.ndarray]
"""The outcomes of each possible move."""

Chooser = Callable[[Turn, Options], Move | np.ndarray]
"""Gives the move that is made: one for each lead, or one for all."""


def checked_pairs(pairs: int) -> int:
    return _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="with the score in the state")


def every_lead(pairs: int) -> np.ndarray:
    return np.arange(-pairs, pairs + 1)


def shares_of(outcomes: np.ndarray) -> np.ndarray:
    """For each lead, the chance of winning, a draw counting as half."""
    return outcomes[:, _WIN] + outcomes[:, _DRAW] / 2


def _for_the_other(outcomes: np.ndarray) -> np.ndarray:
    """The same outcomes from across the table, where every lead is negated and a win is a loss."""
    turned = outcomes[::-1, [_LOSS, _DRAW, _WIN, _LEAD, _STALLED]]
    turned[:, _LEAD] *= -1
    return turned


class ScoredGame:
    """The game with the score in the state, in which `choose` makes the moves of both seats."""

    def __init__(self, pairs: int, passing: str, choose: Chooser) -> None:
        self._pairs = pairs
        self._passing = passing
        self._choose = choose
        self._leads = every_lead(pairs)
        # By the mover's seat, the pairs left and the known cards.
        self._outcomes = {(seat, 0, 0): self._game_over(stalled=False) for seat in _SEATS}

    def outcome(self) -> Outcome:
        """Work backward from the end of the game to the deal. A move leads to fewer pairs, or to more known cards."""
        for pairs in range(1, self._pairs + 1):
            for known in range(pairs, -1, -1):
                self._solve(pairs, known)
        from_the_deal = self._outcomes[0, self._pairs, 0]
        (level_score,) = from_the_deal[self._leads == 0]
        return Outcome(*level_score.tolist())

    def _solve(self, pairs: int, known: int) -> None:
        moves = [move for move in PREFERENCE if possible(move, pairs, known, self._passing)]
        options = [{move: self._after(move, seat, pairs, known) for move in moves} for seat in _SEATS]
        if Move.PASS in moves:
            # A pass hands the same state to the other player, for whom a pass then ends the game.
            second_pass = {Move.PASS: self._game_over(stalled=True)}
            replies = [self._chosen(Turn(seat, pairs, known, passes=1), options[seat] | second_pass) for seat in _SEATS]
            for seat in _SEATS:
                options[seat][Move.PASS] = _for_the_other(replies[1 - seat])
        for seat in _SEATS:
            self._outcomes[seat, pairs, known] = self._chosen(Turn(seat, pairs, known, passes=0), options[seat])

    def _game_over(self, stalled: bool) -> np.ndarray:
        outcomes = np.empty((len(self._leads), len(Outcome._fields)))
        outcomes[:, _WIN] = self._leads > 0
        outcomes[:, _DRAW] = self._leads == 0
        outcomes[:, _LOSS] = self._leads < 0
        outcomes[:, _LEAD] = self._leads
        outcomes[:, _STALLED] = stalled
        return outcomes

    def _after(self, move: Move, seat: int, pairs: int, known: int) -> np.ndarray:
        """The outcomes of a move: the mean over its results."""
        unseen = 2 * pairs - known
        mean = np.zeros((len(self._leads), len(Outcome._fields)))
        for ways, result in results(move, pairs, known):
            if ways == 0:
                continue
            next_seat = seat if result.keeps_turn else 1 - seat
            ahead = self._outcomes[next_seat, pairs - result.pairs, known + result.more_known]
            ahead = self._after_taking(result.pairs, ahead)
            if not result.keeps_turn:
                ahead = _for_the_other(ahead)
            mean += ahead * ways / math.perm(unseen, result.shown)
        return mean

    def _after_taking(self, pairs: int, outcomes: np.ndarray) -> np.ndarray:
        """The outcomes by the lead that their player had before taking some pairs."""
        rows = np.arange(pairs, pairs + len(outcomes))
        return outcomes[np.minimum(rows, len(outcomes) - 1)]  # No game reaches a lead beyond the last row.

    def _chosen(self, turn: Turn, options: Options) -> np.ndarray:
        """For each lead, the outcome of the move that is made."""
        moves = np.broadcast_to(self._choose(turn, options), self._leads.shape)
        is_made = [moves[:, np.newaxis] == move for move in options]
        return np.select(is_made, list(options.values()))


def head_to_head(pairs: int, first: Player, second: Player, passing: str = "known") -> Outcome:
    """The exact result between two players with perfect memory.

    Args:
        pairs: the number of pairs, up to 100.
        first: who moves first: a player from `duel` or `play_to_win`, or the natural `PaperPlayer()`.
        second: the other player, of the same kinds.
        passing: "known", "always" or "never". A solved player must have been solved for the same rule.

    Returns:
        The outcome for `first`.

    >>> import memgame as mg
    >>> round(head_to_head(3, mg.duel(3).player, mg.duel(3).player).lead, 9)
    -0.2
    """
    pairs = checked_pairs(pairs)
    passing = _checks.one_of("passing", passing, PASSING)
    _check_player("first", first, pairs, passing)
    _check_player("second", second, pairs, passing)
    leads = every_lead(pairs)

    def follow_policy(turn: Turn, options: Options) -> Move | np.ndarray:
        player = first if turn.seat == 0 else second
        if isinstance(player, DuelPlayer):
            return player._policy.at(turn.pairs, turn.known, leads, turn.passes)
        # The natural player shows as many new cards as can be shown.
        return Move.TWO_NEW if Move.TWO_NEW in options else Move.ONE_NEW

    return ScoredGame(pairs, passing, follow_policy).outcome()


def _check_player(name: str, player: Player, pairs: int, passing: str) -> None:
    # A subclass may choose otherwise, so it is not enough to be an instance.
    is_understood = type(player) in (PaperPlayer, DuelPlayer)
    if not is_understood or getattr(player, "memory", None) != PERFECT:
        raise TypeError(
            f"{name} must be PaperPlayer(), or from duel or play_to_win, with perfect memory, not {player!r}"
        )
    if isinstance(player, DuelPlayer):
        player._policy.check_covers(pairs)
        if player.passing != passing:
            raise ValueError(f"{name} was solved for passing={player.passing!r}, not {passing!r}")

"""The two-player game with perfect memory, each player after the largest expected lead."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._progress import progress_bar
from memgame.cards.rules import PASSING, Rules
from memgame.memory import PERFECT, Memory
from memgame.optimal.two_players.moves import PREFERENCE, Move, possible, results
from memgame.optimal.two_players.player import DuelPlayer

MAX_PAIRS = 20_000
MAX_PAIRS_FOR_FRACTIONS = 400
MAX_PAIRS_FOR_TABLE = 1000
_FRACTIONS_BY_DEFAULT = 200
TIE = 1e-12


class _Layer(NamedTuple):
    """The states with one number of unseen cards: each move's value, a row to a move in order of preference.

    In fractions, values are kept as whole numbers by multiplying by the factorial of the unseen cards.
    """

    known: np.ndarray
    values: np.ndarray
    allowed: np.ndarray
    best: np.ndarray


def _layers(pairs: int, passing: str, fractions: bool) -> Iterator[_Layer]:
    kind: Any = object if fractions else float
    earlier = [np.zeros(pairs + 5, kind)] * 2  # Indexed by known + 2, so that impossible results stay in range.
    for unseen in range(1, 2 * pairs + 1):
        known = np.arange(unseen % 2, min(unseen, 2 * pairs - unseen) + 1, 2)
        left = (unseen + known) // 2

        @functools.cache
        def worth(result: Any, unseen: int = unseen, known: np.ndarray = known) -> np.ndarray:
            ahead = earlier[-result.shown][known + 2 + result.more_known]
            if fractions:
                gain = ahead + result.pairs * math.factorial(max(unseen - result.shown, 0))
            else:
                gain = (ahead + result.pairs) / max(math.perm(unseen, result.shown), 1)
            return gain if result.keeps_turn else -gain

        # A pass is worth 0: if it is best for one player it is best for the other, and then the game is over.
        values = np.zeros((len(PREFERENCE), len(known)), kind)
        for row, move in zip(values, PREFERENCE, strict=True):
            for ways, result in results(move, left, known):
                row += ways * worth(result)
        allowed = np.array([possible(move, left, known, passing) for move in PREFERENCE])
        value = np.where(allowed, values, -math.inf).max(axis=0)
        yield _Layer(known, values, allowed, allowed & (values >= (value if fractions else value - TIE)))
        earlier[:] = earlier[-1], np.zeros(pairs + 5, kind)
        earlier[-1][known + 2] = value


@functools.lru_cache(maxsize=8)
def _all_layers(pairs: int, passing: str, fractions: bool) -> list[_Layer]:
    return list(_layers(pairs, passing, fractions))


@dataclass(frozen=True)
class Duel:
    """One solved state of the two-player game; see `duel`."""

    pairs: int
    known: int
    passing: str
    fractions: bool

    @property
    def value(self) -> Any:
        """The mover's expected lead in pairs, from here on."""
        return self.values[self.moves[0]]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every optimal move."""
        return _moves(self._layer.best[:, self.known // 2])

    @property
    def values(self) -> dict[Move, Any]:
        """What each possible move is worth, with best play after it. A pass counts as ending the game."""
        column, unseen = self.known // 2, 2 * self.pairs - self.known
        values = dict(zip(PREFERENCE, self._layer.values[:, column], strict=True))
        return {move: self._number(values[move], unseen) for move in _moves(self._layer.allowed[:, column])}

    @property
    def table(self) -> pd.DataFrame:
        """The value and the optimal moves of every state with up to this many pairs."""
        rows = [
            ((unseen + known) // 2, known, self._number(values[best][0], unseen), _moves(best))
            for unseen, layer in enumerate(self._solved, start=1)
            for known, values, best in zip(layer.known.tolist(), layer.values.T, layer.best.T, strict=True)
            if unseen + known <= 2 * self.pairs
        ]
        return (
            pd.DataFrame(rows, columns=["pairs", "known", "value", "moves"]).set_index(["pairs", "known"]).sort_index()
        )

    @property
    def rules(self) -> Rules:
        """The rules of the card table on which `player` plays."""
        return Rules(passing=self.passing)

    @property
    def player(self) -> DuelPlayer:
        """The optimal policy, for the card table with up to this many pairs."""
        return self.player_with(PERFECT)

    def player_with(self, memory: Memory) -> DuelPlayer:
        """The paper's player with this memory, who follows the optimal policy whenever it holds."""
        policy = np.zeros((self.pairs + 1, self.pairs + 1, 1, 2), np.int8)
        for unseen, layer in enumerate(self._solved, start=1):
            inside = unseen + layer.known <= 2 * self.pairs
            known, moves = layer.known[inside], np.array(PREFERENCE)[layer.best.argmax(axis=0)[inside]]
            policy[(unseen + known) // 2, known] = moves[:, None, None]
        return DuelPlayer(memory, policy, self.passing, "plays for pairs")

    def plot(self, ax: Any = None) -> Any:
        """Draw what each possible move is worth. Returns the axes."""
        ax, values = _display.axes(ax), self.values
        colours = ["C0" if move in self.moves else "#BBBBBB" for move in values]
        ax.barh([move.name for move in values], [float(value) for value in values.values()], color=colours)
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set(xlabel="the mover's expected lead (pairs)", ylim=(len(values) - 0.5, -0.5))
        return ax

    def _repr_html_(self) -> str:
        return _display.facts_html(repr(self)[1:-1], {move.name: value for move, value in self.values.items()})

    def _number(self, value: Any, unseen: int) -> Any:
        return Fraction(value, math.factorial(unseen)) if self.fractions else float(value)

    @property
    def _solved(self) -> list[_Layer]:
        _checks.whole("pairs", self.pairs, 1, MAX_PAIRS_FOR_TABLE, purpose="for the whole table or a player")
        return _all_layers(50 * math.ceil(self.pairs / 50), self.passing, self.fractions)

    @functools.cached_property
    def _layer(self) -> _Layer:
        unseen = 2 * self.pairs - self.known
        if self.pairs <= MAX_PAIRS_FOR_FRACTIONS:
            return self._solved[unseen - 1]
        layers = _layers(self.pairs, self.passing, self.fractions)
        with progress_bar(unseen, "Solving") as bar:
            for _ in range(unseen):
                layer = next(layers)
                bar.update()
        return layer

    def __repr__(self) -> str:
        state = f"{self.pairs} pairs, {self.known} known, passing={self.passing!r}"
        return f"<Duel at {state}: lead {float(self.value):+.6g} by {' or '.join(move.name for move in self.moves)}>"


def _moves(chosen: np.ndarray) -> tuple[Move, ...]:
    return tuple(sorted(move for move, flag in zip(PREFERENCE, chosen, strict=True) if flag))


def duel(pairs: int, known: int = 0, passing: str = "known", *, fractions: bool | None = None) -> Duel:
    """Solve the two-player game from a state with `pairs` pairs left, `known` of them with one card seen.

    A match gives another turn. Two passes in a row end the game, and the cards left count for nobody.

    Args:
        passing: "known" if a pass needs two known cards, "always" or "never".
        fractions: whether values are `Fraction`s or floats. By default they are fractions up to 200 pairs.

    >>> best = duel(6, known=1)
    >>> best.value, best.moves
    (Fraction(2, 1155), (Move.ONE_NEW,))
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for a duel")
    fractions = pairs <= _FRACTIONS_BY_DEFAULT if fractions is None else _checks.flag("fractions", fractions)
    if fractions:
        _checks.whole("pairs", pairs, 1, MAX_PAIRS_FOR_FRACTIONS, purpose="for fractions")
    known = _checks.whole("known", known, 0, pairs, purpose="(one card of each pair)")
    return Duel(pairs, known, _checks.one_of("passing", passing, PASSING), fractions)

"""The two-player game with perfect memory, each player after the largest expected lead."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._progress import progress_bar
from memgame.cards.rules import PASSING, Rules
from memgame.memory import PERFECT, Memory
from memgame.optimal.two_players.moves import PREFERENCE, Move
from memgame.optimal.two_players.player import DuelPlayer, Policy
from memgame.optimal.two_players.recurrence import Layer, layers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PAIRS = 20_000
MAX_PAIRS_FOR_FRACTIONS = 400
MAX_PAIRS_FOR_EVERY_STATE = 1000
_MAX_PAIRS_FOR_FRACTIONS_BY_DEFAULT = 200
_PAIRS_A_STEP = 50  # A deck is solved up to the next multiple of this, so that similar decks share the work.


@dataclass(frozen=True)
class Duel:
    """One solved state of the two-player game, as `duel` returns it.

    Attributes:
        pairs: the pairs left.
        known: how many of them have one card seen.
        passing: when a player may pass: "known", "always" or "never".
        fractions: whether values are fractions rather than floats.

    >>> duel(4, known=3)
    <Duel at 4 pairs, 3 known, passing='known': lead +0 by PASS or TWO_NEW>
    """

    pairs: int
    known: int
    passing: str
    fractions: bool

    @property
    def value(self) -> float | Fraction:
        """The mover's expected lead in pairs, from here on."""
        return self.values[self.moves[0]]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every optimal move."""
        layer = self._layer
        return _flagged_moves(layer.best[:, layer.column_of(self.known)])

    @property
    def values(self) -> dict[Move, float | Fraction]:
        """What each possible move is worth, with best play after it. A pass counts as ending the game."""
        layer = self._layer
        column = layer.column_of(self.known)
        values = dict(zip(PREFERENCE, layer.values[:, column], strict=True))
        return {move: layer.number(values[move]) for move in _flagged_moves(layer.allowed[:, column])}

    @property
    def table(self) -> pd.DataFrame:
        """The value and the optimal moves of every state with up to this many pairs."""
        rows = []
        for layer in self._layers:
            states = zip(layer.pairs.tolist(), layer.known.tolist(), layer.values.T, layer.best.T, strict=True)
            for pairs, known, values, best in states:
                if pairs <= self.pairs:
                    rows.append((pairs, known, layer.number(values[best][0]), _flagged_moves(best)))
        frame = pd.DataFrame(rows, columns=["pairs", "known", "value", "moves"])
        return frame.set_index(["pairs", "known"]).sort_index()

    @property
    def rules(self) -> Rules:
        """The rules of the card table on which `player` plays."""
        return Rules(passing=self.passing)

    @property
    def player(self) -> DuelPlayer:
        """The optimal policy, for the card table with up to this many pairs."""
        return self.player_with(PERFECT)

    def player_with(self, memory: Memory) -> DuelPlayer:
        """The paper's player, who follows the optimal policy whenever memory holds.

        Args:
            memory: the chances that it holds. A player with lapses needs a rule that allows passing.

        Returns:
            A player for the card table, with up to this many pairs.

        >>> duel(6).player_with(Memory(m3=0.5)).memory.m3
        0.5
        """
        policy = Policy(self.pairs, widest_lead=0)
        for layer in self._layers:
            preferred = np.array(PREFERENCE)[layer.best.argmax(axis=0)]
            needed = layer.pairs <= self.pairs
            policy.set_whatever_the_score(layer.pairs[needed], layer.known[needed], preferred[needed])
        return DuelPlayer(memory, policy, self.passing, "plays for pairs")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw what each possible move is worth, with the optimal ones in colour.

        Args:
            ax: the axes to draw on; by default, those of a new figure.

        Returns:
            The axes.

        >>> import matplotlib.pyplot as plt
        >>> ax = duel(6, known=2).plot()
        >>> plt.close(ax.figure)
        """
        ax = _display.axes(ax)
        values = self.values
        colours = ["C0" if move in self.moves else "#BBBBBB" for move in values]
        ax.barh([move.name for move in values], [float(value) for value in values.values()], color=colours)
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set(xlabel="the mover's expected lead (pairs)", ylim=(len(values) - 0.5, -0.5))
        return ax

    @property
    def _layers(self) -> list[Layer]:
        _checks.whole("pairs", self.pairs, 1, MAX_PAIRS_FOR_EVERY_STATE, purpose="for the whole table or a player")
        most_pairs = _PAIRS_A_STEP * math.ceil(self.pairs / _PAIRS_A_STEP)
        return _kept_layers(most_pairs, self.passing, self.fractions)

    @functools.cached_property
    def _layer(self) -> Layer:
        """The layer that holds this state. On a large deck, those before it are not kept."""
        unseen = 2 * self.pairs - self.known
        if self.pairs <= MAX_PAIRS_FOR_FRACTIONS:
            return self._layers[unseen - 1]
        in_turn = layers(self.pairs, self.passing, self.fractions)
        with progress_bar(unseen, "Solving") as bar:
            for _ in range(unseen):
                layer = next(in_turn)
                bar.update()
        return layer

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        return _display.facts_html(self._title(), {move.name: value for move, value in self.values.items()})

    def _title(self) -> str:
        state = f"{self.pairs} pairs, {self.known} known, passing={self.passing!r}"
        moves = " or ".join(move.name for move in self.moves)
        return f"Duel at {state}: lead {float(self.value):+.6g} by {moves}"


@functools.lru_cache(maxsize=8)
def _kept_layers(most_pairs: int, passing: str, fractions: bool) -> list[Layer]:
    return list(layers(most_pairs, passing, fractions))


def _flagged_moves(flags: np.ndarray) -> tuple[Move, ...]:
    return tuple(sorted(itertools.compress(PREFERENCE, flags)))


def duel(pairs: int, known: int = 0, passing: str = "known", *, fractions: bool | None = None) -> Duel:
    """Solve the game of two players with perfect memory, who each want the largest expected lead in pairs.

    A match gives another turn. Two passes in a row end the game, and the cards left count for nobody.

    Args:
        pairs: the pairs left, up to 20,000.
        known: how many of them have one card seen.
        passing: "known" if a pass needs two known cards, "always" or "never".
        fractions: whether values are fractions or floats. By default they are fractions up to 200 pairs.

    Returns:
        The solved state: its `value`, its optimal `moves`, and a `player` for the card table.

    >>> best = duel(6, known=1)
    >>> best.value, best.moves
    (Fraction(2, 1155), (Move.ONE_NEW,))
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for a duel")
    if fractions is None:
        fractions = pairs <= _MAX_PAIRS_FOR_FRACTIONS_BY_DEFAULT
    fractions = _checks.flag("fractions", fractions)
    if fractions:
        _checks.whole("pairs", pairs, 1, MAX_PAIRS_FOR_FRACTIONS, purpose="for fractions")
    known = _checks.whole("known", known, 0, pairs, purpose="(one card of each pair)")
    passing = _checks.one_of("passing", passing, PASSING)
    return Duel(pairs, known, passing, fractions)

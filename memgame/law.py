"""What every exact law of a game's length offers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd

from memgame import _checks, _display

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TAIL = 1e-13
"""A distribution with no longest game is listed until less than this chance is left."""


class Law(ABC):
    """The exact distribution of the number of moves in a game. Each part is computed when first used."""

    @property
    @abstractmethod
    def mean(self) -> float | Fraction:
        """The expected number of moves."""

    @property
    @abstractmethod
    def variance(self) -> float | Fraction:
        """The variance of the number of moves."""

    @property
    @abstractmethod
    def pmf(self) -> pd.Series:
        """The chance of each length, indexed by number of moves."""

    @property
    def std(self) -> float:
        """The standard deviation of the number of moves."""
        return math.sqrt(self.variance)

    @property
    def cdf(self) -> pd.Series:
        """The chance of finishing within each number of moves."""
        return self._cdf.copy()

    @cached_property
    def _cdf(self) -> pd.Series:
        return self.pmf.astype(float).cumsum().clip(upper=1.0)

    @property
    def _bounded(self) -> bool:
        """Whether the pmf reaches the longest possible game."""
        return True

    @overload
    def quantile(self, q: float | Fraction) -> int: ...

    @overload
    def quantile(self, q: Sequence[float] | np.ndarray) -> pd.Series: ...

    def quantile(self, q: Any) -> int | pd.Series:
        """The fewest moves within which a share of the games end.

        Args:
            q: the share, from 0 to 1, or a list of shares.

        Returns:
            A number of moves; for a list, a Series of them indexed by share.

        >>> import memgame as mg
        >>> mg.exact(8).quantile(0.5), mg.exact(8).quantile([0.01, 0.99]).tolist()
        (12, [11, 14])
        """
        if np.ndim(q):
            return pd.Series([self.quantile(share) for share in q], index=pd.Index(q, name="q"), name="moves")
        share = _checks.chance("q", q)
        if share > 1 - 10 * TAIL and not self._bounded:
            raise ValueError(f"q must be at most 1 - {10 * TAIL:g}: this player has no longest game")
        # The slack keeps a share that is met exactly from being missed by rounding.
        enough = self._cdf.index[self._cdf >= share * (1 - TAIL)]
        if share == 1 or enough.empty:
            return int(self._cdf.index[-1])
        return int(enough[0])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the chance of each length.

        Args:
            ax: where to draw; by default in a new figure.

        Returns:
            The axes.

        >>> import memgame as mg
        >>> mg.exact(8).plot().get_ylabel()
        'chance of each length'
        """
        return _display.plot_lengths(ax, self.pmf.astype(float), None)

    def _repr_html_(self) -> str:
        return _display.facts_html(f"Moves: {self!r}", {"mean": self.mean, "standard deviation": self.std})

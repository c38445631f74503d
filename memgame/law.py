"""What every exact law of a game's length offers."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks, _display

TAIL = 1e-13
"""A distribution with no longest game is listed until less than this chance is left."""


class Law(ABC):
    """The exact distribution of the number of moves in a game. Each part is computed when first used."""

    @property
    @abstractmethod
    def mean(self) -> Any:
        """The expected number of moves."""

    @property
    @abstractmethod
    def variance(self) -> Any:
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

    def quantile(self, q: Any) -> Any:
        """The fewest moves within which a share `q` of games end. A list of shares gives a Series."""
        if np.ndim(q):
            return pd.Series([self.quantile(share) for share in q], index=pd.Index(q, name="q"), name="moves")
        share = _checks.chance("q", q)
        if share > 1 - 10 * TAIL and not self._bounded:
            raise ValueError(f"q must be at most 1 - {10 * TAIL:g}: this player has no longest game")
        # The slack keeps a share that is met exactly from being missed by rounding.
        place = len(self._cdf) if share == 1 else int(self._cdf.searchsorted(share * (1 - TAIL)))
        return int(self._cdf.index[min(place, len(self._cdf) - 1)])

    def plot(self, ax: Any = None) -> Any:
        """Draw the chance of each length. Returns the axes."""
        return _display.plot_lengths(ax, self.pmf.astype(float), None)

    def _repr_html_(self) -> str:
        return _display.facts_html(f"Moves: {self!r}", {"mean": self.mean, "standard deviation": self.std})

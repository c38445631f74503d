"""Tests and intervals in which a player or a game, and not a flip, is the unit of evidence."""

from typing import Any

import numpy as np
import pandas as pd

ROUNDING_NOISE = 1e-9


def margin_95(error: Any, units: int) -> Any:
    """Half the width of Student's interval, for a standard error that rests on so many independent units."""
    from scipy import stats

    return stats.t.ppf(0.975, units - 1) * error


def numbered(players: pd.Series) -> np.ndarray:
    return pd.factorize(players, use_na_sentinel=False)[0]

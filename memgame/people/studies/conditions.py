"""Whether conditions differ."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._uncertainty import standard_error
from memgame.memory import CHANCES, READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import Fitted
from memgame.people.logs.reading import Source
from memgame.people.studies.units import ROUNDING_NOISE, margin_95, numbered

_MOST_BLOCKS = 100  # With more players than this, the jackknife leaves out several at a time.
_FEWEST_PLAYERS = 3


def compare_conditions(
    log: Source, by: str = "condition", conditions: Sequence[Any] | None = None, *, lapse: str = "guess"
) -> pd.DataFrame:
    """The change in m1 to m4 from one condition to another, with players as the unit of evidence.

    The error comes from the jackknife: both conditions are refitted without each player in turn. That is right whether
    players did both conditions or one.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads. Each condition needs 3 players or more.
        by: the column that names the conditions.
        conditions: the two to compare, in order. They may be left out if there are only two.
        lapse: the reading of a lapse, as in `Memory`.

    Returns:
        A row for each of m1 to m4: its estimate in each condition, the `change`, a 95% interval for that from `low` to
        `high`, and the two-sided `p_value`. The last three are NaN where the players show no spread.

    Examples:
        >>> import pandas as pd
        >>> from memgame import Memory, cards, people
        >>> def games(m3, condition):
        ...     played = cards.play_many(6, cards.PaperPlayer(Memory(m3=m3)), 8, seed=1)
        ...     return people.log_of(played, condition=condition)
        >>> log = pd.concat([games(0.9, "quiet"), games(0.4, "noisy")])
        >>> compare_conditions(log.assign(player=log.game)).loc[["m3"]].round(2)
            quiet  noisy  change   low  high  p_value
        m3   0.88   0.45   -0.43 -0.66  -0.2      0.0
    """
    from scipy import stats

    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    groups = _two_conditions(rows_by(log, [column_named(log, by, "by")]), conditions)
    block = numbered(log[column_named(log, "player", "log")]) % _MOST_BLOCKS
    blocks_in_each = [np.unique(block[rows]) for rows in groups.values()]
    fewest = min(map(len, blocks_in_each))
    if fewest < _FEWEST_PLAYERS:
        raise ValueError(
            f"log: a test across people needs at least {_FEWEST_PLAYERS} players in each condition, not {fewest}"
        )
    blocks = np.union1d(*blocks_in_each)
    for rows in groups.values():
        speed.expect("lapses", fits=len(blocks), flips=len(blocks) * len(rows))

    def change_without(left_out: int) -> np.ndarray:
        kept = [flips.part(rows[block[rows] != left_out]) for rows in groups.values()]
        before, after = (Fitted(part, "lapses", lapse).best.memories for part in kept)
        return np.subtract(after, before)

    estimates = {name: _estimated_memories(flips.part(rows), lapse) for name, rows in groups.items()}
    before, after = estimates.values()
    change = after - before
    error = _jackknife_errors(np.array([change_without(left_out) for left_out in blocks]))
    error[error < ROUNDING_NOISE] = math.nan  # Estimates that are stuck at 0 or 1 show no spread.
    margin = margin_95(error, units=len(blocks))
    p_value = 2 * stats.t.sf(abs(change / error), len(blocks) - 1)
    test = {"change": change, "low": change - margin, "high": change + margin, "p_value": p_value}
    return pd.DataFrame(estimates | test, index=list(CHANCES))


def _two_conditions(groups: dict[Any, np.ndarray], conditions: Sequence[Any] | None) -> dict[Any, np.ndarray]:
    names = list(groups) if conditions is None else _checks.several("conditions", conditions)
    chosen = {name: groups[name] for name in names if name in groups}
    if len(names) != 2 or len(chosen) != 2:
        raise ValueError(f"conditions must name two of {', '.join(map(repr, list(groups)[:20]))}, not {conditions!r}")
    return chosen


def _estimated_memories(flips: Flips, lapse: str) -> np.ndarray:
    return np.array([estimate.value for estimate in Fitted(flips, "lapses", lapse).estimates().values()])


def _jackknife_errors(refits: np.ndarray) -> np.ndarray:
    """The standard error of each column's statistic, from a row for each block that was left out.

    Leaving out one of n values moves their mean by 1 / (n − 1) of that value's deviation, so the spread is scaled up.
    """
    return (len(refits) - 1) * np.array([standard_error(column) for column in refits.T])

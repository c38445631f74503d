"""Questions that a study asks: which model predicts best, whether conditions differ, and how many games it takes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES, READINGS, Memory, checked_memory
from memgame.people.fitting.choices import prepared
from memgame.people.fitting.estimate import MODELS, column_named, fit, rows_by
from memgame.people.fitting.models import Fitted
from memgame.people.logs.reading import Source, log_of

_MAX_BLOCKS = 100


def _t_quantile(people: int) -> float:
    from scipy import stats

    return float(stats.t.ppf(0.975, people - 1))


def compare_models(log: Source, by: str | None = None, *, folds: int = 10, lapse: str = "guess") -> pd.DataFrame:
    """How well each model predicts the flips of players whom it was not fitted to.

    Players are dealt into `folds` groups, and each group is predicted from the others, within each value of `by`. A log
    of one player is split by game instead. `held_out` is the log-likelihood for each flip, so higher is better; `gain`
    is its excess over the lapses model, with a 95% interval for which players are the unit.
    """
    folds, lapse = _checks.whole("folds", folds, 2), _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    several = "player" in log and log.player.nunique() > 1
    unit = pd.factorize(log.player, use_na_sentinel=False)[0] if several else np.cumsum(flips.place == 0) - 1
    groups = rows_by(log, [] if by is None else [column_named(log, by, "by")])
    scores = np.zeros((len(MODELS), unit.max() + 1, 2))
    with progress_bar(len(log) * len(MODELS), "Fitting") as bar:
        for name, rows in groups.items():
            members = np.unique(unit[rows])
            if len(members) < 2:
                raise ValueError(f"log: holding out needs at least two {'players' if several else 'games'} in {name!r}")
            for held in (members[fold::folds] for fold in range(min(folds, len(members)))):
                for number, model in enumerate(MODELS):
                    fitted = Fitted(flips.part(rows[~np.isin(unit[rows], held)]), model, lapse)
                    for member in held:
                        scores[number, member] += fitted.score(flips.part(rows[unit[rows] == member]))
                    bar.update(np.isin(unit[rows], held).sum())
    totals, counts, units = scores[:, :, 0], scores[0, :, 1], scores.shape[1]
    gains = totals - totals[0]
    gain = gains.sum(axis=1) / counts.sum()
    margin = _t_quantile(units) * (gains - np.outer(gain, counts)).std(axis=1, ddof=1) * math.sqrt(units) / counts.sum()
    columns = {"held_out": totals.sum(axis=1) / counts.sum(), "gain": gain, "low": gain - margin, "high": gain + margin}
    columns["better_for"] = (gains > 1e-9).mean(axis=1)
    return pd.DataFrame(columns, index=pd.Index(MODELS, name="model"))


def compare_conditions(
    log: Source, by: str = "condition", conditions: Sequence[Any] | None = None, *, lapse: str = "guess"
) -> pd.DataFrame:
    """The change in m1 to m4 from one condition to another, with players as the unit of evidence.

    The error comes from the jackknife: both conditions are refitted without each player in turn. That is right whether
    players did both conditions or one. `conditions` names the two, and may be left out if there are only two.
    """
    from scipy import stats

    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    groups = rows_by(log, [column_named(log, by, "by")])
    names = list(groups) if conditions is None else _checks.several("conditions", conditions)
    if len(set(names)) != 2 or len(names) != 2 or not set(names) <= groups.keys():
        raise ValueError(f"conditions must name two of {', '.join(map(repr, list(groups)[:20]))}, not {conditions!r}")
    block = pd.factorize(log[column_named(log, "player", "log")], use_na_sentinel=False)[0] % _MAX_BLOCKS
    if (fewest := min(len(np.unique(block[groups[name]])) for name in names)) < 3:
        raise ValueError(f"log: a test across people needs at least 3 players in each condition, not {fewest}")
    blocks = np.unique(np.concatenate([block[groups[name]] for name in names]))

    def fitted(name: Any, without: int) -> Fitted:
        return Fitted(flips.part(groups[name][block[groups[name]] != without]), "lapses", lapse)

    first, second = (np.array([fitted(name, -1).estimates()[m] for m in CHANCES]) for name in names)
    changes = np.diff([[fitted(name, left).best.chances for name in names] for left in blocks], axis=1)[:, 0]
    error = changes.std(axis=0) * math.sqrt(len(blocks) - 1)
    error = np.where(
        np.isnan(second - first) | (error < 1e-9), np.nan, error
    )  # Estimates stuck at 0 or 1 show no spread.
    change, margin = second - first, _t_quantile(len(blocks)) * error
    columns = {names[0]: first, names[1]: second, "change": change, "low": change - margin, "high": change + margin}
    return pd.DataFrame(columns, index=list(CHANCES)).assign(
        p_value=2 * stats.t.sf(abs(change / error), len(blocks) - 1)
    )


def games_needed(memory: Memory, pairs: int, margin: float = 0.1, seed: int | None = None) -> pd.Series:
    """About how many games give each of m1 to m4 a 95% interval of ± `margin`, for a player with this memory.

    It fits 300 simulated games, and scales their intervals by the square root of the number of games. That is rough for
    a memory near 0 or 1. NaN means that play says nothing about that memory.
    """
    memory, margin, games = checked_memory(memory), _checks.chance("margin", margin), 300
    if margin == 0:
        raise ValueError("margin must be above 0")
    played = play_many(_checks.whole("pairs", pairs, 2, 64), PaperPlayer(memory), games, seed)
    row = fit(log_of(played), lapse=memory.lapse).iloc[0]
    widths = pd.Series({name: row[f"{name}_high"] - row[f"{name}_low"] for name in CHANCES}, name="games")
    return np.ceil(games * (widths / 2 / margin) ** 2)

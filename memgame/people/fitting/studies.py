"""Questions that a study asks: which model predicts best, whether conditions differ, and how many games it takes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame._uncertainty import grouped_standard_error, standard_error
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES, READINGS, Memory, checked_memory
from memgame.people.fitting import speed
from memgame.people.fitting.estimate import column_named, fit, rows_by
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, Fitted
from memgame.people.logs.reading import Source, log_of

_ROUNDING_NOISE = 1e-9
_MOST_BLOCKS = 100  # With more players than this, the jackknife leaves out several at a time.
_FEWEST_PLAYERS = 3
_PILOT_GAMES = 300


def _margin_95(error: Any, units: int) -> Any:
    """Half the width of Student's interval, for a standard error that rests on so many independent units."""
    from scipy import stats

    return stats.t.ppf(0.975, units - 1) * error


def _numbered(players: pd.Series) -> np.ndarray:
    return pd.factorize(players, use_na_sentinel=False)[0]


# Which model predicts best


def compare_models(log: Source, by: str | None = None, *, folds: int = 10, lapse: str = "guess") -> pd.DataFrame:
    """How well each model predicts the flips of players whom it was not fitted to.

    Players are dealt into folds, and each fold is predicted from the others. A log of one player is split by game.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        by: a column, such as the condition, within whose groups the models are fitted and tested.
        folds: the number of folds, if there are that many players.
        lapse: the reading of a lapse, as in `Memory`.

    Returns:
        A row to a model. `held_out` is the log-likelihood for each flip, so higher is better. `gain` is its excess over
        the lapses model, and `low` to `high` is a 95% interval for that, with players as the unit. `better_for` is the
        share of players whom the model predicts better than the lapses model does.

    Examples:
        >>> from memgame import cards, people
        >>> log = people.log_of(cards.play_many(6, people.CapacityPlayer(3), 6, seed=1))
        >>> compare_models(log, folds=2).gain.idxmax()
        'capacity'
    """
    folds = _checks.whole("folds", folds, 2)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    unit_name, unit = _units_of(log, flips)
    groups = rows_by(log, [] if by is None else [column_named(log, by, "by")])
    for name, rows in groups.items():
        members = len(np.unique(unit[rows]))
        if members < 2:
            raise ValueError(f"log: holding out needs at least two {unit_name} in {str(name)!r}")
        fits = min(folds, members)
        for model in MODELS:
            speed.expect(model, fits, flips=(fits - 1) * len(rows))

    counts = np.bincount(unit, weights=flips.counted)
    scores = {model: np.zeros(len(counts)) for model in MODELS}
    with progress_bar(len(log) * len(MODELS), "Fitting") as bar:
        for training, held_out in _folds_of(list(groups.values()), unit, folds):
            for model in MODELS:
                fitted = Fitted(flips.part(training), model, lapse)
                for member in np.unique(unit[held_out]):
                    scores[model][member] += fitted.score(flips.part(held_out[unit[held_out] == member]))
                bar.update(len(held_out))
    results = [_against_baseline(scores[model], scores["lapses"], counts) for model in MODELS]
    return pd.DataFrame(results, index=pd.Index(MODELS, name="model"))


def _units_of(log: pd.DataFrame, flips: Flips) -> tuple[str, np.ndarray]:
    """What is held out, and for each flip the number of its player or game."""
    if "player" in log and log.player.nunique() > 1:
        return "players", _numbered(log.player)
    return "games", np.cumsum(flips.place == 0) - 1


def _folds_of(groups: list[np.ndarray], unit: np.ndarray, folds: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows to fit and the rows to predict, for each fold of each group."""
    for rows in groups:
        members = np.unique(unit[rows])
        for fold in range(min(folds, len(members))):
            is_held_out = np.isin(unit[rows], members[fold::folds])
            yield rows[~is_held_out], rows[is_held_out]


def _against_baseline(scores: np.ndarray, baseline: np.ndarray, counts: np.ndarray) -> dict[str, float]:
    """Compare two models, from each unit's log-likelihoods and its number of flips."""
    gains = scores - baseline
    gain = gains.sum() / counts.sum()
    margin = _margin_95(grouped_standard_error(gains, counts), units=len(counts))
    return {
        "held_out": scores.sum() / counts.sum(),
        "gain": gain,
        "low": gain - margin,
        "high": gain + margin,
        "better_for": np.mean(gains > _ROUNDING_NOISE),
    }


# Whether conditions differ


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
    block = _numbered(log[column_named(log, "player", "log")]) % _MOST_BLOCKS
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
    error[error < _ROUNDING_NOISE] = math.nan  # Estimates that are stuck at 0 or 1 show no spread.
    margin = _margin_95(error, units=len(blocks))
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


# How many games it takes


def games_needed(memory: Memory, pairs: int, margin: float = 0.1, seed: int | None = None) -> pd.Series:
    """About how many games it takes to measure a player's memory to within a margin.

    It fits 300 simulated games, and scales their intervals by the square root of the number of games. That is rough for
    a memory near 0 or 1.

    Args:
        memory: a guess at the player's memory.
        pairs: the size of the deck, from 2 to 64.
        margin: half the width of the 95% interval that is wanted.
        seed: fixes the simulated games.

    Returns:
        The number of games for each of m1 to m4. NaN means that play says nothing about that memory.

    Examples:
        >>> from memgame import Memory
        >>> games_needed(Memory.uniform(0.7), pairs=6, margin=0.1, seed=1).to_dict()
        {'m1': 33.0, 'm2': 86.0, 'm3': 17.0, 'm4': 166.0}
    """
    memory = checked_memory(memory)
    margin = _checks.chance("margin", margin)
    if margin == 0:
        raise ValueError("margin must be above 0")
    games = play_many(_checks.whole("pairs", pairs, 2, 64), PaperPlayer(memory), _PILOT_GAMES, seed)
    pilot = fit(log_of(games), lapse=memory.lapse).iloc[0]
    widths = pd.Series({name: pilot[f"{name}_high"] - pilot[f"{name}_low"] for name in CHANCES}, name="games")
    return np.ceil(_PILOT_GAMES * (widths / 2 / margin) ** 2)

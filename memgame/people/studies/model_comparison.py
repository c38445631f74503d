"""Which model predicts best."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame._uncertainty import grouped_standard_error
from memgame.memory import READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, fitted
from memgame.people.logs.reading import Source
from memgame.people.studies.units import ROUNDING_NOISE, margin_95, numbered


def compare_models(
    log: Source, by: str | None = None, *, folds: int = 10, lapse: str = "guess", models: Sequence[str] = MODELS
) -> pd.DataFrame:
    """How well each model predicts the flips of players whom it was not fitted to.

    Players are dealt into folds, and each fold is predicted from the others. A log of one player is split by game.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        by: a column, such as the condition, within whose groups the models are fitted and tested.
        folds: the number of folds, if there are that many players.
        lapse: the reading of a lapse, as in `Memory`.
        models: the models to compare. The first is the baseline, which by default is the lapses model.

    Returns:
        A row to a model. `held_out` is the log-likelihood for each flip, so higher is better. `gain` is its excess over
        the baseline, and `low` to `high` is a 95% interval for that, with players as the unit. A gain that shows no
        spread, such as the baseline's own, has no interval: both ends are NaN. `better_for` is the share of players
        whom the model predicts better than the baseline does.

    Examples:
        >>> from memgame import cards, people
        >>> log = people.log_of(cards.play_many(6, people.CapacityPlayer(3), 6, seed=1))
        >>> compare_models(log, folds=2).gain.idxmax()
        'capacity'
    """
    folds = _checks.whole("folds", folds, 2)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    models = _checked_models(models)
    log, flips = prepared(log)
    unit_name, unit = _units_of(log, flips)
    groups = rows_by(log, [] if by is None else [column_named(log, by, "by")])
    for name, rows in groups.items():
        members = len(np.unique(unit[rows]))
        if members < 2:
            raise ValueError(f"log: holding out needs at least two {unit_name} in {str(name)!r}")
        fits = min(folds, members)
        for model in models:
            speed.expect(model, fits, flips=(fits - 1) * len(rows))

    counts = np.bincount(unit, weights=flips.counted)
    scores = {model: np.zeros(len(counts)) for model in models}
    with progress_bar(len(log) * len(models), "Fitting") as bar:
        for training, held_out in _folds_of(list(groups.values()), unit, folds):
            for model in models:
                found = fitted(flips.part(training), model, lapse)
                for member in np.unique(unit[held_out]):
                    scores[model][member] += found.score(flips.part(held_out[unit[held_out] == member]))
                bar.update(len(held_out))
    results = [_against_baseline(scores[model], scores[models[0]], counts) for model in models]
    return pd.DataFrame(results, index=pd.Index(models, name="model"))


def _checked_models(models: Sequence[str]) -> list[str]:
    names = [_checks.one_of("models", name, MODELS) for name in _checks.several("models", models)]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"models must name at least one model, and none twice, not {models!r}")
    return names


def _units_of(log: pd.DataFrame, flips: Flips) -> tuple[str, np.ndarray]:
    """What is held out, and for each flip the number of its player or game."""
    if "player" in log and log.player.nunique() > 1:
        return "players", numbered(log.player)
    return "games", flips.game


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
    error = grouped_standard_error(gains, counts)
    margin = margin_95(error, units=len(counts)) if error > ROUNDING_NOISE else math.nan
    return {
        "held_out": scores.sum() / counts.sum(),
        "gain": gain,
        "low": gain - margin,
        "high": gain + margin,
        "better_for": np.mean(gains > ROUNDING_NOISE),
    }

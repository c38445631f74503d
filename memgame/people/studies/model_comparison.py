"""Which model predicts best."""

from collections.abc import Iterator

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
                found = fitted(flips.part(training), model, lapse)
                for member in np.unique(unit[held_out]):
                    scores[model][member] += found.score(flips.part(held_out[unit[held_out] == member]))
                bar.update(len(held_out))
    results = [_against_baseline(scores[model], scores["lapses"], counts) for model in MODELS]
    return pd.DataFrame(results, index=pd.Index(MODELS, name="model"))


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
    margin = margin_95(grouped_standard_error(gains, counts), units=len(counts))
    return {
        "held_out": scores.sum() / counts.sum(),
        "gain": gain,
        "low": gain - margin,
        "high": gain + margin,
        "better_for": np.mean(gains > ROUNDING_NOISE),
    }
